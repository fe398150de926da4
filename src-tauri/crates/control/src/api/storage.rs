//! What a project's `.firedrill/` folder holds.

use std::path::PathBuf;

use firedrill_world::BranchInfo;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Each list is newest first.
#[derive(Serialize, TS)]
#[non_exhaustive]
pub struct Storage {
    pub worlds: Vec<StoredWorld>,
    pub reports: Vec<StoredItem>,
    pub builds: Vec<StoredItem>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StoredItem {
    pub id: String,
    pub bytes: u64,
    pub last_used_ms: u64,
    /// A world is open, a run is under way, or a stored world needs the build.
    pub in_use: bool,
}

#[derive(Serialize, TS)]
#[non_exhaustive]
pub struct StoredWorld {
    #[serde(flatten)]
    pub item: StoredItem,
    /// These two are not read while the world is open.
    pub scenario: Option<String>,
    pub branches: Vec<BranchInfo>,
    /// Why it cannot be read.
    pub problem: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct RemoveParams {
    pub root: PathBuf,
    pub worlds: Option<Vec<String>>,
    /// Of worlds that are not open.
    pub branches: Option<Vec<StoredBranch>>,
    pub reports: Option<Vec<String>>,
    pub builds: Option<Vec<String>>,
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct StoredBranch {
    pub world_instance_id: String,
    pub branch_id: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Removed {
    pub freed_bytes: u64,
}
