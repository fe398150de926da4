//! Reports on disk. A run's folder holds its summary, its build, and a folder for each attempt.

mod junit;
mod merge;
mod seal;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use base64::Engine;
use firedrill_model::{At, Code, Error, Result, Seed, json};
use firedrill_world::{Entry, RowChange};
pub use merge::merge;
pub use seal::verify;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use ts_rs::TS;

use crate::{Attempt, DrillResult, REPORT_FORMAT, RunResult, RunStatus, SkippedDrill, Verdict};

/// No drill's id starts with an underscore.
pub const BUILD_FOLDER: &str = "_build";
pub const WORLD_FILE: &str = "world.sqlite";
const RUN_FILE: &str = "run.json";
/// Locked while the run goes on, and left behind if its runner is killed.
const LOCK_FILE: &str = "running.lock";

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename = "attempt", rename_all = "camelCase")]
pub(crate) struct AttemptReport {
    pub schema_version: u32,
    pub run_id: String,
    pub build_hash: String,
    pub drill_id: String,
    pub target_id: Option<String>,
    pub title: Option<String>,
    pub trial: u32,
    pub seed: Seed,
    pub reproduce: String,
    pub attempt: Attempt,
    pub entries: Vec<Entry>,
    pub changes: Vec<RowChange>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RunSummary {
    pub run_id: String,
    pub status: RunStatus,
    pub verdict: Verdict,
    pub started_ms: u64,
    pub duration_ms: u64,
    pub report_directory: PathBuf,
    pub drills: Vec<DrillSummary>,
    #[serde(default)]
    pub skipped: Vec<SkippedDrill>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DrillSummary {
    pub drill_id: String,
    pub target_id: String,
    pub verdict: Verdict,
    #[serde(default)]
    pub refused_requests: u64,
}

/// A run that has begun to write its folder.
pub(crate) struct UnderWay {
    folder: PathBuf,
    lock: fs::File,
}

impl UnderWay {
    pub fn begin(folder: &Path) -> Result<Self> {
        let path = folder.join(LOCK_FILE);
        let lock = fs::File::create(&path)
            .and_then(|file| file.lock().map(|()| file))
            .at("lock", &path)?;
        Ok(Self {
            folder: folder.into(),
            lock,
        })
    }

    pub fn finish(self, run: RunResult) -> Result<RunResult> {
        let (run, path) = (
            write_summary(run, &self.folder)?,
            self.folder.join(LOCK_FILE),
        );
        drop(self.lock);
        fs::remove_file(&path).at("remove", &path)?;
        seal::seal(&self.folder).map(|()| run)
    }
}

fn is_under_way(folder: &Path) -> bool {
    fs::File::open(folder.join(LOCK_FILE)).is_ok_and(|file| file.try_lock_shared().is_err())
}

pub(crate) fn new_run(
    run_id: String,
    build_hash: String,
    status: RunStatus,
    drills: Vec<DrillResult>,
    skipped: Vec<SkippedDrill>,
) -> RunResult {
    let least = if status == RunStatus::Completed {
        Verdict::Passed
    } else {
        Verdict::Inconclusive
    };
    let verdict = drills
        .iter()
        .map(|drill| drill.verdict)
        .fold(least, Verdict::max);
    let (shard, started_ms, duration_ms, report_directory, report_index, junit_report) =
        Default::default();
    RunResult {
        schema_version: REPORT_FORMAT,
        command: "run".into(),
        status,
        run_id,
        verdict,
        build_hash,
        shard,
        started_ms,
        duration_ms,
        report_directory,
        report_index,
        junit_report,
        drills,
        skipped,
    }
}

/// Each file appears whole or not at all, whenever the runner is killed.
fn write(folder: &Path, files: [(&str, String); 3]) -> Result<()> {
    for (name, text) in files {
        let (partial, path) = (folder.join(format!("{name}.partial")), folder.join(name));
        fs::write(&partial, text)
            .and_then(|()| fs::rename(&partial, &path))
            .at("write", &path)?;
    }
    Ok(())
}

pub(crate) fn write_attempt(mut report: AttemptReport, folder: &Path) -> Result<()> {
    report.attempt.place_in(Path::new(""));
    report.attempt.report_directory = ".".into();
    let mut files = BTreeMap::new();
    for capture in &report.attempt.result.captures {
        let path = folder.join(&capture.path);
        let encoded = base64::prelude::BASE64_STANDARD.encode(fs::read(&path).at("read", &path)?);
        files.insert(
            &capture.path,
            format!(
                "data:{};base64,{encoded}",
                capture
                    .media_type
                    .split([';', ','])
                    .next()
                    .unwrap_or_default()
            ),
        );
    }
    #[derive(Serialize)]
    struct Page<'a> {
        #[serde(flatten)]
        report: &'a AttemptReport,
        files: BTreeMap<&'a String, String>,
    }
    let junit = junit::of_attempt(&report);
    write(
        folder,
        [
            ("report.json", json::pretty(&report)),
            (
                "report.html",
                page(&Page {
                    report: &report,
                    files,
                }),
            ),
            ("junit.xml", junit),
        ],
    )?;
    seal::seal(folder)
}

fn write_run(run: RunResult, folder: &Path) -> Result<RunResult> {
    let run = write_summary(run, folder)?;
    seal::seal(folder).map(|()| run)
}

pub(crate) fn write_summary(mut run: RunResult, folder: &Path) -> Result<RunResult> {
    run.place_in(Path::new(""));
    run.report_directory = ".".into();
    write(
        folder,
        [
            ("junit.xml", junit::of_run(&run)),
            (
                "index.html",
                page(&serde_json::json!({"kind": "run", "run": run})),
            ),
            (RUN_FILE, json::pretty(&run)),
        ],
    )?;
    run.place_in(folder);
    Ok(run)
}

/// The data goes in last and without a `<`, so nothing that an agent wrote is ever read as a marker or a tag.
fn page(data: &impl Serialize) -> String {
    let (before, after) = include_str!("../../assets/report.html")
        .split_once("\"REPORT_DATA\"")
        .unwrap_or_default();
    let fill = |part: &str| {
        part.replace("/*REPORT_CSS*/", include_str!("../../assets/report.css"))
            .replace("/*REPORT_JS*/", include_str!("../../assets/report.js"))
    };
    [
        fill(before),
        json::text(data).replace('<', "\\u003c"),
        fill(after),
    ]
    .concat()
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Versioned {
        schema_version: u32,
    }
    let text = fs::read(path).at("read", path)?;
    let unreadable = |why: String| {
        Error::new(
            Code::ReportDamaged,
            format!("The report {} {why}.", path.display()),
        )
    };
    if serde_json::from_slice(&text)
        .is_ok_and(|Versioned { schema_version }| schema_version > REPORT_FORMAT)
    {
        return Err(unreadable(
            "was made by a newer release of Firedrill".into(),
        ));
    }
    serde_json::from_slice(&text).map_err(|error| unreadable(format!("cannot be read: {error}")))
}

pub(crate) fn read_attempt(folder: &Path) -> Result<AttemptReport> {
    read(&folder.join("report.json"))
}

pub fn read_run(folder: &Path) -> Result<RunResult> {
    let mut run: RunResult = read(&folder.join(RUN_FILE))?;
    if let Some(drill) = run
        .drills
        .iter()
        .find(|drill| !firedrill_model::is_id(&drill.drill_id))
    {
        return Err(Error::new(
            Code::ReportDamaged,
            format!(
                "The report in {} has `{}` as a drill's id.",
                folder.display(),
                drill.drill_id
            ),
        ));
    }
    run.place_in(folder);
    Ok(run)
}

/// The folders of runs that have ended, newest first.
pub fn run_folders(reports: &Path) -> Vec<PathBuf> {
    let folders = fs::read_dir(reports)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let mut folders: Vec<PathBuf> = folders
        .filter(|folder| folder.join(RUN_FILE).is_file() && !is_under_way(folder))
        .collect();
    folders.sort_by(|a, b| b.cmp(a));
    folders
}

pub fn list_runs(reports: &Path, limit: usize) -> Vec<RunSummary> {
    let summarise = |folder: PathBuf| {
        read(&folder.join(RUN_FILE)).ok().map(|summary| RunSummary {
            report_directory: folder,
            ..summary
        })
    };
    run_folders(reports)
        .into_iter()
        .filter_map(summarise)
        .take(limit)
        .collect()
}
