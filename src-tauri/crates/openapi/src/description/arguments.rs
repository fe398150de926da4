//! An operation's parameters and body, as the one object that a call takes.

use firedrill_model::{
    Kind, SchemaView,
    api::{BODY_ARGUMENT, BodyPlace, Place},
    field_names::letters,
};
use serde_json::{Map, Value, json};

use super::{Operation, items};

/// Sets the operation's input schema, and where its body goes.
pub(super) fn describe(operation: &mut Operation, definitions: &Map<String, Value>) {
    // No answer depends on any other header.
    operation.parameters.retain(|parameter| {
        let is_precondition =
            ["ifmatch", "ifnonematch"].contains(&letters(&parameter.wire.name).as_str());
        parameter.wire.place != Place::Header || parameter.is_required || is_precondition
    });
    let mut properties = Map::new();
    let mut required = Vec::new();
    for parameter in &operation.parameters {
        let view = SchemaView::new(&parameter.schema, definitions);
        // An object in a query is only its fields, so with none of them it is absent.
        let may_be_empty =
            view.kind() == Some(Kind::Object) && view.required_names().next().is_none();
        let may_be_absent = view.keyword("default").is_some() || may_be_empty;
        if parameter.is_required && (!may_be_absent || parameter.wire.place == Place::Path) {
            required.push(parameter.wire.argument.as_str());
        }
        properties.insert(parameter.wire.argument.clone(), parameter.schema.clone());
    }

    let mut schema = json!({"type": "object", "properties": {}, "additionalProperties": false});
    let mut place = BodyPlace::Nowhere;
    if let Some(body) = &operation.body {
        let view = SchemaView::new(&body.schema, definitions);
        if can_spread(&view, operation) {
            place = BodyPlace::Spread;
            spread(&view, &mut schema, &mut properties);
            let is_new = |name: &&str| {
                !required.contains(name)
                    && !view
                        .property(name)
                        .is_some_and(|field| field.is_marked("readOnly"))
            };
            let mut more = Vec::from_iter(view.required_names().filter(is_new));
            more.sort_unstable();
            more.dedup();
            required.extend(more);
        } else {
            place = BodyPlace::Whole;
            properties.insert(BODY_ARGUMENT.into(), body.schema.clone());
            required.extend(
                (body.is_required || view.required_names().next().is_some())
                    .then_some(BODY_ARGUMENT),
            );
        }
    }
    schema["properties"] = properties.into();
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    operation.input_schema = schema;
    operation.body_place = place;
}

/// The choices among a body's fields, such as that it needs one of two.
fn choices<'a>(view: &SchemaView<'a>) -> impl Iterator<Item = &'a Value> {
    let listed = view.parts().iter().filter_map(|part| part.get("anyOf"));
    listed.filter(|branches| {
        items(branches)
            .iter()
            .filter(|branch| branch["type"] != "null")
            .count()
            > 1
    })
}

fn can_spread(view: &SchemaView<'_>, operation: &Operation) -> bool {
    let names = view.property_names();
    let only_requires = |branch: &Value| {
        ["properties", "$ref", "allOf", "anyOf"]
            .iter()
            .all(|key| branch.get(key).is_none())
    };
    // An id in the body repeats the one in the path, which is the one that counts.
    let clashes = operation.parameters.iter().any(|parameter| {
        let name = &parameter.wire.argument;
        let is_id = parameter.wire.place == Place::Path && letters(name).ends_with("id");
        !is_id
            && view
                .property(name)
                .is_some_and(|field| !field.is_marked("readOnly"))
    });
    view.kind() == Some(Kind::Object)
        && !names.is_empty()
        && !clashes
        && choices(view).flat_map(items).all(only_requires)
        && ["minProperties", "maxProperties"]
            .iter()
            .all(|key| view.keyword(key).is_none())
}

fn spread(view: &SchemaView<'_>, schema: &mut Value, properties: &mut Map<String, Value>) {
    let others = view.keyword("additionalProperties");
    for name in view.property_names() {
        // A caller may send back what it read, but need not be offered it.
        let is_read_only = view
            .property(name)
            .is_some_and(|field| field.is_marked("readOnly"));
        if !is_read_only {
            properties
                .entry(name)
                .or_insert_with(|| view.property_schema(name));
        } else if others.is_some_and(|others| *others != true) {
            properties.entry(name).or_insert(json!({"readOnly": true}));
        }
    }
    match (others, schema.as_object_mut()) {
        (Some(others), _) => schema["additionalProperties"] = others.clone(),
        (None, keywords) => {
            drop(keywords.and_then(|keywords| keywords.shift_remove("additionalProperties")))
        }
    }
    let choices = Vec::from_iter(choices(view).map(|branches| json!({"anyOf": branches})));
    if !choices.is_empty() {
        schema["allOf"] = choices.into();
    }
}
