//! Syncs the write-ahead log from another thread, so that SQLite's own checkpoint, which stops calls, has little left.

use std::{path::Path, thread::JoinHandle};

use rusqlite::{Connection, OpenFlags};

const COMMITS_BETWEEN: u32 = 100;

#[derive(Default)]
pub(super) struct Checkpointer {
    commits: u32,
    running: Option<JoinHandle<rusqlite::Result<()>>>,
}

impl Checkpointer {
    /// A failure loses nothing: the log still holds every commit.
    pub fn committed(&mut self, path: &Path) {
        self.commits += 1;
        if self.commits < COMMITS_BETWEEN
            || self
                .running
                .as_ref()
                .is_some_and(|thread| !thread.is_finished())
        {
            return;
        }
        let path = path.to_owned();
        let checkpoint = move || {
            Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?
                .execute_batch("PRAGMA wal_checkpoint(PASSIVE)")
        };
        (self.commits, self.running) = (0, std::thread::Builder::new().spawn(checkpoint).ok());
    }
}

impl Drop for Checkpointer {
    fn drop(&mut self) {
        _ = self.running.take().map(JoinHandle::join);
    }
}
