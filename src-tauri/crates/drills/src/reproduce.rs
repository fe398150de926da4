//! The command that plays one trial again.

use std::path::Path;

use firedrill_model::{Build, Seed, source::Drill};

use crate::{context::RunContext, options::RunOptions};

/// What the run's `setup` is stored as, in its folder.
pub(crate) const SETUP_FILE: &str = "setup.json";

/// To be run in the project's folder. `folder` is the run's.
pub(crate) fn command(
    build: &Build,
    options: &RunOptions,
    folder: &Path,
    drill: &Drill,
    seed: Seed,
) -> String {
    let mut command = format!(
        "firedrill run {} --seed {seed} --trials 1 --build-hash {}",
        drill.id, build.hash
    );
    if let Some(id) = &options.target {
        command += &format!(" --target {id}");
    }
    command += &surroundings(options, folder);
    if options.record_model == Some(true) {
        command += " --record-model";
    }
    if let Some(recording) = &options.replay {
        command += &format!(" --replay {}", path_word(options, recording));
    }
    if options.then_live == Some(true) {
        command += " --then-live";
    }
    command
}

/// The command that plays an exploration's finding, with the script that is kept for it or else
/// with the agent.
pub(crate) fn finding(
    run: &RunContext<'_>,
    id: &str,
    has_script: bool,
    is_recorded: bool,
) -> String {
    let mut command = format!("firedrill run {id}");
    if has_script {
        command += &format!(" --target {id}");
    } else if is_recorded {
        command += &format!(
            " --replay {} --trials 1",
            path_word(run.options, &run.folder)
        );
    }
    command + &surroundings(run.options, &run.folder) + &report_dir_flag(run.options)
}

/// A finding's command, once its report is in the run `folder`. `report_dir` holds that, unless it
/// is among the project's own reports.
pub(crate) fn moved(command: &str, folder: &Path, report_dir: Option<&Path>) -> String {
    let mut words = shlex::split(command).unwrap_or_default();
    if let Some(position) = words.iter().position(|word| word == "--report-dir") {
        // It comes last.
        words.truncate(position);
    }
    set_path(&mut words, "--replay", folder);
    set_path(&mut words, "--setup", &folder.join(SETUP_FILE));
    words.extend(
        report_dir
            .into_iter()
            .flat_map(|path| ["--report-dir".into(), path.to_string_lossy().into()]),
    );
    Vec::from_iter(words.iter().map(|word| quote(word))).join(" ")
}

/// A trial's command, once the run's setup is in `folder`.
pub(crate) fn with_setup_in(command: &str, folder: &Path) -> String {
    let mut words = shlex::split(command).unwrap_or_default();
    if !set_path(&mut words, "--setup", &folder.join(SETUP_FILE)) {
        return command.into();
    }
    Vec::from_iter(words.iter().map(|word| quote(word))).join(" ")
}

/// Makes `path` the value of `flag`. False if the command has no such flag.
fn set_path(words: &mut [String], flag: &str, path: &Path) -> bool {
    let Some(value) = words.iter_mut().skip_while(|word| *word != flag).nth(1) else {
        return false;
    };
    *value = path.to_string_lossy().into();
    true
}

pub(crate) fn report_dir_flag(options: &RunOptions) -> String {
    let folder = options.report_dir.as_ref();
    folder
        .map(|folder| format!(" --report-dir {}", path_word(options, folder)))
        .unwrap_or_default()
}

/// The flags that say what the agent may reach, what its world has, and where callbacks go.
pub(crate) fn surroundings(options: &RunOptions, folder: &Path) -> String {
    let mut command = String::new();
    for host in options.allow_hosts.iter().flatten() {
        command += &format!(" --allow-host {}", quote(host));
    }
    if options.allow_hosts.as_ref().is_some_and(Vec::is_empty) {
        command += " --allow-host none";
    }
    if options.isolate == Some(true) {
        command += " --isolate";
    }
    if options.setup.is_some() {
        command += &format!(" --setup {}", path_word(options, &folder.join(SETUP_FILE)));
    }
    for (id, receiver) in options.callbacks.iter().flatten() {
        command += &format!(" --callback-receiver {id}={}", quote(&receiver.origin));
        if receiver.secret.is_some() {
            // A secret that was given in code has no variable, so the command names one to set.
            let default_variable =
                format!("{}_CALLBACK_SECRET", id.to_uppercase().replace('-', "_"));
            let variable = options
                .callback_secret_variables
                .get(id)
                .unwrap_or(&default_variable);
            command += &format!(" --callback-secret-env {id}={}", quote(variable));
        }
    }
    command
}

fn path_word(options: &RunOptions, path: &Path) -> String {
    let relative = path.strip_prefix(&options.root).unwrap_or(path);
    quote(&relative.to_string_lossy())
}

fn quote(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}
