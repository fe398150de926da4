//! Guesses a description's resources. Names, paths and shapes are all that it goes by.

mod doubts;
mod fields;
mod group;
mod groups;
mod paging;
mod parameters;
mod shapes;

use std::collections::BTreeSet;

use firedrill_model::{
    api::{ID_COUNTERS, Verb},
    field_names::{singular, words},
    json,
    source::{Envelope, OneOrMany, ResourceMapping},
};
use serde_json::{Map, Value, json};

use self::group::Group;
pub(crate) use self::{
    fields::ItemFields,
    group::{Member, is_json_patch, shapes_of},
    paging::infer_paging,
    parameters::{QueryValue, query_values, stamped},
    shapes::{are_alike, joined},
};
use crate::{description::Description, unique_names::UniqueNames};

const MAX_NAME_LENGTH: usize = 80;
const TENANT_NOUNS: [&str; 2] = ["account", "tenant"];

/// The fields of a mapping that the description decides.
pub fn infer(description: &Description) -> Map<String, Value> {
    let mut mapping = Map::new();
    mapping.extend(
        description
            .title
            .as_ref()
            .map(|title| ("title".into(), json!(title))),
    );
    let servers = &description.servers;
    if !servers.hosts.is_empty() {
        mapping.insert("hosts".into(), json!(servers.hosts));
    }
    if let Some(base_path) = servers.base_paths.first().filter(|path| !path.is_empty()) {
        mapping.insert("basePath".into(), json!(base_path));
    }
    let values = description
        .operations
        .iter()
        .flat_map(|operation| query_values(description, operation));
    let ignored = BTreeSet::from_iter(
        values
            .filter(QueryValue::is_ignored)
            .map(|value| value.path),
    );
    if !ignored.is_empty() {
        mapping.insert("ignore".into(), json!(ignored));
    }
    let resources = infer_resources(description);
    if !resources.is_empty() {
        mapping.insert("resources".into(), resources.into());
    }
    mapping
}

fn infer_resources(description: &Description) -> Map<String, Value> {
    let groups = doubts::without_doubtful(groups::group(description));
    let names = names_of(&groups);
    let tenants = Vec::from_iter(groups.iter().map(|group| is_tenant(description, group)));

    let mut resources = Vec::new();
    for (position, nesting) in doubts::nestings(&groups).into_iter().enumerate() {
        let group = &groups[position];
        let mut mapping = mapping_of(description, group);
        if let Some(nesting) = nesting.filter(|nesting| !tenants[nesting.parent]) {
            mapping.parent = Some(names[nesting.parent].clone());
            mapping.embedded = nesting
                .field
                .filter(|(_, shows_the_same)| *shows_the_same)
                .map(|(field, _)| field);
        }
        resources.push((
            group.anchor.path.key(),
            names[position].clone(),
            json::value(&mapping),
        ));
    }
    resources.sort_by(|left, right| left.0.cmp(&right.0));
    resources
        .into_iter()
        .map(|(_, name, mapping)| (name, mapping))
        .collect()
}

/// The operation whose path says where a resource's items are kept.
pub(crate) fn home_of<'a>(members: &[Member<'a>]) -> Option<&'a crate::Operation> {
    let first = |verb| members.iter().find(|member| member.verb == verb);
    let own = members.iter().find(|member| member.verb != Verb::List);
    Some(first(Verb::Create).or(own).or(first(Verb::List))?.operation)
}

/// The caller's own account, which nearly every path starts with. It exists without a row.
fn is_tenant(description: &Description, group: &Group<'_>) -> bool {
    if !TENANT_NOUNS.contains(&group.noun().as_str()) || group.anchor.path.arguments().count() != 1
    {
        return false;
    }
    let start = group.anchor.path.key() + "/";
    let below = description
        .operations
        .iter()
        .filter(|operation| operation.path.key().starts_with(&start))
        .count();
    below >= 20 && below * 10 >= description.operations.len() * 8
}

/// Each is its path's last word, with as many of the earlier ones as it takes to differ.
fn names_of(groups: &[Group<'_>]) -> Vec<String> {
    let mut taken = UniqueNames::default();
    taken.take(ID_COUNTERS, "");
    let mut names = Vec::new();
    for group in groups {
        let mut earlier = group.anchor.path.words().rev();
        let mut name = words(earlier.next().unwrap_or("items")).join("-");
        for word in earlier {
            if taken.is_taken(&name) {
                name = format!("{}-{name}", singular(&words(word).join("-")));
            }
        }
        name.truncate(MAX_NAME_LENGTH);
        let name = words(&name).join("-");
        let name = if name.starts_with(|first: char| first.is_ascii_lowercase()) {
            name
        } else {
            words(&format!("items {name}")).join("-")
        };
        names.push(taken.take(&name, "-"));
    }
    names
}

fn mapping_of(description: &Description, group: &Group<'_>) -> ResourceMapping {
    let with = |verb| {
        group
            .members
            .iter()
            .filter(move |member| member.verb == verb)
            .map(|member| member.operation)
    };
    let labels = |verb| {
        let mut labels = Vec::from_iter(with(verb).map(|operation| operation.label()));
        if labels.len() > 1 {
            Some(OneOrMany::Many(labels))
        } else {
            labels.pop().map(OneOrMany::One)
        }
    };
    let mut mapping = ResourceMapping {
        id: group.id.clone(),
        scope: group.scope(),
        list: labels(Verb::List),
        create: labels(Verb::Create),
        read: labels(Verb::Read),
        update: labels(Verb::Update),
        replace: labels(Verb::Replace),
        delete: labels(Verb::Delete),
        ..ResourceMapping::default()
    };

    let fields = group.fields();
    let item = fields
        .shapes
        .first()
        .cloned()
        .unwrap_or(description.view(&Value::Null));
    let answered = |verb| with(verb).find_map(|operation| description.answered(operation, verb));
    let mut writes = [Verb::Create, Verb::Update, Verb::Replace]
        .into_iter()
        .flat_map(with);
    let path_of = |located: shapes::Located| Some(located.path).filter(|path| !path.is_empty());
    mapping.envelope = Envelope {
        body: writes
            .find_map(|operation| description.sent(operation, &item))
            .and_then(path_of),
        item: [Verb::Read, Verb::Create, Verb::Update]
            .into_iter()
            .find_map(answered)
            .and_then(path_of),
        list: answered(Verb::List).and_then(path_of),
    };

    for (position, list) in with(Verb::List).enumerate() {
        let path = description
            .answered(list, Verb::List)
            .map(|list| list.path)
            .unwrap_or_default();
        let paging = infer_paging(description, list, &path);
        let values = query_values(description, list);
        let sort = parameters::infer_sort(list, &values, &fields, group.id.as_deref());
        for (name, filter) in parameters::infer_filters(&values, &paging, &sort, &fields) {
            mapping.filters.entry(name).or_insert(filter);
        }
        mapping.sort.by = mapping.sort.by.or(sort.by);
        mapping.sort.direction = mapping.sort.direction.or(sort.direction);
        if position == 0 {
            mapping.paging = paging;
            mapping.sort.default = sort.default;
        }
    }
    mapping
}
