//! An episode as the report of a run with one trial.

use std::{collections::BTreeMap, fs, path::Path};

use firedrill_model::{At, Result};
use firedrill_world::{View, blocking};

use super::{Ended, gym::EPISODE};
use crate::{
    assertions::{self, Ledger},
    attempt,
    labels::RunLabels,
    report::{self, AttemptReport, UnderWay},
    results::{
        Attempt, DrillResult, REPORT_FORMAT, RunResult, RunStatus, Trial, attempt_folder,
        new_run_id,
    },
    usage::calls_hash,
};

impl Ended<'_> {
    /// It goes to a new folder in `reports`.
    pub async fn keep(
        &self,
        reports: &Path,
        labels: &BTreeMap<String, String>,
    ) -> Result<RunResult> {
        let mut labels = RunLabels::of(labels)?;
        labels.note_commit(self.episode.gym.root()).await;
        let run_id = new_run_id();
        let folder = reports.join(&run_id);
        fs::create_dir_all(&folder).at("create", &folder)?;
        let under_way = UnderWay::begin(&folder)?;
        match self.write_attempt(&run_id, &folder).await {
            Ok(attempt) => {
                let run = RunResult {
                    labels,
                    ..self.run_of(run_id, attempt)
                };
                blocking(move || under_way.finish(run)).await
            }
            Err(error) => {
                under_way.abandon();
                Err(error)
            }
        }
    }

    async fn write_attempt(&self, run_id: &str, run_folder: &Path) -> Result<Attempt> {
        let (ready, setup) = (self.episode.ready.clone(), self.world.setup());
        let folder = run_folder.join(attempt_folder(&ready.drill.id, 1, 1));
        let mut result = self.ending.result.clone();
        let (verdict, time_ms) = (
            self.verdict(),
            self.episode.started_ms..self.ending.ended_ms,
        );
        let (run_id, run_folder) = (run_id.to_owned(), run_folder.to_owned());
        fs::create_dir_all(&folder).at("create", &folder)?;

        // These read every row, so a grade leaves them out.
        let prepare = move |view: &View<'_>| {
            let drill = &ready.drill;
            firedrill_compiler::store::save(&setup.build, &run_folder.join(report::BUILD_FOLDER))?;
            report::write_layers(&setup.origin.layers, &run_folder.join(&drill.id))?;
            let mut ledger = Ledger::default();
            ledger.catch_up(view)?;
            for assertion in &ready.assertions {
                result.warnings.extend(assertions::doubts(assertion, view)?);
            }
            result.state_hash = view.state_hash()?;
            result.calls_hash = Some(calls_hash(&ledger.entries));
            Ok(AttemptReport {
                schema_version: REPORT_FORMAT,
                run_id,
                build_hash: setup.build.hash.clone(),
                drill_id: drill.id.clone(),
                variant_of: None,
                target_id: Some(EPISODE.into()),
                title: drill.title.clone(),
                trial: 1,
                seed: setup.origin.seed,
                reproduce: String::new(),
                attempt: Attempt::new(1, verdict, result, time_ms),
                entries: ledger.entries,
                changes: view.all_changes(None)?,
                recording: None,
            })
        };
        let ended = attempt::Ended {
            report: self.world.read_last(prepare).await?,
            world: Some(self.world.clone()),
            folder,
        };
        let attempt = ended.attempt();
        ended.write().await?;
        Ok(attempt)
    }

    fn run_of(&self, run_id: String, attempt: Attempt) -> RunResult {
        let (started_ms, duration_ms) = (attempt.started_ms, attempt.duration_ms);
        let setup = self.world.setup();
        let trial = Trial {
            trial: 1,
            seed: setup.origin.seed,
            reproduce: String::new(),
            last: attempt,
            earlier_attempts: Vec::new(),
        };
        let drills = vec![DrillResult::new(
            &self.episode.ready.drill,
            EPISODE,
            vec![trial],
            1,
        )];
        let build_hash = setup.build.hash.clone();
        RunResult {
            command: EPISODE.into(),
            started_ms,
            duration_ms,
            ..RunResult::new(run_id, build_hash, RunStatus::Completed, drills, Vec::new())
        }
    }
}
