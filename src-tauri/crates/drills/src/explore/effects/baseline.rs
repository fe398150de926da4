//! The effects of the clean runs, with what varies among them, and an attempt's beside those.

use std::{
    collections::{BTreeMap, HashMap, VecDeque},
    sync::Arc,
};

use super::{
    Cause, Effects, Gap, GapKind, Place, RowHistory, Table,
    likeness::{Likeness, Varying},
};
use crate::compare::sameness::Sides;

/// A new row is tried against this many of the clean run's. Like runs make theirs in like order,
/// and all against all would not do for a bulk write.
const MAX_CANDIDATES: usize = 200;

#[derive(Default)]
pub(in crate::explore) struct Baseline {
    runs: Vec<Arc<Effects>>,
    varying: Varying,
    pub has_varied: bool,
}

pub(in crate::explore) struct Deviation<'a> {
    /// The attempt's, or for what is missing, a clean run's.
    pub row: &'a RowHistory,
    pub gap: Gap,
    /// The attempt and the clean run both wrote the row.
    pub is_shared: bool,
}

/// Each list has the agent's own writes first, by their order.
#[derive(Default)]
pub(in crate::explore) struct Deviations<'a> {
    /// What no clean run did.
    pub harm: Vec<Deviation<'a>>,
    /// What every clean run did.
    pub missing: Vec<Deviation<'a>>,
}

impl Deviation<'_> {
    pub fn cause(&self) -> &Cause {
        self.row.cause_at(self.gap.place.as_ref())
    }

    /// The same for like deviations of different attempts.
    pub fn key(&self) -> String {
        let RowHistory {
            table,
            row_id,
            is_new,
            ..
        } = self.row;
        if *is_new {
            format!("{table} new")
        } else {
            format!("{table} row {row_id}")
        }
    }
}

impl<'a> Deviations<'a> {
    pub fn is_empty(&self) -> bool {
        self.harm.is_empty() && self.missing.is_empty()
    }

    fn add(&mut self, own: &'a RowHistory, clean: &'a RowHistory, gaps: Vec<Gap>) {
        let is_shared = !std::ptr::eq(own, clean);
        for gap in gaps {
            if gap.kind == GapKind::Missing {
                self.missing.push(Deviation {
                    row: clean,
                    gap,
                    is_shared,
                });
            } else {
                self.harm.push(Deviation {
                    row: own,
                    gap,
                    is_shared,
                });
            }
        }
    }
}

impl Baseline {
    pub fn add(&mut self, run: Arc<Effects>) {
        if let Some(first) = self.runs.first() {
            let deviations = self.beside(&run, first);
            self.has_varied |= !deviations.is_empty();
            self.varying.extend(varying_fields(&deviations));
        }
        self.runs.push(run);
    }

    pub fn deviations<'a>(&'a self, attempt: &'a Effects) -> Deviations<'a> {
        let mut each = self.runs.iter().map(|clean| self.beside(attempt, clean));
        let mut common = each.next().unwrap_or_default();
        for other in each {
            keep_shared(&mut common.harm, &other.harm);
            keep_shared(&mut common.missing, &other.missing);
        }
        for list in [&mut common.harm, &mut common.missing] {
            // A new row says more than the counter that it moved.
            list.sort_by_key(|found| {
                (
                    found.cause().seq,
                    found.row.by_subscriber,
                    !found.row.is_new,
                )
            });
        }
        common
    }

    fn beside<'a>(&self, attempt: &'a Effects, clean: &'a Effects) -> Deviations<'a> {
        let likeness = Likeness {
            sides: Sides {
                a: attempt,
                b: clean,
            },
            varying: &self.varying,
        };
        let mut deviations = Deviations::default();
        compare_starting_rows(&likeness, attempt, clean, &mut deviations);

        let mut new_rows: BTreeMap<&Table, [Vec<&RowHistory>; 2]> = BTreeMap::new();
        for (side, effects) in [attempt, clean].into_iter().enumerate() {
            for row in effects.rows.iter().filter(|row| row.is_new) {
                new_rows.entry(&row.table).or_default()[side].push(row);
            }
        }
        for [own, clean] in new_rows.into_values() {
            compare_new_rows(&likeness, own, &clean, &mut deviations);
        }
        deviations
    }
}

fn compare_starting_rows<'a>(
    likeness: &Likeness<'_>,
    attempt: &'a Effects,
    clean: &'a Effects,
    deviations: &mut Deviations<'a>,
) {
    let starting = |effects: &'a Effects| effects.rows.iter().filter(|row| !row.is_new);
    let mut unmatched =
        BTreeMap::from_iter(starting(clean).map(|row| ((&row.table, &row.row_id), row)));
    for own in starting(attempt) {
        match unmatched.remove(&(&own.table, &own.row_id)) {
            Some(clean) => deviations.add(own, clean, likeness.gaps(own, clean)),
            None => deviations.add(own, own, likeness.gaps(own, &own.untouched())),
        }
    }
    for clean in unmatched.into_values() {
        deviations.add(clean, clean, likeness.gaps(&clean.untouched(), clean));
    }
}

