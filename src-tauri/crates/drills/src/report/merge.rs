//! Joins the reports of a sharded run into one.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use firedrill_model::{At, Code, Error, Result};

use super::{
    files::{BUILD_FOLDER, RUN_FILE},
    read::{read_run, run_folders},
    seal::{seal, verify},
    write::write_summary,
};
use crate::{
    explore,
    labels::RunLabels,
    options::ShardBy,
    reproduce,
    results::{DrillResult, RunResult, RunStatus, Verdict, new_run_id},
    shard::Shard,
};

/// Each of `sources` is a run's folder, or a folder of them. The joined run goes to a new folder in
/// `reports`, which `is_chosen` unless it is the project's own.
/// Shards that name no commit get that of `project`.
pub fn merge(
    sources: &[PathBuf],
    reports: &Path,
    is_chosen: bool,
    project: &RunLabels,
) -> Result<RunResult> {
    let mut runs = read_verified(sources)?;
    for run in runs
        .iter_mut()
        .filter(|run| run.labels.git_commit.is_none())
    {
        run.labels.git_commit.clone_from(&project.git_commit);
        run.labels.git_dirty = project.git_dirty;
    }
    let Some(first) = runs.first() else {
        return Err(Error::invalid("Name the reports to merge."));
    };
    check_builds_and_shards(first, &runs)?;
    if runs.iter().any(|run| run.exploration.is_some()) {
        return merge_explorations(first, &runs, reports, is_chosen);
    }
    check_nothing_is_twice(&runs)?;

    let mut merged = join_results(&first.build_hash, &runs);
    let folder = reports.join(&merged.run_id);
    for trial in merged.drills.iter_mut().flat_map(|drill| &mut drill.trials) {
        trial.reproduce = reproduce::with_setup_in(&trial.reproduce, &folder);
    }
    copy_subfolder(BUILD_FOLDER, &first.report_directory, &folder)?;
    for run in &runs {
        for drill in &run.drills {
            copy_subfolder(&drill.drill_id, &run.report_directory, &folder)?;
        }
    }
    copy_setup(first, &folder)?;
    finish(merged, &folder)
}

/// The clean runs are the first shard's, and each cell is from the shard that tried it.
fn merge_explorations(
    first: &RunResult,
    runs: &[RunResult],
    reports: &Path,
    is_chosen: bool,
) -> Result<RunResult> {
    let mut merged = join_results(&first.build_hash, runs);
    merged.drills.clone_from(&first.drills);
    let folder = reports.join(&merged.run_id);
    let mut joined = explore::shards::join(runs)?;
    for finding in &mut joined.findings {
        for command in [&mut finding.reproduce, &mut finding.add] {
            *command = reproduce::moved(command, &folder, is_chosen.then_some(reports));
        }
    }

    copy_subfolder(BUILD_FOLDER, &first.report_directory, &folder)?;
    copy_subfolder(
        &joined.exploration.drill_id,
        &first.report_directory,
        &folder,
    )?;
    for (cell_id, run) in &joined.sources {
        copy_subfolder(cell_id, &run.report_directory, &folder)?;
    }
    copy_setup(first, &folder)?;
    explore::tally::conclude(&mut merged, joined.exploration, joined.findings);
    finish(merged, &folder)
}

fn copy_setup(run: &RunResult, folder: &Path) -> Result<()> {
    let setup = run.report_directory.join(reproduce::SETUP_FILE);
    if setup.is_file() {
        fs::copy(&setup, folder.join(reproduce::SETUP_FILE)).at("copy", &setup)?;
    }
    Ok(())
}

fn finish(merged: RunResult, folder: &Path) -> Result<RunResult> {
    let merged = write_summary(merged, folder)?;
    seal(folder)?;
    Ok(merged)
}

fn read_verified(sources: &[PathBuf]) -> Result<Vec<RunResult>> {
    let mut runs = Vec::new();
    for source in sources {
        let folders = if source.join(RUN_FILE).exists() {
            vec![source.clone()]
        } else {
            run_folders(source)
        };
        if folders.is_empty() {
            let message = format!("There is no run's report in {}.", source.display());
            return Err(Error::new(Code::ReportNotFound, message));
        }
        for folder in &folders {
            verify(folder)?;
            runs.push(read_run(folder)?);
        }
    }
    Ok(runs)
}

