//! A scripted agent: a list of calls, which needs nothing installed.

use firedrill_model::{
    OperationRef, Outcome, Status,
    source::{ScriptStep, ScriptTurn},
};
use firedrill_world::{ActorHandle, Call};
use serde_json::{Map, Value, json};

use super::{code::TargetCode, output::TargetOutput};
use crate::results::TargetError;

/// With no turn left, it does nothing.
pub(super) async fn run_turn(handle: &ActorHandle, turn: Option<&ScriptTurn>) -> TargetOutput {
    let Some(turn) = turn else { return Ok(None) };
    play_at_once(handle, &turn.steps).await?;
    Ok(turn.output.clone())
}

async fn play_at_once(
    handle: &ActorHandle,
    steps: &[ScriptStep],
) -> Result<Vec<Outcome>, TargetError> {
    let played = play(handle, steps, |_| async {}).await;
    played.map_err(|why| TargetCode::ExecutionFailed.error(why))
}

pub(super) async fn run(
    handle: &ActorHandle,
    target_steps: &[ScriptStep],
    input: Option<&Value>,
) -> TargetOutput {
    let task_steps = steps_of_task(input)?;
    let steps = task_steps.as_deref().unwrap_or(target_steps);
    let outcomes = play_at_once(handle, steps).await?;
    let statuses: Vec<Status> = outcomes.iter().map(|outcome| outcome.status).collect();
    Ok(Some(json!({"statuses": statuses})))
}

/// A task can bring steps of its own, in place of the target's.
fn steps_of_task(input: Option<&Value>) -> Result<Option<Vec<ScriptStep>>, TargetError> {
    let Some(steps) = input.and_then(|input| input.get("steps")) else {
        return Ok(None);
    };
    match serde_json::from_value(steps.clone()) {
        Ok(steps) => Ok(Some(steps)),
        Err(error) => {
            let message = format!("The task's `input.steps` cannot be read: {error}.");
            Err(TargetCode::ExecutionFailed.error(message))
        }
    }
}

/// Makes each call, whether or not earlier ones failed. `before` is told each step's index.
pub async fn play<F: Future<Output = ()>>(
    handle: &ActorHandle,
    steps: &[ScriptStep],
    before: impl Fn(usize) -> F,
) -> Result<Vec<Outcome>, String> {
    let mut results = Value::Object(Map::new());
    let mut outcomes = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        before(index).await;

        let mut arguments = Value::Object(step.arguments.clone());
        fill_references(&mut arguments, &results).map_err(|reference| {
            let number = index + 1;
            format!("Step {number} needs the result `{reference}`, which no earlier step gave.")
        })?;
        let operation = OperationRef::new(&step.package_id, &step.operation_id);
        let call = Call {
            client: Some("scripted agent".into()),
            ..Call::new(operation, arguments, step.idempotency_key.clone())
        };
        let outcome = handle.call(call).await.result.outcome;

        if let Some(id) = &step.id
            && let Some(value) = &outcome.value
        {
            results[id] = value.clone();
        }
        outcomes.push(outcome);
    }
    Ok(outcomes)
}

/// Replaces each `{$result: "STEP/json/pointer"}`. The error is a reference that leads nowhere.
fn fill_references(value: &mut Value, results: &Value) -> Result<(), String> {
    if let Some(reference) = value.get("$result").and_then(Value::as_str) {
        let Some(result) = results.pointer(&format!("/{reference}")) else {
            return Err(reference.into());
        };
        *value = result.clone();
        return Ok(());
    }
    match value {
        Value::Array(items) => {
            for item in items {
                fill_references(item, results)?;
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                fill_references(field, results)?;
            }
        }
        _ => {}
    }
    Ok(())
}
