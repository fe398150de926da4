//! For a program that carries requests to [`Control`](crate::Control): text on its way in and out.

use firedrill_model::{Error, Result, json};
use serde_json::Value;

/// Parses JSON from a person or a client, by the rules of a world's listeners.
///
/// It skips a byte order mark and mends half a surrogate pair. It refuses nesting past 128 levels,
/// and an integer that parsing would round.
pub fn parse_json(bytes: &[u8]) -> Result<Value> {
    json::parse(bytes).map_err(Error::invalid)
}

/// The id of a JSON-RPC request that [`parse_json`] refused, so that the error can still reach its
/// caller. Null if it cannot be read either.
pub fn request_id(bytes: &[u8]) -> Value {
    json::request_id(bytes)
}

/// The text without any token, app link or secret, so that it can be shown or logged.
pub fn redact(text: &str) -> String {
    firedrill_model::redact(text).into_owned()
}

/// `{result}` or `{error}`. The result is JSON already, and may be large, so it is not parsed.
pub(crate) fn reply_text(answered: Result<String>) -> String {
    match answered {
        Ok(result) => format!(r#"{{"result":{result}}}"#),
        Err(error) => format!(r#"{{"error":{}}}"#, json::text(&error)),
    }
}

/// The errors of JSON-RPC 2.0.
pub mod rpc {
    use firedrill_model::{Code, Error};
    use serde_json::{Value, json};

    pub const PARSE_ERROR: i32 = -32700;
    pub const INVALID_REQUEST: i32 = -32600;
    pub const METHOD_NOT_FOUND: i32 = -32601;
    pub const INVALID_PARAMS: i32 = -32602;
    pub const INTERNAL_ERROR: i32 = -32603;
    pub const SERVER_ERROR: i32 = -32000;

    pub fn code_of(error: &Error) -> i32 {
        match error.code {
            Code::UnknownMethod => METHOD_NOT_FOUND,
            Code::Invalid => INVALID_PARAMS,
            _ => SERVER_ERROR,
        }
    }

    pub fn error_reply(id: &Value, code: i32, error: &Error) -> Value {
        let error = json!({"code": code, "message": error.message, "data": error});
        json!({"jsonrpc": "2.0", "id": id, "error": error})
    }
}
