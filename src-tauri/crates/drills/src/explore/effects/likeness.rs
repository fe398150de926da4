//! How one row, as an attempt left it, differs from that row in a clean run. Generated ids, times,
//! wording and bookkeeping are not differences.

use std::collections::{BTreeSet, HashSet};

use firedrill_model::json;
use serde_json::Value;

use super::{Effects, Leaves, Place, RowHistory, Table, is_wording};
use crate::{
    carried_text::addresses_in,
    compare::sameness::{Origin, Sides},
};

/// The fields in which clean runs differ from one another.
pub(super) type Varying = HashSet<(Table, String)>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::explore) enum GapKind {
    /// The clean run has nothing of the kind.
    Extra,
    Twice,
    /// The clean run wrote another value there.
    Wrong,
    /// A text that the clean run added to is gone.
    Overwritten,
    Missing,
}

#[derive(Debug, Clone)]
pub(in crate::explore) struct Gap {
    pub kind: GapKind,
    /// `None` for the row as a whole.
    pub place: Option<Place>,
    pub found: Option<Value>,
    pub expected: Option<Value>,
}

impl Gap {
    pub(super) fn of_row(kind: GapKind) -> Self {
        Self {
            kind,
            place: None,
            found: None,
            expected: None,
        }
    }
}

/// `a` is the attempt, and `b` the clean run.
pub(super) struct Likeness<'a> {
    pub sides: Sides<'a, Effects>,
    pub varying: &'a Varying,
}

impl Likeness<'_> {
    pub fn gaps(&self, own: &RowHistory, clean: &RowHistory) -> Vec<Gap> {
        match (own.is_deleted, clean.is_deleted) {
            (true, true) => return Vec::new(),
            (true, false) => return vec![Gap::of_row(GapKind::Extra)],
            (false, true) => return vec![Gap::of_row(GapKind::Missing)],
            (false, false) => {}
        }
        let was_asked_alike = own.is_new && self.was_asked_alike(own, clean);
        let mut gaps = Vec::new();
        for place in places_of(own.last(), clean.last()) {
            let (found, expected) = (own.last().get(place), clean.last().get(place));
            if place.is_bookkeeping() || self.is_same(place, found, expected) {
                continue;
            }
            let (own, clean) = (Trail::of(own, place), Trail::of(clean, place));
            if let Some(kind) = self.gap_kind(place, &own, &clean, was_asked_alike) {
                gaps.push(Gap {
                    kind,
                    place: Some(place.clone()),
                    found: found.cloned(),
                    expected: expected.cloned(),
                });
            }
        }
        // The agent chose the id, and so which row this is.
        if own.row_id != clean.row_id
            && own.causes[0].names(&own.row_id)
            && !self.is_id_free(own, clean)
        {
            gaps.push(Gap::of_row(GapKind::Wrong));
        }
        gaps
    }

    fn is_id_free(&self, own: &RowHistory, clean: &RowHistory) -> bool {
        self.varying.contains(&(own.table.clone(), String::new()))
            || self.sides.is_same(
                "",
                &own.row_id.as_str().into(),
                &clean.row_id.as_str().into(),
            )
    }

    fn gap_kind(
        &self,
        place: &Place,
        own: &Trail<'_>,
        clean: &Trail<'_>,
        was_asked_alike: bool,
    ) -> Option<GapKind> {
        let is_varying = self
            .varying
            .contains(&(own.row.table.clone(), place.path_text()));
        if is_varying && place.item.is_some() {
            return None;
        }
        if is_varying || own.is_wording(place) || clean.is_wording(place) {
            return wording_gap(own, clean);
        }
        let is_tool_s_own = place.is_serial() && !own.was_named() && !clean.was_named();
        if own.row.is_new && !own.has_changed() && !clean.has_changed() {
            // What a Tool makes of the same request is not the agent's doing.
            return (!was_asked_alike && !is_tool_s_own).then_some(GapKind::Wrong);
        }
        if is_tool_s_own && own.has_changed() && clean.has_changed() {
            return None;
        }
        if clean
            .values
            .iter()
            .any(|passed| self.is_same(place, own.end(), *passed))
        {
            return Some(GapKind::Missing);
        }
        if !clean.has_changed() {
            return Some(GapKind::Extra);
        }
        match own.moves().zip(clean.moves()) {
            // A number that the agent sets is no sum of steps.
            Some((own_moves, clean_moves)) if !own.was_named() => {
                number_gap(&own_moves, clean_moves)
            }
            _ => Some(GapKind::Wrong),
        }
    }

    /// Whether the calls that made two rows differ in nothing that matters.
    pub fn was_asked_alike(&self, own: &RowHistory, clean: &RowHistory) -> bool {
        let (own, clean) = (&own.causes[0], &clean.causes[0]);
        let (own_leaves, clean_leaves) = (&own.argument_leaves, &clean.argument_leaves);
        own.operation == clean.operation
            && places_of(own_leaves, clean_leaves)
                .into_iter()
                .all(|place| {
                    let (found, expected) = (own_leaves.get(place), clean_leaves.get(place));
                    is_wording_at(place, found)
                        || is_wording_at(place, expected)
                        || self.is_same(place, found, expected)
                })
    }

    fn is_same(&self, place: &Place, found: Option<&Value>, expected: Option<&Value>) -> bool {
        let (Some(found), Some(expected)) = (found, expected) else {
            return found.is_none() && expected.is_none();
        };
        if found == expected {
            return true;
        }
        let addresses = |value: &Value| addresses_in(value.as_str()?);
        if let Some(own) = addresses(found) {
            return addresses(expected) == Some(own) || self.sides.is_same("", found, expected);
        }
        let made_in_attempt = self.sides.a.made_row(&json::plain_text(found));
        let are_both_new = made_in_attempt.is_some()
            && made_in_attempt == self.sides.b.made_row(&json::plain_text(expected));
        (are_both_new && place.is_serial()) || self.sides.is_same(place.name(), found, expected)
    }
}

