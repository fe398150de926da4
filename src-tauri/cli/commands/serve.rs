//! `firedrill serve`: in the inspector's window if one can be opened, and else headless.

use std::{
    path::{Path, PathBuf},
    pin::pin,
    process::{ExitCode, Stdio},
};

use firedrill_control::{
    Control, Error, Result,
    api::{Notification, OpenParams, RootParams},
};
use serde_json::json;
use tokio::sync::mpsc::UnboundedReceiver;

use crate::{
    launch::{
        announce,
        flags::WorldFlags,
        handover::{HANDOVER_VARIABLE, Handover, NO_WINDOW_EXIT_CODE},
        process,
    },
    output::{Output, note, warn},
};

/// The loader's, when a GUI library is not installed.
const MISSING_LIBRARY_EXIT_CODE: u8 = 127;

#[derive(clap::Args)]
pub struct Flags {
    #[command(flatten)]
    world: WorldFlags,
    /// Serve without the inspector's window
    #[arg(long)]
    no_open: bool,
}

pub async fn run(root: PathBuf, flags: Flags, output: &Output) -> Result<ExitCode> {
    let mut interrupted = pin!(process::interrupted());
    let control = Control::new();
    let params = flags.world.open_params(root.clone())?;

    let why_headless = if flags.no_open {
        "--no-open was given"
    } else if !has_display() {
        "there is no display"
    } else if let Some(desktop) = find_desktop() {
        check_source(&control, &root, &flags.world).await?;
        let handover = Handover {
            root,
            world: flags.world.clone(),
            format: output.format,
        };
        if let Some(code) = serve_in_window(&desktop, &handover, &mut interrupted).await {
            return Ok(code);
        }
        "the window could not be opened"
    } else {
        "firedrill-desktop is not installed"
    };

    let served = tokio::select! {
        failed = serve_headless(&control, params, &flags.world, why_headless, output) => failed,
        () = interrupted => Ok(()),
    };
    control.close().await;
    served?;
    announce::stopped(output.format);
    Ok(ExitCode::SUCCESS)
}

/// It returns only with an error.
async fn serve_headless(
    control: &Control,
    mut params: OpenParams,
    flags: &WorldFlags,
    why_headless: &str,
    output: &Output,
) -> Result<()> {
    // Only a person reads the notice that the source changed.
    params.watch = Some(!output.is_json());
    let world = control.world_open(params).await?;
    let notifications = control.notifications();
    let binding = control
        .world_listen(&world.world_instance_id, flags.listen_params())
        .await?;

    warn(&world.warnings);
    note(format_args!("Serving headless, because {why_headless}."));
    announce::ready(&world, &binding, output.format);
    // It holds a copy of every manifest.
    drop(world);

    until_source_changes(notifications).await;
    note("The source has changed. This world keeps its build; restart to use the new one.");
    std::future::pending().await
}

/// It drops the receiver, so that later notifications do not pile up.
async fn until_source_changes(mut notifications: UnboundedReceiver<Notification>) {
    while let Some(notification) = notifications.recv().await {
        if matches!(notification, Notification::SourceChanged { .. }) {
            return;
        }
    }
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

/// `None` if the window could not open.
async fn serve_in_window(
    desktop: &Path,
    handover: &Handover,
    interrupted: impl Future<Output = ()>,
) -> Option<ExitCode> {
    match run_desktop(desktop, handover, interrupted).await {
        Ok(NO_WINDOW_EXIT_CODE | MISSING_LIBRARY_EXIT_CODE) => None,
        Ok(code) => Some(code.into()),
        Err(error) => {
            tracing::warn!("Could not run {}: {error}", desktop.display());
            None
        }
    }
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
