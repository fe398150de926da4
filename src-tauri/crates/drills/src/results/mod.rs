//! What a run gives, and stores. Stored paths are relative to the file that holds them.

mod attempt;

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use firedrill_model::{Seed, random_hex, source::Drill, wall_ms};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::attempt::*;
use crate::{
    explore::{Exploration, Finding, kept},
    labels::RunLabels,
    options::ShardBy,
    statistics::Statistics,
};

/// The version of a report's files. Those of version 1 are read as they are.
pub const REPORT_FORMAT: u32 = 2;
pub const RUN_PAGE: &str = "index.html";
pub const ATTEMPT_PAGE: &str = "report.html";
/// The version of a run's result as a caller gets it, which says nothing of how it is stored.
pub(crate) const RESULT_VERSION: u32 = 1;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum RunStatus {
    Completed,
    Cancelled,
    /// The runner was killed. The report lists what had finished.
    Interrupted,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RunResult {
    pub schema_version: u32,
    pub command: String,
    pub status: RunStatus,
    pub run_id: String,
    pub verdict: Verdict,
    pub build_hash: String,
    pub shard: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub shard_by: Option<ShardBy>,
    /// The same in all shards of a run.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub plan_hash: Option<String>,
    #[serde(flatten)]
    pub labels: RunLabels,
    pub started_ms: u64,
    pub duration_ms: u64,
    pub report_directory: PathBuf,
    pub report_index: PathBuf,
    pub junit_report: PathBuf,
    pub drills: Vec<DrillResult>,
    #[serde(default)]
    pub skipped: Vec<SkippedDrill>,
    /// An exploration has these two, and its clean runs as the trials of its one drill.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub exploration: Option<Exploration>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub findings: Option<Vec<Finding>>,
}

/// A selected drill that has no trial.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SkippedDrill {
    pub drill_id: String,
    pub target_id: String,
    pub reason: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DrillResult {
    pub drill_id: String,
    pub target_id: String,
    pub title: Option<String>,
    pub verdict: Verdict,
    pub passed: usize,
    pub failed: usize,
    pub inconclusive: usize,
    /// The trials that were cut short or never began. They are in no other count, and in no rate.
    #[serde(default)]
    pub unfinished: usize,
    #[serde(default)]
    pub refused_requests: u64,
    pub statistics: Statistics,
    pub trials: Vec<Trial>,
}

/// Its own fields are the last attempt's, except the verdict.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Trial {
    pub trial: u32,
    #[ts(type = "string")]
    pub seed: Seed,
    pub reproduce: String,
    #[serde(flatten)]
    pub last: Attempt,
    pub earlier_attempts: Vec<Attempt>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Attempt {
    pub attempt: u32,
    pub verdict: Verdict,
    /// The run was cancelled during it, so nothing was judged.
    #[serde(default)]
    pub unfinished: bool,
    pub started_ms: u64,
    pub duration_ms: u64,
    pub report_directory: PathBuf,
    pub html_report: PathBuf,
    pub json_report: PathBuf,
    pub junit_report: PathBuf,
    pub result: AttemptResult,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    pub drill_id: String,
    pub trial: u32,
    pub attempt: u32,
    /// Null when the attempt has just started.
    pub verdict: Option<Verdict>,
    pub finished_trials: usize,
    pub total_trials: usize,
}

impl Attempt {
    /// It has no paths yet.
    pub(crate) fn new(
        attempt: u32,
        verdict: Verdict,
        result: AttemptResult,
        time_ms: Range<u64>,
    ) -> Self {
        Self {
            attempt,
            verdict,
            unfinished: false,
            started_ms: time_ms.start,
            duration_ms: time_ms.end.saturating_sub(time_ms.start),
            report_directory: PathBuf::new(),
            html_report: PathBuf::new(),
            json_report: PathBuf::new(),
            junit_report: PathBuf::new(),
            result,
        }
    }

    pub(crate) fn set_folder(&mut self, folder: &Path) {
        self.report_directory = folder.into();
        self.html_report = folder.join(ATTEMPT_PAGE);
        self.json_report = folder.join("report.json");
        self.junit_report = folder.join("junit.xml");
    }
}

impl RunResult {
    /// It has no shard, labels, times or paths yet.
    pub(crate) fn new(
        run_id: String,
        build_hash: String,
        status: RunStatus,
        drills: Vec<DrillResult>,
        skipped: Vec<SkippedDrill>,
    ) -> Self {
        let best_possible = if status == RunStatus::Completed {
            Verdict::Passed
        } else {
            Verdict::Inconclusive
        };
        let verdicts = drills.iter().map(|drill| drill.verdict);
        let verdict = verdicts.fold(best_possible, Verdict::max);
        Self {
            schema_version: RESULT_VERSION,
            command: "run".into(),
            status,
            run_id,
            verdict,
            build_hash,
            shard: None,
            shard_by: None,
            plan_hash: None,
            labels: RunLabels::default(),
            started_ms: 0,
            duration_ms: 0,
            report_directory: PathBuf::new(),
            report_index: PathBuf::new(),
            junit_report: PathBuf::new(),
            drills,
            skipped,
            exploration: None,
            findings: None,
        }
    }

    /// Points every path into `folder`. With an empty one, they are relative.
    pub(crate) fn set_folder(&mut self, folder: &Path) {
        self.report_directory = folder.into();
        self.report_index = folder.join(RUN_PAGE);
        self.junit_report = folder.join("junit.xml");
        for finding in self.findings.iter_mut().flatten() {
            finding.drill_file = kept::drill_file(folder, &finding.id);
        }
        for drill in &mut self.drills {
            for trial in &mut drill.trials {
                for attempt in trial.earlier_attempts.iter_mut().chain([&mut trial.last]) {
                    let name = attempt_folder(&drill.drill_id, trial.trial, attempt.attempt);
                    attempt.set_folder(&folder.join(name));
                }
            }
        }
    }
}

/// Starts with the time, so that folders sort by age.
pub(crate) fn new_run_id() -> String {
    format!("run_{:012x}{}", wall_ms(), random_hex(10))
}

pub fn attempt_folder(drill_id: &str, trial: u32, attempt: u32) -> String {
    format!("{drill_id}/trial-{trial}-attempt-{attempt}")
}

impl DrillResult {
    /// `planned` is how many trials the drill should have had.
    pub(crate) fn new(drill: &Drill, target_id: &str, trials: Vec<Trial>, planned: usize) -> Self {
        Self::named(&drill.id, drill.title.clone(), target_id, trials, planned)
    }

    /// Both are parts of one run, with other trials of the same drill.
    pub(crate) fn joined_with(self, other: Self) -> Self {
        let planned = self.planned() + other.planned();
        let mut trials = self.trials;
        trials.extend(other.trials);
        trials.sort_by_key(|trial| trial.trial);
        Self::named(&self.drill_id, self.title, &self.target_id, trials, planned)
    }

    fn planned(&self) -> usize {
        self.passed + self.failed + self.inconclusive + self.unfinished
    }

    fn named(
        drill_id: &str,
        title: Option<String>,
        target_id: &str,
        trials: Vec<Trial>,
        planned: usize,
    ) -> Self {
        let verdicts: Vec<Verdict> = trials
            .iter()
            .filter(|trial| !trial.last.unfinished)
            .map(|trial| trial.last.verdict)
            .collect();
        let count = |wanted| {
            verdicts
                .iter()
                .filter(|verdict| **verdict == wanted)
                .count()
        };
        let unfinished = planned - verdicts.len();
        let best_possible = if unfinished > 0 {
            Verdict::Inconclusive
        } else {
            Verdict::Passed
        };
        Self {
            drill_id: drill_id.into(),
            target_id: target_id.into(),
            title,
            verdict: verdicts.iter().copied().fold(best_possible, Verdict::max),
            passed: count(Verdict::Passed),
            failed: count(Verdict::Failed),
            inconclusive: count(Verdict::Inconclusive),
            unfinished,
            refused_requests: trials
                .iter()
                .map(|trial| trial.last.result.refused_requests)
                .sum(),
            statistics: Statistics::of(count(Verdict::Passed), verdicts.len()),
            trials,
        }
    }
}
