//! The world as a handler touches it, with the rules on each effect. Nothing is part of the world
//! until the call ends, so undoing it is free.

use std::{
    cell::{RefCell, RefMut},
    collections::BTreeSet,
    sync::Arc,
};

use firedrill_behavior::{Effects, Refusal, Thrown, TimeLimit, split_mix};
use firedrill_model::{
    AnswerMeta, CallError, Code, EventRef, Issue, Schema, Tool, json, redact, redact_json,
    source::{Capability, Namespace, Operation},
    suggest, wire_name,
};
use serde_json::{Map, Value};

use crate::{
    edits::Edits,
    query::{self, Query},
    rows::Direction,
    setup::Setup,
    spaces::{self, RowKey},
};

/// Of writes, of events and of draws, in one call.
const BUDGET: u32 = 10_000;
const BULK_WRITE_BUDGET: u32 = 1_000_000;
const EXTRA_MS_FOR_A_BULK_WRITE: u64 = 1;
/// Rows wait outside QuickJS's heap, so they have a limit of their own.
const MAX_WRITTEN_BYTES: usize = 256 << 20;

pub struct CallTransaction {
    pub setup: Arc<Setup>,
    time_limit: Arc<TimeLimit>,
    pending: RefCell<PendingEffects>,
}

pub struct PendingEffects {
    pub edits: Edits,
    /// The rows that a subscriber wrote before the call's own handler did.
    pub subscriber_rows: BTreeSet<RowKey>,
    pub emitted: Vec<Emitted>,
    pub answer_meta: AnswerMeta,
    /// The Tool whose handler is running.
    package_id: String,
    operation_id: String,
    role: Role,
    is_bulk: bool,
    /// By [`Budget`].
    spent: [u32; 3],
    written_bytes: usize,
}

pub struct Emitted {
    pub event: EventRef,
    pub payload: Value,
    pub payload_json: String,
    pub at_us: Option<u64>,
}

/// What kind of handler is running.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Operation,
    ReadOnlyOperation,
    Subscriber,
}

#[derive(Clone, Copy, PartialEq)]
enum Budget {
    Writes,
    Events,
    Draws,
}

struct DeclaredSpace<'a> {
    name: String,
    namespace: &'a Namespace,
}

fn refuse(code: Code, message: String) -> Refusal {
    Box::new(CallError::new(code, message))
}

fn check(code: Code, what: &str, schema: &Schema, value: &Value) -> Result<(), Refusal> {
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
        ..CallError::new(code, message)
    }))
}

impl CallTransaction {
    pub fn new(setup: Arc<Setup>, edits: Edits, time_limit: Arc<TimeLimit>) -> Self {
        let pending = PendingEffects {
            edits,
            subscriber_rows: BTreeSet::new(),
            emitted: Vec::new(),
            answer_meta: AnswerMeta::default(),
            package_id: String::new(),
            operation_id: String::new(),
            role: Role::Operation,
            is_bulk: false,
            spent: [0; 3],
            written_bytes: 0,
        };
        Self {
            setup,
            time_limit,
            pending: RefCell::new(pending),
        }
    }

