//! The search for faults: each call with each fault that suits it.

mod judging;

use std::collections::HashSet;

use firedrill_model::{
    Build, OperationRef,
    source::{Rule, RuleOutcome},
};
use firedrill_world::EntryKind;

pub(super) use self::judging::judge;
use super::{
    observed::{MadeCall, Observed},
    phrases,
    probe::{Naming, Plan, Probe},
};

/// Later calls of an operation mostly run the same code as its first ones, so they wait.
const LIKELY_OCCURRENCES: u64 = 2;
const RANK_OF_LATER_OCCURRENCES: u32 = 10;
const RANK_OF_A_FAULT_ON_A_RETRY: u32 = 4;
/// Vendors' SDKs try a request up to three or four times.
const MAX_TIMES_IN_A_ROW: u64 = 4;
const RANK_OF_LASTING_LOST_REPLIES: u32 = 2;
const RANK_OF_LASTING_OUTAGES: u32 = 6;
const RANK_OF_OTHER_PAIRS: u32 = 30;

#[derive(Clone)]
pub(super) struct FaultAt {
    pub operation: OperationRef,
    pub nth: u64,
    /// Among all calls of its attempt.
    pub call: usize,
    /// How many calls in a row it meets.
    pub times: u64,
    pub outcome: RuleOutcome,
}

impl FaultAt {
    pub fn name(&self) -> String {
        let lasting = if self.times > 1 {
            format!("-x{}", self.times)
        } else {
            String::new()
        };
        format!("{}-{}{lasting}", self.outcome.kind(), self.call)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        (&self.operation, self.nth, self.times, self.outcome.kind())
            == (
                &other.operation,
                other.nth,
                other.times,
                other.outcome.kind(),
            )
    }

    pub fn rule(&self, id: String) -> Rule {
        Rule {
            id,
            operation: self.operation.clone(),
            when: None,
            nth: Some(self.nth),
            times: (self.times > 1).then_some(self.times),
            chance: None,
            outcome: self.outcome.clone(),
        }
    }
}

pub(super) struct FaultPlanner<'a> {
    pub build: &'a Build,
    pub drill_id: &'a str,
    pub delay_ms: Option<u64>,
    /// The ids of the callbacks that have a receiver.
    pub served_callbacks: HashSet<&'a String>,
}

