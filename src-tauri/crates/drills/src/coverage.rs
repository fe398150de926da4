//! Counts how often a journal reaches each thing that a Tool declares.

use std::collections::BTreeSet;

use firedrill_model::{Build, Tool, wire_name};
use firedrill_world::{Entry, EntryKind, EventTrace};
use serde::Serialize;

#[derive(Serialize)]
pub struct Coverage {
    pub operations: Vec<OperationCoverage>,
    pub errors: Vec<Covered>,
    pub events: Vec<Covered>,
    pub faults: Vec<Covered>,
    pub subscriptions: Vec<Covered>,
    pub callbacks: Vec<Covered>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OperationCoverage {
    pub operation_id: String,
    pub attempts: usize,
    pub statuses: BTreeSet<String>,
    /// Those that were seen.
    pub declared_errors: BTreeSet<String>,
}

#[derive(Serialize)]
pub struct Covered {
    pub id: String,
    pub count: usize,
}

impl Coverage {
    pub(crate) fn of(build: &Build, tool: &Tool, entries: &[Entry]) -> Self {
        let manifest = &tool.manifest;
        let usage = Usage::read(tool.id(), entries);
        let operation_ids = manifest.operations.iter().map(|operation| &operation.id);
        let error_codes: BTreeSet<&String> = manifest
            .operations
            .iter()
            .flat_map(|operation| &operation.declared_errors)
            .collect();
        let event_ids = manifest.events.iter().map(|event| &event.id);
        let fault_ids = manifest.faults.iter().map(|fault| &fault.id);
        // An optional subscription cannot run without its neighbour.
        let subscription_ids = manifest
            .subscriptions
            .iter()
            .filter(|subscription| build.tool(&subscription.event.package_id).is_some())
            .map(|subscription| &subscription.id);
        let callback_ids = manifest.callbacks.iter().map(|callback| &callback.id);
        Self {
            operations: operation_ids.map(|id| usage.of_operation(id)).collect(),
            errors: count_uses(error_codes, &usage.errors),
            events: count_uses(event_ids, &usage.events),
            faults: count_uses(fault_ids, &usage.faults),
            subscriptions: count_uses(subscription_ids, &usage.subscriptions),
            callbacks: count_uses(callback_ids, &usage.callbacks),
        }
    }
}

fn count_uses<'a>(declared: impl IntoIterator<Item = &'a String>, used: &[&str]) -> Vec<Covered> {
    let mut covered = Vec::new();
    for id in declared {
        let count = used
            .iter()
            .filter(|used_id| **used_id == id.as_str())
            .count();
        covered.push(Covered {
            id: id.clone(),
            count,
        });
    }
    covered
}

/// What a journal shows of one Tool. A list has an id once for each time that it was reached.
#[derive(Default)]
struct Usage<'a> {
    calls: Vec<&'a Entry>,
    errors: Vec<&'a str>,
    events: Vec<&'a str>,
    faults: Vec<&'a str>,
    subscriptions: Vec<&'a str>,
    callbacks: Vec<&'a str>,
}

impl<'a> Usage<'a> {
    fn read(tool_id: &str, entries: &'a [Entry]) -> Self {
        let mut usage = Self::default();
        for entry in entries {
            if entry.kind == EntryKind::Operation && entry.package_id.as_deref() == Some(tool_id) {
                usage.add_call(entry);
            }
            if let Some(detail) = &entry.detail
                && let Some(traces) = &detail.events
            {
                EventTrace::walk(traces, &mut |trace| usage.add_event(tool_id, trace));
            }
        }
        usage
    }

    fn add_call(&mut self, call: &'a Entry) {
        self.calls.push(call);
        if let Some(code) = declared_error(call) {
            self.errors.push(code);
        }
        if let Some(detail) = &call.detail
            && let Some(fault_id) = &detail.fault_id
        {
            self.faults.push(fault_id);
        }
    }

    fn add_event(&mut self, tool_id: &str, trace: &'a EventTrace) {
        if trace.event.package_id == tool_id {
            self.events.push(&trace.event.event_id);
            self.callbacks
                .extend(trace.callbacks.iter().map(String::as_str));
        }
        for subscriber in &trace.subscribers {
            if subscriber.package_id == tool_id {
                self.subscriptions.push(&subscriber.subscription_id);
            }
        }
    }

    fn of_operation(&self, operation_id: &str) -> OperationCoverage {
        let mut coverage = OperationCoverage {
            operation_id: operation_id.into(),
            attempts: 0,
            statuses: BTreeSet::new(),
            declared_errors: BTreeSet::new(),
        };
        for call in &self.calls {
            if call.operation_id != operation_id {
                continue;
            }
            coverage.attempts += 1;
            coverage.statuses.insert(wire_name(call.status));
            if let Some(code) = declared_error(call) {
                coverage.declared_errors.insert(code.into());
            }
        }
        coverage
    }
}

/// The Tool's own error that the caller got, without `tool.`.
fn declared_error(call: &Entry) -> Option<&str> {
    let lost_reply = call
        .detail
        .as_ref()
        .and_then(|detail| detail.lost_reply.as_ref());
    let code = match lost_reply {
        Some(error) => &error.code,
        None => call.error_code.as_ref()?,
    };
    code.strip_prefix("tool.")
}
