//! Tells which folders are projects, without compiling them.

use std::path::Path;

use firedrill_compiler::PROJECT_FILE;

/// Whether `folder` has a `firedrill.json`.
pub fn is_project(folder: &Path) -> bool {
    folder.join(PROJECT_FILE).is_file()
}

/// The project that `folder` is, or is inside.
pub fn nearest_project(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|ancestor| is_project(ancestor))
}
