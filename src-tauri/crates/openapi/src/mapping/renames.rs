//! Keeps handlers, aliases and actions with an operation whose name or path has changed.

use serde_json::Value;

use super::text::Fields;
use crate::{description::Description, plan::Lookup};

pub fn follow_renames(mapping: &mut Fields, before: &Description, after: &Description) {
    let (before, after) = (Lookup::new(before), Lookup::new(after));
    let follow = |by_operation: Option<&mut Value>| {
        let Some(Value::Object(entries)) = by_operation else {
            return;
        };
        let new_key = |key: &str| {
            let old = before.find(key).filter(|_| after.find(key).is_none())?;
            let new = after.find(&old.label()).or_else(|| after.find(&old.name))?;
            Some(if key.contains(" /") {
                new.label()
            } else {
                new.name.clone()
            })
        };
        *entries = std::mem::take(entries)
            .into_iter()
            .map(|(key, value)| (new_key(&key).unwrap_or(key), value))
            .collect();
    };
    follow(mapping.get_mut("handlers"));
    follow(mapping.get_mut("aliases"));
    let resources = mapping.get_mut("resources").and_then(Value::as_object_mut);
    for resource in resources
        .into_iter()
        .flat_map(|resources| resources.values_mut())
    {
        follow(resource.get_mut("actions"));
    }
}
