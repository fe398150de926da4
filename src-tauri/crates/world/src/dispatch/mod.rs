//! The one dispatcher: every call passes these steps, in this order, whichever way it came in.

mod errors;
pub(crate) mod events;
mod receipts;

use std::{rc::Rc, sync::Arc};

use firedrill_behavior::{Handler, Thrown};
use firedrill_model::{
    CallError, CallResult, Code, Error, Idempotency, OperationRef, Outcome, Result, Status, Tool,
    json, redact, redact_json, shorten,
    source::{Fault, KeyPolicy, Operation, Override, OverrideOutcome, Timing},
};
use serde_json::Value;

use crate::{
    EntryKind, Exchange, Setup, Via,
    engine::Engine,
    entry::Draft,
    store::{Vitals, Writes, spaces},
    work::{Role, Work},
};

pub struct Call {
    pub operation: OperationRef,
    pub arguments: Value,
    pub idempotency_key: Option<String>,
    /// The MCP name that was used.
    pub called_as: Option<String>,
    pub client: Option<String>,
}

impl Call {
    pub fn new(operation: OperationRef, arguments: Value, idempotency_key: Option<String>) -> Self {
        Self {
            operation,
            arguments,
            idempotency_key,
            called_as: None,
            client: None,
        }
    }
}

pub struct Called {
    /// The journal entry; 0 if the call never reached the world.
    pub seq: u64,
    pub result: CallResult,
}

impl From<Error> for Called {
    /// The world is busy, closed or cannot write; or the call overran.
    fn from(error: Error) -> Self {
        let code = if error.code.as_str().starts_with("world.") {
            error.code
        } else {
            Code::StorageFailed
        };
        let failure = CallError {
            retryable: code == Code::Busy,
            ..CallError::new(code, error.message)
        };
        Self {
            seq: 0,
            result: identify(
                Outcome::failed(Status::ToolError, failure),
                &firedrill_model::random_hex(8),
                0,
            ),
        }
    }
}

fn identify(mut outcome: Outcome, world: &str, number: u64) -> CallResult {
    let correlation_id = format!("corr_{world}_{number:08}");
    outcome
        .error
        .iter_mut()
        .for_each(|error| error.correlation_id.clone_from(&correlation_id));
    CallResult {
        schema_version: 1,
        call_id: format!("call_{world}_{number:08}"),
        correlation_id,
        outcome,
    }
}

/// Runs and journals `call`. `exchange` sees the result first, and whether it is a replay, so that a route's answer is journalled with it.
pub(crate) fn dispatch(
    engine: &Engine,
    actor_id: &str,
    via: Via,
    mut call: Call,
    exchange: impl FnOnce(&CallResult, bool) -> Option<Exchange>,
) -> Result<Called> {
    let (setup, mut vitals) = engine.present()?;
    vitals.calls += 1;
    // Behavior never sees a token or a secret.
    redact_json(&mut call.arguments);
    json::canonicalize(&mut call.arguments);
    let arguments = json::text(&call.arguments);
    let draft = || {
        let OperationRef {
            package_id,
            operation_id,
        } = &call.operation;
        let mut draft = Draft::new(
            EntryKind::Operation,
            via,
            Some(&shorten(package_id, 200)),
            shorten(operation_id, 200),
        );
        draft.actor_id = Some(actor_id.into());
        draft.arguments = Some(arguments.clone());
        draft.detail.idempotency_key = call.idempotency_key.as_deref().map(|key| shorten(key, 255));
        draft.detail.idempotency = Some(if call.idempotency_key.is_some() {
            Idempotency::NotRecorded
        } else {
            Idempotency::NotRequested
        });
        draft
    };
    engine.watch(Some((draft(), Writes::new(), vitals)))?;
    let mut run = Run {
        engine,
        setup: &setup,
        actor_id,
        call: &call,
        arguments: &arguments,
        draft: draft(),
        writes: Writes::new(),
        vitals,
    };
    let outcome = run.decide()?;
    let Run {
        mut draft,
        writes,
        vitals,
        ..
    } = run;
    let mut result = identify(
        outcome,
        &format!("{:016x}", setup.origin.seed.0),
        vitals.calls,
    );
    draft.end_with(&result.outcome);
    if let Some(error) = &mut draft.detail.lost_reply {
        error.correlation_id.clone_from(&result.correlation_id);
        result.outcome = Outcome::failed(Status::ToolError, (**error).clone());
    }
    draft.detail.exchange = exchange(&result, draft.detail.replay_of.is_some());
    (draft.detail.called_as, draft.detail.client) = (call.called_as, call.client);
    engine.keep_console(&mut draft);
    Ok(Called {
        seq: engine.record(&draft, &writes, vitals)?,
        result,
    })
}

