//! The commands and global flags, and how a command line is read.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{
    ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand,
    error::{ContextKind, ErrorKind},
};
use firedrill_control::{Control, Error, api::RootParams, is_project, nearest_project};

use crate::{
    commands::{clean, compare, explore, gym, init, report, run, schema, serve, tool, world},
    launch::terminal::OutputFormat,
    output::Output,
};

const FIRST_STEPS: &str =
    "New here? Try: firedrill init --template support-desk && firedrill serve --actor agent";

/// A local world of fake, stateful Tools for watching and testing AI agents.
#[derive(Parser)]
#[command(name = "firedrill", version, arg_required_else_help = true)]
#[command(after_help = FIRST_STEPS)]
pub struct Arguments {
    /// The project's folder [default: the nearest with a firedrill.json]
    #[arg(long, global = true, value_name = "DIR", display_order = 100)]
    pub root: Option<PathBuf>,
    /// Print JSON, and nothing else, on stdout
    #[arg(long, global = true, display_order = 101)]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Make a project; no file is ever overwritten
    Init(init::Flags),
    /// Start the world, print how to connect, and open the inspector
    Serve(serve::Flags),
    /// Use the running world from a terminal, a script or an MCP client
    World(world::Flags),
    /// Run drills, and write their report; in a project, this is the default command
    Run(run::Flags),
    /// Find bugs that no drill tests: fail each call, plant instructions, and test the assertions
    Explore(explore::Flags),
    /// Serve the drills as episodes with a reward, by the OpenEnv protocol
    Gym(gym::Flags),
    /// Compare two runs, and exit with 1 if a drill has regressed
    Compare(compare::Flags),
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
    /// Show what .firedrill/ holds, and remove what you pick
    Clean(clean::Flags),
    /// Print or write the JSON Schemas of the source files
    Schema(schema::Flags),
    /// Speak JSON-RPC on stdin and stdout; the SDKs use this
    Control,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

pub fn read() -> Result<ArgMatches, clap::Error> {
    match Arguments::command().try_get_matches() {
        Ok(matches) => Ok(matches),
        Err(error) => read_as_run(&error).ok_or(error),
    }
}

/// In a project, `firedrill` and `firedrill DRILL` mean `firedrill run`, as in Firedrill 1.0.
fn read_as_run(error: &clap::Error) -> Option<ArgMatches> {
    let asks_for_help = matches!(
        error.kind(),
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion
    );
    if asks_for_help || names_a_command() {
        return None;
    }

    let mut words: Vec<OsString> = std::env::args_os().collect();
    let after_program_name = words.len().min(1);
    words.insert(after_program_name, "run".into());
    let matches = Arguments::command().try_get_matches_from(words).ok()?;
    let arguments = Arguments::from_arg_matches(&matches).ok()?;
    let Command::Run(flags) = arguments.command else {
        return None;
    };

    let root = arguments.root.unwrap_or_else(default_root);
    if !is_project(&root) {
        return None;
    }

    // A misspelt command keeps its own message, which suggests the right one.
    let resembles_command = error.get(ContextKind::SuggestedSubcommand).is_some();
    if resembles_command && !flags.drill.is_some_and(|id| has_drill(&root, &id)) {
        return None;
    }
    Some(matches)
}

fn names_a_command() -> bool {
    let lenient = Arguments::command().ignore_errors(true).try_get_matches();
    lenient.is_ok_and(|matches| matches.subcommand().is_some())
}

/// The command's own runtime starts only once the command is known.
fn has_drill(root: &Path, id: &str) -> bool {
    let Ok(runtime) = tokio::runtime::Builder::new_current_thread().build() else {
        return false;
    };
    let params = RootParams { root: root.into() };
    let validated = runtime.block_on(Control::new().project_validate(params));
    validated.is_ok_and(|project| project.drill_ids.iter().any(|known| known == id))
}

/// Prints help or the error as clap does, unless the caller wants JSON.
pub fn report_misuse(error: &clap::Error) -> ExitCode {
    let wants_json = std::env::args_os()
        .take_while(|word| word != "--")
        .any(|word| word == "--json");
    if !error.use_stderr() || !wants_json {
        error.exit();
    }

    let text = error.to_string();
    let before_usage: Vec<&str> = text
        .lines()
        .take_while(|line| !line.starts_with("Usage:"))
        .collect();
    let message = before_usage.join("\n");
    let message = message.trim_start_matches("error: ").trim();

    let matches = Arguments::command().ignore_errors(true).get_matches();
    let output = Output {
        command: command_name(&matches),
        format: OutputFormat::Json,
    };
    output.fail(&Error::invalid(message))
}

/// Such as `tool.inspect`.
pub fn command_name(matches: &ArgMatches) -> String {
    let mut names = Vec::new();
    let mut level = matches;
    while let Some((name, inner)) = level.subcommand() {
        names.push(name);
        level = inner;
    }
    names.join(".")
}

pub fn current_folder() -> PathBuf {
    std::env::current_dir().unwrap_or(".".into())
}

/// The nearest project, or else the current folder.
pub fn default_root() -> PathBuf {
    let here = current_folder();
    nearest_project(&here).unwrap_or(&here).to_owned()
}
