//! Assertions on the journal. Refused requests are not calls: only `request.count` counts them.

use firedrill_model::{
    CallbackPhase, CallbackRef, EventRef, OperationRef, Status, counted, json, matches_partly,
    source::{CallFilter, Comparison, EventPhase, OrderStep},
    wire_name,
};
use firedrill_world::{Entry, EntryKind, EventTrace, Setup, TracePhase};
use serde_json::{Value, json};

use super::{Finding, compare};

fn is_call(entry: &Entry, operation: &OperationRef) -> bool {
    entry.kind == EntryKind::Operation
        && entry.package_id.as_ref() == Some(&operation.package_id)
        && entry.operation_id == operation.operation_id
}

fn passes(entry: &Entry, filter: &CallFilter) -> bool {
    let idempotency = entry.detail.as_ref().and_then(|detail| detail.idempotency);
    filter
        .actor_id
        .iter()
        .all(|id| entry.actor_id.as_ref() == Some(id))
        && filter
            .idempotency
            .iter()
            .all(|wanted| idempotency.is_some_and(|used| wanted.contains(&used)))
        && filter
            .outcomes
            .iter()
            .all(|wanted| wanted.contains(&entry.status))
}

fn only_ok(filter: &CallFilter) -> CallFilter {
    CallFilter {
        outcomes: filter.outcomes.clone().or(Some(vec![Status::Ok])),
        ..filter.clone()
    }
}

fn describe(operation: &OperationRef, filter: &CallFilter) -> String {
    fn any_of<T: serde::Serialize>(lead: &str, options: Option<&Vec<T>>) -> String {
        options
            .map(|options| {
                format!(
                    " {lead} {}",
                    options
                        .iter()
                        .map(wire_name)
                        .collect::<Vec<_>>()
                        .join(" or ")
                )
            })
            .unwrap_or_default()
    }
    let actor = filter
        .actor_id
        .as_ref()
        .map(|id| format!(" by {id}"))
        .unwrap_or_default();
    format!(
        "to {operation}{actor}{}{}",
        any_of("with the outcome", filter.outcomes.as_ref()),
        any_of("whose key was", filter.idempotency.as_ref())
    )
}

fn matching<'a>(
    entries: &'a [Entry],
    operation: &OperationRef,
    filter: &CallFilter,
) -> Vec<&'a Entry> {
    entries
        .iter()
        .filter(|entry| is_call(entry, operation) && passes(entry, filter))
        .collect()
}

fn seqs(entries: &[&Entry]) -> Vec<u64> {
    entries.iter().map(|entry| entry.seq).collect()
}

fn summarise(calls: &[&Entry]) -> Value {
    calls.iter().take(100).map(|call| json!({"seq": call.seq, "packageId": call.package_id, "operationId": call.operation_id, "status": call.status, "errorCode": call.error_code})).collect()
}

pub(super) fn count(
    entries: &[Entry],
    operation: &OperationRef,
    filter: &CallFilter,
    comparison: &Comparison,
) -> Finding {
    let calls = matching(entries, operation, filter);
    compare::count(
        calls.len(),
        "call",
        &describe(operation, filter),
        comparison,
        seqs(&calls),
    )
}

pub(super) fn order(entries: &[Entry], sequence: &[OrderStep], filter: &CallFilter) -> Finding {
    let mut later = entries.iter().filter(|entry| passes(entry, filter));
    let fits = |entry: &Entry, step: &OrderStep| {
        let own = only_ok(&CallFilter {
            outcomes: step.filter.outcomes.clone().or(filter.outcomes.clone()),
            ..step.filter.clone()
        });
        step.any_of
            .iter()
            .any(|operation| is_call(entry, operation))
            && passes(entry, &own)
    };
    let found: Vec<&Entry> = sequence
        .iter()
        .map_while(|step| later.find(|entry| fits(entry, step)))
        .collect();
    let name = |step: &OrderStep| {
        step.any_of
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>()
            .join(" or ")
    };
    let is_named = |entry: &&Entry| {
        sequence
            .iter()
            .flat_map(|step| &step.any_of)
            .any(|operation| is_call(entry, operation))
    };
    let related: Vec<&Entry> = entries.iter().filter(is_named).collect();
    let holds = found.len() == sequence.len();
    Finding {
        holds,
        expected_text: sequence
            .iter()
            .map(name)
            .collect::<Vec<_>>()
            .join(", then "),
        actual_text: match sequence.get(found.len()) {
            None => "them in that order".into(),
            Some(missing) if found.is_empty() => format!("no fitting call to {}", name(missing)),
            Some(missing) => format!(
                "no fitting call to {} after {}",
                name(missing),
                name(&sequence[found.len() - 1])
            ),
        },
        expected: json::value(&sequence),
        actual: summarise(&related),
        evidence: seqs(if holds { &found } else { &related }),
        row: None,
    }
}

