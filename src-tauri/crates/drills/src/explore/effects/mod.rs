//! What an attempt did to the world's rows, and how that differs from what clean runs did.

mod baseline;
mod leaves;
mod likeness;
#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use firedrill_model::{Build, OperationRef, json};
use firedrill_world::{Entry, EntryKind, EventTrace, RowChange};
use serde_json::Value;

pub(super) use self::{
    baseline::{Baseline, Deviation, Deviations},
    leaves::{Leaves, Place, is_wording},
    likeness::{Gap, GapKind},
};
use crate::{carried_text::each_text, compare::sameness::Origin, refusals::operation_of};

/// Whether the source or the starting rows have an id.
pub(super) type StartingIds = Arc<dyn Fn(&str) -> bool + Send + Sync>;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Table {
    pub package_id: String,
    pub namespace: String,
}

/// The call, or the scheduled event, that changed a row.
pub(super) struct Cause {
    pub seq: u64,
    pub operation: OperationRef,
    pub arguments: Value,
    pub argument_leaves: Leaves,
    /// The starting row that it named and changed.
    pub subject: Option<(Table, String)>,
}

pub(super) struct RowHistory {
    pub table: Table,
    pub row_id: String,
    pub is_new: bool,
    pub is_deleted: bool,
    pub by_subscriber: bool,
    /// The row as it started or was made, and then after each change.
    pub versions: Vec<Leaves>,
    /// Of each change, its making included.
    pub causes: Vec<Arc<Cause>>,
}

pub(super) struct Effects {
    /// In the order of their first changes. A row that was made and deleted again is no effect.
    pub rows: Vec<RowHistory>,
    /// For each id that a Tool gave a new row, its namespace.
    made_ids: HashMap<String, String>,
    starting_ids: StartingIds,
    started_ms: u64,
    duration_ms: u64,
}

impl std::fmt::Display for Table {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}.{}", self.package_id, self.namespace)
    }
}

impl Table {
    pub fn new(package_id: &str, namespace: &str) -> Self {
        Self {
            package_id: package_id.into(),
            namespace: namespace.into(),
        }
    }
}

impl Cause {
    pub fn names(&self, text: &str) -> bool {
        let mut is_named = false;
        each_text(&self.arguments, &mut |own| is_named |= own == text);
        is_named
    }
}

impl RowHistory {
    pub fn first(&self) -> &Leaves {
        &self.versions[0]
    }

    pub fn last(&self) -> &Leaves {
        &self.versions[self.versions.len() - 1]
    }

    /// The last call that changed this place, or else the first that changed the row.
    pub fn cause_at(&self, place: Option<&Place>) -> &Arc<Cause> {
        let changes = self
            .versions
            .windows(2)
            .zip(&self.causes[usize::from(self.is_new)..]);
        let mut changing =
            changes.filter(|(pair, _)| place.is_some_and(|at| pair[0].get(at) != pair[1].get(at)));
        changing
            .next_back()
            .map_or(&self.causes[0], |(_, cause)| cause)
    }

    /// The same row in an attempt that left it alone.
    fn untouched(&self) -> Self {
        Self {
            table: self.table.clone(),
            row_id: self.row_id.clone(),
            is_new: false,
            is_deleted: false,
            by_subscriber: false,
            versions: vec![self.first().clone()],
            causes: Vec::new(),
        }
    }
}

impl Effects {
    pub fn of(
        entries: &[Entry],
        build: &Build,
        starting_ids: StartingIds,
        started_ms: u64,
        duration_ms: u64,
    ) -> Self {
        let mut effects = Self {
            rows: Vec::new(),
            made_ids: HashMap::new(),
            starting_ids,
            started_ms,
            duration_ms,
        };
        let mut positions = BTreeMap::new();
        for entry in entries {
            let changes = effects_of(entry, build);
            if changes.is_empty() {
                continue;
            }
            let cause = Arc::new(effects.cause_of(entry, &changes));
            for change in &changes {
                effects.note_made_ids(change, &cause);
            }
            for change in changes {
                let key = (
                    Table::new(&change.package_id, &change.namespace),
                    change.row_id.clone(),
                );
                let position = *positions.entry(key).or_insert(effects.rows.len());
                effects.add(position, &change, &cause);
            }
        }
        effects.rows.retain(|row| !(row.is_new && row.is_deleted));
        effects
    }

