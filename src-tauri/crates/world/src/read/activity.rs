use std::ops::Range;

use firedrill_model::{Error, Result, Status, json, lock, shorten};
use rusqlite::params;
use serde::{Deserialize, Serialize, de::IntoDeserializer};
use ts_rs::TS;

use super::{View, json_column, page_limit};
use crate::{
    Entry, EntryDetail, EntryKind, Revision, RowChange, Via,
    store::{CHANGE_BITS, Sql},
};

const CACHED_FILTERS: usize = 4;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ActivityFilter {
    pub kinds: Option<Vec<EntryKind>>,
    pub package_ids: Option<Vec<String>>,
    pub operation_ids: Option<Vec<String>>,
    pub vias: Option<Vec<Via>>,
    pub actor_ids: Option<Vec<String>>,
    pub statuses: Option<Vec<Status>>,
    pub changed_state: Option<bool>,
    /// In arguments, results, names, outcomes, keys and URLs.
    pub search: Option<String>,
    /// Inclusive.
    pub from_seq: Option<u64>,
    pub to_seq: Option<u64>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Paging {
    pub offset: Option<usize>,
    /// From 1 to 10,000; 1,000 by default.
    pub limit: Option<usize>,
    /// Counts `offset` and `limit` from the end. Entries still come oldest first.
    pub newest: Option<bool>,
    pub details: Option<bool>,
    /// With false, `total` is null.
    pub count: Option<bool>,
}

#[derive(Debug, Serialize, TS)]
pub struct ActivityPage {
    pub entries: Vec<Entry>,
    pub total: Option<usize>,
    pub revision: Revision,
}

/// The entries that a filter matched, kept so that scrolling and following the tail need no second scan.
pub(super) struct Matches {
    filter: ActivityFilter,
    /// The generation and the count of dropped refusals.
    epoch: (u64, u64),
    scanned_to: u64,
    seqs: Vec<u64>,
}

pub(super) const ENTRY_COLUMNS: &str =
    "journal.seq, kind, via, actor, package, subject, status, error_code, changed, wall_ms, now_us, duration_us,
    coalesce(substr(arguments, 1, 161), extra ->> 'message', ''), extra ->> 'lostReply' IS NOT NULL";
/// How many columns that is.
pub(super) const ENTRY_WIDTH: usize = 14;

/// What the list shows of an entry, and the names that an agent used. Words stand for the underscores of codes too.
const SEARCHED: &str = "coalesce(package || '.', '') || subject, arguments, outcome, iif(outcome IS NULL, extra, NULL),
    kind, via, actor, status, replace(status, '_', ' '), error_code, replace(error_code, '_', ' '),
    extra ->> 'idempotencyKey', extra ->> 'calledAs', extra ->> 'faultId',
    (extra ->> '$.exchange.method') || ' ' || (extra ->> '$.exchange.url'), 'reply lost ' || (extra ->> 'lostReply')";

pub(super) fn read_entry(row: &rusqlite::Row<'_>) -> rusqlite::Result<Entry> {
    fn named<T: serde::de::DeserializeOwned>(
        row: &rusqlite::Row<'_>,
        at: usize,
    ) -> rusqlite::Result<T> {
        let unreadable = |error: serde::de::value::Error| {
            rusqlite::Error::FromSqlConversionFailure(at, rusqlite::types::Type::Text, error.into())
        };
        T::deserialize(row.get_ref(at)?.as_str()?.into_deserializer()).map_err(unreadable)
    }
    Ok(Entry {
        seq: row.get(0)?,
        kind: named(row, 1)?,
        via: named(row, 2)?,
        actor_id: row.get(3)?,
        package_id: row.get(4)?,
        operation_id: row.get(5)?,
        status: named(row, 6)?,
        error_code: row.get(7)?,
        reply_lost: row.get::<_, bool>(13)?.then_some(true),
        changed_rows: row.get(8)?,
        wall_ms: row.get(9)?,
        virtual_time_us: row.get(10)?,
        duration_us: row.get(11)?,
        preview: shorten(row.get_ref(12)?.as_str()?, 160),
        detail: None,
    })
}

impl View<'_> {
    pub fn activity(&self, filter: &ActivityFilter, paging: &Paging) -> Result<ActivityPage> {
        let (limit, offset) = (page_limit(paging.limit)?, paging.offset.unwrap_or(0));
        let (seqs, total) = self.matching(filter, |total| match paging.newest {
            Some(true) => {
                total.saturating_sub(offset).saturating_sub(limit)..total.saturating_sub(offset)
            }
            _ => offset.min(total)..offset.saturating_add(limit).min(total),
        })?;
        let entries = seqs
            .into_iter()
            .map(|seq| self.entry(seq, paging.details == Some(true)))
            .collect::<Result<_>>()?;
        let revision = Revision {
            generation: self.meta.generation,
            last_seq: self.last_seq,
            state_seq: self.state_seq,
        };
        Ok(ActivityPage {
            entries,
            total: Some(total).filter(|_| paging.count != Some(false)),
            revision,
        })
    }

    /// Every matching entry with its detail, oldest first, read as it is asked for.
    pub fn entries(&self, filter: &ActivityFilter) -> Result<impl Iterator<Item = Result<Entry>>> {
        Ok(self
            .matching(filter, |total| 0..total)?
            .0
            .into_iter()
            .map(|seq| self.entry(seq, true)))
    }

    pub fn entry(&self, seq: u64, with_detail: bool) -> Result<Entry> {
        let sql = format!(
            "SELECT {ENTRY_COLUMNS} FROM journal JOIN details USING (seq) WHERE seq = ? AND seq > ?"
        );
        let entry = self.sql.one(
            &sql,
            [seq.min(i64::MAX as u64), self.meta.floor],
            read_entry,
        )?;
        let entry = entry.ok_or_else(|| Error::not_found(format!("There is no entry {seq}.")))?;
        Ok(Entry {
            detail: with_detail.then(|| self.detail(seq)).transpose()?,
            ..entry
        })
    }

    fn detail(&self, seq: u64) -> Result<EntryDetail> {
        let detail = self.sql.one(
            "SELECT arguments, outcome, extra FROM details WHERE seq = ?",
            [seq],
            |row| {
                Ok(EntryDetail {
                    arguments: json_column(row, 0)?,
                    outcome: json_column(row, 1)?,
                    ..json_column(row, 2)?.unwrap_or_default()
                })
            },
        )?;
        let mut detail = detail.unwrap_or_default();
        let inexact = detail
            .arguments
            .as_ref()
            .filter(|arguments| json::inexact_integer(arguments).is_some());
        detail.arguments_json = inexact.map(json::text);
        let subscriber_rows = detail.subscriber_rows.take().unwrap_or_default();
        let sql = "SELECT space, row_id, before, after FROM changes NOT INDEXED WHERE id >= ? AND id < ? AND visible";
        let changes = self
            .sql
            .all(sql, [seq << CHANGE_BITS, (seq + 1) << CHANGE_BITS], |row| {
                let by_subscriber = subscriber_rows
                    .contains(&(row.get(0)?, row.get(1)?))
                    .then_some(true);
                Ok(RowChange {
                    by_subscriber,
                    ..self.read_change(row)?
                })
            })?;
        Ok(EntryDetail {
            changes: Some(changes),
            ..detail
        })
    }

    /// How many old refusals the journal has dropped.
    pub fn dropped_refusals(&self) -> u64 {
        self.meta.dropped
    }

    /// The sequence numbers at the positions that `window` picks, and how many match in all.
    fn matching(
        &self,
        filter: &ActivityFilter,
        window: impl FnOnce(usize) -> Range<usize>,
    ) -> Result<(Vec<u64>, usize)> {
        let first = filter
            .from_seq
            .unwrap_or(0)
            .clamp(self.meta.floor + 1, self.last_seq + 1);
        let last = filter
            .to_seq
            .unwrap_or(u64::MAX)
            .clamp(first - 1, self.last_seq);
        let filter = ActivityFilter {
            from_seq: None,
            to_seq: None,
            ..filter.clone()
        };
        let condition = condition(&filter);
        if condition.is_empty() && self.meta.dropped == 0 {
            let total = (last + 1 - first) as usize;
            return Ok((window(total).map(|at| first + at as u64).collect(), total));
        }
        let epoch = (self.meta.generation, self.meta.dropped);
        let cached = {
            let mut cache = lock(&self.reader.matches);
            cache.retain(|matches| matches.epoch >= epoch);
            cache
                .iter()
                .position(|matches| matches.filter == filter && matches.epoch == epoch)
                .map(|at| cache.remove(at))
        };
        let mut matches = cached.unwrap_or(Matches {
            filter,
            epoch,
            scanned_to: self.meta.floor,
            seqs: Vec::new(),
        });
        if matches.scanned_to < last {
            let source = if condition.contains("found(") {
                "journal JOIN details USING (seq)"
            } else {
                "journal"
            };
            let sql = format!(
                "SELECT seq FROM {source} WHERE seq > ?1 AND seq <= ?2 AND ?3 IS ?3 {condition} ORDER BY seq"
            );
            matches.seqs.extend(self.sql.all(
                &sql,
                params![matches.scanned_to, last, matches.filter.search],
                |row| row.get::<_, u64>(0),
            )?);
            matches.scanned_to = last;
        }
        let in_range = &matches.seqs[matches.seqs.partition_point(|seq| *seq < first)
            ..matches.seqs.partition_point(|seq| *seq <= last)];
        let found = (in_range[window(in_range.len())].to_vec(), in_range.len());
        let mut cache = lock(&self.reader.matches);
        cache.insert(0, matches);
        cache.truncate(CACHED_FILTERS);
        Ok(found)
    }
}

