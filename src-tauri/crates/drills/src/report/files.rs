//! The names in a report's folder, and what an attempt's file holds.

use firedrill_model::Seed;
use firedrill_world::{Entry, RowChange};
use serde::{Deserialize, Serialize};

use crate::{model_recording::Recording, results::Attempt};

/// No drill's id starts with an underscore.
pub const BUILD_FOLDER: &str = "_build";
pub const WORLD_FILE: &str = "world.sqlite";
pub(super) const RUN_FILE: &str = "run.json";
pub(super) const ATTEMPT_FILE: &str = "report.json";
/// Locked while the run goes on, and left behind if its runner is killed.
pub(super) const LOCK_FILE: &str = "running.lock";

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename = "attempt", rename_all = "camelCase")]
pub(crate) struct AttemptReport {
    pub schema_version: u32,
    pub run_id: String,
    pub build_hash: String,
    pub drill_id: String,
    /// In an exploration: the drill whose start, and whose `layers.json`, it shares.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variant_of: Option<String>,
    pub target_id: Option<String>,
    pub title: Option<String>,
    pub trial: u32,
    pub seed: Seed,
    pub reproduce: String,
    pub attempt: Attempt,
    pub entries: Vec<Entry>,
    pub changes: Vec<RowChange>,
    /// `None` unless the model was recorded to the attempt's end.
    #[serde(skip)]
    pub recording: Option<Recording>,
}

/// In a drill's folder: what its attempts' worlds lay over their scenario. Stored once, since a
/// drill or a run's setup may hold many rows.
pub(super) const LAYERS_FILE: &str = "layers.json";
