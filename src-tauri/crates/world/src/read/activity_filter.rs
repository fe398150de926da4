//! Finds the entries of a line that a filter matches.

use std::{ops::Range, sync::Mutex};

use firedrill_model::{Result, Status, json, lock};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    branches::Branch,
    entry::{EntryKind, Via},
};

const CACHED_FILTERS: usize = 4;

/// What the list shows of an entry, and the names that an agent used. Words stand for the
/// underscores of codes too.
const SEARCHED: &str = "
    coalesce(package || '.', '') || subject,
    arguments,
    outcome,
    iif(outcome IS NULL, detail, NULL),
    kind,
    via,
    actor,
    status,
    replace(status, '_', ' '),
    error_code,
    replace(error_code, '_', ' '),
    detail ->> 'idempotencyKey',
    detail ->> 'calledAs',
    detail ->> 'faultId',
    (detail ->> '$.exchange.method') || ' ' || (detail ->> '$.exchange.url'),
    'reply lost ' || (detail ->> 'lostReply')";

/// Every run of letters and digits in [`SEARCHED`] is also in one of these, which cost far less.
const SEARCHED_AS_STORED: &str =
    "arguments, outcome, detail, package, subject, kind, via, actor, status, error_code";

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

/// Kept so that scrolling and following the tail need no second scan. The latest first.
#[derive(Default)]
pub(super) struct MatchCache(Mutex<Vec<Matches>>);

struct Matches {
    /// Without its range.
    filter: ActivityFilter,
    segment_id: u32,
    dropped_refusals: u64,
    scanned_to: u64,
    seqs: Vec<u64>,
}

pub(super) struct Matched {
    /// Those at the positions asked for.
    pub seqs: Vec<u64>,
    pub total: usize,
}

impl MatchCache {
    /// `window` is told how many match, and picks positions among them.
    pub fn find(
        &self,
        branch: &Branch,
        filter: &ActivityFilter,
        window: impl FnOnce(usize) -> Range<usize>,
    ) -> Result<Matched> {
        let line = &branch.line;
        let first_seq = filter
            .from_seq
            .unwrap_or(0)
            .clamp(line.floor() + 1, line.last_seq + 1);
        let last_seq = filter
            .to_seq
            .unwrap_or(u64::MAX)
            .clamp(first_seq - 1, line.last_seq);
        let filter = ActivityFilter {
            from_seq: None,
            to_seq: None,
            ..filter.clone()
        };
        let condition = condition(&filter);
        if condition.is_empty() && branch.dropped_refusals == 0 {
            let total = (last_seq + 1 - first_seq) as usize;
            return Ok(Matched {
                seqs: window(total)
                    .map(|position| first_seq + position as u64)
                    .collect(),
                total,
            });
        }

        let mut matches = self.take(branch, filter);
        let sql = format!(
            "SELECT id & 0xFFFFFFFF FROM entries
            WHERE id BETWEEN ?1 AND ?2 AND ?3 IS ?3 {condition}
            ORDER BY id"
        );
        for span in line.spans(matches.scanned_to + 1, last_seq) {
            let add = |seqs| {
                matches.seqs.extend::<Vec<u64>>(seqs);
                Ok(())
            };
            span.scan(&sql, &[&matches.filter.search], |row| row.get(0), add)?;
            matches.scanned_to = span.last_seq;
        }

        let start = matches.seqs.partition_point(|seq| *seq < first_seq);
        let end = matches.seqs.partition_point(|seq| *seq <= last_seq);
        let in_range = &matches.seqs[start..end];
        let matched = Matched {
            seqs: in_range[window(in_range.len())].to_vec(),
            total: in_range.len(),
        };
        let mut cached = lock(&self.0);
        cached.insert(0, matches);
        cached.truncate(CACHED_FILTERS);
        Ok(matched)
    }

    /// Out of the cache, so that no lock is held during a scan.
    fn take(&self, branch: &Branch, filter: ActivityFilter) -> Matches {
        let mut cached = lock(&self.0);
        let position = cached.iter().position(|matches| {
            matches.filter == filter
                && matches.segment_id == branch.segment_id()
                && matches.dropped_refusals == branch.dropped_refusals
        });
        match position {
            Some(position) => cached.remove(position),
            None => Matches {
                filter,
                segment_id: branch.segment_id(),
                dropped_refusals: branch.dropped_refusals,
                scanned_to: branch.line.floor(),
                seqs: Vec::new(),
            },
        }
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
        let texts = values
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|value| value.as_str());
        let literals = texts.map(text_literal).join(", ");
        if !literals.is_empty() {
            sql += &format!(" AND {column} IN ({literals})");
        }
    }
    // Said again in the words of the index `failed_entries`, so that SQLite can use it.
    if filter
        .statuses
        .as_ref()
        .is_some_and(|statuses| !statuses.is_empty() && !statuses.contains(&Status::Ok))
    {
        sql += " AND status <> 'ok'";
    }
    match filter.changed_state {
        Some(true) => sql += " AND changed_rows > 0",
        Some(false) => sql += " AND changed_rows = 0",
        None => {}
    }
    if let Some(search) = &filter.search
        && !search.is_empty()
    {
        let words = search.split(|character: char| !character.is_alphanumeric());
        let longest = words.max_by_key(|word| word.len()).unwrap_or_default();
        sql += &format!(
            " AND found({}, {SEARCHED_AS_STORED})",
            text_literal(longest)
        );
        sql += &format!(" AND found(?3, {SEARCHED})");
    }
    sql
}

/// As hex, a value can be nothing but a value.
fn text_literal(text: &str) -> String {
    format!("CAST(x'{}' AS TEXT)", hex::encode(text))
}
