//! All that a world is, as one value. Readers get a copy after each commit.

use std::sync::Arc;

use firedrill_model::FaultRef;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    branches::Branches,
    journal::Line,
    moment::{Moment, Point},
    setup::Setup,
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Revision {
    /// Rises whenever the world moves to another branch, or its branches change.
    pub generation: u64,
    pub last_seq: u64,
    /// Moves with rows, the clock and faults, but not with reads.
    pub state_seq: u64,
}

/// The world as of its last commit.
#[derive(Clone)]
pub struct CommittedStatus {
    pub revision: Revision,
    pub branch_id: String,
    pub now_us: u64,
    pub calls: u64,
    pub faults: Vec<FaultRef>,
    pub can_undo_reset: bool,
    pub setup: Arc<Setup>,
}

#[derive(Clone)]
pub struct WorldState {
    /// At the tip of the current branch.
    pub now: Moment,
    pub branches: Branches,
    pub generation: u64,
    /// Like `generation`, but naming or deleting a branch does not count.
    pub moves_made: u64,
    pub state_seq: u64,
}

impl WorldState {
    pub fn new(now: Moment, branches: Branches, generation: u64) -> Self {
        Self {
            now,
            state_seq: branches.current.line.last_seq,
            branches,
            generation,
            moves_made: 0,
        }
    }

    pub fn line(&self) -> &Line {
        &self.branches.current.line
    }

    pub fn tip(&self) -> Point {
        Point {
            line: self.line().clone(),
            moment: self.now.clone(),
        }
    }

    pub fn revision(&self) -> Revision {
        Revision {
            generation: self.generation,
            last_seq: self.line().last_seq,
            state_seq: self.state_seq,
        }
    }

    pub fn calls(&self) -> u64 {
        self.now.setup.calls_since_start(self.now.counters)
    }

    pub fn status(&self) -> CommittedStatus {
        CommittedStatus {
            revision: self.revision(),
            branch_id: self.branches.current.id(),
            now_us: self.now.counters.now_us,
            calls: self.calls(),
            faults: self.now.active_faults(),
            can_undo_reset: self.branches.undo.is_some(),
            setup: self.now.setup.clone(),
        }
    }
}
