use std::{borrow::Cow, fmt, str::FromStr};

use schemars::{JsonSchema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;
use ts_rs::TS;

/// Declares the schema of a kind of text or number. Diagnostics quote its description as the rule.
macro_rules! rules {
    ($($name:ident $schema:tt)*) => {$(
        pub struct $name;

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> schemars::Schema {
                json_schema!($schema)
            }
        }
    )*};
}

pub(crate) mod rule {
    use super::*;

    rules! {
        Version { "const": 1 }
        Id {
            "type": "string", "maxLength": 96, "pattern": "^[a-z][a-z0-9]*([-_][a-z0-9]+)*$",
            "description": "An id is lower-case letters and digits, starts with a letter, and joins words with - or _."
        }
        DottedId {
            "type": "string", "maxLength": 160, "pattern": "^[a-z][a-z0-9]*([-_.][a-z0-9]+)*$",
            "description": "This id is lower-case letters and digits, starts with a letter, and joins words with -, _ or a dot."
        }
        Code {
            "type": "string", "pattern": "^[A-Z][A-Z0-9_]*$",
            "description": "An error code is upper-case letters, digits and _, such as NOT_FOUND."
        }
        Alias {
            "type": "string", "pattern": "^[A-Za-z0-9_.-]{1,128}$",
            "description": "An MCP name is 1 to 128 ASCII letters, digits, underscores, hyphens or dots."
        }
        Header {
            "type": "string", "pattern": "^[A-Za-z0-9!#$%&'*+.^_`|~-]+$",
            "description": "This name is letters, digits and hyphens, with no space or colon."
        }
        RowId { "type": "string", "minLength": 1, "maxLength": 512 }
        TimeUs { "type": "integer", "minimum": 0, "maximum": crate::MAX_TIME_US }
        Object { "type": "object" }
        JsonSchemaDocument { "type": ["object", "boolean"] }
        Seed {
            "type": ["string", "integer"], "pattern": "^[0-9]{1,20}$", "minimum": 0,
            "description": "A seed is a whole number from 0 to 18446744073709551615."
        }
    }
}

pub fn is_id(text: &str) -> bool {
    let is_word = |word: &str| {
        !word.is_empty()
            && word
                .bytes()
                .all(|b| b.is_ascii_lowercase() || b.is_ascii_digit())
    };
    text.len() <= 96
        && text.starts_with(|c: char| c.is_ascii_lowercase())
        && text.split(['-', '_']).all(is_word)
}

macro_rules! references {
    ($($name:ident $field:ident,)*) => {$(
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema, TS)]
        #[serde(rename_all = "camelCase")]
        pub struct $name {
            pub package_id: String,
            pub $field: String,
        }

        impl $name {
            pub fn new(package_id: impl Into<String>, $field: impl Into<String>) -> Self {
                Self { package_id: package_id.into(), $field: $field.into() }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(out, "{}.{}", self.package_id, self.$field)
            }
        }
    )*};
}

references! {
    OperationRef operation_id,
    EventRef event_id,
    FaultRef fault_id,
    CallbackRef callback_id,
}

/// A u64, written as a decimal string because JavaScript cannot hold them all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, JsonSchema)]
#[schemars(with = "rule::Seed")]
pub struct Seed(pub u64);

impl Default for Seed {
    fn default() -> Self {
        Self(1)
    }
}

impl FromStr for Seed {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.parse().map(Self).map_err(|_| {
            format!(
                "a seed is a whole number from 0 to {}, not `{text}`",
                u64::MAX
            )
        })
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl Serialize for Seed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Seed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(text) => text.parse(),
            other => other.to_string().parse(),
        }
        .map_err(de::Error::custom)
    }
}

pub fn is_variable_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
