//! A request whose body is read and inflated.

use axum::{body::Bytes, http::request::Parts};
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

    pub fn user_agent(&self) -> String {
        shorten(self.header("user-agent").unwrap_or("unnamed client"), 120)
    }
}