    fn cause_of(&self, entry: &Entry, changes: &[RowChange]) -> Cause {
        let arguments = entry
            .detail
            .as_ref()
            .and_then(|detail| detail.arguments.clone())
            .unwrap_or_default();
        let mut cause = Cause {
            seq: entry.seq,
            operation: operation_of(entry),
            argument_leaves: leaves::of(&arguments, self),
            arguments,
            subject: None,
        };
        let named = changes.iter().find(|change| {
            change.before.is_some()
                && self.made_row(&change.row_id).is_none()
                && cause.names(last_part(&change.row_id))
        });
        cause.subject = named.map(|change| {
            (
                Table::new(&change.package_id, &change.namespace),
                change.row_id.clone(),
            )
        });
        cause
    }

    fn note_made_ids(&mut self, change: &RowChange, cause: &Cause) {
        let (None, Some(row)) = (&change.before, &change.after) else {
            return;
        };
        for id in short_ids(&change.row_id, row)
            .into_iter()
            .chain([change.row_id.clone()])
        {
            // An id that the agent chose, such as a label's name, is part of what it did.
            if !cause.names(&id) {
                self.made_ids.insert(id, change.namespace.clone());
            }
        }
    }

    fn add(&mut self, position: usize, change: &RowChange, cause: &Arc<Cause>) {
        if position == self.rows.len() {
            self.rows.push(RowHistory {
                table: Table::new(&change.package_id, &change.namespace),
                row_id: change.row_id.clone(),
                is_new: change.before.is_none(),
                is_deleted: false,
                by_subscriber: change.by_subscriber.is_some(),
                versions: Vec::from_iter(change.before.iter().map(|row| leaves::of(row, self))),
                causes: Vec::new(),
            });
        }
        let after = change.after.as_ref().map(|row| leaves::of(row, self));
        let row = &mut self.rows[position];
        row.is_deleted = after.is_none();
        row.versions.push(after.unwrap_or_default());
        row.causes.push(cause.clone());
    }
}

/// Of an id such as `owner/repo#12`, what a call or another row would name.
pub(super) fn last_part(row_id: &str) -> &str {
    row_id.rsplit(['/', '#', ':']).next().unwrap_or(row_id)
}

/// What a call may know a row by: the last part of its id, and its own field `id`.
pub(super) fn short_ids(row_id: &str, row: &Value) -> Vec<String> {
    let mut ids = vec![last_part(row_id).to_owned()];
    ids.extend(row.get("id").map(json::plain_text));
    ids
}

/// Its changes, less bookkeeping. A Tool that keeps no rows acts by its events, so each of those
/// counts as a new row.
pub(super) fn effects_of(entry: &Entry, build: &Build) -> Vec<RowChange> {
    let (EntryKind::Operation | EntryKind::Event, Some(detail)) = (entry.kind, &entry.detail)
    else {
        return Vec::new();
    };
    let is_effect = |change: &&RowChange| {
        let namespace = build.namespace(&change.package_id, &change.namespace);
        change.internal.is_none() && namespace.is_none_or(|namespace| namespace.log != Some(true))
    };
    let mut changes = Vec::from_iter(detail.changes.iter().flatten().filter(is_effect).cloned());
    let has_no_rows = build
        .tool(&operation_of(entry).package_id)
        .is_some_and(|tool| tool.manifest.state.is_empty());
    if changes.is_empty() && has_no_rows && detail.rolled_back.is_none() {
        for (index, EventTrace { event, payload, .. }) in detail.events.iter().flatten().enumerate()
        {
            changes.push(RowChange {
                package_id: event.package_id.clone(),
                namespace: event.event_id.clone(),
                row_id: format!("event-{}-{index}", entry.seq),
                before: None,
                after: Some(payload.clone()),
                by_subscriber: None,
                internal: None,
            });
        }
    }
    changes
}

impl Origin for Effects {
    fn made_row(&self, id: &str) -> Option<&str> {
        self.made_ids.get(id).map(String::as_str)
    }

    fn started_with(&self, id: &str) -> bool {
        (self.starting_ids)(id)
    }

    fn started_ms(&self) -> u64 {
        self.started_ms
    }

    fn duration_ms(&self) -> u64 {
        self.duration_ms
    }
}
