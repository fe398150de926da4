//! `http` targets: one request, with the invocation as its body.

use std::time::Duration;

use firedrill_listeners::client::{self, HeaderMap};
use firedrill_model::{Environment, json, redact, shorten};

use super::{
    code::TargetCode,
    context::TargetCall,
    environment,
    output::{TargetOutput, read_output},
};
use crate::results::TargetError;

/// Longer than any target's own time limit, which is the one that applies.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(2 * 86_400);

pub(super) async fn run(
    url: &str,
    method: Option<&str>,
    headers_from_environment: &Environment,
    call: &TargetCall<'_>,
) -> TargetOutput {
    let method = method.unwrap_or("POST");
    let headers = request_headers(headers_from_environment)?;
    // Its process is running already, so it is for the agent to put the interception to use.
    let mut body = json::value(&call.invocation);
    body["interception"] = json::value(&call.access.interception);
    let reply = client::send(method, url, headers, json::text(&body), REQUEST_TIMEOUT)
        .await
        .map_err(|why| TargetCode::HttpFailed.error(why))?;

    let status = reply.status;
    if status.is_success() {
        return read_output(&reply.body);
    }
    if status.is_redirection() {
        let message = format!("The target answered {status}, and redirects are not followed.");
        return Err(TargetCode::HttpRedirectForbidden.error(message));
    }
    let body = shorten(&redact(&String::from_utf8_lossy(&reply.body)), 500);
    Err(TargetCode::HttpFailed.error(format!("The target answered {status}. {body}")))
}

fn request_headers(headers_from_environment: &Environment) -> Result<HeaderMap, TargetError> {
    let from_host = environment::from_host(headers_from_environment, None)?;
    let mut pairs = vec![
        ("content-type", "application/json"),
        ("accept", "application/json"),
    ];
    for (name, value) in &from_host {
        pairs.push((name.as_str(), value.as_str()));
    }
    client::headers(pairs).map_err(|why| TargetCode::HttpFailed.error(why))
}
