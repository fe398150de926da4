//! Rewrites the keywords of a schema that hold no other schema, and mends their everyday mistakes.

use std::collections::BTreeSet;

use firedrill_model::{json, shorten};
use serde_json::{Map, Value, json};

use super::{
    is_true, items,
    schemas::{Direction, MAX_DESCRIPTION_LENGTH},
};

const COUNTS: [&str; 4] = ["minLength", "maxLength", "minItems", "maxItems"];
/// An answer could not be made to fit these, so only requests are held to them.
const REQUEST_COUNTS: [&str; 2] = ["minProperties", "maxProperties"];

pub(super) type Keywords = Map<String, Value>;

pub(super) fn is_file(written: &Value) -> bool {
    written["type"] == "file"
        || written["format"] == "binary"
        || written["contentEncoding"] == "binary"
        || written["contentMediaType"] == "application/octet-stream"
}

pub(super) fn add_type(schema: &mut Keywords, written: &Value) {
    let mut names = Vec::new();
    for name in json::one_or_many(&written["type"]) {
        let name = match json::plain_text(name).to_lowercase().as_str() {
            "null" if written["type"].is_null() => continue,
            "null" => "null",
            "string" | "file" | "date" | "datetime" | "uuid" | "text" => "string",
            "integer" | "int" | "long" | "int32" | "int64" => "integer",
            "number" | "float" | "double" | "decimal" => "number",
            "boolean" | "bool" => "boolean",
            "array" => "array",
            "object" => "object",
            _ => continue,
        };
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let implied = [("properties", "object"), ("items", "array")].into_iter();
    let implied = implied.filter(|(keyword, _)| written[keyword].is_object());
    if names.is_empty() {
        names.extend(implied.map(|(_, name)| name).take(1));
    }
    match names[..] {
        [] => None,
        [only] => schema.insert("type".into(), only.into()),
        _ => schema.insert("type".into(), names.into()),
    };
}

pub(super) fn add_options(schema: &mut Keywords, written: &Value) {
    let kind = schema
        .get("type")
        .and_then(Value::as_str)
        .unwrap_or_default();
    if kind == "array" {
        return;
    }
    let is_not_text = matches!(kind, "integer" | "number" | "boolean");
    // YAML reads `[200, true]` as no text, whatever the schema's type says.
    let typed = |option: &Value| match (kind, option) {
        ("string", Value::Number(_) | Value::Bool(_)) => option.to_string().into(),
        (_, Value::String(text)) if is_not_text => text.parse().unwrap_or(option.clone()),
        _ => option.clone(),
    };
    let options = written
        .get("const")
        .map_or(items(&written["enum"]), std::slice::from_ref);
    let mut seen = BTreeSet::new();
    let options = Vec::from_iter(
        options
            .iter()
            .map(typed)
            .filter(|option| seen.insert(json::canonical_text(option.clone()))),
    );
    // With `type: integer` and only words to choose from, no value would fit.
    if is_not_text && !options.is_empty() && options.iter().all(Value::is_string) {
        schema.shift_remove("type");
    }
    if !options.is_empty() {
        schema.insert("enum".into(), options.into());
    }
}

pub(super) fn add_bounds(schema: &mut Keywords, written: &Value, direction: Direction) {
    for (inclusive, exclusive) in [
        ("minimum", "exclusiveMinimum"),
        ("maximum", "exclusiveMaximum"),
    ] {
        if written[exclusive].is_number() {
            schema.insert(exclusive.into(), written[exclusive].clone());
        }
        // Before 3.1, the exclusive one is a switch on the other.
        let keyword = if written[exclusive] == true {
            exclusive
        } else {
            inclusive
        };
        if written[inclusive].is_number() {
            schema.insert(keyword.into(), written[inclusive].clone());
        }
    }
    let is_request = direction != Direction::Answer;
    for keyword in COUNTS
        .iter()
        .chain(REQUEST_COUNTS.iter().filter(|_| is_request))
    {
        if let Some(count) = written[keyword].as_u64() {
            schema.insert((*keyword).into(), count.into());
        }
    }
    if is_request && written["uniqueItems"] == true {
        schema.insert("uniqueItems".into(), true.into());
    }
    // By float division, 19.99 is no multiple of 0.01.
    if let Some(step) = written["multipleOf"]
        .as_u64()
        .filter(|step| is_request && *step > 0)
    {
        schema.insert("multipleOf".into(), step.into());
    }
}

pub(super) fn or_null(mut schema: Keywords) -> Keywords {
    if ["$ref", "allOf", "anyOf"]
        .iter()
        .any(|keyword| schema.contains_key(*keyword))
    {
        return Keywords::from_iter([("anyOf".into(), json!([schema, {"type": "null"}]))]);
    }
    for (keyword, null) in [("type", json!("null")), ("enum", Value::Null)] {
        if let Some(listed) = schema.get_mut(keyword) {
            let mut all = json::one_or_many(listed).to_vec();
            all.extend((!all.contains(&null)).then_some(null));
            *listed = all.into();
        }
    }
    schema
}

pub(super) fn add_annotations(schema: &mut Keywords, written: &Value, direction: Direction) {
    if let Some(default) = written.get("default").filter(|default| !default.is_null()) {
        schema.insert("default".into(), default.clone());
    }
    if let Some(example) = written.get("example") {
        schema.insert("examples".into(), json!([example]));
    }
    for mark in ["readOnly", "writeOnly"]
        .into_iter()
        .filter(|mark| is_true(&written[mark]))
    {
        schema.insert(mark.into(), true.into());
    }
    if let Some(text) = written["description"]
        .as_str()
        .filter(|_| direction != Direction::Answer)
    {
        schema.insert(
            "description".into(),
            shorten(text.trim(), MAX_DESCRIPTION_LENGTH).into(),
        );
    }
}

/// Spells what other languages' patterns allow in the way of JavaScript's.
pub(super) fn mend_pattern(source: &str) -> String {
    let bare = source
        .strip_prefix("/^")
        .and_then(|rest| rest.strip_suffix("$/"));
    let source = bare.map_or(source.to_owned(), |bare| format!("^{bare}$"));
    let mut mended = String::new();
    let mut letters = source.chars();
    while let Some(letter) = letters.next() {
        match (letter, if letter == '\\' { letters.next() } else { None }) {
            (_, None) => mended.push(letter),
            (_, Some('A')) => mended.push('^'),
            (_, Some('z' | 'Z')) => mended.push('$'),
            (_, Some(escaped)) if "_-:@#!\"%&',;<=>`~ ".contains(escaped) => {
                mended += &format!("\\x{:02x}", escaped as u8);
            }
            (_, Some(escaped)) => mended.extend([letter, escaped]),
        }
    }
    mended
}
