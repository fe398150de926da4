//! Creates, reads, stores and deletes one item.

use firedrill_model::{
    Kind,
    api::ORDER_FIELD,
    field_names::{is_id_name, letters, words},
    json, shorten,
};
use serde_json::{Value, json};

use super::{
    answer::{item_answer, shown},
    call::Call,
    changes::Changes,
    family, preconditions,
};
use crate::{
    problem::{Problem, Result},
    table::{Conditions, Row, Table},
    values::Maker,
};

/// In a row, when callers' own ids are in the way of the count.
const MAX_TAKEN_IDS: usize = 10_000;

#[derive(Clone, Copy)]
pub(super) enum Change {
    Created,
    Updated,
    Deleted,
}

pub(super) fn read(call: &mut Call<'_>) -> Result<Value> {
    let item = existing(call)?.ok_or_else(|| call.not_found())?.value;
    preconditions::check(call, Some(&item))?;
    item_answer(call, &item)
}

/// The item that the call names. A singleton that was never written has its defaults, which are the
/// same at each read.
pub(super) fn existing(call: &Call<'_>) -> Result<Option<Row>> {
    let table = &call.table;
    let found = call.find()?;
    if found.is_some() || !table.model.resource.is_always_there || table.counter()?.has_deleted {
        return Ok(found);
    }
    let mut value = json!({});
    set_all(&mut value, &call.scope());
    table
        .model
        .complete(&mut value, 1, &mut Maker::new(0, 0), |_| true);
    Ok(Some(Row {
        row_id: table.free_row_id(&value, false)?,
        value,
    }))
}

fn set_all(item: &mut Value, values: &Conditions) {
    for (field, value) in values {
        json::set_at(item, field, value.clone());
    }
}

pub(super) fn create(call: &mut Call<'_>) -> Result<Value> {
    let mut changes = call.changes(None)?;
    for (field, default) in &call.work.defaults {
        changes.entry(field).or_insert(default.clone());
    }
    // Some clients send 0 for an id that they do not have yet.
    changes.retain(|field, value| !is_id_name(field) || *value != 0);
    let mut keys = call.scope();
    if let Some((argument, field)) = &call.work.keys.id
        && let Some(id) = call.argument(argument)
    {
        keys.insert(field.clone(), id.clone());
    }

    let mut item = json!({});
    call.apply(&mut item, &changes)?;
    let keys = nested(&item, &keys);
    call.apply(&mut item, &keys)?;
    call.apply(&mut item, call.own_fields)?;
    let row = insert(&call.table, &mut call.maker, item)?;
    if call.work.has_location
        && let Some(url) = call.table.model.url_of(&row.value)
    {
        call.meta.headers.insert("Location".into(), url);
    }
    save(call, row, Change::Created, &changes)
}

/// `keys` as changes to whole fields of `item`, so that `owner.login` gets a whole owner.
fn nested(item: &Value, keys: &Conditions) -> Changes {
    let mut changes = Changes::new();
    for (path, value) in keys {
        let (field, rest) = path.split_once('.').unwrap_or((path, ""));
        let whole = changes.entry(field).or_insert(item[field].clone());
        json::set_at(whole, rest, value.clone());
    }
    changes
}

/// Gives a new item its id and the other fields that a server makes. It is not yet stored.
pub(super) fn insert(table: &Table<'_>, maker: &mut Maker, mut item: Value) -> Result<Row> {
    let model = &table.model;
    let mut counter = table.counter()?;
    counter.last += 1;
    let is_given = model.id_of(&item).is_some() || name_after_title(table, &mut item);
    match model.resource.id.as_deref() {
        Some(field) if !is_given => {
            let id = free_id(table, field, &mut counter.last, maker)?;
            json::set_at(&mut item, field, id);
        }
        _ => require_vacant(table, &item)?,
    }
    table.keep_counter(&counter)?;

    if model
        .resource
        .order
        .iter()
        .any(|field| field == ORDER_FIELD)
    {
        item[ORDER_FIELD] = counter.last.into();
    }
    model.complete(&mut item, counter.last, maker, |_| true);
    let is_unique = !is_given && model.resource.id.is_some();
    Ok(Row {
        row_id: table.free_row_id(&item, is_unique)?,
        value: item,
    })
}

/// A slug is made from a name. Gives whether the item has its id now.
fn name_after_title(table: &Table<'_>, item: &mut Value) -> bool {
    let Some(field) = table
        .model
        .resource
        .id
        .as_deref()
        .filter(|id| letters(id) == "slug")
    else {
        return false;
    };
    let title = item
        .get("name")
        .or(item.get("title"))
        .and_then(Value::as_str);
    let slug = words(&title.unwrap_or_default().to_lowercase()).join("-");
    if !slug.is_empty() {
        item[field] = slug.as_str().into();
    }
    !slug.is_empty()
}

