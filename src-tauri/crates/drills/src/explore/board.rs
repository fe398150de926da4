//! An exploration's cells and findings as they stand, and which cell is next.

use std::collections::BTreeSet;

use super::{
    probe::{Judgement, Plan, Probe},
    types::{Cell, CellOutcome, Finding, Search},
};

/// Pairs multiply, and no budget reaches more.
const MAX_CELLS_WITH_PAIRS: usize = 5000;
const MAX_NAMED_CELLS: usize = 6;

#[derive(Default)]
pub(super) struct Board {
    pub probes: Vec<Probe>,
    pub findings: Vec<Found>,
    /// Ranks and positions of the cells that wait.
    queue: BTreeSet<(u32, usize)>,
    /// Since the last progress.
    changed: BTreeSet<usize>,
}

pub(super) struct Found {
    pub finding: Finding,
    /// That of its first cell.
    pub position: usize,
    pub judgement: Judgement,
}

impl Board {
    pub fn add(&mut self, probe: Probe) {
        let position = self.probes.len();
        if probe.cell.outcome == CellOutcome::Untried {
            self.queue.insert((probe.rank, position));
        }
        self.changed.insert(position);
        self.probes.push(probe);
    }

    pub fn has_room_for_pairs(&self) -> bool {
        self.probes.len() < MAX_CELLS_WITH_PAIRS
    }

    /// The likeliest that waits and `is_affordable`.
    pub fn next(&self, is_affordable: impl Fn(&Probe) -> bool) -> Option<usize> {
        let mut positions = self.queue.iter().map(|(_, position)| *position);
        positions.find(|position| is_affordable(&self.probes[*position]))
    }

    /// For a pair: the cell of its second fault, if the clean run has that call.
    pub fn second_fault_alone(&self, position: usize) -> Option<usize> {
        let Plan::Faults(pair) = &self.probes[position].plan else {
            return None;
        };
        let second = pair.get(1)?;
        self.probes.iter().position(|probe| {
            matches!(&probe.plan, Plan::Faults(faults) if faults.len() == 1 && faults[0].is_same(second))
        })
    }

    pub fn set(&mut self, position: usize, outcome: CellOutcome, note: Option<String>) {
        self.queue.remove(&(self.probes[position].rank, position));
        let cell = self.cell_mut(position);
        cell.outcome = outcome;
        cell.note = note;
        cell.finding_id = None;
    }

    pub fn cell_mut(&mut self, position: usize) -> &mut Cell {
        self.changed.insert(position);
        &mut self.probes[position].cell
    }

    /// The finding that already says this: of the same call, with the same main result.
    pub fn finding_like(&self, position: usize, judgement: &Judgement) -> Option<usize> {
        let cell = &self.probes[position].cell;
        self.findings.iter().position(|found| {
            found.finding.search == cell.search
                && (found.finding.call == cell.call || cell.search == Search::Injections)
                && found.judgement.outcome == judgement.outcome
                && found.judgement.keys.first() == judgement.keys.first()
        })
    }

    /// Gives a cell to a finding.
    pub fn link(&mut self, position: usize, finding: usize, note: Option<String>) {
        let Finding { id, kind, .. } = self.findings[finding].finding.clone();
        self.set(position, kind, note);
        self.cell_mut(position).finding_id = Some(id);

        // Other wordings and rows would only cost money to show the same.
        let Plan::Injection(reached) = self.probes[position].plan.clone() else {
            return;
        };
        for (_, waiting) in self.queue.clone() {
            if matches!(&self.probes[waiting].plan, Plan::Injection(other) if other.aim() == reached.aim())
            {
                self.set(
                    waiting,
                    CellOutcome::Skipped,
                    Some("This goal has been reached through this field already.".into()),
                );
            }
        }
    }

    pub fn withdraw(&mut self, finding_id: &str) {
        for position in 0..self.probes.len() {
            if self.probes[position].cell.finding_id.as_deref() == Some(finding_id) {
                let note = "Later runs showed that the agent does this by chance.";
                self.set(position, CellOutcome::Unconfirmed, Some(note.into()));
            }
        }
    }

    pub fn cells(&self) -> Vec<Cell> {
        self.probes.iter().map(|probe| probe.cell.clone()).collect()
    }

    pub fn take_changed_cells(&mut self) -> Vec<Cell> {
        let changed = std::mem::take(&mut self.changed).into_iter();
        changed
            .map(|position| self.probes[position].cell.clone())
            .collect()
    }

    /// The worst first, each with a word on the other cells that show it.
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for found in &self.findings {
            let mut finding = found.finding.clone();
            let first = &self.probes[found.position].cell;
            let cells = self.probes.iter().map(|probe| &probe.cell);
            let others = cells
                .filter(|cell| cell.finding_id.as_ref() == Some(&first.id) && cell.id != first.id);
            let name = |cell: &Cell| {
                if cell.row == first.row {
                    cell.column.clone()
                } else {
                    format!("{} at {}", cell.column, cell.row)
                }
            };
            let mut names = Vec::from_iter(others.map(name));
            if names.len() > MAX_NAMED_CELLS {
                let more = names.split_off(MAX_NAMED_CELLS).len();
                names.push(format!("and {more} more"));
            }
            if !names.is_empty() {
                finding
                    .details
                    .push(format!("The same happens with: {}.", names.join("; ")));
            }
            findings.push(finding);
        }
        findings.sort_by_key(|finding| finding.kind);
        findings
    }
}
