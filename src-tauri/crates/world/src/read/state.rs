//! The rows of a namespace, now or just after an entry.

use firedrill_model::{Error, Result, find};
use rusqlite::params;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use ts_rs::TS;

use super::{View, json_column, page_limit};
use crate::store::{CHANGE_BITS, Sql, spaces};

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct RowQuery {
    pub package_id: String,
    pub namespace: String,
    /// The state just after this entry; 0 is the start.
    pub as_of: Option<u64>,
    pub search: Option<String>,
    /// A top-level field.
    pub sort_by: Option<String>,
    pub descending: Option<bool>,
    /// Adds `mark`, and includes deleted rows with their last value.
    pub marks: Option<bool>,
    /// Starts after this row, in the list's own order.
    pub after_row_id: Option<String>,
    /// Asks for this row's `position`.
    pub locate: Option<String>,
    pub offset: Option<usize>,
    /// From 1 to 10,000; 1,000 by default.
    pub limit: Option<usize>,
}

#[derive(Debug, Serialize, TS)]
#[non_exhaustive]
pub struct Rows {
    pub rows: Vec<Row>,
    /// The length of the whole list, and how many of those rows are deleted.
    pub total: u64,
    pub deleted: u64,
    /// Where `locate` is in the whole list, counted from 0.
    pub position: Option<usize>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub row_id: String,
    pub value: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub mark: Option<Mark>,
}

#[derive(Debug, Clone, Copy, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Added,
    Changed,
    Deleted,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct NamespaceSummary {
    pub package_id: String,
    pub namespace: String,
    pub internal: bool,
    pub rows: u64,
    pub added: u64,
    pub changed: u64,
    pub deleted: u64,
}

