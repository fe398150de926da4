//! How rows differ from the baseline, and how one came to be as it is.

use firedrill_model::Result;
use rusqlite::params;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{
    View,
    activity::{ENTRY_COLUMNS, ENTRY_WIDTH, read_entry},
    json_column, page_limit,
};
use crate::{
    Entry, RowChange,
    store::{CHANGE_BITS, Sql, spaces},
};

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ChangesParams {
    pub as_of: Option<u64>,
    /// Includes internal namespaces.
    pub internal: Option<bool>,
    /// Asks for this row's `position`.
    pub locate: Option<RowParams>,
    pub offset: Option<usize>,
    pub limit: Option<usize>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RowParams {
    pub package_id: String,
    pub namespace: String,
    pub row_id: String,
}

/// What differs from the baseline, which is each `before`.
#[derive(Debug, Serialize, TS)]
#[non_exhaustive]
pub struct Changes {
    pub changes: Vec<RowChange>,
    pub total: usize,
    /// Where `locate` is in the whole list, counted from 0.
    pub position: Option<usize>,
}

#[derive(Debug, Serialize, TS)]
pub struct HistoryItem {
    pub entry: Entry,
    pub before: Option<Value>,
    pub after: Option<Value>,
}

impl View<'_> {
    pub fn changes(&self, query: &ChangesParams) -> Result<Changes> {
        self.changes_up_to(query, page_limit(query.limit)?)
    }

    /// With those of internal namespaces.
    pub fn all_changes(&self, as_of: Option<u64>) -> Result<Vec<RowChange>> {
        let query = ChangesParams {
            as_of,
            internal: Some(true),
            ..ChangesParams::default()
        };
        Ok(self.changes_up_to(&query, usize::MAX >> 1)?.changes)
    }

    fn changes_up_to(&self, query: &ChangesParams, limit: usize) -> Result<Changes> {
        let differing = format!(
            "FROM {} WHERE dirty AND value IS NOT base",
            self.rows_of(query.as_of, true)
        );
        let mut found = Changes {
            changes: Vec::new(),
            total: 0,
            position: None,
        };
        for (package_id, namespace) in self.declared_namespaces() {
            if query.internal != Some(true) && self.setup.build.is_internal(package_id, namespace) {
                continue;
            }
            let space = spaces::of(package_id, namespace);
            let sql = format!(
                "SELECT ?1, row_id, base, value {differing} ORDER BY row_id LIMIT ?2 OFFSET ?3"
            );
            let skipped = query.offset.unwrap_or(0).saturating_sub(found.total);
            let page = params![space, limit - found.changes.len(), skipped];
            found
                .changes
                .extend(self.sql.all(&sql, page, |row| self.read_change(row))?);
            if let Some(row) = query
                .locate
                .as_ref()
                .filter(|row| spaces::of(&row.package_id, &row.namespace) == space)
            {
                let sql =
                    format!("SELECT count(*) {differing} AND row_id <= ?2 HAVING max(row_id) = ?2");
                let up_to_it = self
                    .sql
                    .one(&sql, [&space, &row.row_id], |row| row.get::<_, usize>(0))?;
                found.position = up_to_it.map(|count| found.total + count - 1);
            }
            found.total += self
                .sql
                .number(&format!("SELECT count(*) {differing}"), [space])?
                as usize;
        }
        Ok(found)
    }

    /// Reads the columns space, row id, before and after.
    pub(super) fn read_change(&self, row: &rusqlite::Row<'_>) -> rusqlite::Result<RowChange> {
        let (package_id, namespace) = spaces::split(row.get_ref(0)?.as_str()?).unwrap_or_default();
        Ok(RowChange {
            package_id: package_id.into(),
            namespace: namespace.into(),
            row_id: row.get(1)?,
            before: json_column(row, 2)?,
            after: json_column(row, 3)?,
            by_subscriber: None,
            internal: self
                .setup
                .build
                .is_internal(package_id, namespace)
                .then_some(true),
        })
    }

    /// Newest first, and at most 200.
    pub fn history(&self, key: &RowParams) -> Result<Vec<HistoryItem>> {
        let sql = format!(
            "SELECT {ENTRY_COLUMNS}, before, after
            FROM changes JOIN journal ON journal.seq = id >> {CHANGE_BITS} JOIN details USING (seq)
            WHERE visible AND space = ? AND row_id = ? AND id >= ? ORDER BY id DESC LIMIT 200"
        );
        let space = self.space(&key.package_id, &key.namespace)?;
        self.sql.all(
            &sql,
            params![space, key.row_id, (self.meta.floor + 1) << CHANGE_BITS],
            |row| {
                let (before, after) = (
                    json_column(row, ENTRY_WIDTH)?,
                    json_column(row, ENTRY_WIDTH + 1)?,
                );
                Ok(HistoryItem {
                    entry: read_entry(row)?,
                    before,
                    after,
                })
            },
        )
    }
}
