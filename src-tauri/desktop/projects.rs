//! The list of recent projects.

use std::path::{Path, PathBuf};

use firedrill_control::internal::{compiler::PROJECT_FILE, model::json};
use serde::{Deserialize, Serialize};
use tauri::{AppHandle, Manager};

const MAX_RECENT: usize = 10;

#[derive(Serialize, Deserialize)]
pub struct Project {
    root: PathBuf,
    pub title: String,
}

/// The project in the window.
#[derive(Deserialize)]
pub struct Shown {
    #[serde(flatten)]
    pub project: Project,
    pub apps: Vec<App>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct App {
    pub package_id: String,
    pub title: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Recent {
    schema_version: u32,
    projects: Vec<Project>,
}

pub fn is_project(root: &Path) -> bool {
    root.join(PROJECT_FILE).is_file()
}

fn file(app: &AppHandle) -> Option<PathBuf> {
    Some(app.path().app_config_dir().ok()?.join("recent.json"))
}

pub fn recent(app: &AppHandle) -> Vec<Project> {
    let stored = file(app)
        .and_then(|path| serde_json::from_slice::<Recent>(&std::fs::read(path).ok()?).ok());
    stored
        .into_iter()
        .flat_map(|recent| recent.projects)
        .filter(|project| is_project(&project.root))
        .collect()
}

/// The list is a convenience, so a failure to write it is not shown.
pub fn remember(app: &AppHandle, project: Project) {
    let mut projects = recent(app);
    projects.retain(|earlier| earlier.root != project.root);
    projects.insert(0, project);
    projects.truncate(MAX_RECENT);
    let Some(path) = file(app) else { return };
    _ = path
        .parent()
        .map_or(Ok(()), std::fs::create_dir_all)
        .and_then(|()| {
            std::fs::write(
                &path,
                json::pretty(&Recent {
                    schema_version: 1,
                    projects,
                }),
            )
        });
}
