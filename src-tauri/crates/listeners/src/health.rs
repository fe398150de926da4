//! `/health`. Its headers let `firedrill world` tell whose listener it has found, and when its
//! tools have changed.

use std::path::Path;

use axum::{
    http::StatusCode,
    response::{IntoResponse, Response},
};
use firedrill_model::json;

use crate::{context::ListenerContext, responses::json_response};

pub const PROJECT_HEADER: &str = "x-firedrill-project";
pub const TOOLS_HEADER: &str = "x-firedrill-tools";

/// Stands for a project's folder without telling where it is, since `/health` needs no token.
pub fn project_tag(root: &Path) -> String {
    json::sha256(root.as_os_str().as_encoded_bytes())
}

/// Differs whenever the list of tools may.
pub fn tools_tag(build_hash: &str, actor_id: &str) -> String {
    json::sha256(format!("{build_hash} {actor_id}"))
}

pub(crate) fn answer(context: &ListenerContext) -> Response {
    let handle = &context.handle;
    let headers = [
        (PROJECT_HEADER, project_tag(&context.group.root)),
        (
            TOOLS_HEADER,
            tools_tag(handle.catalog().build_hash(), &handle.actor_id()),
        ),
    ];
    (headers, ready()).into_response()
}

pub(crate) fn ready() -> Response {
    json_response(
        StatusCode::OK,
        &serde_json::json!({"schemaVersion": 1, "status": "ready"}),
    )
}
