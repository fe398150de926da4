//! What every request to every listener passes first: where it comes from, and a bounded body.

use std::{io::Read, sync::Arc, time::Duration};

use axum::{
    body::{Body, Bytes, HttpBody},
    extract::{Request, State},
    http::{HeaderValue, StatusCode, header, request::Parts},
    response::Response,
};
use firedrill_model::{Code, json, loopback_url, path_segments, shorten};
use http_body_util::BodyExt;
use serde_json::Value;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::{
    refusal::Refusal,
    server::{Handler, ListenerContext, PATIENCE},
};

pub(crate) const MAX_BODY_BYTES: usize = 16 << 20;
/// In JSON or a form. A value costs about 70 bytes in memory, however short its text is.
const MAX_BODY_VALUES: usize = 1_000_000;
/// How long a refused client may go on sending before its connection is closed.
pub(crate) const LAST_WORDS: Duration = Duration::from_secs(2);
/// The bytes of all bodies in memory, across listeners.
static BODY_BUDGET: Semaphore = Semaphore::const_new(256 << 20);

/// A request whose body is read and inflated.
pub(crate) struct Incoming {
    pub head: Parts,
    pub body: Bytes,
}

pub(crate) async fn guard<S: Handler>(
    State((context, handler)): State<(Arc<ListenerContext>, Arc<S>)>,
    request: Request,
) -> Response {
    let (head, mut body) = request.into_parts();
    let mut request = Incoming {
        head,
        body: Bytes::new(),
    };
    let mut budget = Vec::new();
    let answer = async {
        handler.admit(&context, &request.head)?;
        let read = tokio::time::timeout(PATIENCE, read_body(&mut body, &mut budget)).await;
        let bytes = read.map_err(|_| {
            Refusal::new(
                StatusCode::REQUEST_TIMEOUT,
                Code::HttpBodyTimeout,
                "The body did not arrive within 30 seconds.",
            )
        })??;
        request.body = inflate(&mut request.head, bytes, &mut budget)?;
        handler.answer(&context, &request).await
    };
    let mut response = match answer.await {
        Ok(response) => response,
        Err(refusal) => refusal.record(&context, &request).await,
    };
    if !body.is_end_stream() && matches!(response.status().as_u16(), 403 | 408 | 413 | 421 | 503) {
        // Closing on a client that is still sending would reset the connection, and it would never see why.
        tokio::spawn(tokio::time::timeout(LAST_WORDS, async move {
            while let Some(Ok(_)) = body.frame().await {}
        }));
        response
            .headers_mut()
            .insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    handler.finish(&request, &mut response);
    let headers = response.headers_mut();
    headers
        .entry(header::CACHE_CONTROL)
        .or_insert(HeaderValue::from_static("no-store"));
    headers.insert(
        header::X_CONTENT_TYPE_OPTIONS,
        HeaderValue::from_static("nosniff"),
    );
    response
}

type Budget = Vec<SemaphorePermit<'static>>;

fn too_large() -> Refusal {
    Refusal::new(
        StatusCode::PAYLOAD_TOO_LARGE,
        Code::HttpBodyTooLarge,
        "The body is over the limit of 16 MiB.",
    )
}

fn reserve(bytes: usize, budget: &mut Budget) -> Result<(), Refusal> {
    let busy = |_| {
        Refusal::new(
            StatusCode::SERVICE_UNAVAILABLE,
            Code::HttpBusy,
            "Too many large bodies are in flight. Try again shortly.",
        )
        .header(header::RETRY_AFTER, "1")
    };
    let permit = BODY_BUDGET.try_acquire_many(bytes as u32).map_err(busy)?;
    match budget.first_mut() {
        Some(held) => held.merge(permit),
        None => budget.push(permit),
    }
    Ok(())
}

async fn read_body(body: &mut Body, budget: &mut Budget) -> Result<Vec<u8>, Refusal> {
    if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    while let Some(frame) = body.frame().await {
        let data = frame
            .map_err(|error| Refusal::bad_body(format!("The body was cut short: {error}.")))?
            .into_data()
            .unwrap_or_default();
        if bytes.len() + data.len() > MAX_BODY_BYTES {
            return Err(too_large());
        }
        reserve(data.len(), budget)?;
        bytes.extend_from_slice(&data);
    }
    Ok(bytes)
}

fn inflate(head: &mut Parts, bytes: Vec<u8>, budget: &mut Budget) -> Result<Bytes, Refusal> {
    let Some(encoding) = head
        .headers
        .remove(header::CONTENT_ENCODING)
        .filter(|_| !bytes.is_empty())
    else {
        return Ok(bytes.into());
    };
    let reader: Box<dyn Read> = match String::from_utf8_lossy(encoding.as_bytes())
        .to_lowercase()
        .as_str()
    {
        "identity" => return Ok(bytes.into()),
        "gzip" | "x-gzip" => Box::new(flate2::read::MultiGzDecoder::new(&bytes[..])),
        "deflate" => Box::new(flate2::read::ZlibDecoder::new(&bytes[..])),
        other => {
            let message = format!(
                "The content encoding `{}` is not supported.",
                shorten(other, 40)
            );
            return Err(Refusal::new(
                StatusCode::UNSUPPORTED_MEDIA_TYPE,
                Code::HttpContentTypeUnsupported,
                message,
            )
            .suggest("Use gzip, deflate or none."));
        }
    };
    let mut inflated = Vec::new();
    reader
        .take(MAX_BODY_BYTES as u64 + 1)
        .read_to_end(&mut inflated)
        .map_err(|error| Refusal::bad_body(format!("The body cannot be inflated: {error}.")))?;
    if inflated.len() > MAX_BODY_BYTES {
        return Err(too_large());
    }
    reserve(inflated.len(), budget)?;
    head.headers
        .insert(header::CONTENT_LENGTH, inflated.len().into());
    Ok(inflated.into())
}

/// Keeps out pages on other sites, and names that were rebound to this machine.
pub(crate) fn require_loopback(head: &Parts) -> Result<(), Refusal> {
    let host = header_text(head, "host").unwrap_or_default();
    let is_plain = host
        .strip_prefix("127.0.0.1:")
        .is_some_and(|port| port.parse::<u16>().is_ok());
    if !is_plain
        && (host.contains(['/', '\\', '?', '#'])
            || loopback_url(&format!("http://{host}")).is_err())
    {
        return Err(Refusal::misdirected(format!(
            "The Host `{}` is not loopback.",
            shorten(host, 100)
        ))
        .suggest("Use 127.0.0.1 or localhost."));
    }
    match head
        .headers
        .get(header::ORIGIN)
        .map(|origin| String::from_utf8_lossy(origin.as_bytes()))
    {
        Some(origin) if loopback_url(&origin.replacen("https:", "http:", 1)).is_err() => {
            Err(Refusal::misdirected(format!(
                "The Origin `{}` is not loopback.",
                shorten(&origin, 100)
            )))
        }
        _ => Ok(()),
    }
}

pub(crate) fn header_text<'a>(head: &'a Parts, name: &str) -> Option<&'a str> {
    head.headers.get(name)?.to_str().ok()
}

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
    limit_values(json::outline(bytes).values)?;
    json::parse(bytes).map_err(Refusal::bad_body)
}

