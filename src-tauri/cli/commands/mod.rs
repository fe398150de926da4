//! The commands. Each reads its flags, calls `firedrill-control`, and prints the result.

pub mod build;
pub mod clean;
pub mod compare;
pub mod control;
pub mod explore;
pub mod gym;
pub mod init;
pub mod report;
pub mod run;
pub mod schema;
pub mod serve;
mod serve_window;
pub mod tool;
mod tool_import;
mod tool_inspect;
mod tool_test;
pub mod world;
mod world_activity;
mod world_changes;
mod world_env;
mod world_exec;
mod world_list;
mod world_mcp;
mod world_state;
