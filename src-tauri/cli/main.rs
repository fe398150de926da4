//! `firedrill`, the command line. It links no GUI library.

mod arguments;
mod commands;
mod comparison_text;
mod edits;
mod exploration_text;
mod inspector_files;
mod json_text;
#[path = "../launch/mod.rs"]
mod launch;
mod output;
mod run_flags;
mod run_follower;
mod run_summary;
mod stdin;
mod storage_text;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};
use firedrill_control::{Error, Result, agent::WorldFinder};
use serde_json::json;
use tokio::runtime::Runtime;

use crate::{
    arguments::{Arguments, Command, command_name, current_folder, default_root},
    commands::{
        build, clean, compare, control, explore, gym, init, report, run, schema, serve, tool, world,
    },
    launch::terminal::OutputFormat,
    output::Output,
};

fn main() -> ExitCode {
    let matches = match arguments::read() {
        Ok(matches) => matches,
        Err(error) => return arguments::report_misuse(&error),
    };
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let output = Output {
        command: command_name(&matches),
        format: if arguments.json {
            OutputFormat::Json
        } else {
            OutputFormat::Text
        },
    };

    launch::process::prepare();
    let runtime = match start_runtime() {
        Ok(runtime) => runtime,
        Err(error) => return output.fail(&Error::io(format!("Cannot start: {error}."))),
    };
    let code = match runtime.block_on(execute(arguments, &output)) {
        Ok(code) => code,
        Err(error) => output.fail(&error),
    };

    // A read of stdin may still be waiting.
    runtime.shutdown_background();
    code
}

fn start_runtime() -> std::io::Result<Runtime> {
    let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get());
    // One core is left for the worlds' workers.
    let workers = (cores - 1).max(1);
    tokio::runtime::Builder::new_multi_thread()
        .worker_threads(workers)
        .enable_all()
        .build()
}

async fn execute(arguments: Arguments, output: &Output) -> Result<ExitCode> {
    let chosen_root = arguments.root;
    let root = chosen_root.clone().unwrap_or_else(default_root);
    match arguments.command {
        Command::Init(flags) => {
            // A new project is made here, even inside another.
            let root = chosen_root.unwrap_or_else(current_folder);
            init::run(root, flags, output).await
        }
        Command::Serve(flags) => serve::run(root, flags, output).await,
        Command::World(flags) => {
            let finder = WorldFinder {
                root,
                is_root_chosen: chosen_root.is_some(),
                world_id: flags.world,
            };
            world::run(finder, flags.command, output).await
        }
        Command::Run(flags) => run::run(root, flags, output).await,
        Command::Explore(flags) => explore::run(root, flags, output).await,
        Command::Gym(flags) => gym::run(root, flags, output).await,
        Command::Compare(flags) => compare::run(root, flags, output).await,
        Command::Report(command) => report::run(root, command, output).await,
        Command::Tool(command) => tool::run(root, command, output).await,
        Command::Validate => build::validate(root, output).await,
        Command::Build => build::build(root, output).await,
        Command::Clean(flags) => clean::run(root, flags, output).await,
        Command::Schema(flags) => schema::run(flags, output).await,
        Command::Control => control::run().await,
        Command::Completions { shell } => print_completions(shell, output),
    }
}

fn print_completions(shell: clap_complete::Shell, output: &Output) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "firedrill", &mut script);
    let script = String::from_utf8_lossy(&script);
    output.succeed(json!({"script": script}), script.trim_end())
}
