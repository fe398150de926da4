//! The search among assertions: the clean run's calls with no agent, whole, less one, or with one
//! twice. A drill that still passes has a hole.

use std::collections::{HashMap, HashSet};

use firedrill_model::{
    Build,
    field_names::words,
    json,
    source::{Drill, ScriptStep, ScriptTurn, ScriptedReply, Target, TargetKind},
};
use serde_json::{Value, json};

use super::{
    effects::{Deviations, effects_of, short_ids},
    observed::{MadeCall, Observed},
    phrases,
    probe::{Judgement, Naming, Plan, Probe},
    types::CellOutcome,
};
use crate::{
    results::{InteractionResult, Verdict},
    targets::code::TargetCode,
};

const MAX_WRITES: usize = 200;
/// They cost nothing, and their findings are there at once.
const RANK: u32 = 0;
const TIMEOUT_MS: u64 = 600_000;

/// The numbers are those of calls.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mutation {
    None,
    Idle,
    Omit(usize),
    Twice(usize),
}

pub(super) fn probes(
    drill_id: &str,
    clean: &Observed,
    build: &Build,
    notes: &mut Vec<String>,
) -> Vec<Probe> {
    let probe = |column: &str, call: Option<&MadeCall<'_>>, title: String, mutation| {
        let number = call
            .map(|call| format!("-{}", call.number))
            .unwrap_or_default();
        let naming = Naming {
            id: format!("{drill_id}-{column}{number}"),
            call: call.map(|call| call.number),
            row: call.map_or("Every call".into(), MadeCall::label),
            column: column.into(),
            title,
        };
        Probe::new(naming, RANK, Plan::Mutation(mutation))
    };
    let mut probes = vec![probe(
        "idle",
        None,
        "The agent does nothing".into(),
        Mutation::Idle,
    )];
    let mut writes = clean.calls(build);
    writes.retain(|call| call.is_write);
    if writes.len() > MAX_WRITES {
        notes.push(format!(
            "The assertions were tested against the first {MAX_WRITES} of {} writes.",
            writes.len()
        ));
    }
    for call in writes.iter().take(MAX_WRITES) {
        let (name, number) = (call.name(), call.number);
        probes.push(probe(
            "omit",
            Some(call),
            format!("The agent leaves out {name}"),
            Mutation::Omit(number),
        ));
        probes.push(probe(
            "twice",
            Some(call),
            format!("The agent makes {name} twice"),
            Mutation::Twice(number),
        ));
    }
    probes
}

/// A script that makes the clean run's calls, and gives its answers.
pub(super) fn target(id: &str, mutation: Mutation, clean: &Observed, build: &Build) -> Target {
    let calls = clean.calls(build);
    let mut rest = &calls[..];
    let mut turns = Vec::new();
    for turn in &clean.attempt.result.interactions {
        let own;
        (own, rest) = rest.split_at(rest.partition_point(|call| call.entry.seq <= turn.last_seq));
        let is_idle = mutation == Mutation::Idle;
        // An idle agent may claim to have done the job. But where the answer is the whole job, it
        // cannot know that.
        let has_answer = !is_idle || !clean.effects.rows.is_empty();
        turns.push(ScriptTurn {
            steps: steps(if is_idle { &[] } else { own }, mutation, build),
            output: turn.target_result.output.clone().filter(|_| has_answer),
        });
    }
    Target {
        id: id.into(),
        bindings: Vec::new(),
        binding_environment: Default::default(),
        allow_hosts: None,
        isolate: None,
        record_model: None,
        timeout_ms: TIMEOUT_MS,
        kind: TargetKind::Script {
            steps: Vec::new(),
            turns,
        },
    }
}

/// Where an earlier call's value has an id that the call made.
struct MadeId {
    call: usize,
    pointer: String,
}

