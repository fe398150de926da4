//! Tells which entries of the journal are requests that reached no operation, and names them.

use firedrill_model::{Code, OperationRef, Status};
use firedrill_world::{Entry, EntryKind, Via};

pub(crate) fn is_refusal(entry: &Entry) -> bool {
    entry.kind == EntryKind::Refused
        || (entry.kind == EntryKind::Operation && entry.status == Status::Unsupported)
}

/// A request line, the name of an MCP tool, or `TOOL.OPERATION`.
pub(crate) fn name_of(entry: &Entry) -> String {
    match &entry.package_id {
        Some(package_id) if entry.kind != EntryKind::Refused => {
            format!("{package_id}.{}", entry.operation_id)
        }
        _ => entry.operation_id.clone(),
    }
}

/// `entry` is a call's.
pub(crate) fn operation_of(entry: &Entry) -> OperationRef {
    OperationRef::new(
        entry.package_id.clone().unwrap_or_default(),
        &entry.operation_id,
    )
}

/// A call that an actor made. One that a rule held back has a second entry, where it ran.
pub(crate) fn is_made_call(entry: &Entry) -> bool {
    entry.kind == EntryKind::Operation && entry.late_of.is_none()
}

/// Whether `request.count` with this method and path counts the entry.
pub(crate) fn is_refusal_of(entry: &Entry, method: Option<&str>, path: Option<&str>) -> bool {
    if !is_refusal(entry) {
        return false;
    }
    let name = name_of(entry);
    let is_http = entry
        .detail
        .as_ref()
        .is_some_and(|detail| detail.exchange.is_some());
    let (used_method, used_path) = match name.split_once(' ') {
        Some((method, path)) if is_http => (Some(method), path),
        _ => (None, name.as_str()),
    };
    method.is_none_or(|method| used_method == Some(method))
        && path.is_none_or(|pattern| matches_path(used_path, pattern))
}

fn matches_path(path: &str, pattern: &str) -> bool {
    match pattern.strip_suffix('*') {
        Some(start) => path.starts_with(start),
        None => path.trim_end_matches('/') == pattern.trim_end_matches('/'),
    }
}

/// A request that the real service might have carried out.
pub(crate) fn is_unmodelled(entry: &Entry) -> bool {
    let code: Option<Code> = entry
        .error_code
        .as_deref()
        .and_then(|code| code.parse().ok());
    match code {
        Some(Code::HttpRouteNotFound | Code::HttpMethodNotAllowed) => {
            matches!(entry.via, Via::Http | Via::Proxy) && !is_probe(&entry.operation_id)
        }
        Some(Code::McpToolNotFound | Code::OperationUnsupported) => true,
        _ => entry.unmodelled == Some(true),
    }
}

/// What browsers and client libraries ask of any server by themselves.
fn is_probe(request_line: &str) -> bool {
    let (method, path) = request_line.split_once(' ').unwrap_or_default();
    let is_usual =
        matches!(path, "/" | "/favicon.ico" | "/robots.txt") || path.starts_with("/.well-known/");
    method == "OPTIONS" || (matches!(method, "GET" | "HEAD") && is_usual)
}