    /// It must be let go before behavior runs.
    pub fn pending(&self) -> RefMut<'_, PendingEffects> {
        self.pending.borrow_mut()
    }

    pub fn begin_operation(&self, tool: &Tool, operation: &Operation) {
        let mut pending = self.pending();
        pending.package_id = tool.id().into();
        pending.operation_id.clone_from(&operation.id);
        pending.is_bulk = operation.bulk == Some(true);
        if operation.read_only == Some(true) {
            pending.role = Role::ReadOnlyOperation;
        }
    }

    pub fn begin_subscription(&self, tool: &Tool) {
        let mut pending = self.pending();
        pending.package_id = tool.id().into();
        pending.role = Role::Subscriber;
    }

    pub fn take_edits(&self) -> Edits {
        let edits = &mut self.pending().edits;
        let touched = std::mem::take(&mut edits.touched);
        Edits {
            touched,
            ..edits.clone()
        }
    }

    fn tool(&self, capability: Capability) -> Result<&Tool, Refusal> {
        let id = &self.pending.borrow().package_id;
        match self.setup.build.tool(id) {
            Some(tool) if tool.manifest.capabilities.contains(&capability) => Ok(tool),
            _ => {
                let message = format!(
                    "The Tool `{id}` does not list `{}` in its capabilities.",
                    wire_name(capability)
                );
                Err(refuse(Code::CapabilityNotDeclared, message))
            }
        }
    }

    fn space(&self, capability: Capability, name: &str) -> Result<DeclaredSpace<'_>, Refusal> {
        let tool = self.tool(capability)?;
        let Some(namespace) = tool.manifest.namespace(name) else {
            let hint = suggest(
                name,
                tool.manifest.state.iter().map(|state| &state.namespace),
            )
            .unwrap_or_default();
            let message = format!(
                "The Tool `{}` declares no namespace `{name}`. {hint}",
                tool.id()
            );
            return Err(refuse(Code::StateNamespaceNotDeclared, message));
        };
        Ok(DeclaredSpace {
            name: spaces::of(tool.id(), name),
            namespace,
        })
    }

    fn spend(&self, budget: Budget, bytes: usize) -> Result<(), Refusal> {
        let (code, what) = match budget {
            Budget::Writes => (Code::StateMutationBudgetExceeded, "writes"),
            Budget::Events => (Code::EventBudgetExceeded, "events"),
            Budget::Draws => (Code::RandomDrawBudgetExceeded, "draws"),
        };
        let mut pending = self.pending();
        if pending.role == Role::ReadOnlyOperation {
            let message = format!("The operation is `readOnly`, so it may make no {what}.");
            return Err(refuse(Code::ReadOnlyOperation, message));
        }

        let is_bulk_write = pending.is_bulk && budget == Budget::Writes;
        let (limit, limit_text) = if is_bulk_write {
            (BULK_WRITE_BUDGET, "1,000,000")
        } else {
            (BUDGET, "10,000")
        };
        pending.spent[budget as usize] = pending.spent[budget as usize].saturating_add(1);
        pending.written_bytes = pending.written_bytes.saturating_add(bytes);
        if pending.spent[budget as usize] > limit {
            return Err(refuse(
                code,
                format!("One call may make {limit_text} {what}."),
            ));
        }
        if pending.written_bytes > MAX_WRITTEN_BYTES {
            return Err(refuse(
                code,
                "One call may make 256 MiB of rows and events.".into(),
            ));
        }
        if is_bulk_write {
            self.time_limit.extend(EXTRA_MS_FOR_A_BULK_WRITE);
        }
        Ok(())
    }
}

impl PendingEffects {
    fn note_writer(&mut self, key: &RowKey) {
        if self.role == Role::Subscriber && !self.edits.touched.contains(key) {
            self.subscriber_rows.insert(key.clone());
        }
    }
}

/// Appends a JSON list of `{rowId, value}`.
fn push_rows<'a>(json: &mut String, rows: impl Iterator<Item = (&'a str, &'a str)>) {
    json.push('[');
    for (position, (row_id, value)) in rows.enumerate() {
        if position > 0 {
            json.push(',');
        }
        json.push_str("{\"rowId\":");
        json::push_string(json, row_id);
        json.extend([",\"value\":", value, "}"]);
    }
    json.push(']');
}

impl Effects for CallTransaction {
    fn get(&self, namespace: &str, row_id: &str) -> Result<Option<String>, Refusal> {
        let space = self.space(Capability::StateRead, namespace)?;
        let rows = &self.pending.borrow().edits.rows;
        Ok(rows
            .space(&space.name)
            .get(row_id)
            .map(|row| String::from(&**row)))
    }

    fn scan(&self, namespace: &str, after: &str, limit: usize) -> Result<String, Refusal> {
        let space = self.space(Capability::StateRead, namespace)?;
        let rows = &self.pending.borrow().edits.rows;
        let page = rows
            .space(&space.name)
            .rows_after(Some(after), Direction::Forward)
            .take(limit);
        let mut json = String::new();
        push_rows(&mut json, page.map(|row| (&**row.id, &**row.value)));
        Ok(json)
    }

