//! Carries out a query by its cheapest plan.

use std::collections::HashSet;

use firedrill_model::shorten;
use itertools::{Either, Itertools};

use super::{
    filter::{Filter, parse_row},
    parse::{Position, Query, Start},
    plan::{self, Plan, Stretch},
};
use crate::rows::{
    Direction, IndexEntry, OwnedEntry, Space,
    keys::{self, Key},
};

pub struct Found<'a> {
    pub row_ids: Vec<&'a str>,
    /// The cursor for the next page, if a row follows.
    pub next: Option<String>,
    pub count: Option<usize>,
}

/// The error is a sentence for the Tool's author.
pub fn run<'a>(space: Space<'a>, query: &'a Query) -> Result<Found<'a>, String> {
    let of_row;
    let start = match &query.start {
        Start::First => None,
        Start::After(position) => Some(position),
        Start::AfterRow(row_id) if !query.order.is_empty() && space.get(row_id).is_none() => {
            return Err(format!(
                "There is no row `{}` to go on after.",
                shorten(row_id, 80)
            ));
        }
        Start::AfterRow(row_id) => {
            of_row = position_of(space, query, row_id);
            Some(&of_row)
        }
    };

    let plans = plan::all_plans(space, query);
    let mut found = Found {
        row_ids: Vec::new(),
        next: None,
        count: None,
    };
    if query.limit > 0 {
        found.row_ids = page_and_one_more(space, query, plan::best_for_page(&plans, query), start);
    }
    if found.row_ids.len() > query.limit {
        found.row_ids.pop();
        found.next = found
            .row_ids
            .last()
            .map(|last| position_of(space, query, last).to_cursor(&query.order));
    }
    if query.wants_count {
        found.count = Some(count(space, query, plan::best_for_count(&plans, query)));
    }
    Ok(found)
}

fn page_and_one_more<'a>(
    space: Space<'a>,
    query: &'a Query,
    plan: &Plan,
    start: Option<&Position>,
) -> Vec<&'a str> {
    let mut filter = Filter::new(space, query, plan);
    if plan.is_ordered {
        let matches = in_order(space, plan, start, query.direction).filter(|id| filter.accepts(id));
        return matches.skip(query.offset).take(query.limit + 1).collect();
    }

    let mut matches: Vec<(Key, &str)> = Vec::new();
    for row_id in distinct_candidates(space, plan).filter(|id| filter.accepts(id)) {
        let key = order_key(space, query, row_id);
        let follows = |start: &Position| {
            query
                .direction
                .comes_first(&(&start.order_key, start.row_id.as_str()), &(&key, row_id))
        };
        if start.is_none_or(follows) {
            matches.push((key, row_id));
        }
    }
    matches.sort_unstable();
    let ordered = query
        .direction
        .apply(matches.into_iter())
        .map(|(_, row_id)| row_id);
    ordered.skip(query.offset).take(query.limit + 1).collect()
}

fn count(space: Space<'_>, query: &Query, plan: &Plan) -> usize {
    if !plan.counts_by_itself(query) {
        return count_row_by_row(space, query, plan);
    }
    let Some(stretches) = &plan.stretches else {
        return space.count_rows();
    };
    if query.distinct.is_none() {
        return stretches
            .iter()
            .map(|stretch| space.count_entries(&stretch.range))
            .sum();
    }
    let values_of =
        |stretch| entries_after(space, stretch, None, Direction::Forward).map(|entry| entry.key);
    stretches.iter().map(values_of).kmerge().dedup().count()
}

fn count_row_by_row(space: Space<'_>, query: &Query, plan: &Plan) -> usize {
    let mut filter = Filter::new(space, query, plan);
    let matches = distinct_candidates(space, plan).filter(|id| filter.accepts(id));
    let Some(field) = &query.distinct else {
        return matches.count();
    };
    let mut seen = HashSet::new();
    for row_id in matches {
        let row = parse_row(space, row_id);
        seen.extend(
            field
                .values(row_id, &row)
                .iter()
                .map(|value| keys::value_key(value)),
        );
    }
    seen.len()
}

/// The candidates of an ordered plan that follow `start`.
fn in_order<'a>(
    space: Space<'a>,
    plan: &Plan,
    start: Option<&Position>,
    direction: Direction,
) -> impl Iterator<Item = &'a str> + use<'a> {
    let Some(stretches) = &plan.stretches else {
        let rows = space.rows_after(start.map(|start| start.row_id.as_str()), direction);
        return Either::Left(rows.map(|row| &**row.id));
    };
    let streams = stretches
        .iter()
        .map(|stretch| entries_after(space, stretch, start, direction));
    let merged = streams.kmerge_by(move |one, other| direction.comes_first(one, other));
    // A row that is in several stretches has the same place in each.
    Either::Right(merged.dedup().map(|entry| entry.row_id))
}

/// Their keys lack the stretch's prefix, which leaves the key of the query's order.
fn entries_after<'a>(
    space: Space<'a>,
    stretch: &Stretch,
    start: Option<&Position>,
    direction: Direction,
) -> impl Iterator<Item = IndexEntry<'a>> + use<'a> {
    let mut range = stretch.range.clone();
    if let Some(Position { order_key, row_id }) = start {
        let key = [&stretch.prefix[..], order_key].concat();
        match direction {
            // No id lies between `row_id` and this one.
            Direction::Forward => {
                range.from = range
                    .from
                    .max(OwnedEntry::new(&key, &format!("{row_id}\0")))
            }
            Direction::Backward => range.to = range.to.min(OwnedEntry::new(&key, row_id)),
        }
    }
    let prefix_length = stretch.prefix.len();
    let entries = space.entries(&range, direction);
    entries.map(move |entry| IndexEntry {
        key: &entry.key[prefix_length..],
        ..entry
    })
}

fn distinct_candidates<'a>(space: Space<'a>, plan: &Plan) -> impl Iterator<Item = &'a str> {
    let Some(stretches) = &plan.stretches else {
        return Either::Left(space.rows().map(|row| &**row.id));
    };
    let mut row_ids = Vec::new();
    for stretch in stretches {
        row_ids.extend(
            space
                .entries(&stretch.range, Direction::Forward)
                .map(|entry| entry.row_id),
        );
    }
    if plan.may_repeat {
        row_ids.sort_unstable();
        row_ids.dedup();
    }
    Either::Right(row_ids.into_iter())
}

fn position_of(space: Space<'_>, query: &Query, row_id: &str) -> Position {
    Position {
        order_key: order_key(space, query, row_id),
        row_id: row_id.into(),
    }
}

fn order_key(space: Space<'_>, query: &Query, row_id: &str) -> Key {
    if query.order.is_empty() {
        return Key::new();
    }
    let row = parse_row(space, row_id);
    query
        .order
        .iter()
        .flat_map(|field| keys::value_key(&field.values(row_id, &row)[0]))
        .collect()
}