impl View<'_> {
    /// A table of `row_id`, `value`, `base` and `dirty` for the space in the parameter 1.
    /// A row's earlier value is the `before` of its first later change. If a reload made that, so was its baseline.
    pub(super) fn rows_of(&self, as_of: Option<u64>, is_visible: bool) -> String {
        let present = "SELECT row_id, value, iif(dirty, base, value) AS base, dirty FROM rows WHERE space = ?1";
        if as_of.is_none_or(|seq| seq >= self.last_seq) {
            return format!("({present})");
        }
        let (from, indexed) = (
            self.first_change_after(as_of),
            if is_visible { "AND visible" } else { "" },
        );
        format!(
            "(WITH past AS MATERIALIZED (
                SELECT row_id, before, min(id) AS id FROM changes
                WHERE space = ?1 {indexed} AND id >= {from} GROUP BY row_id
            )
            {present} AND row_id NOT IN (SELECT row_id FROM past)
            UNION ALL
            SELECT past.row_id, before, iif(kind = 'reload', before, iif(dirty, base, value)), 1
            FROM past
            LEFT JOIN journal ON seq = id >> {CHANGE_BITS}
            LEFT JOIN rows ON space = ?1 AND rows.row_id = past.row_id)"
        )
    }

    /// The entry that `as_of` means.
    pub(super) fn seq_of(&self, as_of: Option<u64>) -> u64 {
        as_of
            .unwrap_or(u64::MAX)
            .clamp(self.meta.floor, self.last_seq)
    }

    fn first_change_after(&self, as_of: Option<u64>) -> u64 {
        (self.seq_of(as_of) + 1) << CHANGE_BITS
    }

    pub(super) fn space(&self, package_id: &str, namespace: &str) -> Result<String> {
        find(
            "namespace",
            namespace,
            &self.setup.build.require_tool(package_id)?.manifest.state,
            |state| &state.namespace,
        )?;
        Ok(spaces::of(package_id, namespace))
    }

    pub(super) fn declared_namespaces(&self) -> impl Iterator<Item = (&str, &str)> {
        self.setup.build.tools.iter().flat_map(|tool| {
            tool.manifest
                .state
                .iter()
                .map(|state| (tool.id(), state.namespace.as_str()))
        })
    }

    pub fn namespaces(&self, as_of: Option<u64>) -> Result<Vec<NamespaceSummary>> {
        let sql = format!(
            "SELECT count(value), count(*) FILTER (WHERE dirty AND base IS NULL AND value IS NOT NULL), count(*) FILTER (WHERE dirty AND value <> base),
            count(*) FILTER (WHERE dirty AND value IS NULL AND base IS NOT NULL) FROM {}",
            self.rows_of(as_of, true)
        );
        let summarise = |(package_id, namespace): (&str, &str)| {
            self.sql
                .one(&sql, [spaces::of(package_id, namespace)], |row| {
                    Ok(NamespaceSummary {
                        package_id: package_id.into(),
                        namespace: namespace.into(),
                        internal: self.setup.build.is_internal(package_id, namespace),
                        rows: row.get(0)?,
                        added: row.get(1)?,
                        changed: row.get(2)?,
                        deleted: row.get(3)?,
                    })
                })
        };
        self.declared_namespaces()
            .map(summarise)
            .filter_map(Result::transpose)
            .collect()
    }

    pub fn rows(&self, query: &RowQuery) -> Result<Rows> {
        let (space, has_marks) = (
            self.space(&query.package_id, &query.namespace)?,
            query.marks == Some(true),
        );
        let last_value = format!(
            "SELECT before FROM changes WHERE visible AND space = ?1 AND changes.row_id = listed.row_id AND id < {}
            ORDER BY id DESC LIMIT 1",
            self.first_change_after(query.as_of)
        );
        let shown = match has_marks {
            true => format!(
                "iif(value IS NULL AND base IS NOT NULL, coalesce(({last_value}), base), value)"
            ),
            false => "value".to_owned(),
        };
        let matching = format!(
            "FROM {} AS listed WHERE {shown} IS NOT NULL AND (?2 = '' OR found(?2, row_id, {shown})) AND ?3 IS ?3",
            self.rows_of(query.as_of, true)
        );
        let search = query.search.as_deref().unwrap_or_default();
        let field = query
            .sort_by
            .as_ref()
            .map(|field| format!("$.{}", firedrill_model::json::text(field)));
        let (direction, later) = if query.descending == Some(true) {
            ("DESC", "<")
        } else {
            ("ASC", ">")
        };
        let order = match field {
            Some(_) => {
                format!("ORDER BY {shown} ->> ?3 {direction} NULLS LAST, row_id {direction}")
            }
            None => format!("ORDER BY row_id {direction}"),
        };
        let position_of = |row_id: &String| {
            let places =
                format!("SELECT row_id, row_number() OVER ({order}) - 1 AS place {matching}");
            let sql = format!("SELECT place FROM ({places}) WHERE row_id = ?4");
            self.sql
                .one(&sql, params![space, search, field, row_id], |row| {
                    row.get::<_, usize>(0)
                })
        };

        let mut offset = query.offset.unwrap_or(0);
        let start = match (&query.after_row_id, &field) {
            (None, _) => "?4 IS ?4".to_owned(),
            (Some(_), None) => format!("row_id {later} ?4"),
            (Some(row_id), Some(_)) => {
                let gone = || {
                    Error::not_found(format!(
                        "The row `{row_id}` is not in this list, so none follows it."
                    ))
                };
                offset = offset.saturating_add(position_of(row_id)?.ok_or_else(gone)? + 1);
                "?4 IS ?4".to_owned()
            }
        };
        let sql = format!(
            "SELECT row_id, {shown}, value IS NOT base, value IS NULL, base IS NULL {matching} AND {start}
            {order} LIMIT ?5 OFFSET ?6"
        );
        let page = params![
            space,
            search,
            field,
            query.after_row_id,
            page_limit(query.limit)?,
            offset
        ];
        let rows = self.sql.all(&sql, page, |row| {
            let mark = match (has_marks && row.get(2)?, row.get(3)?, row.get(4)?) {
                (false, ..) => None,
                (_, true, _) => Some(Mark::Deleted),
                (_, _, true) => Some(Mark::Added),
                _ => Some(Mark::Changed),
            };
            Ok(Row {
                row_id: row.get(0)?,
                value: json_column(row, 1)?.unwrap_or_default(),
                mark,
            })
        })?;
        let sql = format!("SELECT count(*), count(*) - count(value) {matching}");
        let counts = self.sql.one(&sql, params![space, search, field], |row| {
            Ok((row.get(0)?, row.get(1)?))
        })?;
        let (total, deleted) = counts.unwrap_or_default();
        let position = query
            .locate
            .as_ref()
            .map(position_of)
            .transpose()?
            .flatten();
        Ok(Rows {
            rows,
            total,
            deleted,
            position,
        })
    }

    pub fn row(&self, package_id: &str, namespace: &str, row_id: &str) -> Result<Option<Value>> {
        let sql = "SELECT value FROM rows WHERE space = ? AND row_id = ?";
        Ok(self
            .sql
            .one(sql, [&spaces::of(package_id, namespace), row_id], |row| {
                json_column(row, 0)
            })?
            .flatten())
    }

    /// Gives `visit` each row's id and value.
    pub fn each_row(
        &self,
        package_id: &str,
        namespace: &str,
        mut visit: impl FnMut(&str, &Value),
    ) -> Result<()> {
        let sql = "SELECT row_id, value FROM rows WHERE space = ? AND value IS NOT NULL";
        self.sql
            .all(sql, [spaces::of(package_id, namespace)], |row| {
                visit(
                    row.get_ref(0)?.as_str()?,
                    &json_column(row, 1)?.unwrap_or_default(),
                );
                Ok(())
            })?;
        Ok(())
    }

    /// Of every Tool's rows.
    pub fn state_hash(&self) -> Result<String> {
        let mut hash = Sha256::new();
        self.sql.all(
            "SELECT space, row_id, value FROM rows WHERE space >= 'a' AND value IS NOT NULL ORDER BY space, row_id",
            [],
            |row| {
                (0..3).try_for_each(|at| {
                    let text = row.get_ref(at)?.as_bytes()?;
                    hash.update((text.len() as u64).to_be_bytes());
                    hash.update(text);
                    Ok(())
                })
            },
        )?;
        Ok(format!("sha256:{}", hex::encode(hash.finalize())))
    }
}
