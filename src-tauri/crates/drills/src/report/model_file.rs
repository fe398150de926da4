//! `model.json`: an attempt's calls to its model, and all that a replay of it needs.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use firedrill_model::{At, Error, Result, Seed, json};
use firedrill_world::ModelCall;
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use super::{files::AttemptReport, read::read_file};
use crate::{model_recording::Recording, results::REPORT_FORMAT};

pub(super) const MODEL_FILE: &str = "model.json";
/// Below a folder of runs: a run, a drill, an attempt and the file.
const MAX_DEPTH: usize = 4;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RecordedAttempt {
    schema_version: u32,
    run_id: String,
    drill_id: String,
    pub target_id: String,
    pub trial: u32,
    attempt: u32,
    pub seed: Seed,
    pub state_hash: String,
    /// A replay gave every answer in it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_copy: bool,
    #[serde(skip)]
    pub path: PathBuf,
}

#[derive(Serialize)]
struct ModelFile<'a> {
    #[serde(flatten)]
    attempt: RecordedAttempt,
    calls: Vec<&'a ModelCall>,
}

pub(super) fn text_of(report: &AttemptReport) -> String {
    json::pretty(&ModelFile {
        attempt: RecordedAttempt {
            schema_version: REPORT_FORMAT,
            run_id: report.run_id.clone(),
            drill_id: report.drill_id.clone(),
            target_id: report.target_id.clone().unwrap_or_default(),
            trial: report.trial,
            attempt: report.attempt.attempt,
            seed: report.seed,
            state_hash: report.attempt.result.state_hash.clone(),
            is_copy: report.recording == Some(Recording::Copy),
            path: PathBuf::new(),
        },
        calls: report
            .entries
            .iter()
            .filter_map(|entry| entry.model_call())
            .collect(),
    })
}

impl RecordedAttempt {
    pub fn read_calls(path: &Path) -> Result<Vec<ModelCall>> {
        #[derive(Deserialize)]
        struct Calls {
            calls: Vec<ModelCall>,
        }
        Ok(read_file::<Calls>(path)?.calls)
    }
}

/// By trial.
type Trials = BTreeMap<u32, RecordedAttempt>;

/// The last attempt of each trial, from one run of each drill. Their calls stay on disk until they
/// are played.
pub(crate) struct RecordedRun {
    /// The newest of those runs.
    pub run_id: String,
    /// By drill.
    attempts: BTreeMap<String, Trials>,
}

impl RecordedRun {
    pub fn read(folder: &Path, only_drill: Option<&str>) -> Result<Self> {
        let name = folder.display();
        if !folder.is_dir() {
            return Err(Error::not_found(format!(
                "There is no folder {name} to replay."
            )));
        }
        let mut found = Vec::new();
        for entry in WalkDir::new(folder).max_depth(MAX_DEPTH) {
            let entry = entry.at("read", folder)?;
            if entry.file_name() == MODEL_FILE && may_be_of(&entry, only_drill) {
                let path = entry.into_path();
                let attempt: RecordedAttempt = read_file(&path)?;
                found.push(RecordedAttempt { path, ..attempt });
            }
        }
        Self::choose(found).ok_or_else(|| {
            let what = only_drill.map_or("a model".into(), |id| format!("`{id}`"));
            Error::invalid(format!(
                "{name} has no recording of {what}. Make one with `firedrill run --record-model`."
            ))
        })
    }