fn compare_new_rows<'a>(
    likeness: &Likeness<'_>,
    own: Vec<&'a RowHistory>,
    clean: &[&'a RowHistory],
    deviations: &mut Deviations<'a>,
) {
    let (mut own, repeats) = split_off_repeats(own, clean);
    for row in repeats {
        deviations.add(row, row, vec![Gap::of_row(GapKind::Twice)]);
    }

    let mut unmatched = VecDeque::from_iter(clean.iter().copied());
    let is_alike: fn(&[Gap]) -> bool = <[Gap]>::is_empty;
    let is_unfinished: fn(&[Gap]) -> bool =
        |gaps| gaps.iter().all(|gap| gap.kind == GapKind::Missing);
    for fits in [is_alike, is_unfinished] {
        own.retain(|row| {
            let candidates = unmatched.iter().take(MAX_CANDIDATES).enumerate();
            let mut compared =
                candidates.map(|(position, other)| (position, likeness.gaps(row, other)));
            let Some((position, gaps)) = compared.find(|(_, gaps)| fits(gaps)) else {
                return true;
            };
            if let Some(other) = unmatched.remove(position) {
                deviations.add(row, other, gaps);
            }
            false
        });
    }

    for row in own {
        let mut originals = clean.iter().take(MAX_CANDIDATES);
        if originals.any(|other| is_unfinished(&likeness.gaps(row, other))) {
            deviations.add(row, row, vec![Gap::of_row(GapKind::Twice)]);
        } else if let Some(other) = take_nearest(likeness, row, &mut unmatched) {
            deviations.add(row, other, likeness.gaps(row, other));
        } else {
            deviations.add(row, row, vec![Gap::of_row(GapKind::Extra)]);
        }
    }
    for other in unmatched {
        deviations.add(other, other, vec![Gap::of_row(GapKind::Missing)]);
    }
}

/// The row that `row` is a wrong version of: one that the same operation made.
fn take_nearest<'a>(
    likeness: &Likeness<'_>,
    row: &RowHistory,
    unmatched: &mut VecDeque<&'a RowHistory>,
) -> Option<&'a RowHistory> {
    let candidates = unmatched.iter().take(MAX_CANDIDATES).enumerate();
    let (position, _) = candidates
        .filter(|(_, other)| other.causes[0].operation == row.causes[0].operation)
        .min_by_key(|(_, other)| likeness.gaps(row, other).len())?;
    unmatched.remove(position)
}

/// Rows that differ only in their words are all alike. So a row from a call that was made again,
/// word for word, could pass for another that the attempt never made.
fn split_off_repeats<'a>(
    own: Vec<&'a RowHistory>,
    clean: &[&RowHistory],
) -> (Vec<&'a RowHistory>, Vec<&'a RowHistory>) {
    let allowed = times_asked(clean).into_iter().max().unwrap_or(usize::MAX);
    let mut times = times_asked(&own).into_iter();
    own.into_iter()
        .partition(|_| times.next().is_some_and(|times| times <= allowed))
}

/// For each row, how many calls with the very same arguments had made such rows by then.
fn times_asked(rows: &[&RowHistory]) -> Vec<usize> {
    let mut calls: HashMap<String, usize> = HashMap::new();
    let mut by_seq: HashMap<u64, usize> = HashMap::new();
    let times = rows.iter().map(|row| {
        let Cause {
            seq,
            operation,
            arguments,
            ..
        } = &*row.causes[0];
        *by_seq.entry(*seq).or_insert_with(|| {
            let count = calls.entry(format!("{operation} {arguments}")).or_default();
            *count += 1;
            *count
        })
    });
    times.collect()
}

/// Keeps as many of each kind as `other` has too.
fn keep_shared(list: &mut Vec<Deviation<'_>>, other: &[Deviation<'_>]) {
    let key = |found: &Deviation<'_>| (found.key(), found.gap.place.clone());
    let mut left: HashMap<(String, Option<Place>), usize> = HashMap::new();
    for found in other {
        *left.entry(key(found)).or_default() += 1;
    }
    list.retain(|found| match left.get_mut(&key(found)) {
        Some(count @ 1..) => {
            *count -= 1;
            true
        }
        _ => false,
    });
}

/// Where two clean runs both wrote, each its own value. The empty path stands for a row's id.
fn varying_fields(deviations: &Deviations<'_>) -> Varying {
    let field = |found: &Deviation<'_>| {
        let path = found.gap.place.as_ref().map(Place::path_text);
        (found.row.table.clone(), path.unwrap_or_default())
    };
    let is_item = |found: &&Deviation<'_>| {
        found
            .gap
            .place
            .as_ref()
            .is_some_and(|place| place.item.is_some())
    };
    let lists_that_lack = Varying::from_iter(deviations.missing.iter().filter(is_item).map(field));
    let differing = deviations.harm.iter().filter(|found| {
        found.gap.kind == GapKind::Wrong
            || (is_item(found) && lists_that_lack.contains(&field(found)))
    });
    differing.map(field).collect()
}
