//! A call, and what comes of it.

use std::time::Duration;

use firedrill_model::{
    CallError, CallResult, Code, Error, OperationRef, Outcome, Status, random_hex,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Call {
    pub operation: OperationRef,
    pub arguments: Value,
    pub idempotency_key: Option<String>,
    /// The MCP name that was used.
    pub called_as: Option<String>,
    pub client: Option<String>,
    pub traceparent: Option<String>,
}

impl Call {
    pub fn new(operation: OperationRef, arguments: Value, idempotency_key: Option<String>) -> Self {
        Self {
            operation,
            arguments,
            idempotency_key,
            called_as: None,
            client: None,
            traceparent: None,
        }
    }
}

pub struct Called {
    /// The journal entry; 0 if the call never reached the world.
    pub seq: u64,
    pub result: CallResult,
    pub plan: ReplyPlan,
}

/// What a rule does to an answer on its way. The caller's side carries it out after the commit, so
/// that no worker ever sleeps.
#[derive(Debug, Clone, Copy, Default)]
pub struct ReplyPlan {
    pub delay: Option<Duration>,
    pub is_dropped: bool,
    /// That of the rule's error, for a route that declares none.
    pub error_status: Option<u16>,
    pub retry_after_seconds: Option<u32>,
}

impl ReplyPlan {
    pub async fn wait(&self) {
        if let Some(delay) = self.delay {
            tokio::time::sleep(delay).await;
        }
    }
}

/// What a route encodes its answer from.
pub struct Answered<'a> {
    pub result: &'a CallResult,
    pub is_replay: bool,
    pub plan: ReplyPlan,
}

impl From<Error> for Called {
    /// The world is busy, closed or cannot write; or the call overran.
    fn from(error: Error) -> Self {
        let code = if error.code.as_str().starts_with("world.") {
            error.code
        } else {
            Code::StorageFailed
        };
        let failure = CallError {
            retryable: code == Code::Busy,
            ..CallError::new(code, error.message)
        };
        Self {
            seq: 0,
            plan: ReplyPlan::default(),
            result: with_ids(
                Outcome::failed(Status::ToolError, failure),
                &random_hex(8),
                0,
            ),
        }
    }
}

pub(super) fn with_ids(mut outcome: Outcome, world: &str, number: u64) -> CallResult {
    let call_id = format!("call_{world}_{number:08}");
    let correlation_id = ["corr", &call_id["call".len()..]].concat();
    if let Some(error) = &mut outcome.error {
        error.correlation_id.clone_from(&correlation_id);
    }
    CallResult {
        schema_version: 1,
        call_id,
        correlation_id,
        outcome,
    }
}
