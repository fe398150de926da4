//! Joins the shards of one exploration.

use std::collections::BTreeMap;

use firedrill_model::{Error, Result};

use super::{
    tally,
    types::{CellOutcome, Exploration, Finding},
};
use crate::results::RunResult;

pub(crate) struct Joined<'a> {
    pub exploration: Exploration,
    pub findings: Vec<Finding>,
    /// By cell, the run that has its attempts.
    pub sources: BTreeMap<String, &'a RunResult>,
}

pub(crate) fn join(runs: &[RunResult]) -> Result<Joined<'_>> {
    let mut joined = Joined {
        exploration: Exploration::default(),
        findings: Vec::new(),
        sources: BTreeMap::new(),
    };
    for (index, run) in runs.iter().enumerate() {
        let whole = &mut joined.exploration;
        let own = run.exploration.as_ref().filter(|own| {
            index == 0 || (&own.drill_id, &own.target_id) == (&whole.drill_id, &whole.target_id)
        });
        let Some(own) = own else {
            return Err(Error::conflict(format!(
                "An exploration merges only with its own shards, and {} is not one.",
                run.report_directory.display()
            )));
        };
        if index == 0 {
            *whole = Exploration {
                clean_runs: 0,
                budget: 0,
                agent_runs: 0,
                cells: Vec::new(),
                notes: Vec::new(),
                ..own.clone()
            };
        }
        joined.add(run, own);
    }
    // An agent that varies may give each shard another plan.
    for cell in &mut joined.exploration.cells {
        if cell.outcome == CellOutcome::OtherShard {
            cell.outcome = CellOutcome::Untried;
        }
    }
    joined.join_like_findings();
    Ok(joined)
}

impl<'a> Joined<'a> {
    /// Shards that found one cause, each by another fault, added the same assertion for it. The
    /// likeliest cell's finding stands, as it would in a whole exploration.
    fn join_like_findings(&mut self) {
        let cells = &mut self.exploration.cells;
        let mut all = std::mem::take(&mut self.findings);
        all.sort_by_key(|finding| cells.iter().position(|cell| cell.id == finding.id));
        for finding in all {
            let is_like = |known: &&Finding| {
                (known.kind, known.call, &known.assertions)
                    == (finding.kind, finding.call, &finding.assertions)
            };
            let Some(known) = self.findings.iter().find(is_like) else {
                self.findings.push(finding);
                continue;
            };
            for cell in cells
                .iter_mut()
                .filter(|cell| cell.finding_id.as_ref() == Some(&finding.id))
            {
                cell.finding_id = Some(known.id.clone());
            }
        }
    }

    fn add(&mut self, run: &'a RunResult, own: &Exploration) {
        let whole = &mut self.exploration;
        whole.budget += own.budget;
        whole.agent_runs += own.agent_runs;
        whole.clean_runs += own.clean_runs;
        whole.varies |= own.varies;
        whole.stopped = whole.stopped.take().or(own.stopped.clone());
        let from_cells = tally::notes_on(&own.cells);
        for note in &own.notes {
            if !from_cells.contains(note) && !whole.notes.contains(note) {
                whole.notes.push(note.clone());
            }
        }

        for cell in &own.cells {
            match whole.cells.iter_mut().find(|known| known.id == cell.id) {
                None => whole.cells.push(cell.clone()),
                Some(known) if weight(cell.outcome) > weight(known.outcome) => {
                    known.clone_from(cell)
                }
                Some(_) => continue,
            }
            if cell.attempts > 0 {
                self.sources.insert(cell.id.clone(), run);
            }
        }
        for finding in run.findings.iter().flatten() {
            if self.findings.iter().all(|known| known.id != finding.id) {
                self.sources.insert(finding.id.clone(), run);
                self.findings.push(finding.clone());
            }
        }
    }
}

/// Two shards may have tried one cell, to shrink a pair. The one that says more stands.
fn weight(outcome: CellOutcome) -> (bool, bool, bool) {
    (
        outcome.is_finding(),
        outcome.was_tried(),
        outcome != CellOutcome::OtherShard,
    )
}
