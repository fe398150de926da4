//! Tells a person's edits during a run from the files that the agent writes, for `run --watch`.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

/// A change to a file with one of these is never an edit.
const OUTPUT_EXTENSIONS: [&str; 8] = [
    "log", "out", "tmp", "pid", "lock", "db", "sqlite", "sqlite3",
];
/// A file that changes during this many runs in a row is taken for the agent's, or the runs would
/// never end.
pub const MAX_RUNS_IN_A_ROW: u32 = 3;

#[derive(Default)]
pub struct EditDetector {
    /// For each file that changed during the last run, during how many runs in a row it has.
    runs_in_a_row: HashMap<PathBuf, u32>,
}

#[derive(Default)]
pub struct ClassifiedChanges {
    pub has_edit: bool,
    /// Files that have just stopped counting as edits.
    pub newly_ignored: Vec<PathBuf>,
}

impl EditDetector {
    /// Call it once after each run, with what changed during that run.
    pub fn classify(
        &mut self,
        changed: Vec<PathBuf>,
        files_before_run: &HashSet<PathBuf>,
    ) -> ClassifiedChanges {
        let earlier = std::mem::take(&mut self.runs_in_a_row);
        let changed: HashSet<PathBuf> = changed.into_iter().collect();

        let mut classified = ClassifiedChanges::default();
        for path in changed {
            if is_output(&path) {
                continue;
            }

            // A file that first appears during a run is the agent's from the start.
            let earlier_runs = if files_before_run.contains(&path) {
                earlier.get(&path).copied().unwrap_or(0)
            } else {
                MAX_RUNS_IN_A_ROW
            };
            let runs = earlier_runs + 1;
            if runs < MAX_RUNS_IN_A_ROW {
                classified.has_edit = true;
            }
            if runs == MAX_RUNS_IN_A_ROW {
                classified.newly_ignored.push(path.clone());
            }
            self.runs_in_a_row.insert(path, runs);
        }
        classified
    }
}

fn is_output(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    path.is_dir() || OUTPUT_EXTENSIONS.iter().any(|known| extension == *known)
}
