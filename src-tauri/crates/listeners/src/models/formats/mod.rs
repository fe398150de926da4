//! The three APIs on the wire. Whatever a reader does not know, it passes over.

mod answer;
mod anthropic;
mod chat;
mod content;
mod events;
mod request;
mod responses;

pub(super) use answer::AnswerReader;
use axum::http::{HeaderMap, HeaderValue, Response, StatusCode, header};
use firedrill_world::ModelApi;
pub use request::{ModelMessage, messages_of, whole_body};
pub(super) use request::{latest_user_words, messages_field, read_request};
use serde_json::json;

/// A gateway may put anything before these paths.
pub(super) fn api_at(path: &str, headers: &HeaderMap) -> Option<ModelApi> {
    let path = path.trim_end_matches('/');
    // Some clients have the version in their base URL. OpenAI's threads have `/messages` too.
    let is_for_anthropic = headers.contains_key("anthropic-version");
    if path.ends_with("/chat/completions") {
        Some(ModelApi::OpenAiChat)
    } else if path.ends_with("/responses") {
        Some(ModelApi::OpenAiResponses)
    } else if path.ends_with("/v1/messages") || (path.ends_with("/messages") && is_for_anthropic) {
        Some(ModelApi::AnthropicMessages)
    } else {
        None
    }
}

/// An error of Firedrill's own, in a shape that both vendors' clients read.
pub(super) fn error_response(status: StatusCode, message: &str) -> Response<String> {
    let body = json!({"type": "error", "error": {"type": "firedrill_error", "message": message}});
    let mut response = Response::new(body.to_string());
    *response.status_mut() = status;
    let content_type = HeaderValue::from_static("application/json");
    response
        .headers_mut()
        .insert(header::CONTENT_TYPE, content_type);
    response
}