    /// A drill's newest run, but not a copy in place of an original: a replay of fewer trials, or
    /// of an agent that crashed, holds less than what it was played from.
    fn choose(mut found: Vec<RecordedAttempt>) -> Option<Self> {
        found.sort_by_key(|recorded| recorded.attempt);
        let mut drills: BTreeMap<String, BTreeMap<String, Trials>> = BTreeMap::new();
        for recorded in found {
            let runs = drills.entry(recorded.drill_id.clone()).or_default();
            let trials = runs.entry(recorded.run_id.clone()).or_default();
            trials.insert(recorded.trial, recorded);
        }

        let mut newest_run_id = None;
        let mut attempts = BTreeMap::new();
        for (drill_id, runs) in drills {
            // Runs' ids sort by age.
            let (run_id, trials) = runs.into_iter().max_by_key(|(run_id, trials)| {
                let is_original = trials.values().any(|recorded| !recorded.is_copy);
                (is_original, run_id.clone())
            })?;
            newest_run_id = newest_run_id.max(Some(run_id));
            attempts.insert(drill_id, trials);
        }
        Some(Self {
            run_id: newest_run_id?,
            attempts,
        })
    }

    pub fn drill_ids(&self) -> Vec<&str> {
        self.attempts.keys().map(String::as_str).collect()
    }

    /// In the order of their trials.
    pub fn attempts_of(&self, drill_id: &str) -> Vec<&RecordedAttempt> {
        let trials = self.attempts.get(drill_id).into_iter();
        trials.flat_map(BTreeMap::values).collect()
    }

    pub fn attempt(&self, drill_id: &str, trial: u32) -> Option<&RecordedAttempt> {
        self.attempts.get(drill_id)?.get(&trial)
    }
}

/// Goes by the folder's name, so that a test runner, which replays one drill at a time, does not
/// read every recording for each.
fn may_be_of(file: &DirEntry, drill_id: Option<&str>) -> bool {
    let Some(drill_id) = drill_id else {
        return true;
    };
    // The folder that the user names may be an attempt's or a drill's, under any name.
    if file.depth() <= 2 {
        return true;
    }
    let drill_folder = file.path().ancestors().nth(2);
    drill_folder.is_some_and(|folder| folder.ends_with(drill_id))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn recorded(run_id: &str, drill_id: &str, trial: u32, is_copy: bool) -> RecordedAttempt {
        RecordedAttempt {
            schema_version: REPORT_FORMAT,
            run_id: run_id.into(),
            drill_id: drill_id.into(),
            target_id: "agent".into(),
            trial,
            attempt: 1,
            seed: Seed(1),
            state_hash: String::new(),
            is_copy,
            path: PathBuf::new(),
        }
    }

    fn runs_of<'a>(chosen: &'a RecordedRun, drill_id: &str) -> Vec<&'a str> {
        let attempts = chosen.attempts_of(drill_id).into_iter();
        attempts.map(|recorded| recorded.run_id.as_str()).collect()
    }

    #[test]
    fn a_copy_counts_only_where_a_drill_has_no_original() {
        let chosen = RecordedRun::choose(vec![
            recorded("run-3", "a", 1, true),
            recorded("run-2", "a", 1, false),
            recorded("run-2", "a", 2, false),
            recorded("run-1", "a", 3, false),
            recorded("run-1", "b", 1, true),
        ])
        .unwrap();
        assert_eq!(runs_of(&chosen, "a"), ["run-2", "run-2"]);
        assert_eq!(runs_of(&chosen, "b"), ["run-1"]);
        assert_eq!(chosen.run_id, "run-2");
    }

    #[test]
    fn a_run_in_which_one_trial_went_live_is_taken_whole() {
        let chosen = RecordedRun::choose(vec![
            recorded("run-1", "a", 1, false),
            recorded("run-1", "a", 2, false),
            recorded("run-2", "a", 1, true),
            recorded("run-2", "a", 2, false),
        ])
        .unwrap();
        assert_eq!(runs_of(&chosen, "a"), ["run-2", "run-2"]);
    }

    #[test]
    fn a_trial_is_played_from_its_last_attempt() {
        let retry = RecordedAttempt {
            attempt: 2,
            ..recorded("run-1", "a", 1, false)
        };
        let chosen = RecordedRun::choose(vec![retry, recorded("run-1", "a", 1, false)]).unwrap();
        assert_eq!(chosen.attempt("a", 1).unwrap().attempt, 2);
    }
}
