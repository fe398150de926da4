//! Ids, references to what a Tool declares, and seeds.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;
use ts_rs::TS;

use crate::rule;

pub fn is_id(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(is_allowed);
    text.len() <= 96
        && text.starts_with(|first: char| first.is_ascii_lowercase())
        && text.split(['-', '_']).all(is_word)
}

macro_rules! references {
    ($($name:ident $field:ident,)*) => {$(
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, JsonSchema, TS)]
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

impl OperationRef {
    /// In a grant or a rule, `*` stands for all of a Tool's operations.
    pub fn covers(&self, operation: &Self) -> bool {
        self.package_id == operation.package_id
            && (self.operation_id == "*" || self.operation_id == operation.operation_id)
    }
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
        match text.parse() {
            Ok(number) => Ok(Self(number)),
            Err(_) => Err(format!(
                "a seed is a whole number from 0 to {}, not `{text}`",
                u64::MAX
            )),
        }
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
        let text = match Value::deserialize(deserializer)? {
            Value::String(text) => text,
            other => other.to_string(),
        };
        Self::from_str(&text).map_err(de::Error::custom)
    }
}
