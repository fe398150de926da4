//! The answers of OpenAI's Responses.

use firedrill_model::json;
use firedrill_world::{ModelReply, Tokens};
use serde_json::Value;

use super::content::{Said, is_tool_call, number, read_content, text, tool_call};

pub(super) fn read_whole(body: &Value, said: &mut Said) {
    // It says all that the stream's pieces said.
    if !json::items(&body["output"]).is_empty() {
        said.reply = ModelReply::default();
        said.call_indexes.clear();
        read_content(&body["output"], &mut said.reply);
    }
    said.note_stop(&body["status"]);
    said.note_stop(&body["incomplete_details"]["reason"]);
    said.note_error(&body["error"]);

    let usage = &body["usage"];
    if usage.is_object() {
        said.tokens = Some(Tokens {
            input: number(&usage["input_tokens"]),
            output: number(&usage["output_tokens"]),
            cached: number(&usage["input_tokens_details"]["cached_tokens"]),
        });
    }
}

pub(super) fn read_event(event: &Value, said: &mut Said) {
    let delta = text(&event["delta"]);
    let index = number(&event["output_index"]);
    match text(&event["type"]) {
        "response.output_text.delta" => said.reply.text += delta,
        "response.refusal.delta" => said.reply.refusal += delta,
        "response.reasoning_summary_text.delta" | "response.reasoning_text.delta" => {
            said.reply.reasoning += delta;
        }
        "response.function_call_arguments.delta" => said.tool_call(index).arguments += delta,
        "response.output_item.added" | "response.output_item.done"
            if is_tool_call(text(&event["item"]["type"])) =>
        {
            *said.tool_call(index) = tool_call(&event["item"]);
        }
        "response.completed" | "response.incomplete" | "response.failed" => {
            read_whole(&event["response"], said);
            said.has_ended = true;
        }
        "error" => said.note_error(event),
        _ => {}
    }
}
