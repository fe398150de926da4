//! `firedrill world list`.

use std::{path::PathBuf, process::ExitCode};

use firedrill_control::{Control, Result, api::RootParams};
use serde_json::json;

use crate::{output::Output, storage_text::world_line};

pub async fn run(root: PathBuf, output: &Output) -> Result<ExitCode> {
    let worlds = Control::new()
        .storage_list(RootParams { root })
        .await?
        .worlds;
    let mut lines: Vec<String> = worlds.iter().map(world_line).collect();
    lines.push(if worlds.is_empty() {
        "No world is kept yet. `firedrill serve` keeps each one in which something changes.".into()
    } else {
        "\nContinue a stopped one with `firedrill serve --resume ID`.".into()
    });
    output.succeed(json!({"worlds": worlds}), lines.join("\n"))
}
