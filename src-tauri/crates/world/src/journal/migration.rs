//! Worlds of format 1. They held every row, one line of entries, and hidden before it the line that
//! the last reset had left. Those become two branches, and the rows follow from their changes.

use std::collections::HashMap;

use firedrill_model::{Result, Seed, Status, json, source::Layer};
use rusqlite::{Connection, named_params};
use serde::Deserialize;

use super::{
    changes::ChangesWriter,
    sql::{Sql, json_column, storage_error},
    stored_entry::StoredEntry,
};
use crate::{
    entry::EntryKind,
    own_rows::Receipt,
    spaces::{self, RowKey},
};

/// A change's id was its entry's seq, shifted left by this many bits, plus a count.
const CHANGE_BITS: u32 = 28;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Meta {
    origin: OldOrigin,
    generation: u64,
    /// The hidden entry that began the line.
    floor: u64,
    previous_floor: Option<u64>,
    /// The hidden entry that ended the previous line, if that was not `floor`.
    undone_reset: Option<u64>,
    dropped: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OldOrigin {
    pub instance_id: String,
    pub build_hash: String,
    pub scenario: Option<String>,
    seed: Seed,
    layers: Vec<Layer>,
    stands_alone: bool,
}

pub struct OldWorld {
    pub origin: OldOrigin,
    pub holds_work: bool,
}

struct OldChange {
    key: RowKey,
    before: Option<String>,
    after: Option<String>,
}

fn read_meta(connection: &Connection) -> rusqlite::Result<Meta> {
    let meta = connection.query_row("SELECT json FROM meta", [], |row| json_column(row, 0))?;
    meta.ok_or(rusqlite::Error::QueryReturnedNoRows)
}

/// What a file of format 1 says of itself, without changing it.
pub fn inspect_version_1(connection: &Connection) -> Result<OldWorld> {
    let holds_work = format!(
        "SELECT EXISTS (
            SELECT 1 FROM changes JOIN journal ON seq = id >> {CHANGE_BITS} WHERE kind <> 'reload'
        ) OR EXISTS (
            SELECT 1 FROM journal WHERE kind = 'clock'
        )"
    );
    Ok(OldWorld {
        origin: read_meta(connection).map_err(storage_error)?.origin,
        holds_work: connection.number(&holds_work, [])? > 0,
    })
}

/// Fills the new tables, which exist already, and drops the old ones.
pub(super) fn from_version_1(connection: &Connection) -> rusqlite::Result<()> {
    let meta = read_meta(connection)?;
    let mut undo_branch = None;
    let mut current_branch = 1;
    if let Some(previous_floor) = meta.previous_floor {
        let reset_seq = meta.undone_reset.unwrap_or(meta.floor);
        copy_line(connection, &meta, 1, previous_floor, reset_seq - 1)?;
        undo_branch = Some(1);
        current_branch = 2;
    }
    let last_seq = connection.query_row("SELECT max(seq) FROM journal", [], |row| row.get(0))?;
    copy_line(connection, &meta, current_branch, meta.floor, last_seq)?;

    connection.execute(
        "INSERT INTO world (
            instance_id, layers, stands_alone, generation, current_branch, undo_branch, next_branch
        ) VALUES (
            :instance_id, :layers, :stands_alone, :generation, :current, :undo, :current + 1
        )",
        named_params! {
            ":instance_id": meta.origin.instance_id,
            ":layers": json::text(&meta.origin.layers),
            ":stands_alone": meta.origin.stands_alone,
            ":generation": meta.generation,
            ":current": current_branch,
            ":undo": undo_branch,
        },
    )?;
    connection.execute_batch(
        "DROP TABLE meta;
        DROP TABLE rows;
        DROP TABLE journal;
        DROP TABLE details;
        DROP TABLE changes;",
    )
}

