//! Reads JSON-RPC messages, forgiving what is wrong with them wherever their meaning is plain.

use firedrill_model::json;
use serde_json::{Value, json};

use crate::{
    guard::Incoming,
    refusal::{Refusal, json_response},
};

const PARSE_ERROR: i32 = -32700;
pub(super) const INVALID_REQUEST: i32 = -32600;
const INVALID_PARAMS: i32 = -32602;
/// The last revision that has batches, and the one that is meant when a request names none.
const BATCH_REVISION: &str = "2025-03-26";
const MAX_BATCH: usize = 100;

pub(super) enum Posted {
    One(Value),
    Batch(Vec<Value>),
}

pub(super) fn as_rpc(mut refusal: Refusal, code: i32, id: &Value) -> Refusal {
    let error =
        json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": refusal.message}});
    refusal.response = Some(json_response(refusal.status, &error));
    refusal
}

pub(super) fn read(request: &Incoming) -> Result<Posted, Refusal> {
    let body = request
        .json()
        .map_err(|refusal| match request.media_type().as_str() {
            "" | "application/json" => {
                as_rpc(refusal, PARSE_ERROR, &json::request_id(&request.body))
            }
            _ => Refusal::wrong_media_type(request, "application/json"),
        })?;
    let Value::Array(messages) = body else {
        return Ok(Posted::One(body));
    };
    let revision = request
        .header("mcp-protocol-version")
        .unwrap_or(BATCH_REVISION);
    let why = if revision > BATCH_REVISION {
        format!(
            "The body must be one JSON-RPC message: revisions after {BATCH_REVISION} have no batches."
        )
    } else if !(1..=MAX_BATCH).contains(&messages.len()) {
        format!("A batch has 1 to {MAX_BATCH} messages.")
    } else {
        return Ok(Posted::Batch(messages));
    };
    Err(as_rpc(
        Refusal::bad_body(why),
        INVALID_REQUEST,
        &Value::Null,
    ))
}

/// Takes a call's arguments out of `message`. Only those that a header could repeat stay, for the library to compare.
pub(super) fn take_arguments(message: &mut Value) -> Result<Option<Value>, Refusal> {
    if !message.is_object() {
        return Err(as_rpc(
            Refusal::bad_body("A JSON-RPC message is an object."),
            INVALID_REQUEST,
            &Value::Null,
        ));
    }
    let Some(given) = message.pointer_mut("/params/arguments") else {
        return Ok(None);
    };
    let meant = match given.take() {
        Value::Null => Ok(json!({})),
        Value::String(text) if text.trim().is_empty() => Ok(json!({})),
        Value::String(text) => crate::guard::parse_json(text.as_bytes()),
        other => Ok(other),
    };
    let Ok(Value::Object(arguments)) = meant else {
        return Err(as_rpc(
            Refusal::bad_body("`arguments` must be a JSON object."),
            INVALID_PARAMS,
            &message["id"],
        ));
    };
    let plain = arguments
        .iter()
        .filter(|(_, value)| !value.is_object() && !value.is_array());
    *given = plain.map(|(name, value)| (name, value.clone())).collect();
    Ok(Some(arguments.into()))
}
