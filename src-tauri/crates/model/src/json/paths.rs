//! Places in a value, named by a path with dots. The empty path is the value itself.

use serde_json::{Map, Value};

/// A field whose own name has dots is found too.
pub fn at<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    if path.is_empty() {
        return Some(value);
    }
    if let Some(field) = value.get(path) {
        return Some(field);
    }
    let (first, rest) = path.split_once('.')?;
    at(value.get(first)?, rest)
}

pub fn at_mut<'a>(value: &'a mut Value, path: &str) -> Option<&'a mut Value> {
    let mut steps = path.split('.').filter(|step| !step.is_empty());
    steps.try_fold(value, |inside, step| inside.get_mut(step))
}

/// Whatever is in the way becomes an object.
pub fn set_at(value: &mut Value, path: &str, new_value: Value) {
    let mut place = value;
    for step in path.split('.').filter(|step| !step.is_empty()) {
        if !place.is_object() {
            *place = Value::Object(Map::new());
        }
        place = &mut place[step];
    }
    *place = new_value;
}

pub fn remove_at(value: &mut Value, path: &str) -> Option<Value> {
    let is_own_name = value.get(path).is_some();
    let (owner, name) = path
        .rsplit_once('.')
        .filter(|_| !is_own_name)
        .unwrap_or(("", path));
    at_mut(value, owner)?.as_object_mut()?.shift_remove(name)
}

/// Text as it is, and anything else as JSON.
pub fn plain_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// A list's items, or else the value alone.
pub fn one_or_many(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}

/// `key` as a step of a JSON pointer.
pub fn pointer_step(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

/// Each step of `path` is a field's name or an index.
pub fn along<'a>(root: &'a Value, path: &[Value]) -> Option<&'a Value> {
    let mut value = root;
    for step in path {
        value = match step.as_str() {
            Some(name) => value.get(name)?,
            None => value.get(step.as_u64()? as usize)?,
        };
    }
    Some(value)
}

/// Nothing, unless it is a list.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
