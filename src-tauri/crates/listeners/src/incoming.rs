//! A request whose body is read and inflated.

use axum::{
    body::Bytes,
    http::{HeaderMap, request::Parts},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use firedrill_model::shorten;

pub struct Incoming {
    pub head: Parts,
    pub body: Bytes,
}

impl Incoming {
    pub fn path(&self) -> &str {
        self.head.uri.path()
    }

    pub fn method(&self) -> &str {
        self.head.method.as_str()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.headers.get(name)?.to_str().ok()
    }

    pub fn query(&self) -> url::form_urlencoded::Parse<'_> {
        url::form_urlencoded::parse(self.head.uri.query().unwrap_or_default().as_bytes())
    }

    /// In lower case, without its parameters; empty if there is none.
    pub fn media_type(&self) -> String {
        let content_type = self.header("content-type").unwrap_or_default();
        let media_type = content_type.split(';').next().unwrap_or_default();
        media_type.trim().to_lowercase()
    }

    /// What follows one of `schemes` in the Authorization header.
    pub fn authorization<S: AsRef<str>>(&self, schemes: &[S]) -> Option<&str> {
        let (scheme, token) = self.header("authorization")?.trim().split_once(' ')?;
        let is_known = schemes
            .iter()
            .any(|known| known.as_ref().eq_ignore_ascii_case(scheme));
        is_known.then(|| token.trim())
    }

    /// `USER:PASSWORD`, decoded from the Authorization header.
    pub fn basic_credentials(&self) -> Option<Vec<u8>> {
        BASE64_STANDARD.decode(self.authorization(&["Basic"])?).ok()
    }

    pub fn traceparent(&self) -> Option<String> {
        traceparent_in(&self.head.headers)
    }

    pub fn user_agent(&self) -> String {
        shorten(self.header("user-agent").unwrap_or("unnamed client"), 120)
    }
}

pub(crate) fn traceparent_in(headers: &HeaderMap) -> Option<String> {
    checked_traceparent(headers.get("traceparent")?.to_str().ok()?)
}

/// `None` unless it has the form that W3C Trace Context gives it.
pub(crate) fn checked_traceparent(text: &str) -> Option<String> {
    let fields: Vec<&str> = text.trim().split('-').take(4).collect();
    let is_hex = |field: &&str| {
        field
            .bytes()
            .all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
    };
    let has_lengths = fields.iter().map(|field| field.len()).eq([2, 32, 16, 2]);
    (has_lengths && fields.iter().all(is_hex)).then(|| fields.join("-"))
}
