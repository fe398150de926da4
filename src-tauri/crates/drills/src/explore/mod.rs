//! Explore: a drill's clean runs, and then variants of it with a fault, a planted instruction or a
//! changed set of calls. Each variant is a drill, so a finding is kept by writing it out.

mod board;
mod catch;
mod clean_runs;
mod effects;
mod explorer;
mod faults;
mod injections;
pub mod kept;
mod mutations;
mod observed;
mod phrases;
mod planning;
mod probe;
mod runner;
pub(crate) mod shards;
pub(crate) mod tally;
mod types;
mod variants;

use std::{path::Path, sync::Arc};

use firedrill_model::{Build, Error, Result, source::MAX_DELAY_MS};
use firedrill_world::blocking;
pub use types::*;

use self::{explorer::Explorer, runner::Runner};
use crate::{context::Hooks, options::RunOptions, results::RunResult, run::Run, shard::Shard};

const MAX_BUDGET: u32 = 100_000;

/// Explores the drill that `run_options` names, and writes the report to a new folder in `reports`.
pub async fn explore(
    build: &Arc<Build>,
    run_options: &RunOptions,
    options: &ExploreOptions,
    hooks: &Hooks,
    reports: &Path,
) -> Result<RunResult> {
    check(run_options, options)?;
    let shard = run_options
        .shard
        .as_deref()
        .map_or(Ok(Shard::WHOLE_RUN), Shard::parse)?;
    // Here a shard is a share of the attempts, and not of the drills.
    let one_trial = RunOptions {
        shard: None,
        shard_by: None,
        trials: Some(1),
        ..run_options.clone()
    };
    let run = Run::prepare(build, &one_trial, hooks, reports).await?;
    let under_way = run.begin_report()?;

    let mut explorer = Explorer::new(Runner::new(&run), options, shard);
    let explored = explorer.explore().await;
    if let Err(error) = explored {
        if explorer.has_findings() {
            explorer.write_summary().await;
        } else {
            under_way.abandon();
        }
        return Err(error);
    }
    let result = explorer.result(run.final_status());
    blocking(move || under_way.finish(result)).await
}

fn check(run_options: &RunOptions, options: &ExploreOptions) -> Result<()> {
    if run_options.drill.is_none() {
        return Err(Error::invalid("Name the drill to explore."));
    }
    for (name, is_given) in [
        ("trials", run_options.trials.is_some()),
        ("retries", run_options.retries.is_some()),
    ] {
        if is_given {
            return Err(Error::invalid(format!(
                "An exploration takes no `{name}`: it decides by itself how often to run the agent."
            )));
        }
    }
    if options.budget.is_some_and(|budget| budget > MAX_BUDGET) {
        return Err(Error::invalid(format!(
            "`budget` is from 0 to {MAX_BUDGET}."
        )));
    }
    if options
        .delay_ms
        .is_some_and(|ms| !(1..=MAX_DELAY_MS).contains(&ms))
    {
        return Err(Error::invalid(format!(
            "The delay is from 1 to {MAX_DELAY_MS} ms."
        )));
    }
    let has_fault_options = options.pairs == Some(true) || options.delay_ms.is_some();
    if has_fault_options && options.only.is_some_and(|only| only != Search::Faults) {
        return Err(Error::invalid(
            "Pairs and a delay belong to the search for faults.",
        ));
    }
    Ok(())
}
