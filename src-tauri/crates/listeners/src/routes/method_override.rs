//! `X-HTTP-Method-Override`, for clients that can only POST, or whose query is too long for a URL.

use axum::{
    body::Bytes,
    http::{Method, StatusCode, header},
};
use firedrill_model::Code;

use super::{request::FORM, table::Table};
use crate::{incoming::Incoming, refusal::Refusal};

const HEADER: &str = "x-http-method-override";

/// The request that was meant, if this one names another method and its Tool allows that.
pub(super) fn apply(
    request: &Incoming,
    table: &Table,
    segments: &[&str],
) -> Result<Option<Incoming>, Refusal> {
    let Some(method) = request.header(HEADER) else {
        return Ok(None);
    };
    if request.method() != "POST" || !allows_override(table, segments) {
        return Ok(None);
    }
    let Ok(method) = method.trim().to_uppercase().parse::<Method>() else {
        return Err(invalid("The override names no method."));
    };

    let mut meant = Incoming {
        head: request.head.clone(),
        body: request.body.clone(),
    };
    meant.head.headers.remove(HEADER);
    meant.head.method = method;
    if meant.head.method == Method::GET && request.media_type() == FORM {
        move_form_to_query(&mut meant)?;
    }
    Ok(Some(meant))
}

fn allows_override(table: &Table, segments: &[&str]) -> bool {
    let nearest = table.nearest(segments);
    let Some(route) = nearest.first() else {
        return false;
    };
    let routing = route.tool().manifest.routing.as_ref();
    routing.is_some_and(|routing| routing.method_override)
}

fn move_form_to_query(request: &mut Incoming) -> Result<(), Refusal> {
    let form = String::from_utf8_lossy(&request.body);
    let form = form.trim_end();
    let path = request.path();
    let uri = match request.head.uri.query() {
        Some(query) => format!("{path}?{query}&{form}"),
        None => format!("{path}?{form}"),
    };
    request.head.uri = uri
        .parse()
        .map_err(|error| invalid(&format!("The body cannot stand for a query: {error}.")))?;
    request.head.headers.remove(header::CONTENT_TYPE);
    request.head.headers.remove(header::CONTENT_LENGTH);
    request.body = Bytes::new();
    Ok(())
}

fn invalid(message: &str) -> Refusal {
    Refusal::new(
        StatusCode::BAD_REQUEST,
        Code::HttpMethodOverrideInvalid,
        message,
    )
}