fn free_id(table: &Table<'_>, field: &str, number: &mut u64, maker: &mut Maker) -> Result<Value> {
    for _ in 0..MAX_TAKEN_IDS {
        let Some(id) = table.model.numbered_id(field, *number, maker) else {
            break;
        };
        if table
            .find(Some((field, &id)), &Conditions::new())?
            .is_none()
        {
            return Ok(id);
        }
        *number += 1;
    }
    Err(Problem::not_modelled(format!(
        "No new `{field}` that fits its schema can be made for {}. Make it in a handler.",
        table.model.name
    )))
}

fn require_vacant(table: &Table<'_>, item: &Value) -> Result<()> {
    let model = &table.model;
    let mut scope = Conditions::new();
    for field in &model.resource.scope {
        scope.extend(json::at(item, field).map(|value| (field.clone(), value.clone())));
    }
    let id = model.resource.id.as_deref().zip(model.id_of(item));
    let text = id.map(|(_, id)| json::plain_text(id));
    if let Some((field, id)) = id
        && (matches!(text.as_deref(), Some("" | "." | ".."))
            || !Kind::of(id).is_some_and(Kind::is_scalar))
    {
        return Err(Problem::invalid(format!(
            "This `{field}` cannot name an item in a path."
        )));
    }
    if table.find(id, &scope)?.is_none() {
        return Ok(());
    }
    Err(Problem::conflict(match text {
        Some(id) => format!("`{}` is in {} already.", shorten(&id, 80), model.name),
        None => format!("This exists already in {}.", model.name),
    }))
}

/// Stores `item` in place of `old`, and answers with it.
pub(super) fn save_changed(
    call: &mut Call<'_>,
    old: Row,
    mut item: Value,
    changes: &Changes,
) -> Result<Value> {
    call.apply(&mut item, call.own_fields)?;
    let model = &call.table.model;
    let mut row_id = old.row_id.clone();
    if let (Some(field), Some(old_id)) = (&model.resource.id, model.id_of(&old.value)) {
        match model.id_of(&item) {
            None => json::set_at(&mut item, field, old_id.clone()),
            Some(id) if id == old_id => {}
            Some(_) => {
                require_vacant(&call.table, &item)?;
                call.table.delete(&old)?;
                row_id = call.table.free_row_id(&item, false)?;
                family::follow_parent(&call.table, &old.value, &item)?;
            }
        }
    }
    let is_stored = call.table.effects.get(model.name, &row_id)?.is_some();
    if is_stored && json::same(&item, &old.value) {
        return item_answer(call, &item);
    }
    model.touch(&mut item, &old.value, &call.maker);
    save(
        call,
        Row {
            row_id,
            value: item,
        },
        Change::Updated,
        changes,
    )
}

fn save(call: &mut Call<'_>, mut row: Row, change: Change, changes: &Changes) -> Result<Value> {
    family::take_embedded(&call.table, &mut call.maker, &mut row.value, changes)?;
    call.table.put(&row)?;
    family::show_in_parent(&call.table, &mut call.maker, &row.value, change)?;
    announce(&call.table, &mut call.maker, &row.value, change)?;
    item_answer(call, &row.value)
}

pub(super) fn delete(call: &mut Call<'_>) -> Result<Value> {
    let row = existing(call)?.ok_or_else(|| call.not_found())?;
    preconditions::check(call, Some(&row.value))?;
    remove(&call.table, &mut call.maker, &row)?;
    family::show_in_parent(&call.table, &mut call.maker, &row.value, Change::Deleted)?;
    item_answer(call, &row.value)
}

/// With all that is kept under it.
pub(super) fn remove(table: &Table<'_>, maker: &mut Maker, row: &Row) -> Result<()> {
    table.delete(row)?;
    announce(table, maker, &row.value, Change::Deleted)?;
    family::remove_children(table, maker, &row.value)
}

pub(super) fn announce(
    table: &Table<'_>,
    maker: &mut Maker,
    item: &Value,
    change: Change,
) -> Result<()> {
    let happened = match change {
        Change::Created => "created",
        Change::Updated => "updated",
        Change::Deleted => "deleted",
    };
    let event = format!("{}.{happened}", table.model.name);
    let item = table.joined(maker, item)?;
    Ok(table
        .effects
        .emit(&event, shown(&table.model, maker, &item), None)?)
}
