//! Reads and lists the reports on disk.

use std::{
    fs,
    path::{Path, PathBuf},
};

use firedrill_compiler::store;
use firedrill_model::{At, Code, Error, Logged, Result, is_id, source::Layer};
use serde::{
    Deserialize, Serialize,
    de::{DeserializeOwned, IgnoredAny},
};
use ts_rs::TS;

use super::files::{ATTEMPT_FILE, AttemptReport, BUILD_FOLDER, LAYERS_FILE, LOCK_FILE, RUN_FILE};
use crate::{
    labels::RunLabels,
    results::{REPORT_FORMAT, RESULT_VERSION, RunResult, RunStatus, SkippedDrill, Verdict},
    statistics::Statistics,
};

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RunSummary {
    pub run_id: String,
    /// `run`, `explore` or `episode`.
    pub command: String,
    pub status: RunStatus,
    pub verdict: Verdict,
    pub started_ms: u64,
    pub duration_ms: u64,
    pub report_directory: PathBuf,
    #[serde(flatten)]
    pub labels: RunLabels,
    pub drills: Vec<DrillSummary>,
    #[serde(default)]
    pub skipped: Vec<SkippedDrill>,
    /// Only an exploration has it.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub explored: Option<ExploredSummary>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ExploredSummary {
    pub drill_id: String,
    pub findings: usize,
    /// Its clean run did not pass.
    pub stopped: bool,
}

#[derive(Deserialize)]
struct StoredSummary {
    #[serde(flatten)]
    summary: RunSummary,
    findings: Option<Vec<IgnoredAny>>,
    exploration: Option<StoredExploration>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredExploration {
    drill_id: String,
    stopped: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DrillSummary {
    pub drill_id: String,
    pub target_id: String,
    pub verdict: Verdict,
    pub passed: usize,
    pub failed: usize,
    pub inconclusive: usize,
    #[serde(default)]
    pub refused_requests: u64,
    pub statistics: Statistics,
}

/// The one field that every format has.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Versioned {
    schema_version: u32,
}

pub(super) fn read_file<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let bytes = fs::read(path).at("read", path)?;
    // A recording is committed, and so may have been through an editor.
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let damaged = |why: &str| {
        let message = format!("The report {} {why}.", path.display());
        Error::new(Code::ReportDamaged, message)
    };
    if let Ok(versioned) = serde_json::from_slice::<Versioned>(bytes)
        && versioned.schema_version > REPORT_FORMAT
    {
        return Err(damaged("was made by a newer release of Firedrill"));
    }
    serde_json::from_slice(bytes).map_err(|error| damaged(&format!("cannot be read: {error}")))
}

pub(crate) fn read_attempt(folder: &Path) -> Result<AttemptReport> {
    read_file(&folder.join(ATTEMPT_FILE))
}

/// `None` for an attempt of format 1, whose world holds its layers itself.
pub fn read_layers(attempt_folder: &Path) -> Result<Option<Vec<Layer>>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Start {
        schema_version: u32,
        variant_of: Option<String>,
    }
    let start: Start = read_file(&attempt_folder.join(ATTEMPT_FILE))?;
    if start.schema_version == 1 {
        return Ok(None);
    }
    let path = start_folder(attempt_folder, start.variant_of.as_deref()).join(LAYERS_FILE);
    if !path.exists() {
        return Err(Error::not_found(format!(
            "The attempt in {} shares its starting rows with its run, and {LAYERS_FILE} is not \
             beside it. Copy the run's folder whole.",
            attempt_folder.display()
        )));
    }
    Ok(Some(read_file(&path)?))
}

/// That of the drill whose starting rows an attempt has.
pub(crate) fn start_folder(attempt_folder: &Path, variant_of: Option<&str>) -> PathBuf {
    match variant_of.filter(|id| is_id(id)) {
        Some(drill_id) => attempt_folder.join("../..").join(drill_id),
        None => attempt_folder.join(".."),
    }
}

