//! The one place where a world changes. Entries and moves gather here until [`Store::commit`] has
//! stored them; if it cannot, the world goes back to the value that it had after the last commit.

use std::{collections::VecDeque, sync::Arc};

use firedrill_model::{Error, Logged, Result, wall_ms};

use crate::{
    branches::{BranchReason, Branches},
    draft::Draft,
    edits::Edits,
    entry::EntryKind,
    journal::{ChangesWriter, Line, Storage, StoredEntry},
    moment::Moment,
    setup::Setup,
    spaces, stored_world,
    world_state::WorldState,
};

const MAX_REFUSALS: usize = 1000;

pub struct Store {
    /// With what is not yet committed.
    pub state: WorldState,
    committed: Arc<WorldState>,
    /// All of the current branch: a move commits first.
    new_entries: Vec<StoredEntry>,
    /// The refusals that may be dropped: those that no other branch or world shares. Oldest first.
    own_refusals: VecDeque<u64>,
    dropped_refusals: Vec<u64>,
    pub last_wall_ms: u64,
    /// Since it was last cleared, a callback may have become due.
    pub outbox_moved: bool,
}

impl Store {
    /// `last_wall_ms` is that of the journal's last entry.
    pub fn new(state: WorldState, last_wall_ms: u64) -> Self {
        Self {
            committed: Arc::new(state.clone()),
            state,
            new_entries: Vec::new(),
            own_refusals: VecDeque::new(),
            dropped_refusals: Vec::new(),
            last_wall_ms,
            outbox_moved: false,
        }
    }

    pub fn committed(&self) -> &Arc<WorldState> {
        &self.committed
    }

    pub fn edits(&self) -> Edits {
        Edits::new(&self.state.now, self.state.line().last_seq + 1)
    }

    /// Makes `edits`, and journals them as one entry. Returns its `seq`.
    pub fn record(&mut self, draft: Draft, edits: Edits) -> u64 {
        let Edits {
            mut rows,
            counters,
            touched,
            seq,
        } = edits;
        assert_eq!(
            seq,
            self.state.line().last_seq + 1,
            "edits are recorded before any other entry"
        );
        // The timeline finds entries by bisecting on this, so it never goes back.
        self.last_wall_ms = self.last_wall_ms.max(wall_ms());
        let mut entry = draft.into_stored(seq, self.last_wall_ms, counters);

        let earlier = &self.state.now;
        let clock_moved = counters.now_us != earlier.counters.now_us;
        let mut state_moved = clock_moved
            || matches!(
                entry.kind,
                EntryKind::Fault | EntryKind::Reset | EntryKind::Reload
            );
        self.outbox_moved |= clock_moved;
        let mut changes = ChangesWriter::default();
        for key in touched {
            let previous = earlier.rows.version(&key);
            let before = earlier.rows.get(&key).map(|row| &**row);
            let after = rows.get(&key).map(|row| &**row);
            // A reload changes the baseline, on which even an unchanged row may need a version.
            if before == after && entry.kind != EntryKind::Reload {
                // It must not point at an entry that has no change to it.
                rows.set(&key, previous, None);
                continue;
            }
            changes.push(&key, previous.map(|version| version.seq), before, after);
            self.outbox_moved |= key.space.starts_with(spaces::CALLBACKS);
            if let Some(name) = spaces::split(&key.space) {
                state_moved = true;
                entry.changed_rows += u64::from(
                    !earlier
                        .setup
                        .build
                        .is_internal(name.package_id, name.namespace),
                );
            }
        }
        entry.changes = changes.finish();

        self.state.now.rows = rows;
        self.state.now.counters = counters;
        if state_moved {
            self.state.state_seq = seq;
        }
        self.append(entry);
        seq
    }

