//! Makes one plain object of a schema with `allOf`, `oneOf` or `anyOf`.

use serde_json::{Map, Value, json};

/// A plain object cannot say these. `required` is worked out anew.
const DROPPED_KEYWORDS: [&str; 7] = ["not", "if", "then", "else", "enum", "const", "required"];

/// Which of its branches a valid value must fit.
#[derive(Clone, Copy, PartialEq)]
enum Combination {
    All,
    Any,
}

const COMBINING_KEYWORDS: [(&str, Combination); 3] = [
    ("allOf", Combination::All),
    ("oneOf", Combination::Any),
    ("anyOf", Combination::Any),
];

/// The object has the properties of every branch, and requires what all valid values have.
pub(super) fn flatten(schema: Value) -> Value {
    let mut required = required_names(&schema).to_vec();
    let mut properties = schema["properties"]
        .as_object()
        .cloned()
        .unwrap_or_default();
    let Value::Object(mut keywords) = schema else {
        return json!({"properties": {}});
    };

    for (keyword, combination) in COMBINING_KEYWORDS {
        let Some(Value::Array(branches)) = keywords.shift_remove(keyword) else {
            continue;
        };
        let branches: Vec<Value> = branches.into_iter().map(flatten).collect();
        add_required(&mut required, &branches, combination);
        add_properties(&mut properties, &branches, combination);
    }

    keywords.retain(|keyword, _| !DROPPED_KEYWORDS.contains(&keyword.as_str()));
    keywords.insert("properties".into(), properties.into());
    if !required.is_empty() {
        keywords.insert("required".into(), required.into());
    }
    keywords.into()
}

fn required_names(schema: &Value) -> &[Value] {
    match &schema["required"] {
        Value::Array(names) => names,
        _ => &[],
    }
}

fn add_required(required: &mut Vec<Value>, branches: &[Value], combination: Combination) {
    for name in branches.iter().flat_map(required_names) {
        let is_always_required = combination == Combination::All
            || branches
                .iter()
                .all(|branch| required_names(branch).contains(name));
        if is_always_required && !required.contains(name) {
            required.push(name.clone());
        }
    }
}

/// A property that the object declares itself stays as it is.
fn add_properties(
    properties: &mut Map<String, Value>,
    branches: &[Value],
    combination: Combination,
) {
    for (name, mut schemas) in schemas_by_property(branches) {
        let has_alternatives = schemas.get(1).is_some() && combination == Combination::Any;
        let schema = if has_alternatives {
            json!({"anyOf": schemas})
        } else {
            schemas[0].take()
        };
        properties.entry(name).or_insert(schema);
    }
}

/// For each property, in the order of the branches, an array of the different schemas that it has.
fn schemas_by_property(branches: &[Value]) -> Map<String, Value> {
    let mut by_property = Map::new();
    for branch in branches {
        let Some(properties) = branch["properties"].as_object() else {
            continue;
        };
        for (name, schema) in properties {
            let known = by_property.entry(name).or_insert(json!([]));
            if let Value::Array(known) = known
                && !known.contains(schema)
            {
                known.push(schema.clone());
            }
        }
    }
    by_property
}
