//! What one call has done so far. Nothing reaches SQLite until the call ends, so undoing it is free.

use std::{cell::RefCell, collections::BTreeSet, ops::Bound, sync::Arc};

use firedrill_behavior::{Effects, Refusal, split_mix};
use firedrill_model::{
    CallError, Error, EventRef, Issue, Schema, Tool, json, redact, redact_json,
    source::{Capability, Namespace},
    suggest, wire_name,
};
use serde_json::Value;

use crate::{
    Setup,
    engine::Lease,
    store::{Store, Vitals, Writes, spaces},
};

/// Of writes, of events and of draws, in one call.
const BUDGET: u32 = 10_000;
/// Rows wait outside QuickJS's heap, so they have a limit of their own.
const MAX_WRITTEN_BYTES: usize = 256 << 20;

pub(crate) struct Work {
    lease: Arc<Lease>,
    pub setup: Arc<Setup>,
    pub done: RefCell<Done>,
}

#[derive(Default)]
pub(crate) struct Done {
    /// The Tool whose handler is running.
    pub package_id: String,
    pub role: Role,
    pub writes: Writes,
    /// Those of `writes` that a subscriber made first.
    pub subscriber_rows: BTreeSet<(String, String)>,
    pub vitals: Vitals,
    pub emitted: Vec<Emitted>,
    /// Behavior may catch this, but the call must still fail.
    pub storage_error: Option<Error>,
    spent: [u32; 3],
    written_bytes: usize,
}

/// What kind of handler is running.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Role {
    #[default]
    Operation,
    ReadOnlyOperation,
    Subscriber,
}

impl Done {
    fn write(&mut self, key: (String, String), value: Option<String>) {
        if self.role == Role::Subscriber && !self.writes.contains_key(&key) {
            self.subscriber_rows.insert(key.clone());
        }
        self.writes.insert(key, value);
    }
}

pub(crate) struct Emitted {
    pub event: EventRef,
    pub payload: Value,
    pub at_us: Option<u64>,
}

#[derive(Clone, Copy)]
enum Budget {
    Writes,
    Events,
    Draws,
}

fn refuse(code: &str, message: String) -> Refusal {
    Box::new(CallError::new(format!("world.{code}"), message))
}

fn check(code: &str, what: &str, schema: &Schema, value: &Value) -> Result<(), Refusal> {
    let issues = schema.issues(value);
    if issues.is_empty() {
        return Ok(());
    }
    let message = format!(
        "{what} does not fit its schema: {}",
        Issue::summary(&issues)
    );
    Err(Box::new(CallError {
        issues,
        ..*refuse(code, message)
    }))
}

impl Work {
    pub fn new(lease: &Arc<Lease>, setup: &Arc<Setup>, vitals: Vitals) -> Self {
        Self {
            lease: lease.clone(),
            setup: setup.clone(),
            done: RefCell::new(Done {
                vitals,
                ..Done::default()
            }),
        }
    }

    fn tool(&self, capability: Capability) -> Result<&Tool, Refusal> {
        let id = &self.done.borrow().package_id;
        self.setup
            .build
            .tool(id)
            .filter(|tool| tool.manifest.capabilities.contains(&capability))
            .ok_or_else(|| {
                refuse(
                    "CAPABILITY_NOT_DECLARED",
                    format!(
                        "The Tool `{id}` does not list `{}` in its capabilities.",
                        wire_name(capability)
                    ),
                )
            })
    }

    fn namespace(
        &self,
        capability: Capability,
        name: &str,
    ) -> Result<(String, &Namespace), Refusal> {
        let tool = self.tool(capability)?;
        let namespace = tool.manifest.namespace(name).ok_or_else(|| {
            let hint = suggest(
                name,
                tool.manifest.state.iter().map(|state| &state.namespace),
            )
            .unwrap_or_default();
            refuse(
                "STATE_NAMESPACE_NOT_DECLARED",
                format!(
                    "The Tool `{}` declares no namespace `{name}`. {hint}",
                    tool.id()
                ),
            )
        })?;
        Ok((spaces::of(tool.id(), name), namespace))
    }

    fn spend(&self, budget: Budget, bytes: usize) -> Result<(), Refusal> {
        let (code, what) = [
            ("STATE_MUTATION", "writes"),
            ("EVENT", "events"),
            ("RANDOM_DRAW", "draws"),
        ][budget as usize];
        let mut done = self.done.borrow_mut();
        if done.role == Role::ReadOnlyOperation {
            return Err(refuse(
                "READ_ONLY_OPERATION",
                format!("The operation is `readOnly`, so it may make no {what}."),
            ));
        }
        done.spent[budget as usize] = done.spent[budget as usize].saturating_add(1);
        done.written_bytes = done.written_bytes.saturating_add(bytes);
        let limit = match () {
            _ if done.spent[budget as usize] > BUDGET => format!("10,000 {what}"),
            _ if done.written_bytes > MAX_WRITTEN_BYTES => "256 MiB of rows and events".into(),
            _ => return Ok(()),
        };
        Err(refuse(
            &format!("{code}_BUDGET_EXCEEDED"),
            format!("One call may make {limit}."),
        ))
    }

