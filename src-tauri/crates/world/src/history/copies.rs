//! Forks, and a world's line in a file of its own.

use std::{collections::HashMap, path::Path, sync::Arc};

use firedrill_model::Result;

use super::reload::CarriedOver;
use crate::{
    branches::{Branch, BranchReason, Branches},
    journal::{self, KeptFile, Line, Segment, Storage},
    moment::Point,
    origin::Origin,
    setup::Setup,
    store::Store,
    stored_world,
    world_state::WorldState,
};

/// What of a kept world's journal has been copied for its forks, which must outlive its file. Each
/// entry is copied once, however many forks there are.
#[derive(Default)]
pub struct ScratchCopies {
    /// By the id of the kept segment: its copy, and how far that goes.
    lines: HashMap<u32, Line>,
}

impl ScratchCopies {
    /// A line with the same entries that needs no file.
    pub fn of(&mut self, line: &Line) -> Result<Line> {
        if matches!(line.segment.storage, Storage::Scratch { .. }) {
            return Ok(line.clone());
        }
        let mut parent = None;
        for part in Vec::from_iter(line.ancestry().skip(1)).into_iter().rev() {
            parent = Some(self.copy_last_segment(part, parent)?);
        }
        self.copy_last_segment(line, parent)
    }

    fn copy_last_segment(&mut self, line: &Line, parent: Option<Line>) -> Result<Line> {
        let kept = &line.segment;
        // Taken out, so that a copy which fails midway is not used again.
        let (segment, first_missing_seq) = match self.lines.remove(&kept.id()) {
            Some(copy) => (copy.segment, copy.last_seq + 1),
            None => {
                let first_seq = kept.start_seq + u64::from(parent.is_some());
                let storage = Storage::scratch(kept.setup()?);
                (
                    Arc::new(Segment {
                        parent,
                        start_seq: kept.start_seq,
                        floor: kept.floor,
                        storage,
                    }),
                    first_seq,
                )
            }
        };
        if let Storage::Scratch { entries, .. } = &segment.storage {
            for span in line.spans(first_missing_seq, line.last_seq) {
                span.each_batch(|batch| entries.append(batch))?;
            }
        }
        let copied_up_to = line.last_seq.max(first_missing_seq.saturating_sub(1));
        self.lines.insert(
            kept.id(),
            Line {
                segment: segment.clone(),
                last_seq: copied_up_to,
            },
        );
        Ok(Line {
            segment,
            last_seq: line.last_seq,
        })
    }
}

/// The store of a new world that goes on from `point` of `parent`, on the parent's present source.
pub fn fork(
    parent: &WorldState,
    point: Point,
    copies: &mut ScratchCopies,
    last_wall_ms: u64,
) -> Result<Store> {
    let setup: &Arc<Setup> = &parent.now.setup;
    let carried = CarriedOver::if_needed(&point.moment, setup, point.line.last_seq + 1)?;
    let line = copies
        .of(&point.line)?
        .continued_in(Storage::scratch(setup.clone()));
    let first = Branch {
        inherits_work: true,
        dropped_refusals: parent.branches.current.dropped_refusals,
        ..Branch::new(1, line, BranchReason::Fork)
    };
    let mut store = Store::new(
        WorldState::new(point.moment, Branches::starting_with(first), 0),
        last_wall_ms,
    );
    if let Some(carried) = carried {
        carried.apply(&mut store);
        store.state.generation += 1;
        store.commit()?;
    }
    Ok(store)
}

/// Writes the current line as a world of one branch. Its origin's layers are left out, since all
/// attempts of a drill have the same.
pub fn export(instance_id: &str, state: &WorldState, path: &Path) -> Result<()> {
    let line = state.line();
    let origin = Origin {
        layers: Arc::default(),
        ..state.now.setup.origin.clone()
    };
    let storage = Storage::Kept {
        file: KeptFile::unopened(path),
        id: 1,
        origin,
    };
    let branch = Branch {
        dropped_refusals: state.branches.current.dropped_refusals,
        ..Branch::new(
            1,
            Line::starting_at(line.floor(), storage),
            BranchReason::Start,
        )
    };
    journal::create_export(path, |transaction| {
        stored_world::create(transaction, instance_id, &branch).map_err(journal::storage_error)?;
        for span in line.spans(line.floor(), line.last_seq) {
            span.each_batch(|batch| {
                for entry in &batch {
                    transaction
                        .insert(1, entry)
                        .map_err(journal::storage_error)?;
                }
                Ok(())
            })?;
        }
        Ok(())
    })
}
