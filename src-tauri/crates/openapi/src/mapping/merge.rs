//! Carries a person's edits over to what is inferred from a changed description.
//!
//! An edit is whatever differs from what the earlier description gives, so nothing records them.

use std::collections::{HashMap, HashSet};

use firedrill_model::json;
use serde_json::Value;

use super::text::Fields;

const VERBS: [&str; 6] = ["list", "create", "read", "update", "replace", "delete"];

pub struct Merged {
    pub mapping: Fields,
    /// The paths of the edits that were kept although the description now says something else.
    pub conflicts: Vec<String>,
}

/// `before` and `after` were inferred, and `edited` is the file.
pub fn merge(mut before: Fields, edited: &Fields, mut after: Fields) -> Merged {
    take_names_of(edited, &mut before);
    take_names_of(edited, &mut after);
    let mut conflicts = Vec::new();
    let mapping = merge_fields(&before, edited, &after, "", &mut conflicts);
    Merged { mapping, conflicts }
}

fn operations_of(resource: &Value) -> impl Iterator<Item = &str> {
    VERBS
        .iter()
        .flat_map(|verb| json::one_or_many(&resource[verb]))
        .filter_map(Value::as_str)
}

/// A resource keeps the name that it has in the file, since rows and drills go by that.
fn take_names_of(edited: &Fields, inferred: &mut Fields) {
    let (Some(Value::Object(known)), Some(Value::Object(resources))) =
        (edited.get("resources"), inferred.get_mut("resources"))
    else {
        return;
    };
    let mut owners = HashMap::new();
    for (name, resource) in known {
        owners.extend(operations_of(resource).map(|operation| (operation, name)));
    }
    let mut taken = HashSet::new();
    let mut names = HashMap::new();
    for (name, resource) in resources.iter() {
        let mut own_names = operations_of(resource).filter_map(|operation| owners.get(operation));
        let is_named_so = own_names.any(|own| *own == name);
        let own = if is_named_so {
            Some(name)
        } else {
            operations_of(resource).find_map(|operation| owners.get(operation).copied())
        };
        if let Some(own) = own.filter(|own| taken.insert((*own).clone())) {
            names.insert(name.clone(), own.clone());
        }
    }
    for name in resources
        .keys()
        .filter(|name| !names.contains_key(*name))
        .cloned()
        .collect::<Vec<_>>()
    {
        let mut free = name.clone();
        while !taken.insert(free.clone()) {
            free += "-2";
        }
        names.insert(name, free);
    }

    for (name, mut resource) in std::mem::take(resources) {
        if let Some(parent) = resource["parent"]
            .as_str()
            .and_then(|parent| names.get(parent))
        {
            resource["parent"] = parent.as_str().into();
        }
        resources.insert(names[&name].clone(), resource);
    }
}

fn merge_fields(
    before: &Fields,
    edited: &Fields,
    after: &Fields,
    path: &str,
    conflicts: &mut Vec<String>,
) -> Fields {
    let mut merged = Fields::new();
    for key in edited
        .keys()
        .chain(after.keys().filter(|key| !edited.contains_key(*key)))
    {
        let path = crate::infer::joined(path, key);
        let no_fields = Fields::new();
        let value = match (before.get(key), edited.get(key), after.get(key)) {
            (before, edited, after) if edited == before || edited == after => after.cloned(),
            (before, edited, after) if after == before => edited.cloned(),
            (before, Some(Value::Object(edited)), Some(Value::Object(after))) => {
                let before = before.and_then(Value::as_object).unwrap_or(&no_fields);
                Some(merge_fields(before, edited, after, &path, conflicts).into())
            }
            (before, Some(edited), after) if is_set(&path) => {
                merge_set(before, edited, after, &path)
            }
            (_, edited, _) => {
                conflicts.push(path);
                edited.cloned()
            }
        };
        merged.extend(value.map(|value| (key.clone(), value)));
    }
    merged
}

fn is_set(path: &str) -> bool {
    match path.split('.').collect::<Vec<_>>()[..] {
        ["hosts" | "ignore"] => true,
        ["resources", _, key] => VERBS.contains(&key),
        _ => false,
    }
}

fn merge_set(
    before: Option<&Value>,
    edited: &Value,
    after: Option<&Value>,
    path: &str,
) -> Option<Value> {
    let [before, after] =
        [before, after].map(|list| list.map(json::one_or_many).unwrap_or_default());
    let mut items = json::one_or_many(edited).to_vec();
    items.retain(|item| after.contains(item) || !before.contains(item));
    let added = Vec::from_iter(
        after
            .iter()
            .filter(|item| !before.contains(item) && !items.contains(item))
            .cloned(),
    );
    items.extend(added);
    match &items[..] {
        [] => None,
        [only] if path.contains('.') => Some(only.clone()),
        _ => Some(items.into()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn edits_and_names_stay_while_the_rest_follows_the_description() {
        let [before, edited, after] = [
            json!({"hosts": ["a"], "resources": {"x": {"id": "id", "read": "GET /x/{id}"}, "old": {"list": "GET /old"}}}),
            json!({"hosts": ["a", "mine"], "resources": {"mine": {"id": "sku", "read": "GET /x/{id}"}, "old": {"list": "GET /old"}}}),
            json!({"hosts": ["b"], "resources": {
                "x": {"id": "uuid", "read": "GET /x/{id}", "list": "GET /x"},
                "y": {"parent": "x", "list": "GET /x/{id}/y"},
            }}),
        ]
        .map(|mapping| mapping.as_object().unwrap().clone());
        let merged = merge(before, &edited, after);
        assert_eq!(
            Value::from(merged.mapping),
            json!({"hosts": ["mine", "b"], "resources": {
                "mine": {"id": "sku", "read": "GET /x/{id}", "list": "GET /x"},
                "y": {"parent": "mine", "list": "GET /x/{id}/y"},
            }})
        );
        assert_eq!(merged.conflicts, ["resources.mine.id"]);
    }
}
