//! A run: the selected drills' trials, some at a time, and a summary kept up to date as they end.

use std::{
    collections::BTreeMap,
    path::Path,
    sync::{Arc, Mutex},
    time::Instant,
};

use firedrill_listeners::{Interceptor, Receiver};
use firedrill_model::{At, Build, Error, Logged, Result, json, lock, source::Layer, wall_ms};
use firedrill_world::blocking;
use futures_util::{StreamExt, stream};
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use crate::{
    context::{DrillStart, Hooks, RunContext},
    labels::RunLabels,
    options::RunOptions,
    plan::RunPlan,
    report::{self, RecordedRun, UnderWay},
    reproduce,
    results::{DrillResult, RunResult, RunStatus, SkippedDrill, Trial, Verdict, new_run_id},
    select::{self, Selection},
    targets,
    trial::TrialRunner,
};

/// A summary grows with the run. After writing one, the run waits this many times as long.
const SUMMARY_PAUSE_FACTOR: u32 = 20;

pub(crate) struct Run<'a> {
    pub context: RunContext<'a>,
    pub selection: Selection<'a>,
    labels: RunLabels,
    started_ms: u64,
    ended_trials: Mutex<BTreeMap<TrialKey, Trial>>,
    trial_ended: Notify,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TrialKey {
    /// Both in the selection.
    drill_index: usize,
    trial_index: usize,
}

/// Runs the drills that `options` selects, and writes their report to a new folder in `reports`.
/// A drill that fails is a verdict; an error means that the run itself could not be made.
pub async fn run(
    build: &Arc<Build>,
    options: &RunOptions,
    hooks: &Hooks,
    reports: &Path,
) -> Result<RunResult> {
    let run = Run::prepare(build, options, hooks, reports).await?;
    let under_way = run.begin_report()?;

    let has_ended = CancellationToken::new();
    let play = async {
        let played = run.play_all().await;
        has_ended.cancel();
        played
    };
    let (played, ()) = tokio::join!(play, run.keep_summary(&has_ended));
    if let Err(error) = played {
        if lock(&run.ended_trials).is_empty() {
            under_way.abandon();
        }
        return Err(error);
    }

    let result = run.result(run.final_status());
    blocking(move || under_way.finish(result)).await
}

/// What [`run`] would play.
pub async fn plan(build: &Arc<Build>, options: &RunOptions, hooks: &Hooks) -> Result<RunPlan> {
    let run = Run::prepare(build, options, hooks, Path::new("")).await?;
    RunPlan::of(build, run.selection)
}

async fn read_recording(options: &RunOptions) -> Result<Option<RecordedRun>> {
    let Some(folder) = &options.replay else {
        if options.then_live == Some(true) {
            return Err(Error::invalid(
                "Only a replay can go on with the live model.",
            ));
        }
        return Ok(None);
    };
    let folder = options.root.join(folder);
    let only_drill = options.drill.clone();
    blocking(move || RecordedRun::read(&folder, only_drill.as_deref()))
        .await
        .map(Some)
}

fn read_extra_layer(build: &Arc<Build>, options: &RunOptions) -> Result<Option<Layer>> {
    if let Some(setup) = &options.setup
        && let Some(scenario) = &setup.scenario
    {
        let layer = firedrill_compiler::read_layer(build, "setup.scenario", scenario)?;
        return Ok(Some(layer));
    }
    Ok(None)
}

impl<'a> Run<'a> {
    /// Checks the options, and writes nothing.
    pub async fn prepare(
        build: &'a Arc<Build>,
        options: &'a RunOptions,
        hooks: &'a Hooks,
        reports: &Path,
    ) -> Result<Self> {
        let recorded = read_recording(options).await?;
        let has_agent = hooks.agent.is_some();
        let selection = select::select(build, options, has_agent, recorded.as_ref())?;
        if let Some(receivers) = &options.callbacks {
            Receiver::check_all(receivers, build)?;
        }
        for selected in &selection.drills {
            targets::interception::check(selected.target, options)?;
        }
        let extra_layer = read_extra_layer(build, options)?;
        let mut labels = RunLabels::of(&options.labels.clone().unwrap_or_default())?;
        labels.replay_of = recorded.as_ref().map(|recorded| recorded.run_id.clone());
        labels.note_commit(&options.root).await;

        let id = new_run_id();
        let folder = reports.join(&id);
        Ok(Self {
            context: RunContext {
                id,
                build,
                options,
                hooks,
                folder,
                extra_layer,
                interceptor: Interceptor::default(),
                recorded,
            },
            selection,
            labels,
            started_ms: wall_ms(),
            ended_trials: Mutex::default(),
            trial_ended: Notify::new(),
        })
    }

