//! Small helpers for the answers that are made here.

use axum::{
    body::{Body, Bytes},
    http::{HeaderValue, StatusCode, header},
    response::Response,
};
use firedrill_model::{Logged, json};
use serde::Serialize;

pub(crate) const JSON_TYPE: HeaderValue =
    HeaderValue::from_static("application/json; charset=utf-8");

pub(crate) fn json_response(status: StatusCode, value: &impl Serialize) -> Response {
    json_text_response(status, json::text(value))
}

pub fn json_text_response(status: StatusCode, json: String) -> Response {
    let mut response = Response::new(Body::from(json));
    *response.status_mut() = status;
    response
        .headers_mut()
        .insert(header::CONTENT_TYPE, JSON_TYPE);
    response
}

/// The body of an answer that was made in this process.
pub(crate) async fn bytes_of(body: Body) -> Bytes {
    axum::body::to_bytes(body, usize::MAX)
        .await
        .or_log("read an answer")
        .unwrap_or_default()
}
