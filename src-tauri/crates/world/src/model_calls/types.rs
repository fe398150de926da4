//! One call to a model, in the same terms for every vendor.

use firedrill_model::shorten;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

use super::parts::StoredRequest;

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ModelCall {
    pub api: ModelApi,
    pub party: Party,
    /// With its port, unless that is the usual one.
    pub host: String,
    pub streamed: bool,
    /// A recording answered it.
    pub replayed: bool,
    /// The caller stopped waiting before the answer had ended.
    pub abandoned: bool,
    pub first_byte_us: Option<u64>,
    pub reply: ModelReply,
    pub tokens: Option<Tokens>,
    pub request: StoredRequest,
    pub response: Option<ModelResponse>,
}

/// As much of a call as a list shows.
#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ModelSummary {
    pub party: Party,
    pub replayed: bool,
    pub tokens: Option<Tokens>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
pub enum ModelApi {
    #[serde(rename = "openai.chat")]
    OpenAiChat,
    #[serde(rename = "openai.responses")]
    OpenAiResponses,
    #[serde(rename = "anthropic.messages")]
    AnthropicMessages,
}

/// Whose program it is. Only the agent has a way into the world.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Party {
    #[default]
    Agent,
    /// A conversation's other party.
    User,
    Grader,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ModelReply {
    pub text: String,
    pub reasoning: String,
    pub refusal: String,
    pub tool_calls: Vec<ModelToolCall>,
    pub stop_reason: Option<String>,
    pub error: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct ModelToolCall {
    pub id: String,
    pub name: String,
    /// As the model wrote them, which need not be JSON.
    pub arguments: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Tokens {
    /// With those that were cached.
    pub input: u64,
    pub output: u64,
    pub cached: u64,
}

/// What a replay sends again.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ModelResponse {
    pub status: u16,
    /// Only those that change what a client does.
    pub headers: Vec<(String, String)>,
    pub body: String,
    /// The connection broke.
    pub is_cut: bool,
}

impl ModelReply {
    /// What it said, or if that is nothing, why it acted. It may be empty.
    pub fn words(&self) -> &str {
        let all = [&self.text, &self.refusal, &self.reasoning];
        let first = all.into_iter().find(|words| !words.trim().is_empty());
        first.map_or("", |words| words.trim())
    }

    /// One line, for a list.
    pub fn summary(&self) -> String {
        if let Some(error) = &self.error {
            return shorten(error, 2000);
        }
        let words = shorten(self.words(), 100).replace('\n', " ");
        if self.tool_calls.is_empty() {
            return words;
        }
        let names: Vec<&str> = self.tool_calls.iter().map(|call| &*call.name).collect();
        let line = format!("{words} → {}", names.join(", "));
        shorten(line.trim_start(), 300)
    }
}
