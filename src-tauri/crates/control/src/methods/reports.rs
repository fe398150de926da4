//! Methods on the reports of past runs.

use firedrill_drills::report;
use firedrill_model::{At, Result};
use firedrill_world::blocking;

use crate::{
    api::{MergeReportsParams, ReportParams, RunResult, Runs, RunsParams, VerifiedReport},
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
        blocking(move || report::read_run(&params.report_directory)).await
    }

    /// Checks that no byte of a run's or an attempt's report has changed.
    pub async fn reports_verify(&self, params: ReportParams) -> Result<VerifiedReport> {
        let files = blocking(move || report::verify(&params.report_directory)).await?;
        Ok(VerifiedReport { files })
    }

    /// Joins the reports of a sharded run into one.
    pub async fn reports_merge(&self, params: MergeReportsParams) -> Result<RunResult> {
        let reports = match &params.report_dir {
            Some(folder) => std::path::absolute(folder).at("create", folder)?,
            None => Workspace::at(&params.root)?.folder("reports")?,
        };
        blocking(move || report::merge(&params.directories, &reports)).await
    }
}
