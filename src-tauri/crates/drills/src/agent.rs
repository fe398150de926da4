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
    pub interaction_id: String,
    pub actor_id: String,
    pub instruction: String,
    pub input: Option<Value>,
    pub binding_environment: Environment,
}

/// Plays an `external` target, and gives its output or the text of its error.
pub type Agent =
    Arc<dyn Fn(AgentCall) -> BoxFuture<'static, Result<Option<Value>, String>> + Send + Sync>;

pub struct AgentCall {
    pub drill_id: String,
    pub trial: u32,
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
