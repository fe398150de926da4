//! JSON as behavior sees it: sorted keys, and one kind of number.

use std::{borrow::Cow, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Number, Value, value::RawValue};
use sha2::{Digest, Sha256};

const MAX_EXACT: f64 = (1u64 << 53) as f64;
const MAX_DEPTH: usize = 128;

/// Sorts keys and turns `1.0` into `1`, so that equal values have equal text.
pub fn canonicalize(value: &mut Value) {
    match value {
        Value::Number(number) if number.is_f64() => {
            *value = number.as_f64().and_then(from_f64).unwrap_or_default()
        }
        Value::Array(items) => items.iter_mut().for_each(canonicalize),
        Value::Object(fields) => {
            if !fields.keys().is_sorted() {
                fields.sort_keys();
            }
            fields.values_mut().for_each(canonicalize);
        }
        _ => {}
    }
}

pub fn canonical_text(mut value: Value) -> String {
    canonicalize(&mut value);
    text(&value)
}

/// Equality as JavaScript sees JSON: `1.0` is `1`, and the order of keys does not count.
pub fn same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => left.as_f64() == right.as_f64(),
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len()
                && left
                    .iter()
                    .zip(right)
                    .all(|(left, right)| same(left, right))
        }
        (Value::Object(left), Value::Object(right)) => {
            left.len() == right.len()
                && left
                    .iter()
                    .all(|(key, left)| right.get(key).is_some_and(|right| same(left, right)))
        }
        _ => left == right,
    }
}

/// As JSON Schema names it.
pub fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

pub fn depth(value: &Value) -> usize {
    let deepest = match value {
        Value::Array(items) => items.iter().map(depth).max(),
        Value::Object(fields) => fields.values().map(depth).max(),
        _ => None,
    };
    deepest.map_or(0, |depth| depth + 1)
}

/// Compact JSON of one of our own types, all of which can be written as JSON.
pub fn text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the type has string keys")
}

pub fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("the type has string keys") + "\n"
}

pub fn value<T: Serialize>(value: &T) -> Value {
    serde_json::to_value(value).expect("the type has string keys")
}

/// A JavaScript number; `None` for NaN and the infinities.
pub fn from_f64(number: f64) -> Option<Value> {
    if number.fract() == 0.0 && number.abs() <= MAX_EXACT {
        return Some((number as i64).into());
    }
    Number::from_f64(number).map(Value::Number)
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    format!("sha256:{}", hex::encode(Sha256::digest(bytes)))
}

