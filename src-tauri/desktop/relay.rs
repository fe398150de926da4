//! Passes the core's notifications to the page and the terminal, and ends the program when asked.

use firedrill_control::api::Notification;
use tauri::{AppHandle, Emitter, Manager};
use tokio::sync::mpsc::UnboundedReceiver;

use crate::{
    launch::{announce, handover::NO_WINDOW_EXIT_CODE, process},
    shell::Shell,
};

pub async fn run(app: AppHandle) {
    let shell = app.state::<Shell>().inner();
    let interrupted = process::interrupted();
    let notifications = shell.session.control.notifications();

    let code = tokio::select! {
        code = launch_and_relay(&app, shell, notifications) => code,
        () = interrupted => 0,
        () = until_stdin_ends(), if shell.serve_format.is_some() => 0,
    };
    app.exit(code);
}

/// Gives the program's exit code.
async fn launch_and_relay(
    app: &AppHandle,
    shell: &Shell,
    mut notifications: UnboundedReceiver<Notification>,
) -> i32 {
    let has_failed = shell.session.launch().await.error.is_some();
    if has_failed && shell.serve_format.is_some() {
        // `serve` then tries by itself, and reports the error in its own way.
        return NO_WINDOW_EXIT_CODE.into();
    }

    while let Some(notification) = notifications.recv().await {
        if let Some(format) = shell.serve_format {
            announce::if_published(&shell.session.control, &notification, None, format).await;
        }
        if let Err(error) = app.emit("control", notification) {
            tracing::warn!("Could not send a notification to the page: {error}");
        }
    }
    0
}

/// `firedrill serve` holds the other end for as long as it runs.
async fn until_stdin_ends() {
    let drained = tokio::io::copy(&mut tokio::io::stdin(), &mut tokio::io::sink()).await;
    if let Err(error) = drained {
        tracing::warn!("Could not read stdin: {error}");
    }
}
