//! What a caller can ask of a run.

use std::{collections::BTreeMap, path::PathBuf};

use firedrill_listeners::Receiver;
use firedrill_model::{Environment, Seed};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct RunOptions {
    pub root: PathBuf,
    pub drill: Option<String>,
    /// Plays each drill with this target in place of its own.
    pub target: Option<String>,
    pub suite: Option<String>,
    pub tags: Option<Vec<String>>,
    pub filter: Option<String>,
    /// `N/TOTAL`, counted from 1.
    pub shard: Option<String>,
    pub shard_by: Option<ShardBy>,
    pub trials: Option<u32>,
    pub retries: Option<u32>,
    pub concurrency: Option<u32>,
    #[ts(optional, type = "string | number")]
    pub seed: Option<Seed>,
    pub build_hash: Option<String>,
    pub report_dir: Option<PathBuf>,
    pub callbacks: Option<BTreeMap<String, Receiver>>,
    /// For each receiver, the variable that its secret came from, for the command that reproduces
    /// a trial.
    #[ts(skip)]
    #[serde(skip)]
    pub callback_secret_variables: BTreeMap<String, String>,
    /// Besides the world and the hosts that its target allows, an agent may reach only these.
    pub allow_hosts: Option<Vec<String>>,
    /// On Linux, each agent runs in a network namespace whose only way out is the proxy.
    pub isolate: Option<bool>,
    /// Journals each call to the model, with its prompt.
    pub record_model: Option<bool>,
    /// The folder of a run whose recording answers the model's calls.
    pub replay: Option<PathBuf>,
    /// In a replay, the live model takes over at the first request that differs.
    pub then_live: Option<bool>,
    /// Noted in the report, such as the prompt or the model.
    pub labels: Option<BTreeMap<String, String>>,
    pub setup: Option<RunSetup>,
    pub capture: Option<CaptureOptions>,
}

/// What is dealt out to a run's shards.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum ShardBy {
    #[default]
    Drill,
    Trial,
}

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct RunSetup {
    /// Laid over each drill's scenario.
    pub scenario: Option<Value>,
    pub bindings: Option<SetupBindings>,
}

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SetupBindings {
    /// As a target's `bindingEnvironment`.
    pub environment: Option<Environment>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct CaptureOptions {
    pub logs: Option<CapturePolicy>,
    pub screenshots: Option<CapturePolicy>,
    pub video: Option<CapturePolicy>,
    pub files: Option<CapturePolicy>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum CapturePolicy {
    #[default]
    Off,
    Always,
    RetainOnFailure,
}
