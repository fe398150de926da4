//! Finds integers that JavaScript would round.

use std::collections::HashSet;

use serde_json::{Number, Value};

use super::values::{MAX_EXACT, path_text};

/// The path of the first integer that JavaScript would round.
pub fn inexact_integer(value: &Value) -> Option<Vec<Value>> {
    find_number(value, &is_inexact_integer)
}

pub fn inexact_message(path: &[Value]) -> String {
    format!(
        "`{}` is an integer that JavaScript would round. Send it as a string.",
        path_text(path)
    )
}

/// The path of the first integer that was too long to parse whole, when `bytes` became `value`.
pub(super) fn rounded_by_parsing(bytes: &[u8], value: &Value) -> Option<Vec<Value>> {
    // Nearly all JSON has no such number, and is spared the second look at its text.
    find_number(value, &|number| huge_float(number).is_some())?;

    let rounded = rounded_literals(bytes);
    find_number(value, &|number| {
        huge_float(number).is_some_and(|float| rounded.contains(&float.to_bits()))
    })
}

fn is_inexact_integer(number: &Number) -> bool {
    if number.is_f64() {
        return false;
    }
    let Some(float) = number.as_f64() else {
        return false;
    };
    float.abs() >= MAX_EXACT && is_changed(&number.to_string(), float)
}

/// The number, if it is what an integer becomes that fits neither an i64 nor a u64.
fn huge_float(number: &Number) -> Option<f64> {
    if !number.is_f64() {
        return None;
    }
    number
        .as_f64()
        .filter(|float| float.abs() >= i64::MAX as f64)
}

/// The bits of each float that a long integer in `bytes` is rounded to.
fn rounded_literals(bytes: &[u8]) -> HashSet<u64> {
    let is_outside_number =
        |byte: &u8| !matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
    let mut rounded = HashSet::new();
    for literal in bytes.split(is_outside_number) {
        if literal.len() > 18
            && let Ok(literal) = std::str::from_utf8(literal)
            && !literal.contains(['.', 'e', 'E'])
            && let Ok(float) = literal.parse::<f64>()
            && is_changed(literal, float)
        {
            rounded.insert(float.to_bits());
        }
    }
    rounded
}

/// Whether `float`, written with an exponent or without, reads otherwise than `literal`.
fn is_changed(literal: &str, float: f64) -> bool {
    ryu_js::Buffer::new().format(float) != literal && format!("{float}") != literal
}

/// The path of the first number that `is_wanted` accepts.
fn find_number(value: &Value, is_wanted: &dyn Fn(&Number) -> bool) -> Option<Vec<Value>> {
    match value {
        Value::Number(number) if is_wanted(number) => return Some(Vec::new()),
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                if let Some(mut path) = find_number(item, is_wanted) {
                    path.insert(0, Value::from(index));
                    return Some(path);
                }
            }
        }
        Value::Object(fields) => {
            for (key, field) in fields {
                if let Some(mut path) = find_number(field, is_wanted) {
                    path.insert(0, Value::from(key.as_str()));
                    return Some(path);
                }
            }
        }
        _ => {}
    }
    None
}
