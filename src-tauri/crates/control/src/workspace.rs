//! A project's `.firedrill/` folder: builds, worlds and reports.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use firedrill_compiler::{Compiled, store};
use firedrill_drills::report;
use firedrill_model::{At, Build, Code, Error, Result, json};
use firedrill_world::Stored;
use serde::{Deserialize, Serialize};

const KEPT_BUILDS: usize = 5;
const NOTE_FILE: &str = "world.json";
const NOTE_FORMAT: u32 = 1;

#[derive(Clone)]
pub struct Workspace {
    pub root: PathBuf,
}

/// A world's folder, locked for as long as this exists.
pub(crate) struct WorldFolder {
    pub path: PathBuf,
    pub note: WorldNote,
    _lock: File,
}

/// What is needed to list and tidy worlds without opening them.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct WorldNote {
    pub schema_version: u32,
    pub build_hash: String,
    pub keep: bool,
}

impl Workspace {
    pub fn at(root: &Path) -> Result<Self> {
        let root = dunce::canonicalize(root).map_err(|error| {
            Error::new(
                Code::ProjectNotFound,
                format!("Cannot open the folder {}: {error}.", root.display()),
            )
        })?;
        Ok(Self { root })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(".firedrill").join(name)
    }

    /// Makes the folder `name` in `.firedrill/`, which ignores itself in Git.
    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        let (folder, ignore) = (self.path(name), self.path(".gitignore"));
        fs::create_dir_all(&folder).at("create", &folder)?;
        if !ignore.exists() {
            fs::write(&ignore, "*\n").at("write", &ignore)?;
        }
        Ok(folder)
    }

    /// Compiles and stores the source; or with `hash`, loads that earlier build. It blocks.
    pub fn build(&self, hash: Option<&str>) -> Result<Compiled> {
        if let Some(hash) = hash {
            return self.stored_build(hash).map(|build| Compiled {
                build,
                warnings: Vec::new(),
            });
        }
        let compiled = firedrill_compiler::compile(&self.root)?;
        let folder = store::save(&compiled.build, &self.folder("builds")?)?;
        // Tidying keeps the builds that were used last.
        _ = File::options()
            .write(true)
            .open(folder.join("build.json"))
            .and_then(|file| file.set_modified(SystemTime::now()));
        Ok(compiled)
    }

    /// A report holds its own build, so a run can be repeated after `builds/` was tidied.
    fn stored_build(&self, hash: &str) -> Result<Arc<Build>> {
        let in_reports = std::iter::once_with(|| report::run_folders(&self.path("reports")))
            .flatten()
            .map(|run| run.join(report::BUILD_FOLDER));
        for builds in [self.path("builds")].into_iter().chain(in_reports) {
            if let Some(build) = store::load(hash, &builds)? {
                return Ok(build);
            }
        }
        let current = self
            .build(None)
            .ok()
            .map(|compiled| compiled.build)
            .filter(|build| build.hash.ends_with(hash));
        current.ok_or_else(|| {
            Error::new(
                Code::BuildNotFound,
                format!("The build {hash} is not stored here, and the source gives another."),
            )
        })
    }

    pub(crate) fn new_world(&self, id: &str, build: &Build, keep: bool) -> Result<WorldFolder> {
        let path = self.folder(&format!("worlds/{id}"))?;
        let lock = File::create(path.join("lock"))
            .and_then(|lock| lock.lock().map(|()| lock))
            .at("lock", &path)?;
        let mut folder = WorldFolder {
            path,
            note: WorldNote {
                schema_version: NOTE_FORMAT,
                build_hash: String::new(),
                keep,
            },
            _lock: lock,
        };
        folder.note_build(build)?;
        Ok(folder)
    }

    /// Waits until no other thread or process is looking through the worlds, which locks each for a moment.
    pub(crate) fn take_turn(&self) -> Result<File> {
        let path = self.path("turn.lock");
        File::create(&path)
            .and_then(|file| file.lock().map(|()| file))
            .at("lock", &path)
    }

    /// The worlds that no process has open, most recently used first. Each is locked as it is taken.
    pub(crate) fn closed_worlds(&self) -> impl Iterator<Item = WorldFolder> {
        let turn = self.take_turn();
        newest_first(&self.path("worlds"), last_used)
            .into_iter()
            .filter_map(move |path| {
                let _held = &turn;
                let (note, lock) = (
                    read_note(&path)?,
                    File::options().write(true).open(path.join("lock")).ok()?,
                );
                lock.try_lock().ok().map(|()| WorldFolder {
                    path,
                    note,
                    _lock: lock,
                })
            })
    }

    pub(crate) fn is_open(&self, world_id: &str) -> bool {
        File::open(self.path("worlds").join(world_id).join("lock"))
            .is_ok_and(|lock| lock.try_lock_shared().is_err())
    }

    /// Removes worlds that hold no work, and old builds. A report stays, as does a world that this release cannot read.
    pub fn tidy(&self) {
        for world in self
            .closed_worlds()
            .filter(|world| !world.is_worth_keeping())
        {
            world.remove();
        }
        let needed: Vec<String> = newest_first(&self.path("worlds"), last_used)
            .iter()
            .filter_map(|path| read_note(path))
            .map(|note| note.build_hash)
            .collect();
        for build in newest_first(&self.path("builds"), |path| {
            modified(&path.join("build.json")).or(modified(path))
        })
        .iter()
        .skip(KEPT_BUILDS)
        {
            if !needed
                .iter()
                .any(|hash| store::folder_name(hash).is_ok_and(|name| build.ends_with(name)))
            {
                _ = fs::remove_dir_all(build);
            }
        }
    }
}

