//! The source files. Their JSON Schemas are generated from these types, and check a file before it is read.

mod assertion;
mod drill;
mod route;
mod target;
mod tool;
mod world;

pub use assertion::*;
pub use drill::*;
pub use route::*;
pub use target::*;
pub use tool::*;
pub use world::*;

mod prelude {
    pub(crate) use crate::{ids::rule, *};
    pub use schemars::JsonSchema;
    pub use serde::{Deserialize, Serialize};
    pub use serde_json::Value;
    pub use serde_with::skip_serializing_none;
    pub use ts_rs::TS;

    pub fn yes() -> bool {
        true
    }

    pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
        *value == T::default()
    }

    pub fn one() -> u32 {
        1
    }
}
use prelude::*;

/// `firedrill.json`.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct ProjectFile {
    pub source_root: String,
    /// The world's file, inside the source root.
    pub world: String,
    /// npm names, `./folders` and `builtin:NAME`.
    pub tool_packages: Vec<String>,
    /// Tools whose MCP aliases are left out.
    pub disable_aliases: Vec<String>,
}

impl Default for ProjectFile {
    fn default() -> Self {
        let (tool_packages, disable_aliases) = Default::default();
        Self {
            source_root: "firedrill".into(),
            world: "world.yaml".into(),
            tool_packages,
            disable_aliases,
        }
    }
}

/// The `firedrill` field of a pack's `package.json`.
#[derive(Debug, Clone, Deserialize)]
pub struct PackInfo {
    pub layer: String,
    pub tool: String,
    pub starter: Option<String>,
    pub lifecycle: Lifecycle,
    pub conformance: Option<Conformance>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lifecycle {
    Active,
    Deprecated,
    Revoked,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(
    untagged,
    expecting = "`conformance` is a suite id, or an object with `project` and `suite`"
)]
pub enum Conformance {
    Suite(String),
    Project { project: String, suite: String },
}

/// One value, or a list of them.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema, TS)]
#[serde(untagged)]
pub enum OneOrMany<T> {
    One(T),
    Many(#[schemars(length(min = 1))] Vec<T>),
}

impl<T> std::ops::Deref for OneOrMany<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::Many(many) => many,
        }
    }
}

/// The schema of a value of type `T`, in which an unknown field is an error.
pub fn closed_schema<T: JsonSchema>() -> Value {
    let settings = schemars::generate::SchemaSettings::draft07()
        .with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    close(&mut schema);
    schema.to_value()
}

/// The schema of a file that holds a `T`.
pub fn file_schema<T: JsonSchema>() -> Value {
    let mut schema = closed_schema::<T>();
    schema["properties"]["$schema"] = serde_json::json!({"type": "string"});
    schema["properties"]["schemaVersion"] = serde_json::json!({"const": 1});
    extend(
        &mut schema["required"],
        &serde_json::json!(["schemaVersion"]),
    );
    schema
}

fn close(schema: &mut schemars::Schema) {
    if let Some(keywords) = schema
        .as_object_mut()
        .filter(|keywords| keywords.contains_key("properties"))
    {
        if keywords.contains_key("oneOf") {
            // A flattened enum: each branch must know the shared fields before it can refuse the others.
            let shared = ["properties", "required"]
                .map(|name| (name, keywords.shift_remove(name).unwrap_or_default()));
            for branch in keywords["oneOf"].as_array_mut().into_iter().flatten() {
                shared
                    .iter()
                    .for_each(|(name, more)| extend(&mut branch[name], more));
            }
        } else {
            keywords.insert("additionalProperties".into(), false.into());
        }
    }
    schemars::transform::transform_subschemas(&mut close, schema);
}

fn extend(target: &mut Value, more: &Value) {
    match (target, more) {
        (Value::Array(items), Value::Array(more)) => items.extend(more.iter().cloned()),
        (Value::Object(fields), Value::Object(more)) => fields.extend(more.clone()),
        (target @ Value::Null, more) => *target = more.clone(),
        _ => {}
    }
}
