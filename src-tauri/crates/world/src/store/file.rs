//! Creates and opens `world.sqlite`.

use std::{path::Path, sync::Arc};

use firedrill_model::{Code, Error, Result, json};
use rusqlite::{Connection, OpenFlags};

use super::{CHANGE_BITS, Meta, Sql, Store};
use crate::{Origin, Setup};

/// The version of the stored world format, kept in `user_version`.
const FORMAT: u64 = 1;
/// "FDRL".
const APPLICATION_ID: u64 = 0x4644_524C;

/// What a world's file says of itself.
pub struct Stored {
    pub origin: Origin,
    /// Rows, faults or the clock were changed, also before a reset that can be undone. Reads and refusals do not count.
    pub holds_work: bool,
}

/// Reads a world's file without changing it. With `thoroughly`, every page is checked.
pub fn inspect(path: &Path, thoroughly: bool) -> Result<Stored> {
    let refuse = |why: &str| {
        Error::new(
            Code::WorldDamaged,
            format!("{} {why}. It was left untouched.", path.display()),
        )
    };
    let damaged = |error: Error| {
        refuse(&format!(
            "is damaged ({})",
            error.message.trim_end_matches('.')
        ))
    };
    let connection = open_reading(path).map_err(damaged)?;
    let format = connection
        .number("PRAGMA user_version", [])
        .map_err(damaged)?;
    if connection
        .number("PRAGMA application_id", [])
        .map_err(damaged)?
        != APPLICATION_ID
    {
        return Err(refuse("is damaged, or is not a Firedrill world"));
    }
    if format != FORMAT {
        return Err(refuse(&format!(
            "has the format {format}, from a newer release of Firedrill; this one reads {FORMAT}"
        )));
    }
    if thoroughly
        && connection
            .one("PRAGMA quick_check(1)", [], |row| row.get(0))
            .map_err(damaged)?
            != Some("ok".to_owned())
    {
        return Err(refuse("is damaged"));
    }
    let meta = read_meta(&connection).map_err(damaged)?;
    let sql = format!(
        "SELECT EXISTS (SELECT 1 FROM changes JOIN journal ON seq = id >> {CHANGE_BITS} WHERE kind <> 'reload')
            OR EXISTS (SELECT 1 FROM journal WHERE kind = 'clock')"
    );
    let holds_work = connection.number(&sql, []).map_err(damaged)? > 0;
    Ok(Stored {
        origin: meta.origin,
        holds_work,
    })
}

fn cannot_open(path: &Path) -> impl Fn(rusqlite::Error) -> Error {
    move |error| Error::io(format!("Cannot open {}: {error}.", path.display()))
}

pub(crate) fn open_reading(path: &Path) -> Result<Connection> {
    Connection::open_with_flags(
        path,
        OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX,
    )
    .map_err(cannot_open(path))
}

pub(crate) fn read_meta(connection: &Connection) -> Result<Meta> {
    let text: Option<String> = connection.one("SELECT json FROM meta", [], |row| row.get(0))?;
    super::parse(&text.unwrap_or_default())
}

impl Store {
    /// Opens the world in `path`, or starts one there. Unless `is_durable`, the disk is never synced.
    pub fn open(path: &Path, setup: Arc<Setup>, is_durable: bool) -> Result<Self> {
        let is_new = !path.exists();
        let connection = Connection::open(path).map_err(cannot_open(path))?;
        let run = |connection: &Connection, sql: &str| {
            connection.execute_batch(sql).map_err(cannot_open(path))
        };
        connection.set_prepared_statement_cache_capacity(48);
        // Starting rows can be made again, so they need no sync.
        run(
            &connection,
            "PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 8000; PRAGMA journal_size_limit = 67108864; PRAGMA cache_size = -6000",
        )?;
        let meta = Meta {
            origin: setup.origin.clone(),
            generation: 0,
            floor: 0,
            previous_floor: None,
            undone_reset: None,
            dropped: 0,
        };
        let (vitals, faults, last_seq, state_seq, last_wall_ms, refusals, outbox_moved, failure) =
            Default::default();
        let mut store = Self {
            checkpointer: is_durable.then(Default::default),
            connection,
            path: path.into(),
            setup: setup.clone(),
            meta,
            vitals,
            faults,
            last_seq,
            state_seq,
            last_wall_ms,
            refusals,
            outbox_moved,
            failure,
        };
        if is_new {
            let schema = include_str!("schema.sql");
            run(
                &store.connection,
                &format!(
                    "BEGIN; PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT}; {schema}"
                ),
            )?;
            store.execute("INSERT INTO meta VALUES (?)", [json::text(&store.meta)])?;
            store.seed()?;
            store.commit(&setup)?;
        }
        if is_durable {
            run(&store.connection, "PRAGMA synchronous = NORMAL")?;
        }
        store.recall()?;
        Ok(store)
    }

    /// Folds the write-ahead log into the file, so that the file alone is the world.
    pub fn close(mut self) -> Result<()> {
        self.checkpointer = None;
        self.connection
            .execute_batch("PRAGMA journal_mode = DELETE")
            .or_else(|_| {
                self.connection
                    .execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")
            })
            .map_err(|error| self.write_error(error))
    }
}
