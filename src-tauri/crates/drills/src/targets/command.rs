//! `command` targets: any program, with only the variables that the target names.

use std::path::Path;

use firedrill_model::{
    Environment,
    source::{Target, TargetKind},
};
use tokio::process::Command;

use super::{
    code::{TargetCode, path_not_found},
    context::TargetCall,
    environment,
    output::{TargetOutput, read_output},
    process,
};
use crate::results::TargetError;

const INHERITED_VARIABLES: &[&str] = if cfg!(windows) {
    &["PATH", "PATHEXT", "SystemRoot", "ComSpec", "TEMP", "TMP"]
} else {
    &["PATH"]
};

const HOME_HINT: &str = "A command gets only PATH and its bindings. If it needs HOME for a login, \
    or a key, pass that with `environmentFromHost: { HOME: HOME }`.";

pub(super) struct CommandTarget<'a> {
    pub executable: &'a str,
    pub arguments: &'a [String],
    /// Relative to the project.
    pub working_directory: &'a str,
    pub environment_from_host: &'a Environment,
}

impl CommandTarget<'_> {
    pub async fn run(&self, root: &Path, call: &TargetCall, stderr: &mut String) -> TargetOutput {
        let command = self.command(root, call)?;
        let exited = process::run(command, root, call, stderr).await?;
        if exited.status.success() {
            return read_output(&exited.stdout);
        }
        let cause = process::error_line(stderr);
        let message = format!("The command ended with {}. {cause}", exited.status);
        Err(TargetCode::CommandFailed.error(message.trim_end()))
    }

    fn command(&self, root: &Path, call: &TargetCall) -> Result<Command, TargetError> {
        let folder = root.join(self.working_directory);
        if !folder.is_dir() {
            return Err(path_not_found("workingDirectory", self.working_directory));
        }
        let mut command = if self.executable.contains(['/', '\\']) {
            Command::new(folder.join(self.executable))
        } else {
            Command::new(self.executable)
        };
        command.args(self.arguments).current_dir(folder);

        command.env_clear();
        for name in INHERITED_VARIABLES {
            if let Some(value) = std::env::var_os(name) {
                command.env(name, value);
            }
        }
        command.envs(environment::from_host(self.environment_from_host)?);
        command.envs(call.intercepting_variables());
        command.envs(&call.invocation.binding_environment);
        Ok(command)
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
    match TargetCode::of(error)? {
        TargetCode::CommandStartFailed => versioned_name_hint(executable),
        TargetCode::CommandFailed if !environment_from_host.contains_key("HOME") => {
            Some(HOME_HINT.into())
        }
        _ => None,
    }
}

/// Many systems have a program only under its version's name.
fn versioned_name_hint(executable: &str) -> Option<String> {
    let versioned = format!("{executable}3");
    let path = std::env::var_os("PATH")?;
    let is_on_path = std::env::split_paths(&path).any(|folder| folder.join(&versioned).is_file());
    if !is_on_path {
        return None;
    }
    Some(format!(
        "This machine has `{versioned}`. Make that the target's `executable`."
    ))
}
