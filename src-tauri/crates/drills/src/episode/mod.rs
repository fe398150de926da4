//! An episode: one attempt of a drill whose agent is the caller. It can be graded and forked at any
//! point, and writes nothing.

mod grade;
mod gym;
mod keeping;
mod trajectory;
mod unplayable;

use std::sync::{Arc, Mutex};

use firedrill_listeners::{ToolCall, ToolSpec};
use firedrill_model::{Code, Error, Outcome, Result, Seed, lock, random_hex, wall_ms};
use firedrill_world::{ActorHandle, Via, World};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use self::gym::ReadyDrill;
pub use self::{
    grade::{Grade, Weights},
    gym::{Gym, GymDrill},
    trajectory::{TrajectoryEvent, TrajectoryStep},
};
use crate::{
    attempt::{conclude, describe},
    results::{AttemptResult, Verdict},
    timeline::{
        Course,
        stepping::{Pause, Step},
    },
};

pub struct Episode {
    pub id: String,
    pub started_ms: u64,
    gym: Arc<Gym>,
    ready: Arc<ReadyDrill>,
    fork_of: Option<String>,
    /// Closed once the episode is done, so that nothing changes after its grade.
    world: World,
    /// It acts as the actor of the open turn.
    handle: ActorHandle,
    /// `None` while they are the drill's own.
    weights: Mutex<Option<Weights>>,
    stage: Mutex<Stage>,
    /// Held while the stage changes or is copied, so that it fits the world. Calls do not take it.
    stepping: tokio::sync::Mutex<()>,
}

#[derive(Clone)]
enum Stage {
    Open(Arc<OpenStage>),
    Done(Arc<Ending>),
}

struct OpenStage {
    course: Course,
    pause: Pause,
}

struct Ending {
    result: AttemptResult,
    verdict: Verdict,
    ended_ms: u64,
}

/// An episode as it ended, or a copy of it that was made to end.
pub struct Ended<'a> {
    episode: &'a Episode,
    world: World,
    ending: Arc<Ending>,
    is_copy: bool,
}

/// All that the agent may know. The last five are the open turn's.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Episode")]
pub struct EpisodeInfo {
    pub episode_id: String,
    pub drill_id: String,
    pub scenario: Option<String>,
    #[ts(type = "string")]
    pub seed: Seed,
    pub fork_of: Option<String>,
    pub done: bool,
    pub actor_id: Option<String>,
    pub interaction_id: Option<String>,
    pub turn: Option<u32>,
    pub instruction: Option<String>,
    pub input: Option<Value>,
}

fn new_id() -> String {
    format!("episode_{}", random_hex(12))
}

impl Episode {
    pub async fn start(
        gym: Arc<Gym>,
        drill_id: &str,
        scenario: Option<String>,
        seed: Option<Seed>,
    ) -> Result<Self> {
        let ready = gym.ready(drill_id)?;
        let world = gym.new_world(&ready, scenario, seed).await?;
        let id = new_id();
        let course = ready.course.clone();
        let stage = next_stage(&gym, &ready, &id, &world, course, Step::Begin).await?;
        Self::new(id, gym, ready, world, stage)
    }

    pub async fn fork(&self) -> Result<Self> {
        let _stepping = self.stepping.lock().await;
        let stage = Stage::Open(self.open_stage()?);
        let world = self.world.fork(None).await?;
        Ok(Self {
            fork_of: Some(self.id.clone()),
            weights: Mutex::new(lock(&self.weights).clone()),
            ..Self::new(new_id(), self.gym.clone(), self.ready.clone(), world, stage)?
        })
    }

    fn new(
        id: String,
        gym: Arc<Gym>,
        ready: Arc<ReadyDrill>,
        world: World,
        stage: Stage,
    ) -> Result<Self> {
        let actor_id = match &stage {
            Stage::Open(open) => Some(&open.pause.turn.actor_id),
            Stage::Done(_) => ready.plan.interactions.first().map(|first| &first.actor_id),
        };
        Ok(Self {
            handle: world.actor(actor_id.map(String::as_str), Via::Direct)?,
            id,
            started_ms: wall_ms(),
            gym,
            ready,
            fork_of: None,
            world,
            weights: Mutex::default(),
            stage: Mutex::new(stage),
            stepping: tokio::sync::Mutex::default(),
        })
    }

    fn stage(&self) -> Stage {
        lock(&self.stage).clone()
    }

    fn open_stage(&self) -> Result<Arc<OpenStage>> {
        match self.stage() {
            Stage::Open(open) => Ok(open),
            Stage::Done(_) => Err(Error::new(
                Code::EpisodeDone,
                "The episode is done. It can still be graded, kept and exported.",
            )),
        }
    }

