//! `firedrill compare`.

use std::{path::PathBuf, process::ExitCode};

use firedrill_control::{Control, Error, Result, api::CompareParams};
use serde_json::json;

use crate::{
    comparison_text::{markdown, plain},
    output::{Output, exit_code},
};

#[derive(clap::Args)]
pub struct Flags {
    /// The earlier run: its folder, a folder whose newest run it is, or its id
    run_a: PathBuf,
    /// The run that is judged beside it
    run_b: PathBuf,
    /// Print Markdown, for a pull request
    #[arg(long)]
    markdown: bool,
}

pub async fn run(root: PathBuf, flags: Flags, output: &Output) -> Result<ExitCode> {
    if flags.markdown && output.is_json() {
        return Err(Error::invalid("Choose --json or --markdown."));
    }
    let (run_a, directory_a) = id_or_folder(flags.run_a);
    let (run_b, directory_b) = id_or_folder(flags.run_b);
    let params = CompareParams {
        root,
        run_a,
        run_b,
        directory_a,
        directory_b,
    };
    let comparison = match Control::new().runs_compare(params).await {
        Ok(comparison) => comparison,
        Err(error) => {
            output.fail(&error);
            // A script takes 1 for a regression.
            return Ok(ExitCode::from(2));
        }
    };

    let text = if flags.markdown {
        markdown(&comparison)
    } else {
        plain(&comparison)
    };
    let status = if comparison.regressed {
        "regressed"
    } else {
        "success"
    };
    output.print(status, json!(comparison), text);
    Ok(exit_code(!comparison.regressed))
}

/// `firedrill run` prints the path of a run's page, so that will do too.
fn id_or_folder(mut given: PathBuf) -> (Option<String>, Option<PathBuf>) {
    let name = given.to_string_lossy();
    if name.starts_with("run_") && !given.exists() {
        return (Some(name.into()), None);
    }
    if given.is_file() && (given.ends_with("index.html") || given.ends_with("run.json")) {
        given.set_file_name(".");
    }
    (None, Some(given))
}
