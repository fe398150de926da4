//! A scripted agent: a list of calls, which needs nothing installed.

use firedrill_model::{OperationRef, Outcome, source::ScriptStep};
use firedrill_world::{ActorHandle, Call};
use serde_json::{Map, Value, json};

use super::{Ended, failure};

pub(super) async fn run(
    handle: &ActorHandle,
    steps: &[ScriptStep],
    input: Option<&Value>,
) -> Ended {
    let own = input
        .and_then(|input| input.get("steps"))
        .map(|steps| serde_json::from_value::<Vec<ScriptStep>>(steps.clone()));
    let own = own.transpose().map_err(|error| {
        failure(
            "EXECUTION_FAILED",
            format!("The task's `input.steps` cannot be read: {error}."),
        )
    })?;
    let outcomes = play(handle, own.as_deref().unwrap_or(steps), |_| async {})
        .await
        .map_err(|why| failure("EXECUTION_FAILED", why))?;
    Ok(Some(
        json!({"statuses": outcomes.iter().map(|outcome| outcome.status).collect::<Vec<_>>()}),
    ))
}

/// Makes each call, whether or not earlier ones failed. `before` is told each step's position.
pub async fn play<F: Future<Output = ()>>(
    handle: &ActorHandle,
    steps: &[ScriptStep],
    before: impl Fn(usize) -> F,
) -> Result<Vec<Outcome>, String> {
    let (mut results, mut outcomes) = (Value::Object(Map::new()), Vec::new());
    for (at, step) in steps.iter().enumerate() {
        before(at).await;
        let mut arguments = Value::Object(step.arguments.clone());
        fill(&mut arguments, &results).map_err(|reference| {
            format!(
                "Step {} needs the result `{reference}`, which no earlier step gave.",
                at + 1
            )
        })?;
        let call = Call::new(
            OperationRef::new(&step.package_id, &step.operation_id),
            arguments,
            step.idempotency_key.clone(),
        );
        let outcome = handle
            .call(Call {
                client: Some("scripted agent".into()),
                ..call
            })
            .await
            .result
            .outcome;
        if let Some((id, value)) = step.id.as_ref().zip(outcome.value.as_ref()) {
            results[id] = value.clone();
        }
        outcomes.push(outcome);
    }
    Ok(outcomes)
}

/// Replaces each `{$result: "STEP/json/pointer"}`. The error is a reference that leads nowhere.
fn fill(value: &mut Value, results: &Value) -> Result<(), String> {
    if let Some(reference) = value.get("$result").and_then(Value::as_str) {
        *value = results
            .pointer(&format!("/{reference}"))
            .ok_or(reference)?
            .clone();
        return Ok(());
    }
    match value {
        Value::Array(items) => items.iter_mut().try_for_each(|item| fill(item, results)),
        Value::Object(fields) => fields
            .values_mut()
            .try_for_each(|field| fill(field, results)),
        _ => Ok(()),
    }
}
