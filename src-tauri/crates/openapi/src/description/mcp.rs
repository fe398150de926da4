//! Reads an MCP server's `tools/list` answer.

use std::collections::HashSet;

use firedrill_model::Schema;
use serde_json::{Value, json};

use super::{Description, DescriptionKind, Operation, operations::name_uniquely};

/// What a server says of a tool, beside its name and input.
pub(crate) struct McpTool {
    pub is_read_only: Option<bool>,
    pub is_destructive: Option<bool>,
    pub is_idempotent: Option<bool>,
}

/// The list alone, the result that has it, or the whole message.
pub(crate) fn mcp_tools(document: &Value) -> Option<&[Value]> {
    if document.get("paths").is_some() {
        return None;
    }
    let result = document.get("result").unwrap_or(document);
    let tools = result.get("tools").unwrap_or(result).as_array()?;
    Some(tools)
}

pub(super) fn read(tools: &[Value]) -> Result<Description, String> {
    if tools.is_empty() {
        return Err("The list of tools is empty.".into());
    }
    let mut names = HashSet::new();
    let mut operations = Vec::new();
    for (index, tool) in tools.iter().enumerate() {
        let Some(name) = tool["name"].as_str().filter(|name| !name.is_empty()) else {
            return Err(format!(
                "Tool number {} in the list has no `name`.",
                index + 1
            ));
        };
        if !names.insert(name) {
            return Err(format!("Two tools are named `{name}`."));
        }
        operations.push(read_tool(name, tool)?);
    }
    let mut warnings = Vec::new();
    name_uniquely(&mut operations, &mut warnings);
    Ok(Description {
        kind: DescriptionKind::Mcp,
        operations,
        warnings,
        ..Description::default()
    })
}

fn read_tool(name: &str, tool: &Value) -> Result<Operation, String> {
    let schema = |key: &str| {
        let Some(schema) = tool.get(key).filter(|schema| !schema.is_null()) else {
            return Ok(None);
        };
        match Schema::from(schema.clone()).defect() {
            None => Ok(Some(schema.clone())),
            Some(defect) => Err(format!(
                "The `{key}` of `{name}` is not valid: {}.",
                defect.message
            )),
        }
    };
    let annotations = &tool["annotations"];
    let mut operation = Operation {
        name: name.into(),
        title: tool["title"]
            .as_str()
            .or(annotations["title"].as_str())
            .map(String::from),
        description: tool["description"].as_str().map(String::from),
        input_schema: schema("inputSchema")?.unwrap_or(json!({"type": "object"})),
        unroutable: Some("It is a tool of an MCP server, whose list does not say what it does."),
        mcp: Some(McpTool {
            is_read_only: annotations["readOnlyHint"].as_bool(),
            is_destructive: annotations["destructiveHint"].as_bool(),
            is_idempotent: annotations["idempotentHint"].as_bool(),
        }),
        ..Operation::default()
    };
    operation.success.schema = schema("outputSchema")?;
    Ok(operation)
}
