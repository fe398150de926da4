//! Reads the names and texts of a query or a form as the value that a schema describes.

use firedrill_model::{Kind, SchemaView};
use serde_json::{Map, Value};

use crate::values::from_text;

const MAX_DEPTH: usize = 16;

/// A field's name, and one of its values: text, or an uploaded file.
pub(super) type Pair<'a> = (&'a str, Value);

/// A pair, with the part of its name that is still to be followed.
struct Entry<'a> {
    steps: &'a [&'a str],
    value: &'a Value,
}

/// `fields` maps each name to its list of texts.
pub(super) fn pairs_of(fields: &Value) -> Vec<Pair<'_>> {
    let mut pairs = Vec::new();
    for (name, values) in fields.as_object().into_iter().flatten() {
        for value in values.as_array().into_iter().flatten() {
            pairs.push((name.as_str(), value.clone()));
        }
    }
    pairs
}

/// `items[0][price]` has three steps, unless the schema has a field of that very name.
fn steps_of<'a>(name: &'a str, view: &SchemaView<'_>) -> Vec<&'a str> {
    let bracketed = name.strip_suffix(']').and_then(|name| name.split_once('['));
    match bracketed {
        Some((first, rest)) if !first.is_empty() && view.property(name).is_none() => [first]
            .into_iter()
            .chain(rest.splitn(MAX_DEPTH, "]["))
            .collect(),
        _ => vec![name],
    }
}

pub(super) fn read_object(pairs: &[Pair<'_>], view: &SchemaView<'_>) -> Map<String, Value> {
    let steps = Vec::from_iter(pairs.iter().map(|(name, _)| steps_of(name, view)));
    let entries = steps
        .iter()
        .zip(pairs)
        .map(|(steps, (_, value))| Entry { steps, value });
    read_fields(entries.collect(), view)
}

/// By their first step, in the order of arrival.
fn grouped<'a>(entries: Vec<Entry<'a>>) -> Vec<(&'a str, Vec<Entry<'a>>)> {
    let mut groups: Vec<(&str, Vec<Entry<'_>>)> = Vec::new();
    let mut positions = std::collections::HashMap::new();
    for Entry { steps, value } in entries {
        let (first, steps) = steps.split_first().unwrap_or((&"", &[]));
        let position = *positions.entry(*first).or_insert(groups.len());
        if position == groups.len() {
            groups.push((first, Vec::new()));
        }
        groups[position].1.push(Entry { steps, value });
    }
    groups
}

fn read_fields(entries: Vec<Entry<'_>>, view: &SchemaView<'_>) -> Map<String, Value> {
    let others = view.other_properties().unwrap_or_else(|| view.anything());
    let mut fields = Map::new();
    for (name, entries) in grouped(entries) {
        let field = view.property(name);
        fields.insert(
            name.into(),
            read(entries, field.as_ref().unwrap_or(&others)),
        );
    }
    fields
}

fn read(entries: Vec<Entry<'_>>, view: &SchemaView<'_>) -> Value {
    let is_list = view.kind() == Some(Kind::Array);
    // Of a plain value that is sent twice, servers take the last.
    let is_repeated = view.kind().is_some_and(Kind::is_scalar) && !view.allows(Kind::Array);
    if let Some(Entry { steps: [], value }) =
        entries.last().filter(|_| entries.len() == 1 || is_repeated)
    {
        let value = match value.as_str() {
            Some(text) => from_text(view, text),
            None => (*value).clone(),
        };
        if !is_list || value.is_array() {
            return value;
        }
    }

    let is_index = |entry: &Entry<'_>| match entry.steps.first() {
        None | Some(&"") => true,
        Some(step) => view.kind() != Some(Kind::Object) && step.parse::<u32>().is_ok(),
    };
    if !entries.iter().all(is_index) {
        return read_fields(entries, view).into();
    }
    let item_view = view.items();
    let mut groups = grouped(entries);
    groups.sort_by_key(|(index, _)| index.parse::<u32>().ok());
    let mut items = Vec::new();
    for (index, entries) in groups {
        if index.is_empty() {
            items.extend(
                entries
                    .into_iter()
                    .map(|entry| read_item(entry, &item_view)),
            );
        } else {
            items.push(read(entries, &item_view));
        }
    }
    items.into()
}

fn read_item(entry: Entry<'_>, view: &SchemaView<'_>) -> Value {
    match (entry.steps, entry.value) {
        ([], Value::String(text)) => from_text(view, text),
        ([], file) => file.clone(),
        _ => read(vec![entry], view),
    }
}

#[cfg(test)]
mod tests {
    use firedrill_model::Schema;
    use serde_json::json;

    use super::*;

    #[test]
    fn texts_take_their_fields_types_and_brackets_nest() {
        let line = json!({"type": "object", "properties": {"count": {"type": "integer"}}});
        let schema = Schema::from(json!({"properties": {
            "zip": {"type": "string"},
            "paid": {"type": "boolean"},
            "ids[]": {"type": "array", "items": {"type": "integer"}},
            "tags": {"type": "array", "items": {"type": "string"}},
            "lines": {"type": "array", "items": line},
            "one": line,
            "size": {"type": "integer"},
        }}));
        let fields = json!({
            "zip": ["007"], "paid": ["True"], "ids[]": ["1", "2"], "tags": ["5"], "size": ["big"],
            "lines[1][count]": ["3"], "lines[0][count]": ["2"], "one": ["{\"count\": 1}"],
            "meta[a]": ["1"],
        });
        assert_eq!(
            Value::from(read_object(&pairs_of(&fields), &schema.view())),
            json!({
                "zip": "007", "paid": true, "ids[]": [1, 2], "tags": ["5"], "size": "big",
                "lines": [{"count": 2}, {"count": 3}], "one": {"count": 1}, "meta": {"a": "1"},
            })
        );
    }
}