/// The text of the files that hold a drill's source and starting rows.
pub(crate) fn starting_data(drill_folder: &Path, build_hash: &str) -> Result<String> {
    let builds = drill_folder.join("..").join(BUILD_FOLDER);
    let build = builds
        .join(store::folder_name(build_hash)?)
        .join(store::BUILD_FILE);
    let mut text = fs::read_to_string(&build).at("read", &build)?;
    let layers = drill_folder.join(LAYERS_FILE);
    if layers.exists() {
        text += &fs::read_to_string(&layers).at("read", &layers)?;
    }
    Ok(text)
}

/// `folder` is a run's, or holds runs, as after `--report-dir`. Of those it means the newest.
pub fn run_in(folder: &Path) -> Result<PathBuf> {
    if folder.join(RUN_FILE).is_file() {
        return Ok(folder.into());
    }
    let missing = || {
        Error::not_found(format!(
            "There is no run's report in `{}`.",
            folder.display()
        ))
    };
    run_folders(folder).into_iter().next().ok_or_else(missing)
}

pub fn read_run(folder: &Path) -> Result<RunResult> {
    let mut run: RunResult = read_file(&folder.join(RUN_FILE))?;
    // The ids become parts of paths.
    let drill_ids = run.drills.iter().map(|drill| &drill.drill_id);
    let cells = run
        .exploration
        .iter()
        .flat_map(|exploration| &exploration.cells);
    let finding_ids = run.findings.iter().flatten().map(|finding| &finding.id);
    if let Some(id) = drill_ids
        .chain(cells.map(|cell| &cell.id))
        .chain(finding_ids)
        .find(|id| !is_id(id))
    {
        let message = format!(
            "The report in {} has `{id}` as a drill's id.",
            folder.display()
        );
        return Err(Error::new(Code::ReportDamaged, message));
    }
    run.set_folder(folder);
    run.schema_version = RESULT_VERSION;
    Ok(run)
}

pub fn is_under_way(folder: &Path) -> bool {
    match fs::File::open(folder.join(LOCK_FILE)) {
        Ok(lock_file) => lock_file.try_lock_shared().is_err(),
        Err(_) => false,
    }
}

/// The folders of runs that have ended, newest first.
pub fn run_folders(reports: &Path) -> Vec<PathBuf> {
    // There is no folder before the first run.
    let Ok(entries) = fs::read_dir(reports) else {
        return Vec::new();
    };
    let mut folders: Vec<PathBuf> = entries
        .filter_map(|entry| entry.or_log("list a report"))
        .map(|entry| entry.path())
        .filter(|folder| folder.join(RUN_FILE).is_file() && !is_under_way(folder))
        .collect();
    folders.sort_by(|left, right| right.cmp(left));
    folders
}

/// A run's folder has the run's id as its name, unless someone has renamed it.
pub fn find_run(reports: &Path, run_id: &str) -> Result<PathBuf> {
    // It may still be under way: an exploration's attempts are opened as they end.
    if is_id(run_id) && reports.join(run_id).join(RUN_FILE).is_file() {
        return Ok(reports.join(run_id));
    }
    let mut runs = list_runs(reports, usize::MAX).into_iter();
    match runs.find(|run| run.run_id == run_id) {
        Some(run) => Ok(run.report_directory),
        None => Err(Error::unknown("run", run_id, [""; 0])),
    }
}

/// A report that cannot be read is left out.
pub fn list_runs(reports: &Path, limit: usize) -> Vec<RunSummary> {
    let mut summaries = Vec::new();
    for folder in run_folders(reports) {
        if summaries.len() == limit {
            break;
        }
        let stored = read_file::<StoredSummary>(&folder.join(RUN_FILE));
        if let Some(stored) = stored.or_log("read a run's summary") {
            let mut summary = stored.summary;
            summary.explored = stored.exploration.map(|exploration| ExploredSummary {
                drill_id: exploration.drill_id,
                findings: stored.findings.map_or(0, |findings| findings.len()),
                stopped: exploration.stopped.is_some(),
            });
            summary.report_directory = folder;
            summaries.push(summary);
        }
    }
    summaries
}