struct Run<'a> {
    engine: &'a Engine,
    setup: &'a Arc<Setup>,
    actor_id: &'a str,
    call: &'a Call,
    arguments: &'a str,
    draft: Draft,
    writes: Writes,
    vitals: Vitals,
}

struct Executed {
    outcome: Outcome,
    /// Whether a retry with the same key gets this outcome.
    is_replayable: bool,
}

impl<'a> Run<'a> {
    fn decide(&mut self) -> Result<Outcome> {
        let (setup, call) = (self.setup, self.call);
        let calls = setup.calls_since_start(self.vitals);
        if let Some(limit) = self.engine.office.max_calls.filter(|limit| calls > *limit) {
            return Ok(errors::over_budget(limit));
        }
        let Some((tool, operation)) = setup.build.operation(&call.operation) else {
            return Ok(errors::unsupported(&setup.build, &call.operation));
        };
        if let Some(refusal) =
            errors::bad_arguments(operation, &call.arguments).or_else(|| bad_key(operation, call))
        {
            return Ok(refusal);
        }
        let Some((actor, actor_json)) = setup.actor(self.actor_id) else {
            return Ok(errors::unknown_actor(self.actor_id));
        };
        if !actor.may_call(&call.operation) {
            return Ok(errors::denied(self.actor_id, &call.operation));
        }
        let key = call.idempotency_key.as_deref().map(redact);
        if let Some(key) = &key
            && let Some(outcome) = self.replay(tool, key)?
        {
            return Ok(outcome);
        }
        let Executed {
            outcome,
            is_replayable,
        } = match self.use_override()? {
            Some(OverrideOutcome::Return { value }) => Executed {
                outcome: Outcome::ok(value.clone()),
                is_replayable: true,
            },
            Some(OverrideOutcome::Error(error)) => Executed {
                outcome: errors::declared(error),
                is_replayable: false,
            },
            Some(OverrideOutcome::Original) | None => self.execute(tool, operation, actor_json)?,
        };
        if let Some(key) = key.filter(|_| is_replayable) {
            self.keep_receipt(&key)?;
        }
        Ok(outcome)
    }

