//! The paging, filters and sorts of a list.

use firedrill_model::api::{Filter, FilterTest, Listing, Verb};
use serde_json::json;

use super::{Planner, resource::PlannedResource, work::PlannedWork};
use crate::infer::{Member, QueryValue, infer_paging};

/// `total >=` gives a field and a test.
pub(super) fn read_filter(written: &str) -> (&str, FilterTest) {
    let split = written.trim().rsplit_once(' ');
    match split.and_then(|(field, test)| Some((field.trim(), test.parse().ok()?))) {
        Some(filter) => filter,
        None => (written.trim(), FilterTest::Equals),
    }
}

impl Planner<'_> {
    /// Takes the parameters that it applies out of `unused`.
    pub(super) fn plan_listing(
        &self,
        resource: &PlannedResource<'_>,
        member: &Member<'_>,
        planned: &mut PlannedWork,
        unused: &mut Vec<QueryValue<'_>>,
    ) {
        let declared = resource.declared;
        // The mapping's paging is that of its first list, and of those that are described alike.
        let inferred = |list: &Member<'_>| {
            infer_paging(
                self.description,
                list.operation,
                &resource.answer_path(list),
            )
        };
        let first = resource
            .members
            .iter()
            .find(|other| other.verb == Verb::List)
            .unwrap_or(member);
        let own = inferred(member);
        let paging = if own == inferred(first) {
            declared.paging.clone()
        } else {
            own
        };

        let has = |name: &String| unused.iter().any(|value| value.path == *name);
        let is_declared = |name: &String| {
            member.operation.input_schema["properties"]
                .get(name)
                .is_some()
        };
        for name in paging
            .parameters()
            .filter(|name| !has(name) && !is_declared(name))
        {
            let is_number = [&paging.size, &paging.page, &paging.offset]
                .iter()
                .any(|role| role.as_ref() == Some(name));
            planned.more_parameters.push((
                name.clone(),
                json!({"type": if is_number { "integer" } else { "string" }}),
            ));
        }
        let mut sort = declared.sort.clone();
        sort.by = sort.by.filter(has);
        sort.direction = sort.direction.filter(has);

        let mut filters = Vec::new();
        let is_taken = |name: &String| {
            paging
                .parameters()
                .chain(&sort.by)
                .chain(&sort.direction)
                .any(|taken| taken == name)
        };
        for (argument, written) in declared
            .filters
            .iter()
            .filter(|(name, _)| (has(name) || is_declared(name)) && !is_taken(name))
        {
            let (field, test) = read_filter(written);
            filters.push(Filter {
                argument: argument.clone(),
                field: field.into(),
                test,
            });
        }
        unused
            .retain(|value| !is_taken(&value.path) && !declared.filters.contains_key(&value.path));
        planned.work.listing = Some(Listing {
            paging,
            filters,
            sort,
            sort_fields: declared.fields.clone(),
        });
    }
}