fn copy_line(
    connection: &Connection,
    meta: &Meta,
    id: u32,
    floor: u64,
    last_seq: u64,
) -> rusqlite::Result<()> {
    let mut entries = connection.prepare(
        "SELECT
            seq, kind, via, actor, package, subject, status, error_code,
            changed, wall_ms, duration_us,
            now_us, random, calls, serial,
            coalesce(extra, '{}'), arguments, NULL, outcome
        FROM journal LEFT JOIN details USING (seq)
        WHERE seq BETWEEN ? AND ?
        ORDER BY seq",
    )?;
    let mut changed_at: HashMap<RowKey, u64> = HashMap::new();
    let mut work_count = 0;
    for entry in entries.query_map([floor, last_seq], StoredEntry::read)? {
        let mut entry = entry?;
        let changes = if entry.seq == floor {
            // It stays hidden, and as a reload it is no one's work.
            (entry.kind, entry.status) = (EntryKind::Reload, Status::Ok);
            starting_differences(connection, floor, last_seq)?
        } else {
            changes_of(connection, entry.seq)?
        };
        let mut writer = ChangesWriter::default();
        for change in changes {
            let previous_seq = changed_at.insert(change.key.clone(), entry.seq);
            let before = with_receipt_filled(connection, &change.key, change.before)?;
            let after = with_receipt_filled(connection, &change.key, change.after)?;
            writer.push(
                &change.key,
                previous_seq,
                before.as_deref(),
                after.as_deref(),
            );
        }
        entry.changes = writer.finish();
        work_count += u64::from(entry.is_work());
        entry.insert(connection, id)?;
    }

    connection.execute(
        "INSERT INTO branches (
            id, parent, start_seq, build_hash, scenario, seed, name, reason,
            created_ms, last_seq, changes, inherits_work, dropped_refusals, is_listed
        ) VALUES (
            :id, NULL, :floor, :build_hash, :scenario, :seed, NULL,
            iif(:floor = 0, 'start', 'reset'),
            (SELECT wall_ms FROM journal WHERE seq = :floor), :last_seq, :changes, 0, :dropped, 1
        )",
        named_params! {
            ":id": id,
            ":floor": floor,
            ":build_hash": meta.origin.build_hash,
            ":scenario": meta.origin.scenario,
            ":seed": meta.origin.seed.0.cast_signed(),
            ":last_seq": last_seq,
            ":changes": work_count,
            ":dropped": meta.dropped,
        },
    )?;
    Ok(())
}

fn read_change(row: &rusqlite::Row<'_>) -> rusqlite::Result<OldChange> {
    let key = RowKey::new(row.get::<_, String>(0)?, row.get::<_, String>(1)?);
    Ok(OldChange {
        key,
        before: row.get(2)?,
        after: row.get(3)?,
    })
}

fn changes_of(connection: &Connection, seq: u64) -> rusqlite::Result<Vec<OldChange>> {
    let mut changes = connection.prepare_cached(
        "SELECT space, row_id, before, after FROM changes NOT INDEXED
        WHERE id >= ? AND id < ?
        ORDER BY id",
    )?;
    changes
        .query_map([seq << CHANGE_BITS, (seq + 1) << CHANGE_BITS], read_change)?
        .collect()
}

/// A reload changed the baseline in place, and the earlier build may be gone. So the line is put on
/// the last baseline, and its hidden first entry makes that into the rows that it really began
/// with.
fn starting_differences(
    connection: &Connection,
    floor: u64,
    last_seq: u64,
) -> rusqlite::Result<Vec<OldChange>> {
    let mut differences = connection.prepare(
        "WITH first_changes AS (
            SELECT space, row_id, before, min(id) FROM changes NOT INDEXED
            WHERE id >= ? AND id < ?
            GROUP BY space, row_id
        )
        SELECT space, row_id, iif(dirty, base, value) AS baseline, before
        FROM first_changes LEFT JOIN rows USING (space, row_id)
        WHERE baseline IS NOT before",
    )?;
    let ids = [(floor + 1) << CHANGE_BITS, (last_seq + 1) << CHANGE_BITS];
    differences.query_map(ids, read_change)?.collect()
}

/// A receipt was only the seq of its call.
fn with_receipt_filled(
    connection: &Connection,
    key: &RowKey,
    value: Option<String>,
) -> rusqlite::Result<Option<String>> {
    let Some(seq) = value.as_ref().filter(|_| &*key.space == spaces::RECEIPTS) else {
        return Ok(value);
    };
    let mut call = connection.prepare_cached(
        "SELECT seq, arguments, outcome FROM details WHERE seq = CAST(? AS INTEGER)",
    )?;
    call.query_row([seq], |row| {
        let receipt = Receipt::row(
            row.get(0)?,
            row.get_ref(1)?.as_str()?,
            row.get_ref(2)?.as_str()?,
        );
        Ok(Some(receipt.to_string()))
    })
}
