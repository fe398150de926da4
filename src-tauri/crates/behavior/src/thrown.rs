//! What behavior threw, with its stack in the author's own files and lines.

use std::fmt;

use firedrill_model::{Build, CallError, shorten};
use rquickjs::{Coerced, Function, Value as Js};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{convert, loader};

pub(crate) const REFUSAL_KEY: &str = "__firedrillRefusal";
const MAX_FRAMES: usize = 20;
const MAX_MESSAGE_CHARACTERS: usize = 2000;

/// Why behavior gave no value.
#[derive(Debug)]
pub enum Thrown {
    Failure(Box<Failure>),
    /// The world refused an effect, and behavior did not catch that.
    Refused {
        error: Box<CallError>,
        stack: String,
    },
    Crash(Crash),
    /// The result is not JSON; the text is a clause that says where.
    NotJson(String),
    Async,
    TimedOut {
        stack: String,
    },
}

/// A `ToolFailure`.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Failure {
    pub code: String,
    pub message: String,
    pub retryable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<Value>,
    pub keep_writes: bool,
    #[serde(skip)]
    pub stack: String,
}

#[derive(Debug)]
pub struct Crash {
    pub name: String,
    pub message: String,
    /// In the author's own files and lines.
    pub stack: String,
}

pub(crate) struct SourceLine<'a> {
    pub path: &'a str,
    pub line: usize,
}

impl Crash {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            name: "Error".into(),
            message: message.into(),
            stack: String::new(),
        }
    }

    /// Of the innermost frame, which reads `at FUNCTION (PATH:LINE)`.
    pub(crate) fn source_line(&self) -> Option<SourceLine<'_>> {
        let frame = self.stack.lines().next()?;
        let (_, location) = frame.strip_suffix(')')?.split_once(" (")?;
        let (path, line) = location.rsplit_once(':')?;
        Some(SourceLine {
            path,
            line: line.parse().ok()?,
        })
    }
}

impl From<Box<CallError>> for Thrown {
    fn from(error: Box<CallError>) -> Self {
        Self::Refused {
            error,
            stack: String::new(),
        }
    }
}

impl Thrown {
    /// `as_failure` gives the fields of a `ToolFailure`, and no object for anything else.
    pub(crate) fn classify<'js>(
        thrown: &Js<'js>,
        as_failure: &Function<'js>,
        build: &Build,
    ) -> Self {
        let engine_stack = text_field(thrown, "stack").unwrap_or_default();
        let stack = authored_stack(&engine_stack, build);

        if let Some(refusal) = text_field(thrown, REFUSAL_KEY)
            && let Ok(error) = serde_json::from_str::<Box<CallError>>(&refusal)
        {
            return Self::Refused { error, stack };
        }

        let fields = as_failure.call::<_, Js>((thrown.clone(),));
        if let Ok(fields) = fields
            && fields.is_object()
        {
            return Self::from_failure(&fields, stack);
        }

        let message = shorten(&message_of(thrown), MAX_MESSAGE_CHARACTERS);
        let name = text_field(thrown, "name").unwrap_or_else(|| "Error".into());
        Self::Crash(Crash {
            name,
            message,
            stack,
        })
    }

    fn from_failure(fields: &Js<'_>, stack: String) -> Self {
        if let Ok(fields) = convert::to_json(fields)
            && let Ok(failure) = serde_json::from_value::<Failure>(fields)
        {
            return Self::Failure(Box::new(Failure { stack, ..failure }));
        }
        Self::Crash(Crash {
            stack,
            ..Crash::new("A failure's details must be JSON.")
        })
    }

    pub fn stack(&self) -> Option<&str> {
        let stack = match self {
            Self::Failure(failure) => &failure.stack,
            Self::Refused { stack, .. }
            | Self::Crash(Crash { stack, .. })
            | Self::TimedOut { stack } => stack,
            Self::NotJson(_) | Self::Async => return None,
        };
        if stack.is_empty() {
            None
        } else {
            Some(stack.as_str())
        }
    }
}

impl fmt::Display for Thrown {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Failure(failure) => write!(out, "{}: {}", failure.code, failure.message),
            Self::Refused { error, .. } => out.write_str(&error.message),
            Self::Crash(crash) => {
                write!(out, "{}: {}", crash.name, crash.message)?;
                if let Some(SourceLine { path, line }) = crash.source_line() {
                    write!(out, " ({path}:{line})")?;
                }
                Ok(())
            }
            Self::NotJson(clause) => write!(out, "The result cannot be used: {clause}."),
            Self::Async => {
                out.write_str("Behavior must be synchronous, but it returned a promise.")
            }
            Self::TimedOut { .. } => out.write_str("Behavior was stopped after 5 seconds."),
        }
    }
}

fn text_field(thrown: &Js<'_>, name: &str) -> Option<String> {
    let field: rquickjs::String<'_> = thrown.as_object()?.get(name).ok()?;
    convert::to_text(&field).ok()
}

/// Anything can be thrown, not only an error.
fn message_of(thrown: &Js<'_>) -> String {
    if let Some(message) = text_field(thrown, "message") {
        return message;
    }
    match thrown.get::<Coerced<String>>() {
        Ok(Coerced(text)) => text,
        Err(_) => String::new(),
    }
}

/// Keeps the frames that are behavior, with their source lines.
fn authored_stack(stack: &str, build: &Build) -> String {
    let frames: Vec<String> = stack
        .lines()
        .filter_map(|frame| authored_frame(frame, build))
        .take(MAX_FRAMES)
        .collect();
    frames.join("\n")
}

/// `frame` reads `at pay (bank|bank/behavior.ts:12:5)`, or has only the location.
fn authored_frame(frame: &str, build: &Build) -> Option<String> {
    let frame = frame.trim().strip_prefix("at ")?;
    let (function, location) = frame
        .strip_suffix(')')
        .and_then(|frame| frame.split_once(" ("))
        .unwrap_or(("<module>", frame));
    let (location, column) = location.rsplit_once(':')?;
    let (module_name, line) = location.rsplit_once(':')?;
    let (_, path) = module_name.split_once('|')?;

    let module = loader::find(build, module_name)?;
    let line = module.source_line(line.parse().ok()?, column.parse().ok()?);
    Some(format!("at {function} ({path}:{line})"))
}