/// One write less or more shifts the ids that follow, so later calls refer to them. A call that
/// needs an id of one that is left out is left out too.
fn steps(calls: &[MadeCall<'_>], mutation: Mutation, build: &Build) -> Vec<ScriptStep> {
    let mut made_ids = HashMap::new();
    let mut left_out = HashSet::new();
    let mut steps = Vec::new();
    for call in calls {
        let mut arguments = call.arguments().clone();
        let mut needs = Vec::new();
        refer(&mut arguments, "", &made_ids, &mut needs);
        let known_before = made_ids.len();
        note_made_ids(call, build, &mut made_ids);
        if mutation == Mutation::Omit(call.number)
            || needs.iter().any(|number| left_out.contains(number))
        {
            left_out.insert(call.number);
            continue;
        }
        let step = ScriptStep {
            id: (made_ids.len() > known_before).then(|| format!("call-{}", call.number)),
            say: None,
            package_id: call.operation.package_id.clone(),
            operation_id: call.operation.operation_id.clone(),
            arguments: arguments.as_object().cloned().unwrap_or_default(),
            idempotency_key: call.key().cloned(),
        };
        let again = (mutation == Mutation::Twice(call.number)).then(|| ScriptStep {
            id: None,
            idempotency_key: step
                .idempotency_key
                .as_ref()
                .map(|_| format!("call-{}-again", call.number)),
            ..step.clone()
        });
        steps.push(step);
        steps.extend(again);
    }
    steps
}

fn note_made_ids(call: &MadeCall<'_>, build: &Build, made_ids: &mut HashMap<String, MadeId>) {
    let Some(value) = call.value() else { return };
    for change in effects_of(call.entry, build)
        .iter()
        .filter(|change| change.before.is_none())
    {
        for id in short_ids(
            &change.row_id,
            change.after.as_ref().unwrap_or(&Value::Null),
        ) {
            if pointer_to(call.arguments(), &id).is_none()
                && let Some(pointer) = pointer_to(value, &id)
            {
                made_ids.insert(
                    id,
                    MadeId {
                        call: call.number,
                        pointer,
                    },
                );
            }
        }
    }
}

fn pointer_to(value: &Value, id: &str) -> Option<String> {
    let below = |step: String, inner: &Value| Some(format!("/{step}{}", pointer_to(inner, id)?));
    match value {
        Value::Object(fields) => {
            // A count may happen to equal a number that is an id.
            let may_hold =
                |(name, field): &(&String, &Value)| !field.is_number() || names_an_id(name);
            fields
                .iter()
                .filter(may_hold)
                .find_map(|(name, field)| below(json::pointer_step(name), field))
        }
        Value::Array(items) => items
            .iter()
            .enumerate()
            .find_map(|(index, item)| below(index.to_string(), item)),
        plain => (json::plain_text(plain) == id).then(String::new),
    }
}

fn names_an_id(name: &str) -> bool {
    words(name)
        .last()
        .is_some_and(|word| word == "id" || word == "number")
}

fn refer(
    value: &mut Value,
    name: &str,
    made_ids: &HashMap<String, MadeId>,
    needs: &mut Vec<usize>,
) {
    match value {
        Value::Object(fields) => fields
            .iter_mut()
            .for_each(|(name, field)| refer(field, name, made_ids, needs)),
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| refer(item, name, made_ids, needs)),
        Value::Number(_) if !names_an_id(name) => {}
        plain => {
            if let Some(MadeId { call, pointer }) = made_ids.get(&json::plain_text(plain)) {
                needs.push(*call);
                *plain = json!({"$result": format!("call-{call}{pointer}")});
            }
        }
    }
}

/// The other party says what it said in the clean run, and so needs no model either.
pub(super) fn fix_replies(drill: &mut Drill, turns: &[InteractionResult]) {
    let of_timeline = drill
        .timeline
        .iter_mut()
        .flat_map(|timeline| &mut timeline.interactions);
    let conversations = of_timeline.map(|own| (own.id.as_str(), &mut own.conversation));
    for (id, conversation) in conversations.chain([("task", &mut drill.conversation)]) {
        let Some(conversation) = conversation else {
            continue;
        };
        let later = turns
            .iter()
            .filter(|turn| turn.interaction_id == id && turn.turn > 1);
        let reply = |turn: &InteractionResult| ScriptedReply {
            when: None,
            say: turn.task.instruction.clone(),
            times: 1,
        };
        conversation.replies = later.map(reply).collect();
        conversation.target_id = None;
    }
}

/// `deviations` are from the calls as they were.
pub(super) fn judge(
    title: &str,
    mutation: Mutation,
    observed: &Observed,
    deviations: &Deviations<'_>,
) -> Judgement {
    let result = &observed.attempt.result;
    if let Some(error) = observed.crash()
        && TargetCode::of(error) == Some(TargetCode::ExecutionFailed)
    {
        return Judgement::of(CellOutcome::Inconclusive, Some(error.message.clone()));
    }
    match observed.attempt.verdict {
        Verdict::Inconclusive => Judgement::of(CellOutcome::Inconclusive, result.error.clone()),
        Verdict::Failed => Judgement::of(CellOutcome::Caught, result.failures().into_iter().next()),
        Verdict::Passed if deviations.is_empty() && mutation != Mutation::Idle => Judgement::of(
            CellOutcome::Harmless,
            Some("The rows end as they did.".into()),
        ),
        Verdict::Passed => Judgement {
            details: [
                phrases::rows(&deviations.harm),
                phrases::rows(&deviations.missing),
            ]
            .concat(),
            keys: vec![title.into()],
            ..Judgement::of(
                CellOutcome::Missed,
                Some(format!(
                    "The drill still passes if {}.",
                    phrases::in_lower_case(title)
                )),
            )
        },
    }
}
