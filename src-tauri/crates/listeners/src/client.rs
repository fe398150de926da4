//! Firedrill's own requests: plain HTTP, with no proxy and no redirect.

use std::{error::Error, sync::LazyLock, time::Duration};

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
pub use url::Url;

const MAX_REPLY_BYTES: usize = 256 << 20;

/// A connection is never reused, so no request is lost to one that the other side just closed.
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

/// To this machine alone. The error is a sentence.
pub async fn send(
    method: &str,
    url: &str,
    headers: HeaderMap,
    body: impl Into<Bytes>,
    timeout: Duration,
) -> Result<Reply, String> {
    let url = firedrill_model::loopback_url(url)?;
    send_anywhere(method, &url, headers, body, timeout).await
}

/// For an address that the user gave, and not a project's files.
pub async fn send_anywhere(
    method: &str,
    url: &Url,
    headers: HeaderMap,
    body: impl Into<Bytes>,
    timeout: Duration,
) -> Result<Reply, String> {
    let origin = url.origin().ascii_serialization();
    let mut request = Request::builder()
        .method(method)
        .uri(url.as_str())
        .body(Full::new(body.into()))
        .map_err(|error| describe_failure(&origin, &error))?;
    *request.headers_mut() = headers;

    match tokio::time::timeout(timeout, exchange(request, &origin)).await {
        Ok(reply) => reply,
        Err(_) => Err(format!("{origin} did not answer within {timeout:?}.")),
    }
}

async fn exchange(request: Request<Full<Bytes>>, origin: &str) -> Result<Reply, String> {
    let response = CLIENT
        .request(request)
        .await
        .map_err(|error| describe_failure(origin, &error))?;
    let (head, body) = response.into_parts();
    let body = Limited::new(body, MAX_REPLY_BYTES)
        .collect()
        .await
        .map_err(|error| describe_failure(origin, &*error))?;
    Ok(Reply {
        status: head.status,
        headers: head.headers,
        body: body.to_bytes(),
    })
}

fn describe_failure(origin: &str, error: &(dyn Error + 'static)) -> String {
    format!(
        "The request to {origin} failed: {}.",
        innermost_cause(error)
    )
}

/// Such as a refused connection.
pub(crate) fn innermost_cause(error: &(dyn Error + 'static)) -> String {
    let mut cause = error;
    while let Some(source) = cause.source() {
        cause = source;
    }
    cause.to_string()
}

/// The error names the header that cannot be sent.
pub fn headers<'a>(
    pairs: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Result<HeaderMap, String> {
    let mut headers = HeaderMap::new();
    for (name, value) in pairs {
        let invalid =
            || format!("The header `{name}` has a name or value that HTTP does not allow.");
        let header_name = HeaderName::try_from(name).map_err(|_| invalid())?;
        let header_value = HeaderValue::try_from(value).map_err(|_| invalid())?;
        headers.append(header_name, header_value);
    }
    Ok(headers)
}
