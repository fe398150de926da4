//! Tells a person's edits during a run from the files that the agent itself writes, for `run --watch`.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

/// A change to one of these is never an edit.
const OUTPUT: [&str; 8] = [
    "log", "out", "tmp", "pid", "lock", "db", "sqlite", "sqlite3",
];
/// A file that changes during this many runs in a row is taken for the agent's, or the runs would never end.
pub const MAX_RUNS_IN_A_ROW: u32 = 3;

#[derive(Default)]
pub struct Edits {
    /// For each file that changed during the last run, during how many runs in a row it has.
    streaks: HashMap<PathBuf, u32>,
}

#[derive(Default)]
pub struct Sorted {
    pub has_edit: bool,
    /// Files that have just stopped counting as edits.
    pub given_up: Vec<PathBuf>,
}

fn is_output(path: &Path) -> bool {
    path.is_dir()
        || path
            .extension()
            .is_some_and(|extension| OUTPUT.iter().any(|known| extension == *known))
}

impl Edits {
    pub fn sort(&mut self, changed: Vec<PathBuf>, before_run: &HashSet<PathBuf>) -> Sorted {
        let (mut sorted, earlier) = (Sorted::default(), std::mem::take(&mut self.streaks));
        for path in HashSet::<PathBuf>::from_iter(changed)
            .into_iter()
            .filter(|path| !is_output(path))
        {
            // A file that first appears during a run is the agent's from the start.
            let so_far = if before_run.contains(&path) {
                earlier.get(&path).copied().unwrap_or(0)
            } else {
                MAX_RUNS_IN_A_ROW
            };
            sorted.has_edit |= so_far + 1 < MAX_RUNS_IN_A_ROW;
            if so_far + 1 == MAX_RUNS_IN_A_ROW {
                sorted.given_up.push(path.clone());
            }
            self.streaks.insert(path, so_far + 1);
        }
        sorted
    }
}
