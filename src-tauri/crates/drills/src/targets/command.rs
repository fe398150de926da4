//! `command` targets: any program, with only the variables that the target names.

use firedrill_listeners::BASE_URL_VARIABLES;
use firedrill_model::{
    hide_if_secret, json,
    source::{CommandInput, CommandOutput, Program, Target, TargetKind},
};
use tokio::process::Command;

use super::{
    access::Access,
    code::{TargetCode, path_not_found},
    context::{TargetCall, TargetContext},
    environment,
    live_process::LiveProcess,
    output::{TargetOutput, read_output, read_text},
    process,
};
use crate::{agent::Stop, results::TargetError};

const INHERITED_VARIABLES: &[&str] = if cfg!(windows) {
    &["PATH", "PATHEXT", "SystemRoot", "ComSpec", "TEMP", "TMP"]
} else {
    &["PATH"]
};

const HOME_HINT: &str = "A command gets only PATH and its bindings. If it needs HOME for a login, \
    or a key, pass that with `environmentFromHost: { HOME: HOME }`.";

const LINE_HINT: &str = "A command that stays alive prints each answer on one line and flushes it \
    (in Python, `flush=True`), without waiting for the end of its stdin.";
const TEXT_HINT: &str = "If the command answers in plain text, give its target `output: text`.";

pub(super) struct CommandTarget<'a> {
    pub context: &'a TargetContext<'a>,
    pub program: &'a Program,
    pub access: &'a Access,
    pub output: CommandOutput,
}

impl CommandTarget<'_> {
    pub async fn run(
        &self,
        input: CommandInput,
        call: &TargetCall<'_>,
        stderr: &mut String,
    ) -> TargetOutput {
        let instruction = &call.invocation.instruction;
        let (argument, stdin) = match input {
            CommandInput::Json => (None, json::text(&call.invocation) + "\n"),
            CommandInput::Text => (None, format!("{instruction}\n")),
            CommandInput::Argument => (
                Some(as_argument(instruction, &self.program.arguments)),
                String::new(),
            ),
        };
        self.run_once(argument, &stdin, &call.stop, stderr).await
    }

    pub async fn run_once(
        &self,
        last_argument: Option<String>,
        stdin: &str,
        stop: &Stop,
        stderr: &mut String,
    ) -> TargetOutput {
        let mut command = self.command()?;
        command.args(last_argument);
        let started = process::start(command, &self.context.run.options.root, self.access)?;
        let exited = process::run(started, stdin, stop, stderr).await?;
        if exited.status.success() {
            return self.read(&exited.stdout);
        }
        // Many programs print their errors where they print their answers.
        let printed = read_text(&exited.stdout).filter(|_| stderr.trim().is_empty());
        let cause = process::error_line(printed.as_deref().unwrap_or(stderr));
        let message = format!("The command ended with {}. {cause}", exited.status);
        Err(TargetCode::CommandFailed.error(message.trim_end()))
    }

    /// Starts `process` if there is none yet.
    pub async fn ask_alive(
        &self,
        process: &mut Option<LiveProcess>,
        call: &TargetCall<'_>,
        stderr: &mut String,
    ) -> TargetOutput {
        let process = match process {
            Some(process) => process,
            None => {
                let root = &self.context.run.options.root;
                process.insert(LiveProcess::of(process::start(
                    self.command()?,
                    root,
                    self.access,
                )?))
            }
        };
        let question = json::text(&call.invocation) + "\n";
        self.read(&process.ask(&question, &call.stop, stderr).await?)
    }

    fn read(&self, printed: &[u8]) -> TargetOutput {
        match self.output {
            CommandOutput::Json => read_output(printed),
            CommandOutput::Text => Ok(read_text(printed).map(Into::into)),
        }
    }

    fn command(&self) -> Result<Command, TargetError> {
        let Program {
            executable,
            arguments,
            working_directory,
            environment_from_host,
        } = self.program;
        let working_directory = working_directory.as_deref().unwrap_or(".");
        let folder = self.context.run.options.root.join(working_directory);
        if !folder.is_dir() {
            return Err(path_not_found("workingDirectory", working_directory));
        }
        let mut command = if executable.contains(['/', '\\']) {
            Command::new(folder.join(executable))
        } else {
            Command::new(executable)
        };
        command.args(arguments).current_dir(folder);

        command.env_clear();
        for name in INHERITED_VARIABLES {
            if let Some(value) = std::env::var_os(name) {
                command.env(name, value);
            }
        }
        // Without these, the key for the user's own server would go to the vendor.
        for name in BASE_URL_VARIABLES {
            if let Ok(value) = std::env::var(name) {
                hide_if_secret(&[name], &value);
                command.env(name, value);
            }
        }
        let recording = self.context.recording.as_ref();
        command.envs(environment::from_host(environment_from_host, recording)?);
        command.envs(self.access.process_variables());
        command.envs(&self.access.binding_environment);
        Ok(command)
    }
}

/// The words may be a model's, and must never be read as an option.
fn as_argument(instruction: &str, earlier: &[String]) -> String {
    let has_ended_options = earlier.last().is_some_and(|argument| argument == "--");
    if instruction.starts_with('-') && !has_ended_options {
        format!(" {instruction}")
    } else {
        instruction.into()
    }
}

/// What commonly lies behind a command that does not start, or that fails.
pub(crate) fn hint(
    context: &TargetContext<'_>,
    target: &Target,
    error: &TargetError,
    is_first_turn: bool,
) -> Option<String> {
    let TargetKind::Command {
        program,
        output,
        stay_alive,
        ..
    } = &target.kind
    else {
        return None;
    };
    let has_reached_model = context
        .recording
        .as_ref()
        .is_some_and(|recording| recording.has_calls());
    let may_lack_login =
        is_first_turn && !has_reached_model && !program.environment_from_host.contains_key("HOME");
    match TargetCode::of(error)? {
        TargetCode::CommandStartFailed => versioned_name_hint(&program.executable),
        TargetCode::CommandFailed if may_lack_login => Some(HOME_HINT.into()),
        TargetCode::Timeout | TargetCode::InvalidOutput if *stay_alive && is_first_turn => {
            Some(LINE_HINT.into())
        }
        TargetCode::InvalidOutput if !stay_alive && *output == CommandOutput::Json => {
            Some(TEXT_HINT.into())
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
