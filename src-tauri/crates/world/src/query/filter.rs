//! Checks a candidate against the part of a query that its plan leaves open.

use std::collections::HashSet;

use serde_json::Value;

use super::{
    parse::{Condition, Query, Test},
    plan::{self, Plan},
};
use crate::rows::{Direction, IndexEntry, Space, keys};

pub struct Filter<'a> {
    space: Space<'a>,
    conditions: Vec<&'a Condition>,
    word_keys: Vec<&'a [u8]>,
    /// For each prefix, the rows with a word that starts so.
    prefix_matches: Vec<HashSet<&'a str>>,
}

impl<'a> Filter<'a> {
    pub fn new(space: Space<'a>, query: &'a Query, plan: &Plan) -> Self {
        let mut filter = Self {
            space,
            conditions: Vec::new(),
            word_keys: Vec::new(),
            prefix_matches: Vec::new(),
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
                let entries = space.entries(&plan::range_of(term), Direction::Forward);
                filter
                    .prefix_matches
                    .push(entries.map(|entry| entry.row_id).collect());
            } else {
                filter.word_keys.push(&term.key);
            }
        }
        filter
    }

    /// Words come first, since they need no row to be parsed.
    pub fn accepts(&self, row_id: &str) -> bool {
        let has_words = self.prefix_matches.iter().all(|rows| rows.contains(row_id))
            && self
                .word_keys
                .iter()
                .all(|key| self.space.has_entry(IndexEntry { key, row_id }));
        if !has_words || self.conditions.is_empty() {
            return has_words;
        }
        let row = parse_row(self.space, row_id);
        self.conditions
            .iter()
            .all(|condition| holds(condition, row_id, &row))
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
