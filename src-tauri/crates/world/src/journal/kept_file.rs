//! A kept world's `world.sqlite`: one connection that writes, and a few that read beside it.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    thread::JoinHandle,
};

use firedrill_model::{Build, Code, Error, Logged, Result, lock};
use rusqlite::{Connection, OpenFlags};

use super::{
    migration,
    sql::{MAX_SEQ, Sql, add_search_function, in_transaction},
    stored_entry::{self, StoredEntry},
};

/// The version of the stored world format, kept in `user_version`.
const FORMAT: u64 = 2;
/// "FDRL".
const APPLICATION_ID: u64 = 0x4644_524C;
const MAX_IDLE_READERS: usize = 4;
const COMMITS_BETWEEN_CHECKPOINTS: u32 = 1000;

/// Finds a stored build by its hash. It blocks.
pub type BuildLoader = Arc<dyn Fn(&str) -> Result<Arc<Build>> + Send + Sync>;

/// For work on a file that needs none of its rows.
pub fn no_builds() -> BuildLoader {
    Arc::new(|hash| {
        Err(Error::new(
            Code::BuildNotFound,
            format!("The build {hash} is not at hand."),
        ))
    })
}

pub struct KeptFile {
    path: PathBuf,
    /// Each is `None` once the file is closed.
    writer: Mutex<Option<Writer>>,
    idle_readers: Mutex<Option<Vec<Connection>>>,
    /// For branches of earlier builds.
    pub load_build: BuildLoader,
}

struct Writer {
    connection: Connection,
    commits_since_checkpoint: u32,
    checkpoint: Option<JoinHandle<()>>,
}

/// An open transaction on a world's file.
pub struct Transaction<'a>(pub &'a Connection);

impl Transaction<'_> {
    pub fn create_tables(&self) -> rusqlite::Result<()> {
        self.0.execute_batch(include_str!("world.sql"))?;
        self.0.execute_batch(include_str!("entries.sql"))?;
        self.0
            .pragma_update(None, "application_id", APPLICATION_ID)?;
        self.0.pragma_update(None, "user_version", FORMAT)
    }

    pub fn insert(&self, segment_id: u32, entry: &StoredEntry) -> rusqlite::Result<()> {
        entry.insert(self.0, segment_id)
    }

    pub fn delete_entry(&self, segment_id: u32, seq: u64) -> rusqlite::Result<()> {
        stored_entry::delete(self.0, segment_id, seq, seq)
    }

    pub fn delete_entries_from(&self, segment_id: u32, first_seq: u64) -> rusqlite::Result<()> {
        stored_entry::delete(self.0, segment_id, first_seq, MAX_SEQ)
    }
}

fn cannot_open(path: &Path, error: &rusqlite::Error) -> Error {
    Error::io(format!("Cannot open {}: {error}.", path.display()))
}

fn cannot_write(path: &Path, error: &rusqlite::Error) -> Error {
    Error::io(format!(
        "Nothing was saved, because {} cannot be written: {error}.",
        path.display()
    ))
}

pub fn open_reading(path: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection =
        Connection::open_with_flags(path, flags).map_err(|error| cannot_open(path, &error))?;
    add_search_function(&connection).map_err(|error| cannot_open(path, &error))?;
    Ok(connection)
}

/// The file's format, or the rest of a sentence about why it has none that this release reads.
pub fn check_format(connection: &Connection) -> Result<Result<u64, String>> {
    if connection.number("PRAGMA application_id", [])? != APPLICATION_ID {
        return Ok(Err("is damaged, or is not a Firedrill world".into()));
    }
    Ok(match connection.number("PRAGMA user_version", [])? {
        format @ 1..=FORMAT => Ok(format),
        format => Err(format!(
            "has the format {format}, from a newer release of Firedrill; this one reads {FORMAT}"
        )),
    })
}

