//! Starting rows for an imported Tool: plausible, linked to one another, and the same each time.

mod plausible;

use std::collections::{BTreeMap, BTreeSet};

use firedrill_behavior::split_mix;
use firedrill_model::{
    Kind, SchemaView,
    api::{Api, ORDER_FIELD},
    field_names::{is_id_name, letters, singular, stamp_of},
    json,
    source::Manifest,
};
use serde_json::{Value, json};

use crate::{
    operations::{fit_embedded, shown},
    table::{ImportedTool, Model},
    values::{Maker, accepts, new_id},
};

const HOUR_MS: i64 = 3_600_000;

pub struct SampleRow {
    pub namespace: String,
    pub row_id: String,
    pub value: Value,
}

struct Sampler<'a> {
    imported: ImportedTool<'a>,
    count: usize,
    now_ms: i64,
    /// By resource. Each with its row id.
    rows: BTreeMap<&'a str, Vec<(String, Value)>>,
    /// By the letters of an item's name, such as `customer`.
    by_noun: BTreeMap<String, &'a str>,
    /// Each resource and field that shows children.
    embedded: BTreeSet<(&'a str, &'a str)>,
}

/// `count` rows for each resource, all made before `now_us`.
pub fn sample_rows(manifest: &Manifest, api: &Api, count: usize, now_us: u64) -> Vec<SampleRow> {
    let Some(imported) = ImportedTool::new(manifest, api) else {
        return Vec::new();
    };
    let names = imported.api.resources.keys().map(String::as_str);
    let parents = api.resources.values().flat_map(|resource| &resource.parent);
    let mut sampler = Sampler {
        imported,
        count,
        now_ms: (now_us / 1000) as i64,
        rows: BTreeMap::new(),
        embedded: parents
            .filter_map(|parent| Some((parent.resource.as_str(), parent.embedded.as_deref()?)))
            .collect(),
        by_noun: names
            .clone()
            .map(|name| (singular(&letters(name)), name))
            .collect(),
    };
    // Every row has its id before any is filled, since rows refer to each other in circles.
    for name in names.clone() {
        sampler.start(name);
    }
    for name in names.clone() {
        sampler.fill(name);
    }
    for name in names {
        sampler.show_in_parents(name);
    }

    let mut all = Vec::new();
    for (name, rows) in sampler.rows {
        let Some(namespace) = manifest.namespace(name) else {
            continue;
        };
        // A description can ask for what no value is.
        let fits = |(_, item): &(String, Value)| {
            namespace.schema.issues(item).is_empty() && json::inexact_integer(item).is_none()
        };
        all.extend(
            rows.into_iter()
                .filter(fits)
                .map(|(row_id, value)| SampleRow {
                    namespace: name.into(),
                    row_id,
                    value,
                }),
        );
    }
    all
}

impl<'a> Sampler<'a> {
    fn maker(&self, model: &Model<'_>, index: usize) -> Maker {
        let age_ms = (self.count - index) as i64 * 7 * HOUR_MS;
        let stream = split_mix(&mut model.salt().wrapping_add(index as u64));
        Maker::new(stream, (self.now_ms - age_ms).max(0))
    }

    /// Makes a resource's rows with only their keys, after its parent's.
    fn start(&mut self, name: &str) {
        let Some(model) = self
            .imported
            .model(name)
            .filter(|_| !self.rows.contains_key(name))
        else {
            return;
        };
        self.rows.insert(model.name, Vec::new());
        if let Some(parent) = &model.resource.parent {
            self.start(&parent.resource);
        }

        let mut row_ids = BTreeSet::new();
        let mut rows = Vec::new();
        for index in 0..self.count {
            let mut maker = self.maker(&model, index);
            let mut item = json!({});
            for (field, value) in self.keys(&model, index, &mut maker) {
                let (name, rest) = field.split_once('.').unwrap_or((&field, ""));
                let mut whole = item.get(name).cloned().unwrap_or_default();
                json::set_at(&mut whole, rest, model.typed(&field, &value));
                let fitted = model
                    .field(name)
                    .and_then(|view| maker.fit_to_store(&whole, &view).ok());
                item[name] = fitted.unwrap_or(whole);
            }
            let row_id =
                model.preferred_row_id(&item, model.resource.id.as_deref().is_some_and(is_id_name));
            if row_ids.insert(row_id.clone()) {
                rows.push((row_id, item));
            }
        }
        self.rows.insert(model.name, rows);
    }

