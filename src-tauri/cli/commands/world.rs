//! `firedrill world`: commands that reach a running world, as its actor or as its operator.

use std::process::ExitCode;

use firedrill_control::{
    Error, Operator, Result,
    agent::{WorldClient, WorldFinder},
    transport,
};
use serde_json::{Value, json};

use super::{
    world_activity, world_changes, world_env, world_exec, world_list, world_mcp, world_state,
};
use crate::{
    json_text::{items, text},
    output::{Output, exit_code},
};

#[derive(clap::Args)]
#[command(arg_required_else_help = true)]
pub struct Flags {
    /// Use this running world; needed when the project has several
    #[arg(long, global = true, value_name = "ID")]
    pub world: Option<String>,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the kept worlds, for `serve --resume ID`
    List,
    /// List the Tools and their operations
    Tools,
    /// Call an operation; the exit code is 1 unless it succeeds
    Call {
        tool: String,
        operation: String,
        /// The arguments, as a JSON object
        #[arg(long, value_name = "JSON", default_value = "{}")]
        input: String,
        /// Makes a repeat of this call a replay
        #[arg(long, value_name = "KEY")]
        idempotency_key: Option<String>,
    },
    /// Print the connection values, quoted for a shell or a file
    Env(world_env::Flags),
    /// Run an unchanged agent against the world, and exit as it does
    Exec(world_exec::Flags),
    /// Be a stdio MCP server that forwards to the running world
    Mcp(world_mcp::Flags),
    /// Show what has happened in the world
    Activity(world_activity::Flags),
    /// Show the world's rows
    State(world_state::Flags),
    /// Put the world back as it began; what it holds now stays as a branch
    Reset(world_changes::ResetFlags),
    /// List the faults, or turn one on or off
    Fault(world_changes::FaultFlags),
    /// Show the world's clock, or move it on
    Clock {
        #[command(subcommand)]
        movement: Option<world_changes::Movement>,
    },
}

pub async fn run(finder: WorldFinder, command: Command, output: &Output) -> Result<ExitCode> {
    match command {
        Command::List => world_list::run(finder.root, output).await,
        Command::Tools => {
            let tools = WorldClient::connect(&finder).await?.tools().await?;
            output.succeed(json!({"tools": tools}), tools_text(&tools))
        }
        Command::Call {
            tool,
            operation,
            input,
            idempotency_key,
        } => {
            let arguments = read_arguments(&operation, &input)?;
            let client = WorldClient::connect(&finder).await?;
            let key = idempotency_key.as_deref();
            let result = client.call(&tool, &operation, &arguments, key).await?;
            Ok(print_call(result, output))
        }
        Command::Env(flags) => world_env::print(&finder, flags, output).await,
        Command::Exec(flags) => world_exec::run(&finder, flags).await,
        Command::Mcp(flags) => world_mcp::run(finder, flags).await,
        Command::Activity(flags) => {
            world_activity::run(operate(&finder).await?, flags, output).await
        }
        Command::State(flags) => world_state::run(operate(&finder).await?, flags, output).await,
        Command::Reset(flags) => world_changes::reset(operate(&finder).await?, flags, output).await,
        Command::Fault(flags) => world_changes::fault(operate(&finder).await?, flags, output).await,
        Command::Clock { movement } => {
            world_changes::clock(operate(&finder).await?, movement, output).await
        }
    }
}

/// An agent that has a shell and reads `--help` must not reset its own world, or read its rows.
async fn operate(finder: &WorldFinder) -> Result<Operator> {
    if finder.is_in_agent() {
        return Err(Error::invalid(
            "This command is the operator's. A program that `world exec` or a drill started has \
             only its actor's authority: use `world tools` and `world call`.",
        ));
    }
    Operator::connect(finder).await
}

fn tools_text(tools: &Value) -> String {
    let mut lines = Vec::new();
    for tool in items(tools) {
        let id = first_line(&tool["id"]);
        let version = first_line(&tool["version"]);
        lines.push(format!("{id} {version}"));

        for operation in items(&tool["operations"]) {
            let id = first_line(&operation["id"]);
            let description = first_line(&operation["description"]);
            lines.push(format!("  {id:<28} {description}"));
        }
    }
    lines.join("\n")
}

fn first_line(value: &Value) -> &str {
    text(value).lines().next().unwrap_or_default()
}

fn read_arguments(operation: &str, input: &str) -> Result<Value> {
    if operation.trim_start().starts_with('{') {
        return Err(Error::invalid(
            "The Tool, the operation and the JSON go apart: \
             firedrill world call TOOL OPERATION --input JSON",
        ));
    }

    let arguments = transport::parse_json(input.as_bytes())
        .map_err(|error| Error::invalid(format!("--input: {}", error.message)))?;
    if !arguments.is_object() {
        return Err(Error::invalid("--input must be a JSON object."));
    }
    Ok(arguments)
}

/// A person sees only the value of a call that succeeded, and the whole outcome of any other.
fn print_call(result: Value, output: &Output) -> ExitCode {
    let outcome = &result["outcome"];
    let is_success = outcome["status"] == "ok";
    if is_success {
        let text = format!("{:#}", outcome["value"]);
        output.print("success", result, text);
    } else {
        let text = format!("{outcome:#}");
        output.print("failed", result, text);
    }
    exit_code(is_success)
}
