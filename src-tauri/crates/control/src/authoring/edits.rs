use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use firedrill_model::{At, Error, Result};

/// Changes to a project's files, all undone on drop unless they are kept.
pub(super) struct Edits {
    pub root: PathBuf,
    /// Each path, with what it held before.
    made: Vec<(String, Option<Vec<u8>>)>,
    compiled_before: bool,
}

impl Edits {
    pub fn begin(root: &Path) -> Self {
        let compiled_before = !root.join(firedrill_compiler::PROJECT_FILE).exists()
            || firedrill_compiler::compile(root).is_ok();
        Self {
            root: root.into(),
            made: Vec::new(),
            compiled_before,
        }
    }

    pub fn create(&mut self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let full = self.root.join(path);
        full.parent()
            .iter()
            .try_for_each(|parent| fs::create_dir_all(parent).at("create", parent))?;
        let mut file = fs::File::create_new(&full).map_err(|error| match error.kind() {
            std::io::ErrorKind::AlreadyExists => Error::conflict(format!(
                "{} already exists. Nothing was changed.",
                full.display()
            )),
            _ => Error::io(format!("Cannot write {}: {error}.", full.display())),
        })?;
        self.made.push((path.into(), None));
        file.write_all(content.as_ref()).at("write", &full)
    }

    /// Keeps the file's byte order mark and line ends.
    pub fn change(
        &mut self,
        path: &str,
        change: impl FnOnce(&str) -> Option<String>,
    ) -> Result<bool> {
        let full = self.root.join(path);
        let old = fs::read_to_string(&full).at("read", &full)?;
        let plain = old.trim_start_matches('\u{feff}');
        let Some(new) = change(&plain.replace("\r\n", "\n")) else {
            return Ok(false);
        };
        let new = format!(
            "{}{}",
            &old[..old.len() - plain.len()],
            if old.contains("\r\n") {
                new.replace('\n', "\r\n")
            } else {
                new
            }
        );
        self.made.push((path.into(), Some(old.into())));
        fs::write(&full, new).at("write", &full).map(|()| true)
    }

    /// Keeps the changes and gives their paths, unless they broke a project that compiled.
    pub fn keep(mut self) -> Result<Vec<String>> {
        if self.compiled_before {
            firedrill_compiler::compile(&self.root).map_err(|error| Error {
                message: format!("{} Nothing was changed.", error.message),
                ..error
            })?;
        }
        Ok(self
            .made
            .drain(..)
            .map(|(path, _)| path)
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect())
    }
}

impl Drop for Edits {
    fn drop(&mut self) {
        for (path, before) in self.made.drain(..).rev() {
            let full = self.root.join(path);
            _ = before.map_or_else(|| fs::remove_file(&full), |before| fs::write(&full, before));
            // Only empty folders go.
            _ = full
                .ancestors()
                .skip(1)
                .take_while(|folder| *folder != self.root)
                .try_for_each(fs::remove_dir);
        }
    }
}