    fn query(&self, namespace: &str, query: &Value) -> Result<String, Refusal> {
        let declared = self.space(Capability::StateRead, namespace)?;
        let invalid = |why| {
            refuse(
                Code::InvalidStateQuery,
                format!("The query cannot be used. {why}"),
            )
        };
        let query = Query::parse(query, declared.namespace).map_err(invalid)?;
        let rows = &self.pending.borrow().edits.rows;
        let space = rows.space(&declared.name);
        let found = query::run(space, &query).map_err(invalid)?;

        let mut json = String::from("{\"rows\":");
        push_rows(
            &mut json,
            found
                .row_ids
                .iter()
                .filter_map(|id| Some((*id, &**space.get(id)?))),
        );
        json.extend([",\"next\":", &json::text(&found.next)]);
        if let Some(count) = found.count {
            json.extend([",\"count\":", &count.to_string()]);
        }
        Ok(json + "}")
    }

    fn put(&self, namespace: &str, row_id: &str, mut value: Value) -> Result<(), Refusal> {
        let space = self.space(Capability::StateWrite, namespace)?;
        check(
            Code::InvalidStateValue,
            "The row",
            &space.namespace.schema,
            &value,
        )?;
        // Behavior may have decoded a secret from something in which it could not be seen.
        redact_json(&mut value);
        json::canonicalize(&mut value);
        let text = json::text(&value);
        self.spend(Budget::Writes, text.len())?;

        let key = RowKey::new(space.name, redact(row_id));
        let mut pending = self.pending();
        pending.note_writer(&key);
        pending.edits.put(key, &value, text.into());
        Ok(())
    }

    fn delete(&self, namespace: &str, row_id: &str) -> Result<bool, Refusal> {
        let key = RowKey::new(self.space(Capability::StateWrite, namespace)?.name, row_id);
        self.spend(Budget::Writes, 0)?;
        let mut pending = self.pending();
        if pending.edits.rows.get(&key).is_none() {
            return Ok(false);
        }
        pending.note_writer(&key);
        pending.edits.set(key, None);
        Ok(true)
    }

    fn now_us(&self) -> Result<u64, Refusal> {
        self.tool(Capability::ClockRead)?;
        Ok(self.pending().edits.counters.now_us)
    }

    fn draw(&self) -> Result<u64, Refusal> {
        self.tool(Capability::RandomDraw)?;
        self.spend(Budget::Draws, 0)?;
        Ok(split_mix(&mut self.pending().edits.counters.random))
    }

    fn emit(&self, event_id: &str, mut payload: Value, at_us: Option<u64>) -> Result<(), Refusal> {
        let tool = self.tool(if at_us.is_some() {
            Capability::ClockSchedule
        } else {
            Capability::EventEmit
        })?;
        let Some(event) = tool.manifest.event(event_id) else {
            let hint = suggest(event_id, tool.manifest.events.iter().map(|event| &event.id))
                .unwrap_or_default();
            let message = format!(
                "The Tool `{}` declares no event `{event_id}`. {hint}",
                tool.id()
            );
            return Err(refuse(Code::EventNotDeclared, message));
        };
        check(
            Code::InvalidEventPayload,
            "The payload",
            &event.payload_schema,
            &payload,
        )?;
        let now_us = self.pending().edits.counters.now_us;
        if at_us.is_some_and(|at_us| at_us <= now_us) {
            let message = format!(
                "An event's time must be a whole number of microseconds after {now_us}, which is now."
            );
            return Err(refuse(Code::InvalidEventSchedule, message));
        }

        redact_json(&mut payload);
        json::canonicalize(&mut payload);
        let payload_json = json::text(&payload);
        self.spend(Budget::Events, payload_json.len())?;
        let event = EventRef::new(tool.id(), event_id);
        self.pending().emitted.push(Emitted {
            event,
            payload,
            payload_json,
            at_us,
        });
        Ok(())
    }

    fn built_in(&self, arguments: &Value, fields: &Map<String, Value>) -> Result<Value, Thrown> {
        let tool = self.tool(Capability::StateRead)?;
        let operation_id = self.pending().operation_id.clone();
        firedrill_resources::run_built_in(tool, &operation_id, arguments, fields, self)
    }

    fn note_answer(&self, meta: AnswerMeta) {
        self.pending().answer_meta = meta;
    }
}
