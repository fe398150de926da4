//! The parts of a message. The three APIs name theirs differently, so one reader knows them all.

use firedrill_model::json;
use firedrill_world::{ModelReply, ModelToolCall, Tokens};
use serde_json::Value;

/// What an answer has said so far.
#[derive(Default)]
pub(super) struct Said {
    pub reply: ModelReply,
    pub tokens: Option<Tokens>,
    /// By each of `reply.tool_calls`, the index that a stream knows it by.
    pub call_indexes: Vec<u64>,
    /// The event that ends a stream has come.
    pub has_ended: bool,
}

impl Said {
    /// Makes it, if the stream has not named it before.
    pub fn tool_call(&mut self, index: u64) -> &mut ModelToolCall {
        let known = self.call_indexes.iter().rposition(|known| *known == index);
        let position = known.unwrap_or_else(|| {
            self.call_indexes.push(index);
            self.reply.tool_calls.push(ModelToolCall::default());
            self.call_indexes.len() - 1
        });
        &mut self.reply.tool_calls[position]
    }

    pub fn note_stop(&mut self, reason: &Value) {
        if let Some(reason) = reason.as_str() {
            self.reply.stop_reason = Some(reason.into());
        }
    }

    pub fn note_error(&mut self, error: &Value) {
        if !error.is_null() {
            self.reply.error = Some(json::plain_text(error.get("message").unwrap_or(error)));
        }
    }
}

pub(super) fn parse(bytes: &[u8]) -> Option<Value> {
    serde_json::from_slice(&json::mend_surrogates(bytes)).ok()
}

pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(super) fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0)
}

/// Adds a text, a block, a whole message, or a list of any of them.
pub(super) fn read_content(content: &Value, reply: &mut ModelReply) {
    match content {
        Value::String(words) => add_paragraph(&mut reply.text, words),
        Value::Array(blocks) => {
            for block in blocks {
                read_content(block, reply);
            }
        }
        Value::Object(_) => read_block(content, reply),
        _ => {}
    }
}

fn read_block(block: &Value, reply: &mut ModelReply) {
    match text(&block["type"]) {
        "" | "message" => {
            read_content(&block["content"], reply);
            add_paragraph(&mut reply.refusal, text(&block["refusal"]));
            add_paragraph(&mut reply.reasoning, chat_reasoning(block));
            reply
                .tool_calls
                .extend(json::items(&block["tool_calls"]).iter().map(tool_call));
            if block["function_call"].is_object() {
                reply.tool_calls.push(tool_call(&block["function_call"]));
            }
        }
        "text" | "input_text" | "output_text" => {
            add_paragraph(&mut reply.text, text(&block["text"]))
        }
        "refusal" => add_paragraph(&mut reply.refusal, text(&block["refusal"])),
        "thinking" => add_paragraph(&mut reply.reasoning, text(&block["thinking"])),
        "reasoning" => {
            for part in json::items(&block["summary"])
                .iter()
                .chain(json::items(&block["content"]))
            {
                add_paragraph(&mut reply.reasoning, text(&part["text"]));
            }
        }
        "redacted_thinking" | "mcp_list_tools" => {}
        "tool_result" => read_content(&block["content"], reply),
        kind if is_tool_output(kind) => read_content(&block["output"], reply),
        kind if is_tool_call(kind) => reply.tool_calls.push(tool_call(block)),
        // Such as an image.
        kind => add_paragraph(&mut reply.text, &format!("[{kind}]")),
    }
}

pub(super) fn is_tool_call(kind: &str) -> bool {
    kind.ends_with("_call") || kind.ends_with("tool_use")
}

pub(super) fn is_tool_output(kind: &str) -> bool {
    kind == "tool_result" || kind.ends_with("_call_output")
}

/// OpenAI sends none here, but servers that copy its API do.
pub(super) fn chat_reasoning(message: &Value) -> &str {
    let reasoning = message["reasoning_content"].as_str();
    reasoning.unwrap_or(text(&message["reasoning"]))
}

pub(super) fn tool_call(block: &Value) -> ModelToolCall {
    let called = block
        .get("function")
        .or(block.get("custom"))
        .unwrap_or(block);
    let arguments = ["arguments", "input", "action"]
        .iter()
        .find_map(|name| called.get(name));
    ModelToolCall {
        id: text(block.get("call_id").unwrap_or(&block["id"])).into(),
        name: text(called.get("name").unwrap_or(&block["type"])).into(),
        arguments: arguments.map(json::plain_text).unwrap_or_default(),
    }
}

fn add_paragraph(all: &mut String, paragraph: &str) {
    if !all.is_empty() && !paragraph.is_empty() {
        all.push_str("\n\n");
    }
    all.push_str(paragraph);
}
