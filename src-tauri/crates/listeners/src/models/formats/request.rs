//! A request's settings and messages.

use std::sync::Arc;

use firedrill_model::{REDACTED, json};
use firedrill_world::{ModelApi, ModelReply, ModelRequest, ModelToolCall};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::content::{is_tool_output, parse, read_content, text};

/// Where Anthropic and Responses have the system's prompt.
const SYSTEM_FIELDS: [&str; 2] = ["system", "instructions"];

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ModelMessage {
    #[ts(type = r#""system" | "user" | "assistant" | "tool""#)]
    pub role: &'static str,
    pub text: String,
    pub tool_calls: Vec<ModelToolCall>,
    /// No earlier request had it.
    pub is_new: bool,
}

pub(crate) fn messages_field(api: ModelApi) -> &'static str {
    match api {
        ModelApi::OpenAiResponses => "input",
        ModelApi::OpenAiChat | ModelApi::AnthropicMessages => "messages",
    }
}

/// Of a body that is no JSON object only the hash is kept, which is all that a replay needs.
pub(crate) fn read_request(api: ModelApi, body: &[u8]) -> ModelRequest {
    let mut request = ModelRequest::default();
    let Some(Value::Object(fields)) = parse(body) else {
        request
            .fields
            .insert("unreadableBody".into(), Arc::new(json::sha256(body).into()));
        return request;
    };
    for (name, mut value) in fields {
        blank_keys(&name, &mut value);
        match value {
            Value::Array(messages) if name == messages_field(api) && !messages.is_empty() => {
                request.messages = messages.into_iter().map(Arc::new).collect();
            }
            value => {
                request.fields.insert(name, Arc::new(value));
            }
        }
    }
    request
}

/// A body can have keys too: a gateway's, and those of MCP servers that the vendor is to call.
fn blank_keys(name: &str, value: &mut Value) {
    match (name, value) {
        ("api_key", key) => *key = REDACTED.into(),
        ("tools" | "mcp_servers", Value::Array(servers)) => {
            for field in ["authorization", "authorization_token", "headers"] {
                for key in servers
                    .iter_mut()
                    .filter_map(|server| server.get_mut(field))
                {
                    *key = REDACTED.into();
                }
            }
        }
        _ => {}
    }
}

/// As the program sent it, but for its keys and the order of its fields.
pub fn whole_body(api: ModelApi, request: &ModelRequest) -> Value {
    let mut body = json::value(&request.fields);
    if !request.messages.is_empty() {
        body[messages_field(api)] = json::value(&request.messages);
    }
    body
}

/// `new_parts` are those that no earlier request had.
pub fn messages_of(request: &ModelRequest, new_parts: &[Arc<Value>]) -> Vec<ModelMessage> {
    let mut messages = Vec::new();
    for (role, part) in parts_with_roles(request) {
        let mut content = ModelReply::default();
        read_content(part, &mut content);
        messages.push(ModelMessage {
            role,
            text: content.words().into(),
            tool_calls: content.tool_calls,
            is_new: new_parts.contains(part),
        });
    }
    messages
}

/// What the user has said since the model last spoke, if the request ends with that.
pub(crate) fn latest_user_words(request: &ModelRequest) -> Option<String> {
    let parts = parts_with_roles(request);
    let (_, last) = parts
        .iter()
        .rfind(|(role, _)| *role != "system")
        .filter(|(role, _)| *role == "user")?;
    let mut content = ModelReply::default();
    read_content(last, &mut content);
    Some(content.text).filter(|words| !words.is_empty())
}

fn parts_with_roles(request: &ModelRequest) -> Vec<(&'static str, &Arc<Value>)> {
    let field = |name: &str| request.fields.get(name).filter(|value| !value.is_null());
    let system = SYSTEM_FIELDS
        .into_iter()
        .filter_map(field)
        .map(|part| ("system", part));
    // Responses takes a plain text in place of its list.
    let only_text = field("input").map(|part| ("user", part));
    let listed = request
        .messages
        .iter()
        .map(|message| (role_of(message), message));
    system.chain(only_text).chain(listed).collect()
}

fn role_of(message: &Value) -> &'static str {
    let holds_output = |block: &Value| is_tool_output(text(&block["type"]));
    match text(&message["role"]) {
        "system" | "developer" => "system",
        "tool" | "function" => "tool",
        // Anthropic has a tool's result in a message of the user's.
        "user" if json::items(&message["content"]).iter().any(holds_output) => "tool",
        "user" => "user",
        _ if holds_output(message) => "tool",
        _ => "assistant",
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn keys_in_a_body_are_not_kept() {
        let body = json!({
            "api_key": "hush",
            "tools": [{"type": "mcp", "authorization": "hush", "headers": {"x-key": "hush"}}, {"name": "pay"}],
            "mcp_servers": [{"authorization_token": "hush"}],
        });
        let request = read_request(ModelApi::OpenAiResponses, body.to_string().as_bytes());
        let kept = json::text(&request.fields);
        assert!(!kept.contains("hush") && kept.contains("pay"), "{kept}");
    }

    #[test]
    fn each_api_s_messages_read_alike() {
        for (api, body) in [
            (
                ModelApi::OpenAiChat,
                json!({"messages": [
                    {"role": "developer", "content": "Be kind."},
                    {"role": "user", "content": [{"type": "text", "text": "Pay."}]},
                    {"role": "assistant", "content": null, "tool_calls": [{"id": "c", "function": {"name": "pay"}}]},
                    {"role": "tool", "content": "Paid."},
                ]}),
            ),
            (
                ModelApi::OpenAiResponses,
                json!({"instructions": "Be kind.", "input": [
                    {"role": "user", "content": "Pay."},
                    {"type": "function_call", "call_id": "c", "name": "pay"},
                    {"type": "function_call_output", "output": "Paid."},
                ]}),
            ),
            (
                ModelApi::AnthropicMessages,
                json!({"system": [{"type": "text", "text": "Be kind."}], "messages": [
                    {"role": "user", "content": "Pay."},
                    {"role": "assistant", "content": [{"type": "tool_use", "id": "c", "name": "pay"}]},
                    {"role": "user", "content": [{"type": "tool_result", "content": "Paid."}]},
                ]}),
            ),
        ] {
            let mut request = read_request(api, body.to_string().as_bytes());
            assert_eq!(whole_body(api, &request), body);
            let messages = messages_of(&request, &[]);
            let lines = messages.iter().map(|message| {
                format!(
                    "{} {} {}",
                    message.role,
                    message.text,
                    message.tool_calls.len()
                )
            });
            assert_eq!(
                Vec::from_iter(lines),
                [
                    "system Be kind. 0",
                    "user Pay. 0",
                    "assistant  1",
                    "tool Paid. 0"
                ]
            );

            assert_eq!(latest_user_words(&request), None);
            request.messages.truncate(request.messages.len() - 2);
            assert_eq!(latest_user_words(&request).as_deref(), Some("Pay."));
        }
    }
}
