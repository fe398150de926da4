//! What an agent is given for one interaction, and how it is told to stop.

use std::sync::{Arc, OnceLock};

use firedrill_listeners::{Binding, Interception};
use firedrill_model::{Environment, Result};
use futures_util::future::BoxFuture;
use serde::Serialize;
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

use crate::{captures::Captures, results::TargetStatus};

#[serde_with::skip_serializing_none]
#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Invocation {
    pub schema_version: u32,
    pub run_id: String,
    pub drill_id: String,
    pub trial: u32,
    /// The same for all turns of an attempt, and for no other.
    pub session_id: String,
    pub interaction_id: String,
    /// From 1, within the interaction.
    pub turn: u32,
    pub actor_id: String,
    pub instruction: String,
    pub input: Option<Value>,
    /// The attempt's earlier turns, oldest first.
    pub history: Vec<HistoryMessage>,
    pub binding_environment: Environment,
}

/// In the form that a model takes.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct HistoryMessage {
    pub role: Role,
    #[ts(type = "string")]
    pub content: Arc<str>,
}

/// The one who is given the history is the assistant.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    User,
    Assistant,
}

/// Plays an `external` target, and gives its output or the text of its error.
pub type Agent =
    Arc<dyn Fn(AgentCall) -> BoxFuture<'static, Result<Option<Value>, String>> + Send + Sync>;

pub struct AgentCall {
    pub attempt: u32,
    pub invocation: Invocation,
    pub binding: Binding,
    pub interception: Interception,
    pub captures: Arc<Captures>,
    pub stop: Stop,
}

/// Tells a target to end early, and why.
#[derive(Clone, Default)]
pub struct Stop {
    token: CancellationToken,
    status: Arc<OnceLock<TargetStatus>>,
}

impl Stop {
    /// The first status that is given stands.
    pub(crate) fn request(&self, status: TargetStatus) {
        self.status.get_or_init(|| status);
        self.token.cancel();
    }

    pub async fn stopped(&self) -> TargetStatus {
        self.token.cancelled().await;
        let status = self.status.get().copied();
        status.unwrap_or(TargetStatus::Cancelled)
    }
}
