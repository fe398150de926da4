use std::path::PathBuf;

use firedrill_drills::{Invocation, Progress, explore::ExploreProgress, report::RunSummary};
use firedrill_listeners::{Binding, Client, Interception, ModelMessage};
use firedrill_model::{Build, CallResult, Diagnostic, FaultRef, source::Actor};
use firedrill_world::{
    HistoryItem, Misfit, NamespaceSummary, PendingRule, Revision, TimelineBucket,
};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::tool_list::{ToolInfo, ToolList};

macro_rules! results {
    ($($(#[$doc:meta])* $name:ident { $($(#[$attribute:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Serialize, TS)]
        #[serde(rename_all = "camelCase")]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$attribute])* pub $field: $kind),*
        }
    )*};
}
pub(super) use results;

results! {
    Templates { templates: Vec<Template> }
    Template { name: String, description: String }
    Files {
        files: Vec<String>,
        /// What was done to the world's file, or is left for its author to do.
        notes: Vec<String>,
    }
    /// It holds no credential.
    WorldInfo {
        world_instance_id: String,
        world_id: String,
        title: Option<String>,
        root: PathBuf,
        /// Only a kept world has files there.
        directory: PathBuf,
        build_hash: String,
        scenario: Option<String>,
        scenarios: Vec<Titled>,
        seed: String,
        actors: Vec<Actor>,
        #[ts(as = "Vec<ToolInfo>")]
        tools: ToolList,
        warnings: Vec<Diagnostic>,
        has_sample_agent: bool,
        /// Where `firedrill` is, for a client's stdio configuration.
        cli_path: PathBuf,
    }
    Titled { id: String, title: Option<String> }
    WorldStatus {
        revision: Revision,
        branch_id: String,
        virtual_time_us: u64,
        active_faults: Vec<FaultRef>,
        /// Those that can still fire, the newest last.
        rules: Vec<PendingRule>,
        can_undo_reset: bool,
        source_changed: bool,
    }
    Exploring { explorations: Vec<LiveExploration> }
    /// It has its `calls`, its `plan` and every cell.
    LiveExploration { run_key: String, #[serde(flatten)] progress: ExploreProgress }
    /// The last kept world whose state was changed, and that is not open.
    Resumable { world: Option<KeptWorld> }
    KeptWorld { world_instance_id: String, scenario: Option<String>, last_used_ms: u64 }
    Bindings {
        /// The published one comes first.
        bindings: Vec<Binding>,
        clients: Vec<Client>,
    }
    Called { #[serde(flatten)] result: CallResult, seq: u64 }
    Reloaded {
        reloaded: bool,
        misfits: Vec<Misfit>,
        /// Those to choose from, if the world's own scenario is no longer in the source.
        scenarios: Option<Vec<Titled>>,
    }
    Namespaces { namespaces: Vec<NamespaceSummary> }
    /// Newest first, and at most 200.
    RowHistory { history: Vec<HistoryItem> }
    Saved { path: PathBuf }
    /// `problems` are those of `drills.check`.
    SavedDrill { path: PathBuf, problems: Vec<String> }
    Buckets { buckets: Vec<TimelineBucket> }
    Exported { entries: u64 }
    Formatted { text: String }
    WholeModelRequest {
        /// As the program sent it.
        request: Value,
        messages: Vec<ModelMessage>,
    }
    DrillCatalog { drills: Vec<DrillInfo>, suites: Vec<Titled>, targets: Vec<TargetInfo> }
    DrillInfo {
        id: String,
        /// Of its file, relative to the project's root.
        path: String,
        title: Option<String>,
        tags: Vec<String>,
        target_id: String,
        trials: u32,
        assertions: usize,
    }
    TargetInfo {
        id: String,
        #[ts(type = r#""command" | "http" | "module" | "external" | "script""#)]
        kind: String,
    }
    Kept { kept: bool }
    /// Newest first.
    Runs { runs: Vec<RunSummary> }
}

impl Titled {
    pub(crate) fn scenarios_of(build: &Build) -> Vec<Self> {
        build
            .scenarios
            .iter()
            .map(|scenario| Self {
                id: scenario.id.clone(),
                title: scenario.title.clone(),
            })
            .collect()
    }
}

/// A JSON-RPC notification on stdio, and the payload of the `control` event in the window.
#[derive(Clone, Serialize, TS)]
#[serde(tag = "method", content = "params", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Notification {
    /// At most once a frame.
    #[serde(rename = "world.changed")]
    WorldChanged {
        world_instance_id: String,
        revision: Revision,
    },
    #[serde(rename = "world.sourceChanged")]
    SourceChanged { world_instance_id: String },
    #[serde(rename = "world.published")]
    Published {
        world_instance_id: String,
        binding: Box<Binding>,
    },
    #[serde(rename = "sample.step")]
    SampleStep {
        world_instance_id: String,
        step: usize,
        steps: usize,
        say: String,
    },
    /// The compiler's, before the first attempt.
    #[serde(rename = "run.warnings")]
    RunWarnings {
        run_key: String,
        warnings: Vec<Diagnostic>,
    },
    #[serde(rename = "run.progress")]
    RunProgress {
        run_key: String,
        #[serde(flatten)]
        progress: Progress,
    },
    #[serde(rename = "explore.progress")]
    ExploreProgress {
        run_key: String,
        #[serde(flatten)]
        progress: Box<ExploreProgress>,
    },
    /// At most four times a second.
    #[serde(rename = "gym.changed")]
    GymChanged { gym_id: String },
    /// The first episode of a drill that got no reward because something other than its agent broke.
    #[serde(rename = "gym.problem")]
    GymProblem {
        gym_id: String,
        drill_id: String,
        message: String,
    },
    #[serde(rename = "agent.start")]
    AgentStart {
        run_key: String,
        invocation_id: String,
        drill_id: String,
        trial: u32,
        attempt: u32,
        invocation: Box<Invocation>,
        binding: Box<Binding>,
        interception: Box<Interception>,
    },
    /// The core then waits 10 seconds for `agent.finish`, so that captures can still be added.
    #[serde(rename = "agent.cancel")]
    AgentCancel {
        invocation_id: String,
        #[ts(type = r#""timed_out" | "cancelled""#)]
        reason: &'static str,
    },
}
