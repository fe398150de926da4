use firedrill_model::{Build, CallError, shorten};
use rquickjs::{Coerced, Function, Value as Js};
use serde::Deserialize;
use serde_json::Value;

use crate::{convert, loader};

pub(crate) const REFUSAL_KEY: &str = "__firedrillRefusal";
const MAX_FRAMES: usize = 20;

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
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Failure {
    pub code: String,
    pub message: String,
    pub retryable: bool,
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

impl Crash {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self {
            name: "Error".into(),
            message: message.into(),
            stack: String::new(),
        }
    }

    /// The file and line of the innermost frame.
    pub fn place(&self) -> Option<(&str, usize)> {
        let (path, line) = self
            .stack
            .lines()
            .next()?
            .split_once(" (")?
            .1
            .strip_suffix(')')?
            .rsplit_once(':')?;
        Some((path, line.parse().ok()?))
    }
}

impl Thrown {
    pub(crate) fn classify<'js>(
        thrown: &Js<'js>,
        as_failure: &Function<'js>,
        build: &Build,
    ) -> Self {
        let field = |name: &str| crate::convert::to_text(&thrown.as_object()?.get(name).ok()?).ok();
        let stack = authored_stack(&field("stack").unwrap_or_default(), build);
        if let Some(error) = field(REFUSAL_KEY).and_then(|error| serde_json::from_str(&error).ok())
        {
            return Self::Refused { error, stack };
        }
        if let Some(failure) = as_failure
            .call::<_, Js>((thrown.clone(),))
            .ok()
            .filter(Js::is_object)
        {
            return match convert::to_json(&failure)
                .ok()
                .and_then(|failure| serde_json::from_value(failure).ok())
            {
                Some(failure) => Self::Failure(Box::new(Failure { stack, ..failure })),
                None => Self::Crash(Crash {
                    stack,
                    ..Crash::new("A failure's details must be JSON.")
                }),
            };
        }
        let message =
            field("message").or_else(|| thrown.get::<Coerced<String>>().ok().map(|text| text.0));
        let message = shorten(&message.unwrap_or_default(), 2000);
        Self::Crash(Crash {
            name: field("name").unwrap_or_else(|| "Error".into()),
            message,
            stack,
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
        Some(stack.as_str()).filter(|stack| !stack.is_empty())
    }
}

impl std::fmt::Display for Thrown {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Failure(failure) => write!(out, "{}: {}", failure.code, failure.message),
            Self::Refused { error, .. } => out.write_str(&error.message),
            Self::Crash(crash) => {
                write!(out, "{}: {}", crash.name, crash.message)?;
                crash
                    .place()
                    .iter()
                    .try_for_each(|(path, line)| write!(out, " ({path}:{line})"))
            }
            Self::NotJson(clause) => write!(out, "The result cannot be used: {clause}."),
            Self::Async => {
                out.write_str("Behavior must be synchronous, but it returned a promise.")
            }
            Self::TimedOut { .. } => out.write_str("Behavior was stopped after 5 seconds."),
        }
    }
}

/// Keeps the frames that are behavior, such as `at pay (bank|bank/behavior.ts:12:5)`, with their source lines.
fn authored_stack(stack: &str, build: &Build) -> String {
    let frame = |frame: &str| {
        let frame = frame.trim().strip_prefix("at ")?;
        let (function, place) = frame
            .strip_suffix(')')
            .and_then(|frame| frame.split_once(" ("))
            .unwrap_or(("<module>", frame));
        let mut parts = place.rsplitn(3, ':');
        let (column, line, name) = (
            parts.next()?.parse().ok()?,
            parts.next()?.parse().ok()?,
            parts.next()?,
        );
        let line = loader::find(build, name)?.source_line(line, column);
        Some(format!(
            "at {function} ({}:{line})",
            name.split_once('|')?.1
        ))
    };
    stack
        .lines()
        .filter_map(frame)
        .take(MAX_FRAMES)
        .collect::<Vec<_>>()
        .join("\n")
}
