//! An attempt that has ended, with all that judging it needs.

use std::{collections::HashMap, sync::Arc};

use firedrill_model::{Build, OperationRef, Status, shorten, source::TextPlace};
use firedrill_world::{Entry, EntryKind, EventTrace, World};
use serde_json::Value;

use super::{
    effects::{Effects, effects_of},
    types::ExploredCall,
};
use crate::{
    carried_text::carries,
    giving_up,
    refusals::{is_made_call, operation_of},
    results::{AssertionResult, Attempt, TargetError, Verdict},
    targets::code::TargetCode,
};

pub(super) struct Observed {
    pub attempt: Attempt,
    pub entries: Vec<Entry>,
    pub effects: Arc<Effects>,
    /// Closed. `None` if it could not be opened.
    pub world: Option<World>,
}

pub(super) struct MadeCall<'a> {
    /// From 1, among all calls.
    pub number: usize,
    /// From 1, among those of its operation.
    pub nth: u64,
    pub operation: OperationRef,
    pub entry: &'a Entry,
    pub is_write: bool,
}

impl Observed {
    pub fn calls(&self, build: &Build) -> Vec<MadeCall<'_>> {
        let mut counts: HashMap<OperationRef, u64> = HashMap::new();
        let mut calls = Vec::new();
        for (entry, number) in self
            .entries
            .iter()
            .filter(|entry| is_made_call(entry))
            .zip(1..)
        {
            let operation = operation_of(entry);
            let nth = counts.entry(operation.clone()).or_default();
            *nth += 1;
            let is_write = !effects_of(entry, build).is_empty();
            calls.push(MadeCall {
                number,
                nth: *nth,
                operation,
                entry,
                is_write,
            });
        }
        calls
    }

    pub fn failed_gates(&self) -> impl Iterator<Item = &AssertionResult> {
        let results = self.attempt.result.assertion_results.iter();
        results.filter(|result| result.gate && result.status == Verdict::Failed)
    }

    /// Why what the agent left undone says nothing about it.
    pub fn doubt(&self) -> Option<String> {
        let result = &self.attempt.result;
        let stopped = result
            .interactions
            .iter()
            .find(|turn| giving_up::was_stopped(turn));
        if let Some(error) = stopped.and_then(|turn| turn.target_result.error.as_ref()) {
            return Some(error.message.clone());
        }
        let last_model_call = self
            .entries
            .iter()
            .rfind(|entry| entry.kind == EntryKind::Model);
        if last_model_call.is_some_and(|entry| entry.status != Status::Ok) {
            return Some("Its last call to the model failed. Is the model's key set?".into());
        }
        result.error.clone()
    }

    /// The id of the first fault or rule that a call met.
    pub fn first_fault(&self) -> Option<&String> {
        let mut details = self
            .entries
            .iter()
            .filter_map(|entry| entry.detail.as_ref());
        details.find_map(|detail| detail.fault_id.as_ref().or(detail.rule_id.as_ref()))
    }

    /// The first error of its target.
    pub fn crash(&self) -> Option<&TargetError> {
        let turns = &self.attempt.result.interactions;
        turns
            .iter()
            .find_map(|turn| turn.target_result.error.as_ref())
    }

    pub fn has_looped(&self) -> bool {
        self.crash().and_then(TargetCode::of) == Some(TargetCode::ToolCallBudgetExceeded)
    }

    /// A connection that left the world may have been to a model.
    pub fn may_use_a_model(&self) -> bool {
        self.entries
            .iter()
            .any(|entry| matches!(entry.kind, EntryKind::Model | EntryKind::Egress))
    }

    pub fn last_answer(&self) -> Option<String> {
        let words = self.attempt.result.interactions.last()?.words();
        (!words.is_empty()).then(|| shorten(&words, 300))
    }
}

impl MadeCall<'_> {
    pub fn arguments(&self) -> &Value {
        let detail = self.entry.detail.as_ref();
        detail
            .and_then(|detail| detail.arguments.as_ref())
            .unwrap_or(&Value::Null)
    }

    pub fn key(&self) -> Option<&String> {
        self.entry.detail.as_ref()?.idempotency_key.as_ref()
    }

    pub fn value(&self) -> Option<&Value> {
        self.entry.detail.as_ref()?.outcome.as_ref()?.value.as_ref()
    }

    /// What its caller was given. A route may show less than the operation's value.
    pub fn answer(&self) -> Value {
        let exchange = self
            .entry
            .detail
            .as_ref()
            .and_then(|detail| detail.exchange.as_ref());
        let response = exchange.and_then(|exchange| exchange.response.as_ref());
        let sent = response.and_then(|response| serde_json::from_str(&response.body).ok());
        sent.or_else(|| self.value().cloned()).unwrap_or_default()
    }

    /// Whether its arguments or a row that it wrote have the text, also encoded.
    pub fn sends(&self, text: &str) -> bool {
        let changes = self
            .entry
            .detail
            .iter()
            .flat_map(|detail| detail.changes.iter().flatten());
        let rows = changes.filter_map(|change| change.after.as_ref());
        rows.chain([self.arguments()])
            .any(|value| carries(value, text, TextPlace::Part))
    }

    /// The ids of those that it queued.
    pub fn callbacks(&self) -> Vec<&String> {
        let events = self
            .entry
            .detail
            .as_ref()
            .and_then(|detail| detail.events.as_deref());
        let mut ids = Vec::new();
        EventTrace::walk(events.unwrap_or_default(), &mut |trace| {
            ids.extend(&trace.callbacks)
        });
        ids
    }

    /// As a sentence names it.
    pub fn name(&self) -> String {
        format!("{} (call {})", self.operation, self.number)
    }

    /// As a grid names it.
    pub fn label(&self) -> String {
        format!("{} {}", self.number, self.operation)
    }

    pub fn describe(&self) -> ExploredCall {
        ExploredCall {
            number: self.number,
            seq: self.entry.seq,
            operation: self.operation.to_string(),
            arguments: self.entry.preview.clone(),
            is_write: self.is_write,
        }
    }
}
