//! A declared action: allowed from some states, it sets some fields.

use firedrill_model::json;
use serde_json::Value;

use super::{
    call::Call,
    changes::Changes,
    items::{existing, save_changed},
    preconditions,
};
use crate::{
    problem::{Problem, Result},
    values::time_value,
};

pub(super) fn run(call: &mut Call<'_>) -> Result<Value> {
    let old = existing(call)?.ok_or_else(|| call.not_found())?;
    preconditions::check(call, Some(&old.value))?;
    let mut changes = Changes::new();
    if let Some(action) = &call.work.action {
        for (field, allowed) in &action.from {
            require_state(field, json::one_or_many(allowed), &old.value)?;
        }
        for (field, written) in &action.set {
            changes.extend(value_of(call, field, written).map(|value| (field.clone(), value)));
        }
    }
    let mut item = old.value.clone();
    call.apply(&mut item, &changes)?;
    save_changed(call, old, item, &changes)
}

fn require_state(field: &str, allowed: &[Value], item: &Value) -> Result<()> {
    let state = json::at(item, field).unwrap_or(&Value::Null);
    if allowed.iter().any(|allowed| json::same(allowed, state)) {
        return Ok(());
    }
    let allowed = Vec::from_iter(allowed.iter().map(Value::to_string)).join(" or ");
    Err(Problem::conflict(format!(
        "This is allowed when `{field}` is {allowed}, but it is {state}."
    )))
}

/// `None` for an argument that was not given.
fn value_of(call: &Call<'_>, field: &str, written: &Value) -> Option<Value> {
    match written.as_str().and_then(|text| text.strip_prefix('$')) {
        None => Some(written.clone()),
        Some("now") => {
            let view = call.table.model.field(field);
            let view = view.unwrap_or(call.table.model.imported.view(&Value::Null));
            Some(time_value(field, &view, call.maker.now_ms))
        }
        Some(escaped) if escaped.starts_with('$') => Some(escaped.into()),
        Some(argument) => call.argument_or_default(argument).cloned(),
    }
}
