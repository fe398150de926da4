//! Updates or replaces one item.

use firedrill_model::{
    api::Verb,
    field_names::{is_id_name, letters, stamp_of},
    json, shorten,
};
use serde_json::Value;

use super::{
    call::Call,
    changes::Changes,
    items::{create, existing, save_changed},
    preconditions,
};
use crate::problem::{Problem, Result};

pub(super) fn run(call: &mut Call<'_>) -> Result<Value> {
    let old = match existing(call)? {
        Some(row) => row,
        None if call.work.created_status.is_some() => {
            preconditions::check(call, None)?;
            call.meta.status = call.work.created_status;
            return create(call);
        }
        None => return Err(call.not_found()),
    };
    preconditions::check(call, Some(&old.value))?;

    let mut changes = call.changes(Some(&old.value))?;
    let is_replace = call.work.verb == Verb::Replace;
    // A caller often sends back what it read, and null for whatever it does not mean to change.
    changes.retain(|field, value| {
        let is_no_change = value.is_null() && must_have_value(call, field);
        let is_fixed = is_servers_own(field) || is_replace && is_in_path(call, field);
        !is_no_change && !is_fixed
    });
    let mut item = old.value.clone();
    let mut cleared = Vec::new();
    if let Some(masked) = masked_fields(call)? {
        changes.retain(|field, _| masked.contains(&letters(field)));
        cleared = clear_unsent(call, &mut item, &mut changes, |field| {
            masked.contains(&letters(field))
        });
    } else if is_replace {
        cleared = clear_unsent(call, &mut item, &mut changes, |_| true);
    }
    if !is_replace && !call.work.is_json_patch {
        merge_into_old(&mut changes, &old.value);
    }
    call.apply(&mut item, &changes)?;
    let is_cleared = |field: &str| cleared.iter().any(|name| name == field);
    call.table
        .model
        .complete(&mut item, 1, &mut call.maker, is_cleared);
    save_changed(call, old, item, &changes)
}

fn is_servers_own(field: &str) -> bool {
    is_id_name(field) || stamp_of(field).is_some()
}

fn is_in_path(call: &Call<'_>, field: &str) -> bool {
    let mut scope = call.work.keys.scope.iter();
    scope.any(|(_, path)| path.split('.').next() == Some(field))
}

fn must_have_value(call: &Call<'_>, field: &str) -> bool {
    let model = &call.table.model;
    let is_required =
        model.row_view.requires(field) || model.shapes().any(|shape| shape.requires(field));
    is_required && model.field(field).is_some_and(|view| !view.allows_null())
}

/// As letters. `None` if the call has no mask.
fn masked_fields(call: &Call<'_>) -> Result<Option<Vec<String>>> {
    let Some(mask) = call
        .work
        .mask
        .as_deref()
        .and_then(|argument| call.argument(argument))
    else {
        return Ok(None);
    };
    let known = Vec::from_iter(
        call.table
            .model
            .row_view
            .property_names()
            .into_iter()
            .map(letters),
    );
    let lists = json::one_or_many(mask).iter().filter_map(Value::as_str);
    let mut masked = Vec::new();
    for path in lists
        .flat_map(|list| list.split(','))
        .filter(|path| !path.is_empty())
    {
        let field = letters(path.split('.').next().unwrap_or_default());
        if path == "*" {
            return Ok(Some(known));
        } else if !known.contains(&field) {
            return Err(Problem::invalid(format!(
                "The mask names `{}`, which is no field.",
                shorten(path, 80)
            )));
        }
        masked.push(field);
    }
    Ok((!masked.is_empty()).then_some(masked))
}

/// Gives the fields that it cleared.
fn clear_unsent(
    call: &Call<'_>,
    item: &mut Value,
    changes: &mut Changes,
    is_meant: impl Fn(&str) -> bool,
) -> Vec<String> {
    let model = &call.table.model;
    let mut cleared = Vec::from_iter(call.work.writes.values().cloned());
    if call.work.writes_anything {
        let names = item
            .as_object()
            .into_iter()
            .flat_map(|fields| fields.keys());
        cleared.extend(names.filter(|name| model.field(name).is_none()).cloned());
    }
    cleared.retain(|field| {
        let is_kept = is_servers_own(field)
            || is_in_path(call, field)
            || model.resource.id.as_ref() == Some(field)
            || model.row_view.requires(field) && !call.work.defaults.contains_key(field);
        is_meant(field) && !is_kept && !changes.contains_key(field)
    });
    for field in &cleared {
        json::remove_at(item, field);
        changes.extend(
            call.work
                .defaults
                .get(field)
                .map(|value| (field.clone(), value.clone())),
        );
    }
    cleared
}

/// As in a merge patch, an object changes only the fields that it names. One that names another
/// item by its id is that item, and keeps nothing of the one before.
fn merge_into_old(changes: &mut Changes, old: &Value) {
    for (field, value) in changes {
        let (Some(before @ Value::Object(_)), Value::Object(sent)) = (json::at(old, field), &value)
        else {
            continue;
        };
        if sent
            .iter()
            .any(|(name, id)| is_id_name(name) && before[name] != *id)
        {
            continue;
        }
        let mut merged = before.clone();
        json_patch::merge(&mut merged, value);
        *value = merged;
    }
}
