//! `firedrill validate` and `firedrill build`.

use std::{path::PathBuf, process::ExitCode};

use firedrill_control::{
    Control, Result,
    api::{BuildSummary, RootParams},
};
use serde_json::json;

use crate::output::{Output, warn};

pub async fn validate(root: PathBuf, output: &Output) -> Result<ExitCode> {
    let summary = Control::new().project_validate(RootParams { root }).await?;
    print_summary(&summary, "is valid", output)
}

pub async fn build(root: PathBuf, output: &Output) -> Result<ExitCode> {
    let summary = Control::new().project_build(RootParams { root }).await?;
    print_summary(&summary, "is built", output)
}

fn print_summary(summary: &BuildSummary, verdict: &str, output: &Output) -> Result<ExitCode> {
    if !output.is_json() {
        warn(&summary.warnings);
    }

    let tools = if summary.tool_ids.is_empty() {
        "none yet".into()
    } else {
        summary.tool_ids.join(", ")
    };
    let text = format!(
        "The world {} {verdict}.\n  Tools: {tools}\n  Scenarios: {}, drills: {}\n  Build: {}",
        summary.world_id,
        summary.scenario_ids.len(),
        summary.drill_ids.len(),
        summary.build_hash
    );
    let fields = json!({
        "buildHash": summary.build_hash,
        "worldId": summary.world_id,
        "tools": summary.tool_ids,
        "diagnostics": summary.warnings,
    });
    output.succeed(fields, text)
}
