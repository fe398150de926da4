//! Keeps write-only fields out of what a handler returns, which is often a whole row.

use std::collections::BTreeSet;

use firedrill_model::{SchemaView, Tool};
use serde_json::Value;

pub fn remove_unshown(tool: &Tool, operation_id: &str, answer: &mut Value) {
    if let (Some(api), Some(operation)) = (&tool.api, tool.manifest.operation(operation_id))
        && !api.resources.is_empty()
    {
        remove(answer, &operation.output_schema.view(), &api.unshown);
    }
}

fn remove(value: &mut Value, view: &SchemaView<'_>, unshown: &BTreeSet<String>) {
    match value {
        Value::Array(items) => {
            let item_view = view.items();
            for item in items {
                remove(item, &item_view, unshown);
            }
        }
        Value::Object(fields) => fields.retain(|name, field| {
            let declared = view.property(name);
            let is_shown = match &declared {
                Some(declared) => !declared.is_marked("writeOnly"),
                None => !unshown.contains(name),
            };
            remove(field, &declared.unwrap_or_else(|| view.anything()), unshown);
            is_shown
        }),
        _ => {}
    }
}
