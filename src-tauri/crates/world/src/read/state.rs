//! The rows of a namespace, now or just after an entry.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet, HashMap},
};

use firedrill_model::{Error, Result};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, value::RawValue};
use sha2::{Digest, Sha256};
use ts_rs::TS;

use super::{
    changes::declared_namespaces,
    view::{View, page_limit},
};
use crate::{
    journal::{StoredChange, search_pattern},
    moment::Moment,
    rows::{
        Difference,
        keys::{self, Key},
    },
    spaces::{self, RowKey, Text},
    stored_json,
};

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

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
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

struct ListedRow<'a> {
    id: &'a str,
    value: &'a str,
    mark: Option<Mark>,
}

impl Mark {
    fn of(before: Option<&Text>, after: Option<&Text>) -> Option<Self> {
        match (before, after) {
            _ if before == after => None,
            (None, _) => Some(Self::Added),
            (_, None) => Some(Self::Deleted),
            _ => Some(Self::Changed),
        }
    }
}

impl View<'_> {
    pub fn namespaces(&self, as_of: Option<u64>) -> Result<Vec<NamespaceSummary>> {
        let Moment { setup, rows, .. } = self.moment(as_of)?;
        let mut summaries = Vec::new();
        for name in declared_namespaces(&self.setup.build) {
            let space = spaces::of(name.package_id, name.namespace);
            let mut summary = NamespaceSummary {
                package_id: name.package_id.into(),
                namespace: name.namespace.into(),
                internal: self
                    .setup
                    .build
                    .is_internal(name.package_id, name.namespace),
                rows: setup.rows().space(&space).count_rows() as u64,
                added: 0,
                changed: 0,
                deleted: 0,
            };
            for row in setup.rows().differences(&rows, &space) {
                match Mark::of(row.before, row.after) {
                    Some(Mark::Added) => summary.added += 1,
                    Some(Mark::Deleted) => summary.deleted += 1,
                    _ => summary.changed += 1,
                }
            }
            summary.rows = summary.rows + summary.added - summary.deleted;
            summaries.push(summary);
        }
        Ok(summaries)
    }

    pub fn rows(&self, query: &RowQuery) -> Result<Rows> {
        let name = self.space_name(&query.package_id, &query.namespace)?;
        let limit = page_limit(query.limit)?;
        let moment = self.moment(query.as_of)?;
        let has_marks = query.marks == Some(true);
        let deleted = if has_marks {
            self.last_values_of_deleted(&moment, &name)?
        } else {
            BTreeMap::new()
        };

        let space = moment.rows.space(&name);
        let present = space.rows().map(|row| ListedRow {
            id: row.id,
            value: row.value,
            mark: None,
        });
        let gone = deleted.iter().map(|(id, value)| ListedRow {
            id,
            value,
            mark: Some(Mark::Deleted),
        });
        let mut listed: Vec<ListedRow<'_>> = present
            .merge_by(gone, |one, other| one.id < other.id)
            .collect();
        narrow_and_sort(&mut listed, query)?;

        let start = start_position(&listed, query)?.saturating_add(query.offset.unwrap_or(0));
        let mut rows = Vec::new();
        for row in listed.iter().skip(start).take(limit) {
            let mark =
                Mark::of(space.get_in_baseline(row.id), space.get(row.id)).filter(|_| has_marks);
            rows.push(Row {
                row_id: row.id.into(),
                value: stored_json::parse(row.value)?,
                mark,
            });
        }
        Ok(Rows {
            rows,
            total: listed.len() as u64,
            deleted: listed
                .iter()
                .filter(|row| row.mark == Some(Mark::Deleted))
                .count() as u64,
            position: query
                .locate
                .as_ref()
                .and_then(|id| listed.iter().position(|row| row.id == id)),
        })
    }

    /// Each baseline row that is gone, as the entry that deleted it found it.
    fn last_values_of_deleted(&self, moment: &Moment, space: &str) -> Result<BTreeMap<Text, Text>> {
        let mut values = BTreeMap::new();
        let mut deleting_entries = BTreeSet::new();
        for row in moment.setup.rows().differences(&moment.rows, space) {
            if let Difference {
                row_id,
                before: Some(seeded),
                after: None,
            } = row
            {
                values.insert(row_id.clone(), seeded.clone());
                let version = moment.rows.version(&RowKey::new(space, row_id.clone()));
                deleting_entries.extend(version.map(|version| version.seq));
            }
        }
        for seq in deleting_entries {
            for change in StoredChange::parse_all(&self.changes_json(seq)?)? {
                if change.space == space
                    && let (Some(before), None) = (change.before, change.after)
                    && let Some(value) = values.get_mut(&*change.row_id)
                {
                    *value = before.get().into();
                }
            }
        }
        Ok(values)
    }

    pub fn row(&self, package_id: &str, namespace: &str, row_id: &str) -> Result<Option<Value>> {
        let row = self
            .state
            .now
            .rows
            .space(&spaces::of(package_id, namespace))
            .get(row_id);
        row.map(|row| stored_json::parse(row)).transpose()
    }

    /// Gives `visit` each row's id and value.
    pub fn each_row(
        &self,
        package_id: &str,
        namespace: &str,
        mut visit: impl FnMut(&str, &Value),
    ) -> Result<()> {
        for row in self
            .state
            .now
            .rows
            .space(&spaces::of(package_id, namespace))
            .rows()
        {
            visit(row.id, &stored_json::parse(row.value)?);
        }
        Ok(())
    }

    /// How many rows pass a test. The starting rows are tested once for all worlds that share them,
    /// so `test_name` must stand for one test only.
    pub fn count_rows(
        &self,
        package_id: &str,
        namespace: &str,
        test_name: &str,
        test: impl Fn(&Value) -> Result<bool>,
    ) -> Result<usize> {
        let name = spaces::of(package_id, namespace);
        let count_one = |row: Option<&Text>| match row {
            Some(row) => Ok(usize::from(test(&stored_json::parse(row)?)?)),
            None => Ok(0),
        };
        let Moment { setup, rows, .. } = &self.state.now;
        let mut count = setup.remembered_count(format!("{name} {test_name}"), || {
            setup
                .rows()
                .space(&name)
                .rows()
                .map(|row| count_one(Some(row.value)))
                .sum()
        })?;
        let space = rows.space(&name);
        for row_id in space.touched_ids() {
            count =
                count + count_one(space.get(row_id))? - count_one(space.get_in_baseline(row_id))?;
        }
        Ok(count)
    }

    /// It fails if the namespace is not declared.
    pub fn all_rows(&self, package_id: &str, namespace: &str) -> Result<Vec<Row>> {
        self.space_name(package_id, namespace)?;
        let mut rows = Vec::new();
        self.each_row(package_id, namespace, |row_id, value| {
            rows.push(Row {
                row_id: row_id.into(),
                value: value.clone(),
                mark: None,
            });
        })?;
        Ok(rows)
    }

    /// Of every Tool's rows.
    pub fn state_hash(&self) -> Result<String> {
        let rows = &self.state.now.rows;
        let mut hash = Sha256::new();
        for space in rows.space_names().filter(|space| !spaces::is_own(space)) {
            for row in rows.space(space).rows() {
                for text in [space, row.id, row.value] {
                    hash.update((text.len() as u64).to_be_bytes());
                    hash.update(text.as_bytes());
                }
            }
        }
        Ok(format!("sha256:{}", hex::encode(hash.finalize())))
    }
}

