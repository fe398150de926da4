//! Later releases add optional fields, so build these with `..Default::default()`.

use std::{collections::BTreeMap, net::IpAddr, path::PathBuf};

use firedrill_drills::{CaptureRequest, RunOptions, explore::ExploreOptions};
use firedrill_listeners::{Network, Ports, Receiver};
use firedrill_model::{Environment, Result, Seed, present, source::Protocol};
use firedrill_world::{ActivityFilter, MisfitPolicy, Paging, Revision};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

macro_rules! params {
    ($($(#[$doc:meta])* $name:ident { $($(#[$attribute:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Default, Serialize, Deserialize, TS)]
        #[serde(rename_all = "camelCase")]
        #[ts(optional_fields)]
        pub struct $name {
            $($(#[$attribute])* pub $field: $kind),*
        }
    )*};
}
pub(super) use params;

params! {
    Empty {}
    RootParams { root: PathBuf }
    InitParams { root: PathBuf, template: Option<String>, tools: Option<Vec<String>> }
    OpenParams {
        root: PathBuf,
        scenario: Option<String>,
        /// Starts as this drill's world does.
        drill: Option<String>,
        #[ts(optional, type = "string | number")]
        seed: Option<Seed>,
        build_hash: Option<String>,
        callbacks: Option<BTreeMap<String, Receiver>>,
        /// Leaves the world on disk, to be resumed.
        keep: Option<bool>,
        /// Sends `world.changed` and `world.sourceChanged`.
        watch: Option<bool>,
        /// Opens the world that `world.resumable` names.
        resume: Option<bool>,
        /// Opens this kept world.
        resume_id: Option<String>,
    }
    ListenParams {
        actor_id: Option<String>,
        /// By default `http`, `mcp` and `cli`.
        protocols: Option<Vec<Protocol>>,
        ports: Option<Ports>,
        /// Uses the one port that all worlds of this process share, told apart by token. It has no
        /// apps.
        shared: Option<bool>,
        /// Lets `firedrill world` find these listeners.
        publish: Option<bool>,
        network: Option<NetworkParams>,
    }
    /// How other machines reach a binding's listeners.
    NetworkParams {
        /// By default 127.0.0.1. Any that is not loopback needs `token`.
        address: Option<IpAddr>,
        /// The names by which clients know this machine.
        allow_hosts: Option<Vec<String>>,
        /// Opens the HTTP, MCP and CLI listeners, in place of fresh ones.
        token: Option<String>,
        proxy: Option<RemoteProxy>,
    }
    /// A proxy for programs on another machine, which has `directory` at the same path.
    RemoteProxy { port: u16, directory: PathBuf }
    InterceptParams {
        /// By default the first binding.
        binding_id: Option<String>,
        /// Besides the world, the program may reach only these hosts. Left out, it may reach any.
        allow_hosts: Option<Vec<String>>,
        /// The variables that the program would have had. By default this process's.
        environment: Option<Environment>,
        /// Journals each call to the model, with its prompt.
        record_model: Option<bool>,
        /// The program will be isolated, so `allowHosts` holds for a model on this machine too.
        isolated: Option<bool>,
    }
    WaitParams { revision: Revision }
    UnlistenParams { binding_id: String }
    RebindParams { binding_id: String, actor_id: String }
    CallParams {
        actor_id: Option<String>,
        package_id: String,
        operation_id: String,
        arguments: Option<Value>,
        idempotency_key: Option<String>,
    }
    ResetParams {
        /// Only these Tools.
        packages: Option<Vec<String>>,
    }
    SeqParams { seq: u64 }
    ReloadParams {
        misfits: Option<MisfitPolicy>,
        /// The scenario to go on from, or null for none. Left out, it is the world's own.
        #[serde(default, deserialize_with = "present")]
        #[ts(optional, type = "string | null")]
        scenario: Option<Option<String>>,
    }
    ScenarioParams { scenario: Option<String> }
    /// With neither field, the clock goes to the next pending event or callback.
    AdvanceParams { to_us: Option<u64>, by_us: Option<u64> }
    FaultParams { package_id: String, fault_id: String, active: bool }
    AddRuleParams {
        /// Without an `id`, it gets one from its kind.
        #[ts(type = r#"Omit<Rule, "id"> & { id?: string }"#)]
        rule: Value,
    }
    RemoveRuleParams { id: String }
    AsOfParams { as_of: Option<u64> }
    PutParams {
        package_id: String,
        namespace: String,
        row_id: String,
        /// Null deletes the row.
        #[serde(deserialize_with = "Value::deserialize")]
        value: Value,
        /// The row as it was last seen, or null for none. If it is no longer so, the error is
        /// `world.ROW_CHANGED`.
        #[serde(default, deserialize_with = "present")]
        expected: Option<Value>,
    }
    SaveScenarioParams { id: String, title: Option<String>, as_of: Option<u64> }
    ActivityParams {
        /// By default the current one.
        branch_id: Option<String>,
        #[serde(flatten)]
        filter: ActivityFilter,
        #[serde(flatten)]
        paging: Paging,
    }
    TimelineParams { buckets: Option<u64> }
    ExportParams { #[serde(flatten)] filter: ActivityFilter, path: PathBuf }
    FormatParams { environment: Environment, format: EnvFormat }
    SampleParams { actor_id: Option<String>, pause_ms: Option<u64> }
    RunParams {
        #[serde(flatten)]
        options: RunOptions,
        /// The caller's own label, for notifications and `drills.cancel`.
        run_key: Option<String>,
        /// The caller answers `agent.start` with `agent.finish`.
        agent: Option<bool>,
        /// In place of `replay`: one of the project's runs.
        replay_run_id: Option<String>,
    }
    ExploreParams {
        #[serde(flatten)]
        run: RunParams,
        #[serde(flatten)]
        options: ExploreOptions,
    }
    AddFindingParams {
        root: PathBuf,
        finding_id: String,
        /// By default, the newest run that has the finding.
        run_id: Option<String>,
        report_dir: Option<PathBuf>,
    }
    CancelParams { run_key: String }
    ProposeParams { actor_id: Option<String> }
    CheckParams { actor_id: String, assertions: Vec<Value> }
    SaveDrillParams {
        id: String,
        title: Option<String>,
        /// Without one, an `external` target named `agent` is written too.
        target_id: Option<String>,
        actor_id: String,
        instruction: String,
        assertions: Vec<Value>,
    }
    FinishParams {
        invocation_id: String,
        #[serde(default, deserialize_with = "present")]
        output: Option<Value>,
        error: Option<String>,
    }
    RunsParams { root: PathBuf, limit: Option<usize> }
    /// A report by its folder, or a run of the project at `root` by its id.
    ReportParams {
        #[serde(default)]
        #[ts(optional, type = "string")]
        report_directory: PathBuf,
        root: Option<PathBuf>,
        run_id: Option<String>,
    }
    /// An attempt by its folder, or by its ids.
    AttemptParams {
        root: PathBuf,
        #[serde(default)]
        #[ts(optional, type = "string")]
        report_directory: PathBuf,
        #[serde(flatten)]
        ids: ReportIds,
    }
    /// A run, or with the last three, one attempt of it.
    ReportIds {
        run_id: Option<String>,
        drill_id: Option<String>,
        trial: Option<u32>,
        attempt: Option<u32>,
    }
    /// Each run by its id, or by its folder.
    CompareParams {
        root: PathBuf,
        run_a: Option<String>,
        run_b: Option<String>,
        directory_a: Option<PathBuf>,
        directory_b: Option<PathBuf>,
    }
    CompareAttemptsParams { root: PathBuf, a: ReportIds, b: ReportIds }
    LocateParams { root: PathBuf, #[serde(flatten)] ids: ReportIds }
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CaptureParams {
    pub invocation_id: String,
    #[serde(flatten)]
    pub capture: CaptureRequest,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum EnvFormat {
    #[default]
    Sh,
    Fish,
    Powershell,
    Dotenv,
    Json,
}

impl NetworkParams {
    pub(crate) fn checked(&self) -> Result<Network> {
        let names = self.allow_hosts.as_deref().unwrap_or_default();
        Network::new(self.address, names, self.token.as_deref())
    }
}
