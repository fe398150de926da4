//! The names under which operations are MCP tools.

use std::{collections::HashMap, sync::Arc};

use firedrill_model::{
    Build, OperationRef, Tool, json,
    source::{Actor, Operation},
};
use rmcp::model::ToolAnnotations;
use serde_json::{Map, Value};

use super::schemas;

/// Cursor drops a tool whose name passes 60 characters once the server's name is added.
const MAX_PORTABLE: usize = 48;

pub(super) struct Catalog {
    pub build: Arc<Build>,
    /// Every name of every view.
    pub meanings: HashMap<String, OperationRef>,
    portable: HashMap<OperationRef, String>,
}

/// Which tools a client sees, from the endpoint's query.
#[derive(Clone, Default)]
pub(super) struct View {
    pub is_portable: bool,
    pub tools: Vec<String>,
    /// The portable view lists only what this actor is granted, since clients limit how many tools they take.
    pub actor: Option<Actor>,
}

/// One name in a view.
pub(super) struct Listed<'a> {
    pub name: String,
    tool: &'a Tool,
    operation: &'a Operation,
    description: Option<&'a String>,
}

impl View {
    pub fn shows(&self, package_id: &str) -> bool {
        self.tools.is_empty() || self.tools.iter().any(|id| id == package_id)
    }
}

impl Catalog {
    pub fn new(build: &Arc<Build>) -> Self {
        let reference =
            |tool: &Tool, operation: &Operation| OperationRef::new(tool.id(), &operation.id);
        let mut meanings = HashMap::new();
        let mut wishes: HashMap<String, Vec<OperationRef>> = HashMap::new();
        for (tool, operation) in build.operations() {
            let (canonical, alias) = (tool.canonical_name(operation), tool.alias(operation));
            let wish = alias
                .filter(|alias| !alias.contains('.'))
                .map_or_else(|| canonical.replace('.', "_"), String::from);
            wishes
                .entry(wish)
                .or_default()
                .push(reference(tool, operation));
            meanings.extend(
                alias
                    .map(String::from)
                    .into_iter()
                    .chain([canonical])
                    .map(|name| (name, reference(tool, operation))),
            );
        }
        let mut portable = HashMap::new();
        for (wish, operations) in &wishes {
            for operation in operations {
                let is_own = meanings
                    .get(wish)
                    .map_or(operations.len() == 1, |owner| owner == operation);
                // The suffix depends on the operation alone, so adding another Tool never changes it.
                let shortened = || {
                    format!(
                        "{}_{}",
                        &wish[..wish.len().min(MAX_PORTABLE - 9)],
                        &json::sha256(operation.to_string())[7..15]
                    )
                };
                portable.insert(
                    operation.clone(),
                    if is_own && wish.len() <= MAX_PORTABLE {
                        wish.clone()
                    } else {
                        shortened()
                    },
                );
            }
        }
        meanings.extend(
            portable
                .iter()
                .map(|(operation, name)| (name.clone(), operation.clone())),
        );
        Self {
            build: build.clone(),
            meanings,
            portable,
        }
    }

    /// Each name in `view`, in order.
    pub fn names(&self, view: &View) -> Vec<Listed<'_>> {
        let mut names = Vec::new();
        for (tool, operation) in self
            .build
            .operations()
            .filter(|(tool, _)| view.shows(tool.id()))
        {
            let mut list = |name: &str, description| {
                names.push(Listed {
                    name: name.into(),
                    tool,
                    operation,
                    description,
                })
            };
            let (canonical, alias) = (tool.canonical_name(operation), tool.alias(operation));
            let plain = operation.description.as_ref();
            let aliased = alias
                .and(operation.mcp.as_ref())
                .and_then(|mcp| mcp.description.as_ref())
                .or(plain);
            if view.is_portable {
                let reference = OperationRef::new(tool.id(), &operation.id);
                if view
                    .actor
                    .as_ref()
                    .is_none_or(|actor| actor.may_call(&reference))
                {
                    list(&self.portable[&reference], aliased);
                }
                continue;
            }
            if let Some(alias) = alias.filter(|alias| **alias != canonical) {
                list(alias, aliased);
            }
            list(&canonical, plain);
        }
        names.sort_by(|a, b| a.name.cmp(&b.name));
        names
    }

    pub fn tools(&self, view: &View) -> Vec<rmcp::model::Tool> {
        self.names(view)
            .into_iter()
            .map(|listed| listed.describe(view.is_portable))
            .collect()
    }
}

impl Listed<'_> {
    fn describe(self, is_portable: bool) -> rmcp::model::Tool {
        let Self {
            name,
            tool,
            operation,
            description,
        } = self;
        let object = |schema: Value| {
            Arc::new(if let Value::Object(keywords) = schema {
                keywords
            } else {
                Map::new()
            })
        };
        let description = description
            .cloned()
            .unwrap_or_else(|| format!("Calls {}.", tool.canonical_name(operation)));
        let title = operation
            .title
            .clone()
            .unwrap_or_else(|| format!("{}: {}", tool.title(), operation.id));
        // Revision 2025-03-26 has a title only among the annotations. No operation reaches beyond its world.
        let annotations = ToolAnnotations::with_title(&title)
            .read_only(tool.manifest.only_reads(operation))
            .open_world(false);
        let input = object(schemas::input(&operation.input_schema.json, is_portable));
        let mut described = rmcp::model::Tool::new(name, description, input)
            .with_title(title)
            .with_annotations(annotations);
        described.output_schema =
            schemas::output(&operation.output_schema.json, is_portable).map(object);
        described
    }
}
