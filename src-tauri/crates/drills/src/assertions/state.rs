//! Assertions on rows.

use std::collections::HashMap;

use firedrill_model::{
    Result, json, matches_partly,
    source::{Comparison, FieldTest, RowSet, Writer},
};
use firedrill_world::{Entry, RowChange, View};
use serde_json::{Value, json};

use super::{Finding, compare};
use crate::RowPointer;

/// Which rows `state.count` counts.
pub(super) struct RowFilter<'a> {
    pub partial: Option<&'a Value>,
    pub having: &'a [FieldTest],
    pub written_by: Option<Writer>,
}

fn field<'a>(row: &'a Value, path: &[Value]) -> Option<&'a Value> {
    path.iter().try_fold(row, |value, step| {
        step.as_str()
            .map_or_else(|| value.get(step.as_u64()? as usize), |key| value.get(key))
    })
}

fn changed_by(entries: &[Entry], wanted: impl Fn(&RowChange) -> bool) -> Vec<u64> {
    let touches = |entry: &&Entry| {
        entry
            .detail
            .iter()
            .flat_map(|detail| &detail.changes)
            .flatten()
            .any(&wanted)
    };
    entries
        .iter()
        .filter(touches)
        .map(|entry| entry.seq)
        .collect()
}

impl RowPointer {
    fn covers(&self, change: &RowChange) -> bool {
        self.package_id == change.package_id
            && self.namespace == change.namespace
            && self.row_id.iter().all(|id| *id == change.row_id)
    }
}

pub(super) fn value(
    view: &View<'_>,
    entries: &[Entry],
    at: RowPointer,
    test: &FieldTest,
) -> Result<Finding> {
    let row_id = at.row_id.as_deref().unwrap_or_default();
    let row = view.row(&at.package_id, &at.namespace, row_id)?;
    let actual = row.as_ref().and_then(|row| field(row, &test.path));
    let subject = if test.path.is_empty() {
        String::new()
    } else {
        format!("`{}` of ", json::path_text(&test.path))
    };
    Ok(Finding {
        holds: actual.map_or(Ok(false), |actual| compare::holds(&test.comparison, actual))?,
        expected_text: format!(
            "{subject}the row `{row_id}` in {}.{} to {}",
            at.package_id,
            at.namespace,
            compare::phrase(&test.comparison)
        ),
        actual_text: actual.map_or(
            if row.is_some() {
                "no such field"
            } else {
                "no such row"
            }
            .into(),
            compare::show,
        ),
        expected: json::value(&test.comparison),
        actual: actual.cloned().unwrap_or_default(),
        evidence: changed_by(entries, |change| at.covers(change)),
        row: Some(at),
    })
}

/// Who wrote each row of a namespace. Marking an automatic receipt as read does not make it the agent's.
fn writers<'a>(entries: &'a [Entry], at: &RowPointer) -> HashMap<&'a str, Vec<Writer>> {
    let (mut writers, mut added_by) = (HashMap::<&str, Vec<Writer>>::new(), HashMap::new());
    let changes = entries
        .iter()
        .flat_map(|entry| &entry.detail)
        .flat_map(|detail| &detail.changes)
        .flatten();
    for change in changes.filter(|change| at.covers(change)) {
        let writer = if change.by_subscriber == Some(true) {
            Writer::Subscriber
        } else {
            Writer::Agent
        };
        writers.entry(&change.row_id).or_default().push(writer);
        if change.before.is_none() {
            added_by.insert(change.row_id.as_str(), vec![writer]);
        }
    }
    writers.extend(added_by);
    writers
}

