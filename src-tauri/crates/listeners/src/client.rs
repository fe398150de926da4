//! The only way out: plain HTTP to this machine, with no proxy and no redirect.

use std::{sync::LazyLock, time::Duration};

pub use axum::http::HeaderMap;
use axum::{
    body::Bytes,
    http::{HeaderName, HeaderValue, Request, StatusCode},
};
use http_body_util::{BodyExt, Full, Limited};
use hyper_util::{
    client::legacy::{Client, connect::HttpConnector},
    rt::TokioExecutor,
};

const MAX_REPLY_BYTES: usize = 256 << 20;

/// A connection is never reused, so no request is lost to one that the other side has just closed.
static CLIENT: LazyLock<Client<HttpConnector, Full<Bytes>>> = LazyLock::new(|| {
    Client::builder(TokioExecutor::new())
        .pool_max_idle_per_host(0)
        .build_http()
});

pub struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Bytes,
}

/// The error is a sentence.
pub async fn send(
    method: &str,
    url: &str,
    headers: HeaderMap,
    body: impl Into<Bytes>,
    patience: Duration,
) -> Result<Reply, String> {
    let url = firedrill_model::loopback_url(url)?;
    let origin = url.origin().ascii_serialization();
    let failed = |error: &(dyn std::error::Error + 'static)| {
        let cause = std::iter::successors(Some(error), |error| error.source())
            .last()
            .unwrap_or(error);
        format!("The request to {origin} failed: {cause}.")
    };
    let mut request = Request::builder()
        .method(method)
        .uri(url.as_str())
        .body(Full::new(body.into()))
        .map_err(|error| failed(&error))?;
    *request.headers_mut() = headers;
    let exchange = async {
        let (head, body) = CLIENT
            .request(request)
            .await
            .map_err(|error| failed(&error))?
            .into_parts();
        let body = Limited::new(body, MAX_REPLY_BYTES)
            .collect()
            .await
            .map_err(|error| failed(&*error))?
            .to_bytes();
        Ok(Reply {
            status: head.status,
            headers: head.headers,
            body,
        })
    };
    tokio::time::timeout(patience, exchange)
        .await
        .unwrap_or_else(|_| Err(format!("{origin} did not answer within {patience:?}.")))
}

/// The error names the header that cannot be sent.
pub fn headers<'a>(
    pairs: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Result<HeaderMap, String> {
    let parse = |(name, value): (&str, &str)| {
        HeaderName::try_from(name)
            .ok()
            .zip(HeaderValue::try_from(value).ok())
            .ok_or_else(|| {
                format!("The header `{name}` has a name or value that HTTP does not allow.")
            })
    };
    pairs.into_iter().map(parse).collect()
}
