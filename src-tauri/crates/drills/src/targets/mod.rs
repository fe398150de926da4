//! The programs of an attempt: its agent, a conversation's other party, and command graders.

mod access;
pub mod code;
mod command;
pub mod context;
mod environment;
mod external;
pub mod grader;
mod http;
pub mod interception;
pub(crate) mod limits;
mod live_process;
mod module;
mod output;
mod pipe;
mod player;
mod process;
pub mod process_tree;
pub mod script;

use firedrill_model::{
    Environment,
    source::{Target, TargetKind},
};

pub(crate) use command::hint;
pub(crate) use player::{Player, Turn};

/// One that no file declares. It has no way into the world.
pub(crate) fn unbound(id: &str, timeout_ms: u64, kind: TargetKind) -> Target {
    Target {
        id: id.into(),
        bindings: Vec::new(),
        binding_environment: Environment::new(),
        allow_hosts: None,
        isolate: None,
        record_model: None,
        timeout_ms,
        kind,
    }
}
