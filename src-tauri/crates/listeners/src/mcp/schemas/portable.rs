//! The part of JSON Schema that the converters of the common model APIs all take.
//!
//! Every schema here is an object with a `type` or an `anyOf`. It may accept more than the
//! declared one, never less.

use std::collections::HashSet;

use firedrill_model::listed_values;
use serde_json::{Map, Value, json};

use super::flatten::flatten;

/// Passed on as they are. Any keyword that is neither here nor rewritten below is left out.
const KEPT: [&str; 14] = [
    "default",
    "description",
    "exclusiveMaximum",
    "exclusiveMinimum",
    "format",
    "maxItems",
    "maxLength",
    "maximum",
    "minItems",
    "minLength",
    "minimum",
    "pattern",
    "title",
    "uniqueItems",
];

type Keywords = Map<String, Value>;

/// `schema` has no references.
pub(super) fn simplify(schema: Value) -> Value {
    let Value::Object(mut declared) = merge_branches(schema) else {
        return anything();
    };
    let mut simple = Keywords::new();
    for keyword in KEPT {
        if let Some(value) = declared.shift_remove(keyword) {
            simple.insert(keyword.into(), value);
        }
    }

    let any_of = declared.shift_remove("anyOf");
    let one_of = declared.shift_remove("oneOf");
    if let Some(Value::Array(branches)) = any_of.or(one_of) {
        simple.insert("anyOf".into(), simplify_branches(branches, &declared));
    } else {
        add_types(&mut simple, &declared);
    }
    simple.into()
}

/// A branch need not repeat what stands beside it, such as the type, so `shared` goes into each.
fn simplify_branches(branches: Vec<Value>, shared: &Keywords) -> Value {
    let mut simplified = Vec::new();
    for branch in branches {
        let mut keywords = shared.clone();
        if let Value::Object(own) = branch {
            keywords.extend(own);
        }
        simplified.push(simplify(keywords.into()));
    }
    Value::Array(simplified)
}

/// Adds `type`, and the keywords that belong to each of the types.
fn add_types(simple: &mut Keywords, declared: &Keywords) {
    let options = listed_values(declared);
    let mut types = types_of(declared, options);
    if types.is_empty() {
        simple.insert("anyOf".into(), every_type());
        return;
    }
    if let Some(options) = options {
        list_options(simple, options, &types);
    }
    if types.contains(&"array") {
        simple.insert("items".into(), items_of(declared));
    }
    if types.contains(&"object") {
        add_fields(simple, declared);
    }
    if declared.get("nullable") == Some(&Value::Bool(true)) && !types.contains(&"null") {
        types.push("null");
    }

    let kind = if types.len() == 1 {
        Value::from(types[0])
    } else {
        Value::from(types)
    };
    simple.insert("type".into(), kind);
}

fn anything() -> Value {
    json!({"anyOf": every_type()})
}

/// The branches of a schema that takes any value.
fn every_type() -> Value {
    let mut branches = vec![
        json!({"type": "string"}),
        json!({"type": "number"}),
        json!({"type": "boolean"}),
        json!({"type": "object"}),
    ];
    let list = json!({"type": "array", "items": {"anyOf": branches}});
    branches.push(list);
    branches.push(json!({"type": "null"}));
    Value::Array(branches)
}

/// Takes `allOf` into the schema itself, and so too the alternatives of an object that has fields
/// of its own.
fn merge_branches(mut schema: Value) -> Value {
    let parts = schema["allOf"].as_array().cloned().unwrap_or_default();
    let has_fields = |part: &Value| part.get("properties").is_some();
    if has_fields(&schema) || parts.iter().any(has_fields) {
        return flatten(schema);
    }
    if let Some(keywords) = schema.as_object_mut() {
        for part in parts {
            let Value::Object(part) = merge_branches(part) else {
                continue;
            };
            for (keyword, value) in part {
                keywords.entry(keyword).or_insert(value);
            }
        }
    }
    schema
}

