//! The world's one writing connection. Everything happens in a transaction that stays open until [`Store::commit`].

mod checkpoint;
mod file;
mod history;
pub mod spaces;

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use firedrill_model::{Code, Error, FaultRef, Result, json, redact};
use rusqlite::{Connection, OptionalExtension, Params, Row, params};
use serde::{Deserialize, Serialize};

pub use file::{Stored, inspect};
pub(crate) use file::{open_reading, read_meta};
pub use history::DirtyRow;

use crate::{CommittedStatus, EntryKind, Revision, Setup, entry::Draft, setup::Origin};

pub const CHANGE_BITS: u32 = 28;
const MAX_REFUSALS: u64 = 1000;

/// By space and row id; `None` deletes.
pub type Writes = BTreeMap<(String, String), Option<String>>;

/// What a world has besides rows. Each journal entry holds these as they were after it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Vitals {
    pub now_us: u64,
    pub random: u64,
    pub calls: u64,
    /// Counts scheduled events and callbacks.
    pub serial: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Meta {
    pub origin: Origin,
    pub generation: u64,
    /// The hidden entry that began the journal. Entries before it are kept only so that a reset can be undone.
    pub floor: u64,
    pub previous_floor: Option<u64>,
    /// The hidden entry of the reset that Undo takes back, if later resets, which lost nothing, have moved `floor`.
    pub undone_reset: Option<u64>,
    /// How many refusals were dropped; while none was, sequence numbers have no gaps.
    pub dropped: u64,
}

/// A journalled call, with its arguments and outcome as JSON.
pub struct StoredCall {
    pub seq: u64,
    pub operation_id: String,
    pub arguments: String,
    pub outcome: String,
}

pub struct Store {
    /// Only where the disk is synced at all.
    checkpointer: Option<checkpoint::Checkpointer>,
    connection: Connection,
    path: PathBuf,
    pub setup: Arc<Setup>,
    pub meta: Meta,
    pub vitals: Vitals,
    pub faults: Vec<FaultRef>,
    pub last_seq: u64,
    state_seq: u64,
    last_wall_ms: u64,
    refusals: u64,
    /// Since the last commit, a callback may have become due.
    pub outbox_moved: bool,
    /// A write failed, so the open transaction cannot be trusted.
    failure: Option<Error>,
}

pub fn storage_error(error: rusqlite::Error) -> Error {
    Error::io(format!("The world's file cannot be used: {error}."))
}

/// Queries with cached statements, for the writer and the readers.
pub trait Sql {
    fn one<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Option<T>>;
    fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>>;

    fn number(&self, sql: &str, params: impl Params) -> Result<u64> {
        Ok(self
            .one(sql, params, |row| row.get::<_, Option<u64>>(0))?
            .flatten()
            .unwrap_or(0))
    }
}

impl Sql for Connection {
    fn one<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        self.prepare_cached(sql)
            .and_then(|mut statement| statement.query_row(params, read).optional())
            .map_err(storage_error)
    }

    fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        self.prepare_cached(sql)
            .and_then(|mut statement| statement.query_map(params, read)?.collect())
            .map_err(storage_error)
    }
}

