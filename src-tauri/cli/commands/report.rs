use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use firedrill_control::{
    Result,
    internal::{Workspace, drills::report, model::At},
};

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

pub fn run(root: &Path, command: Command, output: &Output) -> Result<ExitCode> {
    match command {
        Command::Verify { directory } => {
            let files = report::verify(&directory)?;
            output.succeed(
                serde_json::json!({"directory": directory, "files": files}),
                format!("All {files} files are as they were written."),
            )
        }
        Command::Merge {
            directories,
            report_dir,
        } => {
            let reports = report_dir.map_or_else(
                || Workspace::at(root)?.folder("reports"),
                |folder| std::path::absolute(&folder).at("create", &folder),
            )?;
            Ok(super::run::print(
                &report::merge(&directories, &reports)?,
                output,
            ))
        }
    }
}
