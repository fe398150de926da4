//! Assertions on rows.

use std::collections::HashMap;

use firedrill_model::{
    Result, json,
    source::{Comparison, FieldTest, RowSet, Writer},
};
use firedrill_world::{Depth, Entry, RowChange, View};
use serde_json::{Value, json};

use super::{
    compare,
    contrast::{self, Texts},
    finding::{Finding, MAX_EVIDENCE},
    row_filter::{RowFilter, passes},
};
use crate::results::RowPointer;

const MAX_NAMED_CHANGES: usize = 5;

impl RowPointer {
    pub(super) fn of_namespace(package_id: &str, namespace: &str) -> Self {
        Self {
            package_id: package_id.into(),
            namespace: namespace.into(),
            row_id: None,
        }
    }

    pub(super) fn of_row(package_id: &str, namespace: &str, row_id: &str) -> Self {
        Self {
            row_id: Some(row_id.into()),
            ..Self::of_namespace(package_id, namespace)
        }
    }

    pub(super) fn covers(&self, change: &RowChange) -> bool {
        self.package_id == change.package_id
            && self.namespace == change.namespace
            && self.row_id.as_ref().is_none_or(|id| *id == change.row_id)
    }
}

fn changes_of(entry: &Entry) -> &[RowChange] {
    match &entry.detail {
        Some(detail) => detail.changes.as_deref().unwrap_or_default(),
        None => &[],
    }
}

/// The `seq` of each entry that made a change that `is_wanted`.
pub(super) fn changed_by(entries: &[Entry], is_wanted: impl Fn(&RowChange) -> bool) -> Vec<u64> {
    entries
        .iter()
        .filter(|entry| changes_of(entry).iter().any(&is_wanted))
        .map(|entry| entry.seq)
        .collect()
}

pub(super) fn value(
    view: &View<'_>,
    entries: &[Entry],
    pointer: RowPointer,
    test: &FieldTest,
) -> Result<Finding> {
    let package_id = &pointer.package_id;
    let namespace = &pointer.namespace;
    let row_id = pointer.row_id.as_deref().unwrap_or_default();
    let row = view.row(package_id, namespace, row_id)?;
    let holds = match &row {
        Some(row) => passes(row, test)?,
        None => false,
    };

    let whole = format!("the row `{row_id}` in {package_id}.{namespace}");
    let actual = row.as_ref().and_then(|row| json::along(row, &test.path));
    let texts = match actual {
        Some(actual) => contrast::of_comparison(&whole, &test.path, actual, &test.comparison),
        None => Texts {
            expected: contrast::expectation(&whole, &test.path, &test.comparison),
            actual: if row.is_some() {
                "no such field"
            } else {
                "no such row"
            }
            .into(),
        },
    };
    Ok(Finding {
        holds,
        expected_text: texts.expected,
        actual_text: texts.actual,
        expected: json::value(&test.comparison),
        actual: match &test.path[..] {
            [] => row.unwrap_or_default(),
            _ => actual.cloned().unwrap_or_default(),
        },
        evidence: changed_by(entries, |change| pointer.covers(change)),
        row: Some(pointer),
    })
}

/// Who wrote each row of a namespace. A new row belongs only to the one that added it: marking an
/// automatic receipt as read does not make it the agent's.
fn writers_by_row<'a>(entries: &'a [Entry], rows: &RowPointer) -> HashMap<&'a str, Vec<Writer>> {
    let mut writers: HashMap<&str, Vec<Writer>> = HashMap::new();
    let mut added_by: HashMap<&str, Writer> = HashMap::new();
    for change in entries.iter().flat_map(changes_of) {
        if !rows.covers(change) {
            continue;
        }
        let writer = if change.by_subscriber == Some(true) {
            Writer::Subscriber
        } else {
            Writer::Agent
        };
        writers.entry(&change.row_id).or_default().push(writer);
        if change.before.is_none() {
            added_by.insert(&change.row_id, writer);
        }
    }
    for (row_id, writer) in added_by {
        writers.insert(row_id, vec![writer]);
    }
    writers
}

pub(super) fn count(
    view: &View<'_>,
    entries: &[Entry],
    rows: RowPointer,
    filter: &RowFilter<'_>,
    comparison: &Comparison,
) -> Result<Finding> {
    let count = count_matching(view, entries, &rows, filter)?;
    let which = format!(
        "in {}.{}{}",
        rows.package_id,
        rows.namespace,
        filter.describe()
    );
    let evidence = changed_by(entries, |change| rows.covers(change));
    Ok(Finding {
        row: Some(rows),
        ..compare::count(count, "row", &which, comparison, evidence)
    })
}

