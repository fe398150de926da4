//! How a call ended, as callers and the journal see it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;
use ts_rs::TS;

use crate::{code::Code, json};

/// How a call ended: `value` when the status is `ok`, and otherwise `error`.
#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Outcome {
    pub status: Status,
    #[serde(default, deserialize_with = "present")]
    pub value: Option<Value>,
    pub error: Option<Box<CallError>>,
    pub meta: Option<Box<AnswerMeta>>,
}

/// What an imported API says beside an answer's body.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct AnswerMeta {
    /// If it is not the route's usual one.
    pub status: Option<u16>,
    pub headers: BTreeMap<String, String>,
}

/// Keeps a JSON `null` apart from a missing field.
pub fn present<'de, T: Deserialize<'de>, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Ok,
    Invalid,
    Denied,
    Unsupported,
    ToolError,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct CallError {
    pub schema_version: u32,
    pub code: String,
    #[ts(type = r#""tool" | "world" | "framework" | "target""#)]
    pub source: String,
    pub message: String,
    pub retryable: bool,
    pub issues: Vec<Issue>,
    pub correlation_id: String,
    pub details: Option<Value>,
}

/// One way in which a value misses its schema.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Issue {
    pub code: String,
    pub message: String,
    pub path: Vec<Value>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CallResult {
    pub schema_version: u32,
    pub call_id: String,
    pub correlation_id: String,
    pub outcome: Outcome,
}

/// What became of a call's idempotency key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Idempotency {
    NotRequested,
    Recorded,
    Replayed,
    NotRecorded,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum CallbackPhase {
    Queued,
    AttemptStarted,
    Delivered,
    RetryScheduled,
    Failed,
    Recovered,
}

impl Outcome {
    pub fn ok(value: Value) -> Self {
        Self {
            status: Status::Ok,
            value: Some(value),
            error: None,
            meta: None,
        }
    }

    pub fn failed(status: Status, error: CallError) -> Self {
        Self {
            status,
            value: None,
            error: Some(Box::new(error)),
            meta: None,
        }
    }

    pub fn with_meta(self, meta: AnswerMeta) -> Self {
        Self {
            meta: (meta != AnswerMeta::default()).then(|| Box::new(meta)),
            ..self
        }
    }

    pub fn error_code(&self) -> Option<&str> {
        self.error.as_ref().map(|error| error.code.as_str())
    }

    /// `None` also for an error that a Tool declares.
    pub fn own_code(&self) -> Option<Code> {
        self.error_code()?.parse().ok()
    }
}

impl CallError {
    /// `code` starts with its source, as in `tool.NOT_FOUND`.
    pub fn new(code: impl Into<String>, message: impl Into<String>) -> Self {
        let code = code.into();
        Self {
            schema_version: 1,
            source: code.split('.').next().unwrap_or_default().to_owned(),
            code,
            message: message.into(),
            retryable: false,
            issues: Vec::new(),
            correlation_id: String::new(),
            details: None,
        }
    }
}

impl Issue {
    /// The first few issues as one sentence.
    pub fn summary(issues: &[Self]) -> String {
        const SHOWN: usize = 5;
        let shown: Vec<String> = issues.iter().take(SHOWN).map(Self::with_path).collect();
        let more = if issues.len() > SHOWN {
            format!("; and {} more", issues.len() - SHOWN)
        } else {
            String::new()
        };
        format!("{}{more}.", shown.join("; "))
    }

    fn with_path(&self) -> String {
        let path = json::path_text(&self.path);
        if path.is_empty() {
            self.message.clone()
        } else {
            format!("`{path}`: {}", self.message)
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct ConsoleLine {
    pub level: String,
    pub text: String,
}

impl Status {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Invalid => "invalid",
            Self::Denied => "denied",
            Self::Unsupported => "unsupported",
            Self::ToolError => "tool_error",
        }
    }
}
