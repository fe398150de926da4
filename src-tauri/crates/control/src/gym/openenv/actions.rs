//! What an agent can do in a session, and what it observes. Nothing here knows an assertion.

use firedrill_drills::Verdict;
use firedrill_listeners::ToolSpec;
use firedrill_model::{CallError, Code, Issue, Outcome, Status, shorten};
use serde_json::{Map, Value, json};

pub(super) const FINISH: &str = "finish";
pub(super) const REPLY: &str = "reply_to_user";

#[derive(Debug, PartialEq)]
pub(super) enum Action {
    ListTools,
    CallTool { name: String, arguments: Value },
}

/// What a step gives.
pub(super) struct Observed {
    pub observation: Value,
    /// Set if the step ended the episode.
    pub end: Option<End>,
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
        const FORM: &str = r#"An action is {"type": "call_tool", "tool_name": NAME, "arguments": {…}}, or {"type": "list_tools"}."#;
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
            return Err(format!("An action has no `{}`. {FORM}", shorten(other, 80)));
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

pub(super) fn tool_list(specs: &[&ToolSpec], has_turns: bool) -> Vec<Value> {
    let tool = |name: &str, description: &str, schema: &Value| json!({"name": name, "description": description, "input_schema": schema});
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
    let description = "End your work, once nothing is left to do. No call can follow it.";
    tools.push(tool(FINISH, description, &schema));
    tools
}

/// The one argument of `finish` or `reply_to_user`. Under another name, the words would be lost.
pub(super) fn words_in(arguments: Value, field: &str) -> Result<Option<Value>, String> {
    let mut fields = match firedrill_listeners::read_arguments(arguments) {
        Value::Object(fields) => fields,
        _ => return Err("The arguments must be an object.".into()),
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

pub(super) fn invalid(message: String) -> Outcome {
    Outcome::failed(Status::Invalid, CallError::new(Code::Invalid, message))
}

/// OpenEnv's clients take a result's `data` for the value.
pub(super) fn call_observation(name: &str, outcome: Outcome) -> Value {
    let mut result = Map::new();
    let mut failure = Value::Null;
    if let Some(error) = &outcome.error {
        let error_type = match outcome.status {
            Status::Invalid => "invalid_args",
            Status::Unsupported => "tool_not_found",
            _ => "execution_error",
        };
        failure = json!({"error_type": error_type, "message": sentence_of(error)});
        result.insert("error".into(), json!(error));
    } else {
        result.insert("data".into(), outcome.value.unwrap_or_default());
        if let Some(meta) = outcome.meta.filter(|meta| !meta.headers.is_empty()) {
            result.insert("headers".into(), json!(meta.headers));
        }
    }
    // Not `json!`, which would copy the result.
    let fields = [
        ("tool_name", shorten(name, 200).into()),
        ("result", result.into()),
        ("error", failure),
    ];
    Value::from_iter(fields)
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
