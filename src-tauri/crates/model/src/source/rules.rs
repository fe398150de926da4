//! Rules: which calls they match, when they fire, and what they do.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;
use strum::IntoStaticStr;
use ts_rs::TS;

use super::tool::DeclaredError;
use crate::{ids::OperationRef, json, rule};

pub const MAX_DELAY_MS: u64 = 600_000;

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct Rule {
    #[schemars(with = "rule::Id")]
    pub id: String,
    /// An `operationId` of `*` means all of a Tool's operations.
    pub operation: OperationRef,
    pub when: Option<When>,
    /// It begins at this matching call, counted from 1.
    #[schemars(range(min = 1))]
    pub nth: Option<u64>,
    /// How often it fires. Left out, that is once with `nth`, and otherwise without end.
    #[schemars(range(min = 1))]
    pub times: Option<u64>,
    /// Drawn from the world's seed.
    #[schemars(range(min = 0, max = 1))]
    pub chance: Option<f64>,
    pub outcome: RuleOutcome,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields, rename = "RuleCondition")]
pub struct When {
    pub arguments: Option<serde_json::Map<String, Value>>,
    pub actor_id: Option<String>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema, IntoStaticStr, TS)]
#[serde(
    tag = "kind",
    rename_all = "kebab-case",
    rename_all_fields = "camelCase"
)]
#[strum(serialize_all = "kebab-case")]
pub enum RuleOutcome {
    Return {
        value: Value,
    },
    Error(DeclaredError),
    Original,
    /// Nothing runs, and the caller gets the Tool's error for an outage.
    Fail,
    /// Nothing runs, and the caller is told to wait.
    RateLimit {
        #[schemars(range(max = 3600))]
        #[ts(optional)]
        retry_after_seconds: Option<u32>,
    },
    /// The call commits, and its caller gets the Tool's error for a timeout.
    LostReply,
    /// The call commits, and its connection is closed with no answer.
    Drop,
    /// The call commits, and its answer comes late.
    Delay {
        #[schemars(range(min = 1, max = MAX_DELAY_MS))]
        ms: u64,
    },
    /// The caller gets a timeout, and the call runs only after that actor's next.
    LateCommit,
    /// Each callback that the call queues is delivered twice.
    WebhookTwice,
}

impl Rule {
    pub fn matches(&self, operation: &OperationRef, actor_id: &str, arguments: &Value) -> bool {
        if !self.operation.covers(operation) {
            return false;
        }
        let Some(when) = &self.when else { return true };
        let is_given = |(name, wanted)| {
            let given = arguments.get(name);
            given.is_some_and(|given| json::same(given, wanted))
        };
        when.actor_id.as_ref().is_none_or(|id| id == actor_id)
            && when.arguments.iter().flatten().all(is_given)
    }

    /// `None` if it fires without end.
    pub fn limit(&self) -> Option<u64> {
        self.times.or(self.nth.map(|_| 1))
    }
}

impl RuleOutcome {
    pub fn kind(&self) -> &'static str {
        self.into()
    }

    /// An override stands in for the handler. The other kinds stand for the network, and so meet a
    /// call before anything else does.
    pub fn is_override(&self) -> bool {
        matches!(self, Self::Return { .. } | Self::Error(_) | Self::Original)
    }
}
