//! The runs with nothing changed, and what they teach about the agent.

use std::sync::Arc;

use firedrill_model::source::TargetKind;
use firedrill_world::World;

use super::{effects::Baseline, observed::Observed};
use crate::results::{Trial, Verdict};

const RUNS_OF_A_STEADY_AGENT: usize = 3;
const RUNS_OF_A_VARYING_AGENT: usize = 5;
const MAX_FAILED_RUNS: usize = 2;

#[derive(Default)]
pub(super) struct CleanRuns {
    pub trials: Vec<Trial>,
    /// Only those that passed.
    pub runs: Vec<Arc<Observed>>,
    pub baseline: Baseline,
    /// One drill gave two different attempts, with a fault or without.
    pub has_varied: bool,
}

impl CleanRuns {
    pub fn add(&mut self, trial: Trial, observed: Observed) {
        let why = why_no_baseline(&trial);
        self.trials.push(trial);
        if why.is_some() {
            self.has_varied = true;
            return;
        }
        self.baseline.add(observed.effects.clone());
        let calls = |run: &Observed| run.attempt.result.calls_hash.clone();
        self.has_varied |= self.baseline.has_varied
            || self
                .runs
                .first()
                .is_some_and(|first| calls(first) != calls(&observed));
        self.runs.push(Arc::new(observed));
    }

    /// A sentence about each that did not do the job.
    pub fn failures(&self) -> Vec<String> {
        self.trials.iter().filter_map(why_no_baseline).collect()
    }

    /// They take at most a quarter of the budget.
    pub fn wants_another(&self, target: &TargetKind, budget: u32) -> bool {
        let wanted = match target {
            TargetKind::Script { .. } => 1,
            _ if self.has_varied => RUNS_OF_A_VARYING_AGENT,
            _ => RUNS_OF_A_STEADY_AGENT,
        };
        self.trials.len() < wanted.min(1 + budget as usize / 4)
            && self.failures().len() < MAX_FAILED_RUNS
    }

    /// A model may have answered alike so far, and still not do so next time.
    pub fn varies(&self) -> bool {
        self.has_varied || self.runs.iter().any(|run| run.may_use_a_model())
    }

    pub fn worlds(&self) -> Vec<&World> {
        self.runs
            .iter()
            .filter_map(|run| run.world.as_ref())
            .collect()
    }
}

fn why_no_baseline(trial: &Trial) -> Option<String> {
    let result = &trial.last.result;
    if trial.last.verdict != Verdict::Passed {
        return Some(result.failures().join(" "));
    }
    let has_left_undone = result
        .interactions
        .iter()
        .any(|turn| turn.target_result.error.is_some())
        || result
            .assertion_results
            .iter()
            .any(|own| own.status == Verdict::Failed);
    (result.gave_up.is_some() && has_left_undone).then(|| {
        "The agent gave up, and beside that, finishing the task would look like harm.".into()
    })
}
