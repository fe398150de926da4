use std::{
    fs,
    path::{Path, PathBuf},
};

use include_dir::{Dir, DirEntry};

const MAX_SOURCE_BYTES: u64 = 64 << 20;

/// A tree of source files that nothing inside it may leave. Paths are relative, with forward slashes.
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

pub(crate) struct Listed {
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

    /// The repository's `packs/`. A debug build reads it in place, so editing a pack needs no rebuild.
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
                Storage::Disk(inside(base, path).ok().filter(|path| path.is_dir())?)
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
            Storage::Disk(base) => fs::read_dir(base)
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path())
                .collect(),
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
        [self.label.as_str(), path]
            .iter()
            .filter(|part| !part.is_empty())
            .copied()
            .collect::<Vec<_>>()
            .join("/")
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
        let unreadable = |error: std::io::Error| format!("The file cannot be read: {error}.");
        match &self.storage {
            Storage::Embedded(dir) => dir
                .get_file(dir.path().join(path))
                .map(|file| file.contents().to_vec())
                .ok_or_else(|| "The file does not exist.".into()),
            Storage::Disk(base) => {
                let path = inside(base, path).map_err(unreadable)?;
                let metadata = fs::metadata(&path).map_err(unreadable)?;
                match metadata.len() {
                    _ if !metadata.is_file() => Err("This is not a regular file.".into()),
                    bytes if bytes > MAX_SOURCE_BYTES => {
                        Err(format!("The file has {bytes} bytes; the limit is 64 MiB."))
                    }
                    _ => fs::read(&path).map_err(unreadable),
                }
            }
        }
    }

    /// Without a BOM and with plain line ends, so that a build's hash is the same in every checkout.
    pub fn read_text(&self, path: &str) -> Result<String, String> {
        let text = String::from_utf8(self.read(path)?).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = valid.iter().filter(|&&byte| byte == b'\n').count() + 1;
            format!("Line {line} is not UTF-8. Save the file as UTF-8.")
        })?;
        if !text.starts_with('\u{feff}') && !text.contains('\r') {
            return Ok(text);
        }
        Ok(text
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            .replace('\r', "\n"))
    }

    /// Every file and link, in order, except under folders whose names `skip` accepts.
    pub(crate) fn list(
        &self,
        skip: impl Fn(&str) -> bool,
        limit: usize,
    ) -> Result<Vec<Listed>, String> {
        let relative = |path: &Path, base: &Path| {
            let parts = path.strip_prefix(base).unwrap_or(path).iter();
            parts
                .map(|part| part.to_string_lossy())
                .collect::<Vec<_>>()
                .join("/")
        };
        let mut listed = Vec::new();
        match &self.storage {
            Storage::Disk(base) => {
                let walk = walkdir::WalkDir::new(base).min_depth(1).into_iter();
                for entry in walk.filter_entry(|entry| {
                    !(entry.file_type().is_dir() && skip(&entry.file_name().to_string_lossy()))
                }) {
                    let entry =
                        entry.map_err(|error| format!("The folder cannot be read: {error}."))?;
                    if listed.len() >= limit {
                        break;
                    }
                    if !entry.file_type().is_dir() {
                        let bytes = entry.metadata().map_or(0, |metadata| metadata.len());
                        listed.push(Listed {
                            path: relative(entry.path(), base),
                            is_link: entry.path_is_symlink(),
                            bytes,
                        });
                    }
                }
            }
            Storage::Embedded(base) => {
                let mut entries: Vec<&DirEntry> = base.entries().iter().collect();
                while let Some(entry) = entries.pop() {
                    let path = relative(entry.path(), base.path());
                    match entry {
                        DirEntry::Dir(_) if skip(file_name(&path)) => {}
                        DirEntry::Dir(dir) => entries.extend(dir.entries()),
                        DirEntry::File(file) => listed.push(Listed {
                            path,
                            is_link: false,
                            bytes: file.contents().len() as u64,
                        }),
                    }
                }
            }
        }
        listed.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(listed)
    }

    /// The paths and contents of everything that is neither generated nor a dependency.
    pub fn files(&self) -> Result<Vec<(String, Vec<u8>)>, String> {
        let listed = self.list(
            |name| is_not_source(name) || name == "__pycache__",
            usize::MAX,
        )?;
        listed
            .into_iter()
            .map(|file| self.read(&file.path).map(|bytes| (file.path, bytes)))
            .collect()
    }
}

fn inside(base: &Path, path: &str) -> std::io::Result<PathBuf> {
    let real = dunce::canonicalize(base.join(path))?;
    if real.starts_with(base) {
        Ok(real)
    } else {
        Err(std::io::Error::other(
            "a link leads out of the project or pack",
        ))
    }
}

pub(crate) fn is_not_source(folder_name: &str) -> bool {
    folder_name.starts_with('.') || folder_name == "node_modules"
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(crate) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// `relative` as seen from the folder `from`, unless it is absolute or climbs out of the tree.
pub(crate) fn join(from: &str, relative: &str) -> Option<String> {
    if relative.starts_with(['/', '\\']) || relative.contains([':', '\0']) {
        return None;
    }
    let mut parts = Vec::new();
    for part in from.split('/').chain(relative.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            part => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
