//! Assertions on events, and on the callbacks that they cause.

use firedrill_model::{
    CallbackPhase, CallbackRef, EventRef,
    source::{Comparison, EventPhase},
    wire_name,
};
use firedrill_world::{Entry, EventTrace, Setup, TracePhase};

use super::{compare, finding::Finding};

/// One event in the journal.
struct Occurrence<'a> {
    /// Of the entry that holds it.
    seq: u64,
    trace: &'a EventTrace,
    was_undone: bool,
}

impl Occurrence<'_> {
    fn times_in(&self, phase: EventPhase) -> usize {
        // A subscriber's failure counts although it undid the call.
        if self.was_undone && phase != EventPhase::Failed {
            return 0;
        }
        let subscribers = &self.trace.subscribers;
        match phase {
            EventPhase::Emitted => usize::from(self.trace.phase == TracePhase::Emitted),
            EventPhase::Scheduled => usize::from(self.trace.phase == TracePhase::Scheduled),
            EventPhase::Handled => subscribers.len(),
            EventPhase::Failed => subscribers
                .iter()
                .filter(|subscriber| subscriber.error.is_some())
                .count(),
        }
    }

    fn has_queued(&self, callback: &CallbackRef) -> bool {
        !self.was_undone
            && self.trace.event.package_id == callback.package_id
            && self.trace.callbacks.contains(&callback.callback_id)
    }
}

/// Those that subscribers emitted too.
fn occurrences(entries: &[Entry]) -> Vec<Occurrence<'_>> {
    let mut occurrences = Vec::new();
    for entry in entries {
        let Some(detail) = &entry.detail else {
            continue;
        };
        let traces = detail.events.as_deref().unwrap_or_default();
        EventTrace::walk(traces, &mut |trace| {
            occurrences.push(Occurrence {
                seq: entry.seq,
                trace,
                was_undone: detail.rolled_back.is_some(),
            });
        });
    }
    occurrences
}

pub(super) fn count(
    entries: &[Entry],
    setup: &Setup,
    event: &EventRef,
    phase: Option<EventPhase>,
    comparison: &Comparison,
) -> Finding {
    let phase = phase.unwrap_or(EventPhase::Emitted);
    let mut seqs = Vec::new();
    for occurrence in occurrences(entries) {
        if occurrence.trace.event == *event {
            seqs.extend(std::iter::repeat_n(
                occurrence.seq,
                occurrence.times_in(phase),
            ));
        }
    }
    let mut times = seqs.len();
    if phase == EventPhase::Scheduled {
        times += setup.initial_events(event);
    }
    let which = format!("that {event} was {}", wire_name(phase));
    compare::count(times, "time", &which, comparison, seqs)
}

pub(super) fn count_callbacks(
    entries: &[Entry],
    callback: &CallbackRef,
    phase: Option<CallbackPhase>,
    comparison: &Comparison,
) -> Finding {
    let phase = phase.unwrap_or(CallbackPhase::Delivered);
    // Queueing is part of the event. Each later step is an entry of its own.
    let seqs: Vec<u64> = if phase == CallbackPhase::Queued {
        occurrences(entries)
            .iter()
            .filter(|occurrence| occurrence.has_queued(callback))
            .map(|occurrence| occurrence.seq)
            .collect()
    } else {
        entries
            .iter()
            .filter(|entry| is_delivery_step(entry, callback, phase))
            .map(|entry| entry.seq)
            .collect()
    };
    let which = format!(
        "that the callback {callback} reached `{}`",
        wire_name(phase)
    );
    compare::count(seqs.len(), "time", &which, comparison, seqs)
}

fn is_delivery_step(entry: &Entry, callback: &CallbackRef, phase: CallbackPhase) -> bool {
    let delivery = entry
        .detail
        .as_ref()
        .and_then(|detail| detail.delivery.as_ref());
    delivery.is_some_and(|delivery| delivery.phase == phase)
        && entry.package_id.as_ref() == Some(&callback.package_id)
        && entry.operation_id == callback.callback_id
}
