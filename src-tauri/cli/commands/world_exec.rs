//! `firedrill world exec`, which runs an unchanged agent against the running world.

use std::{
    ffi::OsString,
    io::{self, IsTerminal},
    process::{Command, ExitCode},
};

use firedrill_control::{
    Error, Operator, Result,
    agent::{AGENT_VARIABLE, WorldFinder},
    api::InterceptParams,
};
use serde_json::json;

use super::world_env::{intercept, variables_of_recipes};
use crate::output::note;

#[derive(clap::Args)]
pub struct Flags {
    /// Add this recipe's variables; may be repeated
    #[arg(long, value_name = "TOOL/ID")]
    recipe: Vec<String>,
    /// Let the command reach this host, and no other outside the world; may be repeated
    #[arg(long, value_name = "NAME")]
    allow_host: Option<Vec<String>>,
    /// Run the command in a network namespace whose only way out is the proxy (Linux)
    #[arg(long)]
    isolate: bool,
    /// Journal each call to the model, with its prompt
    #[arg(long)]
    record_model: bool,
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

pub async fn run(finder: &WorldFinder, flags: Flags) -> Result<ExitCode> {
    let mut operator = Operator::connect(finder).await?;
    let params = InterceptParams {
        allow_hosts: flags.allow_host,
        record_model: Some(flags.record_model),
        isolated: Some(flags.isolate),
        ..InterceptParams::default()
    };
    let interception = intercept(&mut operator, params).await?;
    let binding = &operator.binding;
    if interception.hosts.is_empty() && flags.recipe.is_empty() && io::stderr().is_terminal() {
        note("No Tool of this world declares `hosts`, so requests to real hosts reach them.");
    }

    let program = &flags.command[0];
    let mut command = Command::new(program);
    command
        .args(&flags.command[1..])
        .envs(&interception.environment)
        .envs(variables_of_recipes(binding, &flags.recipe)?)
        .envs(&binding.environment)
        .env("FIREDRILL_TOOL_APPS", json!(binding.apps).to_string())
        .env(AGENT_VARIABLE, "1");
    drop(operator);

    let ended = if flags.isolate {
        run_isolated(command, &interception.local_ports).await
    } else {
        replace_process(command)
    };
    ended.map_err(|error| Error::io(format!("Cannot run `{}`: {error}.", program.display())))
}

/// Signals and the exit code are then the command's own.
#[cfg(unix)]
fn replace_process(mut command: Command) -> io::Result<ExitCode> {
    use std::os::unix::process::CommandExt;
    Err(command.exec())
}

#[cfg(not(unix))]
fn replace_process(mut command: Command) -> io::Result<ExitCode> {
    let status = command.status()?;
    std::process::exit(status.code().unwrap_or(1))
}

/// This process stays, as the command's only way to the world, and passes signals on to it.
#[cfg(target_os = "linux")]
async fn run_isolated(command: Command, ports: &[u16]) -> io::Result<ExitCode> {
    use std::os::unix::process::ExitStatusExt;

    use rustix::process::{Pid, Signal, kill_process, set_parent_process_death_signal};
    use tokio::signal::unix::{SignalKind, signal};

    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    let (mut child, _relay) =
        firedrill_control::spawn_isolated(&mut command.into(), ports, |command| {
            // SAFETY: it is one system call.
            unsafe {
                command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::KILL))?))
            };
            command.spawn()
        })?;

    let status = loop {
        let caught = tokio::select! {
            status = child.wait() => break status?,
            _ = interrupt.recv() => Signal::INT,
            _ = terminate.recv() => Signal::TERM,
            _ = hangup.recv() => Signal::HUP,
        };
        // A terminal sends Ctrl+C to the command too, and a second one often means "at once".
        let has_it_already = caught == Signal::INT && is_in_foreground();
        if !has_it_already && let Some(id) = child.id().and_then(|id| Pid::from_raw(id as i32)) {
            kill_process(id, caught)?;
        }
    };
    let code = status.code().or(status.signal().map(|signal| 128 + signal));
    Ok(ExitCode::from(code.unwrap_or(1) as u8))
}

#[cfg(target_os = "linux")]
fn is_in_foreground() -> bool {
    let Ok(terminal) = std::fs::File::open("/dev/tty") else {
        return false;
    };
    rustix::termios::tcgetpgrp(terminal) == Ok(rustix::process::getpgrp())
}

#[cfg(not(target_os = "linux"))]
async fn run_isolated(_: Command, _: &[u16]) -> io::Result<ExitCode> {
    Err(io::Error::other("isolation needs Linux"))
}
