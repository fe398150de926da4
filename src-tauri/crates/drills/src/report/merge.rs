//! Joins the reports of a sharded run into one.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use firedrill_model::{At, Code, Error, Result};

use super::{BUILD_FOLDER, RUN_FILE, new_run, read_run, run_folders, verify, write_run};
use crate::{RunResult, RunStatus, run::new_run_id, select::parse_shard};

/// Each of `sources` is a run's folder, or a folder of them. The joined run goes to a new folder in `reports`.
pub fn merge(sources: &[PathBuf], reports: &Path) -> Result<RunResult> {
    let mut runs = Vec::new();
    for source in sources {
        let folders = if source.join(RUN_FILE).exists() {
            vec![source.clone()]
        } else {
            run_folders(source)
        };
        if folders.is_empty() {
            return Err(Error::new(
                Code::ReportNotFound,
                format!("There is no run's report in {}.", source.display()),
            ));
        }
        folders.iter().try_for_each(|folder| {
            verify(folder)
                .and_then(|_| read_run(folder))
                .map(|run| runs.push(run))
        })?;
    }
    check_together(&runs)?;
    let (id, first) = (
        new_run_id(),
        runs.first()
            .ok_or_else(|| Error::invalid("Name the reports to merge."))?,
    );
    let folder = reports.join(&id);
    copy(
        &first.report_directory.join(BUILD_FOLDER),
        &folder.join(BUILD_FOLDER),
    )?;
    let mut drills = Vec::new();
    for run in &runs {
        run.drills.iter().try_for_each(|drill| {
            copy(
                &run.report_directory.join(&drill.drill_id),
                &folder.join(&drill.drill_id),
            )
        })?;
        drills.extend(run.drills.iter().cloned());
    }
    drills.sort_by(|a, b| a.drill_id.cmp(&b.drill_id));
    let status = if runs.iter().any(|run| run.status == RunStatus::Cancelled) {
        RunStatus::Cancelled
    } else {
        RunStatus::Completed
    };
    let skipped = runs.iter().flat_map(|run| run.skipped.clone()).collect();
    let mut merged = new_run(id, first.build_hash.clone(), status, drills, skipped);
    merged.verdict = runs
        .iter()
        .map(|run| run.verdict)
        .fold(merged.verdict, Ord::max);
    merged.started_ms = runs.iter().map(|run| run.started_ms).min().unwrap_or(0);
    merged.duration_ms = runs.iter().map(|run| run.duration_ms).max().unwrap_or(0);
    write_run(merged, &folder)
}

/// A merge that left a shard out would pass for the wrong reason.
fn check_together(runs: &[RunResult]) -> Result<()> {
    let mut shards = BTreeSet::new();
    for run in runs {
        if run.build_hash != runs[0].build_hash {
            return Err(Error::conflict(format!(
                "{} and {} are of different builds.",
                runs[0].report_directory.display(),
                run.report_directory.display()
            )));
        }
        if let Some(shard) = &run.shard
            && !shards.insert(parse_shard(shard)?)
        {
            return Err(Error::conflict(format!(
                "The shard {shard} is given twice."
            )));
        }
    }
    let mut wanted = shards
        .iter()
        .flat_map(|&(_, total)| (1..=total).map(move |index| (index, total)));
    if let Some((index, total)) = wanted.find(|shard| !shards.contains(shard)) {
        return Err(Error::conflict(format!(
            "The shard {index}/{total} is missing."
        )));
    }
    let mut seen = BTreeSet::new();
    let repeated = runs
        .iter()
        .flat_map(|run| &run.drills)
        .find(|drill| !seen.insert(&drill.drill_id));
    repeated.map_or(Ok(()), |drill| {
        Err(Error::conflict(format!(
            "The drill `{}` is in more than one of the reports.",
            drill.drill_id
        )))
    })
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    for entry in walkdir::WalkDir::new(from) {
        let entry = entry.at("read", from)?;
        let target = to.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
        if entry.file_type().is_dir() {
            fs::create_dir_all(&target)
        } else {
            fs::copy(entry.path(), &target).map(drop)
        }
        .at("write", &target)?;
    }
    Ok(())
}