impl RowFilter<'_> {
    fn matches(&self, row: &Value) -> Result<bool> {
        if self
            .partial
            .is_some_and(|partial| !matches_partly(row, partial))
        {
            return Ok(false);
        }
        for test in self.having {
            if !field(row, &test.path)
                .map_or(Ok(false), |actual| compare::holds(&test.comparison, actual))?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// As it follows "rows in payments.refunds".
    fn describe(&self) -> String {
        let mut conditions = Vec::new();
        conditions.extend(self.written_by.map(|writer| match writer {
            Writer::Agent => " written by the agent".to_owned(),
            Writer::Subscriber => " written by a subscriber".to_owned(),
        }));
        conditions.extend(
            self.partial
                .map(|partial| format!(" matching {}", compare::show(partial))),
        );
        for test in self.having {
            conditions.push(format!(
                " whose `{}` should {}",
                json::path_text(&test.path),
                compare::phrase(&test.comparison)
            ));
        }
        conditions.join(" and")
    }

    /// The path of each field that the filter looks at.
    fn paths(&self) -> Vec<Vec<Value>> {
        let mut paths: Vec<Vec<Value>> = self.having.iter().map(|test| test.path.clone()).collect();
        let mut waiting: Vec<(Vec<Value>, &Value)> = self
            .partial
            .map(|partial| (Vec::new(), partial))
            .into_iter()
            .collect();
        while let Some((path, wanted)) = waiting.pop() {
            match wanted.as_object() {
                Some(fields) => waiting.extend(
                    fields
                        .iter()
                        .map(|(name, field)| ([&path[..], &[json!(name)]].concat(), field)),
                ),
                None => paths.push(path),
            }
        }
        paths
    }
}

pub(super) fn count(
    view: &View<'_>,
    entries: &[Entry],
    at: RowPointer,
    filter: &RowFilter<'_>,
    comparison: &Comparison,
) -> Result<Finding> {
    let writers = if filter.written_by.is_some() {
        writers(entries, &at)
    } else {
        HashMap::new()
    };
    let is_written_by = |row_id: &str, writer: Writer| {
        writers
            .get(row_id)
            .is_some_and(|known| known.contains(&writer))
    };
    let mut count = Ok(0);
    view.each_row(&at.package_id, &at.namespace, |row_id, row| {
        if let Ok(so_far) = count
            && filter
                .written_by
                .is_none_or(|writer| is_written_by(row_id, writer))
        {
            count = filter
                .matches(row)
                .map(|is_match| so_far + usize::from(is_match));
        }
    })?;
    let count = count?;
    let which = format!("in {}.{}{}", at.package_id, at.namespace, filter.describe());
    let evidence = changed_by(entries, |change| at.covers(change));
    Ok(Finding {
        row: Some(at),
        ..compare::count(count, "row", &which, comparison, evidence)
    })
}

/// The fields that `filter` asks for, that the schema does not name, and that none of the rows has.
/// An open schema cannot rule them out, but they are probably misspelt.
pub(super) fn unseen_fields(
    view: &View<'_>,
    at: &RowPointer,
    filter: &RowFilter<'_>,
) -> Result<Vec<String>> {
    let Some(declared) = view.setup.build.namespace(&at.package_id, &at.namespace) else {
        return Ok(Vec::new());
    };
    let is_undeclared = |path: &Vec<Value>| match path.split_last() {
        Some((Value::String(name), parent)) => !declared.schema.fields_at(parent).contains(name),
        _ => false,
    };
    let mut unseen: Vec<Vec<Value>> = filter.paths().into_iter().filter(is_undeclared).collect();
    let mut has_rows = false;
    if !unseen.is_empty() {
        view.each_row(&at.package_id, &at.namespace, |_, row| {
            has_rows = true;
            unseen.retain(|path| field(row, path).is_none());
        })?;
    }
    Ok(unseen
        .iter()
        .filter(|_| has_rows)
        .map(|path| json::path_text(path))
        .collect())
}

pub(super) fn unchanged(view: &View<'_>, entries: &[Entry], except: &[RowSet]) -> Result<Finding> {
    const NAMED: usize = 5;
    let is_allowed = |change: &RowChange| {
        let fits = |rows: &RowSet| {
            rows.namespace.iter().all(|name| *name == change.namespace)
                && rows.row_id.iter().all(|id| *id == change.row_id)
        };
        except
            .iter()
            .any(|rows| rows.package_id == change.package_id && fits(rows))
    };
    let mut strays = view.all_changes(None)?;
    strays.retain(|change| change.internal.is_none() && !is_allowed(change));
    let name = |rows: &RowSet| {
        let (namespace, row_id) = (
            rows.namespace.as_ref().map(|name| format!(".{name}")),
            rows.row_id.as_ref().map(|id| format!(" `{id}`")),
        );
        format!(
            "{}{}{}",
            rows.package_id,
            namespace.unwrap_or_default(),
            row_id.unwrap_or_default()
        )
    };
    let how = |change: &RowChange| match (&change.before, &change.after) {
        (None, _) => "added",
        (_, None) => "deleted",
        _ => "changed",
    };
    let named: Vec<String> = strays
        .iter()
        .take(NAMED)
        .map(|change| {
            format!(
                "{}.{} `{}` {}",
                change.package_id,
                change.namespace,
                change.row_id,
                how(change)
            )
        })
        .collect();
    let pointers: Vec<RowPointer> = strays
        .iter()
        .take(100)
        .map(|change| RowPointer {
            package_id: change.package_id.clone(),
            namespace: change.namespace.clone(),
            row_id: Some(change.row_id.clone()),
        })
        .collect();
    Ok(Finding {
        holds: strays.is_empty(),
        expected_text: match except {
            [] => "no row to change".into(),
            _ => format!(
                "no row to change outside {}",
                except.iter().map(name).collect::<Vec<_>>().join(", ")
            ),
        },
        actual_text: match strays.len() {
            0 => "no such change".into(),
            1..=NAMED => named.join(", "),
            count => format!("{}, and {} more", named.join(", "), count - NAMED),
        },
        expected: json!({"except": except}),
        actual: json::value(&pointers),
        evidence: changed_by(entries, |change| {
            pointers.iter().any(|pointer| pointer.covers(change))
        }),
        row: pointers.into_iter().next(),
    })
}
