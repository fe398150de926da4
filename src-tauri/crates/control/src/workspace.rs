//! A project's `.firedrill/` folder, and the builds in it.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use firedrill_compiler::{Compiled, store};
use firedrill_drills::report;
use firedrill_model::{At, Build, Code, Error, Logged, Result, WeakCache};
use firedrill_world::BuildLoader;

/// Worlds of one build share it, however they were opened.
static BUILDS_IN_USE: WeakCache<Build> = WeakCache::new();

#[derive(Clone)]
pub struct Workspace {
    pub root: PathBuf,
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
        let folder = self.path(name);
        fs::create_dir_all(&folder).at("create", &folder)?;
        let ignore_file = self.path(".gitignore");
        if !ignore_file.exists() {
            fs::write(&ignore_file, "*\n").at("write", &ignore_file)?;
        }
        Ok(folder)
    }

    /// Where new reports go: the project's own folder for them, unless another is `chosen`.
    pub fn reports(&self, chosen: Option<&Path>) -> Result<PathBuf> {
        match chosen {
            Some(folder) => Ok(self.root.join(folder)),
            None => self.folder("reports"),
        }
    }

    /// Compiles and stores the source; or with `hash`, loads that earlier build. It blocks.
    pub fn build(&self, hash: Option<&str>) -> Result<Compiled> {
        let compiled = self.unstored_build(hash)?;
        if hash.is_none() {
            self.store_build(&compiled.build)?;
        }
        Ok(compiled)
    }

    /// The same, but the source's build is not stored.
    pub fn unstored_build(&self, hash: Option<&str>) -> Result<Compiled> {
        let compiled = match hash {
            Some(hash) => Compiled {
                build: self.stored_build(hash)?,
                warnings: Vec::new(),
                drill_paths: Default::default(),
            },
            None => firedrill_compiler::compile(&self.root)?,
        };
        Ok(Compiled {
            build: shared(compiled.build),
            ..compiled
        })
    }

    pub fn store_build(&self, build: &Build) -> Result<()> {
        let folder = store::save(build, &self.folder("builds")?)?;
        // Tidying keeps the builds that were used last.
        File::options()
            .write(true)
            .open(folder.join("build.json"))
            .and_then(|file| file.set_modified(SystemTime::now()))
            .or_log("mark a build as used");
        Ok(())
    }

    /// For the branches of a kept world. With `first_choice`, that folder of builds is tried first.
    pub fn build_loader(&self, first_choice: Option<PathBuf>) -> BuildLoader {
        let workspace = self.clone();
        Arc::new(move |hash| {
            if let Some(build) = BUILDS_IN_USE.get(hash) {
                return Ok(build);
            }
            if let Some(builds) = &first_choice
                && let Some(build) = store::load(hash, builds)?
            {
                return Ok(shared(build));
            }
            Ok(workspace.build(Some(hash))?.build)
        })
    }

    /// A report holds its own build, so a run can be repeated after `builds/` was tidied.
    fn stored_build(&self, hash: &str) -> Result<Arc<Build>> {
        if let Some(build) = store::load(hash, &self.path("builds"))? {
            return Ok(build);
        }
        for run in report::run_folders(&self.path("reports")) {
            if let Some(build) = store::load(hash, &run.join(report::BUILD_FOLDER))? {
                return Ok(build);
            }
        }
        match self.build(None).or_log("compile in search of a build") {
            Some(current) if current.build.hash.ends_with(hash) => Ok(current.build),
            _ => {
                let message =
                    format!("The build {hash} is not stored here, and the source gives another.");
                Err(Error::new(Code::BuildNotFound, message))
            }
        }
    }

    /// Waits until no other thread or process is looking through the worlds, which locks each for a
    /// moment.
    pub(crate) fn lock_worlds(&self) -> Result<File> {
        let path = self.path("turn.lock");
        let file = File::create(&path).at("lock", &path)?;
        file.lock().at("lock", &path)?;
        Ok(file)
    }
}

fn shared(build: Arc<Build>) -> Arc<Build> {
    BUILDS_IN_USE.get_or_make(&build.hash.clone(), || build)
}
