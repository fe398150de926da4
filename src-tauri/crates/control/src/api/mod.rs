//! The parameters and results of the control methods, which `methods/table.rs` lists.

mod episodes;
mod history;
mod imports;
mod params;
mod projects;
mod reports;
mod results;
mod storage;
mod tool_list;
mod tools;

pub use episodes::*;
pub use firedrill_drills::{
    AssertionResult, AttemptResult, CaptureRequest, Cause, DrillCheck, DrillResult,
    InteractionResult, Invocation, Progress, Proposals, RunLabels, RunOptions, RunPlan, RunResult,
    RunSetup, RunStatus, ShardBy, Trial, Verdict,
    compare::{self, AttemptComparison, RunComparison},
    episode::{EpisodeInfo, Grade, GymDrill, TrajectoryEvent, TrajectoryStep},
    explore::{self, ExploreOptions, ExploreProgress},
};
pub use firedrill_listeners::{Binding, Interception, Ports, Receiver, ToolFormat};
pub use firedrill_model::{
    Diagnostic, Environment, Outcome, Seed, Status, own_environment, source::Protocol,
};
pub use firedrill_world::{
    ActivityFilter, ActivityPage, BranchInfo, BranchReason, Changes, ChangesParams, DiffParams,
    Entry, EntryKind, MisfitPolicy, Paging, Pending, PointParams, Revision, RowParams, RowQuery,
    Rows,
};
pub use history::*;
pub use imports::*;
pub use params::*;
pub use projects::*;
pub use reports::*;
pub use results::*;
pub use storage::*;
pub use tool_list::{ToolInfo, ToolList};
pub use tools::*;

pub const UNKNOWN_METHOD: firedrill_model::Code = firedrill_model::Code::UnknownMethod;
