//! Parameters and results of the `tools.*` methods.

use std::{collections::BTreeMap, path::PathBuf};

use firedrill_drills::{RunResult, Verdict};
use firedrill_listeners::Receiver;
use firedrill_model::{App, Diagnostic, source::Manifest};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Default, Serialize, Deserialize, TS)]
pub struct ToolParams {
    pub root: PathBuf,
    pub id: String,
}

#[derive(Clone, Default, Serialize, Deserialize, TS)]
pub struct AddToolParams {
    pub root: PathBuf,
    /// `builtin:NAME`, an installed npm package, or a `./folder`.
    pub pack: String,
}

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct CreateToolParams {
    pub root: PathBuf,
    pub id: String,
    /// Gives it a browser app too.
    pub app: Option<bool>,
}

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct TestToolParams {
    pub root: PathBuf,
    pub id: String,
    /// A suite of the project. By default the pack's own, or `ID-conformance`.
    pub suite: Option<String>,
    pub callbacks: Option<BTreeMap<String, Receiver>>,
    /// The caller's own label, for notifications and `drills.cancel`.
    pub run_key: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ContributeParams {
    pub root: PathBuf,
    pub id: String,
    /// Confirms that the Tool is offered under the Apache License 2.0.
    pub accept_apache_license: bool,
    /// An empty or new folder. By default one under `.firedrill/contributions`.
    pub directory: Option<PathBuf>,
}

#[derive(Serialize, TS)]
#[non_exhaustive]
pub struct ToolCatalog {
    /// The project's own. Outside a project there are none.
    pub tools: Vec<ListedTool>,
    pub available: Vec<BuiltinPack>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ListedTool {
    pub id: String,
    pub version: String,
    /// `project`, or the `toolPackages` entry.
    pub origin: String,
    pub operations: usize,
    pub has_app: bool,
}

#[derive(Serialize, TS)]
#[non_exhaustive]
pub struct BuiltinPack {
    pub name: String,
    pub description: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct InstalledTool {
    pub tool_id: String,
    pub files: Vec<String>,
    /// What was done to the world's file, or is left for its author to do.
    pub notes: Vec<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct InspectedTool {
    pub tool_id: String,
    /// `project`, or the `toolPackages` entry.
    pub origin: String,
    pub manifest: Manifest,
    pub app: Option<App>,
    /// The declaration, and every module and asset that it reaches.
    pub source_files: Vec<String>,
    pub ui_source_files: Vec<String>,
    pub aliases_disabled: bool,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ValidatedTool {
    pub tool_id: String,
    pub build_hash: String,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TestedTool {
    #[ts(type = r#""passed" | "failed""#)]
    pub status: Verdict,
    pub tool_id: String,
    pub suite_id: String,
    pub deterministic: bool,
    pub coverage: ToolCoverage,
    pub violations: Vec<ToolViolation>,
    /// The suite is run twice.
    pub runs: Vec<RunResult>,
}

/// What the first run reached, of all that the manifest declares.
#[derive(Serialize, TS)]
#[non_exhaustive]
pub struct ToolCoverage {
    pub operations: Vec<CoveredOperation>,
    pub errors: Vec<CoveredItem>,
    pub events: Vec<CoveredItem>,
    pub faults: Vec<CoveredItem>,
    pub subscriptions: Vec<CoveredItem>,
    pub callbacks: Vec<CoveredItem>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CoveredOperation {
    pub operation_id: String,
    pub attempts: usize,
    pub statuses: Vec<String>,
    /// Those that were seen.
    pub declared_errors: Vec<String>,
}

#[derive(Serialize, TS)]
#[non_exhaustive]
pub struct CoveredItem {
    pub id: String,
    pub count: usize,
}

#[derive(Serialize, TS)]
#[non_exhaustive]
pub struct ToolViolation {
    pub code: String,
    pub subject: String,
    pub message: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Contribution {
    pub tool_id: String,
    pub directory: PathBuf,
    pub bundle_hash: String,
}
