//! `firedrill serve`: with the inspector in a window, in a browser, or not at all.

use std::{path::PathBuf, pin::pin, process::ExitCode, sync::Arc};

use firedrill_control::{
    Control, Error, Result, Session, SessionStart,
    api::{Empty, Notification},
    web::WebInspector,
};
use tokio::sync::mpsc::UnboundedReceiver;

use super::serve_window;
use crate::{
    inspector_files,
    launch::{
        announce::{self, Ready},
        flags::WorldFlags,
        handover::Handover,
        process,
    },
    output::{Output, note, warn},
};

#[derive(clap::Args)]
pub struct Flags {
    /// Serve the inspector to a browser, and print its link; with no display, this is the default
    #[arg(long)]
    web: bool,
    /// The inspector's port [default: a free one]
    #[arg(long, value_name = "PORT")]
    web_port: Option<u16>,
    /// Serve without the inspector's window; without --web, with no inspector at all
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    world: WorldFlags,
}

/// How a world is served when it is not in the window.
enum Mode {
    /// The page asks for the actor, if need be.
    AskedForWeb,
    WebInstead {
        why: &'static str,
    },
    Headless {
        why: &'static str,
    },
}

pub async fn run(root: PathBuf, flags: Flags, output: &Output) -> Result<ExitCode> {
    let mut interrupted = pin!(process::interrupted());
    let control = Control::new();
    let start = flags.world.session_start(root.clone())?;

    let mode = if flags.web || flags.web_port.is_some() {
        if !inspector_files::exist() {
            return Err(Error::not_found(inspector_files::MISSING));
        }
        Mode::AskedForWeb
    } else if flags.no_open {
        Mode::Headless {
            why: "--no-open was given",
        }
    } else {
        let handover = Handover {
            root,
            world: flags.world,
            format: output.format,
        };
        match serve_window::serve(&control, &handover, &mut interrupted).await? {
            serve_window::Outcome::Ended(code) => return Ok(code),
            serve_window::Outcome::NoWindow { why } if inspector_files::exist() => {
                Mode::WebInstead { why }
            }
            serve_window::Outcome::NoWindow { why } => {
                note(inspector_files::MISSING);
                Mode::Headless { why }
            }
        }
    };

    let serving = async {
        match mode {
            Mode::Headless { why } => serve_headless(&control, start, why, output).await,
            _ => serve_web(&control, start, flags.web_port, mode, output).await,
        }
    };
    let served = tokio::select! {
        failed = serving => failed,
        () = interrupted => Ok(()),
    };
    control.close().await;
    served?;
    announce::stopped(output.format);
    Ok(ExitCode::SUCCESS)
}

/// It returns only with an error.
async fn serve_web(
    control: &Control,
    start: SessionStart,
    port: Option<u16>,
    mode: Mode,
    output: &Output,
) -> Result<()> {
    let listen = start.listen.clone();
    let session = Arc::new(Session::new(control.clone(), Some(start)));
    let mut notifications = control.notifications();
    let inspector = WebInspector::start(session.clone(), port.unwrap_or(0), inspector_files::read)?;
    let inspector_url = Some(inspector.url.as_str());

    let launch = session.launch().await;
    let Some(world) = launch.world else {
        return Err(launch
            .error
            .unwrap_or(Error::io("The world closed as it began.")));
    };
    let world_id = &world.world_instance_id;
    let bindings = control.world_bindings(world_id, Empty {}).await?.bindings;
    warn(&world.warnings);
    if let Mode::WebInstead { why } = mode {
        // A script may have started this, and must be told if it has to name an actor.
        if bindings.is_empty() {
            control.world_listen(world_id, listen).await?;
        }
        note(format_args!(
            "Serving the inspector to a browser, because {why}."
        ));
    } else if bindings.is_empty() {
        let ready = Ready {
            world: &world,
            binding: None,
            inspector_url,
        };
        announce::ready(&ready, output.format);
    }
    // It holds a copy of every manifest.
    drop(world);

    while let Some(notification) = notifications.recv().await {
        announce::if_published(control, &notification, inspector_url, output.format).await;
    }
    Ok(())
}

/// It returns only with an error.
async fn serve_headless(
    control: &Control,
    mut start: SessionStart,
    why: &str,
    output: &Output,
) -> Result<()> {
    // Only a person reads the notice that the source changed.
    start.open.watch = Some(!output.is_json());
    let world = control.world_open(start.open).await?;
    let notifications = control.notifications();
    let binding = control
        .world_listen(&world.world_instance_id, start.listen)
        .await?;

    warn(&world.warnings);
    note(format_args!("Serving headless, because {why}."));
    let ready = Ready {
        world: &world,
        binding: Some(&binding),
        inspector_url: None,
    };
    announce::ready(&ready, output.format);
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
