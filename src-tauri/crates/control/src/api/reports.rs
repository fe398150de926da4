//! Parameters and results of the `reports.*` methods.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Serialize, TS)]
#[non_exhaustive]
pub struct VerifiedReport {
    /// How many were checked.
    pub files: usize,
}

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct MergeReportsParams {
    pub root: PathBuf,
    /// Runs' folders, or folders that hold them.
    pub directories: Vec<PathBuf>,
    /// Where the joined run's folder goes. By default the project's `.firedrill/reports`.
    pub report_dir: Option<PathBuf>,
    /// For shards that ran on this project's build away from its source: they get its commit.
    pub note_commit: Option<bool>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ReportPlace {
    pub run_directory: PathBuf,
    /// The attempt's, or else the run's.
    pub directory: PathBuf,
    /// The HTML file in it.
    pub page: PathBuf,
}
