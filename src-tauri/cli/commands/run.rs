//! `firedrill run`.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    process::ExitCode,
};

use firedrill_control::{
    Control, Error, Result, SourceWatch,
    api::{RootParams, RunOptions, RunParams, RunResult, RunSetup, Seed, Verdict},
    transport,
};
use serde_json::json;

use crate::{
    edits::{EditDetector, MAX_RUNS_IN_A_ROW},
    launch::flags::CallbackFlags,
    output::{Output, exit_code, json_name, note},
    run_follower::RunFollower,
    run_summary::summary,
};

#[derive(clap::Args)]
pub struct Flags {
    /// Run only this drill [default: all]
    pub drill: Option<String>,
    /// Use this target in place of each drill's own
    #[arg(long, value_name = "ID")]
    target: Option<String>,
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
    /// Try each drill this often, with consecutive seeds
    #[arg(long, value_name = "N")]
    trials: Option<u32>,
    /// Repeat a trial that does not pass, at most this often
    #[arg(long, value_name = "N")]
    retries: Option<u32>,
    /// Run this many trials at once
    #[arg(long, value_name = "N")]
    concurrency: Option<u32>,
    /// The first trial's seed [default: the world's]
    #[arg(long)]
    seed: Option<Seed>,
    /// Use a stored build instead of the source
    #[arg(long, value_name = "HASH")]
    build_hash: Option<String>,
    /// Let the agent reach this host, and no other outside the world; may be repeated
    #[arg(long, value_name = "NAME")]
    allow_host: Option<Vec<String>>,
    /// Run the agent in a network namespace whose only way out is the proxy (Linux)
    #[arg(long)]
    isolate: bool,
    /// Journal each call to the model, with its prompt
    #[arg(long)]
    record_model: bool,
    /// Answer the model's calls from this run's recording, with no key
    #[arg(long, value_name = "RUN_DIR")]
    replay: Option<PathBuf>,
    /// In a replay, go on with the live model from the first request that differs
    #[arg(long, requires = "replay")]
    then_live: bool,
    /// Note this in the report, such as prompt=v2; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = read_label)]
    label: Vec<(String, String)>,
    /// Use the `setup` of `runDrills` in this JSON file
    #[arg(long, value_name = "FILE")]
    setup: Option<PathBuf>,
    /// Put the run's folder here [default: .firedrill/reports]
    #[arg(long, value_name = "DIR")]
    report_dir: Option<PathBuf>,
    /// Run again whenever a file in the project changes
    #[arg(long, conflicts_with = "build_hash")]
    watch: bool,
    #[command(flatten)]
    callbacks: CallbackFlags,
}

pub async fn run(root: PathBuf, flags: Flags, output: &Output) -> Result<ExitCode> {
    let is_watching = flags.watch;
    let params = RunParams {
        options: run_options(root, flags)?,
        ..RunParams::default()
    };
    if is_watching {
        return run_on_each_edit(&params, output).await;
    }

    let control = Control::new();
    let follower = RunFollower::start(&control);
    let run = follower.follow(control.drills_run(params)).await?;
    Ok(print_run(&run, output))
}

pub fn print_run(run: &RunResult, output: &Output) -> ExitCode {
    output.print(&json_name(run.status), json!(run), summary(run));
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

fn run_options(root: PathBuf, flags: Flags) -> Result<RunOptions> {
    let mut callback_secret_variables = BTreeMap::new();
    for setting in &flags.callbacks.callback_secret_env {
        callback_secret_variables.insert(setting.receiver_id.clone(), setting.value.clone());
    }

    Ok(RunOptions {
        root,
        drill: flags.drill,
        target: flags.target,
        suite: flags.suite,
        tags: Some(flags.tag),
        filter: flags.filter,
        shard: flags.shard,
        trials: flags.trials,
        retries: flags.retries,
        concurrency: flags.concurrency,
        seed: flags.seed,
        build_hash: flags.build_hash,
        report_dir: flags
            .report_dir
            .as_deref()
            .map(absolute_folder)
            .transpose()?,
        callbacks: Some(flags.callbacks.receivers()?),
        callback_secret_variables,
        allow_hosts: flags.allow_host,
        isolate: Some(flags.isolate),
        record_model: Some(flags.record_model),
        replay: flags.replay.as_deref().map(absolute_folder).transpose()?,
        then_live: Some(flags.then_live),
        labels: Some(unique_labels(flags.label)?),
        setup: flags.setup.as_deref().map(read_setup).transpose()?,
        ..RunOptions::default()
    })
}

/// A flag's path starts at the current folder, but `drills.run` would start it at the project.
fn absolute_folder(folder: &Path) -> Result<PathBuf> {
    std::path::absolute(folder)
        .map_err(|error| Error::io(format!("Cannot use {}: {error}.", folder.display())))
}

fn read_label(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.trim().into(), value.into()))
}

fn unique_labels(given: Vec<(String, String)>) -> Result<BTreeMap<String, String>> {
    let mut labels = BTreeMap::new();
    for (key, value) in given {
        if labels.contains_key(&key) {
            return Err(Error::invalid(format!("The label `{key}` is given twice.")));
        }
        labels.insert(key, value);
    }
    Ok(labels)
}

fn read_setup(file: &Path) -> Result<RunSetup> {
    let name = file.display();
    let bytes =
        std::fs::read(file).map_err(|error| Error::io(format!("Cannot read {name}: {error}.")))?;
    let value = transport::parse_json(&bytes)
        .map_err(|error| Error::invalid(format!("{name}: {}", error.message)))?;
    serde_json::from_value(value).map_err(|error| Error::invalid(format!("{name}: {error}.")))
}
