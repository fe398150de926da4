//! This user's folder among the temporary files, and a session's folder in it.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use firedrill_model::Logged;
use tempfile::TempDir;

const SESSION_PREFIX: &str = "session-";
const LOCK_FILE: &str = "lock";
/// One that is younger may be about to be locked.
const MIN_AGE_TO_REMOVE: Duration = Duration::from_secs(60);

/// It is removed when it is dropped, or if its process is killed, by a later one.
pub(super) struct SessionFolder {
    /// First, since Windows cannot remove a file that is open.
    _lock: File,
    folder: TempDir,
}

/// Programs load code from it, so a name that another user has taken is passed over.
pub(super) fn own_folder() -> io::Result<PathBuf> {
    let temporary = std::path::absolute(std::env::temp_dir())?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, MetadataExt};
        let user = rustix::process::geteuid().as_raw();
        let path = temporary.join(format!("firedrill-{user}"));
        let made = fs::DirBuilder::new()
            .recursive(true)
            .mode(0o755)
            .create(&path);
        let is_only_ours = |found: fs::Metadata| {
            found.is_dir() && found.uid() == user && found.mode() & 0o022 == 0
        };
        if made.is_ok() && path.symlink_metadata().is_ok_and(is_only_ours) {
            return Ok(path);
        }
        Ok(TempDir::with_prefix_in("firedrill-", temporary)?.keep())
    }
    // Each user has a temporary folder of their own.
    #[cfg(not(unix))]
    {
        let path = temporary.join("firedrill");
        fs::create_dir_all(&path)?;
        Ok(path)
    }
}

impl SessionFolder {
    pub fn create_in(parent: &Path) -> io::Result<Self> {
        for entry in fs::read_dir(parent)?.flatten() {
            let is_session = entry
                .file_name()
                .to_string_lossy()
                .starts_with(SESSION_PREFIX);
            if is_session && is_abandoned(&entry.path()) {
                fs::remove_dir_all(entry.path()).or_log("remove a killed session's files");
            }
        }
        let folder = TempDir::with_prefix_in(SESSION_PREFIX, parent)?;
        let lock = File::create(folder.path().join(LOCK_FILE))?;
        lock.lock()?;
        Ok(Self {
            _lock: lock,
            folder,
        })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

fn is_abandoned(folder: &Path) -> bool {
    let Ok(lock) = File::open(folder.join(LOCK_FILE)) else {
        return false;
    };
    let created = lock.metadata().and_then(|file| file.modified());
    let is_old = created.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > MIN_AGE_TO_REMOVE));
    is_old && lock.try_lock().is_ok()
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn only_a_killed_session_s_folder_is_cleared_away() {
        let parent = tempfile::tempdir().unwrap();
        let [running, killed] = [(); 2].map(|()| {
            let session = SessionFolder::create_in(parent.path()).unwrap();
            let long_ago = SystemTime::now() - 2 * MIN_AGE_TO_REMOVE;
            session._lock.set_modified(long_ago).unwrap();
            session
        });
        killed._lock.unlock().unwrap();

        SessionFolder::create_in(parent.path()).unwrap();
        assert_eq!(
            [running.path().exists(), killed.path().exists()],
            [true, false]
        );
    }
}
