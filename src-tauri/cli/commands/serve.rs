use std::{
    path::{Path, PathBuf},
    process::{ExitCode, Stdio},
};

use firedrill_control::{
    Control, Result,
    api::{Notification, OpenParams},
    internal::{compiler, model::json},
};

use crate::{
    launch::{self, HANDOVER, Handover, NO_WINDOW, WorldFlags},
    output::{Output, note, warn},
};

#[derive(clap::Args)]
pub struct Flags {
    #[command(flatten)]
    world: WorldFlags,
    /// Serve without the inspector's window
    #[arg(long)]
    no_open: bool,
}

pub async fn run(
    root: PathBuf,
    Flags { world, no_open }: Flags,
    output: &Output,
) -> Result<ExitCode> {
    let mut interrupted = std::pin::pin!(launch::interrupted());
    let params = world.open(root.clone())?;
    let why_headless = match find_desktop() {
        _ if no_open => "--no-open was given",
        _ if !has_display() => "there is no display",
        None => "firedrill-desktop is not installed",
        Some(desktop) => {
            if world.resume.is_none() {
                // The same problems, and the same exit code, as without a window.
                let build = compiler::compile(&root)?.build;
                world
                    .scenario
                    .iter()
                    .try_for_each(|id| build.scenario(id).map(drop))?;
            }
            match hand_over(
                &desktop,
                Handover {
                    root,
                    world: world.clone(),
                    json: output.json,
                },
                &mut interrupted,
            )
            .await
            {
                Some(code) => return Ok(code),
                None => "the window could not be opened",
            }
        }
    };
    let control = Control::new();
    let serving = async {
        // Only a person reads the notice that the source changed.
        let (opened, mut notifications) = (
            control
                .world_open(OpenParams {
                    watch: Some(!output.json),
                    ..params
                })
                .await?,
            control.notifications(),
        );
        let binding = control
            .world_listen(&opened.world_instance_id, world.listen())
            .await?;
        warn(&opened.warnings);
        note(format_args!("Serving headless, because {why_headless}."));
        launch::announce_ready(&opened, &binding, output.json);
        drop(opened);
        while notifications
            .recv()
            .await
            .is_some_and(|news| !matches!(news, Notification::SourceChanged { .. }))
        {}
        drop(notifications);
        note("The source has changed. This world keeps its build; restart to use the new one.");
        std::future::pending().await
    };
    let served = tokio::select! {
        failed = serving => failed,
        () = interrupted => Ok(()),
    };
    control.close().await;
    served
        .map(|()| launch::announce_stopped(output.json))
        .map(|()| ExitCode::SUCCESS)
}

fn has_display() -> bool {
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY"]
            .iter()
            .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()))
}

/// Only beside this executable, so that both are of one release.
fn find_desktop() -> Option<PathBuf> {
    let own = std::env::current_exe().ok()?;
    Some(own.with_file_name(format!("firedrill-desktop{}", std::env::consts::EXE_SUFFIX)))
        .filter(|path| path.is_file())
}

/// The window runs the world in its own process, and ends when its stdin does. `None` if it could not open.
async fn hand_over(
    desktop: &Path,
    handover: Handover,
    interrupted: impl Future<Output = ()>,
) -> Option<ExitCode> {
    const MISSING_LIBRARY: u8 = 127;
    let mut child = tokio::process::Command::new(desktop)
        .env(HANDOVER, json::text(&handover))
        .stdin(Stdio::piped())
        .spawn()
        .ok()?;
    let lifeline = child.stdin.take();
    let status = tokio::select! {
        status = child.wait() => status,
        () = interrupted => {
            drop(lifeline);
            child.wait().await
        }
    };
    let code = status.ok()?.code().map_or(1, |code| code as u8);
    (code != NO_WINDOW && code != MISSING_LIBRARY).then(|| code.into())
}
