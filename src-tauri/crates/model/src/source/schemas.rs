//! Generates the JSON Schemas of source files from their types.

use schemars::{JsonSchema, generate::SchemaSettings, transform::transform_subschemas};
use serde_json::{Map, Value, json};

/// The schema of a value of type `T`, in which an unknown field is an error.
pub fn closed_schema<T: JsonSchema>() -> Value {
    let mut settings = SchemaSettings::draft07();
    settings.inline_subschemas = true;
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    close(&mut schema);
    schema.to_value()
}

/// The schema of a file that holds a `T`.
pub fn file_schema<T: JsonSchema>() -> Value {
    let mut schema = closed_schema::<T>();
    schema["properties"]["$schema"] = json!({"type": "string"});
    schema["properties"]["schemaVersion"] = json!({"const": 1});
    extend(&mut schema["required"], &json!(["schemaVersion"]));
    schema
}

/// Makes every object in `schema` refuse the fields that it does not name.
fn close(schema: &mut schemars::Schema) {
    if let Some(keywords) = schema.as_object_mut()
        && keywords.contains_key("properties")
    {
        if keywords.contains_key("oneOf") {
            move_shared_fields_into_branches(keywords);
        } else {
            keywords.insert("additionalProperties".into(), false.into());
        }
    }
    transform_subschemas(&mut close, schema);
}

/// Each branch of a flattened enum must know the shared fields before it can refuse the others.
fn move_shared_fields_into_branches(keywords: &mut Map<String, Value>) {
    let properties = keywords.shift_remove("properties").unwrap_or_default();
    let required = keywords.shift_remove("required").unwrap_or_default();
    let Some(branches) = keywords["oneOf"].as_array_mut() else {
        return;
    };
    for branch in branches {
        extend(&mut branch["properties"], &properties);
        extend(&mut branch["required"], &required);
    }
}

fn extend(target: &mut Value, more: &Value) {
    match (target, more) {
        (Value::Array(items), Value::Array(more)) => items.extend(more.iter().cloned()),
        (Value::Object(fields), Value::Object(more)) => fields.extend(more.clone()),
        (target @ Value::Null, more) => *target = more.clone(),
        _ => {}
    }
}
