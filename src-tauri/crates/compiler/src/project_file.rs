//! Opens a project's folder, and reads its settings.

use std::path::Path;

use firedrill_model::{Code, Error, Result, source::ProjectFile};

use crate::{folder::Folder, problems::Problems, resources};

pub const PROJECT_FILE: &str = "firedrill.json";

pub fn read_project_file(root: &Path) -> Result<ProjectFile> {
    let project = open_project(root)?;
    let problems = Problems::default();
    match resources::read::<ProjectFile>(&project, PROJECT_FILE, &problems) {
        Some(file) if problems.error_count() == 0 => Ok(file.value),
        _ => Err(Error::project(problems.finish())),
    }
}

pub(crate) fn open_project(root: &Path) -> Result<Folder> {
    let folder = Folder::on_disk(root, "");
    if folder.has_file(PROJECT_FILE) {
        return Ok(folder);
    }
    let message = format!(
        "There is no {PROJECT_FILE} in {}. \
         Choose a project's folder, or make one with `firedrill init`.",
        root.display()
    );
    Err(Error::new(Code::ProjectNotFound, message))
}
