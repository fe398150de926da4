//! Tells a person's edits during a run from the files that the agent itself writes, for `run --watch`.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

/// A change to one of these is always an edit.
const CODE: [&str; 8] = ["js", "mjs", "cjs", "ts", "mts", "py", "rb", "sh"];
/// A change to one of these never is.
const OUTPUT: [&str; 8] = ["log", "out", "tmp", "pid", "lock", "db", "sqlite", "sqlite3"];

#[derive(Default)]
pub struct Edits {
    changed_in_last_run: HashSet<PathBuf>,
}

pub struct Sorted {
    pub has_edit: bool,
    /// Files that would be edits, had they not changed during the run before too.
    pub repeated: Vec<PathBuf>,
}

fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|extension| known.iter().any(|known| extension == *known))
}

impl Edits {
    /// A file that the run made, or that changes during every run, is the agent's: running again for it would never end.
    pub fn sort(&mut self, changed: Vec<PathBuf>, before_run: &HashSet<PathBuf>) -> Sorted {
        let changed: HashSet<PathBuf> = changed.into_iter().collect();
        let may_be_edit =
            |path: &&PathBuf| before_run.contains(*path) && !has_extension(path, &OUTPUT) && !path.is_dir();
        let (repeated, fresh): (Vec<PathBuf>, Vec<PathBuf>) =
            changed.iter().filter(may_be_edit).cloned().partition(|path| self.changed_in_last_run.contains(path));
        let has_edit = !fresh.is_empty() || changed.iter().any(|path| has_extension(path, &CODE));
        self.changed_in_last_run = changed;
        Sorted { has_edit, repeated }
    }
}
