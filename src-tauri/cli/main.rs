//! `firedrill`, the command line. It links no GUI library.

mod commands;
mod drill_variables;
mod edits;
mod finder;
#[path = "../launch.rs"]
mod launch;
mod output;
mod run_summary;

use std::{ffi::OsString, path::PathBuf, process::ExitCode};

use clap::{
    CommandFactory, FromArgMatches, Parser, Subcommand,
    error::{ContextKind, ErrorKind},
};
use firedrill_control::{Error, Result, internal::compiler};

use crate::{commands::*, finder::Finder, output::Output};

/// A local world of fake, stateful Tools for watching and testing AI agents.
#[derive(Parser)]
#[command(name = "firedrill", version, arg_required_else_help = true)]
#[command(
    after_help = "New here? Try: firedrill init --template support-desk && firedrill serve --actor agent"
)]
struct Arguments {
    /// The project's folder [default: the nearest with a firedrill.json]
    #[arg(long, global = true, value_name = "DIR", display_order = 100)]
    root: Option<PathBuf>,
    /// Print JSON, and nothing else, on stdout
    #[arg(long, global = true, display_order = 101)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Make a project; no file is ever overwritten
    Init(init::Flags),
    /// Start the world, print how to connect, and open the inspector
    Serve(serve::Flags),
    /// Use the running world from a terminal, a script or an MCP client
    World(world::Flags),
    /// Run drills, and write their report; in a project, this is the default command
    Run(run::Flags),
    /// Verify or merge reports
    #[command(subcommand)]
    Report(report::Command),
    /// List, add, create, check and share Tools
    #[command(subcommand)]
    Tool(tool::Command),
    /// Check the source, without running or writing anything
    Validate,
    /// Check the source, and store its build under .firedrill/
    Build,
    /// Print or write the JSON Schemas of the source files
    Schema(schema::Flags),
    /// Speak JSON-RPC on stdin and stdout; the SDKs use this
    Control,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    let matches = match Arguments::command().try_get_matches().or_else(try_as_run) {
        Ok(matches) => matches,
        Err(error)
            if error.use_stderr()
                && std::env::args_os()
                    .take_while(|word| word != "--")
                    .any(|word| word == "--json") =>
        {
            let name = command_name(&Arguments::command().ignore_errors(true).get_matches());
            let message = error
                .to_string()
                .lines()
                .take_while(|line| !line.starts_with("Usage:"))
                .collect::<Vec<_>>()
                .join("\n");
            return Output {
                command: name,
                json: true,
            }
            .fail(&Error::invalid(
                message.trim_start_matches("error: ").trim(),
            ));
        }
        Err(error) => error.exit(),
    };
    let Arguments {
        root,
        json,
        command,
    } = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let output = Output {
        command: command_name(&matches),
        json,
    };
    launch::prepare_process();
    // One core is left for the world's thread.
    let workers = std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
    let runtime = match tokio::runtime::Builder::new_multi_thread()
        .worker_threads(workers)
        .enable_all()
        .build()
    {
        Ok(runtime) => runtime,
        Err(error) => return output.fail(&Error::io(format!("Cannot start: {error}."))),
    };
    let code = runtime
        .block_on(execute(command, root, &output))
        .unwrap_or_else(|error| output.fail(&error));
    // A read of stdin may still be waiting.
    runtime.shutdown_background();
    code
}

/// In a project, `firedrill` and `firedrill DRILL` mean `firedrill run`, as in Firedrill 1.0.
fn try_as_run(error: clap::Error) -> Result<clap::ArgMatches, clap::Error> {
    let asks_for_help = matches!(
        error.kind(),
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion
    );
    let names_command = Arguments::command()
        .ignore_errors(true)
        .try_get_matches()
        .is_ok_and(|matches| matches.subcommand().is_some());
    if asks_for_help || names_command {
        return Err(error);
    }
    let mut words: Vec<OsString> = std::env::args_os().collect();
    words.insert(1.min(words.len()), "run".into());
    let Ok(matches) = Arguments::command().try_get_matches_from(words) else {
        return Err(error);
    };
    let Ok(Arguments {
        root,
        command: Command::Run(flags),
        ..
    }) = Arguments::from_arg_matches(&matches)
    else {
        return Err(error);
    };
    let root = root.unwrap_or_else(nearest_project);
    // A misspelt command keeps its own message, which suggests the right one.
    let is_drill = |id: &String| {
        compiler::compile(&root).is_ok_and(|compiled| compiled.build.drill(id).is_ok())
    };
    let is_misspelt = error.get(ContextKind::SuggestedSubcommand).is_some()
        && !flags.drill.as_ref().is_some_and(is_drill);
    if root.join(compiler::PROJECT_FILE).is_file() && !is_misspelt {
        Ok(matches)
    } else {
        Err(error)
    }
}

fn nearest_project() -> PathBuf {
    let here = std::env::current_dir().unwrap_or(".".into());
    here.ancestors()
        .find(|folder| folder.join(compiler::PROJECT_FILE).is_file())
        .unwrap_or(&here)
        .to_owned()
}

/// Such as `tool.inspect`.
fn command_name(matches: &clap::ArgMatches) -> String {
    let levels = std::iter::successors(matches.subcommand(), |(_, inner)| inner.subcommand());
    levels.map(|(name, _)| name).collect::<Vec<_>>().join(".")
}

async fn execute(
    command: Command,
    chosen_root: Option<PathBuf>,
    output: &Output,
) -> Result<ExitCode> {
    let root = chosen_root.clone().unwrap_or_else(nearest_project);
    match command {
        Command::Init(flags) => {
            init::run(
                chosen_root
                    .or(std::env::current_dir().ok())
                    .unwrap_or(".".into()),
                flags,
                output,
            )
            .await
        }
        Command::Serve(flags) => serve::run(root, flags, output).await,
        Command::World(world::Flags { world, command }) => {
            world::run(
                Finder {
                    root,
                    is_root_chosen: chosen_root.is_some(),
                    world_id: world,
                },
                command,
                output,
            )
            .await
        }
        Command::Run(flags) => run::run(root, flags, output).await,
        Command::Report(command) => report::run(&root, command, output),
        Command::Tool(command) => tool::run(&root, command, output).await,
        Command::Validate => build::validate(&root, output),
        Command::Build => build::build(&root, output),
        Command::Schema(flags) => schema::run(flags, output),
        Command::Control => control::run().await,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "firedrill", &mut script);
            let script = String::from_utf8_lossy(&script);
            output.succeed(serde_json::json!({"script": script}), script.trim_end())
        }
    }
}
