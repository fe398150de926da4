//! What a manifest tells of one operation: its schemas, and its hints for MCP clients.

use firedrill_model::{
    Kind,
    api::{BODY_ARGUMENT, BodyPlace, Verb, Work},
    source::{self, Fidelity, KeyPolicy},
};
use serde_json::{Value, json};

use super::Planner;
use crate::description::Operation;

impl Planner<'_> {
    pub(super) fn contract(
        &self,
        operation: &Operation,
        work: Option<&Work>,
        has_handler: bool,
    ) -> source::Operation {
        let method = operation.method.as_str();
        let verb = work.map(|work| work.verb);
        let only_reads = verb.map_or(matches!(method, "GET" | "HEAD"), |verb| {
            matches!(verb, Verb::List | Verb::Read)
        });
        let (read_only, destructive, idempotent) = match &operation.mcp {
            Some(tool) => (tool.is_read_only, tool.is_destructive, tool.is_idempotent),
            None => (
                only_reads.then_some(true),
                Some(!only_reads && verb != Some(Verb::Create)),
                Some(only_reads || matches!(method, "PUT" | "DELETE")),
            ),
        };
        source::Operation {
            id: operation.id.clone(),
            title: operation.title.clone().or(Some(operation.name.clone())),
            description: operation
                .description
                .clone()
                .or(operation.mcp.is_none().then(|| operation.label())),
            read_only,
            bulk: None,
            destructive,
            idempotent,
            tags: (!operation.tags.is_empty()).then(|| operation.tags.clone()),
            unmodelled: None,
            input_schema: input_schema(operation, work).into(),
            output_schema: self.output_schema(operation).into(),
            declared_errors: Vec::new(),
            idempotency: match operation.idempotency {
                Some((_, true)) => KeyPolicy::Required,
                Some((_, false)) => KeyPolicy::Optional,
                None => KeyPolicy::None,
            },
            fidelity: match (work, has_handler) {
                (_, true) => Fidelity::Behavioral,
                (Some(_), false) => Fidelity::Stateful,
                (None, false) => Fidelity::Contract,
            },
            mcp: None,
        }
    }

    /// MCP clients go by its `type`, also where a reference has the rest.
    fn output_schema(&self, operation: &Operation) -> Value {
        let Some(mut schema) = operation.success.schema.clone() else {
            return json!({});
        };
        let view = self.description.view(&schema);
        let is_certain =
            operation.mcp.is_none() && !view.allows_null() && view.keyword("type").is_some();
        let name = match view.kind() {
            Some(Kind::Object) if is_certain => "object",
            Some(Kind::Array) if is_certain => "array",
            _ => return schema,
        };
        schema["type"] = name.into();
        schema
    }
}

fn input_schema(operation: &Operation, work: Option<&Work>) -> Value {
    let mut schema = operation.input_schema.clone();
    // Descriptions often forget to require the envelope.
    if let Some(path) = work
        .map(|work| &work.body_path)
        .filter(|path| !path.is_empty())
    {
        let envelope = if operation.body_place == BodyPlace::Whole {
            BODY_ARGUMENT
        } else {
            path.split('.').next().unwrap_or_default()
        };
        let mut required = schema["required"].as_array().cloned().unwrap_or_default();
        required.retain(|name| name != envelope);
        required.push(envelope.into());
        schema["required"] = required.into();
    }
    // An item that exists can be read, also where its id is past the bounds that the path describes.
    let id = work
        .filter(|work| work.created_status.is_none())
        .and_then(|work| work.keys.id.as_ref());
    if let Some(Value::Object(keywords)) =
        id.and_then(|(argument, _)| schema["properties"].get_mut(argument))
    {
        keywords.retain(|keyword, _| {
            !["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]
                .contains(&keyword.as_str())
        });
    }
    schema
}
