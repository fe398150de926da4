//! An episode as the steps that its agent saw and took, with the grade last.

use firedrill_listeners::{Toolbox, outcome_texts};
use firedrill_model::{CallError, Outcome, Result, Seed, Status};
use firedrill_world::{Entry, EntryKind, Via};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::{Ended, Grade, Weights};
use crate::{
    assertions::Ledger,
    refusals::{is_made_call, name_of, operation_of},
};

/// One line of a JSON Lines file. Each names its episode, so that a file can hold many.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TrajectoryStep {
    pub episode_id: String,
    #[serde(flatten)]
    pub event: TrajectoryEvent,
}

#[derive(Serialize, TS)]
#[serde(
    tag = "type",
    rename_all = "lowercase",
    rename_all_fields = "camelCase"
)]
pub enum TrajectoryEvent {
    Start {
        drill_id: String,
        scenario: Option<String>,
        #[ts(type = "string")]
        seed: Seed,
        build_hash: String,
        fork_of: Option<String>,
        /// The `episode_id` that an OpenEnv client gave at its reset.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        client_id: Option<String>,
    },
    Instruction {
        actor_id: String,
        interaction_id: String,
        turn: u32,
        content: String,
        input: Option<Value>,
    },
    Call {
        seq: u64,
        via: Via,
        /// As the agent gave it, or else the portable one.
        name: String,
        /// `TOOL.OPERATION`. Null if the request reached none.
        operation: Option<String>,
        arguments: Option<Value>,
        is_error: bool,
        /// What the agent was told, which under a rule may not be what happened.
        content: String,
    },
    Answer {
        content: Value,
    },
    Grade {
        /// If false, it is what the agent would get by finishing now.
        done: bool,
        #[serde(flatten)]
        grade: Grade,
    },
}

impl Ended<'_> {
    pub async fn trajectory(&self, client_id: Option<&str>) -> Result<Vec<TrajectoryStep>> {
        let mut ledger = Ledger::default();
        let reading = self
            .world
            .read_last(move |view| ledger.catch_up(view).map(|()| ledger));
        let mut entries = reading.await?.entries.into_iter().peekable();

        let (episode, setup) = (self.episode, self.world.setup());
        let mut events = vec![TrajectoryEvent::Start {
            drill_id: episode.drill_id().into(),
            scenario: setup.origin.scenario.clone(),
            seed: setup.origin.seed,
            build_hash: setup.build.hash.clone(),
            fork_of: episode.fork_of.clone(),
            client_id: client_id.map(String::from),
        }];
        for turn in &self.ending.result.interactions {
            events.push(TrajectoryEvent::Instruction {
                actor_id: turn.actor_id.clone(),
                interaction_id: turn.interaction_id.clone(),
                turn: turn.turn,
                content: turn.task.instruction.clone(),
                input: turn.task.input.clone(),
            });
            while let Some(entry) = entries.next_if(|entry| entry.seq <= turn.last_seq) {
                events.extend(call_event(entry, &episode.gym.toolbox));
            }
            if let Some(content) = turn.target_result.output.clone() {
                events.push(TrajectoryEvent::Answer { content });
            }
        }
        events.push(TrajectoryEvent::Grade {
            done: !self.is_copy,
            grade: self.grade(Weights::new())?,
        });

        let steps = events.into_iter().map(|event| TrajectoryStep {
            episode_id: episode.id.clone(),
            event,
        });
        Ok(steps.collect())
    }
}

/// `None` for an entry that is no request of the agent's.
fn call_event(mut entry: Entry, toolbox: &Toolbox) -> Option<TrajectoryEvent> {
    let is_call = is_made_call(&entry);
    if !is_call && entry.kind != EntryKind::Refused {
        return None;
    }
    let detail = entry.detail.take()?;
    let told = match (detail.lost_reply, detail.outcome) {
        (Some(error), _) => Outcome::failed(Status::ToolError, *error),
        (None, Some(outcome)) => outcome,
        (None, None) => {
            let sentences = Vec::from_iter(detail.message.into_iter().chain(detail.suggestion));
            let code = entry.error_code.clone().unwrap_or_default();
            Outcome::failed(entry.status, CallError::new(code, sentences.join(" ")))
        }
    };
    let portable_name = toolbox.name_of(&operation_of(&entry)).map(String::from);
    Some(TrajectoryEvent::Call {
        seq: entry.seq,
        via: entry.via,
        name: (detail.called_as.or(portable_name)).unwrap_or_else(|| name_of(&entry)),
        operation: is_call.then(|| name_of(&entry)),
        arguments: detail.arguments,
        is_error: told.value.is_none(),
        content: outcome_texts(&told).join("\n"),
    })
}
