//! Runs drills: a fresh world for each attempt, the target against it, the assertions, and a report.

mod assertions;
mod attempt;
mod captures;
pub mod clock;
mod coverage;
mod options;
mod propose;
mod recording;
mod replay;
pub mod report;
mod reproduce;
mod results;
mod run;
mod select;
mod statistics;
mod targets;
mod verdict;

pub use captures::{CaptureRequest, Captures};
pub use coverage::{ToolTest, test_tool};
pub use options::*;
pub use propose::{Proposal, Proposals};
pub use recording::Recording;
pub use replay::DrillCheck;
pub use results::*;
pub use run::{Hooks, run};
pub use statistics::Statistics;
pub use targets::{
    Agent, AgentCall, Invocation, Stop, process_tree::MARKER_VARIABLE, script::play,
};
