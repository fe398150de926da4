//! Two attempts side by side: their calls, and the rows that they left.

use std::path::Path;

use firedrill_model::{Result, json};
use firedrill_world::RowChange;
use serde_json::{Value, json};

use super::{
    align::{self, Keys},
    sameness::{Origin, Sides, fingerprint},
    trace::Trace,
    types::{AttemptComparison, ComparedCall, Difference, RowDifference, Step},
};

const MAX_ROWS: usize = 100;

/// Each folder is an attempt's.
pub fn compare_attempts(a: &Path, b: &Path) -> Result<AttemptComparison> {
    Ok(compare(Trace::read(a)?, Trace::read(b)?))
}

fn compare(a: Trace, b: Trace) -> AttemptComparison {
    let sides = Sides { a: &a, b: &b };
    let steps = steps(&sides);
    let (rows, more_rows) = first_rows(rows(&sides));
    AttemptComparison {
        first_difference: steps.iter().position(|step| !step.is_same()),
        steps,
        rows,
        more_rows,
        a: a.attempt,
        b: b.attempt,
    }
}

/// As many as a comparison lists, and how many more there are.
pub(super) fn first_rows(mut rows: Vec<RowDifference>) -> (Vec<RowDifference>, usize) {
    let more = rows.len().saturating_sub(MAX_ROWS);
    rows.truncate(MAX_ROWS);
    (rows, more)
}

pub(super) fn steps(sides: &Sides<'_, Trace>) -> Vec<Step> {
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
    for (in_a, in_b) in align::in_sequence(&keys(sides.a), &keys(sides.b), &sides.b.unordered) {
        let a = in_a.map(|index| sides.a.calls[index].clone());
        let b = in_b.map(|index| sides.b.calls[index].clone());
        let differences = match (&a, &b) {
            (Some(a), Some(b)) => call_differences(sides, a, b),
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
    sides.differences(Some(&compared(a)), Some(&compared(b)))
}

pub(super) fn rows(sides: &Sides<'_, Trace>) -> Vec<RowDifference> {
    let (changes_a, changes_b) = (&sides.a.changes, &sides.b.changes);
    let distance = |of_a: usize, of_b: usize| {
        row_differences(sides, Some(&changes_a[of_a]), Some(&changes_b[of_b])).len()
    };
    let mut rows = Vec::new();
    for (in_a, in_b) in align::in_any_order(&row_keys(sides.a), &row_keys(sides.b), distance) {
        let a = in_a.map(|index| &changes_a[index]);
        let b = in_b.map(|index| &changes_b[index]);
        let differences = row_differences(sides, a, b);
        let ended_alike = a
            .zip(b)
            .is_some_and(|(a, b)| a.after.is_some() == b.after.is_some());
        if let Some(either) = a.or(b)
            && !(ended_alike && differences.is_empty())
        {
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

/// A row that only one side made or deleted has no fields to set beside each other.
fn row_differences(
    sides: &Sides<'_, Trace>,
    a: Option<&RowChange>,
    b: Option<&RowChange>,
) -> Vec<Difference> {
    let (Some(left_a), Some(left_b)) = (row_left(a, b), row_left(b, a)) else {
        return Vec::new();
    };
    let mut differences = sides.differences(Some(left_a), Some(left_b));
    let Some((a, b)) = a.zip(b) else {
        return differences;
    };

    if sides.a.made_row(&a.row_id).is_some() && sides.b.made_row(&b.row_id).is_some() {
        // Like rows may have been made in another order, and so have ids that do not correspond.
        let is_id_of = |value: &Option<Value>, change: &RowChange| {
            value
                .as_ref()
                .is_some_and(|value| json::plain_text(value) == change.row_id)
        };
        differences.retain(|found| {
            !(is_id_of(&found.a, a)
                && is_id_of(&found.b, b)
                && found.path.to_lowercase().ends_with("id"))
        });
    } else {
        let id_of = |change: &RowChange| json!({"rowId": change.row_id});
        differences.splice(..0, sides.differences(Some(&id_of(a)), Some(&id_of(b))));
    }
    differences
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
fn row_left<'a>(change: Option<&'a RowChange>, other: Option<&'a RowChange>) -> Option<&'a Value> {
    match change {
        Some(change) => change.after.as_ref(),
        None => other?.before.as_ref(),
    }
}

fn namespace_of(change: &RowChange) -> String {
    format!("{}.{}", change.package_id, change.namespace)
}
