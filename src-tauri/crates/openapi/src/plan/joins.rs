//! The fields of an item that show other resources' rows: `customer`, or a customer's `orders`.

use std::collections::HashMap;

use firedrill_model::{
    Kind,
    api::{Join, Link},
    field_names::{ID_NAMES, letters, singular},
};

use super::{Planner, resource::PlannedResource, work::PlannedWork};
use crate::infer::are_alike;

/// By what its items are called, and by the names of their schemas, each resource that has ids.
pub(super) fn resources_by_item<'a>(
    resources: impl Iterator<Item = &'a PlannedResource<'a>>,
) -> HashMap<String, String> {
    let mut by_item = HashMap::new();
    for resource in resources.filter(|resource| resource.declared.id.is_some()) {
        let fields = resource.fields();
        let schema_names = fields
            .shapes
            .iter()
            .filter_map(|shape| shape.name().map(String::from));
        for name in schema_names.chain([singular(&letters(resource.name))]) {
            by_item.entry(name).or_insert(resource.name.to_owned());
        }
    }
    by_item
}

impl Planner<'_> {
    pub(super) fn joins(&self, resource: &PlannedResource<'_>, works: &[PlannedWork]) -> Vec<Join> {
        let fields = resource.fields();
        let mut joins: Vec<Join> = Vec::new();
        for field in fields.names() {
            let Some(view) = fields.view(field) else {
                continue;
            };
            let is_list = view.kind() == Some(Kind::Array);
            let shown = if is_list { view.items() } else { view };
            // What a caller spells out is the item's own, whatever it looks like.
            let is_spelt_out = works
                .iter()
                .any(|planned| planned.spelt_out.iter().any(|known| known == field));
            if shown.kind() != Some(Kind::Object)
                || is_spelt_out
                || joins.iter().any(|join| join.field == field)
            {
                continue;
            }
            let by_noun = self.by_item.get(&singular(&letters(field)));
            let Some(name) = by_noun.or_else(|| self.by_item.get(shown.name()?)) else {
                continue;
            };
            let other = &self.resources[name.as_str()];
            let others = other.fields();
            let is_embedded = other.declared.embedded.as_deref() == Some(field);
            if is_embedded || !others.shapes.iter().any(|shape| are_alike(shape, &shown)) {
                continue;
            }

            let is_written = works
                .iter()
                .any(|planned| planned.work.writes.values().any(|written| written == field));
            let beside = ID_NAMES
                .iter()
                .find_map(|id| fields.alike(&format!("{field}{id}")));
            let back = others
                .compared_with(&format!("{}_id", singular(resource.name)), None)
                .filter(|theirs| !theirs.contains("[]"));
            let link = match (is_list, beside, back) {
                (true, _, Some(theirs)) if !is_written && by_noun.is_some() => Link::Back(theirs),
                // An id alone does not find a row that is kept under another.
                _ if !other.declared.scope.is_empty() && other.declared.parent.is_some() => {
                    continue;
                }
                (false, Some(id_field), _) if !is_written => Link::Beside(id_field.into()),
                _ if is_written => Link::Inside,
                _ => continue,
            };
            joins.push(Join {
                field: field.into(),
                resource: name.clone(),
                link,
            });
        }
        joins
    }
}