fn count_matching(
    view: &View<'_>,
    entries: &[Entry],
    rows: &RowPointer,
    filter: &RowFilter<'_>,
) -> Result<usize> {
    let RowPointer {
        package_id,
        namespace,
        ..
    } = rows;
    let Some(writer) = filter.written_by else {
        let name = json::text(&(filter.partial, filter.having));
        return view.count_rows(package_id, namespace, &name, |row| filter.matches(row));
    };
    let mut count = 0;
    for (row_id, writers) in writers_by_row(entries, rows) {
        if writers.contains(&writer)
            && let Some(row) = view.row(package_id, namespace, row_id)?
        {
            count += usize::from(filter.matches(&row)?);
        }
    }
    Ok(count)
}

/// The fields that `filter` asks for, that the schema does not name, and that none of the rows has.
/// An open schema cannot rule them out, but they are probably misspelt.
pub(super) fn unseen_fields(
    view: &View<'_>,
    rows: &RowPointer,
    filter: &RowFilter<'_>,
) -> Result<Vec<String>> {
    let Some(declared) = view
        .setup
        .build
        .namespace(&rows.package_id, &rows.namespace)
    else {
        return Ok(Vec::new());
    };
    let mut unseen = filter.paths();
    unseen.retain(|path| match path.split_last() {
        Some((Value::String(name), parent)) => !declared.schema.fields_at(parent).contains(name),
        _ => false,
    });
    if unseen.is_empty() {
        return Ok(Vec::new());
    }

    let mut has_rows = false;
    view.each_row(&rows.package_id, &rows.namespace, |_, row| {
        has_rows = true;
        unseen.retain(|path| json::along(row, path).is_none());
    })?;
    if !has_rows {
        return Ok(Vec::new());
    }
    Ok(unseen.iter().map(|path| json::path_text(path)).collect())
}

pub(super) fn unchanged(view: &View<'_>, entries: &[Entry], except: &[RowSet]) -> Result<Finding> {
    let mut unexpected = view.all_changes_to(Depth::Outline, None)?;
    unexpected.retain(|change| {
        change.internal.is_none() && !except.iter().any(|rows| is_in_set(change, rows))
    });
    let pointers: Vec<RowPointer> = unexpected
        .iter()
        .take(MAX_EVIDENCE)
        .map(|change| RowPointer::of_row(&change.package_id, &change.namespace, &change.row_id))
        .collect();
    let evidence = changed_by(entries, |change| {
        pointers.iter().any(|pointer| pointer.covers(change))
    });

    let mut expected_text = "no row to change".to_owned();
    if !except.is_empty() {
        let names: Vec<String> = except.iter().map(describe_set).collect();
        expected_text += &format!(" outside {}", names.join(", "));
    }
    Ok(Finding {
        holds: unexpected.is_empty(),
        expected_text,
        actual_text: describe_changes(&unexpected),
        expected: json!({"except": except}),
        actual: json::value(&pointers),
        evidence,
        row: pointers.into_iter().next(),
    })
}

fn is_in_set(change: &RowChange, rows: &RowSet) -> bool {
    rows.package_id == change.package_id
        && rows
            .namespace
            .as_ref()
            .is_none_or(|name| *name == change.namespace)
        && rows.row_id.as_ref().is_none_or(|id| *id == change.row_id)
}

fn describe_set(rows: &RowSet) -> String {
    let mut text = rows.package_id.clone();
    if let Some(namespace) = &rows.namespace {
        text += &format!(".{namespace}");
    }
    if let Some(row_id) = &rows.row_id {
        text += &format!(" `{row_id}`");
    }
    text
}

fn describe_changes(changes: &[RowChange]) -> String {
    if changes.is_empty() {
        return "no such change".into();
    }
    let mut named: Vec<String> = changes
        .iter()
        .take(MAX_NAMED_CHANGES)
        .map(describe_change)
        .collect();
    if changes.len() > MAX_NAMED_CHANGES {
        named.push(format!("and {} more", changes.len() - MAX_NAMED_CHANGES));
    }
    named.join(", ")
}

fn describe_change(change: &RowChange) -> String {
    let verb = match (&change.before, &change.after) {
        (None, _) => "added",
        (_, None) => "deleted",
        _ => "changed",
    };
    format!(
        "{}.{} `{}` {verb}",
        change.package_id, change.namespace, change.row_id
    )
}
