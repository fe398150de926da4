//! `.firedrill/worlds/ID/`: a kept world's file, or just the lock of a world that was published.

use std::{
    cmp::Reverse,
    collections::BTreeSet,
    fs::{self, File},
    path::{Path, PathBuf},
    time::SystemTime,
};

use firedrill_drills::report::WORLD_FILE;
use firedrill_model::{At, Code, Error, Logged, Result, json};
use firedrill_world::Summary;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::workspace::Workspace;

const LOCK_FILE: &str = "lock";
const NOTE_FILE: &str = "world.json";
const NOTE_FORMAT: u64 = 2;

/// It is locked for as long as this exists.
pub(crate) struct WorldFolder {
    pub path: PathBuf,
    pub note: WorldNote,
    lock: File,
}

/// What is needed to tidy worlds and builds without opening a world.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct WorldNote {
    /// 0 stands for a note that cannot be read.
    schema_version: u64,
    /// Those that its branches need, and perhaps more.
    pub build_hashes: BTreeSet<String>,
    pub keep: bool,
}

impl WorldNote {
    /// A note that cannot be read keeps its world. `None` if there is none.
    pub fn read(folder: &Path) -> Option<Self> {
        let mut note = json::parse(&fs::read(folder.join(NOTE_FILE)).ok()?).unwrap_or_default();
        let version = note["schemaVersion"].as_u64().unwrap_or(0);
        let unreadable = |schema_version| Self {
            schema_version,
            build_hashes: BTreeSet::new(),
            keep: true,
        };
        if version > NOTE_FORMAT {
            return Some(unreadable(version));
        }
        // Version 1 knew one build.
        if version == 1 {
            note["buildHashes"] = Value::from([note["buildHash"].take()]);
        }
        Some(serde_json::from_value(note).unwrap_or_else(|_| unreadable(0)))
    }

    /// If not, any build may be one that its world needs.
    pub fn is_readable(&self) -> bool {
        (1..=NOTE_FORMAT).contains(&self.schema_version)
    }
}

impl Workspace {
    pub(crate) fn new_world_folder(
        &self,
        id: &str,
        build_hashes: BTreeSet<String>,
        keep: bool,
    ) -> Result<WorldFolder> {
        let path = self.folder(&format!("worlds/{id}"))?;
        let lock = File::create(path.join(LOCK_FILE)).at("lock", &path)?;
        lock.lock().at("lock", &path)?;
        let note = WorldNote {
            schema_version: NOTE_FORMAT,
            build_hashes: BTreeSet::new(),
            keep,
        };
        let mut folder = WorldFolder { path, note, lock };
        folder.note_builds(build_hashes)?;
        Ok(folder)
    }

    /// Open or not, most recently used first.
    pub(crate) fn world_paths(&self) -> Vec<PathBuf> {
        newest_first(&self.path("worlds"), last_used)
    }

    /// The worlds that no process has open, most recently used first. Each is locked as it is
    /// taken.
    pub(crate) fn closed_worlds(&self) -> impl Iterator<Item = WorldFolder> {
        let paths = self.world_paths();
        let all_locked = if paths.is_empty() {
            None
        } else {
            self.lock_worlds().or_log("lock the worlds")
        };
        paths.into_iter().filter_map(move |path| {
            let _until_the_iterator_ends = &all_locked;
            WorldFolder::take(path)
        })
    }

    pub(crate) fn is_open(&self, world_id: &str) -> bool {
        let lock = File::open(self.path("worlds").join(world_id).join(LOCK_FILE));
        lock.is_ok_and(|lock| lock.try_lock_shared().is_err())
    }
}

impl WorldFolder {
    /// `None` if it is open, or not a world's.
    pub fn take(path: PathBuf) -> Option<Self> {
        let lock = File::options()
            .write(true)
            .open(path.join(LOCK_FILE))
            .ok()?;
        lock.try_lock().ok()?;
        Some(Self {
            note: WorldNote::read(&path)?,
            path,
            lock,
        })
    }

    pub fn file(&self) -> PathBuf {
        self.path.join(WORLD_FILE)
    }

    pub fn id(&self) -> String {
        name_of(&self.path)
    }

    /// A world that cannot be read counts too, so that resuming names it instead of quietly opening
    /// an older one.
    pub fn is_worth_keeping(&self) -> bool {
        self.note.keep
            && self.file().exists()
            && self.inspect().map_or(true, |summary| summary.holds_work)
    }

    /// Reads the world without changing it.
    pub fn inspect(&self) -> Result<Summary> {
        if self.note.is_readable() {
            return firedrill_world::inspect(&self.file());
        }
        let why = match self.note.schema_version {
            0 => "is damaged",
            _ => "is from a newer release of Firedrill",
        };
        let message = format!(
            "{} {why}. It was left untouched.",
            self.path.join(NOTE_FILE).display()
        );
        Err(Error::new(Code::WorldDamaged, message))
    }

    pub fn note_builds(&mut self, build_hashes: BTreeSet<String>) -> Result<()> {
        if build_hashes == self.note.build_hashes && self.note.schema_version == NOTE_FORMAT {
            return Ok(());
        }
        let note = WorldNote {
            schema_version: NOTE_FORMAT,
            build_hashes,
            keep: self.note.keep,
        };
        let partial = self.path.join("world.partial");
        let path = self.path.join(NOTE_FILE);
        fs::write(&partial, json::pretty(&note)).at("write", &path)?;
        fs::rename(&partial, &path).at("write", &path)?;
        self.note = note;
        Ok(())
    }

    pub fn remove(self) -> Result<()> {
        // The note goes first, so that no other process takes a half-removed world.
        fs::remove_file(self.path.join(NOTE_FILE)).at("remove", &self.path)?;
        drop(self.lock);
        fs::remove_dir_all(&self.path).at("remove", &self.path)
    }
}

pub(crate) fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

pub(crate) fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

/// Merely reading a world can make an empty log beside it.
pub(crate) fn last_used(folder: &Path) -> Option<SystemTime> {
    let log = folder.join("world.sqlite-wal");
    let has_log = log.metadata().is_ok_and(|metadata| metadata.len() > 0);
    let log_time = if has_log { modified(&log) } else { None };
    modified(&folder.join(WORLD_FILE)).max(log_time)
}

pub(crate) fn milliseconds(time: Option<SystemTime>) -> u64 {
    let since_1970 = time.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
    since_1970.map_or(0, |since| since.as_millis() as u64)
}

/// The folders in `parent`, which may not exist.
pub(crate) fn newest_first(
    parent: &Path,
    time: impl Fn(&Path) -> Option<SystemTime>,
) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(parent) else {
        return Vec::new();
    };
    let mut paths: Vec<PathBuf> = entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| path.is_dir())
        .collect();
    paths.sort_by_cached_key(|path| Reverse(time(path)));
    paths
}
