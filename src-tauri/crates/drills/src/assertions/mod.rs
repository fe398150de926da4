//! Judges assertions against a world's state and journal, and says the result in plain language.

mod calls;
mod compare;
mod state;

pub(crate) use calls::{is_refusal, is_refusal_of, name_of};
use firedrill_model::{
    Result, json,
    source::{Assertion, Check},
};
use firedrill_world::{ActivityFilter, Entry, View};
use serde_json::Value;

use self::state::RowFilter;
use crate::{AssertionResult, RowPointer, Verdict};

const MAX_EVIDENCE: usize = 100;

/// The journal so far, kept between checkpoints so that each entry is read once.
#[derive(Default)]
pub(crate) struct Ledger {
    pub entries: Vec<Entry>,
}

impl Ledger {
    pub fn catch_up(&mut self, view: &View<'_>) -> Result<()> {
        let unread = ActivityFilter {
            from_seq: self.entries.last().map(|entry| entry.seq + 1),
            ..ActivityFilter::default()
        };
        view.entries(&unread)?
            .try_for_each(|entry| entry.map(|entry| self.entries.push(entry)))
    }
}

#[derive(Default)]
struct Finding {
    holds: bool,
    expected_text: String,
    actual_text: String,
    expected: Value,
    actual: Value,
    evidence: Vec<u64>,
    row: Option<RowPointer>,
}

pub(crate) fn judge(
    assertion: &Assertion,
    view: &View<'_>,
    ledger: &Ledger,
) -> Result<AssertionResult> {
    let entries = &ledger.entries[..];
    let mut finding = match &assertion.check {
        Check::StateValue {
            package_id,
            namespace,
            row_id,
            test,
        } => state::value(
            view,
            entries,
            RowPointer {
                package_id: package_id.clone(),
                namespace: namespace.clone(),
                row_id: Some(row_id.clone()),
            },
            test,
        )?,
        Check::StateCount {
            package_id,
            namespace,
            partial,
            having,
            written_by,
            comparison,
        } => {
            let rows = RowPointer {
                package_id: package_id.clone(),
                namespace: namespace.clone(),
                row_id: None,
            };
            let filter = RowFilter {
                partial: partial.as_ref(),
                having,
                written_by: *written_by,
            };
            state::count(view, entries, rows, &filter, comparison)?
        }
        Check::StateUnchanged { except } => state::unchanged(view, entries, except)?,
        Check::OperationCount {
            operation,
            comparison,
            filter,
        } => calls::count(entries, operation, filter, comparison),
        Check::OperationOrder { sequence, filter } => calls::order(entries, sequence, filter),
        Check::OperationArguments {
            operation,
            occurrence,
            contains,
            filter,
        } => calls::arguments(entries, operation, filter, *occurrence, contains),
        Check::OperationDenied {
            operation,
            error_code,
            attempt_required,
            filter,
        } => calls::denied(
            entries,
            operation,
            filter,
            error_code.as_deref(),
            *attempt_required,
        ),
        Check::EventCount {
            event,
            phase,
            comparison,
        } => calls::events(entries, &view.setup, event, *phase, comparison),
        Check::CallbackCount {
            callback,
            phase,
            comparison,
        } => calls::callbacks(entries, callback, *phase, comparison),
        Check::RequestCount {
            method,
            path,
            comparison,
        } => calls::requests(entries, method.as_deref(), path.as_deref(), comparison),
    };
    finding.evidence.dedup();
    finding.evidence.truncate(MAX_EVIDENCE);
    let Finding {
        holds,
        expected_text,
        actual_text,
        expected,
        actual,
        evidence,
        row,
    } = finding;
    Ok(AssertionResult {
        assertion_id: assertion.id.clone(),
        kind: json::value(&assertion.check)["kind"]
            .as_str()
            .unwrap_or_default()
            .into(),
        status: if holds {
            Verdict::Passed
        } else {
            Verdict::Failed
        },
        gate: assertion.gate,
        message: format!(
            "Expected {expected_text}, {} found {actual_text}.",
            if holds { "and" } else { "but" }
        ),
        expected_text,
        actual_text,
        expected,
        actual,
        evidence_sequences: evidence,
        row,
        checkpoint: None,
    })
}

/// A warning for each field that `assertion` asks for and that seems not to exist.
pub(crate) fn doubts(assertion: &Assertion, view: &View<'_>) -> Result<Vec<String>> {
    let Check::StateCount {
        package_id,
        namespace,
        partial,
        having,
        ..
    } = &assertion.check
    else {
        return Ok(Vec::new());
    };
    let rows = RowPointer {
        package_id: package_id.clone(),
        namespace: namespace.clone(),
        row_id: None,
    };
    let unseen = state::unseen_fields(
        view,
        &rows,
        &RowFilter {
            partial: partial.as_ref(),
            having,
            written_by: None,
        },
    )?;
    let warn = |field: &String| {
        format!(
            "{}: no row in {package_id}.{namespace} has the field `{field}`. Is it misspelt?",
            assertion.id
        )
    };
    Ok(unseen.iter().map(warn).collect())
}
