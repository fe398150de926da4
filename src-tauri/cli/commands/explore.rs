//! `firedrill explore`.

use std::{path::PathBuf, process::ExitCode};

use firedrill_control::{
    Control, Result,
    api::{
        AddFindingParams, ExploreOptions, ExploreParams, RunOptions, RunParams, explore::Search,
    },
};
use serde_json::json;

use super::run::print_run;
use crate::{output::Output, run_flags::RunFlags, run_follower::RunFollower};

#[derive(clap::Args)]
pub struct Flags {
    /// The drill to explore
    #[arg(required_unless_present = "add")]
    drill: Option<String>,
    /// Make only this search [default: all three]
    #[arg(long, value_name = "SEARCH")]
    only: Option<SearchName>,
    /// Run the agent at most this often after its first clean run [default: 50]
    #[arg(long, value_name = "N")]
    budget: Option<u32>,
    /// Also try a second fault after each that the agent survives
    #[arg(long)]
    pairs: bool,
    /// Also hold back each write's reply this long; choose more than the agent's own timeout
    #[arg(long, value_name = "MS")]
    delay: Option<u64>,
    /// Make one share of the attempts, such as 1/4
    #[arg(long, value_name = "N/TOTAL")]
    shard: Option<String>,
    /// Explore nothing, and add this finding's drill to the project
    #[arg(long, value_name = "FINDING", conflicts_with = "drill")]
    add: Option<String>,
    #[command(flatten)]
    shared: RunFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SearchName {
    Faults,
    Injections,
    Assertions,
}

pub async fn run(root: PathBuf, flags: Flags, output: &Output) -> Result<ExitCode> {
    let control = Control::new();
    let options = RunOptions {
        drill: flags.drill,
        shard: flags.shard,
        ..flags.shared.into_options(root)?
    };
    if let Some(finding_id) = flags.add {
        let RunOptions {
            root, report_dir, ..
        } = options;
        let params = AddFindingParams {
            root,
            finding_id,
            run_id: None,
            report_dir,
        };
        let path = control.findings_add(params).await?.path;
        return output.succeed(json!({"path": path}), format!("Added {}", path.display()));
    }

    let params = ExploreParams {
        run: RunParams {
            options,
            ..RunParams::default()
        },
        options: ExploreOptions {
            only: flags.only.map(|name| match name {
                SearchName::Faults => Search::Faults,
                SearchName::Injections => Search::Injections,
                SearchName::Assertions => Search::Assertions,
            }),
            budget: flags.budget,
            pairs: Some(flags.pairs),
            delay_ms: flags.delay,
        },
    };
    let follower = RunFollower::start(&control);
    let run = follower.follow(control.drills_explore(params)).await?;
    Ok(print_run(&run, output))
}
