//! Operations as a model's tools: listed, called by name, and answered in text. MCP shares the
//! last two with callers that speak no protocol.

use std::sync::OnceLock;

use firedrill_model::{
    CallError, Catalog, Code, OperationRef, Outcome, Status, json, random_hex, redact, shorten,
    source::{Actor, KeyPolicy, Operation},
    suggest,
};
use firedrill_world::{ActorHandle, Call, Refused};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::{
    catalog::{ToolNames, View},
    schemas::Dialect,
};

/// A build's operations, as in the portable view.
pub struct Toolbox {
    names: ToolNames,
    specs: OnceLock<Vec<ToolSpec>>,
}

pub struct ToolSpec {
    pub name: String,
    pub description: String,
    pub input_schema: Value,
    pub operation: OperationRef,
}

/// The API whose form a tool is listed in.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ToolFormat {
    /// Chat Completions.
    #[default]
    Openai,
    OpenaiResponses,
    Anthropic,
    Mcp,
}

/// What a model asks for.
pub struct ToolCall<'a> {
    pub name: &'a str,
    /// An object, or its JSON as text.
    pub arguments: Value,
    pub idempotency_key: Option<String>,
    /// For the journal.
    pub client: &'a str,
}

impl ToolSpec {
    pub fn in_format(&self, format: ToolFormat) -> Value {
        let Self {
            name,
            description,
            input_schema,
            ..
        } = self;
        match format {
            ToolFormat::Openai => json!({
                "type": "function",
                "function": {"name": name, "description": description, "parameters": input_schema},
            }),
            // That API is strict unless it is told, and then makes every field required.
            ToolFormat::OpenaiResponses => json!({
                "type": "function",
                "name": name,
                "description": description,
                "parameters": input_schema,
                "strict": false,
            }),
            ToolFormat::Anthropic => {
                json!({"name": name, "description": description, "input_schema": input_schema})
            }
            ToolFormat::Mcp => {
                json!({"name": name, "description": description, "inputSchema": input_schema})
            }
        }
    }
}

impl Toolbox {
    pub fn new(catalog: &Catalog) -> Self {
        Self {
            names: ToolNames::new(catalog),
            specs: OnceLock::new(),
        }
    }

    /// In the order of their names.
    pub fn all(&self) -> &[ToolSpec] {
        self.specs.get_or_init(|| {
            let view = View {
                is_portable: true,
                ..View::default()
            };
            let listed = self.names.listed(&view).into_iter();
            let specs = listed.map(|listed| ToolSpec {
                description: listed.description(),
                input_schema: listed.input_schema(Dialect::Portable),
                operation: self.names.meanings[&listed.name].clone(),
                name: listed.name,
            });
            specs.collect()
        })
    }

    pub fn granted_to(&self, actor: &Actor) -> Vec<&ToolSpec> {
        let is_granted = |spec: &&ToolSpec| actor.may_call(&spec.operation);
        self.all().iter().filter(is_granted).collect()
    }

    pub fn name_of(&self, operation: &OperationRef) -> Option<&str> {
        self.names.portable_names.get(operation).map(String::as_str)
    }

    /// Whatever the model got wrong is journalled, and is in the outcome.
    pub async fn call(&self, handle: &ActorHandle, asked: ToolCall<'_>) -> Outcome {
        let reference = self.names.meanings.get(asked.name);
        let operation = reference.and_then(|reference| self.names.catalog.operation(reference));
        let Some((reference, (_, operation))) = reference.zip(operation) else {
            let granted = handle.actor().map(|actor| self.granted_to(&actor));
            let known = granted.iter().flatten().map(|spec| spec.name.clone());
            let message = refuse_unknown(handle, asked.name, known.collect(), asked.client).await;
            let error = CallError::new(Code::McpToolNotFound, message);
            return Outcome::failed(Status::Unsupported, error);
        };
        let key = idempotency_key(asked.idempotency_key, operation);
        let call = Call {
            called_as: Some(asked.name.into()),
            client: Some(asked.client.into()),
            ..Call::new(reference.clone(), read_arguments(asked.arguments), key)
        };
        handle.call(call).await.result.outcome
    }
}

/// A model's arguments may be absent, or JSON as text. Other text is left for the dispatcher to refuse.
pub fn read_arguments(given: Value) -> Value {
    match &given {
        Value::Null => json!({}),
        Value::String(text) if text.trim().is_empty() => json!({}),
        Value::String(text) => json::parse(text.as_bytes()).unwrap_or(given),
        _ => given,
    }
}

/// Most clients cannot send a key, and a request id is not one: two clients share those.
pub(super) fn idempotency_key(given: Option<String>, operation: &Operation) -> Option<String> {
    if given.is_none() && operation.idempotency == KeyPolicy::Required {
        return Some(format!("mcp_{}", random_hex(16)));
    }
    given
}

/// What a model is shown of a call.
pub fn outcome_texts(outcome: &Outcome) -> Vec<String> {
    let Some(value) = &outcome.value else {
        let failure = json!({"schemaVersion": 1, "status": outcome.status, "error": outcome.error});
        return vec![failure.to_string()];
    };
    let mut texts = vec![json::text(value)];
    // The next page and the ETag are often only there.
    if let Some(meta) = &outcome.meta
        && !meta.headers.is_empty()
    {
        texts.push(json!({"headers": meta.headers}).to_string());
    }
    texts
}

/// Journals the refusal, and gives the message for the client.
pub(super) async fn refuse_unknown(
    handle: &ActorHandle,
    name: &str,
    known: Vec<String>,
    client: &str,
) -> String {
    let name = shorten(&redact(name), 200);
    let message = format!("There is no tool `{name}`.");
    let suggestion = suggest(&name, known);
    let answer = format!("{message} {}", suggestion.as_deref().unwrap_or_default());

    let refused = Refused {
        subject: name,
        status: Status::Unsupported,
        code: Code::McpToolNotFound.into(),
        message,
        suggestion,
        package_id: None,
        client: Some(client.into()),
        exchange: None,
        stack: None,
    };
    handle.refuse(refused).await;
    answer.trim_end().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_may_be_the_text_that_a_model_wrote() {
        for (given, read) in [
            (json!({"id": "1"}), json!({"id": "1"})),
            (json!(r#"{"id": "1"}"#), json!({"id": "1"})),
            (json!(" "), json!({})),
            (Value::Null, json!({})),
            (json!(r#"{"id": "#), json!(r#"{"id": "#)),
        ] {
            assert_eq!(read_arguments(given), read);
        }
    }
}
