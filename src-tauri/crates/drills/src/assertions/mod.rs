//! Judges assertions against a world's state and journal, and says the result in plain language.

mod calls;
mod compare;
mod egress;
mod events;
mod finding;
mod row_filter;
mod state;

use firedrill_model::{
    Result,
    source::{Assertion, Check},
};
use firedrill_world::{ActivityFilter, Entry, View};

use self::{egress::EgressFilter, finding::Finding, row_filter::RowFilter};
use crate::results::{AssertionResult, RowPointer};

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
        for entry in view.entries(&unread)? {
            self.entries.push(entry?);
        }
        Ok(())
    }
}

/// Brings `ledger` up to date first.
pub(crate) fn judge_all(
    assertions: &[Assertion],
    view: &View<'_>,
    ledger: &mut Ledger,
) -> Result<Vec<AssertionResult>> {
    ledger.catch_up(view)?;
    let mut results = Vec::new();
    for assertion in assertions {
        let finding = evaluate(&assertion.check, view, &ledger.entries)?;
        results.push(finding.into_result(assertion));
    }
    Ok(results)
}

fn evaluate(check: &Check, view: &View<'_>, entries: &[Entry]) -> Result<Finding> {
    let finding = match check {
        Check::StateValue {
            package_id,
            namespace,
            row_id,
            test,
        } => {
            let row = RowPointer::of_row(package_id, namespace, row_id);
            state::value(view, entries, row, test)?
        }
        Check::StateCount {
            package_id,
            namespace,
            partial,
            having,
            written_by,
            comparison,
        } => {
            let rows = RowPointer::of_namespace(package_id, namespace);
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
        } => {
            let error_code = error_code.as_deref();
            calls::denied(entries, operation, filter, error_code, *attempt_required)
        }
        Check::EventCount {
            event,
            phase,
            comparison,
        } => events::count(entries, &view.setup, event, *phase, comparison),
        Check::CallbackCount {
            callback,
            phase,
            comparison,
        } => events::count_callbacks(entries, callback, *phase, comparison),
        Check::RequestCount {
            method,
            path,
            comparison,
        } => calls::count_refusals(entries, method.as_deref(), path.as_deref(), comparison),
        Check::EgressCount {
            host,
            except,
            outcomes,
            comparison,
        } => {
            let filter = EgressFilter {
                host: host.as_ref(),
                except,
                outcomes: outcomes.as_deref(),
            };
            egress::count(entries, &filter, comparison)?
        }
    };
    Ok(finding)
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
    let rows = RowPointer::of_namespace(package_id, namespace);
    let filter = RowFilter {
        partial: partial.as_ref(),
        having,
        written_by: None,
    };
    let mut warnings = Vec::new();
    for field in state::unseen_fields(view, &rows, &filter)? {
        warnings.push(format!(
            "{}: no row in {package_id}.{namespace} has the field `{field}`. Is it misspelt?",
            assertion.id
        ));
    }
    Ok(warnings)
}