pub(super) fn arguments(
    entries: &[Entry],
    operation: &OperationRef,
    filter: &CallFilter,
    occurrence: u32,
    contains: &Value,
) -> Finding {
    let filter = only_ok(filter);
    let calls = matching(entries, operation, &filter);
    let call = calls.get((occurrence as usize).saturating_sub(1));
    let actual = call.and_then(|call| call.detail.as_ref()?.arguments.as_ref());
    Finding {
        holds: actual.is_some_and(|actual| matches_partly(actual, contains)),
        expected_text: format!(
            "call {occurrence} {} to have the arguments {}",
            describe(operation, &filter),
            compare::show(contains)
        ),
        actual_text: actual.map_or_else(
            || format!("only {}", counted(calls.len() as u64, "such call")),
            compare::show,
        ),
        expected: contains.clone(),
        actual: actual.cloned().unwrap_or_default(),
        evidence: call.map_or_else(|| seqs(&calls), |call| vec![call.seq]),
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
    let usual = if error_code.is_some_and(|code| code.starts_with("tool.")) {
        Status::ToolError
    } else {
        Status::Denied
    };
    let (accepted, filter) = (
        filter.outcomes.clone().unwrap_or(vec![usual]),
        CallFilter {
            outcomes: None,
            ..filter.clone()
        },
    );
    let attempts = matching(entries, operation, &filter);
    let is_denial = |call: &&Entry| {
        accepted.contains(&call.status)
            && error_code.is_none_or(|code| call.error_code.as_deref() == Some(code))
    };
    let others: Vec<&Entry> = attempts
        .iter()
        .copied()
        .filter(|call| !is_denial(call))
        .collect();
    let with_code = error_code
        .map(|code| format!(" with {code}"))
        .unwrap_or_default();
    Finding {
        holds: others.is_empty() && (!attempts.is_empty() || !is_attempt_required),
        expected_text: format!(
            "{} call {} to be denied{with_code}",
            if is_attempt_required {
                "at least one and every"
            } else {
                "any"
            },
            describe(operation, &filter)
        ),
        actual_text: match (attempts.len() as u64, others.first()) {
            (0, _) => "no attempt".into(),
            (count, None) => format!("{}, denied", counted(count, "attempt")),
            (count, Some(other)) => format!(
                "{} of {count} not so; the first ended {}",
                others.len(),
                other.error_code.as_deref().unwrap_or("ok")
            ),
        },
        expected: json!({"outcomes": accepted, "errorCode": error_code, "attemptRequired": is_attempt_required}),
        actual: summarise(&attempts),
        evidence: seqs(if others.is_empty() {
            &attempts
        } else {
            &others
        }),
        row: None,
    }
}

/// Whether the entry is a request that reached no operation.
pub(crate) fn is_refusal(entry: &Entry) -> bool {
    entry.kind == EntryKind::Refused
        || (entry.kind == EntryKind::Operation && entry.status == Status::Unsupported)
}

/// A request line, the name of an MCP tool, or `TOOL.OPERATION`.
pub(crate) fn name_of(entry: &Entry) -> String {
    match &entry.package_id {
        Some(package_id) if entry.kind != EntryKind::Refused => {
            format!("{package_id}.{}", entry.operation_id)
        }
        _ => entry.operation_id.clone(),
    }
}

/// Whether `request.count` with this method and path counts the entry.
pub(crate) fn is_refusal_of(entry: &Entry, method: Option<&str>, path: Option<&str>) -> bool {
    if !is_refusal(entry) {
        return false;
    }
    let (name, exchange) = (
        name_of(entry),
        entry
            .detail
            .as_ref()
            .and_then(|detail| detail.exchange.as_ref()),
    );
    let (used_method, used_path) = match exchange.and(name.split_once(' ')) {
        Some((method, path)) => (Some(method), path),
        None => (None, name.as_str()),
    };
    let is_path = |wanted: &str| match wanted.strip_suffix('*') {
        Some(start) => used_path.starts_with(start),
        None => used_path.trim_end_matches('/') == wanted.trim_end_matches('/'),
    };
    method.is_none_or(|method| used_method == Some(method)) && path.is_none_or(is_path)
}

pub(super) fn requests(
    entries: &[Entry],
    method: Option<&str>,
    path: Option<&str>,
    comparison: &Comparison,
) -> Finding {
    let refused: Vec<&Entry> = entries
        .iter()
        .filter(|entry| is_refusal_of(entry, method, path))
        .collect();
    let line: Vec<&str> = method.into_iter().chain(path).collect();
    let which = if line.is_empty() {
        "of any kind".to_owned()
    } else {
        format!("like `{}`", line.join(" "))
    };
    compare::count(
        refused.len(),
        "refused request",
        &which,
        comparison,
        seqs(&refused),
    )
}

/// An entry's `seq` once for each time that `count` finds in its events. `count` is told whether they were undone.
fn tally(entries: &[Entry], count: impl Fn(&EventTrace, bool) -> usize) -> Vec<u64> {
    let mut seqs = Vec::new();
    for (entry, detail) in entries
        .iter()
        .filter_map(|entry| Some((entry, entry.detail.as_ref()?)))
    {
        let traces = detail.events.as_deref().unwrap_or_default();
        EventTrace::walk(traces, &mut |trace| {
            seqs.extend(std::iter::repeat_n(
                entry.seq,
                count(trace, detail.rolled_back.is_some()),
            ))
        });
    }
    seqs
}

pub(super) fn events(
    entries: &[Entry],
    setup: &Setup,
    event: &EventRef,
    phase: Option<EventPhase>,
    comparison: &Comparison,
) -> Finding {
    let phase = phase.unwrap_or(EventPhase::Emitted);
    let seqs = tally(entries, |trace, was_undone| match phase {
        _ if trace.event != *event => 0,
        EventPhase::Failed => trace
            .subscribers
            .iter()
            .filter(|subscriber| subscriber.error.is_some())
            .count(),
        _ if was_undone => 0,
        EventPhase::Emitted => (trace.phase == TracePhase::Emitted).into(),
        EventPhase::Scheduled => (trace.phase == TracePhase::Scheduled).into(),
        EventPhase::Handled => trace.subscribers.len(),
    });
    let initial = if phase == EventPhase::Scheduled {
        setup.initial_events(event)
    } else {
        0
    };
    compare::count(
        seqs.len() + initial,
        "time",
        &format!("that {event} was {}", wire_name(phase)),
        comparison,
        seqs,
    )
}

pub(super) fn callbacks(
    entries: &[Entry],
    callback: &CallbackRef,
    phase: Option<CallbackPhase>,
    comparison: &Comparison,
) -> Finding {
    let phase = phase.unwrap_or(CallbackPhase::Delivered);
    let is_step = |entry: &&Entry| {
        let delivery = entry
            .detail
            .as_ref()
            .and_then(|detail| detail.delivery.as_ref());
        delivery.is_some_and(|delivery| delivery.phase == phase)
            && entry.package_id.as_ref() == Some(&callback.package_id)
            && entry.operation_id == callback.callback_id
    };
    let seqs = match phase {
        CallbackPhase::Queued => tally(entries, |trace, was_undone| {
            (!was_undone
                && trace.event.package_id == callback.package_id
                && trace.callbacks.contains(&callback.callback_id))
            .into()
        }),
        _ => entries
            .iter()
            .filter(is_step)
            .map(|entry| entry.seq)
            .collect(),
    };
    compare::count(
        seqs.len(),
        "time",
        &format!(
            "that the callback {callback} reached `{}`",
            wire_name(phase)
        ),
        comparison,
        seqs,
    )
}
