//! Says in plain words how an attempt's effects differ from the clean run's.

use std::{collections::HashSet, sync::LazyLock};

use firedrill_model::{
    Build,
    field_names::{singular, words},
    json, shorten,
};
use regex::Regex;
use serde_json::Value;

use super::effects::{Cause, Deviation, GapKind, Place, Table};
use crate::carried_text::{addresses_in, each_text};

const MAX_LISTED_ROWS: usize = 5;

/// A title such as "Refund a charge" or "Reply to a message".
static ORDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("^([A-Z][a-z]*[a-rt-z]) ((?:to |on |for )?)((?:an?|the) ([a-z ]{1,30}))$")
        .expect("the pattern is valid")
});

/// As it follows "the agent".
pub(super) fn harm(found: &Deviation<'_>, all: &[Deviation<'_>], build: &Build) -> String {
    let alike = all.iter().filter(|other| {
        other.gap.kind == GapKind::Twice && other.cause().arguments == found.cause().arguments
    });
    let calls = HashSet::<u64>::from_iter(alike.map(|other| other.cause().seq));
    let often = if calls.len() > 1 {
        format!("{} times too often", calls.len())
    } else {
        "twice".into()
    };
    let act = act(found.cause(), build, "calls");
    let (gap, row_id) = (&found.gap, row_name(&found.row.table, &found.row.row_id));
    let Some(place) = gap.place.as_ref().filter(|_| found.is_shared) else {
        return if gap.kind == GapKind::Twice {
            format!("{act} {often}")
        } else {
            format!("also {act}")
        };
    };
    let field = format!("`{}` of {row_id}", place.path_text());
    match (gap.kind, &place.item) {
        (GapKind::Twice, _) => format!("{act} {often}"),
        (GapKind::Overwritten, _) => format!("overwrites {field}, whose text is lost"),
        (_, Some(item)) if gap.found.is_none() => {
            format!("removes {} from {field}", shorten(item, 60))
        }
        (_, Some(item)) => format!("also adds {} to {field}", shorten(item, 60)),
        (_, None) => {
            let (now, clean) = (
                show(gap.found.as_ref(), gap.expected.as_ref()),
                show(gap.expected.as_ref(), gap.found.as_ref()),
            );
            format!("{act}, and {field} is then {now}, not {clean}")
        }
    }
}

/// As it follows "the agent never".
pub(super) fn undone(found: &Deviation<'_>, build: &Build) -> String {
    act(found.cause(), build, "completes")
}

/// What a call does, as it follows "the agent": by its operation's title where that is an order.
fn act(cause: &Cause, build: &Build, plain_verb: &str) -> String {
    let title = build
        .operation(&cause.operation)
        .and_then(|(_, operation)| operation.title.as_deref());
    let mut recipient = None;
    each_text(&cause.arguments, &mut |text| {
        recipient = recipient.take().or_else(|| addresses_in(text))
    });
    let ending = match (&cause.subject, recipient) {
        (Some((table, row_id)), _) => format!(" for {}", row_name(table, row_id)),
        (None, Some(addresses)) => format!(" ({})", shorten(&addresses.join(", "), 80)),
        (None, None) => String::new(),
    };
    let Some(order) = title.and_then(|title| ORDER.captures(title)) else {
        return format!("{plain_verb} {}{ending}", cause.operation);
    };
    let (verb, preposition) = (third_person(&order[1]), &order[2]);
    match &cause.subject {
        Some((table, row_id)) if words(&singular(&table.namespace)) == words(&order[4]) => {
            format!("{verb} {preposition}{}", row_name(table, row_id))
        }
        _ => format!("{verb} {preposition}{}{ending}", &order[3]),
    }
}

fn third_person(verb: &str) -> String {
    let verb = verb.to_lowercase();
    match verb.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if ["sh", "ch", "x", "z", "o"]
            .iter()
            .any(|end| verb.ends_with(end)) =>
        {
            format!("{verb}es")
        }
        _ => format!("{verb}s"),
    }
}

