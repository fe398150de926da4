//! The journals of the worlds that are not kept. They share one temporary database, which SQLite
//! holds in its cache, spills to a file that has no name, and leaves nothing of if the process
//! dies.
//!
//! Each segment first gathers entries in memory, so a short-lived world may never reach SQLite.
//! A segment's lock is taken before the database's.

use std::sync::{
    Mutex,
    atomic::{AtomicU32, Ordering},
};

use firedrill_model::{Error, Logged, Result, lock};
use rusqlite::Connection;

use super::{
    sql::{MAX_SEQ, add_search_function, in_transaction, storage_error},
    stored_entry::{self, StoredEntry},
};

const MAX_GATHERED_BYTES: usize = 24 << 10;

static DATABASE: Mutex<Option<Connection>> = Mutex::new(None);
static NEXT_ID: AtomicU32 = AtomicU32::new(1);

fn with_database<T>(work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
    let mut database = lock(&DATABASE);
    match &*database {
        Some(connection) => work(connection),
        None => work(database.insert(open().map_err(storage_error)?)),
    }
}

fn open() -> rusqlite::Result<Connection> {
    let connection = Connection::open("")?;
    connection.set_prepared_statement_cache_capacity(48);
    connection.execute_batch("PRAGMA journal_mode = MEMORY; PRAGMA cache_size = -4000")?;
    connection.execute_batch(include_str!("entries.sql"))?;
    add_search_function(&connection)?;
    Ok(connection)
}

fn write(work: impl FnOnce(&Connection) -> rusqlite::Result<()>) -> Result<()> {
    with_database(|connection| {
        in_transaction(connection, work).map_err(|error| {
            Error::io(format!(
                "Nothing was saved, because a temporary file cannot be written: {error}."
            ))
        })
    })
}

/// One segment's entries. They are deleted with it.
pub struct ScratchEntries {
    pub id: u32,
    gathered: Mutex<Gathered>,
}

#[derive(Default)]
struct Gathered {
    entries: Vec<StoredEntry>,
    bytes: usize,
    has_written_any: bool,
}

impl ScratchEntries {
    pub(super) fn new() -> Self {
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            gathered: Mutex::default(),
        }
    }

    /// Makes room first, so that on an error none of `entries` was added.
    pub fn append(&self, entries: Vec<StoredEntry>) -> Result<()> {
        let mut gathered = lock(&self.gathered);
        if gathered.bytes > MAX_GATHERED_BYTES {
            self.write_out(&mut gathered)?;
        }
        gathered.bytes += entries.iter().map(StoredEntry::bytes).sum::<usize>();
        gathered.entries.extend(entries);
        Ok(())
    }

    pub fn delete(&self, seq: u64) -> Result<()> {
        let mut gathered = lock(&self.gathered);
        gathered.entries.retain(|entry| entry.seq != seq);
        write(|connection| stored_entry::delete(connection, self.id, seq, seq))
    }

    /// `None` if it is not in memory.
    pub(super) fn gathered(&self, seq: u64) -> Option<StoredEntry> {
        let entries = &lock(&self.gathered).entries;
        let position = entries.binary_search_by_key(&seq, |entry| entry.seq).ok()?;
        Some(entries[position].clone())
    }

    /// Other worlds may wait meanwhile, so `read` must be short.
    pub(super) fn read<T>(&self, read: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.write_out(&mut lock(&self.gathered))?;
        with_database(read)
    }

    fn write_out(&self, gathered: &mut Gathered) -> Result<()> {
        if gathered.entries.is_empty() {
            return Ok(());
        }
        write(|connection| {
            for entry in &gathered.entries {
                entry.insert(connection, self.id)?;
            }
            Ok(())
        })?;
        *gathered = Gathered {
            has_written_any: true,
            ..Gathered::default()
        };
        Ok(())
    }
}

impl Drop for ScratchEntries {
    fn drop(&mut self) {
        if lock(&self.gathered).has_written_any {
            write(|connection| stored_entry::delete(connection, self.id, 0, MAX_SEQ))
                .or_log("delete a closed world's entries");
        }
    }
}