/// A merge that left a shard out would pass for the wrong reason.
fn check_builds_and_shards(first: &RunResult, runs: &[RunResult]) -> Result<()> {
    let mut shards = BTreeSet::new();
    for run in runs {
        if run.build_hash != first.build_hash {
            return Err(Error::conflict(format!(
                "{} and {} are of different builds.",
                first.report_directory.display(),
                run.report_directory.display()
            )));
        }
        if let (Some(own), Some(other)) = (&run.plan_hash, &first.plan_hash)
            && own != other
        {
            return Err(Error::conflict(format!(
                "{} and {} are shards of different runs. Give all shards the same options.",
                first.report_directory.display(),
                run.report_directory.display()
            )));
        }
        if let Some(shard) = &run.shard {
            let is_new = shards.insert(Shard::parse(shard)?);
            if !is_new {
                return Err(Error::conflict(format!(
                    "The shard {shard} is given twice."
                )));
            }
        }
    }

    for &Shard { total, .. } in &shards {
        for number in 1..=total {
            if !shards.contains(&Shard { number, total }) {
                return Err(Error::conflict(format!(
                    "The shard {number}/{total} is missing."
                )));
            }
        }
    }
    Ok(())
}

/// Only shards by trial may share a drill.
fn check_nothing_is_twice(runs: &[RunResult]) -> Result<()> {
    let mut seen = BTreeSet::new();
    for run in runs {
        for drill in &run.drills {
            let id = &drill.drill_id;
            let mut parts = vec![format!("The drill `{id}`")];
            if run.shard_by == Some(ShardBy::Trial) {
                let numbers = drill.trials.iter().map(|trial| trial.trial);
                parts = numbers
                    .map(|number| format!("Trial {number} of `{id}`"))
                    .collect();
            }
            if let Some(part) = parts.into_iter().find(|part| !seen.insert(part.clone())) {
                let message = format!("{part} is in more than one of the reports.");
                return Err(Error::conflict(message));
            }
        }
    }
    Ok(())
}

fn join_drills(runs: &[RunResult]) -> Vec<DrillResult> {
    let mut by_id: BTreeMap<&str, DrillResult> = BTreeMap::new();
    for drill in runs.iter().flat_map(|run| &run.drills) {
        let joined = match by_id.remove(drill.drill_id.as_str()) {
            Some(earlier) => earlier.joined_with(drill.clone()),
            None => drill.clone(),
        };
        by_id.insert(&drill.drill_id, joined);
    }
    // A shard that was cut short may lack its share of a drill that the others have.
    for skipped in runs.iter().flat_map(|run| &run.skipped) {
        if let Some(drill) = by_id.get_mut(skipped.drill_id.as_str()) {
            drill.verdict = drill.verdict.max(Verdict::Inconclusive);
        }
    }
    by_id.into_values().collect()
}

fn join_results(build_hash: &str, runs: &[RunResult]) -> RunResult {
    let mut skipped = Vec::new();
    let mut status = RunStatus::Completed;
    for run in runs {
        skipped.extend_from_slice(&run.skipped);
        if run.status == RunStatus::Cancelled {
            status = RunStatus::Cancelled;
        }
    }
    let drills = join_drills(runs);

    let mut merged = RunResult::new(new_run_id(), build_hash.into(), status, drills, skipped);
    for run in runs {
        merged.verdict = merged.verdict.max(run.verdict);
    }
    // What the first shard says stands.
    for run in runs.iter().rev() {
        let mut labels = std::mem::take(&mut merged.labels.labels);
        labels.extend(run.labels.labels.clone());
        merged.labels = RunLabels {
            labels,
            ..run.labels.clone()
        };
    }
    merged.started_ms = runs.iter().map(|run| run.started_ms).min().unwrap_or(0);
    let ends = runs
        .iter()
        .map(|run| run.started_ms.saturating_add(run.duration_ms));
    merged.duration_ms = ends.max().unwrap_or(0) - merged.started_ms;
    merged
}

/// Shards of one drill each have its `layers.json`, and the first is taken.
fn copy_subfolder(name: &str, from_parent: &Path, to_parent: &Path) -> Result<()> {
    let from = from_parent.join(name);
    let to = to_parent.join(name);
    for entry in walkdir::WalkDir::new(&from) {
        let entry = entry.at("read", &from)?;
        let relative = entry.path().strip_prefix(&from).unwrap_or(entry.path());
        let target = to.join(relative);
        if entry.file_type().is_dir() {
            fs::create_dir_all(&target).at("write", &target)?;
        } else if !target.exists() {
            fs::copy(entry.path(), &target).at("write", &target)?;
        }
    }
    Ok(())
}
