//! Small steps that several kinds of authoring share: naming files, and filling folders.

use std::{fs, path::Path};

use firedrill_model::{At, Error, Logged, Result, is_id};

/// An id becomes part of a path, so it is checked before anything is written.
pub(super) fn require_id(id: &str) -> Result<()> {
    if is_id(id) {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "`{id}` is not an id. Use lower-case letters and digits, start with a letter, \
         and join words with - or _."
    )))
}

/// Removes what an earlier command generated in `folder`.
pub(super) fn remove_generated(folder: &Path) {
    if folder.exists() {
        fs::remove_dir_all(folder).or_log("remove a generated folder");
    }
}

/// Writes each file at its path in `folder`.
pub(super) fn write_files(
    folder: &Path,
    files: impl IntoIterator<Item = (String, Vec<u8>)>,
) -> Result<()> {
    for (relative_path, bytes) in files {
        let path = folder.join(relative_path);
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent).at("write", &path)?;
        fs::write(&path, bytes).at("write", &path)?;
    }
    Ok(())
}