fn places_of<'a>(one: &'a Leaves, other: &'a Leaves) -> BTreeSet<&'a Place> {
    one.keys().chain(other.keys()).collect()
}

fn is_wording_at(place: &Place, value: Option<&Value>) -> bool {
    value
        .and_then(Value::as_str)
        .is_some_and(|text| is_wording(place.name(), text))
}

/// The values that one place of a row has had.
struct Trail<'a> {
    row: &'a RowHistory,
    values: Vec<Option<&'a Value>>,
}

impl<'a> Trail<'a> {
    fn of(row: &'a RowHistory, place: &Place) -> Self {
        let mut values = Vec::from_iter(row.versions.iter().map(|version| version.get(place)));
        values.dedup();
        Self { row, values }
    }

    fn end(&self) -> Option<&'a Value> {
        self.values[self.values.len() - 1]
    }

    fn has_changed(&self) -> bool {
        self.values[0] != self.end()
    }

    fn is_wording(&self, place: &Place) -> bool {
        self.values.iter().any(|value| is_wording_at(place, *value))
    }

    /// Whether the agent gave the last value as an argument.
    fn was_named(&self) -> bool {
        let text = self.end().map(json::plain_text);
        text.is_some_and(|text| self.row.causes.iter().any(|cause| cause.names(&text)))
    }

    fn texts(&self) -> Vec<&'a str> {
        let text = |value: &Option<&'a Value>| value.and_then(Value::as_str).unwrap_or_default();
        self.values.iter().map(text).collect()
    }

    fn keeps_its_start(&self) -> bool {
        let texts = self.texts();
        texts[texts.len() - 1].contains(texts[0])
    }

    /// How often a text was added to.
    fn additions(&self) -> usize {
        self.texts()
            .windows(2)
            .filter(|pair| pair[1].len() > pair[0].len() && pair[1].contains(pair[0]))
            .count()
    }

    /// By how much a number moved each time, less the moves that were taken back. Money is often a
    /// number in a text.
    fn moves(&self) -> Option<Vec<f64>> {
        let number = |value: &Option<&Value>| {
            value.map_or(Some(0.0), |value| json::plain_text(value).parse().ok())
        };
        let numbers: Vec<f64> = self.values.iter().map(number).collect::<Option<_>>()?;
        let mut moves = Vec::new();
        for pair in numbers.windows(2) {
            let by = pair[1] - pair[0];
            if !take(&mut moves, -by) {
                moves.push(by);
            }
        }
        Some(moves)
    }
}

/// Whether `moves` had it.
fn take(moves: &mut Vec<f64>, by: f64) -> bool {
    let position = moves.iter().position(|own| (own - by).abs() < 1e-6);
    position
        .map(|position| moves.swap_remove(position))
        .is_some()
}

/// The words do not matter. Whether there was a write, and what it did to the old text, does.
fn wording_gap(own: &Trail<'_>, clean: &Trail<'_>) -> Option<GapKind> {
    match (own.has_changed(), clean.has_changed()) {
        (false, false) => None,
        (true, false) => Some(GapKind::Extra),
        (false, true) => Some(GapKind::Missing),
        (true, true) if clean.additions() == 0 || !clean.keeps_its_start() => None,
        (true, true) if !own.keeps_its_start() => Some(GapKind::Overwritten),
        (true, true) if own.additions() > clean.additions() => Some(GapKind::Twice),
        (true, true) => (own.additions() < clean.additions()).then_some(GapKind::Missing),
    }
}

/// A balance after some of the clean run's payments is a value that the clean run never had.
fn number_gap(own: &[f64], clean: Vec<f64>) -> Option<GapKind> {
    let mut unmatched = clean.clone();
    for by in own {
        if !take(&mut unmatched, *by) {
            let is_repeat = take(&mut clean.clone(), *by);
            return Some(if is_repeat {
                GapKind::Twice
            } else {
                GapKind::Wrong
            });
        }
    }
    (!unmatched.is_empty()).then_some(GapKind::Missing)
}
