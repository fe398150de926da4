//! A run: the selected drills' trials, some at a time, and a summary that is kept up to date as they end.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    time::Instant,
};

use firedrill_listeners::Receiver;
use firedrill_model::{
    At, Build, Result, Seed, json, lock, random_hex,
    source::{Drill, Layer},
    wall_ms,
};
use firedrill_world::blocking;
use futures_util::{StreamExt, stream};
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use crate::{
    Agent, DrillResult, Progress, RunOptions, RunResult, RunStatus, SkippedDrill, Trial, Verdict,
    attempt::{self, AttemptSpec},
    report, reproduce,
    select::{self, Selection},
};

#[derive(Clone, Default)]
pub struct Hooks {
    pub cancel: CancellationToken,
    pub progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    /// Plays `external` targets.
    pub agent: Option<Agent>,
}

/// What all attempts of a run share.
pub(crate) struct Run<'a> {
    pub id: String,
    pub build: &'a Arc<Build>,
    pub options: &'a RunOptions,
    pub hooks: &'a Hooks,
    pub folder: PathBuf,
    pub extra_layer: Option<Layer>,
    selection: Selection<'a>,
    started_ms: u64,
    /// By the drill's place in the selection, and the trial's number.
    trials: Mutex<BTreeMap<(usize, u32), Trial>>,
    trial_ended: Notify,
    finished_trials: AtomicUsize,
}

/// Runs the drills that `options` selects, and writes their report to a new folder in `reports`.
/// A drill that fails is a verdict; an error means that the run itself could not be made.
pub async fn run(
    build: &Arc<Build>,
    options: &RunOptions,
    hooks: &Hooks,
    reports: &Path,
) -> Result<RunResult> {
    let selection = select::select(build, options, hooks.agent.is_some())?;
    options
        .callbacks
        .iter()
        .try_for_each(|receivers| Receiver::check_all(receivers, build))?;
    let layer = options
        .setup
        .as_ref()
        .and_then(|setup| setup.scenario.as_ref());
    let extra_layer = layer
        .map(|layer| firedrill_compiler::read_layer(build, "setup.scenario", layer))
        .transpose()?;
    let (id, started_ms) = (new_run_id(), wall_ms());
    let folder = reports.join(&id);
    firedrill_compiler::store::save(build, &folder.join(report::BUILD_FOLDER))?;
    if let Some(setup) = &options.setup {
        let file = folder.join(reproduce::SETUP_FILE);
        std::fs::write(&file, json::pretty(setup)).at("write", &file)?;
    }
    let under_way = report::UnderWay::begin(&folder)?;
    let (trials, trial_ended, finished_trials) = Default::default();
    let run = Run {
        id,
        build,
        options,
        hooks,
        folder,
        extra_layer,
        selection,
        started_ms,
        trials,
        trial_ended,
        finished_trials,
    };
    report::write_summary(run.result(RunStatus::Interrupted), &run.folder)?;

    let has_ended = CancellationToken::new();
    let play = async {
        let played = run.play_all().await;
        has_ended.cancel();
        played
    };
    if let (Err(error), ()) = tokio::join!(play, run.keep_summary(&has_ended)) {
        if lock(&run.trials).is_empty() {
            // The error is all that there is to report.
            drop(under_way);
            _ = std::fs::remove_dir_all(&run.folder);
        }
        return Err(error);
    }
    let result = run.result(if hooks.cancel.is_cancelled() {
        RunStatus::Cancelled
    } else {
        RunStatus::Completed
    });
    blocking(move || under_way.finish(result)).await
}

/// Starts with the time, so that folders sort by age.
pub(crate) fn new_run_id() -> String {
    format!("run_{:012x}{}", wall_ms(), random_hex(10))
}

