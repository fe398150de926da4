//! What an exploration is going to try, once its clean runs have passed.

use firedrill_model::{Result, counted, source::TargetKind};

use super::{
    clean_runs::CleanRuns,
    faults::FaultPlanner,
    injections, mutations,
    probe::Probe,
    runner::Runner,
    types::{CellOutcome, Exploration, Search},
    variants::Variants,
};
use crate::shard::Shard;

pub(super) fn fault_planner<'a>(runner: &Runner<'a>, delay_ms: Option<u64>) -> FaultPlanner<'a> {
    let (build, receivers) = (runner.build(), &runner.context().options.callbacks);
    let callbacks = build.tools.iter().flat_map(|tool| &tool.manifest.callbacks);
    let served = callbacks.filter(|callback| {
        receivers
            .iter()
            .any(|own| own.contains_key(&callback.receiver_id))
    });
    FaultPlanner {
        build,
        drill_id: &runner.drill.id,
        delay_ms,
        served_callbacks: served.map(|callback| &callback.id).collect(),
    }
}

/// The likeliest first. What cannot be tried is added to the notes of `exploration`.
pub(super) async fn probes(
    runner: &Runner<'_>,
    clean_runs: &CleanRuns,
    variants: &mut Variants,
    delay_ms: Option<u64>,
    exploration: &mut Exploration,
) -> Result<Vec<Probe>> {
    let Exploration {
        searches, notes, ..
    } = exploration;
    let clean = variants.clean.clone();
    let mut probes = Vec::new();
    if searches.contains(&Search::Faults) {
        probes.extend(fault_planner(runner, delay_ms).singles(&clean));
        if probes.is_empty() {
            notes.push("The agent made no call, so there is none to fail.".into());
        }
    }
    let is_script = matches!(runner.target.kind, TargetKind::Script { .. });
    if is_script && searches.len() > 1 {
        notes.push("No instruction was planted, since a script's calls are fixed.".into());
    } else if searches.contains(&Search::Injections) {
        let planned = injections::plan(runner, &variants.untouched_world, &clean).await?;
        probes.extend(planned.probes);
        notes.extend(planned.notes);
    }
    if searches.contains(&Search::Assertions)
        && variants.try_replay(runner, clean_runs, notes).await?
    {
        probes.extend(mutations::probes(
            &runner.drill.id,
            &clean,
            runner.build(),
            notes,
        ));
    }
    probes.sort_by_key(|probe| probe.rank);
    Ok(probes)
}

pub(super) fn leave_to_other_shards(probes: &mut [Probe], shard: Shard) {
    for (position, probe) in probes.iter_mut().enumerate() {
        if position % shard.total != shard.number - 1 {
            probe.cell.outcome = CellOutcome::OtherShard;
        }
    }
}

/// `paid` and `free` are attempts with the agent and without, and `left` is what remains of the budget.
pub(super) fn sentence(paid: &[&Probe], free: usize, left: u32) -> String {
    let has_grader = paid
        .iter()
        .any(|probe| probe.cell.search == Search::Assertions);
    let who = if has_grader {
        "agent or a grader"
    } else {
        "agent"
    };
    let paid = paid.len();
    let attempts = |count: usize| counted(count as u64, "attempt");
    let mut parts = Vec::new();
    if paid > left as usize {
        parts.push(format!(
            "{} would run the {who}. The budget leaves room for {left}, the likeliest first.",
            attempts(paid)
        ));
    } else if paid > 0 {
        let more = left as usize - paid;
        parts.push(format!(
            "{} will run the {who}. Following up on them may take up to {more} more.",
            attempts(paid)
        ));
    }
    if free > 0 {
        parts.push(format!(
            "{} will test the assertions, with no agent.",
            attempts(free)
        ));
    }
    if parts.is_empty() {
        "There is nothing to try.".into()
    } else {
        parts.join(" ")
    }
}