    fn read<T>(
        &self,
        read: impl FnOnce(&mut Store) -> firedrill_model::Result<T>,
    ) -> Result<T, Refusal> {
        self.lease.store(read).map_err(|error| {
            let refusal = refuse("STORAGE_FAILED", error.message.clone());
            self.done.borrow_mut().storage_error = Some(error);
            refusal
        })
    }

    fn row(&self, key: &(String, String)) -> Result<Option<String>, Refusal> {
        let written = self.done.borrow().writes.get(key).cloned();
        written.map_or_else(|| self.read(|store| store.get(&key.0, &key.1)), Ok)
    }
}

impl Effects for Work {
    fn get(&self, namespace: &str, row_id: &str) -> Result<Option<String>, Refusal> {
        self.row(&(
            self.namespace(Capability::StateRead, namespace)?.0,
            row_id.into(),
        ))
    }

    fn scan(&self, namespace: &str, after: &str, limit: usize) -> Result<String, Refusal> {
        let (space, _) = self.namespace(Capability::StateRead, namespace)?;
        let written: Vec<(String, Option<String>)> = {
            let done = self.done.borrow();
            let later = done.writes.range((
                Bound::Excluded((space.clone(), after.to_owned())),
                Bound::Unbounded,
            ));
            later
                .take_while(|((written, _), _)| *written == space)
                .map(|((_, id), value)| (id.clone(), value.clone()))
                .collect()
        };
        let mut rows = self.read(|store| store.scan(&space, after, limit + written.len()))?;
        if !written.is_empty() {
            rows.retain(|(id, _)| {
                written
                    .binary_search_by(|(other, _)| other.cmp(id))
                    .is_err()
            });
            rows.extend(
                written
                    .into_iter()
                    .filter_map(|(id, value)| Some((id, value?))),
            );
            rows.sort();
        }
        let mut list = String::from("[");
        for (at, (id, value)) in rows.iter().take(limit).enumerate() {
            list.extend([
                if at == 0 { "" } else { "," },
                "{\"rowId\":",
                &json::text(id),
                ",\"value\":",
                value,
                "}",
            ]);
        }
        Ok(list + "]")
    }

    fn put(&self, namespace: &str, row_id: &str, mut value: Value) -> Result<(), Refusal> {
        let (space, declared) = self.namespace(Capability::StateWrite, namespace)?;
        check("INVALID_STATE_VALUE", "The row", &declared.schema, &value)?;
        // Behavior may have decoded a secret from something in which it could not be seen.
        redact_json(&mut value);
        let text = json::canonical_text(value);
        self.spend(Budget::Writes, text.len())?;
        self.done
            .borrow_mut()
            .write((space, redact(row_id).into()), Some(text));
        Ok(())
    }

    fn delete(&self, namespace: &str, row_id: &str) -> Result<bool, Refusal> {
        let key = (
            self.namespace(Capability::StateWrite, namespace)?.0,
            row_id.to_owned(),
        );
        self.spend(Budget::Writes, 0)?;
        let existed = self.row(&key)?.is_some();
        if existed {
            self.done.borrow_mut().write(key, None);
        }
        Ok(existed)
    }

    fn now_us(&self) -> Result<u64, Refusal> {
        self.tool(Capability::ClockRead)?;
        Ok(self.done.borrow().vitals.now_us)
    }

    fn draw(&self) -> Result<u64, Refusal> {
        self.tool(Capability::RandomDraw)?;
        self.spend(Budget::Draws, 0)?;
        Ok(split_mix(&mut self.done.borrow_mut().vitals.random))
    }

    fn emit(&self, event_id: &str, mut payload: Value, at_us: Option<u64>) -> Result<(), Refusal> {
        let tool = self.tool(if at_us.is_some() {
            Capability::ClockSchedule
        } else {
            Capability::EventEmit
        })?;
        let event = tool.manifest.event(event_id).ok_or_else(|| {
            let hint = suggest(event_id, tool.manifest.events.iter().map(|event| &event.id))
                .unwrap_or_default();
            refuse(
                "EVENT_NOT_DECLARED",
                format!(
                    "The Tool `{}` declares no event `{event_id}`. {hint}",
                    tool.id()
                ),
            )
        })?;
        check(
            "INVALID_EVENT_PAYLOAD",
            "The payload",
            &event.payload_schema,
            &payload,
        )?;
        let now_us = self.done.borrow().vitals.now_us;
        if at_us.is_some_and(|at_us| at_us <= now_us) {
            return Err(refuse(
                "INVALID_EVENT_SCHEDULE",
                format!(
                    "An event's time must be a whole number of microseconds after {now_us}, which is now."
                ),
            ));
        }
        redact_json(&mut payload);
        json::canonicalize(&mut payload);
        self.spend(Budget::Events, json::text(&payload).len())?;
        self.done.borrow_mut().emitted.push(Emitted {
            event: EventRef::new(tool.id(), event_id),
            payload,
            at_us,
        });
        Ok(())
    }
}
