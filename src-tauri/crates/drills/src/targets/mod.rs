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
mod player;
mod process;
pub mod process_tree;
pub mod script;

pub(crate) use command::hint;
pub(crate) use player::{Player, Turn};
