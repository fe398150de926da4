//! The part of JSON Schema that the converters of the common model APIs all take.
//!
//! Every schema here is an object with a `type` or an `anyOf`. It may accept more than the declared one, never less.

use firedrill_model::listed_values;
use serde_json::{Map, Value, json};

use super::schemas::flatten;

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
    let mut simple: Keywords = KEPT
        .iter()
        .filter_map(|keyword| declared.shift_remove_entry(*keyword))
        .collect();
    if let Some(Value::Array(branches)) = declared
        .shift_remove("anyOf")
        .or(declared.shift_remove("oneOf"))
    {
        // A branch need not repeat the type that stands beside it.
        let with_shared = |branch: Value| match branch {
            Value::Object(own) => Value::from_iter(declared.clone().into_iter().chain(own)),
            _ => declared.clone().into(),
        };
        simple.insert(
            "anyOf".into(),
            branches
                .into_iter()
                .map(with_shared)
                .map(simplify)
                .collect(),
        );
        return simple.into();
    }
    let options = listed_values(&declared);
    let mut types = types_of(&declared, options);
    if types.is_empty() {
        simple.insert("anyOf".into(), anything()["anyOf"].take());
        return simple.into();
    }
    if let Some(options) = options {
        list_options(&mut simple, options, &types);
    }
    if types.contains(&"array") {
        simple.insert("items".into(), items_of(&declared));
    }
    if types.contains(&"object") {
        add_fields(&mut simple, &declared);
    }
    if declared.get("nullable") == Some(&Value::Bool(true)) && !types.contains(&"null") {
        types.push("null");
    }
    simple.insert(
        "type".into(),
        if let [only] = types[..] {
            only.into()
        } else {
            types.into()
        },
    );
    simple.into()
}

fn as_list(value: &Value) -> Option<&[Value]> {
    value.as_array().map(Vec::as_slice)
}

fn anything() -> Value {
    let single = ["string", "number", "boolean", "object"].map(|kind| json!({"type": kind}));
    let list = json!({"type": "array", "items": {"anyOf": single}});
    json!({"anyOf": single.into_iter().chain([list, json!({"type": "null"})]).collect::<Value>()})
}

/// Takes `allOf` into the schema itself, and so too the alternatives of an object that has fields of its own.
fn merge_branches(mut schema: Value) -> Value {
    let parts = schema
        .get("allOf")
        .and_then(as_list)
        .unwrap_or_default()
        .to_vec();
    let has_fields = |part: &Value| part.get("properties").is_some();
    if has_fields(&schema) || parts.iter().any(has_fields) {
        return flatten(schema);
    }
    if let Some(keywords) = schema.as_object_mut() {
        for (keyword, value) in parts
            .into_iter()
            .map(merge_branches)
            .filter_map(into_keywords)
            .flatten()
        {
            keywords.entry(keyword).or_insert(value);
        }
    }
    schema
}

fn into_keywords(schema: Value) -> Option<Keywords> {
    if let Value::Object(keywords) = schema {
        Some(keywords)
    } else {
        None
    }
}

fn types_of<'a>(declared: &'a Keywords, options: Option<&[Value]>) -> Vec<&'a str> {
    let mut types: Vec<&str> = match (declared.get("type"), options) {
        (Some(Value::Array(names)), _) => names.iter().filter_map(Value::as_str).collect(),
        (Some(name), _) => name.as_str().into_iter().collect(),
        (None, Some(options)) => options.iter().map(firedrill_model::json::type_of).collect(),
        (None, None) if declared.contains_key("properties") => vec!["object"],
        (None, None) if declared.contains_key("items") => vec!["array"],
        (None, None) => Vec::new(),
    };
    let mut seen = std::collections::HashSet::new();
    types.retain(|name| seen.insert(*name));
    types
}

/// An `enum` may hold only text that is not empty. Other options are told in words.
fn list_options(simple: &mut Keywords, options: &[Value], types: &[&str]) {
    if types == ["string"]
        && options
            .iter()
            .all(|option| option.as_str().is_some_and(|text| !text.is_empty()))
    {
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
    let fields = declared
        .get("properties")
        .and_then(Value::as_object)
        .into_iter()
        .flatten();
    let allowed = fields.filter(|(_, field)| **field != Value::Bool(false));
    let mut properties: Keywords = allowed
        .map(|(name, field)| (name.clone(), simplify(field.clone())))
        .collect();
    if let Some(required) = declared.get("required").and_then(as_list) {
        for name in required.iter().filter_map(Value::as_str) {
            properties.entry(name).or_insert_with(anything);
        }
        simple.insert("required".into(), required.into());
    }
    simple.insert("properties".into(), properties.into());
    if let Some(others) = declared
        .get("additionalProperties")
        .filter(|others| others.get("type").is_some())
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
                json!({"properties": {"a": true, "b": false}, "required": ["c"], "additionalProperties": false}),
                json!({"type": "object", "properties": {"a": anything(), "c": anything()}, "required": ["c"]}),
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
