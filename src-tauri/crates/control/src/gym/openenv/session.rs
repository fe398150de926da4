//! One client's session: an episode at a time, from its reset to its reward.

use std::sync::Arc;

use firedrill_drills::episode::{Ended, EpisodeInfo};
use firedrill_listeners::ToolCall;
use firedrill_model::{Code, Error, Logged, Outcome, Result, Seed};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    actions::{self, CallObservation, End, FINISH, Observed, REPLY},
    environment::Environment,
};
use crate::gym::open_episode::{self, InUse};

const CLIENT: &str = "OpenEnv";
/// As on OpenEnv's own server.
const MAX_OWN_ID_CHARACTERS: usize = 255;

pub(super) struct Session {
    environment: Arc<Environment>,
    /// As of its last turn. It stays after the episode is closed.
    episode: Option<EpisodeInfo>,
    /// What the client calls the episode.
    own_id: Option<String>,
    steps: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Reset {
    drill: Option<String>,
    scenario: Option<String>,
    seed: Option<Seed>,
    episode_id: Option<String>,
}

impl Session {
    pub fn new(environment: Arc<Environment>) -> Self {
        Self {
            environment,
            episode: None,
            own_id: None,
            steps: 0,
        }
    }

    pub async fn reset(&mut self, reset: Reset) -> Result<Observed<Value>> {
        if reset
            .episode_id
            .as_ref()
            .is_some_and(|id| id.chars().count() > MAX_OWN_ID_CHARACTERS)
        {
            return Err(Error::invalid("`episode_id` has at most 255 characters."));
        }
        let environment = self.environment.clone();
        let drill_id = environment.choose_drill(
            reset.drill.as_deref(),
            reset.scenario.as_deref(),
            reset.seed,
        )?;
        // Now, so that a gym at its limit has room for the next.
        self.close_episode().await;
        let starting = environment
            .gym
            .start_episode(drill_id, reset.scenario, reset.seed);
        let open = starting.await?;
        self.own_id = reset.episode_id;
        let observation = self.note_turn(&open);
        let end = self.conclude(&open, open.episode.end()).await?;
        Ok(Observed { observation, end })
    }

    /// Gives what the agent is to be told.
    fn note_turn(&mut self, open: &InUse) -> Value {
        let mut info = open.episode.info();
        let mut told = json!({});
        if let Some(instruction) = info.instruction.take() {
            told["instruction"] = instruction.into();
        }
        if let Some(input) = info.input.take() {
            told["input"] = input;
        }
        self.episode = Some(info);
        told
    }

    pub fn tools(&self) -> Result<Vec<Value>> {
        match self.live_episode() {
            Ok(open) => Ok(actions::tool_list(
                &open.episode.tools(),
                open.episode.has_turns(),
            )),
            Err(_) => self.environment.all_tools(),
        }
    }

    fn live_episode(&self) -> Result<InUse> {
        let Some(info) = &self.episode else {
            return Err(Error::conflict(
                "The session has no episode. Reset it first.",
            ));
        };
        if info.done {
            let message = "The episode is done. Reset the session for another.";
            return Err(Error::new(Code::EpisodeDone, message));
        }
        let id = &info.episode_id;
        self.environment
            .gym
            .live(id)
            .ok_or_else(|| open_episode::closed(id))
    }

    /// An action that cannot be read is the agent's mistake, so it is told, and goes on.
    pub fn refuse(&mut self, why: String) -> Observed<CallObservation> {
        self.steps += 1;
        going_on(actions::invalid(why))
    }

    pub async fn call(
        &mut self,
        name: &str,
        arguments: Value,
    ) -> Result<Observed<CallObservation>> {
        let open = self.live_episode()?;
        self.steps += 1;
        let words = match name {
            FINISH => actions::words_in(arguments, "answer"),
            REPLY => actions::message_in(arguments),
            _ => return self.call_operation(&open, name, arguments).await,
        };
        let Observed { observation, end } = match words {
            Ok(words) => Box::pin(self.answer(&open, words, name == FINISH)).await?,
            Err(why) => going_on(actions::invalid(why)),
        };
        let observation = observation.named(name);
        Ok(Observed { observation, end })
    }

    async fn call_operation(
        &mut self,
        open: &InUse,
        name: &str,
        arguments: Value,
    ) -> Result<Observed<CallObservation>> {
        let call = ToolCall {
            name: self.environment.portable_name(name),
            arguments,
            idempotency_key: None,
            client: CLIENT,
            other_names: if open.episode.has_turns() {
                &[FINISH, REPLY]
            } else {
                &[FINISH]
            },
        };
        let observation = open.episode.call(call, CallObservation::of).await?;
        let mut observed = going_on(observation.named(name));
        // As a run would stop its agent.
        if open.episode.is_over_budget() {
            observed.end = Box::pin(self.answer(open, None, true)).await?.end;
        }
        Ok(observed)
    }

    async fn answer(
        &mut self,
        open: &InUse,
        words: Option<Value>,
        is_final: bool,
    ) -> Result<Observed<CallObservation>> {
        let ended = self.environment.gym.answer(open, words, is_final).await?;
        Ok(Observed {
            observation: CallObservation::of(Outcome::ok(self.note_turn(open))),
            end: self.conclude(open, ended).await?,
        })
    }

    async fn conclude(&self, open: &InUse, ended: Option<Ended<'_>>) -> Result<Option<End>> {
        let Some(ended) = ended else {
            return Ok(None);
        };
        let recorded = self
            .environment
            .record(open, &ended, self.own_id.as_deref())
            .await;
        self.environment.gym.close_episode(open.id()).await;
        recorded?;
        Ok(Some(End {
            reward: ended.reward(),
            score: ended.score(),
            verdict: ended.verdict(),
        }))
    }

    /// A model that runs out of turns never calls `finish`, and is worth a look all the same.
    async fn record_unfinished(&self) -> Result<()> {
        let environment = &self.environment;
        if environment.records()
            && self.steps > 0
            && let Ok(open) = self.live_episode()
        {
            let ended = open.episode.as_ended(None).await?;
            environment
                .record(&open, &ended, self.own_id.as_deref())
                .await?;
        }
        Ok(())
    }

    pub fn state(&self) -> Value {
        let info = self.episode.as_ref();
        json!({
            "episode_id": self.own_id.as_ref().or(info.map(|info| &info.episode_id)),
            "step_count": self.steps,
            "drill": info.map(|info| &info.drill_id),
            "scenario": info.and_then(|info| info.scenario.as_ref()),
            "seed": info.map(|info| info.seed),
            "done": info.is_some_and(|info| info.done),
        })
    }

    pub async fn close_episode(&mut self) {
        let recorded = Box::pin(self.record_unfinished()).await;
        recorded.or_log("record an unfinished episode");
        (self.own_id, self.steps) = (None, 0);
        if let Some(info) = self.episode.take() {
            self.environment.gym.close_episode(&info.episode_id).await;
        }
    }
}

pub(super) fn going_on<T>(observation: T) -> Observed<T> {
    Observed {
        observation,
        end: None,
    }
}
