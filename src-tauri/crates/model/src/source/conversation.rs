//! The other party of a drill's conversation.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;

use super::{assertion::Comparison, defaults::one};

/// What follows the agent's answer to its task: `replies`, or the words of another target.
#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Conversation {
    /// How often the agent may answer.
    #[serde(default = "ten")]
    #[schemars(range(min = 1, max = 100))]
    pub max_turns: u32,
    /// Where the words are in the agent's output.
    #[serde(default)]
    #[schemars(extend("items" = {"type": ["string", "integer"]}))]
    pub path: Vec<Value>,
    /// The first that suits the agent's words, and is not used up, is said.
    #[serde(default)]
    pub replies: Vec<ScriptedReply>,
    /// The target that plays the other party.
    pub target_id: Option<String>,
    /// That target's `input`.
    pub input: Option<Value>,
    /// Words of that target which end the conversation.
    pub end_when: Option<Comparison>,
}

fn ten() -> u32 {
    10
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ScriptedReply {
    /// Left out, it suits any words.
    pub when: Option<Comparison>,
    #[schemars(length(min = 1))]
    pub say: String,
    #[serde(default = "one")]
    #[schemars(range(min = 1))]
    pub times: u32,
}
