//! Reads source files from disk, or from the packs inside the executable.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use firedrill_model::Logged;
use include_dir::{Dir, DirEntry};

use crate::paths::{file_name, is_not_source};

const MAX_SOURCE_BYTES: u64 = 64 << 20;

/// A tree of source files that nothing inside it may leave.
/// Paths are relative, with forward slashes.
#[derive(Debug, Clone)]
pub struct Folder {
    storage: Storage,
    /// What diagnostics and builds call the folder.
    label: String,
}

#[derive(Debug, Clone)]
enum Storage {
    Disk(PathBuf),
    #[cfg_attr(debug_assertions, expect(dead_code))]
    Embedded(&'static Dir<'static>),
}

pub(crate) struct ListedFile {
    pub path: String,
    pub is_link: bool,
    pub bytes: u64,
}

impl Folder {
    pub fn on_disk(path: &Path, label: impl Into<String>) -> Self {
        let path = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        Self {
            storage: Storage::Disk(path),
            label: label.into(),
        }
    }

    /// The repository's `packs/`. A debug build reads it in place, so an edit needs no rebuild.
    pub(crate) fn builtin() -> Self {
        #[cfg(debug_assertions)]
        return Self::on_disk(
            Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../packs")),
            "builtin",
        );
        #[cfg(not(debug_assertions))]
        {
            static PACKS: Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/../../../packs");
            Self {
                storage: Storage::Embedded(&PACKS),
                label: "builtin".into(),
            }
        }
    }

    pub fn child(&self, path: &str) -> Option<Self> {
        let storage = match &self.storage {
            Storage::Disk(base) => {
                let real = real_path_inside(base, path).ok()?;
                if !real.is_dir() {
                    return None;
                }
                Storage::Disk(real)
            }
            Storage::Embedded(dir) => Storage::Embedded(dir.get_dir(dir.path().join(path))?),
        };
        Some(Self {
            storage,
            label: self.label_of(path),
        })
    }

    pub(crate) fn children(&self) -> Vec<String> {
        let paths: Vec<PathBuf> = match &self.storage {
            Storage::Disk(base) => entries_on_disk(base),
            Storage::Embedded(dir) => dir.dirs().map(|child| child.path().to_owned()).collect(),
        };
        let mut names: Vec<String> = paths
            .iter()
            .filter_map(|path| Some(path.file_name()?.to_str()?.into()))
            .collect();
        names.sort();
        names
    }

    /// Where the folder is, unless it is inside the executable.
    pub fn disk_path(&self) -> Option<&Path> {
        match &self.storage {
            Storage::Disk(base) if !self.label.starts_with("builtin") => Some(base),
            _ => None,
        }
    }

    /// The same for one file, through whichever link its folder was reached.
    pub(crate) fn real_location(&self, path: &str) -> PathBuf {
        match &self.storage {
            Storage::Disk(base) => base.join(path),
            Storage::Embedded(dir) => dir.path().join(path),
        }
    }

    pub fn label_of(&self, path: &str) -> String {
        if self.label.is_empty() {
            path.to_owned()
        } else if path.is_empty() {
            self.label.clone()
        } else {
            format!("{}/{path}", self.label)
        }
    }

