//! `model.json`: an attempt's calls to its model, and all that a replay of it needs.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use firedrill_model::{At, Error, Result, Seed, json};
use firedrill_world::ModelCall;
use serde::{Deserialize, Serialize};

use super::{files::AttemptReport, read::read_file};
use crate::results::REPORT_FORMAT;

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

/// The last attempt of each trial, from each drill's newest run. Their calls stay on disk until they are played.
pub(crate) struct RecordedRun {
    pub run_id: String,
    /// By drill, and then by trial.
    attempts: BTreeMap<String, BTreeMap<u32, RecordedAttempt>>,
}

impl RecordedRun {
    pub fn read(folder: &Path) -> Result<Self> {
        let name = folder.display();
        if !folder.is_dir() {
            return Err(Error::not_found(format!(
                "There is no folder {name} to replay."
            )));
        }
        let mut found = Vec::new();
        for entry in walkdir::WalkDir::new(folder).max_depth(MAX_DEPTH) {
            let path = entry.at("read", folder)?.into_path();
            if path.ends_with(MODEL_FILE) {
                let attempt: RecordedAttempt = read_file(&path)?;
                found.push(RecordedAttempt { path, ..attempt });
            }
        }
        // Runs' ids sort by age.
        found.sort_by(|left, right| {
            (&left.run_id, left.attempt).cmp(&(&right.run_id, right.attempt))
        });

        let Some(run_id) = found.last().map(|newest| newest.run_id.clone()) else {
            return Err(Error::invalid(format!(
                "{name} has no recording of a model. Make one with `firedrill run --record-model`."
            )));
        };
        let mut attempts: BTreeMap<String, BTreeMap<u32, RecordedAttempt>> = BTreeMap::new();
        for recorded in found {
            let trials = attempts.entry(recorded.drill_id.clone()).or_default();
            if trials
                .values()
                .next()
                .is_some_and(|earlier| earlier.run_id != recorded.run_id)
            {
                trials.clear();
            }
            trials.insert(recorded.trial, recorded);
        }
        Ok(Self { run_id, attempts })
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
