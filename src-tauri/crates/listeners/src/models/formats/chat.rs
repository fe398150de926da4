//! The answers of OpenAI's Chat Completions. Of several choices, the first is read.

use firedrill_model::json;
use firedrill_world::Tokens;
use serde_json::Value;

use super::content::{Said, chat_reasoning, number, read_content, text, tool_call};

pub(super) fn read_whole(body: &Value, said: &mut Said) {
    let choice = &body["choices"][0];
    read_content(&choice["message"], &mut said.reply);
    said.note_stop(&choice["finish_reason"]);
    read_usage(&body["usage"], said);
}

pub(super) fn read_event(event: &Value, said: &mut Said) {
    read_usage(&event["usage"], said);
    let mut choices = json::items(&event["choices"]).iter();
    let Some(choice) = choices.find(|choice| number(&choice["index"]) == 0) else {
        return;
    };
    said.note_stop(&choice["finish_reason"]);

    let delta = &choice["delta"];
    said.reply.text += text(&delta["content"]);
    said.reply.refusal += text(&delta["refusal"]);
    said.reply.reasoning += chat_reasoning(delta);
    let only_call = delta.get("function_call").filter(|call| call.is_object());
    for piece in json::items(&delta["tool_calls"]).iter().chain(only_call) {
        let call = said.tool_call(number(&piece["index"]));
        let piece = tool_call(piece);
        if call.name.is_empty() {
            (call.id, call.name) = (piece.id, piece.name);
        }
        call.arguments += &piece.arguments;
    }
}

fn read_usage(usage: &Value, said: &mut Said) {
    if usage.is_object() {
        said.tokens = Some(Tokens {
            input: number(&usage["prompt_tokens"]),
            output: number(&usage["completion_tokens"]),
            cached: number(&usage["prompt_tokens_details"]["cached_tokens"]),
        });
    }
}
