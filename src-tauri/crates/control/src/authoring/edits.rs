//! Changes to a project's files that are kept or undone together.

use std::{
    collections::BTreeSet,
    fs,
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
};

use firedrill_compiler::PROJECT_FILE;
use firedrill_model::{At, Error, Logged, Result};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// All of them are undone on drop, unless they are kept.
pub(super) struct Edits {
    pub root: PathBuf,
    made: Vec<Edit>,
    compiled_before: bool,
}

struct Edit {
    /// From the project's root.
    path: String,
    /// `None` if the file is new.
    previous_text: Option<String>,
}

impl Edits {
    pub fn begin(root: &Path) -> Self {
        Self::knowing(root, firedrill_compiler::compile(root).is_ok())
    }

    /// For a caller that has just tried to compile the project.
    pub fn knowing(root: &Path, compiles: bool) -> Self {
        let is_new_project = !root.join(PROJECT_FILE).exists();
        Self {
            root: root.into(),
            made: Vec::new(),
            compiled_before: is_new_project || compiles,
        }
    }

    /// Whether or not the file exists. One that has this text already is left alone.
    pub fn write(&mut self, path: &str, text: &str) -> Result<()> {
        if !self.root.join(path).exists() {
            return self.create(path, text);
        }
        self.change(path, |old| (old != text).then(|| text.into()))?;
        Ok(())
    }

    pub fn create(&mut self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let full_path = self.root.join(path);
        if let Some(parent) = full_path.parent() {
            fs::create_dir_all(parent).at("create", parent)?;
        }

        let mut file = match fs::File::create_new(&full_path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                return Err(Error::conflict(format!(
                    "{} already exists. Nothing was changed.",
                    full_path.display()
                )));
            }
            created => created.at("write", &full_path)?,
        };
        self.made.push(Edit {
            path: path.into(),
            previous_text: None,
        });
        file.write_all(content.as_ref()).at("write", &full_path)
    }

    /// Keeps the file's byte order mark and line ends. False if `change` gave no new text.
    pub fn change(
        &mut self,
        path: &str,
        change: impl FnOnce(&str) -> Option<String>,
    ) -> Result<bool> {
        let full_path = self.root.join(path);
        let old_text = fs::read_to_string(&full_path).at("read", &full_path)?;
        let unmarked = old_text.trim_start_matches(BYTE_ORDER_MARK);
        let mark = &old_text[..old_text.len() - unmarked.len()];

        let Some(mut new_text) = change(&unmarked.replace("\r\n", "\n")) else {
            return Ok(false);
        };
        if old_text.contains("\r\n") {
            new_text = new_text.replace('\n', "\r\n");
        }
        new_text.insert_str(0, mark);

        self.made.push(Edit {
            path: path.into(),
            previous_text: Some(old_text),
        });
        fs::write(&full_path, new_text).at("write", &full_path)?;
        Ok(true)
    }

    /// Keeps the changes and gives their paths, unless they broke a project that compiled.
    pub fn keep(self) -> Result<Vec<String>> {
        if self.compiled_before
            && let Err(mut error) = firedrill_compiler::compile(&self.root)
        {
            error.message += " Nothing was changed.";
            return Err(error);
        }
        Ok(self.keep_unchecked())
    }

    pub fn keep_unchecked(mut self) -> Vec<String> {
        let paths: BTreeSet<String> = self.made.drain(..).map(|edit| edit.path).collect();
        paths.into_iter().collect()
    }

    fn undo(&self, edit: &Edit) {
        let full_path = self.root.join(&edit.path);
        if let Some(text) = &edit.previous_text {
            fs::write(&full_path, text).or_log("restore a source file");
            return;
        }

        fs::remove_file(&full_path).or_log("remove a new source file");
        for folder in full_path.ancestors().skip(1) {
            if folder == self.root {
                break;
            }
            // Only empty folders go.
            let Ok(()) = fs::remove_dir(folder) else {
                break;
            };
        }
    }
}

impl Drop for Edits {
    fn drop(&mut self) {
        for edit in self.made.iter().rev() {
            self.undo(edit);
        }
    }
}
