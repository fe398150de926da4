//! Normalizes, compares and describes JSON values.

use serde_json::{Number, Value};

/// Up to here, JavaScript holds every integer.
pub(super) const MAX_EXACT: f64 = (1u64 << 53) as f64;

/// Sorts keys and turns `1.0` into `1`, so that equal values have equal text.
pub fn canonicalize(value: &mut Value) {
    match value {
        Value::Number(number) if number.is_f64() => {
            *value = number.as_f64().and_then(from_f64).unwrap_or_default();
        }
        Value::Array(items) => {
            for item in items {
                canonicalize(item);
            }
        }
        Value::Object(fields) => {
            if !fields.keys().is_sorted() {
                fields.sort_keys();
            }
            for field in fields.values_mut() {
                canonicalize(field);
            }
        }
        _ => {}
    }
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

/// A JavaScript number; `None` for NaN and the infinities.
pub fn from_f64(number: f64) -> Option<Value> {
    if number.fract() == 0.0 && number.abs() <= MAX_EXACT {
        return Some((number as i64).into());
    }
    Number::from_f64(number).map(Value::Number)
}

/// `["items", 0, "id"]` as `items[0].id`.
pub fn path_text(path: &[Value]) -> String {
    let mut text = String::new();
    for step in path {
        match step.as_str() {
            Some(key) => text += &format!(".{key}"),
            None => text += &format!("[{step}]"),
        }
    }
    text.trim_start_matches('.').to_owned()
}