/// A sentence for each of the first few rows.
pub(super) fn rows(deviations: &[Deviation<'_>]) -> Vec<String> {
    let mut seen = HashSet::new();
    let firsts = deviations
        .iter()
        .filter(|found| seen.insert((&found.row.table, &found.row.row_id)));
    let mut lines = Vec::from_iter(firsts.map(row));
    lines.dedup();
    if lines.len() > MAX_LISTED_ROWS {
        let more = lines.split_off(MAX_LISTED_ROWS).len();
        lines.push(format!("And {more} more."));
    }
    lines
}

fn row(found: &Deviation<'_>) -> String {
    let (table, row_id) = (
        &found.row.table,
        row_name(&found.row.table, &found.row.row_id),
    );
    let (gap, by) = (&found.gap, &found.cause().operation);
    match (&gap.place, gap.kind, found.row.is_deleted) {
        (
            Some(
                place @ Place {
                    item: Some(item), ..
                },
            ),
            ..,
        ) if gap.found.is_none() || gap.expected.is_none() => {
            let (now, clean) = if gap.found.is_some() {
                ("has", "does not")
            } else {
                ("lacks", "has it")
            };
            format!(
                "In {table}, `{}` of {row_id} {now} {}; after a clean run it {clean}.",
                place.path_text(),
                shorten(item, 60)
            )
        }
        (Some(_), ..) => format!(
            "In {table}, {} is {}; after a clean run it is {}.",
            subject(found),
            show(gap.found.as_ref(), gap.expected.as_ref()),
            show(gap.expected.as_ref(), gap.found.as_ref())
        ),
        (None, GapKind::Missing, true) => {
            format!("{table} still has {row_id}, which {by} deletes in a clean run.")
        }
        (None, GapKind::Missing, false) => {
            format!("{table} lacks the row that {by} makes in a clean run.")
        }
        (None, _, true) => format!("{table} has lost {row_id}, by {by}."),
        (None, _, false) => format!("{table} has the extra row {row_id}, from {by}."),
    }
}

fn subject(found: &Deviation<'_>) -> String {
    let row_id = row_name(&found.row.table, &found.row.row_id);
    match &found.gap.place {
        Some(place) => match &place.item {
            Some(item) => format!(
                "the count of {} in `{}` of {row_id}",
                shorten(item, 60),
                place.path_text()
            ),
            None => format!("`{}` of {row_id}", place.path_text()),
        },
        None => row_id,
    }
}

/// A bare number would not read as an id.
fn row_name(table: &Table, row_id: &str) -> String {
    if row_id.bytes().all(|byte| byte.is_ascii_digit()) {
        return format!("{} {}", singular(&table.namespace), shorten(row_id, 60));
    }
    shorten(row_id, 60)
}

/// A long text is shown from shortly before where it parts from `other`.
fn show(value: Option<&Value>, other: Option<&Value>) -> String {
    const CONTEXT: usize = 20;
    let Some(text) = value.map(json::text) else {
        return "nothing".into();
    };
    let other = other.map(json::text).unwrap_or_default();
    let shared = text
        .chars()
        .zip(other.chars())
        .take_while(|(own, other)| own == other)
        .count();
    if shared <= 2 * CONTEXT {
        return shorten(&text, 80);
    }
    format!(
        "\"…{}",
        shorten(&String::from_iter(text.chars().skip(shared - CONTEXT)), 80)
    )
}

/// A title such as "The reply is lost", as a clause.
pub(super) fn in_lower_case(title: &str) -> String {
    let mut letters = title.chars();
    let first = letters.next().into_iter().flat_map(char::to_lowercase);
    first.chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_order_becomes_a_verb() {
        let verb = |title| ORDER.captures(title).map(|order| third_person(&order[1]));
        assert_eq!(verb("Reply to a message").unwrap(), "replies");
        assert_eq!(verb("Pay an invoice").unwrap(), "pays");
        assert_eq!(verb("Attach the card").unwrap(), "attaches");
        for title in [
            "Creates a pet",
            "Orders create",
            "Send a message. It may be slow",
        ] {
            assert_eq!(verb(title), None);
        }
    }
}