impl Incoming {
    pub fn path(&self) -> &str {
        self.head.uri.path()
    }

    /// The parts of the path, decoded.
    pub fn segments(&self) -> Result<Vec<String>, Refusal> {
        let decode = |segment| {
            percent_encoding::percent_decode_str(segment)
                .decode_utf8()
                .map(String::from)
        };
        path_segments(self.path())
            .into_iter()
            .map(decode)
            .collect::<Result<_, _>>()
            .map_err(|_| {
                Refusal::new(
                    StatusCode::BAD_REQUEST,
                    Code::HttpPathInvalid,
                    "The path is not UTF-8 once it is decoded.",
                )
            })
    }

    pub fn method(&self) -> &str {
        self.head.method.as_str()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        header_text(&self.head, name)
    }

    pub fn query(&self) -> url::form_urlencoded::Parse<'_> {
        url::form_urlencoded::parse(self.head.uri.query().unwrap_or_default().as_bytes())
    }

    /// In lower case, without its parameters; empty if there is none.
    pub fn media_type(&self) -> String {
        self.header("content-type")
            .unwrap_or_default()
            .split(';')
            .next()
            .unwrap_or_default()
            .trim()
            .to_lowercase()
    }

    pub fn json(&self) -> Result<Value, Refusal> {
        parse_json(&self.body)
    }

    /// What follows one of `schemes` in the Authorization header.
    pub fn authorization<S: AsRef<str>>(&self, schemes: &[S]) -> Option<&str> {
        let (scheme, token) = self.header("authorization")?.trim().split_once(' ')?;
        schemes
            .iter()
            .any(|known| known.as_ref().eq_ignore_ascii_case(scheme))
            .then(|| token.trim())
    }

    pub fn user_agent(&self) -> String {
        shorten(self.header("user-agent").unwrap_or("unnamed client"), 120)
    }

    pub fn require_bearer(&self, context: &ListenerContext) -> Result<(), Refusal> {
        match self.authorization(&["Bearer"]) {
            Some(token) if context.credential.matches(token) => Ok(()),
            offered => {
                Err(
                    Refusal::unauthorized(context, offered, "`Authorization: Bearer TOKEN`")
                        .header(header::WWW_AUTHENTICATE, "Bearer"),
                )
            }
        }
    }

    pub fn require_method(&self, method: &'static str) -> Result<(), Refusal> {
        if self.method() == method {
            Ok(())
        } else {
            Err(Refusal::wrong_method(self, &[method]))
        }
    }
}