    /// Writes the run's build, its setup and a first summary.
    pub fn begin_report(&self) -> Result<UnderWay> {
        let folder = &self.context.folder;
        firedrill_compiler::store::save(self.context.build, &folder.join(report::BUILD_FOLDER))?;
        if let Some(setup) = &self.context.options.setup {
            let file = folder.join(reproduce::SETUP_FILE);
            std::fs::write(&file, json::pretty(setup)).at("write", &file)?;
        }
        let under_way = UnderWay::begin(folder)?;
        report::write_summary(self.result(RunStatus::Interrupted), folder)?;
        Ok(under_way)
    }

    pub fn final_status(&self) -> RunStatus {
        if self.context.hooks.cancel.is_cancelled() {
            RunStatus::Cancelled
        } else {
            RunStatus::Completed
        }
    }

    fn planned_trials(&self) -> Vec<TrialKey> {
        let mut keys = Vec::new();
        for (drill_index, selected) in self.selection.drills.iter().enumerate() {
            for trial_index in 0..selected.trials.len() {
                keys.push(TrialKey {
                    drill_index,
                    trial_index,
                });
            }
        }
        keys
    }

    async fn play_all(&self) -> Result<()> {
        let planned = self.planned_trials();
        let runner = TrialRunner::new(&self.context, self.selection.retries, planned.len());
        // Only a drill's own trials hold its start, so that is let go with the last of them.
        let starts: Vec<Arc<DrillStart>> = self
            .selection
            .drills
            .iter()
            .map(|_| Arc::default())
            .collect();
        let mut trials = Vec::new();
        for key in planned {
            trials.push((key, starts[key.drill_index].clone()));
        }
        drop(starts);
        let mut running = stream::iter(trials)
            .map(|(key, start)| self.play_trial(&runner, key, start))
            .buffer_unordered(self.selection.concurrency);

        let mut first_error = None;
        while let Some(played) = running.next().await {
            if let Err(error) = played {
                // The attempts under way must still end their targets.
                self.context.hooks.cancel.cancel();
                first_error.get_or_insert(error);
            }
        }
        match first_error {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }

    async fn play_trial(
        &self,
        runner: &TrialRunner<'_>,
        key: TrialKey,
        start: Arc<DrillStart>,
    ) -> Result<()> {
        let selected = &self.selection.drills[key.drill_index];
        let planned = selected.trials[key.trial_index];
        if let Some(trial) = runner.play(selected, planned, &start).await? {
            lock(&self.ended_trials).insert(key, trial);
            self.trial_ended.notify_one();
        }
        Ok(())
    }

    /// Keeps on disk what the run would be if the runner were killed now.
    async fn keep_summary(&self, has_ended: &CancellationToken) {
        loop {
            has_ended
                .run_until_cancelled(self.trial_ended.notified())
                .await;
            if has_ended.is_cancelled() {
                return;
            }

            let started = Instant::now();
            let result = self.result(RunStatus::Interrupted);
            let folder = self.context.folder.clone();
            // If this fails, the last one stands, and the final one reports the cause.
            blocking(move || report::write_summary(result, &folder))
                .await
                .or_log("update the run's summary");

            let pause = tokio::time::sleep(started.elapsed() * SUMMARY_PAUSE_FACTOR);
            has_ended.run_until_cancelled(pause).await;
        }
    }

    fn ended_trials_of(&self, drill_index: usize) -> Vec<Trial> {
        let first = TrialKey {
            drill_index,
            trial_index: 0,
        };
        let last = TrialKey {
            drill_index,
            trial_index: usize::MAX,
        };
        lock(&self.ended_trials)
            .range(first..=last)
            .map(|(_, trial)| trial.clone())
            .collect()
    }

    fn result(&self, status: RunStatus) -> RunResult {
        let mut drills = Vec::new();
        let mut skipped = self.selection.skipped.clone();
        for (drill_index, selected) in self.selection.drills.iter().enumerate() {
            let drill = selected.drill;
            let trials = self.ended_trials_of(drill_index);
            let target_id = &selected.target.id;
            if trials.is_empty() {
                skipped.push(SkippedDrill {
                    drill_id: drill.id.clone(),
                    target_id: target_id.into(),
                    reason: "The run was cut short before a trial of it ended.".into(),
                });
            } else {
                drills.push(DrillResult::new(
                    drill,
                    target_id,
                    trials,
                    selected.trials.len(),
                ));
            }
        }
        self.result_with(status, drills, skipped)
    }

    pub fn result_with(
        &self,
        status: RunStatus,
        drills: Vec<DrillResult>,
        skipped: Vec<SkippedDrill>,
    ) -> RunResult {
        let context = &self.context;
        let build_hash = context.build.hash.clone();
        let mut result = RunResult::new(context.id.clone(), build_hash, status, drills, skipped);
        if self.selection.has_nothing_to_play {
            result.verdict = Verdict::Inconclusive;
        }
        result.shard.clone_from(&context.options.shard);
        result.shard_by = context.options.shard_by;
        result.plan_hash.clone_from(&self.selection.plan_hash);
        result.labels = self.labels.clone();
        result.started_ms = self.started_ms;
        result.duration_ms = wall_ms().saturating_sub(self.started_ms);
        result
    }
}
