//! A target's child process, with its input on stdin and bounded output.

use std::{
    io,
    path::Path,
    pin::pin,
    process::{ExitStatus, Stdio},
    time::Duration,
};

use firedrill_listeners::{Relay, spawn_isolated};
use firedrill_model::{Logged, redact, tail};
use futures_util::future::maybe_done;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    process::{Child, ChildStderr, ChildStdin, ChildStdout, Command},
    sync::Notify,
    time::timeout,
};

use super::{
    access::Access,
    code::TargetCode,
    output::{MAX_OUTPUT_BYTES, output_too_large},
    process_tree::ProcessTree,
};
use crate::{agent::Stop, results::TargetError};

const MAX_STDERR_BYTES: usize = 64 << 10;
/// Between asking a process to end and ending it; also the wait for the last of its output.
pub(super) const GRACE: Duration = Duration::from_millis(300);

pub(super) struct Exited {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
}

#[derive(Default)]
struct Printed {
    stdout: Vec<u8>,
    stderr: Vec<u8>,
}

/// All three of its pipes are ours.
pub(super) struct Started {
    pub child: Child,
    pub tree: ProcessTree,
    /// An isolated child's way out.
    pub relay: Option<Relay>,
}

pub(super) fn start(
    mut command: Command,
    root: &Path,
    access: &Access,
) -> Result<Started, TargetError> {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let spawn = |command: &mut Command| ProcessTree::spawn(command, root);
    let started = match access.interception.as_ref().filter(|_| access.is_isolated) {
        Some(interception) => spawn_isolated(&mut command, &interception.local_ports, spawn).map(
            |((child, tree), relay)| Started {
                child,
                tree,
                relay: Some(relay),
            },
        ),
        None => spawn(&mut command).map(|(child, tree)| Started {
            child,
            tree,
            relay: None,
        }),
    };
    started.map_err(|error| cannot_run(&command, &error))
}

/// Runs the process until it exits or is stopped, then ends all that it started.
/// `stderr` is filled whether or not there is an error.
pub(super) async fn run(
    started: Started,
    stdin: &str,
    stop: &Stop,
    stderr: &mut String,
) -> Result<Exited, TargetError> {
    let mut printed = Printed::default();
    let status = supervise(started.child, started.tree, stdin, stop, &mut printed).await;

    *stderr = redacted_tail(&printed.stderr);
    if printed.stdout.len() > MAX_OUTPUT_BYTES {
        return Err(output_too_large());
    }
    let lost =
        |error| TargetCode::CommandFailed.error(format!("Cannot wait for the process: {error}."));
    Ok(Exited {
        status: status.map_err(lost)?,
        stdout: printed.stdout,
    })
}

/// Serves the child's pipes while it waits for it, since a child blocks on a pipe that is full.
async fn supervise(
    mut child: Child,
    tree: ProcessTree,
    stdin: &str,
    stop: &Stop,
    printed: &mut Printed,
) -> io::Result<ExitStatus> {
    let too_much_output = Notify::new();
    let mut stderr_pipe = child.stderr.take();
    let writing = write_input(child.stdin.take(), stdin);
    let reading_stdout = read_stdout(child.stdout.take(), &mut printed.stdout, &too_much_output);
    let reading_stderr = read_stderr(stderr_pipe.as_mut(), &mut printed.stderr);
    let pipes = async { tokio::join!(writing, reading_stdout, reading_stderr) };

    let mut pipes = pin!(maybe_done(pipes));
    let mut exit = pin!(wait_for_exit(child, tree, stop, &too_much_output));
    let status = tokio::select! {
        status = &mut exit => status,
        () = &mut pipes => exit.await,
    };
    // A process that escaped the tree could keep a pipe open for ever.
    timeout(GRACE, pipes)
        .await
        .or_log("read the last of a target's output");
    status
}

async fn wait_for_exit(
    mut child: Child,
    mut tree: ProcessTree,
    stop: &Stop,
    too_much_output: &Notify,
) -> io::Result<ExitStatus> {
    let status = tokio::select! {
        status = child.wait() => Some(status),
        () = too_much_output.notified() => None,
        _ = stop.stopped() => {
            tree.ask_to_end();
            timeout(GRACE, child.wait()).await.ok()
        }
    };
    // Kills whatever still runs.
    drop(tree);
    match status {
        Some(status) => status,
        None => child.wait().await,
    }
}

async fn write_input(stdin: Option<ChildStdin>, input: &str) {
    let Some(mut stdin) = stdin else { return };
    // A target need not read its input, so a closed pipe is no error.
    _ = stdin.write_all(input.as_bytes()).await;
}

async fn read_stdout(pipe: Option<ChildStdout>, kept: &mut Vec<u8>, too_much_output: &Notify) {
    let Some(pipe) = pipe else { return };
    let mut limited = pipe.take(MAX_OUTPUT_BYTES as u64 + 1);
    limited
        .read_to_end(kept)
        .await
        .or_log("read a target's stdout");
    if kept.len() > MAX_OUTPUT_BYTES {
        too_much_output.notify_one();
    }
}

/// Reads to the end, so that the child never blocks, but keeps only the last part.
pub(super) async fn read_stderr(pipe: Option<&mut ChildStderr>, kept: &mut Vec<u8>) {
    let Some(pipe) = pipe else { return };
    loop {
        let bytes_read = pipe.read_buf(kept).await.or_log("read a target's stderr");
        if matches!(bytes_read, None | Some(0)) {
            return;
        }
        if kept.len() > 4 * MAX_STDERR_BYTES {
            kept.drain(..kept.len() - 2 * MAX_STDERR_BYTES);
        }
    }
}

pub(super) fn redacted_tail(stderr: &[u8]) -> String {
    tail(&redact(&String::from_utf8_lossy(stderr)), MAX_STDERR_BYTES).into()
}

fn cannot_run(command: &Command, error: &io::Error) -> TargetError {
    let code = if is_out_of_resources(error) {
        TargetCode::NoResources
    } else {
        TargetCode::CommandStartFailed
    };
    let program = command.as_std().get_program().to_string_lossy();
    code.error(format!("Cannot run `{program}`: {error}."))
}

fn is_out_of_resources(error: &io::Error) -> bool {
    #[cfg(unix)]
    {
        use rustix::io::Errno;
        if let Some(Errno::MFILE | Errno::NFILE) = Errno::from_io_error(error) {
            return true;
        }
    }
    matches!(
        error.kind(),
        io::ErrorKind::OutOfMemory | io::ErrorKind::WouldBlock | io::ErrorKind::Unsupported
    )
}

/// The line of a crash that says what went wrong, which in Node is not the last.
pub(super) fn error_line(stderr: &str) -> &str {
    let mut last_line = None;
    for line in stderr.lines().rev() {
        if line.trim().is_empty() || line.starts_with("Node.js v") {
            continue;
        }
        if names_error(line) {
            return line;
        }
        last_line.get_or_insert(line);
    }
    last_line.unwrap_or_default()
}

fn names_error(line: &str) -> bool {
    let first_word = line.split([':', ' ']).next().unwrap_or_default();
    ["Error", "Exception", "error", "panic"]
        .iter()
        .any(|ending| first_word.ends_with(ending))
        // As Node names a subclass.
        || line[first_word.len()..].starts_with(" [Error]:")
}