impl Store {
    fn execute(&mut self, sql: &str, params: impl Params) -> Result<usize> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        let connection = &self.connection;
        let begun = if connection.is_autocommit() {
            connection
                .prepare_cached("BEGIN IMMEDIATE")
                .and_then(|mut begin| begin.execute([]))
        } else {
            Ok(0)
        };
        let done = begun.and_then(|_| connection.prepare_cached(sql)?.execute(params));
        done.map_err(|error| self.failure.insert(self.write_error(error)).clone())
    }

    fn write_error(&self, error: rusqlite::Error) -> Error {
        Error::io(format!(
            "Nothing was saved, because {} cannot be written: {error}.",
            self.path.display()
        ))
    }

    /// Runs a change that takes several statements; if it fails, so does the whole transaction.
    pub fn atomically<T>(&mut self, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        change(self).inspect_err(|error| self.fail(error.clone()))
    }

    pub fn fail(&mut self, error: Error) {
        self.failure.get_or_insert(error);
    }

    /// On an error, everything since the last commit is undone; `setup` is the one that was in force then.
    pub fn commit(&mut self, setup: &Arc<Setup>) -> Result<()> {
        if self.failure.is_none() && !self.connection.is_autocommit() {
            _ = self.execute("COMMIT", []);
            self.checkpointer
                .iter_mut()
                .for_each(|checkpointer| checkpointer.committed(&self.path));
        }
        let Some(failure) = self.failure.take() else {
            return Ok(());
        };
        _ = self.connection.execute_batch("ROLLBACK");
        self.setup = setup.clone();
        self.failure = self.recall().err();
        Err(failure)
    }

    pub fn snapshot(&self) -> CommittedStatus {
        CommittedStatus {
            revision: Revision {
                generation: self.meta.generation,
                last_seq: self.last_seq,
                state_seq: self.state_seq,
            },
            now_us: self.vitals.now_us,
            calls: self.setup.calls_since_start(self.vitals),
            faults: self.faults.clone(),
            can_undo_reset: self.meta.previous_floor.is_some(),
            setup: self.setup.clone(),
        }
    }

    /// Reads what is cached in memory from the file again.
    fn recall(&mut self) -> Result<()> {
        self.meta = read_meta(&self.connection)?;
        let sql = "SELECT seq, wall_ms FROM journal ORDER BY seq DESC LIMIT 1";
        let last = self
            .connection
            .one(sql, [], |row| Ok((row.get(0)?, row.get(1)?)))?;
        (self.last_seq, self.last_wall_ms) = last.unwrap_or_default();
        self.vitals = vitals_at(&self.connection, self.last_seq)?;
        self.state_seq = self.last_seq;
        self.refusals = self
            .connection
            .number("SELECT count(*) FROM journal WHERE kind = 'refused'", [])?;
        self.outbox_moved = true;
        self.recall_faults()
    }

    fn recall_faults(&mut self) -> Result<()> {
        let rows = self.scan(spaces::FAULTS, "", usize::MAX >> 1)?;
        let faults = rows.iter().filter_map(|(key, _)| spaces::fault_of(key));
        self.faults = faults.filter(|fault| self.setup.declares(fault)).collect();
        self.faults.sort();
        Ok(())
    }

    fn save_meta(&mut self) -> Result<()> {
        self.execute("UPDATE meta SET json = ?", [json::text(&self.meta)])
            .map(drop)
    }

    pub fn get(&self, space: &str, row_id: &str) -> Result<Option<String>> {
        Ok(self
            .connection
            .one(
                "SELECT value FROM rows WHERE space = ? AND row_id = ?",
                [space, row_id],
                |row| row.get(0),
            )?
            .flatten())
    }

    pub fn scan(&self, space: &str, after: &str, limit: usize) -> Result<Vec<(String, String)>> {
        let sql = "SELECT row_id, value FROM rows WHERE space = ? AND row_id > ? AND value IS NOT NULL ORDER BY row_id LIMIT ?";
        self.connection
            .all(sql, params![space, after, limit], |row| {
                Ok((row.get(0)?, row.get(1)?))
            })
    }

    /// The rows whose ids start with `parent` and a slash.
    pub fn scan_under(&self, space: &str, parent: &str) -> Result<Vec<(String, String)>> {
        // The digit 0 follows the slash in ASCII.
        let sql = "SELECT row_id, value FROM rows
            WHERE space = ?1 AND row_id >= ?2 || '/' AND row_id < ?2 || '0' AND value IS NOT NULL";
        self.connection
            .all(sql, [space, parent], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    /// A row's value and its baseline.
    fn get_with_base(&self, space: &str, row_id: &str) -> Result<(Option<String>, Option<String>)> {
        let sql = "SELECT value, iif(dirty, base, value) FROM rows WHERE space = ? AND row_id = ?";
        Ok(self
            .connection
            .one(sql, [space, row_id], |row| Ok((row.get(0)?, row.get(1)?)))?
            .unwrap_or_default())
    }

    fn set_row(
        &mut self,
        space: &str,
        row_id: &str,
        value: Option<&str>,
        base: Option<&str>,
    ) -> Result<()> {
        let is_dirty = value != base;
        match (value, base) {
            (None, None) => self.execute("DELETE FROM rows WHERE space = ? AND row_id = ?", [space, row_id]),
            _ => self.execute(
                "INSERT INTO rows VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET value = ?3, base = ?4, dirty = ?5",
                params![space, row_id, value, base.filter(|_| is_dirty), is_dirty],
            ),
        }
        .map(drop)
    }

    /// Applies `writes` and journals them as one entry. Returns its `seq`.
    pub fn record(&mut self, draft: &Draft, writes: &Writes, vitals: Vitals) -> Result<u64> {
        self.atomically(|store| {
            let seq = store.last_seq + 1;
            let mut changed = 0u64;
            for (((space, row_id), after), id) in writes.iter().zip(seq << CHANGE_BITS..) {
                let (before, base) = store.get_with_base(space, row_id)?;
                if before != *after {
                    let namespace = spaces::split(space);
                    store.set_row(space, row_id, after.as_deref(), base.as_deref())?;
                    store.execute(
                        "INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?)",
                        params![id, space, row_id, before, after, namespace.is_some()],
                    )?;
                    store.outbox_moved |= space.starts_with(spaces::CALLBACKS);
                    if let Some((package_id, namespace)) = namespace {
                        store.state_seq = seq;
                        changed += u64::from(!store.setup.build.is_internal(package_id, namespace));
                    }
                }
            }
            if writes.keys().any(|(space, _)| space == spaces::FAULTS) {
                store.recall_faults()?;
            }
            store.append(draft, changed, vitals)
        })
    }

    fn append(&mut self, draft: &Draft, changed: u64, vitals: Vitals) -> Result<u64> {
        let seq = self.last_seq + 1;
        // The timeline finds entries by bisecting on this, so it never goes back.
        let wall_ms = firedrill_model::wall_ms().max(self.last_wall_ms);
        self.execute(
            "INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                seq,
                draft.kind.as_str(),
                draft.via.as_str(),
                draft.actor_id,
                draft.package_id.as_deref().map(redact),
                redact(&draft.subject),
                draft.status.as_str(),
                draft.error_code,
                changed,
                wall_ms,
                draft.started.elapsed().as_micros() as u64,
                vitals.now_us,
                vitals.random as i64,
                vitals.calls,
                vitals.serial
            ],
        )?;
        let extra = json::text(&draft.detail);
        let texts = params![
            seq,
            draft.arguments.as_deref().map(redact),
            draft.outcome.as_deref().map(redact),
            redact(&extra)
        ];
        self.execute("INSERT INTO details VALUES (?, ?, ?, ?)", texts)?;
        let clock_moved = vitals.now_us != self.vitals.now_us;
        if clock_moved
            || matches!(
                draft.kind,
                EntryKind::Fault | EntryKind::Reset | EntryKind::Reload
            )
        {
            self.state_seq = seq;
        }
        self.outbox_moved |= clock_moved;
        (self.last_seq, self.last_wall_ms, self.vitals) = (seq, wall_ms, vitals);
        if draft.kind == EntryKind::Refused {
            self.drop_old_refusal()?;
        }
        Ok(seq)
    }

    fn drop_old_refusal(&mut self) -> Result<()> {
        self.refusals += 1;
        if self.refusals <= MAX_REFUSALS {
            return Ok(());
        }
        let oldest = self.connection.number(
            "SELECT seq FROM journal WHERE kind = 'refused' ORDER BY seq LIMIT 1",
            [],
        )?;
        self.execute("DELETE FROM journal WHERE seq = ?", [oldest])?;
        self.execute("DELETE FROM details WHERE seq = ?", [oldest])?;
        self.refusals -= 1;
        self.meta.dropped += 1;
        self.save_meta()
    }

    pub fn call_at(&self, seq: u64) -> Result<Option<StoredCall>> {
        let sql = "SELECT subject, arguments, outcome FROM journal JOIN details USING (seq) WHERE seq = ?";
        self.connection.one(sql, [seq], |row| {
            Ok(StoredCall {
                seq,
                operation_id: row.get(0)?,
                arguments: row.get(1)?,
                outcome: row.get(2)?,
            })
        })
    }
}

/// The vitals just after the entry `seq`.
pub fn vitals_at(connection: &Connection, seq: u64) -> Result<Vitals> {
    let sql = "SELECT now_us, random, calls, serial FROM journal WHERE seq <= ? ORDER BY seq DESC LIMIT 1";
    let vitals = connection.one(sql, [seq], |row| {
        let random = row.get::<_, i64>(1)? as u64;
        Ok(Vitals {
            now_us: row.get(0)?,
            random,
            calls: row.get(2)?,
            serial: row.get(3)?,
        })
    })?;
    Ok(vitals.unwrap_or_default())
}

/// Reads JSON that the store wrote.
pub fn parse<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        Error::new(
            Code::WorldDamaged,
            format!("The world's file holds a value that cannot be read: {error}."),
        )
    })
}
