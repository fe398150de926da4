//! How a drill starts its agent.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;

use super::{
    defaults::{a_minute, is_default},
    tool::Protocol,
};
use crate::{environment::Environment, rule};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct TargetFile {
    pub target: Target,
}

/// How a drill starts the agent.
#[skip_serializing_none]
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Target {
    #[schemars(with = "rule::Id")]
    pub id: String,
    #[serde(default)]
    pub bindings: Vec<Protocol>,
    /// The agent's variable names, each mapped to a `FIREDRILL_*` one.
    #[serde(default)]
    pub binding_environment: Environment,
    /// Besides the world, the agent may reach only these hosts. Left out, it may reach any.
    pub allow_hosts: Option<Vec<String>>,
    /// On Linux, the agent runs in a network namespace whose only way out is the proxy.
    pub isolate: Option<bool>,
    /// Journals each call to the model, with its prompt.
    pub record_model: Option<bool>,
    #[serde(default = "a_minute")]
    #[schemars(range(min = 1, max = 86_400_000))]
    pub timeout_ms: u64,
    #[serde(flatten)]
    pub kind: TargetKind,
}

#[skip_serializing_none]
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(
    tag = "kind",
    rename_all = "lowercase",
    rename_all_fields = "camelCase"
)]
pub enum TargetKind {
    Command {
        #[serde(flatten)]
        program: Program,
        #[serde(default, skip_serializing_if = "is_default")]
        input: CommandInput,
        #[serde(default, skip_serializing_if = "is_default")]
        output: CommandOutput,
        /// One process plays every turn, each a line on its stdin and a line on its stdout.
        #[serde(default, skip_serializing_if = "is_default")]
        stay_alive: bool,
    },
    Http {
        url: String,
        #[schemars(extend("enum" = ["POST", "PUT"]))]
        method: Option<String>,
        #[serde(default)]
        headers_from_environment: Environment,
    },
    Module {
        module: String,
        export: Option<String>,
    },
    External,
    Script {
        #[serde(default)]
        steps: Vec<ScriptStep>,
        /// In place of `steps`: one for each turn of an attempt, in order.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        turns: Vec<ScriptTurn>,
    },
}

/// A command line, which is run with no shell.
#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Program {
    #[schemars(length(min = 1))]
    pub executable: String,
    #[serde(default)]
    pub arguments: Vec<String>,
    pub working_directory: Option<String>,
    #[serde(default)]
    pub environment_from_host: Environment,
}

/// How a command gets its task: the invocation on stdin, the instruction on stdin, or the
/// instruction as its last argument.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum CommandInput {
    #[default]
    Json,
    Text,
    Argument,
}

/// What a command prints as its answer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum CommandOutput {
    #[default]
    Json,
    Text,
}

impl TargetKind {
    /// Whether the runner starts the agent's process.
    pub fn is_child_process(&self) -> bool {
        matches!(self, Self::Command { .. } | Self::Module { .. })
    }
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ScriptStep {
    /// Lets a later step use this one's value: `{$result: "ID/json/pointer"}`.
    pub id: Option<String>,
    pub say: Option<String>,
    pub package_id: String,
    pub operation_id: String,
    #[serde(default)]
    pub arguments: serde_json::Map<String, Value>,
    pub idempotency_key: Option<String>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ScriptTurn {
    #[serde(default)]
    pub steps: Vec<ScriptStep>,
    /// Its answer.
    pub output: Option<Value>,
}
