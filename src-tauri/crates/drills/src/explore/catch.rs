//! Finds an assertion that tells an attempt from the clean runs. Each candidate is judged on their
//! worlds, so the one that is kept is known to work.

use std::{cmp::Ordering, sync::LazyLock};

use firedrill_model::{
    Idempotency, Result, Status, json,
    source::{Assertion, CallFilter, Check, Comparison, FieldTest, Operator, TextPlace, Writer},
};
use firedrill_world::World;
use regex::Regex;
use serde_json::Value;

use super::effects::{Deviation, GapKind, Place, RowHistory, is_wording};
use crate::{
    assertions::{self, Ledger},
    compare::sameness::ids_in,
    results::{AssertionResult, Verdict},
};

const MAX_DEVIATIONS: usize = 4;
const MAX_FIELDS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bound {
    /// It forbids only what the attempt did.
    OneSided,
    Exact,
}

/// The first candidate that holds in each of `good` and fails in each of `bad`.
pub(super) async fn separating(
    deviations: &[Deviation<'_>],
    good: &[&World],
    bad: &[&World],
    bound: Bound,
) -> Result<Option<Check>> {
    let Some((first_bad, other_bad)) = bad.split_first() else {
        return Ok(None);
    };
    for found in deviations.iter().take(MAX_DEVIATIONS) {
        let mut candidates = candidates(found);
        candidates.sort_by_cached_key(has_fleeting_value);
        let mut in_good = Vec::new();
        for world in good {
            in_good.push(judge(&candidates, world).await?);
        }
        let in_bad = judge(&candidates, first_bad).await?;
        for (index, check) in candidates.into_iter().enumerate() {
            let good_results = Vec::from_iter(in_good.iter().map(|results| &results[index]));
            if let Some(check) = fitted(check, &good_results, &in_bad[index], bound)
                && fails_in_each(&check, other_bad).await?
            {
                return Ok(Some(check));
            }
        }
    }
    Ok(None)
}

async fn fails_in_each(check: &Check, worlds: &[&World]) -> Result<bool> {
    for world in worlds {
        let results = judge(std::slice::from_ref(check), world).await?;
        if results
            .iter()
            .any(|result| result.status != Verdict::Failed)
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A time or a random id may be another in the next run, however steady it has been so far.
fn has_fleeting_value(check: &Check) -> bool {
    static DATE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\d{4}-\d\d-\d\d").expect("the pattern is valid"));
    check.clone().comparisons_mut().iter().any(|comparison| {
        let text = json::plain_text(&comparison.value);
        DATE.is_match(&text) || !ids_in(&text).is_empty()
    })
}

async fn judge(checks: &[Check], world: &World) -> Result<Vec<AssertionResult>> {
    let unnamed = |check: &Check| Assertion {
        id: String::new(),
        gate: true,
        weight: None,
        check: check.clone(),
    };
    let list = Vec::from_iter(checks.iter().map(unnamed));
    world
        .read_last(move |view| assertions::judge_all(&list, view, &[], &mut Ledger::default()))
        .await
}

/// A count gets the limit that the good worlds keep to, and a value that was left open, theirs.
fn fitted(
    mut check: Check,
    good: &[&AssertionResult],
    bad: &AssertionResult,
    bound: Bound,
) -> Option<Check> {
    if let Check::StateValue { test, .. } = &mut check
        && test.comparison.value.is_null()
    {
        let value = &good.first()?.actual;
        let separates = !value.is_null()
            && bad.actual != *value
            && good.iter().all(|result| result.actual == *value);
        test.comparison.value = value.clone();
        return separates.then_some(check);
    }
    if matches!(check, Check::StateValue { .. }) {
        let separates = bad.status == Verdict::Failed
            && good.iter().all(|result| result.status == Verdict::Passed);
        return separates.then_some(check);
    }
    let counts = || good.iter().filter_map(|result| result.actual.as_u64());
    let (least, most, found) = (counts().min()?, counts().max()?, bad.actual.as_u64()?);
    if (least..=most).contains(&found) {
        return None;
    }
    **check.comparisons_mut().last_mut()? = if bound == Bound::Exact && least == most {
        Comparison::new(Operator::Equals, most)
    } else if found > most {
        Comparison::new(Operator::LessThanOrEqual, most)
    } else {
        Comparison::new(Operator::GreaterThanOrEqual, least)
    };
    Some(check)
}

/// The plainest first.
fn candidates(found: &Deviation<'_>) -> Vec<Check> {
    let row = found.row;
    let writer = Some(if row.by_subscriber {
        Writer::Subscriber
    } else {
        Writer::Agent
    });
    let mut checks = Vec::new();
    if let Some(place) = &found.gap.place {
        let comparisons = value_comparisons(found, place).into_iter().flatten();
        checks.extend(comparisons.map(|comparison| Check::StateValue {
            package_id: row.table.package_id.clone(),
            namespace: row.table.namespace.clone(),
            row_id: row.row_id.clone(),
            test: FieldTest {
                path: place.path(),
                comparison,
            },
        }));
    }
    if row.is_new {
        checks.push(row_count(row, writer, None));
    }
    let own_place = found
        .gap
        .place
        .iter()
        .filter_map(|place| row.last().get_key_value(place));
    let others = row
        .last()
        .iter()
        .filter(|(place, _)| row.is_new && !place.is_serial() && !place.is_bookkeeping());
    let (worded, plain): (Vec<_>, Vec<_>) = own_place
        .chain(others)
        .take(MAX_FIELDS)
        .partition(|(place, value)| is_worded(place, value));
    let count_with = |(place, value)| row_count(row, writer, Some(having(place, value)));
    checks.extend(plain.into_iter().map(count_with));
    checks.push(row_count(row, writer, None));
    checks.push(row_count(row, None, None));
    checks.extend(worded.into_iter().map(count_with));

    let cause = found.cause();
    let filter = CallFilter {
        idempotency: Some(vec![Idempotency::NotRequested, Idempotency::Recorded]),
        outcomes: Some(vec![Status::Ok]),
        ..CallFilter::default()
    };
    checks.push(Check::OperationCount {
        operation: cause.operation.clone(),
        comparison: any_count(),
        filter,
    });
    checks.push(Check::WriteCount {
        text: row.row_id.clone(),
        place: TextPlace::Value,
        operation: Some(cause.operation.clone()),
        comparison: any_count(),
    });
    checks
}

/// For one field of a starting row.
fn value_comparisons(found: &Deviation<'_>, place: &Place) -> Vec<Option<Comparison>> {
    let (row, gap) = (found.row, &found.gap);
    let start = row.first().get(place);
    let with = |operator, value: Option<&Value>| Some(Comparison::new(operator, value?.clone()));
    match gap.kind {
        _ if row.is_new => Vec::new(),
        GapKind::Overwritten => vec![with(Operator::Contains, start)],
        _ if place.item.is_some() => vec![
            Some(having(place, &Value::Null).comparison),
            with(Operator::Equals, Some(&Value::Null)),
        ],
        _ if gap
            .expected
            .as_ref()
            .is_some_and(|value| is_worded(place, value)) =>
        {
            Vec::new()
        }
        GapKind::Missing | GapKind::Extra => vec![with(Operator::Equals, gap.expected.as_ref())],
        GapKind::Twice | GapKind::Wrong => {
            // An agent that stops early leaves a number between its start and its right end.
            let numbers = [start, gap.expected.as_ref()]
                .into_iter()
                .flatten()
                .filter(|value| value.is_number());
            let by_size = |one: &&Value, other: &&Value| {
                one.as_f64()
                    .partial_cmp(&other.as_f64())
                    .unwrap_or(Ordering::Equal)
            };
            vec![
                with(
                    Operator::GreaterThanOrEqual,
                    numbers.clone().min_by(by_size),
                ),
                with(Operator::LessThanOrEqual, numbers.max_by(by_size)),
                with(Operator::NotEquals, gap.found.as_ref()),
            ]
        }
    }
}

fn is_worded(place: &Place, value: &Value) -> bool {
    value
        .as_str()
        .is_some_and(|text| is_wording(place.name(), text))
}

fn having(place: &Place, value: &Value) -> FieldTest {
    let comparison = match &place.item {
        Some(item) => Comparison::new(
            Operator::Contains,
            json::parse(item.as_bytes()).unwrap_or_default(),
        ),
        None => Comparison::new(Operator::Equals, value.clone()),
    };
    FieldTest {
        path: place.path(),
        comparison,
    }
}

fn row_count(row: &RowHistory, written_by: Option<Writer>, test: Option<FieldTest>) -> Check {
    Check::StateCount {
        package_id: row.table.package_id.clone(),
        namespace: row.table.namespace.clone(),
        partial: None,
        having: Vec::from_iter(test),
        written_by,
        comparison: any_count(),
    }
}

fn any_count() -> Comparison {
    Comparison::new(Operator::GreaterThanOrEqual, 0)
}
