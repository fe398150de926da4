//! The steps of a call: budget, operation, network rule, arguments, grant, receipt, override, fault,
//! handler, events, and the journal.

use std::{borrow::Cow, rc::Rc};

use firedrill_behavior::{ActorView, Handler, Thrown};
use firedrill_model::{
    Idempotency, Outcome, Result, Status, Tool, json, redact, redact_json, shorten,
    source::{Fault, Operation, Rule, RuleOutcome, Timing},
};
use serde::{Deserialize, Serialize};

use super::{
    call::{Answered, Call, Called, ReplyPlan, with_ids},
    disruption::{Disruption, Effect, repeat_callbacks},
    errors,
    events::deliver_events,
    late_calls::{self, Held},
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
    rules,
    spaces::RowKey,
};

/// A call, with who made it and how.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Request {
    pub actor_id: String,
    pub via: Via,
    pub call: Call,
}

/// Runs and journals `call`. `exchange` sees the result first, so that a route's answer is
/// journalled with it.
pub fn dispatch(
    context: &JobContext<'_>,
    actor_id: &str,
    via: Via,
    mut call: Call,
    exchange: impl FnOnce(Answered<'_>) -> Option<Exchange>,
) -> Result<Called> {
    // Behavior never sees a token or a secret.
    redact_json(&mut call.arguments);
    json::canonicalize(&mut call.arguments);
    let request = Request {
        actor_id: actor_id.into(),
        via,
        call,
    };

    let before = context.now()?;
    let called = run(context, &before, request, None, exchange)?;
    late_calls::land_late_calls(context, &before, Some(actor_id))?;
    Ok(called)
}

pub(super) fn run(
    context: &JobContext<'_>,
    now: &Moment,
    request: Request,
    held: Option<Held>,
    exchange: impl FnOnce(Answered<'_>) -> Option<Exchange>,
) -> Result<Called> {
    let arguments = json::text(&request.call.arguments);
    let mut edits = context.edits()?;
    edits.counters.calls += 1;
    let mut draft = draft_of(&request.call, &request.actor_id, request.via, &arguments);
    if let Some(Held { seq, key }) = held {
        draft.detail.late_of = Some(seq);
        edits.set(key, None);
    }
    context.start_time_limit(TimeoutEntry {
        draft: draft.clone(),
        edits: edits.clone(),
    })?;

    let mut steps = CallSteps {
        context,
        now,
        request: &request,
        arguments: &arguments,
        rules: &now.live_rules()?,
        draft,
        edits,
        plan: ReplyPlan::default(),
        receipt_key: None,
    };
    let outcome = steps.decide()?;
    let CallSteps {
        mut draft,
        mut edits,
        plan,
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
    draft.detail.exchange = exchange(Answered {
        result: &result,
        is_replay: draft.detail.replay_of.is_some() && draft.detail.lost_reply.is_none(),
        plan,
    });
    draft.detail.called_as = request.call.called_as;
    draft.detail.client = request.call.client;
    draft.detail.traceparent = request.call.traceparent;
    Ok(Called {
        seq: context.record(draft, edits)?,
        result,
        plan,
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
    request: &'a Request,
    arguments: &'a str,
    rules: &'a [Cow<'a, Rule>],
    draft: Draft,
    edits: Edits,
    plan: ReplyPlan,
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
        let call = &self.request.call;
        if let Some(limit) = self.context.options.max_calls
            && setup.calls_since_start(self.edits.counters) > limit
        {
            return Ok(errors::over_budget(limit));
        }
        let Some((tool, operation)) = setup.build.operation(&call.operation) else {
            return Ok(errors::unsupported(&setup.build, &call.operation));
        };

        let Disruption { effect, plan } = self.disruption(tool, operation);
        self.plan = plan;
        match effect {
            Effect::None => self.serve(tool, operation),
            Effect::Refuse(error) => Ok(Outcome::failed(Status::ToolError, error)),
            Effect::HoldBack(error) => {
                late_calls::hold(self.request, &mut self.edits);
                Ok(Outcome::failed(Status::ToolError, error))
            }
            Effect::LoseReply(error) => {
                let outcome = self.serve(tool, operation)?;
                self.draft.detail.lost_reply = Some(Box::new(error));
                Ok(outcome)
            }
            Effect::RepeatCallbacks => {
                let outcome = self.serve(tool, operation)?;
                repeat_callbacks(&mut self.edits)?;
                Ok(outcome)
            }
        }
    }

    fn disruption(&mut self, tool: &Tool, operation: &Operation) -> Disruption {
        // A late call has been through the network already.
        if self.draft.detail.late_of.is_some() {
            return Disruption::default();
        }
        let Some(rule) = self.fire_rule(|outcome| !outcome.is_override()) else {
            return Disruption::default();
        };
        self.draft.detail.rule_id = Some(rule.id.clone());
        self.draft.detail.rule_kind = Some(rule.outcome.kind().into());
        Disruption::of(&rule.outcome, tool, operation)
    }

    fn fire_rule(&mut self, is_of_step: fn(&RuleOutcome) -> bool) -> Option<&'a Rule> {
        let Request { actor_id, call, .. } = self.request;
        let matching = self.rules.iter().map(Cow::as_ref).filter(|rule| {
            is_of_step(&rule.outcome) && rule.matches(&call.operation, actor_id, &call.arguments)
        });
        rules::fire(matching, self.now, &mut self.edits)
    }

    /// What the service does with a call that reaches it.
    fn serve(&mut self, tool: &'a Tool, operation: &Operation) -> Result<Outcome> {
        let setup = &self.now.setup;
        let Request { actor_id, call, .. } = self.request;
        if let Some(refusal) = errors::bad_arguments(operation, &call.arguments) {
            // Better arguments would not help.
            return Ok(errors::not_modelled(tool, operation).unwrap_or(refusal));
        }
        if let Some(refusal) = errors::bad_key(operation, call.idempotency_key.as_deref()) {
            return Ok(refusal);
        }
        let (Some(actor), Some(actor_view)) = (setup.actor(actor_id), setup.actor_view(actor_id))
        else {
            return Ok(errors::unknown_actor(actor_id));
        };
        if !actor.may_call(&call.operation) {
            return Ok(errors::denied(actor_id, &call.operation));
        }

        let key = call.idempotency_key.as_deref().map(redact);
        let keyed = key.as_deref().map(|key| KeyedCall {
            key,
            actor_id,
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

        let rule = self.fire_rule(RuleOutcome::is_override);
        self.draft.detail.override_id = rule.map(|rule| rule.id.clone());
        let executed = match rule.map(|rule| &rule.outcome) {
            Some(RuleOutcome::Return { value }) => Executed::Replayable(Outcome::ok(value.clone())),
            Some(RuleOutcome::Error(error)) => Executed::Repeatable(errors::declared(error)),
            _ => self.execute(tool, operation, actor_view)?,
        };
        match executed {
            Executed::Repeatable(outcome) => Ok(outcome),
            Executed::Replayable(outcome) => {
                self.receipt_key = keyed.map(|keyed| keyed.receipt_key());
                Ok(outcome)
            }
        }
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
        if let Err(failure) = deliver_events(
            self.context,
            &transaction,
            &self.request.actor_id,
            &mut self.draft,
        )? {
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
