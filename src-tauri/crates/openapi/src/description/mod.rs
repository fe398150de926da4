//! A description in one dialect, whichever it was written in. Real ones have mistakes, so whatever
//! cannot be understood is left out, and nothing here refuses one for it.

mod arguments;
mod cycles;
mod keywords;
mod mcp;
mod operations;
mod path;
mod requests;
mod responses;
mod schemas;
mod security;
mod servers;

use std::collections::BTreeMap;

use firedrill_model::json::items;
use firedrill_model::{
    SchemaView,
    api::{self, BodyPlace, ErrorBody},
    source::{Auth, BodyKind},
};
pub(crate) use mcp::{McpTool, mcp_tools};
pub(crate) use path::{Path, Step, is_callers_own};
use serde_json::{Map, Value};
pub(crate) use servers::Servers;

use crate::bundle::MAX_HOPS;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum DescriptionKind {
    #[default]
    OpenApi,
    Mcp,
}

#[derive(Default)]
pub struct Description {
    pub kind: DescriptionKind,
    pub title: Option<String>,
    pub operations: Vec<Operation>,
    pub warnings: Vec<String>,
    pub(crate) servers: Servers,
    pub(crate) token_urls: Vec<String>,
    pub(crate) definitions: Map<String, Value>,
}

#[derive(Default)]
pub struct Operation {
    /// In the manifest.
    pub id: String,
    /// Its `operationId`, or its MCP name.
    pub name: String,
    /// In upper case. An MCP tool has none.
    pub method: String,
    pub written_path: String,
    pub tags: Vec<String>,
    pub(crate) path: Path,
    /// Why it can have no route, as a sentence.
    pub(crate) unroutable: Option<&'static str>,
    pub(crate) title: Option<String>,
    pub(crate) description: Option<String>,
    pub(crate) parameters: Vec<Parameter>,
    /// The header's name, and whether it is required.
    pub(crate) idempotency: Option<(String, bool)>,
    pub(crate) body: Option<Body>,
    pub(crate) body_place: BodyPlace,
    pub(crate) input_schema: Value,
    pub(crate) success: Success,
    pub(crate) errors: BTreeMap<u16, ErrorBody>,
    pub(crate) auth: Vec<Auth>,
    pub(crate) mcp: Option<McpTool>,
}

pub(crate) struct Parameter {
    pub wire: api::Parameter,
    pub is_required: bool,
    pub schema: Value,
}

pub(crate) struct Body {
    pub kinds: Vec<BodyKind>,
    pub schema: Value,
    pub is_required: bool,
}

#[derive(Default)]
pub(crate) struct Success {
    /// All that are declared, lowest first.
    pub statuses: Vec<u16>,
    pub schema: Option<Value>,
    pub media_type: Option<String>,
    pub can_stream: bool,
    pub headers: Vec<String>,
    pub example: Option<Value>,
}

impl Description {
    /// `document` is a bundle's. The error is a sentence.
    pub fn read(document: &Value) -> Result<Self, String> {
        match mcp_tools(document) {
            Some(tools) => mcp::read(tools),
            None => Ok(operations::read(document)),
        }
    }

    pub(crate) fn view<'a>(&'a self, schema: &'a Value) -> SchemaView<'a> {
        SchemaView::new(schema, &self.definitions)
    }
}

impl Operation {
    /// As a mapping names it.
    pub fn label(&self) -> String {
        if self.method.is_empty() {
            return self.name.clone();
        }
        format!("{} {}", self.method, self.written_path)
    }

    /// Null if no parameter is that argument.
    pub(crate) fn parameter_schema(&self, argument: &str) -> &Value {
        let mut parameters = self.parameters.iter();
        let found = parameters.find(|parameter| parameter.wire.argument == argument);
        found.map_or(&Value::Null, |parameter| &parameter.schema)
    }

    pub(crate) fn has_header(&self, name: &str) -> bool {
        let asked = self
            .parameters
            .iter()
            .filter(|parameter| parameter.wire.place == api::Place::Header);
        let mut names = asked
            .map(|parameter| &parameter.wire.name)
            .chain(&self.success.headers);
        names.any(|known| known.eq_ignore_ascii_case(name))
    }

    /// Whether its summary or description has one of `phrases`, which are in lower case.
    pub(crate) fn says(&self, phrases: &[&str]) -> bool {
        let text = self
            .description
            .as_deref()
            .unwrap_or_default()
            .to_lowercase();
        phrases.iter().any(|phrase| text.contains(phrase))
    }

    /// A success with no body counts too.
    pub(crate) fn answers_json(&self) -> bool {
        let only_redirects = self.success.statuses.is_empty()
            && self.errors.keys().any(|status| (300..304).contains(status));
        !only_redirects
            && self
                .success
                .media_type
                .as_deref()
                .is_none_or(|media| media.contains("json"))
    }
}

/// What `value` refers to, or else itself. A circle of references gives null.
fn resolve<'a>(document: &'a Value, mut value: &'a Value) -> &'a Value {
    for _ in 0..MAX_HOPS {
        let Some(reference) = value["$ref"].as_str() else {
            return value;
        };
        value = document
            .pointer(reference.trim_start_matches('#'))
            .unwrap_or(&Value::Null);
    }
    &Value::Null
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn is_true(value: &Value) -> bool {
    value == true || value == "true"
}
