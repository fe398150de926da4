use std::{io::Write, process::ExitCode};

use firedrill_control::{Code, Error, Result, internal::model::Diagnostic};
use serde_json::{Value, json};

use crate::launch::{printable, say};

/// Prints a command's result for a person or, with `--json`, for a program.
pub struct Output {
    pub command: String,
    pub json: bool,
}

/// Writes a line to stderr.
pub fn note(line: impl std::fmt::Display) {
    _ = writeln!(std::io::stderr().lock(), "{}", printable(&line.to_string()));
}

pub fn warn(warnings: &[Diagnostic]) {
    warnings.iter().for_each(note);
}

pub fn exit_code(is_success: bool) -> ExitCode {
    if is_success {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

impl Output {
    pub fn print(&self, status: &str, fields: Value, text: impl AsRef<str>) {
        if self.json {
            let mut line = json!({"schemaVersion": 1, "command": self.command, "status": status});
            fields
                .as_object()
                .into_iter()
                .flatten()
                .filter(|(key, _)| *key != "command")
                .for_each(|(key, value)| line[key] = value.clone());
            say(line);
        } else {
            say(printable(text.as_ref()));
        }
    }

    pub fn succeed(&self, fields: Value, text: impl AsRef<str>) -> Result<ExitCode> {
        self.print("success", fields, text);
        Ok(ExitCode::SUCCESS)
    }

    /// A wrong call exits with 2, and any other failure with 1.
    pub fn fail(&self, error: &Error) -> ExitCode {
        if self.json {
            self.print(
                "failed",
                json!({"error": {"code": error.code, "message": error.message}, "diagnostics": error.diagnostics}),
                "",
            );
        } else {
            warn(&error.diagnostics);
            note(format_args!("error: {}", error.message));
        }
        ExitCode::from(
            if matches!(
                error.code,
                Code::Invalid | Code::NotFound | Code::ActorRequired
            ) {
                2
            } else {
                1
            },
        )
    }
}
