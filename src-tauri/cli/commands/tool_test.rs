//! `firedrill tool test`.

use std::{path::PathBuf, process::ExitCode};

use firedrill_control::{
    Control, Result,
    api::{CoveredItem, TestToolParams, TestedTool, ToolCoverage, Verdict},
};
use serde_json::json;

use crate::{
    launch::flags::CallbackFlags,
    output::{Output, exit_code, json_name},
    run_follower::RunFollower,
    run_summary::summary,
};

#[derive(clap::Args)]
pub struct Flags {
    id: String,
    /// Use this suite of the project [default: the pack's own, or ID-conformance]
    #[arg(long, value_name = "ID")]
    suite: Option<String>,
    #[command(flatten)]
    callbacks: CallbackFlags,
}

pub async fn run(root: PathBuf, flags: Flags, output: &Output) -> Result<ExitCode> {
    let params = TestToolParams {
        root,
        id: flags.id,
        suite: flags.suite,
        callbacks: Some(flags.callbacks.receivers()?),
        ..TestToolParams::default()
    };
    let control = Control::new();
    let follower = RunFollower::start(&control);
    let test = follower.follow(control.tools_test(params)).await?;

    output.print(&json_name(test.status), json!(test), describe(&test));
    Ok(exit_code(test.status == Verdict::Passed))
}

fn describe(test: &TestedTool) -> String {
    let mut text = summary(&test.runs[0]);
    text += "\n\n";
    text += &coverage_section(&test.coverage);
    for violation in &test.violations {
        text += &format!("{}\n", violation.message);
    }
    if test.deterministic {
        text += "Both runs agree, so the Tool is deterministic.";
    } else {
        text += "The two runs differ, so the Tool is not deterministic.";
    }
    text
}

fn coverage_section(coverage: &ToolCoverage) -> String {
    let operations = &coverage.operations;
    let called = operations
        .iter()
        .filter(|operation| operation.attempts > 0)
        .count();

    let mut text = format!("Coverage\n  {called} of {} operations\n", operations.len());
    text += &coverage_line(&coverage.errors, "declared errors");
    text += &coverage_line(&coverage.events, "events");
    text += &coverage_line(&coverage.faults, "faults");
    text += &coverage_line(&coverage.subscriptions, "subscriptions");
    text += &coverage_line(&coverage.callbacks, "callbacks");
    text
}

/// Empty if the Tool declares none of that kind.
fn coverage_line(items: &[CoveredItem], kind: &str) -> String {
    if items.is_empty() {
        return String::new();
    }
    let reached = items.iter().filter(|item| item.count > 0).count();
    format!("  {reached} of {} {kind}\n", items.len())
}
