//! The TypeScript types of the operations that have handlers.

use std::collections::HashMap;

use firedrill_model::{Schema, field_names::words, json, listed_values};
use serde_json::Value;

use crate::{plan::Plan, unique_names::UniqueNames};

const HEAD: &str = r#"// Written by `firedrill tool import` and `firedrill tool handler`, which write it again.
import type { ToolContext } from "@firedrill-run/tool-sdk";

export type Input<Id extends keyof Operations> = Operations[Id]["input"];
export type Output<Id extends keyof Operations> = Operations[Id]["output"];

export interface Context<Id extends keyof Operations> extends ToolContext {
  /** What the operation does with no handler. It also sets `fields` on the item that it writes. */
  builtIn(input?: Input<Id>, fields?: { [field: string]: unknown }): Output<Id>;
}

export type Handler<Id extends keyof Operations> = (input: Input<Id>, context: Context<Id>) => Output<Id>;
"#;

#[derive(Default)]
struct Writer {
    /// By the JSON of the schema that a reference leads to.
    known: HashMap<String, String>,
    names: UniqueNames,
    declarations: Vec<String>,
}

/// The text of the `types.d.ts` beside a mapping.
pub fn handler_types(plan: &Plan) -> String {
    let mut writer = Writer::default();
    for name in [
        "Input",
        "Output",
        "Context",
        "Handler",
        "Operations",
        "Rows",
        "ToolContext",
        "Array",
        "Record",
    ] {
        writer.names.take(name, "");
    }
    let mut operations = String::new();
    for operation in plan
        .handlers
        .iter()
        .filter_map(|handler| plan.manifest.operation(&handler.operation_id))
    {
        let input = writer.whole(&operation.input_schema, 2);
        let output = writer.whole(&operation.output_schema, 2);
        operations += &format!(
            "  {}: {{\n    input: {input};\n    output: {output};\n  }};\n",
            json::text(&operation.id)
        );
    }

    let mut rows = String::new();
    let is_near_handler = |name: &str| {
        let location = plan
            .api
            .resources
            .get(name)
            .and_then(|resource| resource.location.as_deref());
        let start = location.and_then(|location| location.split('{').next());
        let mut endpoints = plan
            .handlers
            .iter()
            .filter_map(|handler| plan.api.endpoints.get(&handler.operation_id));
        endpoints.any(|endpoint| start.is_some_and(|start| endpoint.path.starts_with(start)))
    };
    // A large API's rows would take megabytes.
    let is_small = plan.manifest.state.len() <= 30;
    for namespace in plan
        .manifest
        .state
        .iter()
        .filter(|namespace| namespace.internal != Some(true))
    {
        if is_small || is_near_handler(&namespace.namespace) {
            rows += &format!(
                "  {}: {};\n",
                json::text(&namespace.namespace),
                writer.whole(&namespace.schema, 1)
            );
        }
    }
    format!(
        "{HEAD}\nexport interface Operations {{\n{operations}}}\n\n/** By namespace, as in `context.state.get<Rows[\"orders\"]>(…)`. */\nexport interface Rows {{\n{rows}}}\n{}",
        writer.declarations.concat()
    )
}

impl Writer {
    fn whole(&mut self, schema: &Schema, depth: usize) -> String {
        let root = schema.whole();
        self.type_of(&root, &root, depth)
    }

    fn type_of(&mut self, schema: &Value, root: &Value, depth: usize) -> String {
        let Some(keywords) = schema.as_object() else {
            return "any".into();
        };
        if let Some(options) = listed_values(keywords).filter(|options| !options.is_empty()) {
            return format!(
                "({})",
                Vec::from_iter(options.iter().map(Value::to_string)).join(" | ")
            );
        }
        let mut parts = Vec::new();
        if let Some(reference) = schema["$ref"].as_str() {
            parts.push(self.named(reference, root));
        } else if let Some(names) = schema.get("type") {
            let kinds = json::one_or_many(names)
                .iter()
                .map(|name| self.of_kind(name, schema, root, depth));
            parts.push(union(kinds.collect()));
        }
        for part in schema["allOf"].as_array().into_iter().flatten() {
            parts.push(self.type_of(part, root, depth));
        }
        for branches in ["anyOf", "oneOf"]
            .iter()
            .filter_map(|keyword| schema[keyword].as_array())
        {
            parts.push(union(
                branches
                    .iter()
                    .map(|branch| self.type_of(branch, root, depth))
                    .collect(),
            ));
        }
        parts.retain(|part| part != "any");
        if parts.is_empty() {
            "any".into()
        } else {
            parts.join(" & ")
        }
    }

    fn of_kind(&mut self, name: &Value, schema: &Value, root: &Value, depth: usize) -> String {
        match name.as_str().unwrap_or_default() {
            "integer" => "number".into(),
            name @ ("string" | "number" | "boolean" | "null") => name.into(),
            "array" => format!("Array<{}>", self.type_of(&schema["items"], root, depth)),
            _ => self.object(schema, root, depth),
        }
    }

    fn object(&mut self, schema: &Value, root: &Value, depth: usize) -> String {
        let Some(properties) = schema["properties"]
            .as_object()
            .filter(|properties| !properties.is_empty())
        else {
            return format!(
                "{{ [name: string]: {} }}",
                self.type_of(&schema["additionalProperties"], root, depth)
            );
        };
        let margin = "  ".repeat(depth);
        let mut text = String::from("{\n");
        for (name, property) in properties {
            if let Some(description) = property["description"].as_str() {
                let line = description.split_whitespace().collect::<Vec<_>>().join(" ");
                text += &format!("{margin}  /** {} */\n", line.replace("*/", "* /"));
            }
            let is_required = json::one_or_many(&schema["required"])
                .iter()
                .any(|required| required == name);
            let mark = if is_required { "" } else { "?" };
            text += &format!(
                "{margin}  {}{mark}: {};\n",
                json::text(name),
                self.type_of(property, root, depth + 1)
            );
        }
        text + &margin + "}"
    }

    fn named(&mut self, reference: &str, root: &Value) -> String {
        let Some(target) = reference
            .strip_prefix('#')
            .and_then(|pointer| root.pointer(pointer))
        else {
            return "any".into();
        };
        let key = format!("{reference} {target}");
        if let Some(name) = self.known.get(&key) {
            return name.clone();
        }
        let capitalised = |word: String| word[..1].to_uppercase() + &word[1..];
        let mut wanted = String::from_iter(
            words(reference.rsplit('/').next().unwrap_or_default())
                .into_iter()
                .map(capitalised),
        );
        if !wanted.starts_with(char::is_alphabetic) {
            wanted.insert_str(0, "Schema");
        }
        let name = self.names.take(&wanted, "");
        self.known.insert(key, name.clone());
        let declaration = format!(
            "\nexport type {name} = {};\n",
            self.type_of(target, root, 0)
        );
        self.declarations.push(declaration);
        name
    }
}

fn union(mut members: Vec<String>) -> String {
    members.dedup();
    match &members[..] {
        _ if members.iter().any(|member| member == "any") => "any".into(),
        [] => "any".into(),
        [only] => only.clone(),
        _ => format!("({})", members.join(" | ")),
    }
}
