//! Reads the JSON that a client sent.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Value;

use super::integers::{inexact_message, rounded_by_parsing};

const MAX_DEPTH: usize = 128;
/// Of `\uXXXX`.
const ESCAPE_LENGTH: usize = 6;

/// Parses what a client sent.
/// Integers too long for a u64 are checked here, since parsing rounds them.
pub fn parse(bytes: &[u8]) -> Result<Value, String> {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    if outline(bytes).depth > MAX_DEPTH {
        return Err(format!(
            "The JSON is nested more than {MAX_DEPTH} levels deep."
        ));
    }
    let value = parse_at_any_depth(&mend_surrogates(bytes))
        .map_err(|error| format!("This is not valid JSON: {error}."))?;
    match rounded_by_parsing(bytes, &value) {
        Some(path) => Err(inexact_message(&path)),
        None => Ok(value),
    }
}

fn parse_at_any_depth(bytes: &[u8]) -> serde_json::Result<Value> {
    let mut reader = serde_json::Deserializer::from_slice(bytes);
    reader.disable_recursion_limit();
    let value = Value::deserialize(&mut reader)?;
    reader.end()?;
    Ok(value)
}

/// The id of a JSON-RPC request that [`parse`] refused, so that the error can still reach its
/// caller. Else null.
pub fn request_id(bytes: &[u8]) -> Value {
    #[derive(Deserialize)]
    struct OnlyId {
        id: Value,
    }

    match serde_json::from_slice::<OnlyId>(&mend_surrogates(bytes)) {
        Ok(request) => request.id,
        Err(_) => Value::Null,
    }
}

/// The size of some JSON, found without building it.
pub struct Outline {
    pub depth: usize,
    /// An empty list or object counts as two.
    pub values: usize,
}

pub fn outline(bytes: &[u8]) -> Outline {
    let mut outline = Outline {
        depth: 0,
        values: 1,
    };
    let mut depth = 0usize;
    let mut is_in_text = false;
    let mut bytes = bytes.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_text = !is_in_text,
            b'\\' if is_in_text => {
                // What is escaped may be a quote.
                bytes.next();
            }
            _ if is_in_text => {}
            b'[' | b'{' => {
                depth += 1;
                outline.depth = outline.depth.max(depth);
                outline.values += 1;
            }
            b']' | b'}' => depth = depth.saturating_sub(1),
            b',' => outline.values += 1,
            _ => {}
        }
    }
    outline
}

/// Turns each escape of half a surrogate pair, as of an emoji cut in two, into that of U+FFFD.
pub fn mend_surrogates(json: &[u8]) -> Cow<'_, [u8]> {
    let mut mended = Cow::Borrowed(json);
    let mut offset = 0;
    while let Some(start) = next_backslash(json, offset) {
        let end = start + ESCAPE_LENGTH;
        // Past the escaped character, which may be a backslash too.
        offset = start + 2;
        match (escaped_unit(json, start), escaped_unit(json, end)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => offset += ESCAPE_LENGTH,
            (Some(0xD800..=0xDFFF), _) => mended.to_mut()[start..end].copy_from_slice(b"\\ufffd"),
            _ => {}
        }
    }
    mended
}

fn next_backslash(json: &[u8], from: usize) -> Option<usize> {
    let distance = memchr::memchr(b'\\', json.get(from..)?)?;
    Some(from + distance)
}

/// The UTF-16 code unit of the `\uXXXX` at `offset`, if one is there.
fn escaped_unit(json: &[u8], offset: usize) -> Option<u16> {
    let escape = json.get(offset..offset + ESCAPE_LENGTH)?;
    let digits = std::str::from_utf8(escape.strip_prefix(b"\\u")?).ok()?;
    u16::from_str_radix(digits, 16).ok()
}
