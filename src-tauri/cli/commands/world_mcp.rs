//! `firedrill world mcp`: a stdio MCP server that forwards each message to a running world.

use std::{process::ExitCode, sync::Arc};

use firedrill_control::{
    Error, Result,
    agent::{McpBridge, McpListing, McpNames, WorldFinder},
};
use tokio::task::JoinSet;

use crate::{launch::terminal::print_line, output::note, stdin};

/// Further messages wait in the pipe, so that a burst never passes the listener's limit on
/// connections.
const MAX_IN_FLIGHT: usize = 32;

#[derive(clap::Args)]
pub struct Flags {
    /// With portable, list each operation once, under a name that strict model APIs accept
    #[arg(long, value_parser = ["canonical", "portable"], default_value = "canonical")]
    names: String,
    /// List only this Tool's operations; may be repeated
    #[arg(long, value_name = "ID")]
    tool: Vec<String>,
    /// List only the operations with this tag; may be repeated
    #[arg(long, value_name = "TAG")]
    tag: Vec<String>,
}

pub async fn run(finder: WorldFinder, flags: Flags) -> Result<ExitCode> {
    let names = match flags.names.as_str() {
        "portable" => McpNames::Portable,
        _ => McpNames::Canonical,
    };
    let listing = McpListing {
        names,
        tool_ids: flags.tool,
        tags: flags.tag,
    };
    let bridge = Arc::new(McpBridge::start(finder, &listing, print_problem).await?);
    tokio::spawn(print_notifications(bridge.clone()));

    let mut lines = stdin::lines();
    let mut in_flight = JoinSet::new();
    while let Some(line) = lines.recv().await {
        if in_flight.len() == MAX_IN_FLIGHT {
            in_flight.join_next().await;
        }
        in_flight.spawn(print_answer(bridge.clone(), line));
    }
    in_flight.join_all().await;
    Ok(ExitCode::SUCCESS)
}

async fn print_answer(bridge: Arc<McpBridge>, line: Vec<u8>) {
    if let Some(reply) = bridge.answer(line).await {
        print_line(reply);
    }
}

async fn print_notifications(bridge: Arc<McpBridge>) {
    loop {
        print_line(bridge.next_notification().await);
    }
}

fn print_problem(problem: &Error) {
    note(problem);
}
