//! Picks a typical trial of each run, and finds how the two differ beyond what always varies.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap, HashSet},
};

use firedrill_model::Result;
use firedrill_world::RowChange;

use super::{
    attempts,
    sameness::Sides,
    trace::Trace,
    types::{Difference, RowDifference, Step},
};
use crate::results::{DrillResult, Trial, Verdict};

/// The largest group of trials with one verdict and one set of calls.
pub(super) fn alike_trials(drill: &DrillResult, verdict: Option<Verdict>) -> Vec<&Trial> {
    let mut groups: BTreeMap<(Verdict, &Option<String>), Vec<&Trial>> = BTreeMap::new();
    for trial in &drill.trials {
        if verdict.is_none_or(|wanted| trial.last.verdict == wanted) {
            let key = (trial.last.verdict, &trial.last.result.calls_hash);
            groups.entry(key).or_default().push(trial);
        }
    }
    let largest = groups
        .into_values()
        .max_by_key(|group| (group.len(), Reverse(group[0].trial)));
    largest.unwrap_or_default()
}

/// With one seed, the two worlds draw the same ids.
pub(super) fn put_shared_seed_first(a: &mut [&Trial], b: &mut [&Trial]) {
    let in_b: HashMap<u64, usize> = b
        .iter()
        .enumerate()
        .map(|(index, trial)| (trial.seed.0, index))
        .collect();
    if let Some(index) = a.iter().position(|trial| in_b.contains_key(&trial.seed.0)) {
        b.swap(0, in_b[&a[index].seed.0]);
        a.swap(0, index);
    }
}

#[derive(Default)]
pub(super) struct Parting {
    pub first_difference: Option<Step>,
    pub rows: Vec<RowDifference>,
}

/// Of the first trial in each list. The second shows what varies within its run.
pub(super) fn parting(a: &[&Trial], b: &[&Trial]) -> Result<Parting> {
    let (Some(a), Some(b)) = (Typical::read(a)?, Typical::read(b)?) else {
        return Ok(Parting::default());
    };
    let sides = Sides {
        a: &a.trace,
        b: &b.trace,
    };
    let varies_in_both = |of_a: &Subject, of_b: &Subject, found: &Difference| {
        a.varies(of_a, found) && b.varies(of_b, found)
    };

    let all_steps = attempts::steps(&sides);
    let mut steps = all_steps.clone();
    for step in &mut steps {
        if let Some((of_a, of_b)) = step.a.as_ref().zip(step.b.as_ref()) {
            let (of_a, of_b) = (Subject::Call(of_a.seq), Subject::Call(of_b.seq));
            step.differences
                .retain(|found| !varies_in_both(&of_a, &of_b, found));
        }
    }
    let all_rows = attempts::rows(&sides);
    let mut rows = all_rows.clone();
    rows.retain_mut(|row| match row.a.as_ref().zip(row.b.as_ref()) {
        Some((of_a, of_b)) if !row.differences.is_empty() => {
            let (of_a, of_b) = (Subject::of_row(of_a), Subject::of_row(of_b));
            row.differences
                .retain(|found| !varies_in_both(&of_a, &of_b, found));
            !row.differences.is_empty()
        }
        _ => true,
    });

    // If nothing else tells a pass from a failure, the cause is in what varies.
    let has_nothing = rows.is_empty() && steps.iter().all(Step::is_same);
    if has_nothing && a.trace.attempt.verdict != b.trace.attempt.verdict {
        (steps, rows) = (all_steps, all_rows);
    }
    Ok(Parting {
        first_difference: steps.into_iter().find(|step| !step.is_same()),
        rows,
    })
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Subject {
    /// By its `seq`.
    Call(u64),
    Row(String),
}

impl Subject {
    fn of_row(change: &RowChange) -> Self {
        Self::Row(format!(
            "{}.{} {}",
            change.package_id, change.namespace, change.row_id
        ))
    }
}

struct Typical {
    trace: Trace,
    /// The paths at which another trial of its kind differs from it.
    varying: HashMap<Subject, HashSet<String>>,
}

impl Typical {
    fn read(alike: &[&Trial]) -> Result<Option<Self>> {
        let Some(first) = alike.first() else {
            return Ok(None);
        };
        let trace = Trace::read(&first.last.report_directory)?;
        let mut varying = HashMap::new();
        if let Some(second) = alike.get(1) {
            let other = Trace::read(&second.last.report_directory)?;
            let sides = Sides {
                a: &trace,
                b: &other,
            };
            let paths = |differences: Vec<Difference>| {
                differences.into_iter().map(|found| found.path).collect()
            };
            for step in attempts::steps(&sides) {
                varying.extend(
                    step.a
                        .map(|call| (Subject::Call(call.seq), paths(step.differences))),
                );
            }
            for row in attempts::rows(&sides) {
                varying.extend(
                    row.a
                        .map(|change| (Subject::of_row(&change), paths(row.differences))),
                );
            }
        }
        Ok(Some(Self { trace, varying }))
    }

    fn varies(&self, subject: &Subject, found: &Difference) -> bool {
        self.varying
            .get(subject)
            .is_some_and(|paths| paths.contains(&found.path))
    }
}
