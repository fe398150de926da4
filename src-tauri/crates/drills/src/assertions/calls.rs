//! Assertions on calls. Refused requests are not calls: only `request.count` counts them.

use firedrill_model::{
    OperationRef, Status, counted, json, matches_partly,
    source::{CallFilter, Comparison, OrderStep},
    wire_name,
};
use firedrill_world::{Entry, EntryKind};
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    compare,
    contrast::{self, Texts},
    finding::{Finding, MAX_EVIDENCE},
};
use crate::refusals::is_refusal_of;

pub(super) fn count(
    entries: &[Entry],
    operation: &OperationRef,
    filter: &CallFilter,
    comparison: &Comparison,
) -> Finding {
    let calls = matching_calls(entries, operation, filter);
    let which = describe(operation, filter);
    compare::count(calls.len(), "call", &which, comparison, seqs_of(&calls))
}

pub(super) fn count_refusals(
    entries: &[Entry],
    method: Option<&str>,
    path: Option<&str>,
    comparison: &Comparison,
) -> Finding {
    let refused: Vec<&Entry> = entries
        .iter()
        .filter(|entry| is_refusal_of(entry, method, path))
        .collect();
    let which = match (method, path) {
        (Some(method), Some(path)) => format!("like `{method} {path}`"),
        (Some(only), None) | (None, Some(only)) => format!("like `{only}`"),
        (None, None) => "of any kind".to_owned(),
    };
    let evidence = seqs_of(&refused);
    compare::count(
        refused.len(),
        "refused request",
        &which,
        comparison,
        evidence,
    )
}

pub(super) fn order(entries: &[Entry], sequence: &[OrderStep], filter: &CallFilter) -> Finding {
    let found = calls_in_order(entries, sequence, filter);
    let holds = found.len() == sequence.len();
    let related: Vec<&Entry> = entries
        .iter()
        .filter(|entry| sequence.iter().any(|step| is_call_of_step(entry, step)))
        .collect();

    let step_names: Vec<String> = sequence.iter().map(step_name).collect();
    let actual_text = match step_names.get(found.len()) {
        None => "them in that order".into(),
        Some(missing) if found.is_empty() => format!("no fitting call to {missing}"),
        Some(missing) => {
            let previous = &step_names[found.len() - 1];
            format!("no fitting call to {missing} after {previous}")
        }
    };
    Finding {
        holds,
        expected_text: step_names.join(", then "),
        actual_text,
        expected: json::value(&sequence),
        actual: summarise(&related),
        evidence: seqs_of(if holds { &found } else { &related }),
        row: None,
    }
}

/// The earliest call for each step after the one before it, up to the first step that has none.
fn calls_in_order<'a>(
    entries: &'a [Entry],
    sequence: &[OrderStep],
    filter: &CallFilter,
) -> Vec<&'a Entry> {
    let mut remaining = entries.iter().filter(|entry| passes(entry, filter));
    let mut found = Vec::new();
    for step in sequence {
        let step_filter = only_ok_by_default(&CallFilter {
            outcomes: step.filter.outcomes.clone().or(filter.outcomes.clone()),
            ..step.filter.clone()
        });
        let next =
            remaining.find(|entry| is_call_of_step(entry, step) && passes(entry, &step_filter));
        match next {
            Some(call) => found.push(call),
            None => break,
        }
    }
    found
}

fn is_call_of_step(entry: &Entry, step: &OrderStep) -> bool {
    step.any_of
        .iter()
        .any(|operation| is_call(entry, operation))
}

fn step_name(step: &OrderStep) -> String {
    let names: Vec<String> = step.any_of.iter().map(ToString::to_string).collect();
    names.join(" or ")
}

pub(super) fn arguments(
    entries: &[Entry],
    operation: &OperationRef,
    filter: &CallFilter,
    occurrence: u32,
    contains: &Value,
) -> Finding {
    let filter = only_ok_by_default(filter);
    let calls = matching_calls(entries, operation, &filter);
    let call = calls.get((occurrence as usize).saturating_sub(1));
    let actual = call.and_then(|call| call.detail.as_ref()?.arguments.as_ref());

    let holds = actual.is_some_and(|actual| matches_partly(actual, contains));
    let which = format!("call {occurrence} {}", describe(operation, &filter));
    let narrowed = actual.filter(|_| !holds).and_then(|actual| {
        contrast::of_mismatch(&format!("the arguments of {which}"), actual, contains)
    });
    let texts = narrowed.unwrap_or_else(|| Texts {
        expected: format!("{which} to have the arguments {}", compare::show(contains)),
        actual: match actual {
            Some(actual) => compare::show(actual),
            None => format!("only {}", counted(calls.len() as u64, "such call")),
        },
    });
    let evidence = match call {
        Some(call) => vec![call.seq],
        None => seqs_of(&calls),
    };
    Finding {
        holds,
        expected_text: texts.expected,
        actual_text: texts.actual,
        expected: contains.clone(),
        actual: actual.cloned().unwrap_or_default(),
        evidence,
        row: None,
    }
}

