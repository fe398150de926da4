//! The steps of a call: budget, operation, arguments, grant, receipt, override, fault, handler,
//! events, and the journal.

use std::rc::Rc;

use firedrill_behavior::{ActorView, Handler, Thrown};
use firedrill_model::{
    CallResult, Idempotency, Outcome, Result, Status, Tool, json, redact, redact_json, shorten,
    source::{Fault, Operation, Override, OverrideOutcome, Timing},
};

use super::{
    call::{Call, Called, with_ids},
    errors,
    events::deliver_events,
    receipts::{KeyUse, KeyedCall},
    transaction::CallTransaction,
};
use crate::{
    draft::Draft,
    edits::Edits,
    engine::{JobContext, TimeoutEntry},
    entry::{EntryKind, Exchange, Via},
    moment::Moment,
    own_rows::Receipt,
    spaces::{self, RowKey},
};

/// Runs and journals `call`. `exchange` sees the result first, and whether it is a replay, so that
/// a route's answer is journalled with it.
pub fn dispatch(
    context: &JobContext<'_>,
    actor_id: &str,
    via: Via,
    mut call: Call,
    exchange: impl FnOnce(&CallResult, bool) -> Option<Exchange>,
) -> Result<Called> {
    // Behavior never sees a token or a secret.
    redact_json(&mut call.arguments);
    json::canonicalize(&mut call.arguments);
    let arguments = json::text(&call.arguments);

    let now = context.now()?;
    let mut edits = context.edits()?;
    edits.counters.calls += 1;
    let draft = draft_of(&call, actor_id, via, &arguments);
    context.start_time_limit(TimeoutEntry {
        draft: draft.clone(),
        edits: edits.clone(),
    })?;

    let mut steps = CallSteps {
        context,
        now: &now,
        actor_id,
        call: &call,
        arguments: &arguments,
        draft,
        edits,
        receipt_key: None,
    };
    let outcome = steps.decide()?;
    let CallSteps {
        mut draft,
        mut edits,
        receipt_key,
        ..
    } = steps;
    let mut result = with_ids(
        outcome,
        &format!("{:016x}", now.setup.origin.seed.0),
        edits.counters.calls,
    );
    draft.end_with(&result.outcome);
    if let (Some(key), Some(outcome)) = (receipt_key, &draft.outcome) {
        edits.set(key, Some(Receipt::row(edits.seq, &arguments, outcome)));
        draft.detail.idempotency = Some(Idempotency::Recorded);
    }

    // The journal and the receipt hold the true outcome. Only this caller gets the fault's error.
    if let Some(error) = &mut draft.detail.lost_reply {
        error.correlation_id.clone_from(&result.correlation_id);
        result.outcome = Outcome::failed(Status::ToolError, (**error).clone());
    }
    draft.detail.exchange = exchange(&result, draft.detail.replay_of.is_some());
    draft.detail.called_as = call.called_as;
    draft.detail.client = call.client;
    draft.detail.traceparent = call.traceparent;
    Ok(Called {
        seq: context.record(draft, edits)?,
        result,
    })
}

fn draft_of(call: &Call, actor_id: &str, via: Via, arguments: &str) -> Draft {
    let subject = shorten(&call.operation.operation_id, 200);
    let mut draft = Draft::new(EntryKind::Operation, via, None, subject);
    draft.package_id = Some(shorten(&call.operation.package_id, 200));
    draft.actor_id = Some(actor_id.into());
    draft.arguments = Some(arguments.into());
    draft.detail.idempotency_key = call.idempotency_key.as_deref().map(|key| shorten(key, 255));
    draft.detail.idempotency = Some(match call.idempotency_key {
        Some(_) => Idempotency::NotRecorded,
        None => Idempotency::NotRequested,
    });
    draft
}

struct CallSteps<'a> {
    context: &'a JobContext<'a>,
    /// Before the call.
    now: &'a Moment,
    actor_id: &'a str,
    call: &'a Call,
    arguments: &'a str,
    draft: Draft,
    edits: Edits,
    /// Where to keep the outcome, if a retry is to get it.
    receipt_key: Option<RowKey>,
}

/// Whether a retry with the same key gets this outcome, or runs again.
enum Executed {
    Replayable(Outcome),
    Repeatable(Outcome),
}

/// What becomes of a handler's writes and events.
enum Handled {
    Kept(Outcome),
    Undone(Executed),
}

impl<'a> CallSteps<'a> {
    fn decide(&mut self) -> Result<Outcome> {
        let setup = &self.now.setup;
        let call = self.call;
        if let Some(limit) = self.context.options.max_calls
            && setup.calls_since_start(self.edits.counters) > limit
        {
            return Ok(errors::over_budget(limit));
        }
        let Some((tool, operation)) = setup.build.operation(&call.operation) else {
            return Ok(errors::unsupported(&setup.build, &call.operation));
        };
        if let Some(refusal) = errors::bad_arguments(operation, &call.arguments) {
            // Better arguments would not help.
            return Ok(errors::not_modelled(tool, operation).unwrap_or(refusal));
        }
        if let Some(refusal) = errors::bad_key(operation, call.idempotency_key.as_deref()) {
            return Ok(refusal);
        }
        let (Some(actor), Some(actor_view)) =
            (setup.actor(self.actor_id), setup.actor_view(self.actor_id))
        else {
            return Ok(errors::unknown_actor(self.actor_id));
        };
        if !actor.may_call(&call.operation) {
            return Ok(errors::denied(self.actor_id, &call.operation));
        }

        let key = call.idempotency_key.as_deref().map(redact);
        let keyed = key.as_deref().map(|key| KeyedCall {
            key,
            actor_id: self.actor_id,
            operation: &call.operation,
            arguments: self.arguments,
        });
        match keyed
            .as_ref()
            .map(|keyed| keyed.look_up(&self.now.rows, tool))
            .transpose()?
        {
            None | Some(KeyUse::First) => {}
            Some(KeyUse::Conflict(refusal)) => return Ok(refusal),
            Some(KeyUse::Replay { seq, outcome }) => {
                self.draft.detail.replay_of = Some(seq);
                self.draft.detail.idempotency = Some(Idempotency::Replayed);
                return Ok(outcome);
            }
        }

        let executed = match self.use_override() {
            Some(OverrideOutcome::Return { value }) => {
                Executed::Replayable(Outcome::ok(value.clone()))
            }
            Some(OverrideOutcome::Error(error)) => Executed::Repeatable(errors::declared(error)),
            Some(OverrideOutcome::Original) | None => self.execute(tool, operation, actor_view)?,
        };
        match executed {
            Executed::Repeatable(outcome) => Ok(outcome),
            Executed::Replayable(outcome) => {
                self.receipt_key = keyed.map(|keyed| keyed.receipt_key());
                Ok(outcome)
            }
        }
    }