impl Run<'_> {
    async fn play_all(&self) -> Result<()> {
        let drills = &self.selection.drills;
        let work: Vec<(usize, u32)> = drills
            .iter()
            .enumerate()
            .flat_map(|(at, (_, trials))| (1..=*trials).map(move |trial| (at, trial)))
            .collect();
        let mut running = stream::iter(work)
            .map(|(at, trial)| async move { (at, self.trial(drills[at].0, trial).await) })
            .buffer_unordered(self.selection.concurrency);
        let mut failure = None;
        while let Some((at, trial)) = running.next().await {
            match trial {
                Ok(Some(trial)) => {
                    lock(&self.trials).insert((at, trial.trial), trial);
                    self.trial_ended.notify_one();
                }
                Ok(None) => {}
                Err(error) => {
                    // The attempts under way must still end their targets.
                    self.hooks.cancel.cancel();
                    failure.get_or_insert(error);
                }
            }
        }
        failure.map_or(Ok(()), Err)
    }

    /// Keeps on disk what the run would be if the runner were killed now.
    async fn keep_summary(&self, has_ended: &CancellationToken) {
        while has_ended
            .run_until_cancelled(self.trial_ended.notified())
            .await
            .is_some()
            && !has_ended.is_cancelled()
        {
            let started = Instant::now();
            let (result, folder) = (self.result(RunStatus::Interrupted), self.folder.clone());
            // If this fails, the last one stands, and the final one reports the cause.
            _ = blocking(move || report::write_summary(result, &folder)).await;
            // A summary grows with the run, and may take only a twentieth of its time.
            has_ended
                .run_until_cancelled(tokio::time::sleep(started.elapsed() * 20))
                .await;
        }
    }

    fn result(&self, status: RunStatus) -> RunResult {
        let (mut drills, mut skipped) = (Vec::new(), self.selection.skipped.clone());
        let ended = lock(&self.trials);
        for (at, (drill, planned)) in self.selection.drills.iter().enumerate() {
            let trials: Vec<Trial> = ended
                .range((at, 0)..(at + 1, 0))
                .map(|(_, trial)| trial.clone())
                .collect();
            let target_id = self.options.target_of(drill);
            if trials.is_empty() {
                let reason = "The run was cut short before a trial of it ended.".into();
                skipped.push(SkippedDrill {
                    drill_id: drill.id.clone(),
                    target_id: target_id.into(),
                    reason,
                });
            } else {
                drills.push(DrillResult::new(drill, target_id, trials, *planned));
            }
        }
        let mut result = report::new_run(
            self.id.clone(),
            self.build.hash.clone(),
            status,
            drills,
            skipped,
        );
        if self.selection.has_nothing_to_play {
            result.verdict = Verdict::Inconclusive;
        }
        let duration_ms = wall_ms().saturating_sub(self.started_ms);
        RunResult {
            shard: self.options.shard.clone(),
            started_ms: self.started_ms,
            duration_ms,
            ..result
        }
    }

    /// `None` if the run was cancelled before the trial began.
    async fn trial(&self, drill: &Drill, trial: u32) -> Result<Option<Trial>> {
        let first_seed = self
            .options
            .seed
            .or(drill.seed)
            .unwrap_or(self.build.world.seed);
        let seed = Seed(first_seed.0.wrapping_add(u64::from(trial) - 1));
        let reproduce = reproduce::command(self.build, self.options, &self.folder, drill, seed);
        let (retries, total_trials) = (self.selection.retries, self.selection.total_trials());
        let mut attempts = Vec::new();
        for attempt in (1..=retries + 1).take_while(|_| !self.hooks.cancel.is_cancelled()) {
            let tell = |verdict, finished_trials| {
                let progress = Progress {
                    drill_id: drill.id.clone(),
                    trial,
                    attempt,
                    verdict,
                    finished_trials,
                    total_trials,
                };
                self.hooks
                    .progress
                    .iter()
                    .for_each(|hook| hook(progress.clone()));
            };
            tell(None, self.finished_trials.load(Ordering::Relaxed));
            let made = attempt::make(
                self,
                AttemptSpec {
                    drill,
                    trial,
                    attempt,
                    seed,
                    reproduce: &reproduce,
                },
            )
            .await?;
            let is_last = made.verdict == Verdict::Passed || attempt > retries;
            tell(
                Some(made.verdict),
                self.finished_trials
                    .fetch_add(is_last.into(), Ordering::Relaxed)
                    + usize::from(is_last),
            );
            attempts.push(made);
            if is_last {
                break;
            }
        }
        Ok(attempts.pop().map(|mut last| {
            if attempts
                .iter()
                .any(|earlier| earlier.verdict != last.verdict)
            {
                last.verdict = Verdict::Inconclusive;
            }
            Trial {
                trial,
                seed,
                reproduce,
                last,
                earlier_attempts: attempts,
            }
        }))
    }
}
