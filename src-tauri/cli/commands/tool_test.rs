use std::process::ExitCode;

use firedrill_control::{
    Result,
    api::RunOptions,
    internal::{
        Workspace, compiler, conformance_of, drills::test_tool, model::json, verify_behavior,
    },
};

use crate::{
    launch::CallbackFlags,
    output::{Output, exit_code},
    run_summary::{show_progress, summary},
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

pub async fn run(
    workspace: &Workspace,
    Flags {
        id,
        suite,
        callbacks,
    }: Flags,
    output: &Output,
) -> Result<ExitCode> {
    let origin = compiler::compile(&workspace.root)?
        .build
        .require_tool(&id)?
        .origin
        .clone();
    let (root, suite) = suite.map_or_else(
        || conformance_of(workspace, &id, &origin),
        |suite| Ok((workspace.root.clone(), suite)),
    )?;
    let build = compiler::compile(&root)?.build;
    verify_behavior(&build, None).await?;
    let options = RunOptions {
        root,
        suite: Some(suite),
        callbacks: Some(callbacks.receivers()?),
        ..RunOptions::default()
    };
    let test = test_tool(
        &build,
        &id,
        &options,
        &super::run::terminal_hooks(),
        &workspace.folder("reports")?,
    )
    .await;
    show_progress(None);
    let test = test?;
    let coverage = &test.coverage;
    let called = coverage
        .operations
        .iter()
        .filter(|operation| operation.attempts > 0)
        .count();
    let mut text = format!(
        "{}\n\nCoverage\n  {called} of {} operations\n",
        summary(&test.runs[0]),
        coverage.operations.len()
    );
    let lists = [
        ("declared errors", &coverage.errors),
        ("events", &coverage.events),
        ("faults", &coverage.faults),
        ("subscriptions", &coverage.subscriptions),
        ("callbacks", &coverage.callbacks),
    ];
    for (what, list) in lists.iter().filter(|(_, list)| !list.is_empty()) {
        text += &format!(
            "  {} of {} {what}\n",
            list.iter().filter(|one| one.count > 0).count(),
            list.len()
        );
    }
    test.violations
        .iter()
        .for_each(|violation| text += &format!("{}\n", violation.message));
    text += if test.deterministic {
        "Both runs agree, so the Tool is deterministic."
    } else {
        "The two runs differ, so the Tool is not deterministic."
    };
    output.print(
        if test.passed() { "passed" } else { "failed" },
        json::value(&test),
        text,
    );
    Ok(exit_code(test.passed()))
}
