//! Branches and forks.

use firedrill_world::BranchInfo;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ForkParams {
    /// Goes on from just after this entry; 0 is the start. By default, from now.
    pub seq: Option<u64>,
    /// Leaves the answer's `tools` empty. They are the parent's, and most of its size.
    pub brief: Option<bool>,
    /// Sends `world.changed`.
    pub watch: Option<bool>,
}

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BranchParams {
    pub branch_id: String,
}

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RenameBranchParams {
    pub branch_id: String,
    /// Null takes the name away.
    pub name: Option<String>,
}

/// Oldest first, with the current one among them.
#[derive(Serialize, TS)]
#[non_exhaustive]
pub struct Branches {
    pub branches: Vec<BranchInfo>,
}
