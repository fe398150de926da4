use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    time::Duration,
};

use firedrill_model::{Error, Result};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::mpsc;

/// An editor saves in several steps.
const QUIET: Duration = Duration::from_millis(120);
const MAX_FOLDERS: usize = 4000;

/// Watches a project and its folder packs, but not what is generated or installed there.
pub struct SourceWatch {
    root: PathBuf,
    watcher: RecommendedWatcher,
    changes: mpsc::UnboundedReceiver<PathBuf>,
    folders: HashSet<PathBuf>,
}

fn is_ignored(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.')
        || matches!(&*name, "node_modules" | "__pycache__")
        || path.join("CACHEDIR.TAG").exists()
        || path.join("pyvenv.cfg").exists()
}

impl SourceWatch {
    /// It blocks.
    pub fn start(root: &Path) -> Result<Self> {
        let (sender, changes) = mpsc::unbounded_channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let paths = event
                .into_iter()
                .filter(|event| !event.kind.is_access())
                .flat_map(|event| event.paths);
            paths
                .filter(|path| !is_ignored(path))
                .for_each(|path| _ = sender.send(path));
        });
        let watcher = watcher
            .map_err(|error| Error::io(format!("Cannot watch {}: {error}.", root.display())))?;
        let mut watch = Self {
            root: root.into(),
            watcher,
            changes,
            folders: HashSet::new(),
        };
        watch.add_folders();
        Ok(watch)
    }

    /// Folders are watched one by one, since a recursive watch would enter `node_modules`.
    fn add_folders(&mut self) {
        let settings = firedrill_compiler::read_project_file(&self.root).unwrap_or_default();
        let packs = settings
            .tool_packages
            .iter()
            .filter(|entry| entry.starts_with(['.', '/']));
        let trees = [&settings.source_root]
            .into_iter()
            .chain(packs)
            .map(|path| self.root.join(path))
            .chain([self.root.clone()]);
        let folders = trees.flat_map(|tree| {
            walkdir::WalkDir::new(tree)
                .into_iter()
                .filter_entry(|entry| {
                    entry.depth() == 0 || (entry.file_type().is_dir() && !is_ignored(entry.path()))
                })
        });
        let folders: HashSet<PathBuf> = folders
            .flatten()
            .map(|entry| entry.into_path())
            .take(MAX_FOLDERS)
            .chain([self.root.clone()])
            .collect();
        folders
            .iter()
            .for_each(|folder| _ = self.watcher.watch(folder, RecursiveMode::NonRecursive));
        self.folders = folders;
    }

    /// What the watched folders hold now.
    pub fn files(&self) -> HashSet<PathBuf> {
        let entries = self
            .folders
            .iter()
            .filter_map(|folder| std::fs::read_dir(folder).ok())
            .flatten()
            .flatten();
        entries.map(|entry| entry.path()).collect()
    }

    /// Waits for a burst of changes to end.
    pub async fn changed(&mut self) {
        let mut paths: Vec<PathBuf> = self.changes.recv().await.into_iter().collect();
        while let Ok(Some(path)) = tokio::time::timeout(QUIET, self.changes.recv()).await {
            paths.push(path);
            if paths.len() > 1000 {
                break;
            }
        }
        if paths
            .iter()
            .any(|path| path.is_dir() || path.ends_with(firedrill_compiler::PROJECT_FILE))
        {
            self.add_folders();
        }
    }

    /// What has changed and was not yet waited for.
    pub fn take_changes(&mut self) -> Vec<PathBuf> {
        self.add_folders();
        std::iter::from_fn(|| self.changes.try_recv().ok()).collect()
    }
}