impl WorldFolder {
    pub fn file(&self) -> PathBuf {
        self.path.join(report::WORLD_FILE)
    }

    pub fn id(&self) -> String {
        self.path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into()
    }

    /// A world that cannot be read counts too, so that resuming names it instead of quietly opening an older one.
    pub fn is_worth_keeping(&self) -> bool {
        self.note.keep
            && self.file().exists()
            && self.inspect(false).map_or(true, |stored| stored.holds_work)
    }

    /// Reads the world without changing it. With `thoroughly`, every page is checked.
    pub fn inspect(&self, thoroughly: bool) -> Result<Stored> {
        let why = match self.note.schema_version {
            NOTE_FORMAT => return firedrill_world::inspect(&self.file(), thoroughly),
            0 => "is damaged",
            _ => "is from a newer release of Firedrill",
        };
        Err(Error::new(
            Code::WorldDamaged,
            format!(
                "{} {why}. It was left untouched.",
                self.path.join(NOTE_FILE).display()
            ),
        ))
    }

    pub fn note_build(&mut self, build: &Build) -> Result<()> {
        self.note.build_hash.clone_from(&build.hash);
        let (partial, path) = (self.path.join("world.partial"), self.path.join(NOTE_FILE));
        fs::write(&partial, json::pretty(&self.note))
            .and_then(|()| fs::rename(&partial, &path))
            .at("write", &path)
    }

    pub fn last_used_ms(&self) -> u64 {
        last_used(&self.path)
            .and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok())
            .map_or(0, |since| since.as_millis() as u64)
    }

    pub fn remove(self) {
        let path = self.path.clone();
        // The note goes first, so that no other process takes a half-removed world.
        _ = fs::remove_file(path.join(NOTE_FILE));
        drop(self);
        _ = fs::remove_dir_all(path);
    }
}

/// A note that cannot be read keeps its world, and has the version 0 unless it names a newer one.
fn read_note(folder: &Path) -> Option<WorldNote> {
    let note = json::parse(&fs::read(folder.join(NOTE_FILE)).ok()?).unwrap_or_default();
    let newer = note["schemaVersion"]
        .as_u64()
        .filter(|version| *version > NOTE_FORMAT.into());
    let unreadable = WorldNote {
        schema_version: newer.map_or(0, |_| u32::MAX),
        build_hash: String::new(),
        keep: true,
    };
    Some(
        serde_json::from_value(note)
            .ok()
            .filter(|_| newer.is_none())
            .unwrap_or(unreadable),
    )
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata()
        .and_then(|metadata| metadata.modified())
        .ok()
}

/// Merely reading a world can make an empty log beside it.
fn last_used(folder: &Path) -> Option<SystemTime> {
    let log = Some(folder.join("world.sqlite-wal"))
        .filter(|log| log.metadata().is_ok_and(|metadata| metadata.len() > 0));
    modified(&folder.join(report::WORLD_FILE)).max(log.and_then(|log| modified(&log)))
}

fn newest_first(parent: &Path, time: impl Fn(&Path) -> Option<SystemTime>) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(parent)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    paths.sort_by_cached_key(|path| std::cmp::Reverse(time(path)));
    paths
}
