//! Judges assertions against a world's state and journal, and says the result in plain language.

mod calls;
pub mod cause;
pub mod compare;
mod contrast;
mod egress;
mod events;
mod finding;
mod graders;
mod output;
mod row_filter;
mod row_value;
mod state;
pub mod writes;

use std::{borrow::Cow, sync::Arc};

use firedrill_model::{
    Result,
    source::{Assertion, Check},
};
use firedrill_world::{ActivityFilter, Depth, Entry, View};

pub(crate) use self::output::answer_of;
use self::{egress::EgressFilter, finding::Finding, row_filter::RowFilter, writes::WriteFilter};
use crate::{
    results::{AssertionResult, InteractionResult, RowPointer},
    targets::context::TargetContext,
};

/// The journal so far, kept between checkpoints so that each entry is read once.
#[derive(Clone, Default)]
pub(crate) struct Ledger {
    pub entries: Vec<Entry>,
    /// Old refusals that the journal no longer has.
    pub dropped_refusals: u64,
    depth: Depth,
}

impl Ledger {
    /// It reads no more than a verdict on `assertions` needs, and so will not do for a report.
    pub fn only_for(assertions: &[Assertion]) -> Self {
        let mut checks = assertions.iter().map(|assertion| &assertion.check);
        let depth = if checks.any(reads_written_values) {
            Depth::Whole
        } else {
            Depth::Outline
        };
        Self {
            depth,
            ..Self::default()
        }
    }

    pub fn catch_up(&mut self, view: &View<'_>) -> Result<()> {
        let unread = ActivityFilter {
            from_seq: self.entries.last().map(|entry| entry.seq + 1),
            ..ActivityFilter::default()
        };
        for entry in view.entries_to(self.depth, &unread)? {
            self.entries.push(entry?);
        }
        self.dropped_refusals = view.dropped_refusals();
        Ok(())
    }
}

/// Whether it, or the cause of its failure, looks at the results and rows in the journal.
fn reads_written_values(check: &Check) -> bool {
    match check {
        Check::StateCount { .. }
        | Check::WriteCount { .. }
        | Check::GraderModule { .. }
        | Check::GraderCommand { .. } => true,
        Check::StateValue { .. }
        | Check::StateUnchanged { .. }
        | Check::OperationCount { .. }
        | Check::OperationOrder { .. }
        | Check::OperationArguments { .. }
        | Check::OperationDenied { .. }
        | Check::EventCount { .. }
        | Check::CallbackCount { .. }
        | Check::RequestCount { .. }
        | Check::EgressCount { .. }
        | Check::Output { .. } => false,
    }
}

pub(crate) struct Judged {
    /// In the assertions' order, less the graders that broke.
    pub results: Vec<AssertionResult>,
    /// A sentence about each of those.
    pub broken_graders: Vec<String>,
}

/// Judges the world as it is now, after the agent's `turns`.
pub(crate) async fn judge(
    context: &TargetContext<'_>,
    assertions: Arc<[Assertion]>,
    turns: &[InteractionResult],
    ledger: &mut Ledger,
) -> Result<Judged> {
    // The world is read on another thread, so the ledger goes there and comes back.
    let mut own_ledger = std::mem::take(ledger);
    let own_assertions = assertions.clone();
    let answers = output::answers_for(&assertions, turns);
    let read = context.world.read(move |view| {
        let results = judge_all(&own_assertions, view, &answers, &mut own_ledger)?;
        Ok((results, own_ledger))
    });
    let (built_in, own_ledger) = read.await?;
    *ledger = own_ledger;

    let mut built_in = built_in.into_iter();
    let mut judged = Judged {
        results: Vec::new(),
        broken_graders: Vec::new(),
    };
    for assertion in assertions.iter() {
        if !graders::is_grader(&assertion.check) {
            judged.results.extend(built_in.next());
            continue;
        }
        // Boxed, or every attempt would carry room for a process.
        match Box::pin(graders::grade(context, assertion, turns, &ledger.entries)).await? {
            Ok(result) => judged.results.push(result),
            Err(why) => {
                judged
                    .broken_graders
                    .push(format!("The grader `{}` broke. {why}", assertion.id));
            }
        }
    }
    Ok(judged)
}

/// Judges all but graders. It brings `ledger` up to date first.
pub(crate) fn judge_all(
    assertions: &[Assertion],
    view: &View<'_>,
    turns: &[InteractionResult],
    ledger: &mut Ledger,
) -> Result<Vec<AssertionResult>> {
    ledger.catch_up(view)?;
    let entries = &ledger.entries;
    let mut results = Vec::new();
    for assertion in assertions {
        let mut check = Cow::Borrowed(&assertion.check);
        let finding = match row_value::fill_in(&mut check, view, entries)? {
            Ok(sources) => {
                evaluate(&check, view, turns, entries)?.map(|finding| sources.add_to(finding))
            }
            Err(missing) => Some(missing),
        };
        let Some(finding) = finding else { continue };
        let cause = (!finding.holds).then(|| cause::of(&check, &finding.evidence, turns, entries));
        results.push(AssertionResult {
            cause,
            ..finding.into_result(assertion)
        });
    }
    Ok(results)
}

/// `None` for a grader.
fn evaluate(
    check: &Check,
    view: &View<'_>,
    turns: &[InteractionResult],
    entries: &[Entry],
) -> Result<Option<Finding>> {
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
        Check::WriteCount {
            text,
            place,
            operation,
            comparison,
        } => {
            let filter = WriteFilter {
                text,
                place: *place,
                operation: operation.as_ref(),
            };
            writes::count(entries, &view.setup.build, &filter, comparison)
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
        Check::Output {
            interaction_id,
            turn,
            test,
        } => output::check(turns, interaction_id.as_deref(), *turn, test)?,
        Check::GraderModule { .. } | Check::GraderCommand { .. } => return Ok(None),
    };
    Ok(Some(finding))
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
