//! One trial: attempts with the same seed, until one passes or no retry is left.

use std::sync::atomic::{AtomicUsize, Ordering};

use firedrill_model::Result;

use crate::{
    attempt,
    context::{AttemptSpec, DrillStart, RunContext},
    reproduce,
    results::{Attempt, Progress, Trial, Verdict},
    select::{PlannedTrial, SelectedDrill},
};

/// Plays a run's trials, and reports its progress.
pub(crate) struct TrialRunner<'a> {
    run: &'a RunContext<'a>,
    retries: u32,
    total_trials: usize,
    finished_trials: AtomicUsize,
}

impl<'a> TrialRunner<'a> {
    pub fn new(run: &'a RunContext<'a>, retries: u32, total_trials: usize) -> Self {
        Self {
            run,
            retries,
            total_trials,
            finished_trials: AtomicUsize::new(0),
        }
    }

    /// `None` if the run was cancelled before the trial began.
    pub async fn play(
        &self,
        selected: &SelectedDrill<'_>,
        planned: PlannedTrial,
        start: &DrillStart,
    ) -> Result<Option<Trial>> {
        let run = self.run;
        let SelectedDrill { drill, target, .. } = *selected;
        let PlannedTrial {
            number: trial,
            seed,
        } = planned;
        let reproduce = reproduce::command(run.build, run.options, &run.folder, drill, seed);

        let mut attempts: Vec<Attempt> = Vec::new();
        for number in 1..=self.retries + 1 {
            if run.hooks.cancel.is_cancelled() {
                break;
            }
            let spec = AttemptSpec {
                drill,
                target,
                start,
                trial,
                attempt: number,
                seed,
                reproduce: &reproduce,
                recorded: run
                    .recorded
                    .as_ref()
                    .and_then(|recorded| recorded.attempt(&drill.id, trial)),
                variant_of: None,
            };
            self.report_progress(spec, None);
            let attempt = attempt::make(run, spec).await?;

            let is_last = attempt.verdict == Verdict::Passed || number > self.retries;
            if is_last {
                self.finished_trials.fetch_add(1, Ordering::Relaxed);
            }
            self.report_progress(spec, Some(attempt.verdict));
            attempts.push(attempt);
            if is_last {
                break;
            }
        }

        let Some(mut last) = attempts.pop() else {
            return Ok(None);
        };
        if attempts
            .iter()
            .any(|earlier| earlier.verdict != last.verdict)
        {
            last.verdict = Verdict::Inconclusive;
        }
        Ok(Some(Trial {
            trial,
            seed,
            reproduce,
            last,
            earlier_attempts: attempts,
        }))
    }

    fn report_progress(&self, spec: AttemptSpec<'_>, verdict: Option<Verdict>) {
        let Some(hook) = &self.run.hooks.progress else {
            return;
        };
        hook(Progress {
            drill_id: spec.drill.id.clone(),
            trial: spec.trial,
            attempt: spec.attempt,
            verdict,
            finished_trials: self.finished_trials.load(Ordering::Relaxed),
            total_trials: self.total_trials,
        });
    }
}
