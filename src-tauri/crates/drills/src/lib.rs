//! Runs drills: a fresh world for each attempt, the target against it, assertions and a report.

mod agent;
mod assertions;
mod attempt;
mod captures;
pub mod clock;
mod context;
mod coverage;
mod options;
mod propose;
mod recording;
mod refusals;
mod replay;
pub mod report;
mod reproduce;
mod results;
mod run;
mod select;
mod shard;
mod statistics;
mod targets;
mod timeline;
mod tool_test;
mod trial;
mod verdict;

pub use agent::{Agent, AgentCall, Invocation, Stop};
pub use captures::{CaptureRequest, Captures};
pub use context::Hooks;
pub use options::*;
pub use propose::{Proposal, Proposals};
pub use recording::Recording;
pub use replay::DrillCheck;
pub use results::*;
pub use run::run;
pub use statistics::Statistics;
pub use targets::{process_tree::MARKER_VARIABLE, script::play};
pub use tool_test::{ToolTest, test_tool};
