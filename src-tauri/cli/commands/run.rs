use std::{
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
};

use firedrill_control::{
    Error, Result,
    api::{RunOptions, RunResult, Seed, Verdict},
    internal::{
        SourceWatch, compiler,
        drills::{Hooks, RunSetup},
        model::{At, json},
        run_drills,
    },
};

use crate::{
    edits::{Edits, MAX_RUNS_IN_A_ROW},
    launch::{CallbackFlags, interrupted},
    output::{Output, exit_code, note, warn},
    run_summary::{show_progress, summary},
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

/// Ctrl+C cancels the run, and a terminal shows its progress.
pub fn terminal_hooks() -> Hooks {
    let hooks = Hooks {
        progress: Some(Arc::new(|progress| show_progress(Some(progress)))),
        ..Hooks::default()
    };
    let (interrupted, cancel) = (interrupted(), hooks.cancel.clone());
    tokio::spawn(async move {
        interrupted.await;
        cancel.cancel();
    });
    hooks
}

pub fn print(run: &RunResult, output: &Output) -> ExitCode {
    output.print("", json::value(run), summary(run));
    exit_code(run.verdict == Verdict::Passed)
}

fn read_setup(file: &Path) -> Result<RunSetup> {
    let value = json::parse(&std::fs::read(file).at("read", file)?);
    let setup =
        value.and_then(|value| serde_json::from_value(value).map_err(|error| format!("{error}.")));
    setup.map_err(|why| Error::invalid(format!("{}: {why}", file.display())))
}

pub async fn run(root: PathBuf, flags: Flags, output: &Output) -> Result<ExitCode> {
    let Flags {
        drill,
        target,
        suite,
        tag,
        filter,
        shard,
        trials,
        retries,
        concurrency,
        seed,
        build_hash,
        setup,
        report_dir,
        watch,
        callbacks,
    } = flags;
    let report_dir = report_dir
        .map(|folder| std::path::absolute(&folder).at("create", &folder))
        .transpose()?;
    let callback_secret_variables = callbacks.callback_secret_env.iter().cloned().collect();
    let (tags, callbacks) = (Some(tag), Some(callbacks.receivers()?));
    let options = RunOptions {
        root,
        drill,
        target,
        suite,
        tags,
        filter,
        shard,
        trials,
        retries,
        concurrency,
        seed,
        build_hash,
        report_dir,
        callbacks,
        callback_secret_variables,
        setup: setup.as_deref().map(read_setup).transpose()?,
        ..RunOptions::default()
    };
    let hooks = terminal_hooks();
    let once = async || {
        let own = Hooks {
            cancel: hooks.cancel.child_token(),
            ..hooks.clone()
        };
        let run = run_drills(options.clone(), &own, warn).await;
        show_progress(None);
        run
    };
    if !watch {
        return Ok(print(&once().await?, output));
    }
    let (mut files, mut edits) = (SourceWatch::start(&options.root)?, Edits::default());
    loop {
        let before_run = files.files();
        let run = once().await;
        let code = run
            .as_ref()
            .map_or_else(|error| output.fail(error), |run| print(run, output));
        let changes = files.take_changes();
        let hash = || {
            compiler::compile(&options.root)
                .ok()
                .map(|compiled| compiled.build.hash.clone())
        };
        let source_differs = !changes.is_empty() && hash() != run.ok().map(|run| run.build_hash);
        let sorted = edits.sort(changes, &before_run);
        if !source_differs && !sorted.has_edit {
            for path in sorted.given_up {
                note(format_args!(
                    "{} changed during {MAX_RUNS_IN_A_ROW} runs in a row, so it is taken for the agent's own output.",
                    path.display()
                ));
            }
            note("Watching for changes. Press Ctrl+C to stop.");
            hooks.cancel.run_until_cancelled(files.changed()).await;
        }
        if hooks.cancel.is_cancelled() {
            return Ok(code);
        }
    }
}
