//! An exploration as it stands: for whoever watches, on disk, and as its result.

use std::time::Instant;

use firedrill_model::{Logged, counted};
use firedrill_world::blocking;

use super::Explorer;
use crate::{
    explore::{
        tally,
        types::{Exploration, ExploreProgress},
    },
    report,
    results::{DrillResult, RunResult, RunStatus},
    shard::Shard,
};

impl Explorer<'_> {
    pub(super) fn report_progress(&mut self, plan: Option<String>) {
        let context = self.runner.context();
        let cells = self.board.take_changed_cells();
        let Some(hook) = context
            .hooks
            .explore_progress
            .as_ref()
            .filter(|_| plan.is_some() || !cells.is_empty())
        else {
            return;
        };
        let Exploration {
            drill_id,
            target_id,
            calls,
            agent_runs,
            ..
        } = &self.exploration;
        hook(ExploreProgress {
            run_id: context.id.clone(),
            drill_id: drill_id.clone(),
            target_id: target_id.clone(),
            calls: plan.as_ref().map(|_| calls.clone()),
            plan,
            cells,
            findings: self.board.findings(),
            headline: tally::headline(
                calls.len(),
                self.board.probes.iter().map(|probe| &probe.cell),
            ),
            agent_runs: *agent_runs,
        });
    }

    /// Keeps on disk what the exploration would be if the runner were killed now.
    pub async fn write_summary(&mut self) {
        let (result, folder) = (
            self.result(RunStatus::Interrupted),
            self.runner.context().folder.clone(),
        );
        blocking(move || report::write_summary(result, &folder))
            .await
            .or_log("update the exploration's summary");
        self.last_summary = Instant::now();
    }

    pub fn result(&self, status: RunStatus) -> RunResult {
        let trials = &self.clean_runs.trials;
        let mut exploration = Exploration {
            clean_runs: trials.len() as u32,
            varies: self.exploration.stopped.is_none() && self.clean_runs.varies(),
            cells: self.board.cells(),
            ..self.exploration.clone()
        };
        let failed = self.clean_runs.failures();
        if let (Some(why), None) = (failed.first(), &exploration.stopped) {
            let runs = counted(trials.len() as u64, "clean run");
            exploration.notes.insert(
                0,
                format!(
                    "{} of {runs} did not pass, with no fault at all. {why}",
                    failed.len()
                ),
            );
        }
        let drill = DrillResult::new(
            self.runner.drill,
            &self.runner.target.id,
            trials.clone(),
            trials.len().max(1),
        );
        let mut result = self.runner.run.result_with(status, vec![drill], Vec::new());
        result.shard = (self.shard != Shard::WHOLE_RUN)
            .then(|| format!("{}/{}", self.shard.number, self.shard.total));
        tally::conclude(&mut result, exploration, self.board.findings());
        result
    }
}
