//! Checks a candidate against the part of a query that its plan leaves open.

use std::collections::HashSet;

use serde_json::Value;

use super::{
    parse::{Condition, Query, Term, Test},
    plan::{self, Plan},
};
use crate::rows::{Direction, IndexEntry, Space, keys};

/// Parsing a row and cutting it into words costs about as much as gathering this many entries.
const ENTRIES_PER_ROW: usize = 50;

pub struct Filter<'a> {
    space: Space<'a>,
    conditions: Vec<&'a Condition>,
    word_keys: Vec<&'a [u8]>,
    prefixes: Vec<PrefixTest<'a>>,
}

impl<'a> Filter<'a> {
    pub fn new(space: Space<'a>, query: &'a Query, plan: &Plan) -> Self {
        let mut filter = Self {
            space,
            conditions: Vec::new(),
            word_keys: Vec::new(),
            prefixes: Vec::new(),
        };
        for (position, condition) in query.conditions.iter().enumerate() {
            if !plan.met_conditions.contains(&position) {
                filter.conditions.push(condition);
            }
        }
        for (position, term) in query.terms.iter().enumerate() {
            if plan.met_term == Some(position) {
                continue;
            }
            if term.is_prefix {
                filter.prefixes.push(PrefixTest::new(space, term));
            } else {
                filter.word_keys.push(&term.key);
            }
        }
        filter
    }

    /// Words come first, since they need no row to be parsed.
    pub fn accepts(&mut self, row_id: &str) -> bool {
        let space = self.space;
        let has_word = |key: &&[u8]| space.has_entry(IndexEntry { key, row_id });
        let has_words = self.word_keys.iter().all(has_word)
            && self.prefixes.iter_mut().all(|test| test.holds(row_id));
        if !has_words || self.conditions.is_empty() {
            return has_words;
        }
        let row = parse_row(space, row_id);
        self.conditions
            .iter()
            .all(|condition| holds(condition, row_id, &row))
    }
}

/// Whether a row has a word with a prefix. A page of a common prefix needs few rows, so rows are
/// read one by one until that has cost as much as gathering every match from the index would.
struct PrefixTest<'a> {
    space: Space<'a>,
    term: &'a Term,
    rows_to_read: usize,
    matches: Option<HashSet<&'a str>>,
}

impl<'a> PrefixTest<'a> {
    fn new(space: Space<'a>, term: &'a Term) -> Self {
        Self {
            space,
            term,
            rows_to_read: space.estimate_entries(&plan::range_of(term)) / ENTRIES_PER_ROW,
            matches: None,
        }
    }

    fn holds(&mut self, row_id: &str) -> bool {
        let Self { space, term, .. } = *self;
        if self.rows_to_read > 0 {
            self.rows_to_read -= 1;
            let mut is_found = false;
            let row = parse_row(space, row_id);
            space.indexing().each_word_key(row_id, &row, &mut |key| {
                is_found |= key.starts_with(&term.key);
            });
            return is_found;
        }
        let matches = self.matches.get_or_insert_with(|| {
            let entries = space.entries(&plan::range_of(term), Direction::Forward);
            entries.map(|entry| entry.row_id).collect()
        });
        matches.contains(row_id)
    }
}

pub fn parse_row(space: Space<'_>, row_id: &str) -> Value {
    let parsed = space
        .get(row_id)
        .and_then(|row| serde_json::from_str(row).ok());
    parsed.unwrap_or_default()
}

fn holds(condition: &Condition, row_id: &str, row: &Value) -> bool {
    let values = condition.field.values(row_id, row);
    let mut keys = values.iter().map(|value| keys::value_key(value));
    match &condition.test {
        Test::OneOf(wanted) => keys.any(|key| wanted.binary_search(&key).is_ok()),
        Test::NoneOf(unwanted) => keys.all(|key| unwanted.binary_search(&key).is_err()),
        Test::Between { from, to } => keys.any(|key| *from <= key && key < *to),
        Test::Contains(part) => values
            .iter()
            .filter_map(|value| value.as_str())
            .any(|text| text.contains(part)),
    }
}