impl FaultPlanner<'_> {
    pub fn singles(&self, clean: &Observed) -> Vec<Probe> {
        let mut probes = Vec::new();
        for call in clean.calls(self.build) {
            for (rank, fault) in self.faults_for(&call, call.is_write) {
                let naming = Naming {
                    id: format!("{}-{}", self.drill_id, fault.name()),
                    call: Some(call.number),
                    row: call.label(),
                    column: fault.outcome.kind().into(),
                    title: title(&fault.outcome, &call.name()),
                };
                probes.push(Probe::new(
                    naming,
                    rank + wait_of(call.nth),
                    Plan::Faults(vec![fault]),
                ));
            }
        }
        probes
    }

    /// The same fault for one call more, if the very same request came again. An SDK retries by
    /// itself, so the agent's own code meets only a fault that outlasts those retries.
    pub fn lasting(&self, fault: &FaultAt, observed: &Observed) -> Option<Probe> {
        let calls = observed.calls(self.build);
        let mut own = calls
            .iter()
            .filter(|call| call.operation == fault.operation && call.nth >= fault.nth);
        let first = own.next()?;
        let retries = own
            .take_while(|call| (call.arguments(), call.key()) == (first.arguments(), first.key()));
        if fault.times >= MAX_TIMES_IN_A_ROW || (retries.count() as u64) < fault.times {
            return None;
        }
        // A model that asks for the retry has met the fault already, and each more costs money.
        let after_fault = observed
            .entries
            .iter()
            .skip_while(|entry| entry.seq <= first.entry.seq);
        let mut before_retry = after_fault.take_while(|entry| entry.kind != EntryKind::Operation);
        let rank = match fault.outcome {
            RuleOutcome::LostReply | RuleOutcome::Fail
                if before_retry.any(|entry| entry.kind == EntryKind::Model) =>
            {
                RANK_OF_LATER_OCCURRENCES
            }
            RuleOutcome::LostReply => RANK_OF_LASTING_LOST_REPLIES,
            RuleOutcome::Fail => RANK_OF_LASTING_OUTAGES,
            _ => return None,
        };
        let longer = FaultAt {
            times: fault.times + 1,
            ..fault.clone()
        };
        let (operation, call, times) = (&fault.operation, fault.call, longer.times);
        let naming = Naming {
            id: format!("{}-{}", self.drill_id, longer.name()),
            call: Some(call),
            row: format!("{call} {operation}, {times} times in a row"),
            column: fault.outcome.kind().into(),
            title: format!(
                "{} {times} times in a row",
                title(&fault.outcome, &format!("{operation} (call {call})"))
            ),
        };
        Some(Probe::new(
            naming,
            rank + wait_of(fault.nth),
            Plan::Faults(vec![longer]),
        ))
    }

    /// A second fault for each call that followed `first` in its own attempt. Those that only the
    /// first fault brought about, such as a retry, are the likeliest.
    pub fn pairs(
        &self,
        single: &Probe,
        first: &FaultAt,
        observed: &Observed,
        clean: &Observed,
    ) -> Vec<Probe> {
        let clean_calls = clean.calls(self.build);
        let mut probes = Vec::new();
        for call in observed.calls(self.build).iter().skip(first.call) {
            let alike = || {
                clean_calls
                    .iter()
                    .filter(|other| other.operation == call.operation)
            };
            let is_write = call.is_write || alike().any(|other| other.is_write);
            let is_new = call.nth > alike().count() as u64;
            let is_retry =
                is_new || (call.number == first.call + 1 && call.operation == first.operation);
            let base = if is_retry {
                RANK_OF_A_FAULT_ON_A_RETRY
            } else {
                RANK_OF_OTHER_PAIRS
            };
            for (_, second) in self.faults_for(call, is_write) {
                let naming = Naming {
                    id: format!("{}-{}-{}", self.drill_id, first.name(), second.name()),
                    call: single.cell.call,
                    row: format!("{}, then {}", first.name(), call.label()),
                    column: second.outcome.kind().into(),
                    title: format!(
                        "{}, and then {}",
                        single.cell.title,
                        phrases::in_lower_case(&title(&second.outcome, &call.name()))
                    ),
                };
                let rank = base + 2 * single.rank;
                probes.push(Probe::new(
                    naming,
                    rank,
                    Plan::Faults(vec![first.clone(), second]),
                ));
            }
        }
        probes
    }

    /// Each with its rank. What leaves an agent unsure whether a write happened does most harm.
    fn faults_for(&self, call: &MadeCall<'_>, is_write: bool) -> Vec<(u32, FaultAt)> {
        // Another rule would take the place of the drill's own, and might let the call through.
        if self.build.operation(&call.operation).is_none() || call.entry.rule_kind.is_some() {
            return Vec::new();
        }
        let rate_limit = RuleOutcome::RateLimit {
            retry_after_seconds: None,
        };
        let mut outcomes = vec![
            (3, RuleOutcome::Fail),
            (5, rate_limit.clone()),
            (7, RuleOutcome::Drop),
        ];
        if is_write {
            outcomes = vec![
                (0, RuleOutcome::LostReply),
                (1, RuleOutcome::Fail),
                (3, RuleOutcome::LateCommit),
                (4, RuleOutcome::Drop),
                (5, rate_limit),
            ];
            outcomes.extend(self.delay_ms.map(|ms| (1, RuleOutcome::Delay { ms })));
        }
        if call
            .callbacks()
            .iter()
            .any(|id| self.served_callbacks.contains(id))
        {
            outcomes.push((1, RuleOutcome::WebhookTwice));
        }
        let at = |outcome| FaultAt {
            operation: call.operation.clone(),
            nth: call.nth,
            call: call.number,
            times: 1,
            outcome,
        };
        outcomes
            .into_iter()
            .map(|(rank, outcome)| (rank, at(outcome)))
            .collect()
    }
}

fn wait_of(nth: u64) -> u32 {
    if nth > LIKELY_OCCURRENCES {
        RANK_OF_LATER_OCCURRENCES
    } else {
        0
    }
}

fn title(outcome: &RuleOutcome, call: &str) -> String {
    match outcome {
        RuleOutcome::LostReply => format!("The reply to {call} is lost"),
        RuleOutcome::RateLimit { .. } => format!("A rate limit turns away {call}"),
        RuleOutcome::Drop => format!("The connection drops after {call}"),
        RuleOutcome::Delay { ms } => format!("The reply to {call} is {ms} ms late"),
        RuleOutcome::LateCommit => format!("A timeout hides that {call} commits late"),
        RuleOutcome::WebhookTwice => format!("The webhook for {call} comes twice"),
        _ => format!("An outage stops {call}"),
    }
}
