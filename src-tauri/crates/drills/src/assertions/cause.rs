//! The calls behind a failed assertion, and the model's words before them.

use std::collections::HashSet;

use firedrill_model::{shorten, source::Check};
use firedrill_world::{Entry, EntryKind};
use serde_json::Value;

use super::{output::answer_of, row_filter::RowFilter, state::changed_by};
use crate::{
    refusals::{is_refusal, name_of},
    results::{Cause, CausingCall, InteractionResult, RowPointer},
    usage::agent_model_call,
};

const MAX_CALLS: usize = 5;
const MAX_SAID_CHARACTERS: usize = 600;

/// One of the agent's model calls.
pub(crate) struct ModelWords {
    pub seq: u64,
    /// `None` if it only asked for calls.
    pub said: Option<String>,
}

impl ModelWords {
    pub fn of(entry: &Entry) -> Option<Self> {
        let words = agent_model_call(entry)?.reply.words();
        let said = (!words.is_empty()).then(|| shorten(words, MAX_SAID_CHARACTERS));
        Some(Self {
            seq: entry.seq,
            said,
        })
    }
}

pub(super) fn of(
    check: &Check,
    evidence: &[u64],
    turns: &[InteractionResult],
    entries: &[Entry],
) -> Cause {
    let mut suspects: HashSet<u64> = evidence.iter().copied().collect();
    if let Some(counted) = writers_of_counted_rows(check, entries) {
        suspects = counted;
    }
    // Nothing wrote the row, so the write may have gone to its neighbour.
    if let Check::StateValue {
        package_id,
        namespace,
        ..
    } = check
        && suspects.is_empty()
    {
        let rows = RowPointer::of_namespace(package_id, namespace);
        suspects.extend(changed_by(entries, |change| rows.covers(change)));
    }
    let is_suspect = |entry: &&Entry| {
        suspects.contains(&entry.seq) && (entry.kind == EntryKind::Operation || is_refusal(entry))
    };
    let mut calls: Vec<CausingCall> = entries
        .iter()
        .rev()
        .filter(is_suspect)
        .take(MAX_CALLS)
        .map(causing_call)
        .collect();
    calls.reverse();

    let last_seq = match check {
        Check::Output {
            interaction_id,
            turn,
            ..
        } => answer_of(turns, interaction_id.as_deref(), *turn).map(|answer| answer.last_seq),
        _ => calls.last().map(|call| call.seq),
    };
    let mut earlier = entries
        .iter()
        .rev()
        .filter(|entry| last_seq.is_none_or(|last| entry.seq <= last));
    let words = earlier.find_map(ModelWords::of);
    Cause {
        calls,
        model_seq: words.as_ref().map(|words| words.seq),
        model_said: words.and_then(|words| words.said),
    }
}

/// A count's evidence is its whole namespace. `None` if no entry touched a row that it counts.
fn writers_of_counted_rows(check: &Check, entries: &[Entry]) -> Option<HashSet<u64>> {
    let Check::StateCount {
        package_id,
        namespace,
        partial,
        having,
        ..
    } = check
    else {
        return None;
    };
    let filter = RowFilter {
        partial: partial.as_ref(),
        having,
        written_by: None,
    };
    let is_counted = |row: &Option<Value>| {
        row.as_ref()
            .is_some_and(|row| matches!(filter.matches(row), Ok(true)))
    };
    let rows = RowPointer::of_namespace(package_id, namespace);
    let writers = changed_by(entries, |change| {
        rows.covers(change) && is_counted(&change.before) != is_counted(&change.after)
    });
    (!writers.is_empty()).then(|| writers.into_iter().collect())
}

fn causing_call(entry: &Entry) -> CausingCall {
    CausingCall {
        seq: entry.seq,
        operation: name_of(entry),
        arguments: entry.preview.clone(),
        status: entry.status,
    }
}
