//! Whether a drill started this process, and with which variables.

use std::sync::LazyLock;

use firedrill_control::internal::{drills::MARKER_VARIABLE, model::Environment};

/// Those that the drill gave its agent; `None` outside a drill.
pub static DRILL_VARIABLES: LazyLock<Option<Environment>> = LazyLock::new(find);

/// MCP clients start a server with few of their own variables, so where there is `/proc`, the ancestors are asked too.
fn find() -> Option<Environment> {
    let own = std::env::vars_os().map(|(name, value)| {
        (
            name.to_string_lossy().into(),
            value.to_string_lossy().into(),
        )
    });
    let mut variables: Environment = own.collect();
    let mut process = "self".to_owned();
    while !variables.contains_key(MARKER_VARIABLE) {
        process = parent_of(&process)?;
        variables = variables_of(&process);
    }
    Some(variables)
}

fn parent_of(process: &str) -> Option<String> {
    let status = read(process, "status");
    let id = status.lines().find_map(|line| line.strip_prefix("PPid:"))?;
    Some(id.trim().to_owned())
}

fn variables_of(process: &str) -> Environment {
    let text = read(process, "environ");
    let pairs = text.split('\0').filter_map(|pair| pair.split_once('='));
    pairs
        .map(|(name, value)| (name.into(), value.into()))
        .collect()
}

/// Empty if the process is another user's, or is gone.
fn read(process: &str, file: &str) -> String {
    let bytes = std::fs::read(format!("/proc/{process}/{file}")).unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
}
