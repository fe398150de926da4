//! `firedrill world`: commands that reach a running world as its actor, never as its operator.

use std::{ffi::OsString, process::ExitCode};

use firedrill_control::{
    Error, Result,
    agent::{WorldClient, WorldFinder},
    transport,
};
use serde_json::{Value, json};

use super::{world_env, world_list, world_mcp};
use crate::output::{Output, exit_code};

const ENV_FORMATS: [&str; 5] = ["sh", "fish", "powershell", "dotenv", "json"];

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
    Env {
        /// Print this recipe instead of the FIREDRILL_* variables; may be repeated
        #[arg(long, value_name = "TOOL/ID")]
        recipe: Vec<String>,
        #[arg(long, default_value = "sh", value_parser = ENV_FORMATS, ignore_case = true)]
        format: String,
    },
    /// Run a command with the connection values, and exit as it does
    Exec {
        /// Add this recipe's variables; may be repeated
        #[arg(long, value_name = "TOOL/ID")]
        recipe: Vec<String>,
        #[arg(required = true, trailing_var_arg = true)]
        command: Vec<OsString>,
    },
    /// Be a stdio MCP server that forwards to the running world
    Mcp(world_mcp::Flags),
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
        Command::Env { recipe, format } => {
            world_env::print(finder.binding()?, &recipe, &format, output).await
        }
        Command::Exec { recipe, command } => world_env::exec(&finder.binding()?, &recipe, &command),
        Command::Mcp(flags) => world_mcp::run(finder, flags).await,
    }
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

fn items(list: &Value) -> &[Value] {
    list.as_array().map(Vec::as_slice).unwrap_or_default()
}

fn first_line(text: &Value) -> &str {
    let text = text.as_str().unwrap_or_default();
    text.lines().next().unwrap_or_default()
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
