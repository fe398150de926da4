//! Two attempts side by side: their calls, and the rows that they left.

use std::{collections::HashSet, path::Path};

use firedrill_model::{Result, json};
use firedrill_world::RowChange;
use serde_json::{Value, json};

use super::{
    align::{self, Keys},
    sameness::{Sides, fingerprint},
    trace::Trace,
    types::{AttemptComparison, ComparedCall, Difference, RowDifference, Step},
};

const MAX_ROWS: usize = 100;

/// Each folder is an attempt's.
pub fn compare_attempts(a: &Path, b: &Path) -> Result<AttemptComparison> {
    Ok(compare(Trace::read(a)?, Trace::read(b)?, &Fields::new()))
}

/// Fields, each with its operation or namespace.
pub(super) type Fields = HashSet<(String, String)>;

/// The fields in `varying` are no differences.
pub(super) fn compare(a: Trace, b: Trace, varying: &Fields) -> AttemptComparison {
    let sides = Sides { a: &a, b: &b };
    let steps = steps(&sides, varying);
    let mut rows = rows(&sides, varying);
    let more_rows = rows.len().saturating_sub(MAX_ROWS);
    rows.truncate(MAX_ROWS);
    AttemptComparison {
        first_difference: steps.iter().position(|step| !step.is_same()),
        steps,
        rows,
        more_rows,
        a: a.attempt,
        b: b.attempt,
    }
}

/// The fields in which two attempts differ.
pub(super) fn differing_fields(a: &Trace, b: &Trace) -> Fields {
    let (sides, none) = (Sides { a, b }, Fields::new());
    let mut fields = Fields::new();
    for step in steps(&sides, &none) {
        let Some(call) = step.a else { continue };
        fields.extend(
            step.differences
                .into_iter()
                .map(|found| (call.operation.clone(), found.path)),
        );
    }
    for row in rows(&sides, &none) {
        let Some((change, _)) = row.a.zip(row.b) else {
            continue;
        };
        fields.extend(
            row.differences
                .into_iter()
                .map(|found| (namespace_of(&change), found.path)),
        );
    }
    fields
}

fn steps(sides: &Sides<'_, Trace>, varying: &Fields) -> Vec<Step> {
    let keys = |trace: &Trace| Keys {
        exact: trace
            .calls
            .iter()
            .map(|call| fingerprint(&json!([call.operation, call.arguments]), trace))
            .collect(),
        rough: trace
            .calls
            .iter()
            .map(|call| call.operation.clone())
            .collect(),
    };
    let mut steps = Vec::new();
    for (in_a, in_b) in align::in_order(&keys(sides.a), &keys(sides.b)) {
        let a = in_a.map(|index| sides.a.calls[index].clone());
        let b = in_b.map(|index| sides.b.calls[index].clone());
        let differences = match (&a, &b) {
            (Some(a), Some(b)) => call_differences(sides, a, b, varying),
            _ => Vec::new(),
        };
        steps.push(Step { a, b, differences });
    }
    steps
}

fn call_differences(
    sides: &Sides<'_, Trace>,
    a: &ComparedCall,
    b: &ComparedCall,
    varying: &Fields,
) -> Vec<Difference> {
    let compared = |call: &ComparedCall| {
        if a.operation != b.operation {
            return json!({"operation": call.operation});
        }
        json!({
            "arguments": call.arguments,
            "status": call.status,
            "errorCode": call.error_code,
            "replyLost": call.reply_lost,
            "idempotency": call.idempotency,
        })
    };
    let mut differences = sides.differences(Some(&compared(a)), Some(&compared(b)));
    differences.retain(|found| !varying.contains(&(a.operation.clone(), found.path.clone())));
    differences
}

fn rows(sides: &Sides<'_, Trace>, varying: &Fields) -> Vec<RowDifference> {
    let mut rows = Vec::new();
    for (in_a, in_b) in align::in_any_order(&row_keys(sides.a), &row_keys(sides.b)) {
        let a = in_a.map(|index| &sides.a.changes[index]);
        let b = in_b.map(|index| &sides.b.changes[index]);
        let Some(either) = a.or(b) else { continue };

        let mut differences = Vec::new();
        // A row that only one side made or deleted has no fields to set beside each other.
        let (left_a, left_b) = (row_left(a, either), row_left(b, either));
        if left_a.is_some() && left_b.is_some() {
            differences = sides.differences(left_a, left_b);
            differences.retain(|found| {
                !varying.contains(&(namespace_of(either), found.path.clone()))
                    && !is_own_id(found, a, b)
            });
        }
        let is_same = a.is_some()
            && b.is_some()
            && left_a.is_some() == left_b.is_some()
            && differences.is_empty();
        if !is_same {
            rows.push(RowDifference {
                package_id: either.package_id.clone(),
                namespace: either.namespace.clone(),
                a: a.cloned(),
                b: b.cloned(),
                differences,
            });
        }
    }
    rows
}

/// A starting row pairs only with itself, and a new one with any new one of its namespace.
fn row_keys(trace: &Trace) -> Keys {
    let mut keys = Keys {
        exact: Vec::new(),
        rough: Vec::new(),
    };
    for change in &trace.changes {
        let namespace = namespace_of(change);
        if change.before.is_some() {
            keys.exact
                .push(format!("{namespace} row {}", change.row_id));
            keys.rough
                .push(format!("{namespace} row {}", change.row_id));
        } else {
            let row = fingerprint(&json!([change.row_id, change.after]), trace);
            keys.exact.push(format!("{namespace} new {row}"));
            keys.rough.push(format!("{namespace} new"));
        }
    }
    keys
}

/// The row as an attempt left it. With no `change` of its own, it is as `other` found it.
fn row_left<'a>(change: Option<&'a RowChange>, other: &'a RowChange) -> Option<&'a Value> {
    match change {
        Some(change) => change.after.as_ref(),
        None => other.before.as_ref(),
    }
}

/// Like rows may have been made in another order, and so have ids that do not correspond.
fn is_own_id(found: &Difference, a: Option<&RowChange>, b: Option<&RowChange>) -> bool {
    let is_id_of = |value: &Option<Value>, change: Option<&RowChange>| {
        value
            .as_ref()
            .zip(change)
            .is_some_and(|(value, change)| json::plain_text(value) == change.row_id)
    };
    found.path == "id" && is_id_of(&found.a, a) && is_id_of(&found.b, b)
}

fn namespace_of(change: &RowChange) -> String {
    format!("{}.{}", change.package_id, change.namespace)
}
