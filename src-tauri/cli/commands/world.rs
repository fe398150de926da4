//! Commands that reach a running world as its actor. None has the operator's authority.

use std::{ffi::OsString, process::ExitCode, time::Duration};

use firedrill_control::{
    Code, Control, Error, Result,
    api::{Binding, EnvFormat, FormatParams, Protocol},
    internal::{
        client,
        model::{Environment, json},
    },
};
use serde_json::{Value, json};

use crate::{
    finder::{Endpoint, Finder, unreachable_world},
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
        #[arg(long, default_value = "sh", value_parser = ["sh", "fish", "powershell", "dotenv", "json"], ignore_case = true)]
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
    Mcp(super::world_mcp::Flags),
}

pub async fn run(finder: Finder, command: Command, output: &Output) -> Result<ExitCode> {
    match command {
        Command::Tools => {
            let tools = request(&finder, "GET", "/v1/tools", String::new()).await?["tools"].take();
            let text = |value: &Value| {
                value
                    .as_str()
                    .unwrap_or_default()
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .to_owned()
            };
            let lines = tools.as_array().into_iter().flatten().flat_map(|tool| {
                let operations = tool["operations"].as_array().into_iter().flatten();
                let operations = operations.map(|operation| {
                    format!(
                        "  {:<28} {}",
                        text(&operation["id"]),
                        text(&operation["description"])
                    )
                });
                [format!("{} {}", text(&tool["id"]), text(&tool["version"]))]
                    .into_iter()
                    .chain(operations)
            });
            let listed = lines.collect::<Vec<_>>().join("\n");
            output.succeed(json!({"tools": tools}), listed)
        }
        Command::Call {
            tool,
            operation,
            input,
            idempotency_key,
        } => {
            if operation.trim_start().starts_with('{') {
                let usage = "firedrill world call TOOL OPERATION --input JSON";
                return Err(Error::invalid(format!(
                    "The Tool, the operation and the JSON go apart: {usage}"
                )));
            }
            let arguments = json::parse(input.as_bytes())
                .map_err(|why| Error::invalid(format!("--input: {why}")))?;
            if !arguments.is_object() {
                return Err(Error::invalid("--input must be a JSON object."));
            }
            let encode = |name: &str| {
                name.bytes()
                    .map(|byte| format!("%{byte:02X}"))
                    .collect::<String>()
            };
            let body = json!({"arguments": arguments, "idempotencyKey": idempotency_key});
            let result = request(
                &finder,
                "POST",
                &format!("/v1/operations/{}/{}", encode(&tool), encode(&operation)),
                body.to_string(),
            )
            .await?;
            let outcome = &result["outcome"];
            let is_ok = outcome["status"] == "ok";
            let text = json::pretty(if is_ok { &outcome["value"] } else { outcome });
            output.print(
                if is_ok { "success" } else { "failed" },
                result,
                text.trim_end(),
            );
            Ok(exit_code(is_ok))
        }
        Command::Env { recipe, format } => {
            let binding = finder.running_world()?.binding;
            let environment = if recipe.is_empty() {
                binding.environment
            } else {
                resolve(&binding, &recipe)?
            };
            let format: EnvFormat =
                serde_json::from_value(format.to_lowercase().into()).unwrap_or_default();
            let text = Control::new()
                .environment_format(FormatParams {
                    environment: environment.clone(),
                    format,
                })
                .await?
                .text;
            output.succeed(json!({"environment": environment}), text.trim_end())
        }
        Command::Exec { recipe, command } => {
            let binding = finder.running_world()?.binding;
            let mut child = std::process::Command::new(&command[0]);
            child
                .args(&command[1..])
                .envs(resolve(&binding, &recipe)?)
                .envs(&binding.environment)
                .env("FIREDRILL_TOOL_APPS", json::text(&binding.apps));
            become_child(child).map_err(|error| {
                Error::io(format!("Cannot run `{}`: {error}.", command[0].display()))
            })
        }
        Command::Mcp(flags) => super::world_mcp::run(finder, flags).await,
    }
}

/// Signals and the exit code are then the command's own.
#[cfg(unix)]
fn become_child(mut child: std::process::Command) -> std::io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(&mut child))
}

#[cfg(not(unix))]
fn become_child(mut child: std::process::Command) -> std::io::Result<ExitCode> {
    std::process::exit(child.status()?.code().unwrap_or(1))
}

fn resolve(binding: &Binding, recipes: &[String]) -> Result<Environment> {
    let known: Vec<_> = binding
        .connections
        .iter()
        .map(|one| {
            (
                format!("{}/{}", one.package_id, one.recipe.id),
                &one.recipe.environment,
            )
        })
        .collect();
    let mut set_by = std::collections::BTreeMap::new();
    for wanted in recipes {
        let (_, variables) =
            firedrill_control::internal::model::find("recipe", wanted, &known, |(name, _)| name)?;
        for (name, value) in *variables {
            if let Some((_, earlier)) = set_by
                .insert(name, (value, wanted))
                .filter(|(earlier, _)| *earlier != value)
            {
                return Err(Error::invalid(format!(
                    "The recipes {earlier} and {wanted} set {name} to different values. Use one of them."
                )));
            }
        }
    }
    Ok(set_by
        .into_iter()
        .map(|(name, (value, _))| (name.clone(), value.clone()))
        .collect())
}

async fn request(finder: &Finder, method: &str, path: &str, body: String) -> Result<Value> {
    let Endpoint { url, token, .. } = finder.endpoint(Protocol::Cli).await?;
    let bearer = format!("Bearer {token}");
    let headers = client::headers([
        ("authorization", bearer.as_str()),
        ("content-type", "application/json"),
        ("user-agent", "firedrill world"),
    ])
    .map_err(Error::invalid)?;
    let reply = client::send(
        method,
        &format!("{}{path}", url.trim_end_matches('/')),
        headers,
        body,
        Duration::from_secs(120),
    )
    .await
    .map_err(unreachable_world)?;
    let answer = json::parse(&reply.body).unwrap_or_default();
    if answer.get("outcome").or(answer.get("tools")).is_some() {
        return Ok(answer);
    }
    let said = ["error", "suggestion"].map(|field| answer[field].as_str().unwrap_or_default());
    Err(Error::new(
        Code::Refused,
        format!("The world answered {}. {}", reply.status, said.join(" ")).trim_end(),
    ))
}
