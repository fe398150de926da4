//! Drops the groups whose own rows would give wrong answers. Refusing their operations is better.

use std::collections::HashMap;

use firedrill_model::{Kind, api::Verb};

use super::{group::Group, groups::MAX_NAMESAKES, home_of, shapes::are_alike};
use crate::description::Step;

/// How a group lies below another's items.
pub(super) struct Nesting {
    /// Its position among the groups.
    pub parent: usize,
    /// The parent's field that has the group's name, and whether it shows the same items.
    pub field: Option<(String, bool)>,
}

pub(super) fn without_doubtful(groups: Vec<Group<'_>>) -> Vec<Group<'_>> {
    // By a schema's name, the groups whose items have it, or are built on it.
    let mut owners: HashMap<String, Vec<usize>> = HashMap::new();
    for (position, group) in groups.iter().enumerate() {
        for name in group.schema_names(true) {
            owners.entry(name).or_default().push(position);
        }
    }

    let mut by_noun: HashMap<String, Vec<usize>> = HashMap::new();
    for (position, group) in groups.iter().enumerate() {
        by_noun.entry(group.noun()).or_default().push(position);
    }

    let nestings = nestings(&groups);
    let is_sound = |position: usize| {
        let group = &groups[position];
        let field = nestings[position]
            .as_ref()
            .and_then(|nesting| nesting.field.as_ref());
        let names = group.schema_names(false);
        let others = names
            .iter()
            .flat_map(|name| &owners[name])
            .filter(|other| **other != position);
        let mut namesakes = by_noun[&group.noun()]
            .iter()
            .take(MAX_NAMESAKES)
            .filter(|other| **other != position);
        match field {
            _ if !can_be_read_back(group) => false,
            Some((_, shows_the_same)) => *shows_the_same,
            None => {
                !others
                    .take(MAX_NAMESAKES)
                    .any(|other| is_view_of(group, &groups[*other]))
                    && !namesakes.any(|other| points_at(group, &groups[*other]))
            }
        }
    };
    let verdicts = Vec::from_iter((0..groups.len()).map(is_sound));
    let kept = groups
        .into_iter()
        .zip(verdicts)
        .filter(|(_, is_sound)| *is_sound);
    kept.map(|(group, _)| group).collect()
}

/// A write that nothing shows probably changes something else.
fn can_be_read_back(group: &Group<'_>) -> bool {
    group.has(Verb::Read)
        || group.has(Verb::List)
        || group.has(Verb::Create) && group.fields().is_described()
}

/// Whether `group`, whose items are like those of `other`, only shows some of those.
fn is_view_of(group: &Group<'_>, other: &Group<'_>) -> bool {
    let has_item_path = |group: &Group<'_>| group.anchor.path.last_argument().is_some();
    if group.id.is_none() || !has_item_path(other) {
        return false;
    }
    let is_nearer_to_root = other.anchor.path.steps.len() < group.anchor.path.steps.len();
    let is_made_elsewhere =
        other.makes_items() || is_nearer_to_root && other.noun() != group.noun();
    !has_item_path(group) || !group.makes_items() && is_made_elsewhere
}

/// Whether `group` is a set of links to the items of `other`, as a contact's tags are.
fn points_at(group: &Group<'_>, other: &Group<'_>) -> bool {
    let depth = |group: &Group<'_>| group.anchor.path.words().count();
    let is_rooted_above = other.has(Verb::Create)
        && other.anchor.path.last_argument().is_some()
        && depth(other) < depth(group);
    group.id.is_some() && is_rooted_above && !group.makes_items() && group.is_alike(other)
}

/// For each group, the nearest one whose items it lies below.
pub(super) fn nestings(groups: &[Group<'_>]) -> Vec<Option<Nesting>> {
    let mut by_key = HashMap::new();
    for (position, group) in groups.iter().enumerate() {
        let at_items = group
            .members
            .iter()
            .filter(|member| group.id.is_none() || member.operation.path.last_argument().is_some());
        by_key.extend(at_items.map(|member| (member.operation.path.key(), position)));
    }

    let nesting_of = |(position, group): (usize, &Group<'_>)| {
        let path = &home_of(&group.members)?.path;
        let mut field = None;
        for count in (1..path.steps.len()).rev() {
            let Some(&parent) = by_key
                .get(&path.key_of_first(count))
                .filter(|parent| **parent != position)
            else {
                continue;
            };
            let named = match &path.steps[count..] {
                [Step::Word(word)] | [Step::Word(word), Step::Parameter(_)] => {
                    field_named(&groups[parent], group, word)
                }
                [Step::Word(outer), Step::Word(inner)] => {
                    let field = format!("{outer}.{inner}");
                    groups[parent].fields().view(&field).map(|_| (field, false))
                }
                _ => None,
            };
            if groups[parent].id.is_some() {
                return Some(Nesting {
                    parent,
                    field: field.or(named),
                });
            }
            // A singleton is no parent, so its field could not be kept in step.
            field = field.or(named.map(|(name, _)| (name, false)));
        }
        None
    };
    groups.iter().enumerate().map(nesting_of).collect()
}

fn field_named(parent: &Group<'_>, child: &Group<'_>, word: &str) -> Option<(String, bool)> {
    let fields = parent.fields();
    let field = fields.alike(word)?;
    let view = fields.view(field)?;
    let shown = match (view.kind()?, &child.id) {
        (Kind::Array, Some(_)) => view.items(),
        (Kind::Object, None) => view,
        _ => return None,
    };
    let shows_the_same = child
        .fields()
        .shapes
        .iter()
        .any(|shape| are_alike(shape, &shown));
    Some((field.into(), shows_the_same))
}
