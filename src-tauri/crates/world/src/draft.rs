//! An entry that is not in the journal yet.

use std::{borrow::Cow, time::Instant};

use firedrill_model::{Outcome, Status, json, redact};

use crate::{
    counters::Counters,
    entry::{EntryDetail, EntryKind, Via},
    journal::StoredEntry,
};

#[derive(Clone)]
pub struct Draft {
    pub kind: EntryKind,
    pub via: Via,
    pub actor_id: Option<String>,
    pub package_id: Option<String>,
    pub subject: String,
    pub status: Status,
    pub error_code: Option<String>,
    /// Both as JSON.
    pub arguments: Option<String>,
    pub outcome: Option<String>,
    pub detail: EntryDetail,
    pub started: Instant,
}

impl Draft {
    pub fn new(
        kind: EntryKind,
        via: Via,
        package_id: Option<&str>,
        subject: impl Into<String>,
    ) -> Self {
        Self {
            kind,
            via,
            actor_id: None,
            package_id: package_id.map(String::from),
            subject: subject.into(),
            status: Status::Ok,
            error_code: None,
            arguments: None,
            outcome: None,
            detail: EntryDetail::default(),
            started: Instant::now(),
        }
    }

    /// Something that the operator did.
    pub fn action(
        kind: EntryKind,
        package_id: Option<&str>,
        subject: &str,
        message: String,
    ) -> Self {
        let mut draft = Self::new(kind, Via::Operator, package_id, subject);
        draft.detail.message = Some(message);
        draft
    }

    pub fn end_with(&mut self, outcome: &Outcome) {
        self.status = outcome.status;
        self.error_code = outcome.error_code().map(String::from);
        self.outcome = Some(without_secrets(json::text(outcome)));
    }

    /// It has no changes yet.
    pub fn into_stored(self, seq: u64, wall_ms: u64, counters: Counters) -> StoredEntry {
        StoredEntry {
            seq,
            kind: self.kind,
            via: self.via,
            actor_id: self.actor_id,
            package_id: self.package_id.map(without_secrets),
            subject: without_secrets(self.subject),
            status: self.status,
            error_code: self.error_code,
            changed_rows: 0,
            wall_ms,
            duration_us: self.started.elapsed().as_micros() as u64,
            counters,
            detail: without_secrets(json::text(&self.detail)),
            arguments: self.arguments.map(without_secrets),
            changes: None,
            outcome: self.outcome,
        }
    }
}

fn without_secrets(text: String) -> String {
    match redact(&text) {
        Cow::Owned(clean) => clean,
        Cow::Borrowed(_) => text,
    }
}
