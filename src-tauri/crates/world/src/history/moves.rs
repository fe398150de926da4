//! Reset, undo, rewind, reload and the switches. Each is the same move: the world goes on from some
//! point of the journal's tree, and the line that it leaves stays as a branch.
//!
//! Each works out all that can fail before it changes the store.

use std::sync::Arc;

use firedrill_model::{Build, Error, Logged, Result};

use super::reload::{CarriedOver, MisfitPolicy, Reloaded};
use crate::{
    branches::BranchReason,
    draft::Draft,
    engine::JobContext,
    entry::EntryKind,
    journal::{Line, Storage},
    moment::{self, Moment, Point},
    origin::Origin,
    setup::Setup,
    store::Store,
    world_state::WorldState,
};

/// Shrinking copies the file, so it waits until it gives back this much.
const FREE_SHARE_WORTH_SHRINKING: f64 = 0.2;

/// Earlier jobs are committed first, so that the journal holds all of the line that is left.
pub fn settled_state(context: &JobContext<'_>) -> Result<Arc<WorldState>> {
    context.commit()?;
    context.with_store(|store| store.committed().clone())
}

/// What behavior keeps in variables belongs to the line that is left.
fn make_move(context: &JobContext<'_>, change: impl FnOnce(&mut Store)) -> Result<()> {
    context.clear_module_variables()?;
    context.with_store(change)
}

pub fn point_at(state: &WorldState, seq: u64) -> Result<Point> {
    let last_seq = state.line().last_seq;
    if seq > last_seq {
        return Err(Error::not_found(format!(
            "There is no entry {seq}; the last is {last_seq}."
        )));
    }
    state.line().check_not_before_start(seq)?;
    if seq.max(state.line().floor()) == last_seq {
        return Ok(state.tip());
    }
    let line = state.line().up_to(seq);
    Ok(Point {
        moment: moment::travel(&line, &[&state.tip()])?,
        line,
    })
}

fn begin_at_baseline(store: &mut Store, setup: Arc<Setup>, start_seq: u64, reason: BranchReason) {
    let line = Line::starting_at(start_seq, store.new_storage(&setup));
    store.begin_branch(line, Moment::at_start(setup), reason);
}

/// The new branch is on `setup`. If `point` is not, the caller carries it over next.
fn begin_after(store: &mut Store, point: Point, setup: &Arc<Setup>, reason: BranchReason) {
    let line = point.line.continued_in(store.new_storage(setup));
    store.begin_branch(line, point.moment, reason);
}

pub fn reset(context: &JobContext<'_>) -> Result<()> {
    let state = settled_state(context)?;
    let Moment {
        setup,
        rows,
        counters,
    } = &state.now;
    let line = state.line();
    let is_at_baseline =
        counters.now_us == setup.start_us() && setup.rows().differing_keys(rows).next().is_none();
    make_move(context, |store| {
        if is_at_baseline && line.last_seq == line.floor() {
            store.arrive_at(state.now.clone());
        } else if is_at_baseline && state.branches.undo.is_some() {
            // Undo goes on taking back the reset that had something to take back.
            begin_at_baseline(store, setup.clone(), line.floor(), BranchReason::Reset);
        } else {
            store.state.branches.undo = Some(line.segment.id());
            begin_at_baseline(store, setup.clone(), line.last_seq + 1, BranchReason::Reset);
        }
    })
}

/// Puts back these Tools' rows, faults, receipts and pending work.
pub fn reset_tools(context: &JobContext<'_>, packages: &[String]) -> Result<()> {
    let state = settled_state(context)?;
    let setup = &state.now.setup;
    for id in packages {
        setup.build.require_tool(id)?;
    }
    let mut edits = context.edits()?;
    for key in setup.rows().differing_keys(&state.now.rows) {
        if packages.iter().any(|id| key.owner() == Some(id)) {
            let value = setup.rows().get(&key).cloned();
            edits.set(key, value);
        }
    }

    let only = if let [only] = packages {
        Some(only.as_str())
    } else {
        None
    };
    let draft = Draft::action(
        EntryKind::Reset,
        only,
        "reset",
        format!("Reset {}.", packages.join(", ")),
    );
    context.with_store(|store| {
        if !edits.touched.is_empty() {
            begin_after(store, state.tip(), setup, BranchReason::ToolReset);
        }
        store.record(draft, edits);
    })
}

