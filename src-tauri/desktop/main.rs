//! `firedrill-desktop`: the window, menus, opener and clipboard. The world runs in this process.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
#[path = "../launch/mod.rs"]
mod launch;
mod menu;
mod opener;
mod projects;
mod relay;
mod shell;

use std::{
    panic::{self, AssertUnwindSafe},
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::Parser;
use firedrill_control::{Control, Error, Session};
use tauri::{AppHandle, RunEvent, WebviewUrl, WebviewWindowBuilder, async_runtime};

use crate::{
    launch::{
        announce,
        flags::WorldFlags,
        handover::{HANDOVER_VARIABLE, Handover, NO_WINDOW_EXIT_CODE},
    },
    shell::Shell,
};

const WINDOW_LABEL: &str = "main";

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
    let shell = match make_shell() {
        Ok(shell) => shell,
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::from(2);
        }
    };
    avoid_blank_window_on_nvidia();
    launch::process::prepare();

    let control = shell.session.control.clone();
    let serve_format = shell.serve_format;
    let app = match build_app(shell) {
        Ok(app) => app,
        Err(error) => {
            let advice = "To serve without one, run `firedrill serve --no-open`.";
            eprintln!("Cannot open a window: {error} {advice}");
            return NO_WINDOW_EXIT_CODE.into();
        }
    };

    let code = app.run_return(move |_, event| {
        if matches!(event, RunEvent::Exit) {
            async_runtime::block_on(control.close());
        }
    });
    if let Some(format) = serve_format
        && code == 0
    {
        announce::stopped(format);
    }
    (code as u8).into()
}

fn make_shell() -> Result<Shell, Error> {
    let (root, flags, serve_format) = match read_handover() {
        Some(handover) => (Some(handover.root), handover.world, Some(handover.format)),
        None => {
            let arguments = Arguments::parse();
            (arguments.root, arguments.world, None)
        }
    };
    let start = root.map(|root| flags.session_start(root)).transpose()?;
    Ok(Shell {
        session: Session::new(Control::new(), start),
        serve_format,
    })
}

/// `None` unless `firedrill serve` started this process.
fn read_handover() -> Option<Handover> {
    let text = std::env::var(HANDOVER_VARIABLE).ok()?;
    serde_json::from_str(&text).ok()
}

fn build_app(shell: Shell) -> Result<tauri::App, Error> {
    let builder = tauri::Builder::default()
        .plugin(tauri_plugin_clipboard_manager::init())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_window_state::Builder::new().build())
        .manage(shell)
        .invoke_handler(commands::handler())
        .on_menu_event(menu::on_chosen)
        .setup(|app| {
            async_runtime::spawn(relay::run(app.handle().clone()));
            menu::install(app.handle())?;
            open_window(app.handle())?;
            Ok(())
        });

    // Without a display, Tauri panics instead of returning an error.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let built = panic::catch_unwind(AssertUnwindSafe(|| {
        builder.build(tauri::generate_context!())
    }));
    panic::set_hook(usual_hook);

    match built {
        Ok(Ok(app)) => Ok(app),
        Ok(Err(error)) => Err(Error::io(format!("{error}."))),
        Err(_) => Err(Error::io("There is no display that can be used.")),
    }
}

fn open_window(app: &AppHandle) -> tauri::Result<()> {
    WebviewWindowBuilder::new(app, WINDOW_LABEL, WebviewUrl::default())
        .title("Firedrill")
        .inner_size(1280.0, 800.0)
        .min_inner_size(900.0, 600.0)
        .on_navigation(is_own_page)
        .build()?;
    Ok(())
}

fn is_own_page(url: &tauri::Url) -> bool {
    url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost")
}

/// WebKitGTK's DMA-BUF renderer draws nothing on NVIDIA's driver:
/// <https://github.com/tauri-apps/tauri/issues/9304>
fn avoid_blank_window_on_nvidia() {
    const SWITCH: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";
    if cfg!(target_os = "linux")
        && Path::new("/proc/driver/nvidia/version").exists()
        && std::env::var_os(SWITCH).is_none()
    {
        // SAFETY: no other thread has been started yet.
        unsafe { std::env::set_var(SWITCH, "1") };
    }
}
