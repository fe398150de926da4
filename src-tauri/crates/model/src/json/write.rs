//! Writes values as JSON, and hashes bytes.

use serde::Serialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::values::canonicalize;

/// Compact JSON of one of our own types, all of which can be written as JSON.
pub fn text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the type has string keys")
}

/// Appends `string` as JSON.
pub fn push_string(json: &mut String, string: &str) {
    let needs_escape = |byte: u8| byte < b' ' || byte == b'"' || byte == b'\\';
    if string.bytes().any(needs_escape) {
        json.push_str(&text(&string));
    } else {
        json.extend(["\"", string, "\""]);
    }
}

pub fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("the type has string keys") + "\n"
}

pub fn value<T: Serialize>(value: &T) -> Value {
    serde_json::to_value(value).expect("the type has string keys")
}

pub fn canonical_text(mut value: Value) -> String {
    canonicalize(&mut value);
    text(&value)
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    format!("sha256:{}", hex::encode(Sha256::digest(bytes)))
}
