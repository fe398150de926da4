//! Plays an exploration's attempts: the clean runs, and each variant of the drill.

use std::{
    path::Path,
    sync::{Arc, Mutex, OnceLock},
};

use firedrill_model::{
    Build, Code, Error, Result, Seed, json, lock,
    source::{Drill, Target},
};
use firedrill_world::{Options, Setup, World, blocking};
use tokio::task::JoinHandle;

use super::{
    effects::{Effects, StartingIds},
    observed::Observed,
};
use crate::{
    attempt,
    compare::sameness::ids_in,
    context::{AttemptSpec, DrillStart, RunContext},
    report::RecordedRun,
    reproduce,
    results::{Progress, Trial},
    run::Run,
};

pub(super) struct Runner<'a> {
    pub run: &'a Run<'a>,
    pub drill: &'a Drill,
    pub target: &'a Target,
    /// All attempts have the same, so that each is like the clean run up to its fault.
    pub seed: Seed,
    start: DrillStart,
    starting_ids: OnceLock<StartingIds>,
    /// The first clean run's calls to its model.
    recording: Option<RecordedRun>,
    /// The last attempt's report, which is written while the next attempt plays.
    writing: Mutex<Option<JoinHandle<Result<()>>>>,
}

impl<'a> Runner<'a> {
    /// `run` has one drill.
    pub fn new(run: &'a Run<'a>) -> Self {
        let selected = &run.selection.drills[0];
        Self {
            run,
            drill: selected.drill,
            target: selected.target,
            seed: selected.trials[0].seed,
            start: DrillStart::default(),
            starting_ids: OnceLock::new(),
            recording: None,
            writing: Mutex::default(),
        }
    }

    pub fn context(&self) -> &'a RunContext<'a> {
        &self.run.context
    }

    pub fn build(&self) -> &'a Arc<Build> {
        self.context().build
    }

    pub fn is_cancelled(&self) -> bool {
        self.context().hooks.cancel.is_cancelled()
    }

    pub fn has_recording(&self) -> bool {
        self.recording.is_some()
    }

    async fn setup(&self) -> Result<&Arc<Setup>> {
        self.start.get(self.context(), self.drill).await
    }

    /// The world as each attempt begins.
    pub async fn untouched_world(&self) -> Result<World> {
        World::start(self.setup().await?.with_seed(self.seed), Options::default())
    }

    /// Only the first may be a replay. The others are there to show what the live model varies.
    pub async fn play_clean(&self, trial: u32) -> Result<(Trial, Observed)> {
        let context = self.context();
        let reproduce = reproduce::command(
            context.build,
            context.options,
            &context.folder,
            self.drill,
            self.seed,
        );
        let recorded = context.recorded.as_ref().filter(|_| trial == 1);
        let spec = AttemptSpec {
            drill: self.drill,
            target: self.target,
            trial,
            attempt: 1,
            seed: self.seed,
            start: &self.start,
            reproduce: &reproduce,
            recorded: recorded.and_then(|run| {
                run.attempt(
                    &self.drill.id,
                    self.run.selection.drills[0].trials[0].number,
                )
            }),
            variant_of: None,
        };
        if let Some(hook) = &context.hooks.progress {
            hook(Progress {
                drill_id: self.drill.id.clone(),
                trial,
                attempt: 1,
                verdict: None,
                finished_trials: trial as usize - 1,
                total_trials: trial as usize,
            });
        }
        let observed = self.play(spec).await?;
        let last = observed.attempt.clone();
        Ok((
            Trial {
                trial,
                seed: self.seed,
                reproduce,
                last,
                earlier_attempts: Vec::new(),
            },
            observed,
        ))
    }

    /// From now on the model is replayed for as long as an attempt asks what the clean run asked.
    pub async fn replay_from(&mut self, attempt_folder: &Path) -> Result<()> {
        self.finish_writing().await?;
        let folder = attempt_folder.to_owned();
        self.recording = Some(blocking(move || RecordedRun::read(&folder, None)).await?);
        Ok(())
    }

    pub async fn play_variant(
        &self,
        variant: &Drill,
        script: Option<&Target>,
        trial: u32,
    ) -> Result<Observed> {
        let (context, id) = (self.context(), &self.drill.id);
        let flags = reproduce::surroundings(context.options, &context.folder);
        let spec = AttemptSpec {
            drill: variant,
            target: script.unwrap_or(self.target),
            trial,
            attempt: 1,
            seed: self.seed,
            start: &self.start,
            reproduce: &format!(
                "firedrill explore {id} --target {} --seed {}{flags}",
                self.target.id, self.seed
            ),
            recorded: self.recording.as_ref().and_then(|run| run.attempt(id, 1)),
            variant_of: Some(id),
        };
        self.play(spec).await
    }

    pub async fn finish_writing(&self) -> Result<()> {
        let last = lock(&self.writing).take();
        wait_for(last).await
    }

    async fn play(&self, spec: AttemptSpec<'_>) -> Result<Observed> {
        // First, so that a variant never makes the start from its own drill.
        let setup = self.setup().await?;
        let starting_ids = self
            .starting_ids
            .get_or_init(|| starting_ids(setup.clone()));
        let ended = attempt::play_to_end(self.context(), spec).await?;
        let (attempt, entries, world) = (
            ended.attempt(),
            ended.report.entries.clone(),
            ended.world.clone(),
        );
        let earlier = lock(&self.writing).replace(tokio::spawn(ended.write()));
        wait_for(earlier).await?;

        let effects = Effects::of(
            &entries,
            self.build(),
            starting_ids.clone(),
            attempt.started_ms,
            attempt.duration_ms,
        );
        Ok(Observed {
            attempt,
            entries,
            effects: Arc::new(effects),
            world,
        })
    }
}

async fn wait_for(writing: Option<JoinHandle<Result<()>>>) -> Result<()> {
    match writing {
        Some(task) => task
            .await
            .map_err(|error| Error::new(Code::Internal, error.to_string()))?,
        None => Ok(()),
    }
}

/// They are gathered when two ids first differ, which many explorations never see.
fn starting_ids(setup: Arc<Setup>) -> StartingIds {
    let ids = OnceLock::new();
    Arc::new(move |id| {
        let gather = || ids_in(&json::text(&(&setup.build, &setup.origin.layers)));
        ids.get_or_init(gather).contains(id)
    })
}
