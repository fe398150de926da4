//! What a codec returned, as an HTTP message.

use axum::{
    body::Bytes,
    http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use firedrill_model::{json, redact};
use firedrill_world::HttpMessage;
use serde_json::Value;

const MAX_KEPT_BYTES: usize = 64 << 10;
const CONNECTION_HEADERS: [&str; 10] = [
    "connection",
    "content-length",
    "host",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authorization",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];

pub(crate) struct Message {
    pub status: Option<StatusCode>,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Message {
    /// `bytes` is the body, if that is of the kind `bytes`. The error says what is wrong with `value`.
    pub fn from_codec(value: &Value, bytes: Vec<u8>) -> Result<Self, String> {
        let status = value.get("status").map(|status| {
            let code = status.as_u64().filter(|code| (200..600).contains(code));
            code.and_then(|code| StatusCode::from_u16(code as u16).ok())
                .ok_or(format!("{status} is not a status from 200 to 599."))
        });
        let mut headers = HeaderMap::new();
        for (name, values) in value["headers"].as_object().into_iter().flatten() {
            let header = HeaderName::try_from(name)
                .ok()
                .filter(|header| !CONNECTION_HEADERS.contains(&header.as_str()));
            let header =
                header.ok_or_else(|| format!("A codec cannot set the header `{name}`."))?;
            for value in values
                .as_array()
                .map_or(std::slice::from_ref(values), Vec::as_slice)
            {
                let value = value
                    .as_str()
                    .and_then(|text| HeaderValue::from_str(text).ok());
                let value = value
                    .ok_or_else(|| format!("The header `{name}` must be text on one line."))?;
                headers
                    .try_append(&header, value)
                    .map_err(|_| "There are too many headers.")?;
            }
        }
        let body = &value["body"];
        let (usual_type, bytes) = match (body["kind"].as_str(), body.get("value")) {
            (Some("empty"), _) => (None, Vec::new()),
            (Some("json"), Some(value)) => (
                Some("application/json; charset=utf-8"),
                json::text(value).into(),
            ),
            (Some("text"), Some(Value::String(text))) => {
                (Some("text/plain; charset=utf-8"), text.as_bytes().to_vec())
            }
            (Some("bytes"), _) => (Some("application/octet-stream"), bytes),
            _ => {
                return Err(
                    "`body` must be {kind: \"empty\"}, or have the kind json, text or bytes, and a `value`.".into()
                );
            }
        };
        if let Some(media_type) =
            usual_type.map(|usual| body["contentType"].as_str().unwrap_or(usual))
        {
            headers.entry(header::CONTENT_TYPE).or_insert(
                HeaderValue::from_str(media_type)
                    .map_err(|_| "`contentType` must be on one line.")?,
            );
        }
        Ok(Self {
            status: status.transpose()?,
            headers,
            body: bytes.into(),
        })
    }

    pub fn into_response(self, usual_status: StatusCode) -> Response {
        let mut response = axum::body::Body::from(self.body).into_response();
        (*response.status_mut(), *response.headers_mut()) =
            (self.status.unwrap_or(usual_status), self.headers);
        response
    }
}

/// A message as the journal keeps it.
pub(crate) fn for_journal(headers: &HeaderMap, body: &[u8]) -> HttpMessage {
    let headers = headers.iter().map(|(name, value)| {
        let is_secret = [
            header::AUTHORIZATION,
            header::PROXY_AUTHORIZATION,
            header::COOKIE,
        ]
        .contains(name);
        (
            name.to_string(),
            if is_secret {
                "[REDACTED]".into()
            } else {
                String::from_utf8_lossy(value.as_bytes()).into_owned()
            },
        )
    });
    let body = match std::str::from_utf8(body).map(redact) {
        Ok(text) if text.len() <= MAX_KEPT_BYTES => text.into_owned(),
        Ok(text) => format!(
            "{}… ({} bytes in all)",
            &text[..text.floor_char_boundary(MAX_KEPT_BYTES)],
            body.len()
        ),
        Err(_) => format!("({} bytes of binary data)", body.len()),
    };
    HttpMessage {
        headers: headers.collect(),
        body,
    }
}
