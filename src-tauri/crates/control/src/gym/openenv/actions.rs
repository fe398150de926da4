//! What an agent can do in a session, and what it observes. Nothing here knows an assertion.

use firedrill_drills::Verdict;
use firedrill_listeners::{ToolSpec, read_arguments};
use firedrill_model::{CallError, Code, Issue, Outcome, Status, shorten};
use serde::Serialize;
use serde_json::{
    Map, Value, json,
    value::{RawValue, to_raw_value},
};

pub(super) const FINISH: &str = "finish";
pub(super) const REPLY: &str = "reply_to_user";
const FORM: &str = concat!(
    r#"An action is {"type": "call_tool", "tool_name": NAME, "arguments": {…}}, "#,
    r#"or {"type": "list_tools"}."#
);

#[derive(Debug, PartialEq)]
pub(super) enum Action {
    ListTools,
    CallTool { name: String, arguments: Value },
}

/// What a step gives.
pub(super) struct Observed<T> {
    pub observation: T,
    /// Set if the step ended the episode.
    pub end: Option<End>,
}

#[derive(Serialize)]
pub(super) struct CallObservation {
    tool_name: String,
    /// `data`, which OpenEnv's clients take for the value, and any `headers`; or else `error`.
    pub result: Box<RawValue>,
    pub error: Option<Failure>,
}

#[derive(Serialize)]
pub(super) struct Failure {
    pub error_type: FailureType,
    pub message: String,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum FailureType {
    InvalidArgs,
    ToolNotFound,
    ExecutionError,
}

/// It is for the trainer, so it is never part of an observation.
pub(super) struct End {
    pub reward: u8,
    pub score: f64,
    pub verdict: Verdict,
}

impl Action {
    /// A model writes these, so the error is a sentence for it.
    pub fn read(data: Value) -> Result<Self, String> {
        let Value::Object(mut fields) = data else {
            return Err(FORM.into());
        };
        fields.remove("metadata");
        let kind = fields.remove("type").unwrap_or("call_tool".into());
        if kind == "list_tools" {
            return Ok(Self::ListTools);
        }
        let arguments = fields.remove("arguments").unwrap_or_default();
        let name = fields.remove("tool_name");
        if let Some(other) = fields.keys().next() {
            return Err(format!(
                "`{}` is not a field of an action. {FORM}",
                shorten(other, 80)
            ));
        }
        match name {
            Some(Value::String(name)) if kind == "call_tool" => {
                Ok(Self::CallTool { name, arguments })
            }
            _ => Err(FORM.into()),
        }
    }
}

/// A project's own operation gives way to the gym's two tools.
pub(super) fn shown_name(spec: &ToolSpec) -> String {
    if [FINISH, REPLY].contains(&spec.name.as_str()) {
        return format!("{}_{}", spec.operation.package_id, spec.name);
    }
    spec.name.clone()
}

fn tool(name: &str, description: &str, schema: &Value) -> Value {
    json!({"name": name, "description": description, "input_schema": schema})
}

pub(super) fn tool_list(specs: &[&ToolSpec], has_turns: bool) -> Vec<Value> {
    let mut tools = Vec::new();
    for spec in specs {
        tools.push(tool(
            &shown_name(spec),
            &spec.description,
            &spec.input_schema,
        ));
    }
    if has_turns {
        let schema = json!({
            "type": "object",
            "properties": {"message": {"type": "string"}},
            "required": ["message"],
        });
        let description = "Say something to the user, such as a question or that a task is done, \
            and get what they say next. Use it for every reply, since more may follow.";
        tools.push(tool(REPLY, description, &schema));
    }
    let schema = json!({
        "type": "object",
        "properties": {"answer": {"type": "string", "description": "Your last words to the user."}},
    });
    let mut description =
        "End your work, once nothing is left to do. No call can follow it.".to_owned();
    if has_turns {
        description +=
            &format!(" If the user may have more to say or to ask, use {REPLY} instead.");
    }
    tools.push(tool(FINISH, &description, &schema));
    tools
}

/// The one argument of `finish` or `reply_to_user`. Under another name, the words would be lost.
pub(super) fn words_in(arguments: Value, field: &str) -> Result<Option<Value>, String> {
    let Value::Object(mut fields) = read_arguments(arguments).map_err(|unread| unread.why)? else {
        return Err("The arguments must be an object.".into());
    };
    let words = fields.remove(field).filter(|words| !words.is_null());
    match fields.keys().next() {
        Some(other) => Err(format!(
            "There is no argument `{}`. The only one is `{field}`.",
            shorten(other, 80)
        )),
        None => Ok(words),
    }
}

pub(super) fn message_in(arguments: Value) -> Result<Option<Value>, String> {
    match words_in(arguments, "message")? {
        None => Err("The argument `message` is required.".into()),
        message => Ok(message),
    }
}

pub(super) fn invalid(message: String) -> CallObservation {
    let error = CallError::new(Code::Invalid, message);
    CallObservation::of(Outcome::failed(Status::Invalid, error))
}

impl CallObservation {
    /// It has no name yet.
    pub fn of(outcome: Outcome) -> Self {
        let mut result = Map::new();
        let mut failure = None;
        if let Some(error) = &outcome.error {
            let error_type = match outcome.status {
                Status::Invalid => FailureType::InvalidArgs,
                Status::Unsupported => FailureType::ToolNotFound,
                _ => FailureType::ExecutionError,
            };
            let message = sentence_of(error);
            failure = Some(Failure {
                error_type,
                message,
            });
            result.insert("error".into(), json!(error));
        } else {
            result.insert("data".into(), outcome.value.unwrap_or_default());
            if let Some(meta) = outcome.meta.filter(|meta| !meta.headers.is_empty()) {
                result.insert("headers".into(), json!(meta.headers));
            }
        }
        Self {
            tool_name: String::new(),
            result: to_raw_value(&result).expect("a value is JSON"),
            error: failure,
        }
    }

    pub fn named(self, name: &str) -> Self {
        let tool_name = shorten(name, 200);
        Self { tool_name, ..self }
    }
}

fn sentence_of(error: &CallError) -> String {
    let issues = Issue::summary(&error.issues);
    if error.issues.is_empty() || error.message.contains(&issues) {
        return format!("{}: {}", error.code, error.message);
    }
    format!("{}: {} {issues}", error.code, error.message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_action_is_read_as_a_model_may_write_it() {
        let call = |arguments| {
            let name = "pay".into();
            Ok(Action::CallTool { name, arguments })
        };
        let read = |data| Action::read(data).map_err(drop);
        assert_eq!(
            read(json!({"type": "list_tools", "metadata": {}})),
            Ok(Action::ListTools)
        );
        assert_eq!(read(json!({"tool_name": "pay"})), call(Value::Null));
        assert_eq!(
            read(json!({"type": "call_tool", "tool_name": "pay", "arguments": {"cents": 1}})),
            call(json!({"cents": 1}))
        );
        for wrong in [
            json!("pay"),
            json!({}),
            json!({"type": "code", "tool_name": "pay"}),
            json!({"tool_name": "pay", "cents": 1}),
        ] {
            assert_eq!(read(wrong), Err(()));
        }
    }

    #[test]
    fn last_words_under_a_wrong_name_are_refused() {
        assert_eq!(
            words_in(json!({"answer": "Done."}), "answer"),
            Ok(Some(json!("Done.")))
        );
        assert_eq!(words_in(Value::Null, "answer"), Ok(None));
        assert!(words_in(json!({"message": "Done."}), "answer").is_err());
    }
}