    /// The inverse of [`Self::label_of`].
    pub fn path_of<'a>(&self, label: &'a str) -> Option<&'a str> {
        Some(label.strip_prefix(&self.label)?.trim_start_matches('/'))
    }

    pub fn has_file(&self, path: &str) -> bool {
        match &self.storage {
            Storage::Disk(base) => base.join(path).is_file(),
            Storage::Embedded(dir) => dir.get_file(dir.path().join(path)).is_some(),
        }
    }

    pub(crate) fn passes_through_link(&self, path: &str) -> bool {
        let Storage::Disk(base) = &self.storage else {
            return false;
        };
        Path::new(path)
            .ancestors()
            .any(|part| !part.as_os_str().is_empty() && base.join(part).is_symlink())
    }

    /// The error is a sentence about the file.
    pub fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        match &self.storage {
            Storage::Disk(base) => read_on_disk(base, path),
            Storage::Embedded(dir) => match dir.get_file(dir.path().join(path)) {
                Some(file) => Ok(file.contents().to_vec()),
                None => Err("The file does not exist.".into()),
            },
        }
    }

    /// Without a BOM and with plain line ends, so that a build's hash is the same in any checkout.
    pub fn read_text(&self, path: &str) -> Result<String, String> {
        let text = match String::from_utf8(self.read(path)?) {
            Ok(text) => text,
            Err(error) => {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                let line = valid.iter().filter(|&&byte| byte == b'\n').count() + 1;
                return Err(format!("Line {line} is not UTF-8. Save the file as UTF-8."));
            }
        };
        if !text.starts_with('\u{feff}') && !text.contains('\r') {
            return Ok(text);
        }
        let without_bom = text.trim_start_matches('\u{feff}');
        Ok(without_bom.replace("\r\n", "\n").replace('\r', "\n"))
    }

    /// Every file and link, in order, except under folders whose names `skip` accepts.
    pub(crate) fn list(
        &self,
        skip: impl Fn(&str) -> bool,
        limit: usize,
    ) -> Result<Vec<ListedFile>, String> {
        let mut files = match &self.storage {
            Storage::Disk(base) => list_on_disk(base, skip, limit)?,
            Storage::Embedded(base) => list_embedded(base, skip),
        };
        files.sort_by(|left, right| left.path.cmp(&right.path));
        Ok(files)
    }

    /// The paths and contents of everything that is neither generated nor a dependency.
    pub fn files(&self) -> Result<Vec<(String, Vec<u8>)>, String> {
        let is_skipped = |name: &str| is_not_source(name) || name == "__pycache__";
        let mut files = Vec::new();
        for file in self.list(is_skipped, usize::MAX)? {
            let bytes = self.read(&file.path)?;
            files.push((file.path, bytes));
        }
        Ok(files)
    }
}

fn real_path_inside(base: &Path, path: &str) -> io::Result<PathBuf> {
    let real = dunce::canonicalize(base.join(path))?;
    if !real.starts_with(base) {
        return Err(io::Error::other(
            "a link leads out of the project, the pack or the description's folder",
        ));
    }
    Ok(real)
}

fn read_on_disk(base: &Path, path: &str) -> Result<Vec<u8>, String> {
    let unreadable = |error: io::Error| format!("The file cannot be read: {error}.");
    let real = real_path_inside(base, path).map_err(unreadable)?;
    let metadata = fs::metadata(&real).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err("This is not a regular file.".into());
    }
    let bytes = metadata.len();
    if bytes > MAX_SOURCE_BYTES {
        return Err(format!("The file has {bytes} bytes; the limit is 64 MiB."));
    }
    fs::read(&real).map_err(unreadable)
}

fn entries_on_disk(base: &Path) -> Vec<PathBuf> {
    let Some(entries) = fs::read_dir(base).or_log("list a source folder") else {
        return Vec::new();
    };
    entries
        .filter_map(|entry| entry.or_log("list a source folder"))
        .map(|entry| entry.path())
        .collect()
}

fn list_on_disk(
    base: &Path,
    skip: impl Fn(&str) -> bool,
    limit: usize,
) -> Result<Vec<ListedFile>, String> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        !entry.file_type().is_dir() || !skip(&entry.file_name().to_string_lossy())
    };
    let walk = walkdir::WalkDir::new(base).min_depth(1).into_iter();

    let mut files = Vec::new();
    for entry in walk.filter_entry(is_wanted) {
        let entry = entry.map_err(|error| format!("The folder cannot be read: {error}."))?;
        if files.len() >= limit {
            break;
        }
        if entry.file_type().is_dir() {
            continue;
        }
        let metadata = entry.metadata().or_log("read a source file's size");
        files.push(ListedFile {
            path: relative_path(entry.path(), base),
            is_link: entry.path_is_symlink(),
            bytes: metadata.map_or(0, |metadata| metadata.len()),
        });
    }
    Ok(files)
}

fn list_embedded(base: &Dir<'static>, skip: impl Fn(&str) -> bool) -> Vec<ListedFile> {
    let mut files = Vec::new();
    let mut waiting: Vec<&DirEntry> = base.entries().iter().collect();
    while let Some(entry) = waiting.pop() {
        let path = relative_path(entry.path(), base.path());
        match entry {
            DirEntry::Dir(_) if skip(file_name(&path)) => {}
            DirEntry::Dir(dir) => waiting.extend(dir.entries()),
            DirEntry::File(file) => files.push(ListedFile {
                path,
                is_link: false,
                bytes: file.contents().len() as u64,
            }),
        }
    }
    files
}

fn relative_path(path: &Path, base: &Path) -> String {
    let relative = path.strip_prefix(base).unwrap_or(path);
    let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}
