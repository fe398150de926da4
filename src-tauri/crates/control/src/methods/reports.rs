//! Methods on the reports of past runs.

use std::path::{Path, PathBuf};

use firedrill_drills::{ATTEMPT_PAGE, RUN_PAGE, attempt_folder, compare, report};
use firedrill_model::{At, Error, Result, is_id};
use firedrill_world::blocking;

use crate::{
    api::{
        AttemptComparison, CompareAttemptsParams, CompareParams, LocateParams, MergeReportsParams,
        ReportIds, ReportParams, ReportPlace, RunComparison, RunLabels, RunResult, Runs,
        RunsParams, VerifiedReport,
    },
    control::Control,
    workspace::Workspace,
};

const DEFAULT_LISTED_RUNS: usize = 100;

impl Control {
    pub async fn runs_list(&self, params: RunsParams) -> Result<Runs> {
        let reports = Workspace::at(&params.root)?.path("reports");
        let limit = params.limit.unwrap_or(DEFAULT_LISTED_RUNS);
        let runs = blocking(move || Ok(report::list_runs(&reports, limit))).await?;
        Ok(Runs { runs })
    }

    pub async fn runs_get(&self, params: ReportParams) -> Result<RunResult> {
        blocking(move || report::read_run(&folder_of(params)?)).await
    }

    /// Where the files of a run's or an attempt's report are.
    pub async fn runs_locate(&self, params: LocateParams) -> Result<ReportPlace> {
        blocking(move || locate(&params.root, &params.ids)).await
    }

    pub async fn runs_compare(&self, params: CompareParams) -> Result<RunComparison> {
        blocking(move || {
            let a = run_folder(&params.root, params.run_a, params.directory_a)?;
            let b = run_folder(&params.root, params.run_b, params.directory_b)?;
            compare::compare_runs(&a, &b)
        })
        .await
    }

    pub async fn runs_compare_attempts(
        &self,
        params: CompareAttemptsParams,
    ) -> Result<AttemptComparison> {
        if params.a.drill_id.is_none() || params.b.drill_id.is_none() {
            return Err(unnamed_attempt());
        }
        blocking(move || {
            let (a, b) = (
                locate(&params.root, &params.a)?,
                locate(&params.root, &params.b)?,
            );
            compare::compare_attempts(&a.directory, &b.directory)
        })
        .await
    }

    /// Checks that no byte of a run's or an attempt's report has changed.
    pub async fn reports_verify(&self, params: ReportParams) -> Result<VerifiedReport> {
        let files = blocking(move || report::verify(&folder_of(params)?)).await?;
        Ok(VerifiedReport { files })
    }

    /// Joins the reports of a sharded run into one.
    pub async fn reports_merge(&self, params: MergeReportsParams) -> Result<RunResult> {
        let reports = match &params.report_dir {
            Some(folder) => std::path::absolute(folder).at("create", folder)?,
            None => Workspace::at(&params.root)?.folder("reports")?,
        };
        let mut project = RunLabels::default();
        if params.note_commit == Some(true) {
            project
                .note_commit(&Workspace::at(&params.root)?.root)
                .await;
        }
        let is_chosen = params.report_dir.is_some();
        blocking(move || report::merge(&params.directories, &reports, is_chosen, &project)).await
    }
}

/// That of a run which is named by its id, or by a folder.
pub(super) fn run_folder(
    root: &Path,
    run_id: Option<String>,
    directory: Option<PathBuf>,
) -> Result<PathBuf> {
    match (run_id, directory) {
        (Some(id), None) => report::find_run(&Workspace::at(root)?.path("reports"), &id),
        (None, Some(directory)) => report::run_in(&directory),
        _ => Err(Error::invalid("Name each run by its id or by its folder.")),
    }
}

fn unnamed_attempt() -> Error {
    Error::invalid("An attempt is named by a drill's id, `trial` and `attempt`.")
}

fn folder_of(params: ReportParams) -> Result<PathBuf> {
    let ids = ReportIds {
        run_id: params.run_id,
        ..ReportIds::default()
    };
    let root = params.root.unwrap_or(".".into());
    given_or_located(params.report_directory, &root, &ids)
}

/// `given` is empty if the caller names the report by its ids.
pub(super) fn given_or_located(given: PathBuf, root: &Path, ids: &ReportIds) -> Result<PathBuf> {
    match (given.as_os_str().is_empty(), &ids.run_id) {
        (false, None) => Ok(given),
        (true, Some(_)) => Ok(locate(root, ids)?.directory),
        _ => Err(Error::invalid("Give `reportDirectory` or `runId`.")),
    }
}

fn locate(root: &Path, ids: &ReportIds) -> Result<ReportPlace> {
    let reports = Workspace::at(root)?.path("reports");
    let run_directory = report::find_run(&reports, ids.run_id.as_deref().unwrap_or_default())?;
    let (directory, page) = match (&ids.drill_id, ids.trial, ids.attempt) {
        (None, None, None) => (run_directory.clone(), RUN_PAGE),
        (Some(drill_id), Some(trial), Some(attempt)) if is_id(drill_id) => {
            let folder = attempt_folder(drill_id, trial, attempt);
            (run_directory.join(folder), ATTEMPT_PAGE)
        }
        _ => return Err(unnamed_attempt()),
    };
    if !directory.is_dir() {
        return Err(Error::not_found("The run has no such attempt."));
    }
    Ok(ReportPlace {
        page: directory.join(page),
        run_directory,
        directory,
    })
}
