//! Which lines of the journal's tree a world has. It is a value, like the world's rows.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use firedrill_model::{Error, Result, shorten, wall_ms};
use imbl::OrdMap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::journal::{Line, Storage};

/// Of the branches on which nothing changed, this many of the latest stay.
const MAX_READ_ONLY_BRANCHES: usize = 20;
/// A test may reset its world without end. Named branches do not count.
const MAX_BRANCHES_WHEN_NOT_KEPT: usize = 1000;
const MAX_NAME_CHARACTERS: usize = 100;

/// How a branch began.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum BranchReason {
    Start,
    Fork,
    Reset,
    ToolReset,
    Rewind,
    Undo,
    Scenario,
    Reload,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Branch")]
#[non_exhaustive]
pub struct BranchInfo {
    pub id: String,
    pub name: Option<String>,
    pub current: bool,
    pub reason: BranchReason,
    /// The nearest listed branch that it leaves. Null if it begins at a baseline.
    pub parent_id: Option<String>,
    /// Its own entries come after this one.
    pub start_seq: u64,
    pub last_seq: u64,
    /// The last entry that it shares with the current branch, if it is another and shares any.
    pub shared_seq: Option<u64>,
    /// How many of its own entries changed state.
    pub changes: u64,
    pub created_ms: u64,
    pub scenario: Option<String>,
    pub build_hash: String,
}

#[derive(Clone)]
pub struct Branch {
    /// Counts the world's branches from 1.
    pub number: u32,
    pub line: Line,
    pub name: Option<String>,
    pub reason: BranchReason,
    pub created_ms: u64,
    pub changes: u64,
    /// It may be the only way left to changes that were made on another branch.
    pub inherits_work: bool,
    /// On its whole line. While none was, its sequence numbers have no gaps.
    pub dropped_refusals: u64,
    /// A deleted branch stays, unlisted, while another needs its first entries.
    pub is_listed: bool,
}

impl Branch {
    pub fn new(number: u32, line: Line, reason: BranchReason) -> Self {
        Self {
            number,
            line,
            name: None,
            reason,
            created_ms: wall_ms(),
            changes: 0,
            inherits_work: false,
            dropped_refusals: 0,
            is_listed: true,
        }
    }

    pub fn id(&self) -> String {
        format!("b{}", self.number)
    }

    pub fn segment_id(&self) -> u32 {
        self.line.segment.id()
    }

    pub fn has_own_entries(&self) -> bool {
        self.line.last_seq > self.line.segment.start_seq
    }

    pub fn is_worth_keeping(&self) -> bool {
        self.changes > 0 || self.inherits_work || self.name.is_some()
    }
}

/// For [`OrdMap::diff`]: a branch that has not changed is still the same allocation.
#[derive(Clone)]
pub struct SharedBranch(pub Arc<Branch>);

impl PartialEq for SharedBranch {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Clone)]
pub struct Branches {
    /// Apart from the rest, since every entry changes it.
    pub current: Branch,
    /// By their segment's id, which is also by age.
    pub others: OrdMap<u32, SharedBranch>,
    /// The segment id of the branch that the last full reset left.
    pub undo: Option<u32>,
    pub next_number: u32,
}

impl Branches {
    pub fn starting_with(first: Branch) -> Self {
        Self {
            next_number: first.number + 1,
            current: first,
            others: OrdMap::new(),
            undo: None,
        }
    }

    /// Also the unlisted, and the current one last.
    pub fn all(&self) -> impl Iterator<Item = &Branch> {
        self.others
            .values()
            .map(|shared| &*shared.0)
            .chain([&self.current])
    }

    pub fn build_hashes(&self) -> BTreeSet<String> {
        self.all()
            .map(|branch| branch.line.segment.origin().build_hash.clone())
            .collect()
    }

    pub fn find(&self, id: &str) -> Result<&Branch> {
        let listed = || self.all().filter(|branch| branch.is_listed);
        let found = listed().find(|branch| branch.id() == id);
        // No other is suggested: all ids are near each other, and the caller may be deleting.
        found.ok_or_else(|| Error::not_found(format!("There is no branch `{}`.", shorten(id, 80))))
    }

    /// Makes a new branch of `line` the current one.
    pub fn begin(&mut self, line: Line, reason: BranchReason) {
        let mut branch = Branch::new(self.next_number, line, reason);
        self.next_number += 1;
        if let Some(parent) = &branch.line.segment.parent {
            let parent = self
                .all()
                .find(|other| other.segment_id() == parent.segment.id());
            // A fork's first segments belong to no branch of its own.
            branch.dropped_refusals = parent.unwrap_or(&self.current).dropped_refusals;
            branch.inherits_work = parent.is_none_or(|parent| !parent.is_listed);
        }

        self.leave_for(branch);
    }

    /// Like [`Self::switch_to`], but the branch that is left stays only if it holds something.
    pub fn return_to(&mut self, segment_id: u32) {
        if let Some(SharedBranch(branch)) = self.others.remove(&segment_id) {
            self.leave_for(Arc::unwrap_or_clone(branch));
        }
    }

    fn leave_for(&mut self, branch: Branch) {
        let mut left = std::mem::replace(&mut self.current, branch);
        let is_undo_target = self.undo == Some(left.segment_id());
        left.is_listed = left.has_own_entries() || left.is_worth_keeping() || is_undo_target;
        self.put(left);
        self.prune();
    }

    pub fn switch_to(&mut self, segment_id: u32) {
        if let Some(SharedBranch(branch)) = self.others.remove(&segment_id) {
            let left = std::mem::replace(&mut self.current, Arc::unwrap_or_clone(branch));
            self.put(left);
        }
    }

