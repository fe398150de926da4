//! Reports on disk. A run's folder holds its summary, its build, and a folder for each attempt.

mod files;
mod junit;
mod merge;
mod model_file;
mod read;
mod seal;
mod write;

pub(crate) use files::AttemptReport;
pub use files::{BUILD_FOLDER, WORLD_FILE};
pub use merge::merge;
pub(crate) use model_file::{RecordedAttempt, RecordedRun};
pub use read::{
    DrillSummary, RunSummary, find_run, is_under_way, list_runs, read_layers, read_run,
    run_folders, run_in,
};
pub(crate) use read::{read_attempt, start_folder, starting_data};
pub use seal::verify;
pub(crate) use write::{UnderWay, write_attempt, write_layers, write_summary};
