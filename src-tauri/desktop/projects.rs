//! The project in the window, and the list of recent ones.

use std::{fs, io, path::PathBuf};

use firedrill_control::is_project;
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
pub struct ShownProject {
    #[serde(flatten)]
    pub project: Project,
    pub apps: Vec<ToolApp>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolApp {
    pub package_id: String,
    pub title: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct RecentFile {
    schema_version: u32,
    projects: Vec<Project>,
}

/// Those that still exist, newest first.
pub fn recent(app: &AppHandle) -> Vec<Project> {
    match read_recent(app) {
        Ok(mut projects) => {
            projects.retain(|project| is_project(&project.root));
            projects
        }
        Err(error) => {
            if error.kind() != io::ErrorKind::NotFound {
                tracing::warn!("Could not read the recent projects: {error}");
            }
            Vec::new()
        }
    }
}

/// The list is a convenience, so a failure to write it is not shown.
pub fn remember(app: &AppHandle, project: Project) {
    let mut projects = recent(app);
    projects.retain(|earlier| earlier.root != project.root);
    projects.insert(0, project);
    projects.truncate(MAX_RECENT);

    if let Err(error) = write_recent(app, projects) {
        tracing::warn!("Could not write the recent projects: {error}");
    }
}

fn recent_path(app: &AppHandle) -> io::Result<PathBuf> {
    let folder = app.path().app_config_dir().map_err(io::Error::other)?;
    Ok(folder.join("recent.json"))
}

fn read_recent(app: &AppHandle) -> io::Result<Vec<Project>> {
    let bytes = fs::read(recent_path(app)?)?;
    let file: RecentFile = serde_json::from_slice(&bytes)?;
    Ok(file.projects)
}

fn write_recent(app: &AppHandle, projects: Vec<Project>) -> io::Result<()> {
    let path = recent_path(app)?;
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }

    let file = RecentFile {
        schema_version: 1,
        projects,
    };
    fs::write(&path, serde_json::to_string_pretty(&file)? + "\n")
}