    pub fn info(&self) -> EpisodeInfo {
        let open = self.open_stage().ok();
        let turn = open.as_ref().map(|open| &open.pause.turn);
        let setup = self.world.setup();
        EpisodeInfo {
            episode_id: self.id.clone(),
            drill_id: self.drill_id().into(),
            scenario: setup.origin.scenario.clone(),
            seed: setup.origin.seed,
            fork_of: self.fork_of.clone(),
            done: turn.is_none(),
            actor_id: turn.map(|turn| turn.actor_id.clone()),
            interaction_id: turn.map(|turn| turn.interaction_id.clone()),
            turn: turn.map(|turn| turn.number),
            instruction: turn.map(|turn| turn.task.instruction.clone()),
            input: turn.and_then(|turn| turn.task.input.clone()),
        }
    }

    pub fn drill_id(&self) -> &str {
        &self.ready.drill.id
    }

    pub fn has_turns(&self) -> bool {
        self.ready.has_turns()
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// For listeners. It follows the turns from actor to actor.
    pub fn handle(&self) -> Result<&ActorHandle> {
        self.open_stage()?;
        Ok(&self.handle)
    }

    /// Those of the open turn's actor, or of the last.
    pub fn tools(&self) -> Vec<&ToolSpec> {
        let actor = self.handle.actor();
        actor.map_or(Vec::new(), |actor| self.gym.toolbox.granted_to(&actor))
    }

    pub async fn call<T: Send + 'static>(
        &self,
        call: ToolCall<'_>,
        render: fn(Outcome) -> T,
    ) -> Result<T> {
        Ok(self.gym.toolbox.call(self.handle()?, call, render).await)
    }

    /// Then no further call can succeed, and the reward is 0.
    pub fn is_over_budget(&self) -> bool {
        self.world.status().calls > self.ready.plan.max_tool_calls
    }

    /// Ends the open turn. With `is_final` it ends the episode too, whatever turns remain.
    /// Gives the episode's end, if this was it.
    pub async fn answer(&self, answer: Option<Value>, is_final: bool) -> Result<Option<Ended<'_>>> {
        let _stepping = self.stepping.lock().await;
        let open = self.open_stage()?;
        let stage = self.answered(&self.world, &open, answer, is_final).await?;
        if let Stage::Open(next) = &stage {
            self.world.rebind(&self.handle, &next.pause.turn.actor_id)?;
        }
        *lock(&self.stage) = stage;
        Ok(self.end())
    }

    async fn answered(
        &self,
        world: &World,
        open: &OpenStage,
        answer: Option<Value>,
        is_final: bool,
    ) -> Result<Stage> {
        let step = Step::Answer {
            pause: Box::new(open.pause.clone()),
            answer,
            is_final,
        };
        let course = open.course.clone();
        next_stage(&self.gym, &self.ready, &self.id, world, course, step).await
    }

    /// `None` until it is done.
    pub fn end(&self) -> Option<Ended<'_>> {
        let Stage::Done(ending) = self.stage() else {
            return None;
        };
        Some(Ended {
            episode: self,
            world: self.world.clone(),
            ending,
            is_copy: false,
        })
    }

    /// Its end, or else that of a copy in which the agent finishes now with `answer`.
    pub async fn as_ended(&self, answer: Option<Value>) -> Result<Ended<'_>> {
        let stepping = self.stepping.lock().await;
        if let Some(ended) = self.end() {
            if answer.is_some() {
                let message =
                    "The episode is done, and has its answer already. Leave out `answer`.";
                return Err(Error::new(Code::EpisodeDone, message));
            }
            return Ok(ended);
        }
        let (open, world) = (self.open_stage()?, self.world.copy()?);
        drop(stepping);
        match self.answered(&world, &open, answer, true).await? {
            Stage::Done(ending) => Ok(Ended {
                episode: self,
                world,
                ending,
                is_copy: true,
            }),
            Stage::Open(_) => unreachable!("no turn follows a final answer"),
        }
    }
}

/// What goes wrong in the step ends the episode, as it would end an attempt.
async fn next_stage(
    gym: &Gym,
    ready: &ReadyDrill,
    episode_id: &str,
    world: &World,
    mut course: Course,
    step: Step,
) -> Result<Stage> {
    let error = match gym.step(ready, episode_id, world, &mut course, step).await {
        Ok(Some(pause)) => return Ok(Stage::Open(Arc::new(OpenStage { course, pause }))),
        Ok(None) => world.breakdown(),
        // The caller has closed the episode or its gym.
        Err(error) if matches!(error.code, Code::Closed | Code::RunCancelled) => return Err(error),
        Err(error) => Some(error),
    };
    world.close().await?;

    let Course {
        mut result,
        mut ledger,
        ..
    } = course;
    if let Some(error) = error {
        result.error = Some(describe(&error));
    }
    let last_read = ledger.entries.last().map_or(0, |entry| entry.seq);
    if last_read < world.status().revision.last_seq {
        let catching_up = world.read_last(move |view| ledger.catch_up(view).map(|()| ledger));
        ledger = catching_up.await?;
    }
    let verdict = conclude(
        &mut result,
        &ledger,
        &ready.assertions,
        ready.allowance.as_ref(),
    );
    Ok(Stage::Done(Arc::new(Ending {
        result,
        verdict,
        ended_ms: wall_ms(),
    })))
}
