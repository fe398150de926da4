//! `X-HTTP-Method-Override`, for clients that can only POST, or whose query is too long for a URL.

use axum::{
    body::Bytes,
    http::{Method, StatusCode, header},
};

use firedrill_model::Code;

use super::{Table, request::FORM};
use crate::{guard::Incoming, refusal::Refusal};

const HEADER: &str = "x-http-method-override";

/// The request that was meant, if this one names another method and its Tool allows that.
pub(super) fn apply(
    request: &Incoming,
    table: &Table,
    segments: &[&str],
) -> Result<Option<Incoming>, Refusal> {
    let Some(method) = request
        .header(HEADER)
        .filter(|_| request.method() == "POST")
    else {
        return Ok(None);
    };
    let nearest = table.nearest(segments);
    let routing = nearest
        .first()
        .and_then(|at| at.tool().manifest.routing.as_ref());
    if !routing.is_some_and(|routing| routing.method_override) {
        return Ok(None);
    }
    let invalid = |message: &str| {
        Refusal::new(
            StatusCode::BAD_REQUEST,
            Code::HttpMethodOverrideInvalid,
            message,
        )
    };
    let mut meant = Incoming {
        head: request.head.clone(),
        body: request.body.clone(),
    };
    meant.head.headers.remove(HEADER);
    meant.head.method = method
        .trim()
        .to_uppercase()
        .parse()
        .map_err(|_| invalid("The override names no method."))?;
    if meant.head.method == Method::GET && request.media_type() == FORM {
        let form = String::from_utf8_lossy(&request.body);
        let query: Vec<&str> = request
            .head
            .uri
            .query()
            .into_iter()
            .chain([form.trim_end()])
            .collect();
        meant.head.uri = format!("{}?{}", request.path(), query.join("&"))
            .parse()
            .map_err(|error| invalid(&format!("The body cannot stand for a query: {error}.")))?;
        meant.head.headers.remove(header::CONTENT_TYPE);
        meant.head.headers.remove(header::CONTENT_LENGTH);
        meant.body = Bytes::new();
    }
    Ok(Some(meant))
}
