//! One build's drills, held ready so that an episode costs next to nothing to start.

use std::{
    collections::{BTreeSet, HashMap, VecDeque},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use firedrill_listeners::{Interceptor, ToolSpec, Toolbox};
use firedrill_model::{
    Build, Catalog, Error, Result, Seed, lock,
    source::{Assertion, Drill, Target, TargetKind, Timeline},
};
use firedrill_world::{Origin, Setup, World, blocking};
use serde::Serialize;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

use super::unplayable::{unplayable, why_unplayable};
use crate::{
    assertions::Ledger,
    attempt::world_options,
    captures::Captures,
    context::{AttemptSpec, DrillStart, Hooks, RunContext},
    giving_up::Allowance,
    options::RunOptions,
    results::SkippedDrill,
    select,
    targets::{self, context::TargetContext},
    timeline::{
        AttemptState, Course,
        stepping::{Pause, Step},
    },
};

/// What a kept episode has in place of a target's id, and of its run's command.
pub(super) const EPISODE: &str = "episode";
/// Drills with rows of their own each have a baseline, so not all are held.
const HELD_SETUPS: usize = 128;

pub struct Gym {
    pub build: Arc<Build>,
    pub skipped: Vec<SkippedDrill>,
    pub(super) toolbox: Toolbox,
    pub(super) options: RunOptions,
    drills: Vec<Arc<ReadyDrill>>,
    positions: HashMap<String, usize>,
    /// The oldest first.
    setups: Mutex<VecDeque<HeldSetup>>,
    hooks: Hooks,
    interceptor: Interceptor,
    /// It stands for the caller, and is never started.
    target: Target,
}

/// What all episodes of a drill share.
pub(super) struct ReadyDrill {
    pub drill: Drill,
    pub plan: Timeline,
    /// The invariants too.
    pub assertions: Vec<Assertion>,
    pub allowance: Option<Allowance>,
    /// Before anything has happened.
    pub course: Course,
}

struct HeldSetup {
    drill: Arc<ReadyDrill>,
    setup: Arc<Setup>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GymDrill {
    pub id: String,
    pub title: Option<String>,
    pub tags: Vec<String>,
    /// That of its first turn.
    pub instruction: String,
    /// It has a conversation, or several interactions.
    pub has_turns: bool,
    pub trials: u32,
    /// The first trial's.
    #[ts(type = "string")]
    pub seed: Seed,
}

impl ReadyDrill {
    fn new(drill: &Drill, plan: Timeline, target: &Target) -> Self {
        let assertions = Vec::from_iter(drill.all_assertions().cloned());
        let mut course = Course::new(drill, &plan, false);
        course.ledger = Ledger::only_for(&assertions);
        Self {
            drill: drill.clone(),
            plan,
            assertions,
            allowance: Allowance::of(drill, target),
            course,
        }
    }

    pub fn has_turns(&self) -> bool {
        let interactions = &self.plan.interactions;
        interactions.len() > 1 || interactions.iter().any(|one| one.conversation.is_some())
    }
}

impl Gym {
    /// `options` has the project's root, and selects the drills. `cancel` stops the graders and the
    /// other parties that are running.
    pub fn new(
        build: Arc<Build>,
        options: RunOptions,
        interceptor: Interceptor,
        cancel: CancellationToken,
    ) -> Result<Self> {
        let catalog = Catalog::of(build.clone());
        if let Some(message) = catalog.alias_clash() {
            return Err(Error::conflict(message));
        }
        let target = targets::unbound(EPISODE, 0, TargetKind::External);
        let mut drills = Vec::new();
        let mut skipped = Vec::new();
        for drill in select::choose(&build, &options)? {
            let plan = drill.plan();
            match why_unplayable(&build, drill, &plan)? {
                Some(reason) => skipped.push(SkippedDrill {
                    drill_id: drill.id.clone(),
                    target_id: EPISODE.into(),
                    reason,
                }),
                None => drills.push(Arc::new(ReadyDrill::new(drill, plan, &target))),
            }
        }
        if drills.is_empty()
            && let Some(first) = skipped.first()
        {
            return Err(unplayable(first));
        }
        let ids = drills.iter().map(|ready| ready.drill.id.clone());
        Ok(Self {
            toolbox: Toolbox::new(&catalog),
            positions: ids.zip(0..).collect(),
            build,
            skipped,
            options,
            drills,
            setups: Mutex::default(),
            hooks: Hooks {
                cancel,
                ..Hooks::default()
            },
            interceptor,
            target,
        })
    }

    pub fn root(&self) -> &Path {
        &self.options.root
    }

    pub fn drills(&self) -> Vec<GymDrill> {
        let describe = |ready: &Arc<ReadyDrill>| {
            let drill = &ready.drill;
            let first = ready.plan.interactions.first();
            GymDrill {
                id: drill.id.clone(),
                title: drill.title.clone(),
                tags: drill.tags.clone(),
                instruction: first.map_or(String::new(), |one| one.task.instruction.clone()),
                has_turns: ready.has_turns(),
                trials: drill.trials.count,
                seed: drill.seed.unwrap_or(self.build.world.seed),
            }
        };
        self.drills.iter().map(describe).collect()
    }

    /// Any number names a drill: past the last, the list begins again.
    pub fn drill_id_at(&self, number: u64) -> &str {
        let position = number % self.drills.len() as u64;
        &self.drills[position as usize].drill.id
    }

    pub fn toolbox(&self) -> &Toolbox {
        &self.toolbox
    }

    /// What the agent of any drill is granted.
    pub fn all_tools(&self) -> Result<Vec<&ToolSpec>> {
        let mut granted = BTreeSet::new();
        for ready in &self.drills {
            let origin = Origin::of_drill(&self.build, &ready.drill, None);
            for actor in origin.actors(&self.build)? {
                if (ready.plan.interactions.iter()).any(|one| one.actor_id == actor.id) {
                    let specs = self.toolbox.granted_to(actor);
                    granted.extend(specs.into_iter().map(|spec| &spec.name));
                }
            }
        }
        let all = self.toolbox.all().iter();
        Ok(all.filter(|spec| granted.contains(&spec.name)).collect())
    }

    /// Fails if no episode can start so.
    pub fn check_names(&self, drill_id: &str, scenario: Option<&str>) -> Result<()> {
        self.ready(drill_id)?;
        scenario.map(|id| self.build.scenario(id)).transpose()?;
        Ok(())
    }

    pub(super) fn ready(&self, id: &str) -> Result<Arc<ReadyDrill>> {
        if let Some(position) = self.positions.get(id) {
            return Ok(self.drills[*position].clone());
        }
        if let Some(skipped) = self.skipped.iter().find(|one| one.drill_id == id) {
            return Err(unplayable(skipped));
        }
        self.build.drill(id)?;
        let message = format!("The drill `{id}` is not among those that this gym selects.");
        Err(Error::not_found(message))
    }

    /// `scenario` takes the place of the drill's `scenarioId`.
    pub(super) async fn new_world(
        &self,
        ready: &Arc<ReadyDrill>,
        scenario: Option<String>,
        seed: Option<Seed>,
    ) -> Result<World> {
        let scenario = scenario.or_else(|| ready.drill.scenario_id.clone());
        let setup = self.setup(ready, scenario).await?;
        let options = world_options(&self.run_context(""), &ready.drill, &ready.plan);
        let seed = seed.unwrap_or(setup.origin.seed);
        World::start(setup.with_seed(seed), options)
    }

    async fn setup(&self, ready: &Arc<ReadyDrill>, scenario: Option<String>) -> Result<Arc<Setup>> {
        let is_wanted = |held: &&HeldSetup| {
            Arc::ptr_eq(&held.drill, ready) && held.setup.origin.scenario == scenario
        };
        if let Some(held) = lock(&self.setups).iter().find(is_wanted) {
            return Ok(held.setup.clone());
        }

        let build = self.build.clone();
        let origin = Origin {
            scenario,
            ..Origin::of_drill(&build, &ready.drill, None)
        };
        let setup = blocking(move || Setup::new(build, origin)).await?;
        // Another scenario may lack an actor of the drill's.
        for interaction in &ready.plan.interactions {
            setup.choose_actor(Some(&interaction.actor_id))?;
        }
        let mut setups = lock(&self.setups);
        if setups.len() >= HELD_SETUPS {
            setups.pop_front();
        }
        setups.push_back(HeldSetup {
            drill: ready.clone(),
            setup: setup.clone(),
        });
        Ok(setup)
    }

    fn run_context(&self, id: &str) -> RunContext<'_> {
        RunContext {
            id: id.into(),
            build: &self.build,
            options: &self.options,
            hooks: &self.hooks,
            folder: PathBuf::new(),
            extra_layer: None,
            interceptor: self.interceptor.clone(),
            recorded: None,
        }
    }

    /// Takes a step as an attempt of a run would, with the episode's id as that of the run.
    pub(super) async fn step(
        &self,
        ready: &ReadyDrill,
        episode_id: &str,
        world: &World,
        course: &mut Course,
        step: Step,
    ) -> Result<Option<Pause>> {
        let run = self.run_context(episode_id);
        let captures = Captures::new(self.root(), &run.folder, Default::default());
        let context = TargetContext {
            run: &run,
            spec: AttemptSpec {
                drill: &ready.drill,
                target: &self.target,
                trial: 1,
                attempt: 1,
                seed: world.setup().origin.seed,
                start: &DrillStart::default(),
                reproduce: "",
                recorded: None,
                variant_of: None,
            },
            world: world.clone(),
            captures: Arc::new(captures),
            max_tool_calls: ready.plan.max_tool_calls,
            session_id: episode_id.into(),
            recording: None,
        };
        AttemptState::new(&context, &ready.plan, course)
            .step(step)
            .await
    }
}
