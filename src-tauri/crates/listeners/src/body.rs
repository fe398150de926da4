//! Reads a request's body, within limits on its size, its time, and the memory of all bodies.

use std::{io::Read, time::Duration};

use axum::{
    body::Bytes,
    http::{HeaderValue, Request, StatusCode, header},
    response::Response,
};
use firedrill_model::{Code, shorten};
use http_body_util::BodyExt;
use hyper::body::Body;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::{incoming::Incoming, refusal::Refusal};

pub(crate) const MAX_BODY_BYTES: usize = 16 << 20;
/// For a request's head, for its body, for a connection that sends nothing, and for a client that
/// reads nothing.
pub(crate) const CLIENT_TIMEOUT: Duration = Duration::from_secs(30);
/// How long a refused client may go on sending before its connection is closed.
pub(crate) const DRAIN_TIMEOUT: Duration = Duration::from_secs(2);

/// The bytes of all bodies in memory, across listeners.
static MEMORY: Semaphore = Semaphore::const_new(256 << 20);

/// It holds the body's share of the memory until the request is answered.
pub struct BodyReader {
    unread: hyper::body::Incoming,
    reserved: Option<SemaphorePermit<'static>>,
}

impl BodyReader {
    /// The request's body is empty until [`Self::read_into`].
    pub(crate) fn split(request: Request<hyper::body::Incoming>) -> (Incoming, Self) {
        let (head, unread) = request.into_parts();
        (
            Incoming {
                head,
                body: Bytes::new(),
            },
            Self {
                unread,
                reserved: None,
            },
        )
    }

    pub async fn read_into(&mut self, request: &mut Incoming) -> Result<(), Refusal> {
        let Ok(read) = tokio::time::timeout(CLIENT_TIMEOUT, self.read()).await else {
            let message = "The body did not arrive within 30 seconds.";
            return Err(Refusal::new(
                StatusCode::REQUEST_TIMEOUT,
                Code::HttpBodyTimeout,
                message,
            ));
        };
        let mut bytes = read?;
        if let Some(encoding) = request.head.headers.remove(header::CONTENT_ENCODING)
            && !bytes.is_empty()
            && !encoding.as_bytes().eq_ignore_ascii_case(b"identity")
        {
            bytes = inflate(&String::from_utf8_lossy(encoding.as_bytes()), &bytes)?;
            self.reserve(bytes.len())?;
            request
                .head
                .headers
                .insert(header::CONTENT_LENGTH, bytes.len().into());
        }
        request.body = bytes.into();
        Ok(())
    }

    /// Closing on a client that is still sending would reset the connection, and it would never see
    /// why it was refused.
    pub(crate) fn drain_if_refused(mut self, response: &mut Response) {
        if self.unread.is_end_stream()
            || !matches!(response.status().as_u16(), 403 | 408 | 413 | 421 | 503)
        {
            return;
        }
        self.reserved = None;
        let drain = async move { while let Some(Ok(_)) = self.unread.frame().await {} };
        tokio::spawn(tokio::time::timeout(DRAIN_TIMEOUT, drain));
        response
            .headers_mut()
            .insert(header::CONNECTION, HeaderValue::from_static("close"));
    }

    async fn read(&mut self) -> Result<Vec<u8>, Refusal> {
        if self.unread.size_hint().lower() > MAX_BODY_BYTES as u64 {
            return Err(too_large());
        }
        let mut bytes = Vec::new();
        while let Some(frame) = self.unread.frame().await {
            let frame = frame
                .map_err(|error| Refusal::bad_body(format!("The body was cut short: {error}.")))?;
            let data = frame.into_data().unwrap_or_default();
            if bytes.len() + data.len() > MAX_BODY_BYTES {
                return Err(too_large());
            }
            self.reserve(data.len())?;
            bytes.extend_from_slice(&data);
        }
        Ok(bytes)
    }

    fn reserve(&mut self, bytes: usize) -> Result<(), Refusal> {
        let Ok(permit) = MEMORY.try_acquire_many(bytes as u32) else {
            let message = "Too many large bodies are in flight. Try again shortly.";
            let refusal = Refusal::new(StatusCode::SERVICE_UNAVAILABLE, Code::HttpBusy, message);
            return Err(refusal.header(header::RETRY_AFTER, "1"));
        };
        match &mut self.reserved {
            Some(reserved) => reserved.merge(permit),
            None => self.reserved = Some(permit),
        }
        Ok(())
    }
}

fn too_large() -> Refusal {
    Refusal::new(
        StatusCode::PAYLOAD_TOO_LARGE,
        Code::HttpBodyTooLarge,
        "The body is over the limit of 16 MiB.",
    )
}

pub(crate) fn inflate(encoding: &str, bytes: &[u8]) -> Result<Vec<u8>, Refusal> {
    let reader: Box<dyn Read> = match encoding.to_lowercase().as_str() {
        "gzip" | "x-gzip" => Box::new(flate2::read::MultiGzDecoder::new(bytes)),
        "deflate" => Box::new(flate2::read::ZlibDecoder::new(bytes)),
        other => {
            let message = format!(
                "The content encoding `{}` is not supported.",
                shorten(other, 40)
            );
            let refusal = Refusal::new(
                StatusCode::UNSUPPORTED_MEDIA_TYPE,
                Code::HttpContentTypeUnsupported,
                message,
            );
            return Err(refusal.suggest("Use gzip, deflate or none."));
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
    Ok(inflated)
}
