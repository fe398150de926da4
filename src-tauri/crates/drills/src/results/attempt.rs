//! What one attempt found: its turns, its assertions and its captures.

use firedrill_model::{Status, json, source::Task};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;
use ts_rs::TS;

use crate::usage::Usage;

/// Ordered so that the worst is the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Passed,
    Inconclusive,
    Failed,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AttemptResult {
    /// Empty in an exploration's variants.
    pub state_hash: String,
    pub assertion_results: Vec<AssertionResult>,
    pub interactions: Vec<InteractionResult>,
    pub captures: Vec<Capture>,
    /// Why the drill could not be judged.
    pub error: Option<String>,
    /// Those that never became calls.
    #[serde(default)]
    pub refused_requests: u64,
    /// What did not decide the verdict, but may explain it or cast doubt on it.
    #[serde(default)]
    pub warnings: Vec<String>,
    /// A report of format 1 has neither of these two.
    pub usage: Option<Usage>,
    /// The same for attempts that called the same operations, with the same outcomes.
    pub calls_hash: Option<String>,
    /// The agent reported a failure, which its drill's `mayGiveUp` allows.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub gave_up: Option<bool>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AssertionResult {
    pub assertion_id: String,
    pub kind: String,
    #[ts(type = r#""passed" | "failed""#)]
    pub status: Verdict,
    pub gate: bool,
    pub message: String,
    pub expected_text: String,
    pub actual_text: String,
    pub expected: Value,
    pub actual: Value,
    pub evidence_sequences: Vec<u64>,
    pub row: Option<RowPointer>,
    /// For an invariant, where it first failed.
    pub checkpoint: Option<String>,
    /// A grader's.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub score: Option<f64>,
    /// The end of what a grader wrote to its console or its stderr.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub log: Option<String>,
    /// Only if it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub cause: Option<Cause>,
}

/// What led to a failed assertion.
#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Cause {
    /// The last few that bear on it.
    pub calls: Vec<CausingCall>,
    /// The model's entry just before the last of them, or before the answer.
    pub model_seq: Option<u64>,
    pub model_said: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct CausingCall {
    pub seq: u64,
    pub operation: String,
    /// The start of their JSON.
    pub arguments: String,
    pub status: Status,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RowPointer {
    pub package_id: String,
    pub namespace: String,
    pub row_id: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct InteractionResult {
    pub interaction_id: String,
    /// From 1. Each turn of a conversation has a result of its own.
    #[serde(default = "first_turn")]
    pub turn: u32,
    /// The journal's last entry when the turn ended.
    #[serde(default)]
    pub last_seq: u64,
    pub actor_id: String,
    pub task: Task,
    pub virtual_time_us: u64,
    pub target_result: TargetResult,
    /// Where its conversation finds the words in the output.
    #[serde(skip)]
    pub(crate) words_path: Vec<Value>,
}

impl InteractionResult {
    /// An output that has nothing at the path is taken whole, so that the story shows what it was.
    pub(crate) fn words(&self) -> String {
        let output = self.target_result.output.as_ref();
        let words = output.map(|output| json::along(output, &self.words_path).unwrap_or(output));
        words
            .filter(|words| !words.is_null())
            .map(json::plain_text)
            .unwrap_or_default()
    }
}

fn first_turn() -> u32 {
    1
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct TargetResult {
    pub status: TargetStatus,
    #[serde(default, deserialize_with = "firedrill_model::present")]
    pub output: Option<Value>,
    pub error: Option<TargetError>,
    pub stderr: Option<String>,
}

impl TargetResult {
    pub(crate) fn of(status: TargetStatus) -> Self {
        Self {
            status,
            output: None,
            error: None,
            stderr: None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TargetStatus {
    Completed,
    Failed,
    TimedOut,
    Cancelled,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct TargetError {
    pub code: String,
    pub message: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Capture {
    pub kind: CaptureKind,
    pub name: String,
    /// Inside the attempt's folder.
    pub path: String,
    pub media_type: String,
    pub bytes: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum CaptureKind {
    Log,
    Screenshot,
    Video,
    File,
    /// From `attach()`, and always kept.
    Attachment,
}

impl AttemptResult {
    /// One sentence for each thing that kept the attempt from passing.
    pub fn failures(&self) -> Vec<String> {
        let error = self.error.iter().cloned();
        error.chain(self.agent_failures()).collect()
    }

    /// Those of them that are the agent's doing.
    pub(crate) fn agent_failures(&self) -> Vec<String> {
        let mut failures = Vec::new();
        for interaction in &self.interactions {
            if let Some(error) = &interaction.target_result.error
                && self.gave_up.is_none()
            {
                failures.push(format!("{}: {}", interaction.interaction_id, error.message));
            }
        }
        for assertion in &self.assertion_results {
            if assertion.gate && assertion.status == Verdict::Failed {
                failures.push(format!("{}: {}", assertion.assertion_id, assertion.message));
            }
        }
        failures
    }
}
