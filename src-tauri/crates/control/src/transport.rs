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
