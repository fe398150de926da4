//! What a codec returned, as an HTTP message.

use axum::{
    body::{Body, Bytes},
    http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use firedrill_model::{json, redact};
use firedrill_world::HttpMessage;
use serde_json::Value;

const MAX_KEPT_BYTES: usize = 64 << 10;
const INVALID_BODY: &str =
    "`body` must be {kind: \"empty\"}, or have the kind json, text or bytes, and a `value`.";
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
    /// `bytes` is the body, if that is of the kind `bytes`. The error says what is wrong with
    /// `value`.
    pub fn from_codec(value: &Value, bytes: Vec<u8>) -> Result<Self, String> {
        let mut headers = read_headers(&value["headers"])?;
        let body = read_body(&value["body"], bytes)?;
        if let Some(default_type) = body.default_type {
            let media_type = value["body"]["contentType"]
                .as_str()
                .unwrap_or(default_type);
            let media_type = HeaderValue::from_str(media_type)
                .map_err(|_| "`contentType` must be on one line.")?;
            headers.entry(header::CONTENT_TYPE).or_insert(media_type);
        }
        let status = match value.get("status") {
            Some(status) => Some(read_status(status)?),
            None => None,
        };
        Ok(Self {
            status,
            headers,
            body: body.bytes.into(),
        })
    }

    pub fn into_response(self, default_status: StatusCode) -> Response {
        let mut response = Body::from(self.body).into_response();
        *response.status_mut() = self.status.unwrap_or(default_status);
        *response.headers_mut() = self.headers;
        response
    }
}

fn read_status(status: &Value) -> Result<StatusCode, String> {
    if let Some(code @ 200..600) = status.as_u64()
        && let Ok(code) = StatusCode::from_u16(code as u16)
    {
        return Ok(code);
    }
    Err(format!("{status} is not a status from 200 to 599."))
}

/// Each name has one value, or a list of them.
fn read_headers(given: &Value) -> Result<HeaderMap, String> {
    let mut headers = HeaderMap::new();
    let Some(given) = given.as_object() else {
        return Ok(headers);
    };
    for (name, values) in given {
        let header_name = match HeaderName::try_from(name) {
            Ok(parsed) if !CONNECTION_HEADERS.contains(&parsed.as_str()) => parsed,
            _ => return Err(format!("A codec cannot set the header `{name}`.")),
        };
        let values = match values {
            Value::Array(values) => values.as_slice(),
            value => std::slice::from_ref(value),
        };
        for value in values {
            let Some(Ok(value)) = value.as_str().map(HeaderValue::from_str) else {
                return Err(format!("The header `{name}` must be text on one line."));
            };
            headers
                .try_append(&header_name, value)
                .map_err(|_| "There are too many headers.")?;
        }
    }
    Ok(headers)
}

struct EncodedBody {
    bytes: Vec<u8>,
    /// The media type, unless the codec names another. An empty body has none.
    default_type: Option<&'static str>,
}

fn read_body(body: &Value, bytes: Vec<u8>) -> Result<EncodedBody, String> {
    match (body["kind"].as_str(), body.get("value")) {
        (Some("empty"), _) => Ok(EncodedBody {
            bytes: Vec::new(),
            default_type: None,
        }),
        (Some("json"), Some(value)) => Ok(EncodedBody {
            bytes: json::text(value).into_bytes(),
            default_type: Some("application/json; charset=utf-8"),
        }),
        (Some("text"), Some(Value::String(text))) => Ok(EncodedBody {
            bytes: text.as_bytes().to_vec(),
            default_type: Some("text/plain; charset=utf-8"),
        }),
        (Some("bytes"), _) => Ok(EncodedBody {
            bytes,
            default_type: Some("application/octet-stream"),
        }),
        _ => Err(INVALID_BODY.into()),
    }
}

/// A message as the journal keeps it.
pub(crate) fn for_journal(headers: &HeaderMap, body: &[u8]) -> HttpMessage {
    let mut kept_headers = Vec::with_capacity(headers.len());
    for (name, value) in headers {
        let text = if is_secret(name) {
            "[REDACTED]".to_owned()
        } else {
            String::from_utf8_lossy(value.as_bytes()).into_owned()
        };
        kept_headers.push((name.to_string(), text));
    }
    HttpMessage {
        headers: kept_headers,
        body: body_for_journal(body),
    }
}

fn is_secret(name: &HeaderName) -> bool {
    [
        header::AUTHORIZATION,
        header::PROXY_AUTHORIZATION,
        header::COOKIE,
    ]
    .contains(name)
}

fn body_for_journal(body: &[u8]) -> String {
    let Ok(text) = std::str::from_utf8(body) else {
        return format!("({} bytes of binary data)", body.len());
    };
    let text = redact(text);
    if text.len() <= MAX_KEPT_BYTES {
        return text.into_owned();
    }
    let start = &text[..text.floor_char_boundary(MAX_KEPT_BYTES)];
    format!("{start}… ({} bytes in all)", body.len())
}
