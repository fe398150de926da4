//! The JSON Schemas of kinds of text and number, for `#[schemars(with = "rule::…")]`.

use std::borrow::Cow;

use schemars::{JsonSchema, SchemaGenerator, json_schema};

use crate::time::MAX_TIME_US;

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

rules! {
    Version { "const": 1 }
    Id {
        "type": "string", "maxLength": 96, "pattern": "^[a-z][a-z0-9]*([-_][a-z0-9]+)*$",
        "description": "An id is lower-case letters and digits, starts with a letter, \
            and joins words with - or _."
    }
    DottedId {
        "type": "string", "maxLength": 160, "pattern": "^[a-z][a-z0-9]*([-_.][a-z0-9]+)*$",
        "description": "This id is lower-case letters and digits, starts with a letter, \
            and joins words with -, _ or a dot."
    }
    Code {
        "type": "string", "pattern": "^[A-Z][A-Z0-9_]*$",
        "description": "An error code is upper-case letters, digits and _, such as NOT_FOUND."
    }
    Alias {
        "type": "string", "pattern": "^[A-Za-z0-9_.-]{1,128}$",
        "description": "An MCP name is 1 to 128 ASCII letters, digits, underscores, \
            hyphens or dots."
    }
    Header {
        "type": "string", "pattern": "^[A-Za-z0-9!#$%&'*+.^_`|~-]+$",
        "description": "This name is letters, digits and hyphens, with no space or colon."
    }
    RowId { "type": "string", "minLength": 1, "maxLength": 512 }
    TimeUs { "type": "integer", "minimum": 0, "maximum": MAX_TIME_US }
    Object { "type": "object" }
    JsonSchemaDocument { "type": ["object", "boolean"] }
    Seed {
        "type": ["string", "integer"], "pattern": "^[0-9]{1,20}$", "minimum": 0,
        "description": "A seed is a whole number from 0 to 18446744073709551615."
    }
}
