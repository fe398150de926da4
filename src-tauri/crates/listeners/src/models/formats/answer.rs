//! Reads an answer as it passes, whole or streamed.

use axum::http::{HeaderMap, StatusCode, header};
use firedrill_model::{Code, REDACTED, shorten};
use firedrill_world::{ModelApi, ModelReply, ModelResponse, Tokens};

use super::{
    anthropic, chat,
    content::{Said, parse},
    events::EventSplitter,
    responses,
};
use crate::{body::inflate, models::call::MAX_BODY_BYTES};

/// The others, such as cookies and an organization's id, are not stored.
const KEPT_HEADERS: [&str; 4] = [
    "content-type",
    "retry-after",
    "retry-after-ms",
    "x-should-retry",
];
/// A shorter one, such as `test`, is no secret and may be an ordinary word.
const SHORTEST_KEY: usize = 8;

pub(crate) struct AnswerReader {
    /// The connection broke.
    pub is_cut: bool,
    api: ModelApi,
    status: StatusCode,
    headers: Vec<(String, String)>,
    received: Vec<u8>,
    is_too_large: bool,
    /// A server may compress its answer though it was asked not to. That is read at its end.
    encoding: Option<String>,
    /// Only for a stream.
    events: Option<EventSplitter>,
    said: Said,
}

pub(crate) struct Answer {
    pub reply: ModelReply,
    pub tokens: Option<Tokens>,
    pub response: ModelResponse,
    pub error_code: Option<Code>,
}

impl AnswerReader {
    pub fn new(api: ModelApi, status: StatusCode, headers: &HeaderMap) -> Self {
        let value_of = |name: &str| headers.get(name)?.to_str().ok();
        let content_type = value_of(header::CONTENT_TYPE.as_str()).unwrap_or_default();
        let is_stream = content_type.to_lowercase().starts_with("text/event-stream");
        let kept = KEPT_HEADERS
            .into_iter()
            .filter_map(|name| Some((name.into(), value_of(name)?.into())));
        Self {
            is_cut: false,
            api,
            status,
            headers: kept.collect(),
            received: Vec::new(),
            is_too_large: false,
            encoding: value_of("content-encoding")
                .filter(|name| *name != "identity")
                .map(String::from),
            events: is_stream.then(EventSplitter::default),
            said: Said::default(),
        }
    }

    pub fn feed(&mut self, chunk: &[u8]) {
        self.is_too_large |= self.received.len() + chunk.len() > MAX_BODY_BYTES;
        if self.is_too_large {
            return;
        }
        self.received.extend_from_slice(chunk);
        if self.encoding.is_some() {
            return;
        }
        let Some(events) = &mut self.events else {
            return;
        };
        while !self.said.has_ended
            && let Some(data) = events.next(&self.received)
        {
            if data.trim_ascii() == b"[DONE]" {
                self.said.has_ended = true;
            } else if let Some(event) = parse(&data) {
                self.said.note_error(&event["error"]);
                match self.api {
                    ModelApi::OpenAiChat => chat::read_event(&event, &mut self.said),
                    ModelApi::OpenAiResponses => responses::read_event(&event, &mut self.said),
                    ModelApi::AnthropicMessages => anthropic::read_event(&event, &mut self.said),
                }
            }
        }
    }

    pub fn has_last_event(&self) -> bool {
        self.said.has_ended
    }

    /// `keys` are those of the request, which an error may quote.
    pub fn finish(mut self, keys: &[&str]) -> Answer {
        if let Some(encoding) = self.encoding.take() {
            let compressed = std::mem::take(&mut self.received);
            self.feed(&inflate(&encoding, &compressed).unwrap_or_default());
        }
        let is_readable = self.events.is_some() || self.read_whole();
        let without_keys = |mut text: String| {
            for key in keys.iter().filter(|key| key.len() >= SHORTEST_KEY) {
                text = text.replace(key, REDACTED);
            }
            text
        };
        let mut body = String::from_utf8_lossy(&self.received).into_owned();
        let mut error_code = None;
        if let Some((code, message)) = self.failure(is_readable, &body) {
            error_code = Some(code);
            self.said.reply.error = Some(without_keys(message));
            body = without_keys(body);
        }
        Answer {
            reply: self.said.reply,
            tokens: self.said.tokens,
            response: ModelResponse {
                status: self.status.as_u16(),
                headers: self.headers,
                body,
                is_cut: self.is_cut || self.is_too_large,
            },
            error_code,
        }
    }

