//! Everything that the inspector's page can ask of the shell.

use std::path::PathBuf;

use firedrill_control::{Error, Result, api::InitParams};
use serde_json::Value;
use tauri::{AppHandle, Manager, State, WebviewWindow};
use tauri_plugin_clipboard_manager::ClipboardExt;
use tauri_plugin_dialog::DialogExt;

use crate::{
    menu, opener,
    projects::{self, Project, Shown},
    shell::{Launch, Shell},
};

const DEMO: &str = "support-desk";

pub fn handler() -> impl Fn(tauri::ipc::Invoke) -> bool {
    tauri::generate_handler![
        control,
        launch,
        open_link,
        open_report,
        copy_text,
        pick_folder,
        pick_save_path,
        recent_projects,
        demo_project,
        show_project
    ]
}

fn failed(error: impl std::fmt::Display) -> Error {
    Error::io(error.to_string())
}

#[tauri::command]
async fn control(shell: State<'_, Shell>, method: String, params: Value) -> Result<Value> {
    shell.request(&method, params).await
}

#[tauri::command]
async fn launch(shell: State<'_, Shell>) -> Result<Launch> {
    Ok(shell.launch().await)
}

#[tauri::command]
async fn open_link(url: String) -> Result<()> {
    match url.parse::<tauri::Url>() {
        Ok(url) if matches!(url.scheme(), "http" | "https") => {
            opener::open(url.as_str().into()).await
        }
        _ => Err(Error::invalid("Only http and https links can be opened.")),
    }
}

#[tauri::command]
async fn open_report(path: PathBuf) -> Result<()> {
    if !(path.is_absolute()
        && path.is_file()
        && path
            .extension()
            .is_some_and(|extension| extension == "html"))
    {
        return Err(Error::not_found(format!(
            "There is no report at {}.",
            path.display()
        )));
    }
    opener::open(path.into()).await
}

#[tauri::command]
async fn copy_text(app: AppHandle, text: String) -> Result<()> {
    app.clipboard().write_text(text).map_err(failed)
}

#[tauri::command]
async fn pick_folder(window: WebviewWindow) -> Option<PathBuf> {
    let (picked, answer) = tokio::sync::oneshot::channel();
    window
        .dialog()
        .file()
        .set_parent(&window)
        .set_title("Choose a folder")
        .pick_folder(|folder| _ = picked.send(folder));
    answer.await.ok()??.into_path().ok()
}

#[tauri::command]
async fn pick_save_path(window: WebviewWindow, name: String) -> Option<PathBuf> {
    let (picked, answer) = tokio::sync::oneshot::channel();
    window
        .dialog()
        .file()
        .set_parent(&window)
        .set_file_name(name)
        .save_file(|path| _ = picked.send(path));
    answer.await.ok()??.into_path().ok()
}

#[tauri::command]
async fn recent_projects(app: AppHandle) -> Vec<Project> {
    projects::recent(&app)
}

/// The demo lives with the user's data, and keeps whatever they change in it.
#[tauri::command]
async fn demo_project(app: AppHandle, shell: State<'_, Shell>) -> Result<PathBuf> {
    let root = app.path().app_data_dir().map_err(failed)?.join(DEMO);
    if !projects::is_project(&root) {
        shell
            .control
            .project_init(InitParams {
                root: root.clone(),
                template: Some(DEMO.into()),
                tools: None,
            })
            .await?;
    }
    Ok(root)
}

/// Not async: it runs on the main thread, so two calls cannot interleave their changes to the menus.
#[tauri::command]
fn show_project(app: AppHandle, window: WebviewWindow, project: Option<Shown>) -> Result<()> {
    let title = project.as_ref().map_or("Firedrill".into(), |shown| {
        format!("{} – Firedrill", shown.project.title)
    });
    window
        .set_title(&title.replace(char::is_control, " "))
        .and_then(|()| menu::show(&app, project.as_ref()))
        .map_err(failed)?;
    if let Some(shown) = project {
        // This looks at every recent project's folder, and a slow disk must not stall the window.
        tauri::async_runtime::spawn_blocking(move || projects::remember(&app, shown.project));
    }
    Ok(())
}
