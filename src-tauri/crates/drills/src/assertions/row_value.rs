//! Comparisons whose value comes from a row.

use std::borrow::Cow;

use firedrill_model::{
    Result, counted, json, matches_partly,
    source::{Check, Operator, RowValue},
};
use firedrill_world::{Entry, View};
use serde_json::Value;

use super::{compare, finding::Finding, state::changed_by};
use crate::results::RowPointer;

/// Where a check's values came from.
#[derive(Default)]
pub(super) struct Sources {
    /// Each as it follows "from".
    fields: Vec<String>,
    evidence: Vec<u64>,
}

/// Gives each of the check's comparisons its `value`. If a row has none to give, the assertion has
/// failed, and the inner error says so.
pub(super) fn fill_in(
    check: &mut Cow<'_, Check>,
    view: &View<'_>,
    entries: &[Entry],
) -> Result<Result<Sources, Finding>> {
    let mut sources = Sources::default();
    // Its own value may be a whole row, which is not worth a copy.
    if matches!(&**check, Check::StateValue { test, .. } if test.comparison.value_from.is_none()) {
        return Ok(Ok(sources));
    }
    for comparison in check.to_mut().comparisons_mut() {
        let Some(source) = &comparison.value_from else {
            continue;
        };
        let rows = matching_rows(source, view)?;
        let pointer = RowPointer {
            row_id: source.row_id.clone(),
            ..RowPointer::of_namespace(&source.package_id, &source.namespace)
        };
        let evidence = changed_by(entries, |change| pointer.covers(change));

        match value_in(&rows, source, comparison.operator) {
            Ok(value) => comparison.value = value,
            Err(actual_text) => {
                return Ok(Err(Finding {
                    holds: false,
                    expected_text: format!("a value to compare with in {}", describe(source)),
                    actual_text,
                    expected: json::value(comparison),
                    actual: Value::Null,
                    evidence,
                    row: Some(pointer),
                }));
            }
        }
        sources.fields.push(describe(source));
        sources.evidence.extend(evidence);
    }
    Ok(Ok(sources))
}

impl Sources {
    pub fn add_to(self, mut finding: Finding) -> Finding {
        if !self.fields.is_empty() {
            finding.expected_text += &format!(" (from {})", self.fields.join(" and "));
            finding.evidence.extend(self.evidence);
            finding.evidence.sort_unstable();
        }
        finding
    }
}

fn matching_rows(source: &RowValue, view: &View<'_>) -> Result<Vec<Value>> {
    if let Some(row_id) = &source.row_id {
        return Ok(Vec::from_iter(view.row(
            &source.package_id,
            &source.namespace,
            row_id,
        )?));
    }
    let mut rows = Vec::new();
    view.each_row(&source.package_id, &source.namespace, |_, row| {
        if source
            .partial
            .as_ref()
            .is_none_or(|partial| matches_partly(row, partial))
        {
            rows.push(row.clone());
        }
    })?;
    Ok(rows)
}

/// The error follows "found".
fn value_in(rows: &[Value], source: &RowValue, operator: Operator) -> Result<Value, String> {
    let [row] = rows else {
        return Err(counted(rows.len() as u64, "such row"));
    };
    let value = json::along(row, &source.path).ok_or("no such field")?;
    // Every text contains the empty one.
    if operator == Operator::Contains && value == "" {
        return Err("empty text".into());
    }
    let Some(divisor) = source.divide_by else {
        return Ok(value.clone());
    };
    let quotient = value
        .as_f64()
        .and_then(|number| json::from_f64(number / f64::from(divisor)));
    quotient.ok_or_else(|| format!("{}, which is no number", compare::show(value)))
}

fn describe(source: &RowValue) -> String {
    let row = match (&source.row_id, &source.partial) {
        (Some(row_id), _) => format!("the row `{row_id}`"),
        (None, Some(partial)) => format!("the one row matching {}", compare::show(partial)),
        (None, None) => "the one row".into(),
    };
    let path = json::path_text(&source.path);
    let field = format!(
        "`{path}` of {row} in {}.{}",
        source.package_id, source.namespace
    );
    match source.divide_by {
        Some(divisor) => format!("{field}, divided by {divisor}"),
        None => field,
    }
}
