//! The answers of Anthropic's Messages.

use firedrill_world::ModelToolCall;
use serde_json::Value;

use super::content::{Said, is_tool_call, number, read_content, text, tool_call};

pub(super) fn read_whole(body: &Value, said: &mut Said) {
    read_content(&body["content"], &mut said.reply);
    said.note_stop(&body["stop_reason"]);
    read_usage(&body["usage"], said);
}

pub(super) fn read_event(event: &Value, said: &mut Said) {
    let delta = &event["delta"];
    let index = number(&event["index"]);
    match text(&event["type"]) {
        "message_start" => read_usage(&event["message"]["usage"], said),
        "content_block_start" => start_block(&event["content_block"], index, said),
        "content_block_delta" => {
            said.reply.text += text(&delta["text"]);
            said.reply.reasoning += text(&delta["thinking"]);
            if let Some(piece) = delta["partial_json"].as_str() {
                said.tool_call(index).arguments += piece;
            }
        }
        "content_block_stop" if said.call_indexes.contains(&index) => {
            let arguments = &mut said.tool_call(index).arguments;
            if arguments.is_empty() {
                *arguments = "{}".into();
            }
        }
        "message_delta" => {
            said.note_stop(&delta["stop_reason"]);
            read_usage(&event["usage"], said);
        }
        "message_stop" => said.has_ended = true,
        _ => {}
    }
}

fn start_block(block: &Value, index: u64, said: &mut Said) {
    let kind = text(&block["type"]);
    if is_tool_call(kind) {
        // Its `input` is still empty, and comes in pieces.
        *said.tool_call(index) = ModelToolCall {
            arguments: String::new(),
            ..tool_call(block)
        };
    } else if kind == "text" && !said.reply.text.is_empty() {
        said.reply.text += "\n\n";
    }
}

/// The counts are running totals, and a later event may leave some out.
fn read_usage(usage: &Value, said: &mut Said) {
    if !usage.is_object() {
        return;
    }
    let tokens = said.tokens.get_or_insert_default();
    let cached = number(&usage["cache_read_input_tokens"]);
    let uncached = number(&usage["input_tokens"])
        .saturating_add(number(&usage["cache_creation_input_tokens"]));
    tokens.cached = tokens.cached.max(cached);
    tokens.input = tokens.input.max(uncached.saturating_add(tokens.cached));
    tokens.output = tokens.output.max(number(&usage["output_tokens"]));
}