/// `listed` comes sorted by id.
fn narrow_and_sort(listed: &mut Vec<ListedRow<'_>>, query: &RowQuery) -> Result<()> {
    if let Some(search) = query.search.as_deref().filter(|search| !search.is_empty()) {
        let pattern =
            search_pattern(search).map_err(|_| Error::invalid("The search is too long."))?;
        listed.retain(|row| {
            pattern.is_match(row.id.as_bytes()) || pattern.is_match(row.value.as_bytes())
        });
    }
    let is_descending = query.descending == Some(true);
    if let Some(field) = &query.sort_by {
        // Rows without the field come last in both directions.
        listed.sort_by_cached_key(|row| {
            let key = sort_key(row.value, field);
            (key.is_none() != is_descending, key)
        });
    }
    if is_descending {
        listed.reverse();
    }
    Ok(())
}

/// Only the one field is parsed. A list or an object sorts as its text.
fn sort_key(row: &str, field: &str) -> Option<Key> {
    let fields: HashMap<Cow<'_, str>, &RawValue> = serde_json::from_str(row).ok()?;
    let text = fields.get(field)?.get();
    match serde_json::from_str(text).ok()? {
        Value::Null => None,
        Value::Array(_) | Value::Object(_) => Some(keys::value_key(&text.into())),
        scalar => Some(keys::value_key(&scalar)),
    }
}

/// In the order of ids, any id has a place. In another order, only a listed row has.
fn start_position(listed: &[ListedRow<'_>], query: &RowQuery) -> Result<usize> {
    let Some(row_id) = query.after_row_id.as_deref() else {
        return Ok(0);
    };
    if query.sort_by.is_none() {
        let is_descending = query.descending == Some(true);
        return Ok(listed.partition_point(|row| {
            if is_descending {
                row.id >= row_id
            } else {
                row.id <= row_id
            }
        }));
    }
    match listed.iter().position(|row| row.id == row_id) {
        Some(position) => Ok(position + 1),
        None => Err(Error::not_found(format!(
            "The row `{row_id}` is not in this list, so none follows it."
        ))),
    }
}