    pub fn rename(&mut self, id: &str, name: Option<&str>) -> Result<()> {
        let name = name.map(|name| firedrill_model::redact(name.trim()).into_owned());
        if let Some(name) = &name
            && (!(1..=MAX_NAME_CHARACTERS).contains(&name.chars().count())
                || name.contains(char::is_control))
        {
            return Err(Error::invalid(
                "A branch's name has 1 to 100 characters, on one line.",
            ));
        }
        let branch = Branch {
            name,
            ..self.find(id)?.clone()
        };
        self.put(branch);
        Ok(())
    }

    pub fn delete(&mut self, id: &str) -> Result<()> {
        let deleted = Branch {
            is_listed: false,
            ..self.find(id)?.clone()
        };
        let segment_id = deleted.segment_id();
        if segment_id == self.current.segment_id() {
            return Err(Error::conflict(format!(
                "The world is on the branch `{id}`, so it cannot be deleted. Switch to another first."
            )));
        }
        let descends = |branch: &&Branch| {
            branch
                .line
                .ancestry()
                .any(|line| line.segment.id() == segment_id)
        };
        let heirs: Vec<Branch> = self.all().filter(descends).cloned().collect();
        for heir in heirs {
            self.put(Branch {
                inherits_work: true,
                ..heir
            });
        }
        self.put(deleted);
        if self.undo == Some(segment_id) {
            self.undo = None;
        }
        self.cut_unlisted();
        Ok(())
    }

    fn put(&mut self, branch: Branch) {
        if branch.segment_id() == self.current.segment_id() {
            self.current = branch;
        } else {
            self.others
                .insert(branch.segment_id(), SharedBranch(Arc::new(branch)));
        }
    }

    /// Unlists the oldest branches that are past a limit.
    fn prune(&mut self) {
        let is_kept = matches!(self.current.line.segment.storage, Storage::Kept { .. });
        let mut unnamed = 0;
        let mut read_only = 0;
        let mut pruned = Vec::new();
        for SharedBranch(branch) in self.others.values().rev() {
            if !branch.is_listed || branch.name.is_some() || self.undo == Some(branch.segment_id())
            {
                continue;
            }
            unnamed += 1;
            read_only += usize::from(!branch.is_worth_keeping());
            if (!branch.is_worth_keeping() && read_only > MAX_READ_ONLY_BRANCHES)
                || (!is_kept && unnamed > MAX_BRANCHES_WHEN_NOT_KEPT)
            {
                pruned.push(Branch {
                    is_listed: false,
                    ..Branch::clone(branch)
                });
            }
        }
        for branch in pruned {
            self.put(branch);
        }
        self.cut_unlisted();
    }

    /// Cuts each unlisted branch down to what others need of it. A child is younger than its
    /// parent, so going from the youngest, every need is known in time.
    fn cut_unlisted(&mut self) {
        let mut needed_up_to: HashMap<u32, u64> = HashMap::new();
        let note_need = |needs: &mut HashMap<u32, u64>, branch: &Branch| {
            if let Some(parent) = &branch.line.segment.parent {
                let seq = needs.entry(parent.segment.id()).or_default();
                *seq = parent.last_seq.max(*seq);
            }
        };
        note_need(&mut needed_up_to, &self.current);
        for (segment_id, SharedBranch(branch)) in self.others.clone().iter().rev() {
            if !branch.is_listed {
                let Some(&last_seq) = needed_up_to.get(segment_id) else {
                    self.others.remove(segment_id);
                    continue;
                };
                if last_seq < branch.line.last_seq {
                    let line = Line {
                        last_seq,
                        ..branch.line.clone()
                    };
                    self.put(Branch {
                        line,
                        ..Branch::clone(branch)
                    });
                }
            }
            note_need(&mut needed_up_to, branch);
        }
    }

    /// Oldest first.
    pub fn describe(&self) -> Vec<BranchInfo> {
        let listed: HashMap<u32, &Branch> = self
            .all()
            .filter(|branch| branch.is_listed)
            .map(|branch| (branch.segment_id(), branch))
            .collect();
        let current_ends: HashMap<u32, u64> = self
            .current
            .line
            .ancestry()
            .map(|line| (line.segment.id(), line.last_seq))
            .collect();

        let mut branches: Vec<&Branch> = listed.values().copied().collect();
        branches.sort_by_key(|branch| branch.number);
        let describe = |branch: &Branch| {
            let line = &branch.line;
            let is_current = branch.segment_id() == self.current.segment_id();
            let mut earlier = line
                .ancestry()
                .skip(1)
                .filter(|part| part.last_seq > line.floor());
            let parent = earlier.find_map(|part| listed.get(&part.segment.id()));
            let shared_seq = line
                .ancestry()
                .find_map(|part| Some(part.last_seq.min(*current_ends.get(&part.segment.id())?)));
            BranchInfo {
                id: branch.id(),
                name: branch.name.clone(),
                current: is_current,
                reason: branch.reason,
                parent_id: parent.map(|parent| parent.id()),
                start_seq: line.segment.start_seq,
                last_seq: line.last_seq,
                shared_seq: shared_seq.filter(|seq| !is_current && *seq > line.floor()),
                changes: branch.changes,
                created_ms: branch.created_ms,
                scenario: line.segment.origin().scenario.clone(),
                build_hash: line.segment.origin().build_hash.clone(),
            }
        };
        branches.into_iter().map(describe).collect()
    }
}
