//! Schemas as MCP clients and model APIs accept them. The dispatcher still enforces the full one.

mod flatten;
mod portable;
mod references;

use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    /// As the Tool wrote it.
    Declared,
    /// Without what the converters of some model APIs refuse.
    Portable,
}

pub(super) fn input(schema: &Value, dialect: Dialect) -> Value {
    match dialect {
        Dialect::Declared => with_object_type(schema.clone()),
        Dialect::Portable => {
            let flat = flatten::flatten(references::inline(schema));
            portable::simplify(with_object_type(flat))
        }
    }
}

fn with_object_type(mut schema: Value) -> Value {
    if !schema.is_object() {
        schema = json!({});
    }
    schema["type"] = "object".into();
    schema
}

/// Whether a value of this schema travels as `{result}`. `None`: it depends on the value.
pub(super) fn is_wrapped(schema: &Value) -> Option<bool> {
    let is_object = |kind: &Value| kind == "object";
    match schema.get("type")? {
        Value::Array(kinds) if kinds.iter().any(is_object) => None,
        kind => Some(!is_object(kind)),
    }
}

/// `None` if only some of the schema's values are wrapped.
pub(super) fn output(schema: &Value, dialect: Dialect) -> Option<Value> {
    let is_wrapped = is_wrapped(schema)?;
    let mut listed = match dialect {
        Dialect::Declared => schema.clone(),
        Dialect::Portable => references::inline(schema),
    };
    if !is_wrapped {
        return Some(listed);
    }
    references::move_under_result(&mut listed);
    Some(json!({"type": "object", "properties": {"result": listed}, "required": ["result"]}))
}
