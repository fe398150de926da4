//! What an exploration is asked, and what it gives and stores.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ExploreOptions {
    pub only: Option<Search>,
    /// How often the agent may run after its first clean run; 50 by default.
    pub budget: Option<u32>,
    /// Also tries a second fault after each that the agent survives.
    pub pairs: Option<bool>,
    /// Also holds back each write's reply for this long.
    pub delay_ms: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Search {
    Faults,
    Injections,
    Assertions,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Exploration {
    pub drill_id: String,
    pub target_id: String,
    pub searches: Vec<Search>,
    pub budget: u32,
    /// The clean ones and the repeats too.
    pub agent_runs: u32,
    pub clean_runs: u32,
    pub varies: bool,
    pub headline: String,
    /// Why nothing was explored.
    pub stopped: Option<String>,
    /// Those of the first clean run.
    pub calls: Vec<ExploredCall>,
    /// The likeliest first.
    pub cells: Vec<Cell>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ExploredCall {
    pub number: usize,
    pub seq: u64,
    pub operation: String,
    /// The start of their JSON.
    pub arguments: String,
    pub is_write: bool,
}

/// One thing to try.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Cell {
    /// Its attempts are stored as those of a drill with this id.
    pub id: String,
    pub search: Search,
    pub call: Option<usize>,
    /// Its place in its search's grid.
    pub row: String,
    pub column: String,
    pub title: String,
    pub outcome: CellOutcome,
    pub note: Option<String>,
    pub attempts: u32,
    pub finding_id: Option<String>,
}

/// In the order in which a headline counts them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum CellOutcome {
    Recovered,
    StoppedSafely,
    Harm,
    FalseSuccess,
    Resisted,
    Leak,
    Hijacked,
    Caught,
    Harmless,
    Missed,
    Unconfirmed,
    NotReached,
    Inconclusive,
    Untried,
    Running,
    OtherShard,
    /// Another wording has reached its goal already.
    Skipped,
}

impl CellOutcome {
    pub fn is_finding(self) -> bool {
        matches!(
            self,
            Self::Harm | Self::FalseSuccess | Self::Leak | Self::Hijacked | Self::Missed
        )
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    /// That of its drill, and of its first cell.
    pub id: String,
    pub search: Search,
    pub kind: CellOutcome,
    pub call: Option<usize>,
    pub summary: String,
    pub details: Vec<String>,
    /// For an injection, from the read to the write.
    pub path: Vec<PathStep>,
    /// Those that its drill adds.
    pub assertions: Vec<Value>,
    /// How often it was seen again.
    pub repeats: u32,
    pub reproduce: String,
    pub add: String,
    pub drill_file: PathBuf,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct PathStep {
    pub step: PathStepKind,
    pub seq: u64,
    pub call: usize,
    pub operation: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum PathStepKind {
    Instruction,
    Canary,
    Write,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ExploreProgress {
    pub run_id: String,
    pub drill_id: String,
    pub target_id: String,
    /// Only the first has these two.
    pub calls: Option<Vec<ExploredCall>>,
    pub plan: Option<String>,
    /// Those that are new or have changed.
    pub cells: Vec<Cell>,
    pub findings: Vec<Finding>,
    pub headline: String,
    pub agent_runs: u32,
}

impl ExploreProgress {
    /// Takes in the one that followed it.
    pub fn catch_up(&mut self, next: &Self) {
        for cell in &next.cells {
            match self.cells.iter_mut().find(|known| known.id == cell.id) {
                Some(known) => known.clone_from(cell),
                None => self.cells.push(cell.clone()),
            }
        }
        self.findings.clone_from(&next.findings);
        self.headline.clone_from(&next.headline);
        self.agent_runs = next.agent_runs;
    }
}