    /// The last matching rule with uses left.
    fn use_override(&mut self) -> Option<&'a OverrideOutcome> {
        for rule in self.now.setup.overrides().iter().rev() {
            if !self.is_matched_by(rule) {
                continue;
            }
            if let Some(times) = rule.times {
                let key = RowKey::new(spaces::OVERRIDES, rule.id.as_str());
                let used: u64 = self
                    .now
                    .rows
                    .get(&key)
                    .and_then(|used| used.parse().ok())
                    .unwrap_or(0);
                if used >= times {
                    continue;
                }
                self.edits.set(key, Some((used + 1).to_string().into()));
            }
            self.draft.detail.override_id = Some(rule.id.clone());
            return Some(&rule.outcome);
        }
        None
    }

    fn is_matched_by(&self, rule: &Override) -> bool {
        if rule.operation != self.call.operation {
            return false;
        }
        let Some(when) = &rule.when else { return true };
        let is_given = |(name, wanted)| {
            self.call
                .arguments
                .get(name)
                .is_some_and(|given| json::same(given, wanted))
        };
        when.actor_id.as_ref().is_none_or(|id| id == self.actor_id)
            && when.arguments.iter().flatten().all(is_given)
    }

    fn active_fault(&self, tool: &'a Tool, operation: &Operation) -> Option<&'a Fault> {
        let active = self
            .now
            .active_faults()
            .into_iter()
            .filter(|active| active.package_id == tool.id());
        let mut declared = active.filter_map(|active| {
            tool.manifest
                .faults
                .iter()
                .find(|fault| fault.id == active.fault_id)
        });
        declared.find(|fault| fault.applies_to.contains(&operation.id))
    }

    fn execute(
        &mut self,
        tool: &'a Tool,
        operation: &Operation,
        actor: &ActorView,
    ) -> Result<Executed> {
        let fault = self.active_fault(tool, operation);
        if let Some(fault) = fault
            && fault.timing == Timing::Before
        {
            self.draft.detail.fault_id = Some(fault.id.clone());
            return Ok(Executed::Repeatable(errors::declared(&fault.error)));
        }

        let time_limit = self.context.time_limit.clone();
        let transaction = Rc::new(CallTransaction::new(
            self.now.setup.clone(),
            self.edits.clone(),
            time_limit,
        ));
        let mut outcome = match self.run_handler(tool, operation, actor, &transaction)? {
            Handled::Kept(outcome) => outcome,
            Handled::Undone(executed) => return Ok(executed),
        };
        if let Err(failure) =
            deliver_events(self.context, &transaction, self.actor_id, &mut self.draft)?
        {
            return Ok(Executed::Repeatable(failure));
        }
        self.edits = transaction.take_edits();

        if let Some(fault) = fault {
            self.draft.detail.fault_id = Some(fault.id.clone());
            if fault.timing == Timing::LostReply {
                self.draft.detail.lost_reply = errors::declared(&fault.error).error;
            } else {
                outcome = errors::declared(&fault.error);
            }
        }
        Ok(Executed::Replayable(outcome))
    }

    fn run_handler(
        &mut self,
        tool: &Tool,
        operation: &Operation,
        actor: &ActorView,
        transaction: &Rc<CallTransaction>,
    ) -> Result<Handled> {
        transaction.begin_operation(tool, operation);
        self.context.begin_behavior_at(self.now);
        let handler = Handler {
            tool,
            id: &operation.id,
            event: None,
            actor,
            input: self.arguments,
        };
        let thrown =
            match self
                .context
                .run_handler(&self.now.setup, &handler, transaction.clone())?
            {
                Err(thrown) => thrown,
                Ok(value) => {
                    return Ok(match errors::bad_output(operation, &value) {
                        None => {
                            let meta = std::mem::take(&mut transaction.pending().answer_meta);
                            Handled::Kept(Outcome::ok(value).with_meta(meta))
                        }
                        Some(refusal) => Handled::Undone(Executed::Repeatable(refusal)),
                    });
                }
            };

        let (keeps_writes, is_final) = match &thrown {
            Thrown::Failure(failure) if operation.declared_errors.contains(&failure.code) => {
                (failure.keep_writes, !failure.retryable)
            }
            _ => {
                self.draft.detail.stack = thrown.stack().map(String::from);
                (false, false)
            }
        };
        let outcome = errors::thrown(operation, thrown);
        Ok(if keeps_writes {
            Handled::Kept(outcome)
        } else if is_final && tool.manifest.idempotency.unwrap_or_default().keep_failures {
            Handled::Undone(Executed::Replayable(outcome))
        } else {
            Handled::Undone(Executed::Repeatable(outcome))
        })
    }
}