/// Here `outcomes` is what counts as a denial, not a filter.
pub(super) fn denied(
    entries: &[Entry],
    operation: &OperationRef,
    filter: &CallFilter,
    error_code: Option<&str>,
    is_attempt_required: bool,
) -> Finding {
    let is_tool_error = error_code.is_some_and(|code| code.starts_with("tool."));
    let denials = match &filter.outcomes {
        Some(outcomes) => outcomes.clone(),
        None if is_tool_error => vec![Status::ToolError],
        None => vec![Status::Denied],
    };
    let is_denial = |call: &Entry| {
        denials.contains(&call.status)
            && error_code.is_none_or(|code| call.error_code.as_deref() == Some(code))
    };
    let filter = CallFilter {
        outcomes: None,
        ..filter.clone()
    };
    let attempts = matching_calls(entries, operation, &filter);
    let mut not_denied = attempts.clone();
    not_denied.retain(|call| !is_denial(call));

    let quantifier = if is_attempt_required {
        "at least one and every"
    } else {
        "any"
    };
    let which = describe(operation, &filter);
    let expected_text = match error_code {
        Some(code) => format!("{quantifier} call {which} to be denied with {code}"),
        None => format!("{quantifier} call {which} to be denied"),
    };
    let evidence = if not_denied.is_empty() {
        &attempts
    } else {
        &not_denied
    };
    Finding {
        holds: not_denied.is_empty() && (!attempts.is_empty() || !is_attempt_required),
        expected_text,
        actual_text: describe_attempts(attempts.len(), &not_denied),
        expected: json!({
            "outcomes": denials,
            "errorCode": error_code,
            "attemptRequired": is_attempt_required,
        }),
        actual: summarise(&attempts),
        evidence: seqs_of(evidence),
        row: None,
    }
}

fn describe_attempts(attempts: usize, not_denied: &[&Entry]) -> String {
    if attempts == 0 {
        return "no attempt".into();
    }
    let Some(first) = not_denied.first() else {
        return format!("{}, denied", counted(attempts as u64, "attempt"));
    };
    let ending = first.error_code.as_deref().unwrap_or("ok");
    format!(
        "{} of {attempts} not so; the first ended {ending}",
        not_denied.len()
    )
}

fn is_call(entry: &Entry, operation: &OperationRef) -> bool {
    entry.kind == EntryKind::Operation
        && entry.package_id.as_ref() == Some(&operation.package_id)
        && entry.operation_id == operation.operation_id
}

fn passes(entry: &Entry, filter: &CallFilter) -> bool {
    if filter.actor_id.is_some() && entry.actor_id != filter.actor_id {
        return false;
    }
    if let Some(wanted) = &filter.idempotency {
        let used = entry.detail.as_ref().and_then(|detail| detail.idempotency);
        if !used.is_some_and(|used| wanted.contains(&used)) {
            return false;
        }
    }
    match &filter.outcomes {
        Some(outcomes) => outcomes.contains(&entry.status),
        None => true,
    }
}

fn only_ok_by_default(filter: &CallFilter) -> CallFilter {
    let mut filter = filter.clone();
    if filter.outcomes.is_none() {
        filter.outcomes = Some(vec![Status::Ok]);
    }
    filter
}

fn matching_calls<'a>(
    entries: &'a [Entry],
    operation: &OperationRef,
    filter: &CallFilter,
) -> Vec<&'a Entry> {
    entries
        .iter()
        .filter(|entry| is_call(entry, operation) && passes(entry, filter))
        .collect()
}

/// As it follows "2 calls".
fn describe(operation: &OperationRef, filter: &CallFilter) -> String {
    let mut text = format!("to {operation}");
    if let Some(actor_id) = &filter.actor_id {
        text += &format!(" by {actor_id}");
    }
    if let Some(outcomes) = &filter.outcomes {
        text += &format!(" with the outcome {}", any_of(outcomes));
    }
    if let Some(idempotency) = &filter.idempotency {
        text += &format!(" whose key was {}", any_of(idempotency));
    }
    text
}

fn any_of<T: Serialize>(variants: &[T]) -> String {
    let names: Vec<String> = variants.iter().map(wire_name).collect();
    names.join(" or ")
}

fn seqs_of(entries: &[&Entry]) -> Vec<u64> {
    entries.iter().map(|entry| entry.seq).collect()
}

fn summarise(calls: &[&Entry]) -> Value {
    let mut summaries = Vec::new();
    for call in calls.iter().take(MAX_EVIDENCE) {
        summaries.push(json!({
            "seq": call.seq,
            "packageId": call.package_id,
            "operationId": call.operation_id,
            "status": call.status,
            "errorCode": call.error_code,
        }));
    }
    Value::Array(summaries)
}
