//! Parts of a running world's answers, for a person to read.

use jiff::Timestamp;
use serde_json::Value;

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map(Vec::as_slice).unwrap_or_default()
}

/// Empty for anything but a string.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or_default()
}

/// A reading of the world's clock, in UTC.
pub fn clock_time(microseconds: &Value) -> String {
    match Timestamp::from_microsecond(number(microseconds) as i64) {
        Ok(time) => time.to_string(),
        Err(_) => format!("{microseconds} µs"),
    }
}

/// The start of `text`, on one line.
pub fn one_line(text: &str, max_characters: usize) -> String {
    let mut line: String = text.chars().take(max_characters).collect();
    if line.len() < text.len() {
        line.push('…');
    }
    line.replace(['\n', '\t'], " ")
}
