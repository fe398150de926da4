//! The error of a request to the core.

use std::{fmt, io, path::Path};

use serde::Serialize;
use ts_rs::TS;

use crate::{code::Code, diagnostic::Diagnostic, near_miss::suggest, text::shorten};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request to the core failed. Programs match on `code`; people read `message`.
#[derive(Debug, Clone, Serialize, TS)]
#[ts(rename = "ControlError")]
pub struct Error {
    #[ts(type = "string")]
    pub code: Code,
    pub message: String,
    pub diagnostics: Vec<Diagnostic>,
    /// Set if the same request may succeed a little later.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub retryable: Option<bool>,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            diagnostics: Vec::new(),
            retryable: matches!(code, Code::Busy | Code::EpisodeLimitReached).then_some(true),
        }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::Invalid, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(Code::NotFound, message)
    }

    pub fn conflict(message: impl Into<String>) -> Self {
        Self::new(Code::Conflict, message)
    }

    pub fn io(message: impl Into<String>) -> Self {
        Self::new(Code::Io, message)
    }

    /// `name` is not one of `known`.
    pub fn unknown<S: AsRef<str>>(
        noun: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        let message = format!("There is no {noun} `{}`.", shorten(name, 200));
        match suggest(name, known) {
            Some(hint) => Self::not_found(format!("{message} {hint}")),
            None => Self::not_found(message),
        }
    }

    pub fn project(diagnostics: Vec<Diagnostic>) -> Self {
        let message = match diagnostics.iter().filter(|found| found.is_error()).count() {
            1 => "The project has 1 problem.".to_owned(),
            count => format!("The project has {count} problems."),
        };
        Self {
            diagnostics,
            ..Self::new(Code::ProjectInvalid, message)
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for diagnostic in &self.diagnostics {
            writeln!(out, "{diagnostic}")?;
        }
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Adds the action and the path to an I/O error.
pub trait At<T> {
    fn at(self, action: &str, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> At<T> for Result<T, E> {
    fn at(self, action: &str, path: &Path) -> Result<T> {
        self.map_err(|error| {
            let error: io::Error = error.into();
            Error::io(format!("Cannot {action} {}: {error}.", path.display()))
        })
    }
}
