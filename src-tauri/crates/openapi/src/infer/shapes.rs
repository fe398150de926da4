//! Where the items are in an operation's request and answer.

use std::collections::HashSet;

use firedrill_model::{
    Kind, SchemaView,
    api::Verb,
    field_names::{ID_NAMES, first_scalar, letters, singular},
};
use serde_json::{Value, json};

use crate::description::{Description, Operation};

const ITEM_NAMES: [&str; 8] = [
    "data", "result", "item", "record", "payload", "response", "resource", "embedded",
];
const LIST_NAMES: [&str; 12] = [
    "data", "items", "results", "entries", "records", "values", "value", "content", "result",
    "list", "elements", "objects",
];
/// What an envelope has beside its content.
const ENVELOPE_NAMES: [&str; 21] = [
    "page",
    "pagination",
    "paging",
    "status",
    "success",
    "ok",
    "message",
    "messages",
    "code",
    "error",
    "errors",
    "meta",
    "metadata",
    "links",
    "included",
    "requestid",
    "warnings",
    "object",
    "type",
    "kind",
    "order",
];
const MAX_DEPTH: usize = 2;

/// An item's schema, and where it is.
pub(crate) struct Located {
    pub path: String,
    pub schema: Value,
}

pub(crate) fn joined(owner: &str, name: &str) -> String {
    if owner.is_empty() {
        name.into()
    } else {
        format!("{owner}.{name}")
    }
}

pub(crate) fn is_envelope_name(name: &str) -> bool {
    ENVELOPE_NAMES.contains(&letters(name).as_str())
}

fn has_id(object: &SchemaView<'_>) -> bool {
    first_scalar(object, &ID_NAMES).is_some()
}

/// The field of an envelope that holds its item.
fn content_of<'a>(envelope: &SchemaView<'a>, noun: &str) -> Option<&'a str> {
    let names = envelope.property_names();
    if has_id(envelope) {
        return None;
    }
    names.iter().copied().find(|name| {
        let Some(inner) = envelope
            .property(name)
            .filter(|inner| inner.kind() == Some(Kind::Object))
        else {
            return false;
        };
        let letters = letters(name);
        let is_named = ITEM_NAMES.contains(&letters.as_str()) || singular(&letters) == noun;
        let is_alone = names
            .iter()
            .all(|other| other == name || is_envelope_name(other));
        let is_item = has_id(&inner) && !is_envelope_name(name);
        !name.contains('.')
            && (is_named && (is_alone || is_item && names.len() <= 6)
                || names.len() == 1 && is_item)
    })
}

fn item_path(whole: &SchemaView<'_>, noun: &str) -> String {
    let mut path = String::new();
    for _ in 0..MAX_DEPTH {
        match whole
            .at(&path)
            .and_then(|envelope| content_of(&envelope, noun))
        {
            Some(name) => path = joined(&path, name),
            None => break,
        }
    }
    path
}

fn list_path(view: &SchemaView<'_>, noun: &str, depth: usize) -> Option<String> {
    let holds_objects = |list: &SchemaView<'_>| {
        list.kind() == Some(Kind::Array)
            && list.items().kind().is_none_or(|kind| kind == Kind::Object)
    };
    if view.kind() != Some(Kind::Object) {
        return holds_objects(view).then(String::new);
    }
    if has_id(view) || depth == MAX_DEPTH {
        return None;
    }
    let mut lists = view.property_names();
    lists.retain(|name| {
        !name.contains('.')
            && view
                .property(name)
                .is_some_and(|field| holds_objects(&field))
    });
    let is_named = |name: &&&str| {
        LIST_NAMES.contains(&letters(name).as_str()) || singular(&letters(name)) == noun
    };
    if let Some(name) = lists.iter().find(is_named) {
        return Some((*name).into());
    }
    lists.retain(|name| !is_envelope_name(name));
    if let [only] = lists[..] {
        return Some(only.into());
    }
    let inner = content_of(view, noun)?;
    Some(joined(
        inner,
        &list_path(&view.property(inner)?, noun, depth + 1)?,
    ))
}

impl Description {
    pub(crate) fn schema_at(&self, schema: &Value, path: &str) -> Option<Value> {
        if path.is_empty() {
            return Some(schema.clone());
        }
        let (owner, name) = path.rsplit_once('.').unwrap_or(("", path));
        let owner = self.view(schema).at(owner)?;
        owner.property(name).map(|_| owner.property_schema(name))
    }

    /// What the answer has at `path`, or for a list, each of its items.
    pub(crate) fn answered_at(
        &self,
        operation: &Operation,
        verb: Verb,
        path: &str,
    ) -> Option<Located> {
        let mut schema = self.schema_at(operation.success.schema.as_ref()?, path)?;
        if verb == Verb::List {
            let list = self.view(&schema).settled();
            schema = list.keyword("items").cloned().unwrap_or(json!({}));
        }
        Some(Located {
            path: path.into(),
            schema,
        })
    }

    /// `None` if the answer has no schema, or for a list, if it has no list of objects.
    pub(crate) fn answered(&self, operation: &Operation, verb: Verb) -> Option<Located> {
        let whole = self.view(operation.success.schema.as_ref()?);
        let noun = operation.path.noun();
        let path = match verb {
            Verb::List => list_path(&whole, &noun, 0)?,
            _ => item_path(&whole, &noun),
        };
        self.answered_at(operation, verb, &path)
    }

    /// `item` is the resource's, whose own fields are no envelope.
    pub(crate) fn sent(&self, operation: &Operation, item: &SchemaView<'_>) -> Option<Located> {
        let schema = &operation.body.as_ref()?.schema;
        let whole = self.view(schema);
        let mut path = item_path(&whole, &operation.path.noun());
        // A wrapper may have any name, such as the model's.
        if let [only] = whole.property_names()[..]
            && whole
                .property(only)
                .is_some_and(|inner| are_alike(&inner, item))
            && path.is_empty()
        {
            path = only.into();
        }
        if item
            .property(path.split('.').next().unwrap_or_default())
            .is_some()
        {
            path.clear();
        }
        Some(Located {
            schema: self.schema_at(schema, &path)?,
            path,
        })
    }
}

/// Whether two schemas show one kind of item, the one perhaps more briefly.
pub(crate) fn are_alike(left: &SchemaView<'_>, right: &SchemaView<'_>) -> bool {
    if left.name().is_some() && left.name() == right.name() {
        return true;
    }
    let left = left.property_names();
    let right: HashSet<&str> = right.property_names().into_iter().collect();
    let shared = left.iter().filter(|name| right.contains(*name)).count();
    shared > 0 && shared * 5 >= left.len().min(right.len()) * 4
}
