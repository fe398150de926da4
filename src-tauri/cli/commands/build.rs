//! `validate` and `build`.

use std::{path::Path, process::ExitCode};

use firedrill_control::{
    Result,
    internal::{Workspace, compiler, refresh_editor_files},
};
use serde_json::json;

use crate::output::{Output, warn};

pub fn validate(root: &Path, output: &Output) -> Result<ExitCode> {
    report(compiler::compile(root)?, "is valid", output)
}

pub fn build(root: &Path, output: &Output) -> Result<ExitCode> {
    let workspace = Workspace::at(root)?;
    let compiled = workspace.build(None)?;
    refresh_editor_files(&workspace)?;
    workspace.tidy();
    report(compiled, "is built", output)
}

fn report(
    compiler::Compiled { build, warnings }: compiler::Compiled,
    verdict: &str,
    output: &Output,
) -> Result<ExitCode> {
    if !output.json {
        warn(&warnings);
    }
    let tools: Vec<&str> = build.tools.iter().map(|tool| tool.id()).collect();
    let listed = if tools.is_empty() {
        "none yet".into()
    } else {
        tools.join(", ")
    };
    let text = format!(
        "The world {} {verdict}.\n  Tools: {listed}\n  Scenarios: {}, drills: {}\n  Build: {}",
        build.world.id,
        build.scenarios.len(),
        build.drills.len(),
        build.hash
    );
    output.succeed(
        json!({"buildHash": build.hash, "worldId": build.world.id, "tools": tools, "diagnostics": warnings}),
        text,
    )
}
