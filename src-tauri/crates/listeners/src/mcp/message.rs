//! Reads JSON-RPC messages, forgiving what is wrong with them wherever their meaning is plain.

use firedrill_model::json;
use serde_json::{Map, Value, json};

use crate::{incoming::Incoming, refusal::Refusal, responses::json_response};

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

fn invalid_request(why: impl Into<String>) -> Refusal {
    as_rpc(Refusal::bad_body(why), INVALID_REQUEST, &Value::Null)
}

pub(super) fn read(request: &Incoming) -> Result<Posted, Refusal> {
    let body = request
        .json()
        .map_err(|refusal| not_json(request, refusal))?;
    let Value::Array(messages) = body else {
        return Ok(Posted::One(body));
    };

    let revision = request
        .header("mcp-protocol-version")
        .unwrap_or(BATCH_REVISION);
    if revision > BATCH_REVISION {
        return Err(invalid_request(format!(
            "The body must be one JSON-RPC message: revisions after {BATCH_REVISION} have no \
             batches."
        )));
    }
    if !(1..=MAX_BATCH).contains(&messages.len()) {
        return Err(invalid_request(format!(
            "A batch has 1 to {MAX_BATCH} messages."
        )));
    }
    Ok(Posted::Batch(messages))
}

fn not_json(request: &Incoming, refusal: Refusal) -> Refusal {
    match request.media_type().as_str() {
        "" | "application/json" => as_rpc(refusal, PARSE_ERROR, &json::request_id(&request.body)),
        _ => Refusal::wrong_media_type(request, "application/json"),
    }
}

/// Takes a call's arguments out of `message`. Only those that a header could repeat stay, for the
/// library to compare.
pub(super) fn take_arguments(message: &mut Value) -> Result<Option<Value>, Refusal> {
    if !message.is_object() {
        return Err(invalid_request("A JSON-RPC message is an object."));
    }
    let Some(given) = message.pointer_mut("/params/arguments") else {
        return Ok(None);
    };
    let Some(arguments) = read_arguments(given.take()) else {
        let refusal = Refusal::bad_body("`arguments` must be a JSON object.");
        return Err(as_rpc(refusal, INVALID_PARAMS, &message["id"]));
    };

    let mut scalars = Map::new();
    for (name, value) in &arguments {
        if !value.is_object() && !value.is_array() {
            scalars.insert(name.clone(), value.clone());
        }
    }
    *given = Value::Object(scalars);
    Ok(Some(Value::Object(arguments)))
}

/// Takes null and empty text for no arguments, and an object's JSON text for the object.
fn read_arguments(given: Value) -> Option<Map<String, Value>> {
    match given {
        Value::Object(arguments) => Some(arguments),
        Value::Null => Some(Map::new()),
        Value::String(text) if text.trim().is_empty() => Some(Map::new()),
        Value::String(text) => match crate::checks::parse_json(text.as_bytes()) {
            Ok(Value::Object(arguments)) => Some(arguments),
            _ => None,
        },
        _ => None,
    }
}