fn types_of<'a>(declared: &'a Keywords, options: Option<&[Value]>) -> Vec<&'a str> {
    let mut types: Vec<&str> = match (declared.get("type"), options) {
        (Some(Value::Array(names)), _) => names.iter().filter_map(Value::as_str).collect(),
        (Some(Value::String(name)), _) => vec![name.as_str()],
        (None, Some(options)) => options.iter().map(firedrill_model::json::type_of).collect(),
        (None, None) if declared.contains_key("properties") => vec!["object"],
        (None, None) if declared.contains_key("items") => vec!["array"],
        _ => Vec::new(),
    };
    let mut seen = HashSet::new();
    types.retain(|name| seen.insert(*name));
    types
}

/// An `enum` may hold only text that is not empty. Other options are told in words.
fn list_options(simple: &mut Keywords, options: &[Value], types: &[&str]) {
    let is_text = |option: &Value| option.as_str().is_some_and(|text| !text.is_empty());
    if types == ["string"] && options.iter().all(is_text) {
        simple.insert("enum".into(), options.into());
        return;
    }
    let named: Vec<String> = options.iter().map(Value::to_string).collect();
    let described = simple
        .get("description")
        .and_then(Value::as_str)
        .unwrap_or_default();
    let description = format!("{described} One of: {}.", named.join(", "));
    simple.insert("description".into(), description.trim_start().into());
}

fn items_of(declared: &Keywords) -> Value {
    match declared.get("items") {
        Some(items) if items.is_object() && !declared.contains_key("prefixItems") => {
            simplify(items.clone())
        }
        _ => anything(),
    }
}

fn add_fields(simple: &mut Keywords, declared: &Keywords) {
    let mut properties = Keywords::new();
    if let Some(Value::Object(fields)) = declared.get("properties") {
        for (name, field) in fields {
            let is_forbidden = *field == Value::Bool(false);
            if !is_forbidden {
                properties.insert(name.clone(), simplify(field.clone()));
            }
        }
    }
    if let Some(Value::Array(required)) = declared.get("required") {
        for name in required.iter().filter_map(Value::as_str) {
            properties.entry(name).or_insert_with(anything);
        }
        simple.insert("required".into(), Value::Array(required.clone()));
    }
    simple.insert("properties".into(), properties.into());

    if let Some(others) = declared.get("additionalProperties")
        && others.get("type").is_some()
        && !declared.contains_key("patternProperties")
    {
        simple.insert("additionalProperties".into(), simplify(others.clone()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_becomes_one_that_all_converters_take() {
        let text = json!({"type": "string"});
        for (declared, expected) in [
            (
                json!({"const": "a", "x-note": 1}),
                json!({"type": "string", "enum": ["a"]}),
            ),
            (
                json!({"enum": [1, 2], "description": "Size."}),
                json!({"type": "number", "description": "Size. One of: 1, 2."}),
            ),
            (
                json!({"enum": ["", null]}),
                json!({"type": ["string", "null"], "description": "One of: \"\", null."}),
            ),
            (
                json!({"type": "string", "nullable": true}),
                json!({"type": ["string", "null"]}),
            ),
            (
                json!({"allOf": [text, {"maxLength": 3}]}),
                json!({"type": "string", "maxLength": 3}),
            ),
            (
                json!({"type": "string", "oneOf": [{"minLength": 2}, true]}),
                json!({"anyOf": [{"type": "string", "minLength": 2}, text]}),
            ),
            (
                json!({"type": "array", "items": [text]}),
                json!({"type": "array", "items": anything()}),
            ),
            (
                json!({
                    "properties": {"a": true, "b": false},
                    "required": ["c"],
                    "additionalProperties": false,
                }),
                json!({
                    "type": "object",
                    "properties": {"a": anything(), "c": anything()},
                    "required": ["c"],
                }),
            ),
            (
                json!({"type": "object", "additionalProperties": text}),
                json!({"type": "object", "properties": {}, "additionalProperties": text}),
            ),
        ] {
            assert_eq!(simplify(declared.clone()), expected, "{declared}");
        }
    }
}
