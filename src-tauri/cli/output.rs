//! Prints a command's result for a person or, with `--json`, for a program.

use std::{fmt::Display, io::Write, process::ExitCode};

use firedrill_control::{Code, Error, Result, api::Diagnostic};
use serde::Serialize;
use serde_json::{Value, json};

use crate::launch::terminal::{OutputFormat, print_line, printable};

pub struct Output {
    /// Such as `tool.inspect`.
    pub command: String,
    pub format: OutputFormat,
}

impl Output {
    pub fn is_json(&self) -> bool {
        self.format == OutputFormat::Json
    }

    /// `fields` is an object, for a program. `text` says the same to a person.
    pub fn print(&self, status: &str, fields: Value, text: impl AsRef<str>) {
        match self.format {
            OutputFormat::Text => print_line(printable(text.as_ref())),
            OutputFormat::Json => self.print_json(status, fields),
        }
    }

    pub fn succeed(&self, fields: Value, text: impl AsRef<str>) -> Result<ExitCode> {
        self.print("success", fields, text);
        Ok(ExitCode::SUCCESS)
    }

    /// A wrong call exits with 2, and any other failure with 1.
    pub fn fail(&self, error: &Error) -> ExitCode {
        if self.is_json() {
            let fields = json!({
                "error": {"code": error.code, "message": error.message},
                "diagnostics": error.diagnostics,
            });
            self.print_json("failed", fields);
        } else {
            warn(&error.diagnostics);
            note(format_args!("error: {}", error.message));
        }

        match error.code {
            Code::Invalid | Code::NotFound | Code::ActorRequired => ExitCode::from(2),
            _ => ExitCode::FAILURE,
        }
    }

    fn print_json(&self, status: &str, fields: Value) {
        let mut line = json!({"schemaVersion": 1, "command": self.command, "status": status});
        if let Value::Object(fields) = fields {
            for (key, value) in fields {
                // A run's result says `run`, whichever command prints it.
                if key != "command" {
                    line[key] = value;
                }
            }
        }
        print_line(line);
    }
}

/// Writes a line to stderr.
pub fn note(line: impl Display) {
    write_stderr(&(printable(&line.to_string()) + "\n"));
}

pub fn write_stderr(text: &str) {
    // The log goes to stderr too, so there is nowhere to report a failure.
    _ = std::io::stderr().write_all(text.as_bytes());
}

pub fn warn(warnings: &[Diagnostic]) {
    for warning in warnings {
        note(warning);
    }
}

pub fn exit_code(is_success: bool) -> ExitCode {
    if is_success {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

/// The word that a variant with no fields has in JSON, such as `passed`.
pub fn json_name(variant: impl Serialize) -> String {
    json!(variant).as_str().unwrap_or_default().to_owned()
}
