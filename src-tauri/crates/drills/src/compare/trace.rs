//! What one attempt did, read from its report.

use std::{
    cell::OnceCell,
    collections::{HashMap, HashSet},
    ops::Range,
    path::{Path, PathBuf},
};

use firedrill_model::{Logged, Result};
use firedrill_world::{Entry, RowChange};
use serde_json::Value;

use super::{
    sameness::{Origin, ids_in},
    types::{ComparedAttempt, ComparedCall},
};
use crate::{
    assertions::cause::ModelWords,
    batches::batches,
    refusals::name_of,
    report::{self, AttemptReport},
};

pub(super) struct Trace {
    pub attempt: ComparedAttempt,
    pub calls: Vec<ComparedCall>,
    /// Stretches of `calls` whose order says nothing: reads in a row, or calls asked for at once.
    pub unordered: Vec<Range<usize>>,
    /// Since the start, without internal rows.
    pub changes: Vec<RowChange>,
    started_ms: u64,
    duration_ms: u64,
    /// For each id that a Tool gave a new row: its namespace, and how many were made there before.
    made_ids: HashMap<String, String>,
    drill_folder: PathBuf,
    build_hash: String,
    /// `None` if the run's build cannot be read.
    starting_ids: OnceCell<Option<HashSet<String>>>,
}

impl Trace {
    pub fn read(folder: &Path) -> Result<Self> {
        let mut report = report::read_attempt(folder)?;
        let (calls, unordered) = calls_of(&report);
        let made_ids = made_ids(&report);
        report.changes.retain(|change| change.internal.is_none());
        Ok(Self {
            calls,
            unordered,
            made_ids,
            changes: report.changes,
            started_ms: report.attempt.started_ms,
            duration_ms: report.attempt.duration_ms,
            drill_folder: report::start_folder(folder, report.variant_of.as_deref()),
            build_hash: report.build_hash,
            starting_ids: OnceCell::new(),
            attempt: ComparedAttempt {
                run_id: report.run_id,
                drill_id: report.drill_id,
                target_id: report.target_id.unwrap_or_default(),
                trial: report.trial,
                attempt: report.attempt.attempt,
                verdict: report.attempt.verdict,
                result: report.attempt.result,
            },
        })
    }
}

impl Origin for Trace {
    fn made_row(&self, id: &str) -> Option<&str> {
        self.made_ids.get(id).map(String::as_str)
    }

    fn started_with(&self, id: &str) -> bool {
        let ids = self.starting_ids.get_or_init(|| {
            let text = report::starting_data(&self.drill_folder, &self.build_hash);
            Some(ids_in(&text.or_log("read a run's starting data")?))
        });
        ids.as_ref().is_none_or(|ids| ids.contains(id))
    }

    fn started_ms(&self) -> u64 {
        self.started_ms
    }

    fn duration_ms(&self) -> u64 {
        self.duration_ms
    }
}

fn calls_of(report: &AttemptReport) -> (Vec<ComparedCall>, Vec<Range<usize>>) {
    let mut calls = Vec::new();
    let mut unordered = Vec::new();
    for batch in batches(&report.entries) {
        let words = batch.asked_in.and_then(ModelWords::of);
        let can_swap = |left: &&Entry, right: &&Entry| {
            batch.is_parallel() || left.changed_rows + right.changed_rows == 0
        };
        for stretch in batch.calls.chunk_by(can_swap) {
            unordered.push(calls.len()..calls.len() + stretch.len());
            for entry in stretch {
                calls.push(compared_call(entry, calls.len() + 1, words.as_ref()));
            }
        }
    }
    (calls, unordered)
}

fn compared_call(entry: &Entry, number: usize, words: Option<&ModelWords>) -> ComparedCall {
    let detail = entry.detail.as_ref();
    ComparedCall {
        seq: entry.seq,
        number,
        operation: name_of(entry),
        arguments: detail
            .and_then(|detail| detail.arguments.clone())
            .unwrap_or_default(),
        status: entry.status,
        error_code: entry.error_code.clone(),
        rule_kind: entry.rule_kind.clone(),
        reply_lost: entry.reply_lost == Some(true),
        idempotency: detail.and_then(|detail| detail.idempotency),
        changed_rows: entry.changed_rows,
        model_seq: words.map(|words| words.seq),
        model_said: words.and_then(|words| words.said.clone()),
    }
}

fn made_ids(report: &AttemptReport) -> HashMap<String, String> {
    let mut made = HashMap::new();
    let mut counts: HashMap<String, usize> = HashMap::new();
    for detail in report
        .entries
        .iter()
        .filter_map(|entry| entry.detail.as_ref())
    {
        for change in detail.changes.iter().flatten() {
            // An id that the agent chose, such as a label's name, is part of what it did.
            let is_chosen = || {
                detail
                    .arguments
                    .as_ref()
                    .is_some_and(|given| has_text(given, &change.row_id))
            };
            if change.before.is_some() || change.internal.is_some() || is_chosen() {
                continue;
            }
            let namespace = format!("{}.{}", change.package_id, change.namespace);
            let count = counts.entry(namespace.clone()).or_default();
            *count += 1;
            made.entry(change.row_id.clone())
                .or_insert(format!("{namespace} {count}"));
        }
    }
    made
}

fn has_text(value: &Value, wanted: &str) -> bool {
    match value {
        Value::String(text) => text == wanted,
        Value::Array(items) => items.iter().any(|item| has_text(item, wanted)),
        Value::Object(fields) => fields.values().any(|field| has_text(field, wanted)),
        _ => false,
    }
}
