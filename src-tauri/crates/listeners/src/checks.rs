//! What a request must be, or else be refused for.

use axum::http::{StatusCode, header};
use firedrill_model::{Code, json, path_segments, shorten};
use serde_json::Value;

use crate::{context::ListenerContext, incoming::Incoming, network::Network, refusal::Refusal};

/// In JSON or a form. A value costs about 70 bytes in memory, however short its text is.
const MAX_BODY_VALUES: usize = 1_000_000;

pub(crate) fn limit_values(count: usize) -> Result<(), Refusal> {
    if count > MAX_BODY_VALUES {
        let message = "The body is over the limit of 1,000,000 values.";
        return Err(Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            Code::HttpBodyTooLarge,
            message,
        ));
    }
    Ok(())
}

pub(crate) fn parse_json(bytes: &[u8]) -> Result<Value, Refusal> {
    // Each value takes at least a byte, so a short body needs no count.
    if bytes.len() >= MAX_BODY_VALUES {
        limit_values(json::outline(bytes).values)?;
    }
    json::parse(bytes).map_err(Refusal::bad_body)
}

impl Incoming {
    /// Keeps out pages on other sites, and names that were rebound to this machine.
    pub fn require_own_host(&self, network: &Network) -> Result<(), Refusal> {
        let host = self.header("host").unwrap_or_default();
        if !network.admits(host) {
            let message = format!("The Host `{}` is not loopback.", shorten(host, 100));
            let advice = "Use 127.0.0.1 or localhost, or a name that `serve --allow-host` gives.";
            return Err(Refusal::misdirected(message).suggest(advice));
        }
        let Some(origin) = self.head.headers.get(header::ORIGIN) else {
            return Ok(());
        };
        let origin = String::from_utf8_lossy(origin.as_bytes());
        if !network.admits_origin(&origin) {
            return Err(Refusal::misdirected(format!(
                "The Origin `{}` is not loopback.",
                shorten(&origin, 100)
            )));
        }
        Ok(())
    }

    pub(crate) fn require_bearer(&self, context: &ListenerContext) -> Result<(), Refusal> {
        let offered = self.authorization(&["Bearer"]);
        if offered.is_some_and(|token| context.credential.matches(token)) {
            return Ok(());
        }
        let refusal = Refusal::unauthorized(
            &context.token_source,
            offered,
            "`Authorization: Bearer TOKEN`",
        );
        Err(refusal.header(header::WWW_AUTHENTICATE, "Bearer"))
    }

    pub fn require_method(&self, method: &'static str) -> Result<(), Refusal> {
        if self.method() != method {
            return Err(Refusal::wrong_method(self, &[method]));
        }
        Ok(())
    }

    /// The parts of the path, decoded.
    pub fn segments(&self) -> Result<Vec<String>, Refusal> {
        let mut segments = Vec::new();
        for segment in path_segments(self.path()) {
            let Ok(decoded) = percent_encoding::percent_decode_str(segment).decode_utf8() else {
                let message = "The path is not UTF-8 once it is decoded.";
                return Err(Refusal::new(
                    StatusCode::BAD_REQUEST,
                    Code::HttpPathInvalid,
                    message,
                ));
            };
            segments.push(decoded.into_owned());
        }
        Ok(segments)
    }

    pub fn json(&self) -> Result<Value, Refusal> {
        parse_json(&self.body)
    }
}
