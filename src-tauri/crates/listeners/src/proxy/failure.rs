//! The proxy's own answer, when it takes a request nowhere.

use axum::{
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use firedrill_model::Logged;
use hyper::ext::ReasonPhrase;

pub(crate) struct Failure {
    pub status: StatusCode,
    pub message: String,
}

impl Failure {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self {
            status,
            message: message.into(),
        }
    }

    pub fn unknown_token() -> Self {
        Self::new(
            StatusCode::PROXY_AUTHENTICATION_REQUIRED,
            "Firedrill's proxy got no credential, a wrong one, or that of a world which has stopped.",
        )
    }

    pub fn unreachable(destination: impl std::fmt::Display, why: impl std::fmt::Display) -> Self {
        let message = format!("Firedrill's proxy cannot reach {destination}: {why}.");
        Self::new(StatusCode::BAD_GATEWAY, message)
    }

    /// Clients show little of a CONNECT that failed, so the reason is in the status line too.
    pub fn into_response(self) -> Response {
        let line = self.message.replace(|c: char| !matches!(c, ' '..='~'), "?");
        let mut response = (self.status, self.message + "\n").into_response();
        if let Some(reason) = ReasonPhrase::try_from(line.clone()).or_log("give a reason") {
            response.extensions_mut().insert(reason);
        }
        let headers = response.headers_mut();
        if let Some(value) = HeaderValue::try_from(line).or_log("give a reason") {
            headers.insert("firedrill-error", value);
        }
        if self.status == StatusCode::PROXY_AUTHENTICATION_REQUIRED {
            let challenge = HeaderValue::from_static("Basic realm=\"firedrill\"");
            headers.insert(header::PROXY_AUTHENTICATE, challenge);
        }
        response
    }
}
