//! One row of the table `entries`.

use firedrill_model::Status;
use rusqlite::{Connection, Row, params};

use super::sql::{MAX_SEQ, entry_id, name_column};
use crate::{
    counters::Counters,
    entry::{EntryKind, Via},
};

/// The condition in SQL that [`StoredEntry::is_work`] is in Rust.
pub const IS_WORK: &str = "(kind = 'clock' OR (changes IS NOT NULL AND kind <> 'reload'))";

/// In the order that [`StoredEntry::read`] expects.
pub const COLUMNS: &str = "
    id, kind, via, actor, package, subject, status, error_code, changed_rows, wall_ms, duration_us,
    now_us, random, calls, serial, detail, arguments, changes, outcome";

const INSERT: &str = "
    INSERT INTO entries (
        id, kind, via, actor, package, subject, status, error_code,
        changed_rows, wall_ms, duration_us,
        now_us, random, calls, serial,
        detail, arguments, changes, outcome
    ) VALUES (
        :id, :kind, :via, :actor, :package, :subject, :status, :error_code,
        :changed_rows, :wall_ms, :duration_us,
        :now_us, :random, :calls, :serial,
        :detail, :arguments, :changes, :outcome
    )";

#[derive(Clone)]
pub struct StoredEntry {
    pub seq: u64,
    pub kind: EntryKind,
    pub via: Via,
    pub actor_id: Option<String>,
    pub package_id: Option<String>,
    pub subject: String,
    pub status: Status,
    pub error_code: Option<String>,
    pub changed_rows: u64,
    pub wall_ms: u64,
    pub duration_us: u64,
    pub counters: Counters,
    /// These four are JSON.
    pub detail: String,
    pub arguments: Option<String>,
    pub changes: Option<String>,
    pub outcome: Option<String>,
}

impl StoredEntry {
    /// Whether it changed state in a way that the source cannot give again.
    pub fn is_work(&self) -> bool {
        self.kind == EntryKind::Clock || (self.changes.is_some() && self.kind != EntryKind::Reload)
    }

    /// Roughly.
    pub fn bytes(&self) -> usize {
        let texts = [&self.arguments, &self.changes, &self.outcome];
        size_of::<Self>()
            + self.detail.len()
            + texts.into_iter().flatten().map(String::len).sum::<usize>()
    }

    pub(super) fn insert(&self, connection: &Connection, segment_id: u32) -> rusqlite::Result<()> {
        // By position, since finding 19 parameters by name would cost a tenth of the insert.
        connection.prepare_cached(INSERT)?.execute(params![
            entry_id(segment_id, self.seq),
            self.kind.as_str(),
            self.via.as_str(),
            self.actor_id,
            self.package_id,
            self.subject,
            self.status.as_str(),
            self.error_code,
            self.changed_rows,
            self.wall_ms,
            self.duration_us,
            self.counters.now_us,
            self.counters.random.cast_signed(),
            self.counters.calls,
            self.counters.serial,
            self.detail,
            self.arguments,
            self.changes,
            self.outcome,
        ])?;
        Ok(())
    }

    pub(super) fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            seq: row.get::<_, u64>(0)? & MAX_SEQ,
            kind: name_column(row, 1)?,
            via: name_column(row, 2)?,
            actor_id: row.get(3)?,
            package_id: row.get(4)?,
            subject: row.get(5)?,
            status: name_column(row, 6)?,
            error_code: row.get(7)?,
            changed_rows: row.get(8)?,
            wall_ms: row.get(9)?,
            duration_us: row.get(10)?,
            counters: read_counters(row, 11)?,
            detail: row.get(15)?,
            arguments: row.get(16)?,
            changes: row.get(17)?,
            outcome: row.get(18)?,
        })
    }
}

/// Reads the columns `now_us`, `random`, `calls` and `serial`, from `first` on.
pub(super) fn read_counters(row: &Row<'_>, first: usize) -> rusqlite::Result<Counters> {
    Ok(Counters {
        now_us: row.get(first)?,
        random: row.get::<_, i64>(first + 1)?.cast_unsigned(),
        calls: row.get(first + 2)?,
        serial: row.get(first + 3)?,
    })
}

/// Deletes a segment's entries from `first_seq` to `last_seq`.
pub(super) fn delete(
    connection: &Connection,
    segment_id: u32,
    first_seq: u64,
    last_seq: u64,
) -> rusqlite::Result<()> {
    let ids = [
        entry_id(segment_id, first_seq),
        entry_id(segment_id, last_seq),
    ];
    connection
        .prepare_cached("DELETE FROM entries WHERE id BETWEEN ? AND ?")?
        .execute(ids)?;
    Ok(())
}
