//! Carries out over HTTP what a rule has planned for an answer.

use axum::{
    http::{HeaderMap, header},
    response::Response,
};
use firedrill_world::ReplyPlan;

/// On a response, it means that none is to be sent. As a service's error, it makes the HTTP library
/// close the connection.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Dropped;

impl std::fmt::Display for Dropped {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("a rule dropped it")
    }
}

impl std::error::Error for Dropped {}

pub(crate) fn dropped() -> Response {
    let mut response = Response::default();
    response.extensions_mut().insert(Dropped);
    response
}

pub(crate) fn is_dropped(response: &Response) -> bool {
    response.extensions().get::<Dropped>().is_some()
}

pub(crate) fn unless_dropped(response: Response) -> Result<Response, Dropped> {
    if is_dropped(&response) {
        Err(Dropped)
    } else {
        Ok(response)
    }
}

pub(crate) fn add_retry_after(plan: ReplyPlan, headers: &mut HeaderMap) {
    if let Some(seconds) = plan.retry_after_seconds {
        headers.insert(header::RETRY_AFTER, seconds.into());
    }
}
