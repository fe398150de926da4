//! Keeps items and their parents in step.

use firedrill_model::{api::Parent, json};
use serde_json::{Value, json};

use super::{
    answer::shown,
    changes::Changes,
    items::{Change, announce, insert, remove},
};
use crate::{
    problem::Result,
    table::{Conditions, MAX_ROWS, Model, Row, Table},
    values::Maker,
};

fn child_tables<'a>(parents: &Table<'a>) -> impl Iterator<Item = (Table<'a>, &'a Parent)> {
    let resources = parents.model.imported.api.resources.iter();
    resources.filter_map(|(name, resource)| {
        let parent = resource
            .parent
            .as_ref()
            .filter(|parent| parent.resource == parents.model.name)?;
        Some((parents.other(name)?, parent))
    })
}

/// What the children of `item` have in their fields.
fn links_to(children: &Table<'_>, parent: &Parent, item: &Value) -> Option<Conditions> {
    let link = |(own, parents): (&String, &String)| {
        Some((
            own.clone(),
            children.model.typed(own, json::at(item, parents)?),
        ))
    };
    parent.links.iter().map(link).collect()
}

/// More than one query gives are also more than one call may change.
fn children_of(children: &Table<'_>, parent: &Parent, item: &Value) -> Result<Vec<Row>> {
    let Some(links) = links_to(children, parent, item) else {
        return Ok(Vec::new());
    };
    Ok(children
        .query(&json!({"where": links, "limit": MAX_ROWS}))?
        .rows)
}

pub(super) fn remove_children(parents: &Table<'_>, maker: &mut Maker, item: &Value) -> Result<()> {
    for (children, parent) in child_tables(parents) {
        for child in children_of(&children, parent, item)? {
            remove(&children, maker, &child)?;
        }
    }
    Ok(())
}

/// After an item that was `old` has got another id.
pub(super) fn follow_parent(parents: &Table<'_>, old: &Value, item: &Value) -> Result<()> {
    for (children, parent) in child_tables(parents) {
        let links = links_to(&children, parent, item).unwrap_or_default();
        for mut child in children_of(&children, parent, old)? {
            let before = child.value.clone();
            for (field, value) in &links {
                json::set_at(&mut child.value, field, value.clone());
            }
            if child.value != before {
                children.put(&child)?;
                follow_parent(&children, &before, &child.value)?;
            }
        }
    }
    Ok(())
}

/// Where `changes` wrote a field that shows children, those become the item's children.
pub(super) fn take_embedded(
    parents: &Table<'_>,
    maker: &mut Maker,
    item: &mut Value,
    changes: &Changes,
) -> Result<()> {
    for (children, parent) in child_tables(parents) {
        let Some(field) = parent
            .embedded
            .as_ref()
            .filter(|field| changes.contains_key(*field))
        else {
            continue;
        };
        let links = links_to(&children, parent, item).unwrap_or_default();
        let mut earlier = children_of(&children, parent, item)?;
        let mut taken = Vec::new();
        for sent in json::one_or_many(&changes[field])
            .iter()
            .filter(|sent| sent.is_object())
        {
            taken.push(take_child(&children, maker, sent, &links, &mut earlier)?);
        }
        for row in &earlier {
            remove(&children, maker, row)?;
        }
        if children.model.resource.id.is_some() {
            item[field] = taken.into();
        } else if let Some(only) = taken.pop() {
            item[field] = only;
        }
        fit_embedded(&parents.model, maker, item, field);
    }
    Ok(())
}

/// A parent may show its children more briefly than their own paths do.
pub(crate) fn fit_embedded(parents: &Model<'_>, maker: &mut Maker, item: &mut Value, field: &str) {
    if let (Some(view), Some(shown)) = (parents.field(field), item.get_mut(field)) {
        *shown = maker.fit_to_answer(shown, &view);
    }
}

/// Stores one child, in place of the `earlier` one with its id. Gives it as its parent shows it.
fn take_child(
    children: &Table<'_>,
    maker: &mut Maker,
    sent: &Value,
    links: &Conditions,
    earlier: &mut Vec<Row>,
) -> Result<Value> {
    let model = &children.model;
    let same = earlier
        .iter()
        .position(|row| model.id_of(&row.value) == model.id_of(sent));
    let old = same.map(|position| earlier.swap_remove(position));

    let mut value = old.as_ref().map_or(json!({}), |old| old.value.clone());
    for (name, field) in sent.as_object().into_iter().flatten() {
        if let Some(Ok(fitted)) = model
            .field(name)
            .map(|view| maker.fit_to_store(field, &view))
        {
            value[name] = fitted;
        }
    }
    for (field, link) in links {
        json::set_at(&mut value, field, link.clone());
    }

    let (row, change) = match old {
        Some(old) if old.value == value => return Ok(shown(model, maker, &value)),
        Some(old) => (Row { value, ..old }, Change::Updated),
        None => (insert(children, maker, value)?, Change::Created),
    };
    children.put(&row)?;
    announce(children, maker, &row.value, change)?;
    Ok(shown(model, maker, &row.value))
}

/// Where the parent has a field that shows `item`, that follows the `change`.
pub(super) fn show_in_parent(
    children: &Table<'_>,
    maker: &mut Maker,
    item: &Value,
    change: Change,
) -> Result<()> {
    let model = &children.model;
    let Some(parent) = &model.resource.parent else {
        return Ok(());
    };
    let (Some(field), Some(parents)) = (&parent.embedded, children.other(&parent.resource)) else {
        return Ok(());
    };
    let mut links = Conditions::new();
    for (own, other) in &parent.links {
        let value = json::at(item, own).unwrap_or(&Value::Null);
        links.insert(other.clone(), parents.model.typed(other, value));
    }
    let Some(mut row) = parents.find(None, &links)? else {
        return Ok(());
    };

    let old = row.value.clone();
    let now = (!matches!(change, Change::Deleted)).then(|| shown(model, maker, item));
    if model.resource.id.is_some() {
        let mut items = old[field].as_array().cloned().unwrap_or_default();
        let position = items
            .iter()
            .position(|other| model.id_of(other) == model.id_of(item));
        let place = position.map_or(items.len()..items.len(), |at| at..at + 1);
        items.splice(place, now);
        row.value[field] = items.into();
    } else if let Some(now) = now {
        row.value[field] = now;
    } else {
        json::remove_at(&mut row.value, field);
    }
    fit_embedded(&parents.model, maker, &mut row.value, field);
    parents.model.touch(&mut row.value, &old, maker);
    parents.put(&row)?;
    announce(&parents, maker, &row.value, Change::Updated)
}
