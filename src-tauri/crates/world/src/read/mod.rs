//! Questions about a world's state and journal. Filtering and totals happen in SQLite.

mod activity;
mod changes;
mod conditions;
mod pending;
mod saved;
mod state;
mod timeline;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

pub use activity::{ActivityFilter, ActivityPage, Paging};
pub use changes::{Changes, ChangesParams, HistoryItem, RowParams};
pub use conditions::Conditions;
use firedrill_model::{Code, Error, Result, lock};
pub use pending::{Pending, PendingCallback};
use rusqlite::{Connection, functions::FunctionFlags};
pub use state::{Mark, NamespaceSummary, Row, RowQuery, Rows};
pub use timeline::TimelineBucket;
use tokio::sync::watch;

use crate::{
    CommittedStatus, Setup,
    store::{self, Meta, Sql, storage_error},
};

pub(crate) struct Reader {
    path: PathBuf,
    snapshot: watch::Receiver<CommittedStatus>,
    /// `None` once the world is closed.
    idle: Mutex<Option<Vec<Connection>>>,
    matches: Mutex<Vec<activity::Matches>>,
}

/// The world at one moment.
pub struct View<'a> {
    sql: &'a Connection,
    reader: &'a Reader,
    meta: Meta,
    last_seq: u64,
    state_seq: u64,
    pub setup: Arc<Setup>,
}

impl Reader {
    pub fn new(path: &Path, snapshot: watch::Receiver<CommittedStatus>) -> Self {
        Self {
            path: path.into(),
            snapshot,
            idle: Mutex::new(Some(Vec::new())),
            matches: Mutex::default(),
        }
    }

    pub fn view<T>(&self, read: impl FnOnce(&View<'_>) -> Result<T>) -> Result<T> {
        let idle = lock(&self.idle)
            .as_mut()
            .ok_or_else(|| Error::new(Code::Closed, "The world is closed."))?
            .pop();
        let sql = idle.map_or_else(|| connect(&self.path), Ok)?;
        sql.execute_batch("BEGIN").map_err(storage_error)?;
        let CommittedStatus {
            setup, revision, ..
        } = self.snapshot.borrow().clone();
        let (meta, last_seq) = (
            store::read_meta(&sql)?,
            sql.number("SELECT max(seq) FROM journal", [])?,
        );
        let result = read(&View {
            sql: &sql,
            reader: self,
            meta,
            last_seq,
            state_seq: revision.state_seq,
            setup,
        });
        sql.execute_batch("COMMIT").map_err(storage_error)?;
        lock(&self.idle)
            .iter_mut()
            .filter(|idle| idle.len() < 4)
            .zip([sql])
            .for_each(|(idle, sql)| idle.push(sql));
        result
    }

    pub fn close(&self) {
        lock(&self.idle).take();
    }
}

fn connect(path: &Path) -> Result<Connection> {
    let sql = store::open_reading(path)?;
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    sql.create_scalar_function("found", -1, flags, |call| {
        let search =
            call.get_or_create_aux(0, |text| search_pattern(text.as_str().unwrap_or_default()))?;
        Ok((1..call.len()).any(|at| {
            call.get_raw(at)
                .as_bytes()
                .is_ok_and(|text| search.is_match(text))
        }))
    })
    .map_err(storage_error)?;
    Ok(sql)
}

/// Finds `text` in any letter case: as it is, as JSON escapes it, or as JSON has what a list shows as `a: 1, b: x`.
fn search_pattern(text: &str) -> Result<regex::bytes::Regex, regex::Error> {
    let quoted = firedrill_model::json::text(&text);
    let in_json = regex::escape(&quoted[1..quoted.len() - 1])
        .replace(": ", r#"(?:: |":"?)"#)
        .replace(", ", r#"(?:, |"?,"?)"#);
    regex::bytes::Regex::new(&format!("(?i){}|{in_json}", regex::escape(text)))
}

/// Reads a column of JSON that may be NULL.
fn json_column<T: serde::de::DeserializeOwned>(
    row: &rusqlite::Row<'_>,
    at: usize,
) -> rusqlite::Result<Option<T>> {
    let unreadable = |error| {
        rusqlite::Error::FromSqlConversionFailure(at, rusqlite::types::Type::Text, Box::new(error))
    };
    row.get_ref(at)?
        .as_str_or_null()?
        .map(serde_json::from_str)
        .transpose()
        .map_err(unreadable)
}

/// A page holds 1,000 items unless told otherwise.
fn page_limit(limit: Option<usize>) -> Result<usize> {
    Some(limit.unwrap_or(1000))
        .filter(|limit| (1..=10_000).contains(limit))
        .ok_or_else(|| Error::invalid("`limit` is from 1 to 10,000."))
}
