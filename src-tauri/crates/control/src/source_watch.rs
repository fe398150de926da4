//! Notices when a project's files change.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    time::Duration,
};

use firedrill_compiler::{PROJECT_FILE, read_project_file};
use firedrill_model::{Error, Logged, Result};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::mpsc;
use walkdir::WalkDir;

/// An editor saves in several steps.
const QUIET_TIME: Duration = Duration::from_millis(120);
/// A burst counts as ended after this many changes, so that a busy writer cannot hold it open.
const MAX_CHANGES_IN_BURST: usize = 1000;
const MAX_FOLDERS: usize = 4000;

/// Watches a project and its folder packs, but not what is generated or installed there.
///
/// It needs no open world. For one, `world.open` with `watch` sends `world.sourceChanged`.
pub struct SourceWatch {
    root: PathBuf,
    watcher: RecommendedWatcher,
    changes: mpsc::UnboundedReceiver<PathBuf>,
    folders: HashSet<PathBuf>,
}

impl SourceWatch {
    /// Watches the project in `root` until this is dropped. It blocks.
    pub fn start(root: &Path) -> Result<Self> {
        let (sender, changes) = mpsc::unbounded_channel();
        let on_event = move |event: notify::Result<notify::Event>| send_changes(event, &sender);
        let watcher = notify::recommended_watcher(on_event)
            .map_err(|error| Error::io(format!("Cannot watch {}: {error}.", root.display())))?;

        let mut watch = Self {
            root: root.into(),
            watcher,
            changes,
            folders: HashSet::new(),
        };
        watch.watch_current_folders();
        Ok(watch)
    }

    /// What the watched folders hold now.
    pub fn files(&self) -> HashSet<PathBuf> {
        let mut files = HashSet::new();
        for folder in &self.folders {
            // The folder may have been removed since it was listed.
            if let Ok(entries) = std::fs::read_dir(folder) {
                files.extend(entries.flatten().map(|entry| entry.path()));
            }
        }
        files
    }

    /// Waits for a burst of changes to end.
    pub async fn changed(&mut self) {
        let mut paths = Vec::new();
        paths.extend(self.changes.recv().await);
        while paths.len() <= MAX_CHANGES_IN_BURST {
            let next = tokio::time::timeout(QUIET_TIME, self.changes.recv()).await;
            let Ok(Some(path)) = next else {
                break;
            };
            paths.push(path);
        }

        let may_have_new_folders = paths
            .iter()
            .any(|path| path.is_dir() || path.ends_with(PROJECT_FILE));
        if may_have_new_folders {
            self.watch_current_folders();
        }
    }

    /// What has changed and was not yet waited for.
    pub fn take_changes(&mut self) -> Vec<PathBuf> {
        self.watch_current_folders();
        let mut paths = Vec::new();
        while let Ok(path) = self.changes.try_recv() {
            paths.push(path);
        }
        paths
    }

    /// Folders are watched one by one, since a recursive watch would enter `node_modules`.
    fn watch_current_folders(&mut self) {
        self.folders = source_folders(&self.root);
        for folder in &self.folders {
            self.watcher
                .watch(folder, RecursiveMode::NonRecursive)
                .or_log("watch a source folder");
        }
    }
}

fn send_changes(event: notify::Result<notify::Event>, sender: &mpsc::UnboundedSender<PathBuf>) {
    let Some(event) = event.or_log("follow a change to the source") else {
        return;
    };
    if event.kind.is_access() {
        return;
    }
    for path in event.paths {
        if !is_ignored(&path) {
            // It fails only once the watch has been dropped.
            _ = sender.send(path);
        }
    }
}

/// The source and the packs come first, so that the limit cuts only the rest of the project.
fn source_folders(root: &Path) -> HashSet<PathBuf> {
    let settings = read_project_file(root).unwrap_or_default();
    let mut trees = vec![root.join(&settings.source_root)];
    for entry in &settings.tool_packages {
        if entry.starts_with(['.', '/']) {
            trees.push(root.join(entry));
        }
    }
    trees.push(root.into());

    let mut folders: HashSet<PathBuf> = trees
        .into_iter()
        .flat_map(folders_in)
        .take(MAX_FOLDERS)
        .collect();
    folders.insert(root.into());
    folders
}

fn folders_in(tree: PathBuf) -> impl Iterator<Item = PathBuf> {
    WalkDir::new(tree)
        .into_iter()
        .filter_entry(|entry| {
            entry.depth() == 0 || (entry.file_type().is_dir() && !is_ignored(entry.path()))
        })
        .flatten()
        .map(walkdir::DirEntry::into_path)
}

fn is_ignored(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.')
        || matches!(&*name, "node_modules" | "__pycache__")
        || path.join("CACHEDIR.TAG").exists()
        || path.join("pyvenv.cfg").exists()
}
