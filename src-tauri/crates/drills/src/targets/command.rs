//! `command` and `module` targets: a child process, with the invocation on its stdin.

use std::{
    path::Path,
    process::{ExitStatus, Stdio},
    time::Duration,
};

use firedrill_listeners::Binding;
use firedrill_model::{
    hide_if_secret, json, redact,
    source::{Protocol, Target, TargetKind},
};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWriteExt},
    process::Command,
};

use super::{
    Ended, Invocation, MAX_OUTPUT_BYTES, NO_RESOURCES, Stop, failure, from_host, output_too_large,
    process_tree::ProcessTree, read_output,
};
use crate::{TargetError, attempt::AttemptState};

const MAX_STDERR_BYTES: usize = 64 << 10;
/// Between asking a process to end and ending it; also the wait for the last of its output.
const GRACE: Duration = Duration::from_millis(300);
const INHERITED: &[&str] = if cfg!(windows) {
    &["PATH", "PATHEXT", "SystemRoot", "ComSpec", "TEMP", "TMP"]
} else {
    &["PATH"]
};

pub(super) async fn run(
    state: &AttemptState<'_>,
    target: &Target,
    invocation: &Invocation,
    binding: &Binding,
    stop: &Stop,
    stderr: &mut String,
) -> Ended {
    let root = &state.run.options.root;
    let missing = |what: &str, path: &str| {
        failure(
            "PATH_NOT_FOUND",
            format!("The target's {what} `{path}` does not exist."),
        )
    };
    match &target.kind {
        TargetKind::Command {
            executable,
            arguments,
            working_directory,
            environment_from_host,
        } => {
            let written = working_directory.as_deref().unwrap_or(".");
            let folder = Some(root.join(written))
                .filter(|folder| folder.is_dir())
                .ok_or_else(|| missing("workingDirectory", written))?;
            let mut command = Command::new(if executable.contains(['/', '\\']) {
                folder.join(executable)
            } else {
                executable.into()
            });
            command.args(arguments).current_dir(folder).env_clear();
            command.envs(
                INHERITED
                    .iter()
                    .filter_map(|name| Some((name, std::env::var_os(name)?))),
            );
            command
                .envs(from_host(environment_from_host)?)
                .envs(&invocation.binding_environment);
            let (status, stdout) = supervise(command, root, invocation, stop, stderr).await?;
            if status.success() {
                read_output(&stdout)
            } else {
                Err(failure(
                    "COMMAND_FAILED",
                    format!("The command ended with {status}. {}", gist(stderr)).trim_end(),
                ))
            }
        }
        TargetKind::Module { module, export } => {
            let path = Some(root.join(module))
                .filter(|path| path.is_file())
                .ok_or_else(|| missing("module", module))?;
            let list = tempfile::NamedTempFile::new().map_err(|error| {
                failure(
                    "COMMAND_START_FAILED",
                    format!("Cannot make a scratch file: {error}."),
                )
            })?;
            // A module gets the whole environment.
            for (name, value) in std::env::vars_os() {
                hide_if_secret(&[&name.to_string_lossy()], &value.to_string_lossy());
            }
            let mut command = Command::new("node");
            command
                .args([
                    "--input-type=module",
                    "-e",
                    include_str!("../../assets/module-runner.mjs"),
                    "--",
                ])
                .arg(path);
            command
                .arg(export.as_deref().unwrap_or("default"))
                .current_dir(root);
            command
                .env("FIREDRILL_CAPTURE_LIST", list.path())
                .env("FIREDRILL_CAPTURE", json::text(&state.captures.options));
            command.envs(
                Protocol::Direct
                    .variables()
                    .iter()
                    .filter_map(|name| binding.environment.get_key_value(name)),
            );
            let (status, stdout) = supervise(command, root, invocation, stop, stderr).await?;
            let requests = std::fs::read_to_string(list.path()).unwrap_or_default();
            let captured = requests
                .lines()
                .filter_map(|line| serde_json::from_str(line).ok())
                .try_for_each(|request| state.captures.add(request).map(drop));
            match status.code() {
                Some(0) => captured
                    .map_err(|error| failure("EXECUTION_FAILED", error.message))
                    .and_then(|()| read_output(&stdout)),
                Some(3) => Err(failure("EXPORT_NOT_CALLABLE", gist(stderr))),
                Some(4) => Err(failure("INVALID_OUTPUT", gist(stderr))),
                _ => Err(failure(
                    "EXECUTION_FAILED",
                    format!("The module failed. {}", gist(stderr)).trim_end(),
                )),
            }
        }
        _ => Ok(None),
    }
}

