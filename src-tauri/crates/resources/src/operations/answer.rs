//! Shows rows as an operation's answer does: in its envelope, with its fields.

use firedrill_model::{Kind, SchemaView, api::Verb, field_names::letters, json};
use serde_json::{Value, json};

use super::{call::Call, new_item::etag_of};
use crate::{
    problem::Result,
    table::Model,
    values::{Maker, accepts},
};

/// An answer with one of these says that the call worked.
const SUCCESS_NAMES: [&str; 4] = ["ok", "success", "deleted", "removed"];
const KIND_NAMES: [&str; 4] = ["object", "type", "kind", "status"];

pub(super) fn without_hidden(model: &Model<'_>, mut item: Value) -> Value {
    for field in &model.resource.hidden {
        json::remove_at(&mut item, field);
    }
    item
}

/// As its fullest answer shows it.
pub(crate) fn shown(model: &Model<'_>, maker: &mut Maker, item: &Value) -> Value {
    let item = without_hidden(model, item.clone());
    match model.shapes().next() {
        Some(shape) => maker.fit_to_answer(&item, &shape),
        None => item,
    }
}

pub(super) fn item_answer(call: &mut Call<'_>, item: &Value) -> Result<Value> {
    let is_delete = call.work.verb == Verb::Delete;
    if call.work.has_etag && !is_delete {
        call.meta
            .headers
            .insert("ETag".into(), format!("\"{}\"", etag_of(item)));
    }
    let item = &call.table.joined(&mut call.maker, item)?;
    let model = &call.table.model;
    let whole = call.operation.output_schema.view();
    let place = whole.at(&call.work.answer_path).unwrap_or(whole.clone());
    let is_described = !place.property_names().is_empty();
    let mut content = match place.kind() {
        Some(Kind::Boolean) => json!(true),
        Some(Kind::String | Kind::Integer | Kind::Number) => {
            model.id_of(item).cloned().unwrap_or_default()
        }
        _ if is_described => without_hidden(model, item.clone()),
        _ if is_delete => json!({}),
        // A write-only field may lie deeper than `hidden` reaches.
        _ => shown(model, &mut call.maker, item),
    };
    if is_described && content.is_object() {
        for name in place.property_names() {
            let is_own = (content.get(name).is_some() || model.field(name).is_some())
                && !(is_delete && name == "deleted");
            if !is_own {
                add_envelope_field(&mut content, name, &place, is_delete);
            }
        }
    }

    let mut answer = json!({});
    json::set_at(&mut answer, &call.work.answer_path, content);
    let mut answer = enveloped(call, answer);
    if let Some(shown) = json::at_mut(&mut answer, &call.work.answer_path) {
        add_selected(call, shown, item);
    }
    Ok(answer)
}

/// Completes the envelope around what `answer` holds, and fits the whole to the operation's schema.
pub(super) fn enveloped(call: &mut Call<'_>, mut answer: Value) -> Value {
    let whole = call.operation.output_schema.view();
    if !call.work.answer_path.is_empty() {
        for name in whole.property_names() {
            if answer.get(name).is_none() {
                add_envelope_field(&mut answer, name, &whole, call.work.verb == Verb::Delete);
            }
        }
    }
    call.maker.fit_to_answer(&answer, &whole)
}

/// Only what says which kind of answer this is. Anything else would be made up.
fn add_envelope_field(answer: &mut Value, name: &str, owner: &SchemaView<'_>, is_delete: bool) {
    let Some(view) = owner.property(name) else {
        return;
    };
    let letters = letters(name);
    let is_success = SUCCESS_NAMES[..if is_delete { 4 } else { 2 }].contains(&letters.as_str());
    let value = if is_success && view.kind() == Some(Kind::Boolean) {
        Some(json!(true))
    } else if KIND_NAMES.contains(&letters.as_str()) {
        let told = view.keyword("default").or(view.example()).cloned();
        Maker::certain(&view).or(told)
    } else if letters == "message" && owner.requires(name) && view.example().is_none() {
        Some(json!(if is_delete { "Deleted." } else { "Done." }))
    } else {
        None
    };
    if let Some(value) = value.filter(|value| accepts(&view, value)) {
        answer[name] = value;
    }
}

/// Adds the fields that the caller asked for by name, and that this answer does not show by itself.
pub(super) fn add_selected(call: &mut Call<'_>, answered: &mut Value, item: &Value) {
    let asked = call
        .work
        .select
        .as_deref()
        .and_then(|argument| call.argument(argument));
    let (Some(asked), Some(fields)) = (asked, answered.as_object_mut()) else {
        return;
    };
    let full = shown(&call.table.model, &mut call.maker, item);
    let lists = json::one_or_many(asked).iter().filter_map(Value::as_str);
    for path in lists.flat_map(|list| list.split(',')) {
        let name = path.trim().split('.').next().unwrap_or_default();
        if let Some(value) = full.get(name) {
            fields.entry(name).or_insert(value.clone());
        }
    }
}
