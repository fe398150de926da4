//! Parameters and results of the methods that check a project, or find its running world.

use std::path::PathBuf;

use firedrill_listeners::Binding;
use firedrill_model::Diagnostic;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct BuildSummary {
    pub build_hash: String,
    pub world_id: String,
    pub tool_ids: Vec<String>,
    pub scenario_ids: Vec<String>,
    pub drill_ids: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SchemasParams {
    /// Only this kind of source file, such as `drill`.
    pub kind: Option<String>,
}

#[derive(Serialize, TS)]
#[non_exhaustive]
pub struct SourceSchemas {
    /// By the kind of file.
    #[ts(type = "Record<string, JsonValue>")]
    pub schemas: Map<String, Value>,
}

#[derive(Clone, Default, Serialize, Deserialize, TS)]
pub struct WriteSchemasParams {
    pub directory: PathBuf,
}

#[derive(Serialize, TS)]
#[non_exhaustive]
pub struct WrittenSchemas {
    pub files: Vec<String>,
}

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct FindWorldParams {
    pub root: PathBuf,
    /// Needed when several worlds are running.
    pub world_instance_id: Option<String>,
}

/// A world that was published, by this process or another.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FoundWorld {
    pub world_instance_id: String,
    pub binding: Binding,
}