/// Writes a new file in one go. It is never synced, since nothing reads it until it is whole.
pub fn create_export(path: &Path, fill: impl FnOnce(&Transaction<'_>) -> Result<()>) -> Result<()> {
    let failed = |error| cannot_write(path, &error);
    let connection = Connection::open(path).map_err(|error| cannot_open(path, &error))?;
    connection
        .execute_batch("PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF; BEGIN")
        .map_err(failed)?;
    let transaction = Transaction(&connection);
    transaction.create_tables().map_err(failed)?;
    fill(&transaction)?;
    connection.execute_batch("COMMIT").map_err(failed)
}

impl KeptFile {
    /// Stands for a file whose branches are only described.
    pub fn unopened(path: &Path) -> Arc<Self> {
        Arc::new(Self {
            path: path.into(),
            writer: Mutex::new(None),
            idle_readers: Mutex::new(None),
            load_build: no_builds(),
        })
    }

    /// Opens the file, or makes an empty one. One of an earlier format is migrated.
    pub fn open(path: &Path, load_build: BuildLoader) -> Result<Arc<Self>> {
        let failed = |error| cannot_open(path, &error);
        // An empty file holds nothing to lose, so it is set up without waiting for the disk.
        let is_new = !path.exists();
        let connection = Connection::open(path).map_err(failed)?;
        connection
            .pragma_update(None, "synchronous", if is_new { "OFF" } else { "NORMAL" })
            .map_err(failed)?;
        let settings = "
            PRAGMA journal_mode = WAL;
            PRAGMA wal_autocheckpoint = 8000;
            PRAGMA journal_size_limit = 67108864;
            PRAGMA cache_size = -1000;";
        connection.execute_batch(settings).map_err(failed)?;
        if is_new {
            in_transaction(&connection, |connection| {
                Transaction(connection).create_tables()
            })
            .map_err(failed)?;
            connection
                .pragma_update(None, "synchronous", "NORMAL")
                .map_err(failed)?;
        }

        if connection.number("PRAGMA user_version", [])? == 1 {
            // One transaction: after a crash the file is wholly of the old format or of the new.
            let migrate = |connection: &Connection| {
                Transaction(connection).create_tables()?;
                migration::from_version_1(connection)
            };
            in_transaction(&connection, migrate).map_err(|error| cannot_write(path, &error))?;
        }
        let writer = Writer {
            connection,
            commits_since_checkpoint: 0,
            checkpoint: None,
        };
        Ok(Arc::new(Self {
            path: path.into(),
            writer: Mutex::new(Some(writer)),
            idle_readers: Mutex::new(Some(Vec::new())),
            load_build,
        }))
    }

    /// Once this returns, what was written survives the end of the process.
    pub fn commit(
        &self,
        write: impl FnOnce(&Transaction<'_>) -> rusqlite::Result<()>,
    ) -> Result<()> {
        let mut writer = lock(&self.writer);
        let writer = writer.as_mut().ok_or_else(closed)?;
        in_transaction(&writer.connection, |connection| {
            write(&Transaction(connection))
        })
        .map_err(|error| cannot_write(&self.path, &error))?;
        writer.checkpoint_now_and_then(&self.path);
        Ok(())
    }

    /// On a connection of its own, so that it neither waits for a call nor slows one.
    pub fn read<T>(&self, read: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let idle = lock(&self.idle_readers).as_mut().ok_or_else(closed)?.pop();
        let connection = match idle {
            Some(connection) => connection,
            None => open_reading(&self.path)?,
        };
        let result = read(&connection);
        if let Some(idle) = lock(&self.idle_readers).as_mut()
            && idle.len() < MAX_IDLE_READERS
        {
            idle.push(connection);
        }
        result
    }

    /// Gives free pages back to the system, if they are at least this share of the file. It copies
    /// all that is left.
    pub fn shrink(&self, least_free_share: f64) -> Result<()> {
        let writer = lock(&self.writer);
        let connection = &writer.as_ref().ok_or_else(closed)?.connection;
        let free_pages = connection.number("PRAGMA freelist_count", [])?;
        if (free_pages as f64)
            < connection.number("PRAGMA page_count", [])? as f64 * least_free_share
        {
            return Ok(());
        }
        connection
            .execute_batch("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
            .map_err(|error| Error::io(format!("Cannot shrink {}: {error}.", self.path.display())))
    }

    /// Folds the write-ahead log into the file, so that the file alone is the world.
    pub fn close(&self) -> Result<()> {
        lock(&self.idle_readers).take();
        let Some(Writer {
            connection,
            checkpoint,
            ..
        }) = lock(&self.writer).take()
        else {
            return Ok(());
        };
        if let Some(thread) = checkpoint
            && thread.join().is_err()
        {
            tracing::warn!("A checkpoint panicked.");
        }
        // The mode cannot change while a read is still under way.
        connection
            .execute_batch("PRAGMA journal_mode = DELETE")
            .or_else(|_| connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)"))
            .map_err(|error| cannot_write(&self.path, &error))
    }
}

impl Writer {
    /// Syncs the log from another thread, so that SQLite's own checkpoint, which stops calls, has
    /// little left. A failure loses nothing: the log still holds every commit.
    fn checkpoint_now_and_then(&mut self, path: &Path) {
        self.commits_since_checkpoint += 1;
        if self.commits_since_checkpoint < COMMITS_BETWEEN_CHECKPOINTS
            || self
                .checkpoint
                .as_ref()
                .is_some_and(|thread| !thread.is_finished())
        {
            return;
        }
        let path = path.to_owned();
        let checkpoint = move || {
            Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)
                .and_then(|connection| connection.execute_batch("PRAGMA wal_checkpoint(PASSIVE)"))
                .or_log("sync a world's log");
        };
        self.commits_since_checkpoint = 0;
        self.checkpoint = std::thread::Builder::new()
            .spawn(checkpoint)
            .or_log("start a checkpoint");
    }
}

fn closed() -> Error {
    Error::new(Code::Closed, "The world is closed.")
}