/// What commonly lies behind a command that does not start, or that fails.
pub(super) fn hint(target: &Target, error: &TargetError) -> Option<String> {
    let TargetKind::Command {
        executable,
        environment_from_host,
        ..
    } = &target.kind
    else {
        return None;
    };
    match error.code.as_str() {
        "target.COMMAND_START_FAILED" => {
            // Many systems have a program only under its version's name.
            let versioned = format!("{executable}3");
            let is_on_path =
                std::env::split_paths(&std::env::var_os("PATH")?).any(|folder| folder.join(&versioned).is_file());
            is_on_path.then(|| format!("This machine has `{versioned}`. Make that the target's `executable`."))
        }
        "target.COMMAND_FAILED" if !environment_from_host.contains_key("HOME") => Some(
            "A command gets only PATH and its bindings. If it needs HOME for a login, or a key, pass that with \
             `environmentFromHost: { HOME: HOME }`."
                .into(),
        ),
        _ => None,
    }
}

/// Runs the process until it exits or is stopped, then ends all that it started.
async fn supervise(
    mut command: Command,
    root: &Path,
    invocation: &Invocation,
    stop: &Stop,
    stderr: &mut String,
) -> Result<(ExitStatus, Vec<u8>), TargetError> {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let program = command
        .as_std()
        .get_program()
        .to_string_lossy()
        .into_owned();
    let cannot_run = |error: std::io::Error| {
        let message = format!("Cannot run `{program}`: {error}.");
        match is_out_of_resources(&error) {
            true => TargetError {
                code: NO_RESOURCES.into(),
                message,
            },
            false => failure("COMMAND_START_FAILED", message),
        }
    };
    let (mut child, mut tree) = ProcessTree::spawn(&mut command, root).map_err(cannot_run)?;
    let (stdin, out_pipe, error_pipe) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let (mut out, mut errors) = (Vec::new(), Vec::new());
    let status = {
        let feed = async {
            // A target need not read its invocation.
            if let Some(mut stdin) = stdin {
                _ = stdin
                    .write_all(format!("{}\n", json::text(invocation)).as_bytes())
                    .await;
            }
        };
        let flooded = tokio::sync::Notify::new();
        let output = async {
            if let Some(pipe) = out_pipe
                && pipe
                    .take(MAX_OUTPUT_BYTES as u64 + 1)
                    .read_to_end(&mut out)
                    .await
                    .is_ok_and(|read| read > MAX_OUTPUT_BYTES)
            {
                flooded.notify_one();
            }
        };
        let pipes = async { tokio::join!(feed, output, read_tail(error_pipe, &mut errors)) };
        let mut pipes = std::pin::pin!(futures_util::future::maybe_done(pipes));
        let ending = async {
            let status = tokio::select! {
                status = child.wait() => Some(status),
                () = flooded.notified() => None,
                _ = stop.stopped() => {
                    tree.ask_to_end();
                    tokio::time::timeout(GRACE, child.wait()).await.ok()
                }
            };
            drop(tree);
            match status {
                Some(status) => status,
                None => child.wait().await,
            }
        };
        let mut ending = std::pin::pin!(ending);
        let status = tokio::select! {
            status = &mut ending => status,
            () = &mut pipes => ending.await,
        };
        _ = tokio::time::timeout(GRACE, pipes).await;
        status
    };
    let text = String::from_utf8_lossy(&errors);
    let text = redact(&text);
    *stderr = text[text.floor_char_boundary(text.len().saturating_sub(MAX_STDERR_BYTES))..].into();
    if out.len() > MAX_OUTPUT_BYTES {
        return Err(output_too_large());
    }
    Ok((status.map_err(cannot_run)?, out))
}

fn is_out_of_resources(error: &std::io::Error) -> bool {
    #[cfg(unix)]
    if let Some(rustix::io::Errno::MFILE | rustix::io::Errno::NFILE) =
        rustix::io::Errno::from_io_error(error)
    {
        return true;
    }
    matches!(
        error.kind(),
        std::io::ErrorKind::OutOfMemory | std::io::ErrorKind::WouldBlock
    )
}

/// Reads to the end, so that the child never blocks, but keeps only the last part.
async fn read_tail(pipe: Option<impl AsyncRead + Unpin>, kept: &mut Vec<u8>) {
    let Some(mut pipe) = pipe else { return };
    while pipe.read_buf(kept).await.is_ok_and(|read| read > 0) {
        if kept.len() > 4 * MAX_STDERR_BYTES {
            kept.drain(..kept.len() - 2 * MAX_STDERR_BYTES);
        }
    }
}

/// The line of a crash that says what went wrong, which in Node is not the last.
fn gist(stderr: &str) -> &str {
    let names_error = |line: &&str| {
        let first_word = line.split([':', ' ']).next().unwrap_or_default();
        ["Error", "Exception", "error", "panic"]
            .iter()
            .any(|ending| first_word.ends_with(ending))
    };
    let lines = || {
        stderr
            .lines()
            .rev()
            .filter(|line| !line.trim().is_empty() && !line.starts_with("Node.js v"))
    };
    lines()
        .find(names_error)
        .or(lines().next())
        .unwrap_or_default()
}