pub fn undo_reset(context: &JobContext<'_>) -> Result<()> {
    let state = settled_state(context)?;
    let left = state
        .branches
        .undo
        .and_then(|id| state.branches.others.get(&id));
    let line = left
        .ok_or_else(|| Error::conflict("There is no reset to undo."))?
        .0
        .line
        .clone();
    let moment = moment::travel(&line, &[&state.tip()])?;
    let carried = CarriedOver::if_needed(&moment, &state.now.setup, line.last_seq + 1)?;
    make_move(context, |store| {
        match carried {
            Some(carried) => {
                begin_after(
                    store,
                    Point { line, moment },
                    &state.now.setup,
                    BranchReason::Undo,
                );
                carried.record(store);
            }
            None => {
                store.state.branches.return_to(line.segment.id());
                store.arrive_at(moment);
            }
        }
        store.state.branches.undo = None;
    })
}

/// It keeps the present source, so that mended behavior can be tried on the same calls again.
pub fn rewind(context: &JobContext<'_>, seq: u64) -> Result<()> {
    let state = settled_state(context)?;
    let point = point_at(&state, seq)?;
    let carried = CarriedOver::if_needed(&point.moment, &state.now.setup, point.line.last_seq + 1)?;
    make_move(context, |store| {
        if point.line.last_seq == state.line().last_seq {
            store.arrive_at(point.moment);
            return;
        }
        begin_after(store, point, &state.now.setup, BranchReason::Rewind);
        if let Some(carried) = carried {
            carried.apply(store);
        }
    })
}

pub fn switch_branch(context: &JobContext<'_>, branch_id: &str) -> Result<()> {
    let state = settled_state(context)?;
    let branch = state.branches.find(branch_id)?;
    if branch.segment_id() == state.branches.current.segment_id() {
        return Ok(());
    }
    let moment = moment::travel(&branch.line, &[&state.tip()])?;
    make_move(context, |store| {
        store.state.branches.switch_to(branch.segment_id());
        store.state.branches.undo = None;
        store.arrive_at(moment);
    })
}

pub fn switch_scenario(context: &JobContext<'_>, scenario: Option<String>) -> Result<()> {
    let old = settled_state(context)?.now.setup.clone();
    let setup = Setup::new(
        old.build.clone(),
        Origin {
            scenario,
            ..old.origin.clone()
        },
    )?;
    start_again(context, setup, BranchReason::Scenario)
}

fn start_again(context: &JobContext<'_>, setup: Arc<Setup>, reason: BranchReason) -> Result<()> {
    make_move(context, |store| {
        store.state.branches.undo = None;
        begin_at_baseline(store, setup, 0, reason);
    })
}

pub fn reload(
    context: &JobContext<'_>,
    build: Arc<Build>,
    scenario: Option<String>,
    policy: MisfitPolicy,
) -> Result<Reloaded> {
    let state = settled_state(context)?;
    let old = &state.now.setup;
    // A seed that was chosen for this run stays; one that came from the source follows the source.
    let seed = if old.origin.seed == old.build.world.seed {
        build.world.seed
    } else {
        old.origin.seed
    };
    let origin = Origin {
        build_hash: build.hash.clone(),
        scenario,
        seed,
        ..old.origin.clone()
    };
    let setup = Setup::new(build, origin)?;
    if policy == MisfitPolicy::Reset {
        start_again(context, setup, BranchReason::Reload)?;
        return Ok(Reloaded {
            is_done: true,
            misfits: Vec::new(),
        });
    }

    let mut carried = CarriedOver::new(&state.now, setup.clone(), state.line().last_seq + 1);
    let misfits = std::mem::take(&mut carried.misfits);
    let is_done = misfits.is_empty() || policy == MisfitPolicy::Drop;
    if is_done {
        make_move(context, |store| {
            begin_after(store, state.tip(), &setup, BranchReason::Reload);
            carried.record(store);
        })?;
    }
    Ok(Reloaded { is_done, misfits })
}

pub fn delete_branch(context: &JobContext<'_>, branch_id: &str) -> Result<()> {
    context.with_store(|store| store.change_branches(|branches| branches.delete(branch_id)))??;
    if let Storage::Kept { file, .. } = &settled_state(context)?.line().segment.storage {
        // The branch is gone whether or not there is room to copy the file.
        file.shrink(FREE_SHARE_WORTH_SHRINKING)
            .or_log("shrink a world's file");
    }
    Ok(())
}