    fn read_whole(&mut self) -> bool {
        let Some(body) = parse(&self.received) else {
            return false;
        };
        match self.api {
            ModelApi::OpenAiChat => chat::read_whole(&body, &mut self.said),
            ModelApi::OpenAiResponses => responses::read_whole(&body, &mut self.said),
            ModelApi::AnthropicMessages => anthropic::read_whole(&body, &mut self.said),
        }
        self.said.note_error(&body["error"]);
        true
    }

    fn failure(&self, is_readable: bool, body: &str) -> Option<(Code, String)> {
        let reply = &self.said.reply;
        // Some servers that copy Chat Completions end a stream with no `[DONE]`.
        let has_finished = self.said.has_ended
            || (self.api == ModelApi::OpenAiChat && reply.stop_reason.is_some());
        if !self.status.is_success() {
            let why = reply
                .error
                .clone()
                .unwrap_or_else(|| shorten(body.trim(), 300));
            Some((
                Code::ModelHttpError,
                format!("{}: {why}", self.status.as_u16()),
            ))
        } else if let Some(error) = &reply.error {
            Some((Code::ModelFailed, error.clone()))
        } else if self.is_too_large {
            Some((
                Code::ModelCutShort,
                "The answer is over 64 MiB, and only its start was recorded.".into(),
            ))
        } else if self.is_cut || (self.events.is_some() && !has_finished) {
            Some((Code::ModelCutShort, "The answer was cut short.".into()))
        } else if !is_readable {
            Some((Code::ModelFailed, "The answer is not JSON.".into()))
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use firedrill_model::json;
    use serde_json::{Value, json};

    use super::*;

    fn read(
        api: ModelApi,
        status: u16,
        content_type: &str,
        body: &str,
        chunk_bytes: usize,
    ) -> Answer {
        let headers =
            crate::client::headers([("content-type", content_type), ("set-cookie", "a=b")])
                .unwrap();
        let mut reader = AnswerReader::new(api, status.try_into().unwrap(), &headers);
        for chunk in body.as_bytes().chunks(chunk_bytes) {
            reader.feed(chunk);
        }
        reader.finish(&["made-up-key"])
    }

    /// Each says "Ça va", and calls `pay` with `{"a":1}`, for 7 tokens in (2 cached) and 3 out.
    fn answers() -> [(ModelApi, Value, Value); 3] {
        let chat_usage = json!({"prompt_tokens": 7, "completion_tokens": 3, "prompt_tokens_details": {"cached_tokens": 2}});
        let delta =
            |delta: Value| json!({"choices": [{"index": 0, "delta": delta}], "usage": null});
        let item = json!({"type": "function_call", "id": "fc", "call_id": "c", "name": "pay", "arguments": "{\"a\":1}"});
        let response = json!({
            "status": "completed", "error": null,
            "output": [{"type": "message", "content": [{"type": "output_text", "text": "Ça va"}]}, item],
            "usage": {"input_tokens": 7, "output_tokens": 3, "input_tokens_details": {"cached_tokens": 2}},
        });
        let block = |index: u32, delta: Value| json!({"type": "content_block_delta", "index": index, "delta": delta});
        [
            (
                ModelApi::OpenAiChat,
                json!({"usage": chat_usage, "choices": [{"message": {"content": "Ça va", "tool_calls": [
                    {"id": "c", "type": "function", "function": {"name": "pay", "arguments": "{\"a\":1}"}},
                ]}}]}),
                json!([
                    delta(json!({"content": "Ça"})),
                    delta(json!({"content": " va"})),
                    delta(json!({"tool_calls": [{"index": 0, "id": "c", "function": {"name": "pay", "arguments": "{\"a\""}}]})),
                    delta(json!({"tool_calls": [{"index": 0, "function": {"arguments": ":1}"}}]})),
                    {"choices": [], "usage": chat_usage},
                    "[DONE]",
                ]),
            ),
            (
                ModelApi::OpenAiResponses,
                response.clone(),
                json!([
                    {"type": "response.output_text.delta", "delta": "Ça va"},
                    {"type": "response.output_item.done", "output_index": 1, "item": item},
                    {"type": "response.completed", "response": response},
                ]),
            ),
            (
                ModelApi::AnthropicMessages,
                json!({
                    "content": [{"type": "text", "text": "Ça va"}, {"type": "tool_use", "id": "c", "name": "pay", "input": {"a": 1}}],
                    "usage": {"input_tokens": 4, "cache_creation_input_tokens": 1, "cache_read_input_tokens": 2, "output_tokens": 3},
                }),
                json!([
                    {"type": "message_start", "message": {"usage": {"input_tokens": 5, "cache_read_input_tokens": 2, "output_tokens": 1}}},
                    block(0, json!({"text": "Ça va"})),
                    {"type": "content_block_start", "index": 1, "content_block": {"type": "tool_use", "id": "c", "name": "pay", "input": {}}},
                    block(1, json!({"partial_json": "{\"a\":1}"})),
                    {"type": "message_delta", "delta": {}, "usage": {"output_tokens": 3}},
                    {"type": "message_stop"},
                ]),
            ),
        ]
    }

    fn stream(events: &[Value], line_end: &str) -> String {
        let event = |data| {
            format!(
                ": ping{line_end}data: {}{line_end}{line_end}",
                json::plain_text(data)
            )
        };
        events.iter().map(event).collect()
    }

    #[test]
    fn a_stream_split_anywhere_says_what_the_whole_answer_says() {
        for (api, whole, events) in answers() {
            let mut all = vec![read(api, 200, "application/json", &whole.to_string(), 5)];
            for (line_end, chunk_bytes) in [("\n", 1), ("\r\n", 1), ("\n", 7), ("\n", 9999)] {
                all.push(read(
                    api,
                    200,
                    "text/event-stream",
                    &stream(json::items(&events), line_end),
                    chunk_bytes,
                ));
            }
            for answer in all {
                let calls = json::value(&answer.reply.tool_calls);
                assert_eq!(
                    calls,
                    json!([{"id": "c", "name": "pay", "arguments": "{\"a\":1}"}]),
                    "{api:?}"
                );
                assert_eq!((&*answer.reply.text, answer.error_code), ("Ça va", None));
                assert_eq!(
                    answer.tokens,
                    Some(Tokens {
                        input: 7,
                        output: 3,
                        cached: 2
                    })
                );
                assert_eq!(answer.response.headers.len(), 1);
            }
        }
    }

    #[test]
    fn a_stream_without_its_last_event_was_cut_short() {
        for (api, _, events) in answers() {
            let answer = read(
                api,
                200,
                "text/event-stream",
                &stream(&json::items(&events)[..2], "\n"),
                9,
            );
            assert_eq!(
                (&*answer.reply.text, answer.error_code),
                ("Ça va", Some(Code::ModelCutShort))
            );
        }
    }

    #[test]
    fn an_error_loses_the_key_that_it_quotes() {
        let body = r#"{"error": {"message": "Wrong key: made-up-key."}}"#;
        let answer = read(ModelApi::OpenAiChat, 401, "application/json", body, 9);
        assert_eq!(answer.reply.error.unwrap(), "401: Wrong key: [REDACTED].");
        assert!(!answer.response.body.contains("made-up-key"));
    }
}
