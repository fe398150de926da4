//! How a drill starts its agent.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;

use super::tool::Protocol;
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
    #[serde(default = "a_minute")]
    #[schemars(range(min = 1, max = 86_400_000))]
    pub timeout_ms: u64,
    #[serde(flatten)]
    pub kind: TargetKind,
}

fn a_minute() -> u64 {
    60_000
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
        #[schemars(length(min = 1))]
        executable: String,
        #[serde(default)]
        arguments: Vec<String>,
        working_directory: Option<String>,
        #[serde(default)]
        environment_from_host: Environment,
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
    },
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
