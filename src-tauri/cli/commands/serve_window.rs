//! Hands `firedrill serve` over to the desktop executable, if a window can be opened.

use std::{
    path::{Path, PathBuf},
    process::{ExitCode, Stdio},
};

use firedrill_control::{Control, Error, Result, api::RootParams};
use serde_json::json;

use crate::launch::{
    flags::WorldFlags,
    handover::{HANDOVER_VARIABLE, Handover, NO_WINDOW_EXIT_CODE},
};

/// The loader's, when a GUI library is not installed.
const MISSING_LIBRARY_EXIT_CODE: u8 = 127;

pub enum Outcome {
    Ended(ExitCode),
    NoWindow { why: &'static str },
}

pub async fn serve(
    control: &Control,
    handover: &Handover,
    interrupted: impl Future<Output = ()>,
) -> Result<Outcome> {
    let no_window = |why| Ok(Outcome::NoWindow { why });
    if !has_display() {
        return no_window("there is no display");
    }
    let Some(desktop) = find_desktop() else {
        return no_window("firedrill-desktop is not installed");
    };

    check_source(control, &handover.root, &handover.world).await?;
    match run_desktop(&desktop, handover, interrupted).await {
        Ok(NO_WINDOW_EXIT_CODE | MISSING_LIBRARY_EXIT_CODE) => {}
        Ok(code) => return Ok(Outcome::Ended(code.into())),
        Err(error) => tracing::warn!("Could not run {}: {error}", desktop.display()),
    }
    no_window("the window could not be opened")
}

/// Gives the same problems, and the same exit code, as serving without a window would.
async fn check_source(control: &Control, root: &Path, flags: &WorldFlags) -> Result<()> {
    // A resumed world keeps its own build.
    if flags.resume.is_some() {
        return Ok(());
    }

    let params = RootParams { root: root.into() };
    let project = control.project_validate(params).await?;
    if let Some(id) = &flags.scenario
        && !project.scenario_ids.contains(id)
    {
        return Err(Error::unknown("scenario", id, &project.scenario_ids));
    }
    Ok(())
}

fn has_display() -> bool {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// Only beside this executable, so that both are of one release.
fn find_desktop() -> Option<PathBuf> {
    let name = format!("firedrill-desktop{}", std::env::consts::EXE_SUFFIX);
    let desktop = std::env::current_exe().ok()?.with_file_name(name);
    desktop.is_file().then_some(desktop)
}

/// The window runs the world in its own process, and ends when its stdin does. Gives its exit code.
async fn run_desktop(
    desktop: &Path,
    handover: &Handover,
    interrupted: impl Future<Output = ()>,
) -> std::io::Result<u8> {
    let mut child = tokio::process::Command::new(desktop)
        .env(HANDOVER_VARIABLE, json!(handover).to_string())
        .stdin(Stdio::piped())
        .spawn()?;

    // Taken out, since waiting for the child would close it.
    let child_stdin = child.stdin.take();
    let status = tokio::select! {
        status = child.wait() => status?,
        () = interrupted => {
            drop(child_stdin);
            child.wait().await?
        }
    };
    Ok(status.code().map_or(1, |code| code as u8))
}