/// Parses what a client sent. Integers too long for a u64 are checked here, since parsing rounds them.
pub fn parse(bytes: &[u8]) -> Result<Value, String> {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    if outline(bytes).depth > MAX_DEPTH {
        return Err(format!(
            "The JSON is nested more than {MAX_DEPTH} levels deep."
        ));
    }
    let mended = mend_surrogates(bytes);
    let mut reader = serde_json::Deserializer::from_slice(&mended);
    reader.disable_recursion_limit();
    let value = Value::deserialize(&mut reader)
        .and_then(|value| reader.end().map(|()| value))
        .map_err(|error| format!("This is not valid JSON: {error}."))?;
    let is_huge = |number: &Number| {
        number.is_f64() && number.as_f64().is_some_and(|n| n.abs() >= i64::MAX as f64)
    };
    if find_number(&value, &is_huge).is_none() {
        return Ok(value);
    }
    let rounded: std::collections::HashSet<u64> = bytes
        .split(|byte| !matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E'))
        .filter_map(|literal| std::str::from_utf8(literal).ok())
        .filter(|literal| literal.len() > 18 && !literal.contains(['.', 'e', 'E']))
        .filter_map(|literal| {
            literal
                .parse()
                .ok()
                .filter(|&number| is_changed(literal, number))
                .map(f64::to_bits)
        })
        .collect();
    match find_number(&value, &|n| {
        is_huge(n) && n.as_f64().is_some_and(|n| rounded.contains(&n.to_bits()))
    }) {
        Some(path) => Err(inexact_message(&path)),
        None => Ok(value),
    }
}

/// The id of a JSON-RPC request that [`parse`] refused, so that the error can still reach its caller. Else null.
pub fn request_id(bytes: &[u8]) -> Value {
    #[derive(Deserialize)]
    struct OnlyId {
        id: Value,
    }
    serde_json::from_slice(&mend_surrogates(bytes))
        .map(|OnlyId { id }| id)
        .unwrap_or_default()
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
    let (mut depth, mut is_in_text) = (0usize, false);
    let mut bytes = bytes.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_text = !is_in_text,
            b'\\' if is_in_text => _ = bytes.next(),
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

/// Turns each escape of half a surrogate pair, as of an emoji that was cut in two, into that of U+FFFD.
pub fn mend_surrogates(json: &[u8]) -> Cow<'_, [u8]> {
    const ESCAPE_LENGTH: usize = 6;
    let unit_at = |at: usize| {
        let digits = json.get(at..at + ESCAPE_LENGTH)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut mended = Cow::Borrowed(json);
    let mut at = 0;
    while let Some(skipped) = json
        .get(at..)
        .and_then(|rest| rest.iter().position(|byte| *byte == b'\\'))
    {
        at += skipped;
        match (unit_at(at), unit_at(at + ESCAPE_LENGTH)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => at += ESCAPE_LENGTH,
            (Some(0xD800..=0xDFFF), _) => {
                mended.to_mut()[at..at + ESCAPE_LENGTH].copy_from_slice(b"\\ufffd")
            }
            _ => {}
        }
        at += 2;
    }
    mended
}

fn is_changed(literal: &str, number: f64) -> bool {
    ryu_js::Buffer::new().format(number) != literal && format!("{number}") != literal
}

/// The path of the first integer that JavaScript would round.
pub fn inexact_integer(value: &Value) -> Option<Vec<Value>> {
    find_number(value, &|number| {
        !number.is_f64()
            && number
                .as_f64()
                .is_some_and(|n| n.abs() >= MAX_EXACT && is_changed(&number.to_string(), n))
    })
}

pub fn inexact_message(path: &[Value]) -> String {
    format!(
        "`{}` is an integer that JavaScript would round. Send it as a string.",
        path_text(path)
    )
}

fn find_number(value: &Value, wanted: &dyn Fn(&Number) -> bool) -> Option<Vec<Value>> {
    let (step, mut path) = match value {
        Value::Number(number) => return wanted(number).then(Vec::new),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .find_map(|(at, item)| find_number(item, wanted).map(|path| (at.into(), path)))?,
        Value::Object(fields) => fields.iter().find_map(|(key, field)| {
            find_number(field, wanted).map(|path| (key[..].into(), path))
        })?,
        _ => return None,
    };
    path.insert(0, step);
    Some(path)
}

/// `["items", 0, "id"]` as `items[0].id`.
pub fn path_text(path: &[Value]) -> String {
    let steps = path.iter().map(|step| {
        step.as_str()
            .map_or_else(|| format!("[{step}]"), |key| format!(".{key}"))
    });
    steps.collect::<String>().trim_start_matches('.').to_owned()
}

/// Canonical JSON kept as text, which is a fraction of a tree's size. A build and its worlds share it.
#[derive(Debug, Clone)]
pub struct JsonText(Arc<str>);

impl JsonText {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn shared(&self) -> Arc<str> {
        self.0.clone()
    }

    pub fn to_value(&self) -> Value {
        serde_json::from_str(self.as_str()).unwrap_or_default()
    }
}

impl Serialize for JsonText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let raw: &RawValue = serde_json::from_str(&self.0).map_err(serde::ser::Error::custom)?;
        raw.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for JsonText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(
            canonical_text(Value::deserialize(deserializer)?).into(),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn equal_values_have_equal_text() {
        assert_eq!(
            canonical_text(json!({"b": [1.0, -0.0, 0.5], "a": {"z": 1, "y": 2}})),
            r#"{"a":{"y":2,"z":1},"b":[1,0,0.5]}"#
        );
    }

    #[test]
    fn half_an_emoji_becomes_one_replacement_character() {
        let parsed = parse(br#"["a\ud83d", "\ude00b", "\ud83d\ud83d\ude00", "\\ud83d"]"#).unwrap();
        assert_eq!(
            parsed,
            json!(["a\u{fffd}", "\u{fffd}b", "\u{fffd}😀", "\\ud83d"])
        );
    }

    #[test]
    fn the_limit_on_nesting_is_exact() {
        let nested =
            |levels: usize| format!("{}\"[[\\\"[\"{}", "[".repeat(levels), "]".repeat(levels));
        assert_eq!(depth(&parse(nested(128).as_bytes()).unwrap()), 128);
        assert!(
            parse(nested(129).as_bytes())
                .unwrap_err()
                .contains("more than 128 levels")
        );
        assert_eq!(outline(br#"{"a,": [1, 2], "b": null}"#).values, 5);
    }

    #[test]
    fn integers_that_would_be_rounded_are_found() {
        assert_eq!(
            inexact_integer(&json!({"a": [1, 9007199254740993u64]})),
            Some(vec![json!("a"), json!(1)])
        );
        assert_eq!(
            inexact_integer(&json!([9007199254740992u64, 1e21, 10000000000000000000u64])),
            None
        );
        assert!(
            parse(br#"{"id": 123456789012345678901234567890}"#)
                .unwrap_err()
                .contains("`id`")
        );
        assert!(
            parse(br#"[1e21, 1000000000000000000000, "123456789012345678901234567890"]"#).is_ok()
        );
    }
}