    fn append(&mut self, entry: StoredEntry) {
        let branch = &mut self.state.branches.current;
        branch.line.last_seq = entry.seq;
        branch.changes += u64::from(entry.is_work());
        if entry.kind == EntryKind::Refused {
            self.own_refusals.push_back(entry.seq);
            if self.own_refusals.len() > MAX_REFUSALS {
                self.dropped_refusals.extend(self.own_refusals.pop_front());
                branch.dropped_refusals += 1;
            }
        }
        self.new_entries.push(entry);
    }

    /// The journal so far is about to be part of another world too.
    pub fn share_entries(&mut self) {
        self.own_refusals.clear();
    }

    /// Where the next branch's entries go.
    pub fn new_storage(&self, setup: &Arc<Setup>) -> Storage {
        match &self.state.line().segment.storage {
            Storage::Kept { file, .. } => Storage::Kept {
                file: file.clone(),
                id: self.state.branches.next_number,
                origin: setup.origin.clone(),
            },
            Storage::Scratch { .. } => Storage::scratch(setup.clone()),
        }
    }

    /// Goes on from `moment` on a new branch, whose `line` ends there.
    pub fn begin_branch(&mut self, line: Line, moment: Moment, reason: BranchReason) {
        self.state.branches.begin(line, reason);
        self.arrive_at(moment);
    }

    /// The current branch has just become another one, whose tip is `moment`.
    pub fn arrive_at(&mut self, moment: Moment) {
        assert!(
            self.new_entries.is_empty(),
            "entries are committed before their branch is left"
        );
        self.state.now = moment;
        self.state.state_seq = self.state.line().last_seq;
        self.state.generation += 1;
        self.state.moves_made += 1;
        self.own_refusals.clear();
        self.outbox_moved = true;
    }

    pub fn change_branches(
        &mut self,
        change: impl FnOnce(&mut Branches) -> Result<()>,
    ) -> Result<()> {
        change(&mut self.state.branches)?;
        self.state.generation += 1;
        Ok(())
    }

    /// On an error, everything since the last commit is undone.
    pub fn commit(&mut self) -> Result<()> {
        if self.state.revision() == self.committed.revision() {
            return Ok(());
        }
        let written = self.write();
        match written {
            Ok(()) => self.committed = Arc::new(self.state.clone()),
            Err(_) => self.roll_back(),
        }
        written
    }

    fn write(&mut self) -> Result<(), Error> {
        let entries = std::mem::take(&mut self.new_entries);
        let dropped_refusals = std::mem::take(&mut self.dropped_refusals);
        let WorldState {
            branches,
            generation,
            ..
        } = &self.state;
        match &branches.current.line.segment.storage {
            Storage::Kept { file, id, .. } => file.commit(|transaction| {
                for entry in &entries {
                    transaction.insert(*id, entry)?;
                }
                for seq in &dropped_refusals {
                    transaction.delete_entry(*id, *seq)?;
                }
                if *generation != self.committed.generation || !dropped_refusals.is_empty() {
                    stored_world::update(
                        transaction,
                        &self.committed.branches,
                        branches,
                        *generation,
                    )?;
                }
                Ok(())
            }),
            Storage::Scratch {
                entries: stored, ..
            } => {
                stored.append(entries)?;
                for seq in dropped_refusals {
                    stored.delete(seq).or_log("drop an old refusal");
                }
                Ok(())
            }
        }
    }

    /// What is not committed is lost.
    pub fn close(&self) -> Result<()> {
        let WorldState {
            branches,
            generation,
            ..
        } = &*self.committed;
        let Storage::Kept { file, .. } = &branches.current.line.segment.storage else {
            return Ok(());
        };
        // With the current branch's counts in its row, listing the world need not read its entries.
        file.commit(|transaction| {
            stored_world::update(transaction, branches, branches, *generation)
        })
        .or_log("save a closing world's counts");
        file.close()
    }

    pub fn roll_back(&mut self) {
        self.state = WorldState::clone(&self.committed);
        self.new_entries.clear();
        self.dropped_refusals.clear();
        let last_seq = self.state.line().last_seq;
        self.own_refusals.retain(|seq| *seq <= last_seq);
    }
}
