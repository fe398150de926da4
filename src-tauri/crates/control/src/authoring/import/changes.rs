//! What has changed since a description was last imported, as sentences.

use std::collections::{BTreeSet, HashMap};

use firedrill_model::source::Manifest;
use firedrill_openapi::{Description, Operation};
use serde_json::Value;

use super::{Draft, mapping_file::Earlier};

const MAX_LISTED: usize = 12;

pub(super) fn listed(items: &[String]) -> String {
    match items.len().saturating_sub(MAX_LISTED) {
        0 => items.join(", "),
        more => format!("{}, and {more} more", items[..MAX_LISTED].join(", ")),
    }
}

pub(super) fn since(earlier: &Earlier, draft: &Draft, conflicts: &[String]) -> Vec<String> {
    let (before, after) = (&earlier.plan.manifest, &draft.plan.manifest);
    let mut sentences = Vec::new();
    let mut say = |lead: &str, items: Vec<String>| {
        if !items.is_empty() {
            sentences.push(format!("{lead}: {}.", listed(&items)));
        }
    };
    let (old_operations, new_operations) = (
        Operations::of(&earlier.description),
        Operations::of(&draft.description),
    );
    say("New operations", old_operations.lacking(&draft.description));
    say(
        "Operations that are gone, or no longer included",
        new_operations.lacking(&earlier.description),
    );
    say(
        "Operations with a new id, which drills and handlers' types go by",
        new_operations.renamed(&earlier.description),
    );
    say(
        "Operations whose request or answer changed",
        changed_operations(earlier, draft),
    );

    let (old_fields, new_fields) = (fields_of(before, after), fields_of(after, before));
    say(
        "New fields",
        new_fields.difference(&old_fields).cloned().collect(),
    );
    say(
        "Fields that are gone",
        old_fields.difference(&new_fields).cloned().collect(),
    );

    let mut updated = Vec::new();
    differences(
        &earlier.fields.clone().into(),
        &draft.mapping.clone().into(),
        "",
        &mut updated,
    );
    say("Updated in the mapping", updated);
    say(
        "Your edits were kept, though the description now suggests otherwise",
        conflicts.to_vec(),
    );
    sentences
}

fn shown(operation: &Operation) -> String {
    match operation.label() {
        label if label == operation.name => label,
        label => format!("{} ({label})", operation.name),
    }
}

/// An operation is the same while it keeps either its name or its method and path.
struct Operations<'a>(HashMap<String, &'a Operation>);

impl<'a> Operations<'a> {
    fn of(description: &'a Description) -> Self {
        let known_as = |operation: &'a Operation| {
            [
                (operation.label(), operation),
                (operation.name.clone(), operation),
            ]
        };
        Self(description.operations.iter().flat_map(known_as).collect())
    }

    fn find(&self, other: &Operation) -> Option<&'a Operation> {
        self.0
            .get(&other.name)
            .or(self.0.get(&other.label()))
            .copied()
    }

    fn lacking(&self, other: &Description) -> Vec<String> {
        other
            .operations
            .iter()
            .filter(|operation| self.find(operation).is_none())
            .map(shown)
            .collect()
    }

    fn renamed(&self, earlier: &Description) -> Vec<String> {
        let with_new_id = |old: &Operation| {
            self.find(old)
                .filter(|new| new.id != old.id)
                .map(|new| format!("{} is {}", old.id, new.id))
        };
        earlier.operations.iter().filter_map(with_new_id).collect()
    }
}

fn changed_operations(earlier: &Earlier, draft: &Draft) -> Vec<String> {
    let (before, after) = (&earlier.plan.manifest, &draft.plan.manifest);
    let old: HashMap<_, _> = before
        .operations
        .iter()
        .map(|operation| (&operation.id, operation))
        .collect();
    let shares_the_same = before.definitions == after.definitions;
    let mut changed = Vec::new();
    for (operation, described) in after.operations.iter().zip(&draft.description.operations) {
        let Some(old) = old.get(&operation.id) else {
            continue;
        };
        let pairs = [
            (&old.input_schema, &operation.input_schema),
            (&old.output_schema, &operation.output_schema),
        ];
        if pairs.iter().any(|(old, new)| {
            old.json != new.json || !shares_the_same && old.whole() != new.whole()
        }) {
            changed.push(described.name.clone());
        }
    }
    changed
}

/// As `namespace.field`, for the namespaces that `other` has too.
fn fields_of(manifest: &Manifest, other: &Manifest) -> BTreeSet<String> {
    let mut fields = BTreeSet::new();
    for namespace in manifest
        .state
        .iter()
        .filter(|namespace| other.namespace(&namespace.namespace).is_some())
    {
        let names = namespace.schema.view().property_names().into_iter();
        fields.extend(names.map(|name| format!("{}.{name}", namespace.namespace)));
    }
    fields
}

fn differences(old: &Value, new: &Value, path: &str, found: &mut Vec<String>) {
    match (old, new) {
        _ if old == new => {}
        (Value::Object(old_fields), Value::Object(new_fields)) => {
            for key in BTreeSet::from_iter(old_fields.keys().chain(new_fields.keys())) {
                differences(
                    &old[key],
                    &new[key],
                    format!("{path}.{key}").trim_start_matches('.'),
                    found,
                );
            }
        }
        (Value::Null, _) => found.push(format!("{path} (added)")),
        (_, Value::Null) => found.push(format!("{path} (removed)")),
        _ => found.push(path.into()),
    }
}
