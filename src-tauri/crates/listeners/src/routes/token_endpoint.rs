//! OAuth's token endpoint (RFC 6749), so that a program whose access token has expired goes on.

use axum::{http::StatusCode, response::Response};
use firedrill_model::{Code, Tool, path_segments, random_hex};
use serde_json::json;
use url::form_urlencoded;

use super::request::last_value;
use crate::{incoming::Incoming, refusal::Refusal, responses::json_response};

/// Those that need no person. A code from a consent page would also have to give a refresh token,
/// which the program would store in place of its real one.
const GRANTS: [&str; 3] = [
    "refresh_token",
    "client_credentials",
    "urn:ietf:params:oauth:grant-type:jwt-bearer",
];

pub(crate) fn is_at(tool: &Tool, path: &str) -> bool {
    let routings = tool.manifest.routing.iter();
    let mut paths = routings.flat_map(|routing| &routing.token_paths);
    paths.any(|known| path_segments(known) == path_segments(path))
}

/// It reads only the kind of grant. The token that it gives opens nothing, since the proxy drops
/// every key, and so does no harm if the program stores it.
pub(crate) fn answer(request: &Incoming) -> Result<Response, Refusal> {
    request.require_method("POST")?;
    let grant = match request.json() {
        Ok(body) => body["grant_type"].as_str().map(String::from),
        Err(_) => last_value(form_urlencoded::parse(&request.body), "grant_type"),
    };
    if grant.is_some_and(|grant| GRANTS.contains(&grant.as_str())) {
        let token = json!({
            "access_token": format!("firedrill-{}", random_hex(16)),
            "token_type": "Bearer",
            "expires_in": 3600,
        });
        return Ok(json_response(StatusCode::OK, &token));
    }

    let message = format!("The world models only the grants {}.", GRANTS.join(", "));
    let error = json!({"error": "unsupported_grant_type", "error_description": message});
    let mut refusal = Refusal::new(StatusCode::BAD_REQUEST, Code::HttpNotModelled, message);
    refusal.response = Some(json_response(StatusCode::BAD_REQUEST, &error));
    Err(refusal)
}
