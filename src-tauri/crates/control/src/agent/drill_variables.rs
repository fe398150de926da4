//! Whether a drill started this process, and with which variables.

use std::sync::LazyLock;

use firedrill_drills::MARKER_VARIABLE;
use firedrill_model::{Environment, own_environment};

/// Those that the drill gave its agent; `None` outside a drill.
pub(super) static DRILL_VARIABLES: LazyLock<Option<Environment>> = LazyLock::new(find_variables);

/// MCP clients start a server with few of their own variables, so where there is `/proc`, the
/// ancestors are asked too.
fn find_variables() -> Option<Environment> {
    let mut variables = own_environment();
    let mut process_id = "self".to_owned();
    while !variables.contains_key(MARKER_VARIABLE) {
        process_id = parent_of(&process_id)?;
        variables = variables_of(&process_id);
    }
    Some(variables)
}

fn parent_of(process_id: &str) -> Option<String> {
    let status = read_process_file(process_id, "status");
    let parent_id = status.lines().find_map(|line| line.strip_prefix("PPid:"))?;
    Some(parent_id.trim().to_owned())
}

fn variables_of(process_id: &str) -> Environment {
    read_process_file(process_id, "environ")
        .split('\0')
        .filter_map(|assignment| assignment.split_once('='))
        .map(|(name, value)| (name.into(), value.into()))
        .collect()
}

/// Empty if the process is another user's, or is gone.
fn read_process_file(process_id: &str, file: &str) -> String {
    let bytes = std::fs::read(format!("/proc/{process_id}/{file}")).unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
}
