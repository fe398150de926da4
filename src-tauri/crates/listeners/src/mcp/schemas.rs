//! Schemas as MCP clients and model APIs accept them. The dispatcher still enforces the full one.

use serde_json::{Map, Value, json};

use super::portable;

const DATA_KEYWORDS: [&str; 4] = ["const", "enum", "default", "examples"];
const NAMED_KEYWORDS: [&str; 5] = [
    "properties",
    "patternProperties",
    "definitions",
    "$defs",
    "dependencies",
];
/// References can multiply a schema; past this many, the rest accept anything.
const MAX_INLINED: usize = 2000;
const MAX_REFERENCE_DEPTH: usize = 12;

pub(super) fn input(schema: &Value, is_portable: bool) -> Value {
    let mut listed = if is_portable {
        flatten(inline(schema))
    } else {
        schema.clone()
    };
    if !listed.is_object() {
        listed = json!({});
    }
    listed["type"] = "object".into();
    if is_portable {
        portable::simplify(listed)
    } else {
        listed
    }
}

/// Whether a value of this schema travels as `{result}`. `None`: it depends on the value.
pub(super) fn is_wrapped(schema: &Value) -> Option<bool> {
    let allows = |kind: &Value| kind == "object";
    match schema.get("type")? {
        Value::Array(kinds) if kinds.iter().any(allows) => None,
        kind => Some(!allows(kind)),
    }
}

pub(super) fn output(schema: &Value, is_portable: bool) -> Option<Value> {
    let mut listed = if is_portable {
        inline(schema)
    } else {
        schema.clone()
    };
    if !is_wrapped(schema)? {
        return Some(listed);
    }
    move_references(&mut listed);
    Some(json!({"type": "object", "properties": {"result": listed}, "required": ["result"]}))
}

fn each_subschema(keywords: &mut Map<String, Value>, visit: &mut impl FnMut(&mut Value)) {
    for (keyword, value) in keywords
        .iter_mut()
        .filter(|(keyword, _)| !DATA_KEYWORDS.contains(&keyword.as_str()))
    {
        match value {
            Value::Object(named) if NAMED_KEYWORDS.contains(&keyword.as_str()) => {
                named.values_mut().for_each(&mut *visit)
            }
            Value::Array(schemas) => schemas.iter_mut().for_each(&mut *visit),
            nested => visit(nested),
        }
    }
}

fn move_references(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else {
        return;
    };
    keywords.retain(|keyword, _| keyword != "$id" && keyword != "$schema");
    if let Some(Value::String(target)) = keywords.get_mut("$ref").filter(|target| {
        target
            .as_str()
            .is_some_and(|target| target.starts_with('#'))
    }) {
        target.insert_str(1, "/properties/result");
    }
    each_subschema(keywords, &mut move_references);
}

fn inline(root: &Value) -> Value {
    let (mut schema, mut left) = (root.clone(), MAX_INLINED);
    inline_into(&mut schema, root, &mut Vec::new(), &mut left);
    schema
}

fn inline_into(schema: &mut Value, root: &Value, open: &mut Vec<String>, left: &mut usize) {
    let Some(keywords) = schema.as_object_mut() else {
        return;
    };
    keywords.retain(|keyword, _| {
        !matches!(
            keyword.as_str(),
            "definitions" | "$defs" | "$id" | "$schema"
        )
    });
    let reference = keywords.shift_remove("$ref");
    each_subschema(keywords, &mut |nested| {
        inline_into(nested, root, open, left)
    });
    let Some(Value::String(reference)) = reference else {
        return;
    };
    let pointer =
        percent_encoding::percent_decode_str(reference.trim_start_matches('#')).decode_utf8_lossy();
    let Some(target) = root.pointer(&pointer) else {
        return;
    };
    let mut target = if open.contains(&reference) || open.len() >= MAX_REFERENCE_DEPTH || *left == 0
    {
        target
            .get("type")
            .map_or(json!({}), |kind| json!({"type": kind}))
    } else {
        *left -= 1;
        target.clone()
    };
    open.push(reference.clone());
    inline_into(&mut target, root, open, left);
    open.pop();
    for (keyword, value) in target.as_object().into_iter().flatten() {
        keywords.entry(keyword).or_insert(value.clone());
    }
}

/// One plain object that has the properties of every branch, and requires what all valid values have.
pub(super) fn flatten(schema: Value) -> Value {
    let Value::Object(mut keywords) = schema else {
        return json!({"properties": {}});
    };
    let names = |schema: &Value| schema["required"].as_array().cloned().unwrap_or_default();
    let mut required = keywords
        .get("required")
        .and_then(Value::as_array)
        .cloned()
        .unwrap_or_default();
    let mut properties = keywords
        .get("properties")
        .and_then(Value::as_object)
        .cloned()
        .unwrap_or_default();
    for keyword in ["allOf", "oneOf", "anyOf"] {
        let Some(Value::Array(branches)) = keywords.shift_remove(keyword) else {
            continue;
        };
        let branches: Vec<Value> = branches.into_iter().map(flatten).collect();
        for name in branches.iter().flat_map(names) {
            if !required.contains(&name)
                && (keyword == "allOf"
                    || branches.iter().all(|branch| names(branch).contains(&name)))
            {
                required.push(name);
            }
        }
        let mut choices: Map<String, Value> = Map::new();
        for (name, schema) in branches
            .iter()
            .filter_map(|branch| branch["properties"].as_object())
            .flatten()
        {
            choices
                .entry(name)
                .or_insert(json!([]))
                .as_array_mut()
                .into_iter()
                .filter(|known| !known.contains(schema))
                .for_each(|known| known.push(schema.clone()));
        }
        for (name, mut schemas) in choices {
            let schema = if schemas.get(1).is_none() || keyword == "allOf" {
                schemas[0].take()
            } else {
                json!({"anyOf": schemas})
            };
            properties.entry(name).or_insert(schema);
        }
    }
    keywords.retain(|keyword, _| {
        !matches!(
            keyword.as_str(),
            "not" | "if" | "then" | "else" | "enum" | "const" | "required"
        )
    });
    keywords.insert("properties".into(), properties.into());
    keywords.extend((!required.is_empty()).then(|| ("required".into(), required.into())));
    keywords.into()
}