    fn fill(&mut self, name: &str) {
        let Some(model) = self.imported.model(name) else {
            return;
        };
        let shape = model
            .shapes()
            .next()
            .unwrap_or(model.row_view.clone())
            .settled();
        let mut rows = self.rows[name].clone();
        for (index, (_, item)) in rows.iter_mut().enumerate() {
            let mut maker = self.maker(&model, index);
            for name in shape.property_names() {
                let is_made_later = is_id_name(name)
                    || stamp_of(name).is_some()
                    || name == ORDER_FIELD
                    || self.embedded.contains(&(model.name, name));
                let Some(view) = shape
                    .property(name)
                    .filter(|_| item.get(name).is_none() && !is_made_later)
                else {
                    continue;
                };
                let is_free =
                    model.resource.writable.contains(name) || model.resource.writable.is_empty();
                let value = self.reference(name, &view, index).or_else(|| {
                    plausible::value(
                        model.name,
                        name,
                        &view,
                        index,
                        is_free,
                        shape.requires(name),
                        &mut maker,
                    )
                });
                if let Some(Ok(value)) = value.map(|value| maker.fit_to_store(&value, &view)) {
                    item[name] = value;
                }
            }
            model.complete(item, index as u64 + 1, &mut maker, |_| true);
        }
        self.rows.insert(model.name, rows);
    }

    /// The fields that say which item it is, and where it is kept.
    fn keys(&self, model: &Model<'a>, index: usize, maker: &mut Maker) -> Vec<(String, Value)> {
        let resource = model.resource;
        let parent = resource.parent.as_ref();
        let parent_item = parent.and_then(|parent| self.pick(&parent.resource, index));
        let mut keys = Vec::new();
        for field in &resource.scope {
            let link = parent.and_then(|parent| json::at(parent_item?, parent.links.get(field)?));
            // Any other, such as an account, has one value in all rows of all resources.
            let shared = || {
                let view = model.field(field)?;
                let example = view.example().or(view.options().and_then(<[Value]>::first));
                let example = example.filter(|example| accepts(&view, example)).cloned();
                example.or_else(|| new_id(&view, None, 1, 0, &mut 0))
            };
            keys.extend(
                link.cloned()
                    .or_else(shared)
                    .map(|value| (field.clone(), value)),
            );
        }
        if let Some(field) = &resource.id {
            let named = model
                .field(field)
                .and_then(|view| plausible::key(field, &view, index));
            let id = named.or_else(|| model.numbered_id(field, index as u64 + 1, maker));
            keys.extend(id.map(|id| (field.clone(), id)));
        }
        keys
    }

    fn pick(&self, resource: &str, index: usize) -> Option<&Value> {
        let rows = self.rows.get(resource)?;
        Some(&rows[index.checked_rem(rows.len())?].1)
    }

    /// The id of another resource's row, for a field such as `customer_id`, `customer` or `tags`.
    fn reference(&self, name: &str, view: &SchemaView<'_>, index: usize) -> Option<Value> {
        let is_list = view.kind() == Some(Kind::Array);
        let letters = if is_list {
            singular(&letters(name))
        } else {
            letters(name)
        };
        let nouns = ["id", "sid", "gid", "uuid", ""].map(|ending| letters.strip_suffix(ending));
        let other = *nouns.iter().find_map(|noun| self.by_noun.get((*noun)?))?;
        let model = self.imported.model(other)?;
        model.id_of(self.pick(other, index)?).cloned()
    }

    fn show_in_parents(&mut self, name: &str) -> Option<()> {
        let model = self.imported.model(name)?;
        let parent = model.resource.parent.as_ref()?;
        let field = parent.embedded.as_ref()?;
        let parents = self.imported.model(&parent.resource)?;
        let mut maker = Maker::new(0, 0);
        let children = Vec::from_iter(
            self.rows[name]
                .iter()
                .map(|(_, item)| shown(&model, &mut maker, item)),
        );
        for ((_, item), child) in self.rows.get_mut(parents.name)?.iter_mut().zip(children) {
            item[field] = if model.resource.id.is_some() {
                json!([child])
            } else {
                child
            };
            fit_embedded(&parents, &mut maker, item, field);
        }
        Some(())
    }
}
