//! `firedrill run`.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use firedrill_control::{
    Control, Result, SourceWatch,
    api::{RootParams, RunOptions, RunParams, RunResult, ShardBy, Verdict},
};
use serde_json::json;

use crate::{
    edits::{EditDetector, MAX_RUNS_IN_A_ROW},
    exploration_text,
    output::{Output, exit_code, json_name, note},
    run_flags::RunFlags,
    run_follower::RunFollower,
    run_summary::summary,
};

#[derive(clap::Args)]
pub struct Flags {
    /// Run only this drill, or a finding of `explore` [default: all]
    pub drill: Option<String>,
    /// Run a suite's drills
    #[arg(long, value_name = "ID")]
    suite: Option<String>,
    /// Run drills with this tag; may be repeated
    #[arg(long)]
    tag: Vec<String>,
    /// Run drills whose id or title has this text
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Run one share of the drills, such as 1/4
    #[arg(long, value_name = "N/TOTAL")]
    shard: Option<String>,
    /// Share out whole drills, or single trials [default: drill]
    #[arg(long, value_name = "WHAT", requires = "shard", value_parser = ["drill", "trial"])]
    shard_by: Option<String>,
    /// Try each drill this often, with consecutive seeds
    #[arg(long, value_name = "N")]
    trials: Option<u32>,
    /// Repeat a trial that does not pass, at most this often
    #[arg(long, value_name = "N")]
    retries: Option<u32>,
    #[command(flatten)]
    shared: RunFlags,
    /// In a replay, go on with the live model from the first request that differs
    #[arg(long, requires = "replay")]
    then_live: bool,
    /// Run again whenever a file in the project changes
    #[arg(long, conflicts_with = "build_hash")]
    watch: bool,
}

pub async fn run(root: PathBuf, flags: Flags, output: &Output) -> Result<ExitCode> {
    let options = RunOptions {
        drill: flags.drill,
        suite: flags.suite,
        tags: Some(flags.tag),
        filter: flags.filter,
        shard: flags.shard,
        shard_by: (flags.shard_by.as_deref() == Some("trial")).then_some(ShardBy::Trial),
        trials: flags.trials,
        retries: flags.retries,
        then_live: Some(flags.then_live),
        ..flags.shared.into_options(root)?
    };
    let params = RunParams {
        options,
        ..RunParams::default()
    };
    if flags.watch {
        return run_on_each_edit(&params, output).await;
    }

    let control = Control::new();
    let follower = RunFollower::start(&control);
    let run = follower.follow(control.drills_run(params)).await?;
    Ok(print_run(&run, output))
}

pub fn print_run(run: &RunResult, output: &Output) -> ExitCode {
    let text = match &run.exploration {
        Some(exploration) => exploration_text::summary(run, exploration),
        None => summary(run),
    };
    output.print(&json_name(run.status), json!(run), text);
    exit_code(run.verdict == Verdict::Passed)
}

/// Goes on until Ctrl+C, and gives the last run's exit code.
async fn run_on_each_edit(params: &RunParams, output: &Output) -> Result<ExitCode> {
    let root = &params.options.root;
    let control = Control::new();
    let follower = RunFollower::start(&control);
    let mut watch = SourceWatch::start(root)?;
    let mut edit_detector = EditDetector::default();

    loop {
        let files_before_run = watch.files();
        let run = follower.follow(control.drills_run(params.clone())).await;
        let code = match &run {
            Ok(run) => print_run(run, output),
            Err(error) => output.fail(error),
        };

        let changed = watch.take_changes();
        let used_hash = run.ok().map(|run| run.build_hash);
        let source_differs =
            !changed.is_empty() && current_build_hash(&control, root).await != used_hash;
        let changes = edit_detector.classify(changed, &files_before_run);

        if !source_differs && !changes.has_edit {
            for path in changes.newly_ignored {
                note(format_args!(
                    "{} changed during {MAX_RUNS_IN_A_ROW} runs in a row, \
                     so it is taken for the agent's own output.",
                    path.display()
                ));
            }
            note("Watching for changes. Press Ctrl+C to stop.");
            tokio::select! {
                () = watch.changed() => {}
                () = follower.until_interrupted() => {}
            }
        }
        if follower.is_interrupted() {
            return Ok(code);
        }
    }
}

/// `None` if the source does not compile, which is for the run to report.
async fn current_build_hash(control: &Control, root: &Path) -> Option<String> {
    let params = RootParams { root: root.into() };
    let summary = control.project_validate(params).await.ok()?;
    Some(summary.build_hash)
}
