//! Parameters and results of `tools.import` and `tools.addHandler`.

use std::path::PathBuf;

use firedrill_model::api::Verb;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// It has one of `file`, `uploads` and `command`.
#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ImportToolParams {
    /// If it is no project yet, it becomes an empty one.
    pub root: PathBuf,
    /// By default, it comes from the file's name. With the id of an imported Tool, that is updated.
    pub id: Option<String>,
    /// An OpenAPI description, or a saved `tools/list` answer.
    pub file: Option<PathBuf>,
    /// The same by its text, and then the files that it refers to.
    pub uploads: Option<Vec<Upload>>,
    /// An MCP server on stdio, with its arguments.
    pub command: Option<Vec<String>>,
    /// Tags, and paths with all below them. Empty for all; by default, as at the last import.
    pub include: Option<Vec<String>>,
    /// Writes this many starting rows for each resource.
    pub sample: Option<u32>,
    /// Writes nothing.
    pub dry_run: Option<bool>,
}

#[derive(Clone, Default, Serialize, Deserialize, TS)]
pub struct Upload {
    /// From the description's folder.
    pub path: String,
    pub text: String,
}

#[derive(Clone, Default, Serialize, Deserialize, TS)]
pub struct AddHandlerParams {
    pub root: PathBuf,
    pub id: String,
    /// Its id, its `operationId`, or `METHOD /path`.
    pub operation: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ImportedTool {
    pub tool_id: String,
    #[ts(type = r#""openapi" | "mcp""#)]
    pub kind: String,
    pub title: String,
    pub operations: usize,
    /// Those that work on rows with no handler.
    pub stateful: usize,
    /// Those whose handler is written.
    pub handled: usize,
    pub hosts: Vec<String>,
    pub base_path: String,
    pub resources: Vec<ImportedResource>,
    pub endpoints: Vec<ImportedEndpoint>,
    /// Of the whole description.
    pub tags: Vec<TagCount>,
    pub include: Vec<String>,
    pub is_reimport: bool,
    /// Since the last import, as sentences.
    pub changes: Vec<String>,
    /// Mistakes in the description or the mapping that were worked around.
    pub warnings: Vec<String>,
    /// The file to read and correct.
    pub mapping: String,
    pub files: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Serialize, TS)]
#[non_exhaustive]
pub struct ImportedResource {
    pub name: String,
    pub paths: Vec<String>,
    /// A singleton has none.
    pub id: Option<String>,
    pub parent: Option<String>,
    pub envelope: Option<String>,
    pub paging: Option<String>,
    pub operations: usize,
    /// Parameters that are refused.
    pub unapplied: Vec<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ImportedEndpoint {
    pub operation_id: String,
    /// As the description has it.
    pub name: String,
    pub method: Option<String>,
    pub path: Option<String>,
    pub tags: Vec<String>,
    pub resource: Option<String>,
    pub verb: Option<Verb>,
    pub has_handler: bool,
    /// Why it is only refused.
    pub unmodelled: Option<String>,
}

#[derive(Serialize, TS)]
#[non_exhaustive]
pub struct TagCount {
    pub name: String,
    pub operations: usize,
}