/// SQL that starts with AND, or nothing. The search text is the parameter 3.
fn condition(filter: &ActivityFilter) -> String {
    let lists = [
        ("kind", json::value(&filter.kinds)),
        ("package", json::value(&filter.package_ids)),
        ("subject", json::value(&filter.operation_ids)),
        ("via", json::value(&filter.vias)),
        ("actor", json::value(&filter.actor_ids)),
        ("status", json::value(&filter.statuses)),
    ];
    let mut sql = String::new();
    for (column, values) in lists {
        // As hex, a value can be nothing but a value.
        let literal = |value: &serde_json::Value| {
            format!(
                "CAST(x'{}' AS TEXT)",
                hex::encode(value.as_str().unwrap_or_default())
            )
        };
        let literals: Vec<String> = values
            .as_array()
            .into_iter()
            .flatten()
            .map(literal)
            .collect();
        if !literals.is_empty() {
            sql += &format!(" AND {column} IN ({})", literals.join(", "));
        }
    }
    if filter
        .statuses
        .as_ref()
        .is_some_and(|statuses| !statuses.is_empty() && !statuses.contains(&Status::Ok))
    {
        sql += " AND status <> 'ok'";
    }
    sql += filter.changed_state.map_or("", |changed| {
        if changed {
            " AND changed > 0"
        } else {
            " AND changed = 0"
        }
    });
    if filter
        .search
        .as_ref()
        .is_some_and(|search| !search.is_empty())
    {
        sql += &format!(" AND found(?3, {SEARCHED})");
    }
    sql
}
