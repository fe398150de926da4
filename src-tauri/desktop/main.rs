//! `firedrill-desktop`: the window, its menus, the opener and the clipboard. The world runs in this process.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
#[path = "../launch.rs"]
mod launch;
mod menu;
mod opener;
mod projects;
mod shell;

use std::{path::PathBuf, process::ExitCode};

use clap::Parser;
use firedrill_control::Error;
use tauri::{RunEvent, WebviewUrl, WebviewWindowBuilder, async_runtime};

use crate::{
    launch::{HANDOVER, Handover, NO_WINDOW, WorldFlags},
    shell::Shell,
};

pub const WINDOW: &str = "main";

/// The Firedrill inspector.
#[derive(Parser)]
#[command(name = "firedrill-desktop", version, args_override_self = true)]
struct Arguments {
    /// Open this project
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    #[command(flatten)]
    world: WorldFlags,
}

fn main() -> ExitCode {
    let handover = std::env::var(HANDOVER)
        .ok()
        .and_then(|text| serde_json::from_str::<Handover>(&text).ok());
    let shell = match handover {
        Some(Handover { root, world, json }) => Shell::new(Some(root), world, Some(json)),
        None => {
            let Arguments { root, world } = Arguments::parse();
            Shell::new(root, world, None)
        }
    };
    avoid_blank_window_on_nvidia();
    launch::prepare_process();
    let (control, announce) = (shell.control.clone(), shell.announce);
    let app = match build(shell) {
        Ok(app) => app,
        Err(error) => {
            eprintln!(
                "Cannot open a window: {error} To serve without one, run `firedrill serve --no-open`."
            );
            return NO_WINDOW.into();
        }
    };
    let code = app.run_return(move |_, event| {
        if matches!(event, RunEvent::Exit) {
            async_runtime::block_on(control.close());
        }
    });
    announce
        .filter(|_| code == 0)
        .into_iter()
        .for_each(launch::announce_stopped);
    (code as u8).into()
}

fn build(shell: Shell) -> Result<tauri::App, Error> {
    let builder = tauri::Builder::default()
        .plugin(tauri_plugin_clipboard_manager::init())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_window_state::Builder::new().build())
        .manage(shell)
        .invoke_handler(commands::handler())
        .on_menu_event(menu::chosen)
        .setup(|app| {
            async_runtime::spawn(shell::run(app.handle().clone()));
            menu::install(app.handle())?;
            WebviewWindowBuilder::new(app, WINDOW, WebviewUrl::default())
                .title("Firedrill")
                .inner_size(1280.0, 800.0)
                .min_inner_size(900.0, 600.0)
                .on_navigation(|url| {
                    url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost")
                })
                .build()?;
            Ok(())
        });
    // Without a display, Tauri panics instead of returning an error.
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let built = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        builder.build(tauri::generate_context!())
    }));
    std::panic::set_hook(usual_hook);
    built
        .map_err(|_| Error::io("There is no display that can be used."))?
        .map_err(|error| Error::io(format!("{error}.")))
}

/// WebKitGTK's DMA-BUF renderer draws nothing on NVIDIA's driver: https://github.com/tauri-apps/tauri/issues/9304
fn avoid_blank_window_on_nvidia() {
    const SWITCH: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";
    if cfg!(target_os = "linux")
        && std::path::Path::new("/proc/driver/nvidia/version").exists()
        && std::env::var_os(SWITCH).is_none()
    {
        // SAFETY: no other thread has been started yet.
        unsafe { std::env::set_var(SWITCH, "1") };
    }
}
