//! Writes a mapping as YAML, with one line for each thing that a person might correct.

use serde_json::{Map, Value};

const WIDTH: usize = 100;

pub type Fields = Map<String, Value>;

pub fn text_of(mapping: &Fields) -> String {
    let entries = mapping.iter().map(|(key, value)| entry(key, value, 0, 0));
    entries.collect()
}

/// `depth` counts the keys above it.
pub(super) fn entry(key: &str, value: &Value, indent: usize, depth: usize) -> String {
    let margin = " ".repeat(indent);
    let label = format!("{margin}{}:", scalar(key, false));
    let line = match value {
        Value::String(text) => format!("{label} {}\n", scalar(text, false)),
        _ => format!("{label} {}\n", flow(value)),
    };
    let is_short = line.len() <= WIDTH;
    match value {
        Value::Object(fields) if !fields.is_empty() && (depth < 2 || !is_short) => {
            let lines = fields
                .iter()
                .map(|(key, value)| entry(key, value, indent + 2, depth + 1));
            let gap = if depth == 0 { "\n" } else { "" };
            format!("{gap}{label}\n{}", String::from_iter(lines))
        }
        Value::Array(items) if !items.is_empty() && (!is_short || line.contains(" /")) => {
            let lines = items.iter().map(|item| match item {
                Value::String(text) => format!("{margin}  - {}\n", scalar(text, false)),
                _ => format!("{margin}  - {}\n", flow(item)),
            });
            format!("{label}\n{}", String::from_iter(lines))
        }
        _ => line,
    }
}

fn flow(value: &Value) -> String {
    match value {
        Value::String(text) => scalar(text, true),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(flow)).join(", ")),
        Value::Object(fields) if !fields.is_empty() => {
            let entries = fields
                .iter()
                .map(|(key, value)| format!("{}: {}", scalar(key, true), flow(value)));
            format!("{{ {} }}", Vec::from_iter(entries).join(", "))
        }
        _ => value.to_string(),
    }
}

/// Text is quoted unless it cannot be read as anything else.
fn scalar(text: &str, is_in_flow: bool) -> String {
    let is_safe = |letter: char| {
        letter.is_ascii_alphanumeric()
            || " _-./<>=$".contains(letter)
            || !is_in_flow && "{}".contains(letter)
    };
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '/')
        && text.chars().all(is_safe)
        && !text.ends_with(' ')
        && !["true", "false", "null", "nan", "inf", "infinity"]
            .contains(&text.to_lowercase().as_str());
    if is_plain {
        text.into()
    } else {
        Value::from(text).to_string()
    }
}
