//! The code that an intercepted program loads. It outlives every world: Python passes over a folder
//! that has gone, and would then call the real hosts.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use firedrill_model::{At, Result, json};
use include_dir::{Dir, include_dir};
use tempfile::NamedTempFile;

use super::names::{LIBRARIES, NODE_OPTIONS, PYTHON_PATH};

const NODE_PRELOAD: &str = "node/preload.cjs";
const PYTHON_FOLDER: &str = "python";
/// See `assets/restore.c`.
const RESTORE_LIBRARY: &str = "restore.so";

static SOURCES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/preload");

/// Each file's path and contents.
static FILES: LazyLock<Vec<(&Path, &[u8])>> = LazyLock::new(|| {
    let mut files = Vec::new();
    let mut folders = vec![&SOURCES];
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(folder.files().map(|file| (file.path(), file.contents())));
    }
    #[cfg(target_os = "linux")]
    files.push((
        Path::new(RESTORE_LIBRARY),
        include_bytes!(concat!(env!("OUT_DIR"), "/restore.so")),
    ));
    files
});

/// A folder that holds them.
pub(super) struct Preloads(pub PathBuf);

impl Preloads {
    /// Named by its contents, so that every process of one release shares it.
    pub fn write_below(parent: &Path) -> Result<Self> {
        let hash = json::sha256(Vec::from_iter(FILES.iter().map(|(_, bytes)| *bytes)).concat());
        let folder = parent.join(format!("preloads-{}", &hash[hash.len() - 16..]));
        for (path, contents) in FILES.iter() {
            let path = folder.join(path);
            if !fs::read(&path).is_ok_and(|found| found == *contents) {
                write_whole(&path, contents).at("write", &path)?;
            }
        }
        Ok(Self(folder))
    }

    pub fn exist(&self) -> bool {
        FILES.iter().all(|(path, _)| self.0.join(path).is_file())
    }

    /// What loads them, within the variable `list`.
    pub fn entry_in(&self, list: &str) -> Option<String> {
        let path_of = |name| self.0.join(name).to_string_lossy().into_owned();
        match list {
            NODE_OPTIONS => Some(format!("--require {}", json::text(&path_of(NODE_PRELOAD)))),
            PYTHON_PATH => Some(path_of(PYTHON_FOLDER)),
            LIBRARIES => self.library(),
            _ => None,
        }
    }

    /// `None` where the loader would only complain of it.
    fn library(&self) -> Option<String> {
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{StatVfsMountFlags, statvfs};
            let path = self.0.join(RESTORE_LIBRARY).to_str()?.to_owned();
            let mount = statvfs(&self.0).ok()?.f_flag;
            // That variable has no quoting.
            let is_plain = !path.contains([' ', ':', '$', '"', '\\']);
            if is_plain && !mount.contains(StatVfsMountFlags::NOEXEC) {
                return Some(path);
            }
        }
        None
    }
}

/// Another process may be loading it at this moment.
fn write_whole(path: &Path, contents: &[u8]) -> std::io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(contents)?;
    // The agent may run as another user.
    #[cfg(unix)]
    file.as_file()
        .set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644))?;
    file.persist(path)?;
    Ok(())
}
