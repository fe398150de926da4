//! `module` targets: a JavaScript module's export, called in Node by `assets/module-runner.mjs`.

use std::path::Path;

use firedrill_model::{Logged, hide_if_secret, json, source::Protocol};
use tempfile::NamedTempFile;
use tokio::process::Command;

use super::{
    access::Access,
    code::{TargetCode, path_not_found},
    context::{TargetCall, TargetContext},
    output::{TargetOutput, read_output},
    process,
};
use crate::{
    captures::{CaptureRequest, Captures},
    results::TargetError,
};

const RUNNER: &str = include_str!("../../assets/module-runner.mjs");
const EXIT_NOT_CALLABLE: i32 = 3;
const EXIT_INVALID_OUTPUT: i32 = 4;

pub(super) async fn run(
    context: &TargetContext<'_>,
    module: &str,
    export: &str,
    call: &TargetCall<'_>,
    stderr: &mut String,
) -> TargetOutput {
    let root = &context.run.options.root;
    let path = root.join(module);
    if !path.is_file() {
        return Err(path_not_found("module", module));
    }
    let capture_list = NamedTempFile::new().map_err(|error| {
        TargetCode::CommandStartFailed.error(format!("Cannot make a scratch file: {error}."))
    })?;

    let mut command = runner_command(&path, export, call.access);
    command
        .current_dir(root)
        .env("FIREDRILL_CAPTURE_LIST", capture_list.path())
        .env("FIREDRILL_CAPTURE", json::text(&context.captures.options));
    let started = process::start(command, root, call.access)?;
    let invocation = json::text(&call.invocation) + "\n";
    let exited = process::run(started, &invocation, &call.stop, stderr).await?;
    // A module that failed keeps its captures too, and its own error comes first.
    let captured = add_captures(&context.captures, capture_list.path());

    let cause = process::error_line(stderr);
    match exited.status.code() {
        Some(0) => {
            captured?;
            read_output(&exited.stdout)
        }
        Some(EXIT_NOT_CALLABLE) => Err(TargetCode::ExportNotCallable.error(cause)),
        Some(EXIT_INVALID_OUTPUT) => Err(TargetCode::InvalidOutput.error(cause)),
        _ => {
            let message = format!("The module failed. {cause}");
            Err(TargetCode::ExecutionFailed.error(message.trim_end()))
        }
    }
}

fn runner_command(module: &Path, export: &str, access: &Access) -> Command {
    // A module gets the whole environment.
    for (name, value) in std::env::vars_os() {
        hide_if_secret(&[&name.to_string_lossy()], &value.to_string_lossy());
    }
    let mut command = Command::new("node");
    command.args(["--input-type=module", "-e", RUNNER, "--"]);
    command.arg(module).arg(export);
    command.envs(access.process_variables());
    for name in Protocol::Direct.variables() {
        if let Some(value) = access.binding.environment.get(&name) {
            command.env(name, value);
        }
    }
    command
}

/// The runner writes one request a line to `list`.
fn add_captures(captures: &Captures, list: &Path) -> Result<(), TargetError> {
    let lines = std::fs::read_to_string(list).or_log("read a module's list of captures");
    for line in lines.unwrap_or_default().lines() {
        let request = serde_json::from_str::<CaptureRequest>(line);
        if let Some(request) = request.or_log("read a module's capture") {
            captures
                .add(request)
                .map_err(|error| TargetCode::ExecutionFailed.error(error.message))?;
        }
    }
    Ok(())
}