    /// The last matching rule with uses left.
    fn use_override(&mut self) -> Result<Option<&'a OverrideOutcome>> {
        let (call, actor_id) = (self.call, self.actor_id);
        let applies = |rule: &&Override| {
            rule.operation == call.operation
                && rule.when.iter().all(|when| {
                    let is_equal = |(name, wanted)| {
                        call.arguments
                            .get(name)
                            .is_some_and(|given| json::same(given, wanted))
                    };
                    when.actor_id.iter().all(|id| id == actor_id)
                        && when.arguments.iter().flatten().all(is_equal)
                })
        };
        for rule in self.setup.overrides.iter().rev().filter(applies) {
            if let Some(times) = rule.times {
                let used = self
                    .engine
                    .lease
                    .store(|store| store.get(spaces::OVERRIDES, &rule.id))?;
                let used: u64 = used.and_then(|used| used.parse().ok()).unwrap_or(0);
                if used >= times {
                    continue;
                }
                self.writes.insert(
                    (spaces::OVERRIDES.into(), rule.id.clone()),
                    Some((used + 1).to_string()),
                );
            }
            self.draft.detail.override_id = Some(rule.id.clone());
            return Ok(Some(&rule.outcome));
        }
        Ok(None)
    }

    fn active_fault(&self, tool: &'a Tool, operation: &Operation) -> Result<Option<&'a Fault>> {
        self.engine.lease.store(|store| {
            let active = store
                .faults
                .iter()
                .filter(|active| active.package_id == tool.id());
            let mut declared = active.filter_map(|active| {
                tool.manifest
                    .faults
                    .iter()
                    .find(|fault| fault.id == active.fault_id)
            });
            Ok(declared.find(|fault| fault.applies_to.contains(&operation.id)))
        })
    }

    fn execute(
        &mut self,
        tool: &'a Tool,
        operation: &Operation,
        actor_json: &str,
    ) -> Result<Executed> {
        let fault = self.active_fault(tool, operation)?;
        if let Some(fault) = fault.filter(|fault| fault.timing == Timing::Before) {
            self.draft.detail.fault_id = Some(fault.id.clone());
            return Ok(Executed {
                outcome: errors::declared(&fault.error),
                is_replayable: false,
            });
        }
        let host = self.engine.host()?;
        let work = Rc::new(Work::new(&self.engine.lease, self.setup, self.vitals));
        work.done.borrow_mut().package_id = tool.id().into();
        if operation.read_only == Some(true) {
            work.done.borrow_mut().role = Role::ReadOnlyOperation;
        }
        let handler = Handler {
            tool,
            id: &operation.id,
            event: None,
            actor_id: self.actor_id,
            actor_json,
        };
        let mut is_final_failure = false;
        let (mut outcome, mut is_kept) = match host.run(&handler, self.arguments, work.clone()) {
            Ok(value) => errors::bad_output(operation, &value)
                .map_or((Outcome::ok(value), true), |refusal| (refusal, false)),
            Err(thrown) => {
                let failure = match &thrown {
                    Thrown::Failure(failure)
                        if operation.declared_errors.contains(&failure.code) =>
                    {
                        Some(failure)
                    }
                    _ => None,
                };
                let is_kept = failure.is_some_and(|failure| failure.keep_writes);
                is_final_failure =
                    failure.is_some_and(|failure| !failure.retryable && !failure.keep_writes);
                self.draft.detail.stack = thrown
                    .stack()
                    .filter(|_| failure.is_none())
                    .map(String::from);
                (errors::thrown(operation, thrown), is_kept)
            }
        };
        if is_kept
            && let Err(failure) =
                events::deliver(self.engine, &work, self.actor_id, &mut self.draft)?
        {
            (outcome, is_kept) = (failure, false);
        }
        let mut done = work.done.take();
        done.storage_error.map_or(Ok(()), Err)?;
        if !is_kept {
            let keeps_failures = tool.manifest.idempotency.unwrap_or_default().keep_failures;
            return Ok(Executed {
                outcome,
                is_replayable: is_final_failure && keeps_failures,
            });
        }
        self.writes.append(&mut done.writes);
        self.vitals = done.vitals;
        if let Some(fault) = fault {
            self.draft.detail.fault_id = Some(fault.id.clone());
            if fault.timing == Timing::LostReply {
                self.draft.detail.lost_reply = errors::declared(&fault.error).error;
            } else {
                outcome = errors::declared(&fault.error);
            }
        }
        Ok(Executed {
            outcome,
            is_replayable: true,
        })
    }
}

fn bad_key(operation: &Operation, call: &Call) -> Option<Outcome> {
    let (code, message) = match (operation.idempotency, &call.idempotency_key) {
        (KeyPolicy::Required, None) => (
            Code::IdempotencyRequired,
            "This operation needs an idempotency key.",
        ),
        (KeyPolicy::None, Some(_)) => (
            Code::IdempotencyNotSupported,
            "This operation takes no idempotency key.",
        ),
        (_, Some(key)) if !(1..=255).contains(&key.encode_utf16().count()) => (
            Code::InvalidIdempotencyKey,
            "An idempotency key has 1 to 255 characters.",
        ),
        _ => return None,
    };
    Some(errors::invalid(code, message))
}
