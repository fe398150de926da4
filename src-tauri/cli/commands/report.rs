//! `firedrill report`.

use std::{path::PathBuf, process::ExitCode};

use firedrill_control::{
    Control, Result,
    api::{MergeReportsParams, ReportParams},
};
use serde_json::json;

use super::run::print_run;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Check that no byte of a run's or an attempt's report has changed
    Verify { directory: PathBuf },
    /// Join the reports of a sharded run into one
    Merge {
        /// Runs' folders, or folders that hold them
        #[arg(required = true)]
        directories: Vec<PathBuf>,
        /// Put the joined run's folder here [default: .firedrill/reports]
        #[arg(long, value_name = "DIR")]
        report_dir: Option<PathBuf>,
    },
}

pub async fn run(root: PathBuf, command: Command, output: &Output) -> Result<ExitCode> {
    let control = Control::new();
    match command {
        Command::Verify { directory } => {
            let params = ReportParams {
                report_directory: directory.clone(),
                ..ReportParams::default()
            };
            let files = control.reports_verify(params).await?.files;
            let text = format!("All {files} files are as they were written.");
            output.succeed(json!({"directory": directory, "files": files}), text)
        }
        Command::Merge {
            directories,
            report_dir,
        } => {
            let params = MergeReportsParams {
                root,
                directories,
                report_dir,
                note_commit: None,
            };
            let merged = control.reports_merge(params).await?;
            Ok(print_run(&merged, output))
        }
    }
}
