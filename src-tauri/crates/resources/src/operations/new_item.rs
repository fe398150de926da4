//! The fields that a server adds to an item.

use std::collections::HashSet;

use firedrill_model::{
    Kind, SchemaView,
    field_names::{ATTRIBUTES, Stamp, is_id_name, letters, stamp_of},
    json,
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::{
    table::Model,
    values::{Maker, accepts, as_kind_of, best_branch, new_id},
};

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const VERSION_NAMES: [&str; 2] = ["version", "revision"];
const ETAG: &str = "etag";

/// `template` has names in braces. `None` if one has no value.
pub(crate) fn fill_path(template: &str, values: &Value) -> Option<String> {
    let mut pieces = template.split('{');
    let mut path = pieces.next()?.to_owned();
    for piece in pieces {
        let (name, text) = piece.split_once('}')?;
        let value = json::plain_text(json::at(values, name)?);
        path.extend(utf8_percent_encode(&value, ESCAPED_IN_PATH));
        path += text;
    }
    Some(path)
}

/// The item's own, or else a hash of it.
pub(super) fn etag_of(item: &Value) -> String {
    match &item[ETAG] {
        Value::String(tag) => tag.trim_matches('"').into(),
        _ => hash_of(item),
    }
}

fn hash_of(item: &Value) -> String {
    let hash = json::sha256(json::canonical_text(item.clone()));
    hash[hash.len() - 16..].into()
}

impl Model<'_> {
    /// The `number`th value of a field that tells items apart.
    pub fn numbered_id(&self, field: &str, number: u64, maker: &mut Maker) -> Option<Value> {
        let text = json!({"type": "string"});
        let view = self.field(field).unwrap_or(self.imported.view(&text));
        let example = self.resource.example.get(field);
        let id = new_id(&view, example, number, self.salt(), &mut maker.stream)?;
        let parameter = self
            .resource
            .id_parameter
            .as_ref()
            .filter(|_| self.resource.id.as_deref() == Some(field));
        let Some(parameter) = parameter.map(|schema| self.imported.view(schema)) else {
            return Some(id);
        };
        if accepts(&parameter, &as_kind_of(&parameter, &id)) {
            return Some(id);
        }
        let for_path = new_id(&parameter, None, number, self.salt(), &mut maker.stream);
        for_path
            .map(|id| as_kind_of(&view, &id))
            .filter(|id| accepts(&view, id))
            .or(Some(id))
    }

    pub fn url_of(&self, item: &Value) -> Option<String> {
        let api = self.imported.api;
        let path = fill_path(self.resource.location.as_deref()?, item)?;
        Some(
            [&api.origin, &api.base_path, &path]
                .map(String::as_str)
                .concat(),
        )
    }

    /// Adds the fields that the `number`th item lacks, of those that `is_wanted`.
    pub fn complete(
        &self,
        item: &mut Value,
        number: u64,
        maker: &mut Maker,
        is_wanted: impl Fn(&str) -> bool,
    ) {
        self.add_defaults(item, maker, &is_wanted);
        self.stamp_attributes(item, maker, |name| {
            is_wanted(name) && stamp_of(name).is_some()
        });
        let mut left_out = HashSet::new();
        for shape in self.shapes() {
            let shape = best_branch(&shape, item);
            for name in shape.property_names() {
                if item.get(name).is_some() || left_out.contains(name) || !is_wanted(name) {
                    continue;
                }
                let Some(view) = shape
                    .property(name)
                    .filter(|view| !view.is_marked("writeOnly"))
                else {
                    continue;
                };
                let is_writable = self.resource.writable.contains(name);
                let example = self.resource.example.get(name);
                let value = if let Some(own) = self.own_value(name, &view, item, number, maker) {
                    Some(own)
                } else if is_writable {
                    maker.unsent(name, &view, shape.requires(name))
                } else if shape.requires(name) {
                    Some(maker.required(name, &view, example))
                } else {
                    maker.optional(name, &view, example)
                };
                if let Some(value) = value {
                    item[name] = value;
                } else {
                    left_out.insert(name);
                }
            }
        }
    }

    pub fn add_defaults(
        &self,
        item: &mut Value,
        maker: &mut Maker,
        is_wanted: impl Fn(&str) -> bool,
    ) {
        for (field, default) in &self.resource.defaults {
            if json::at(item, field).is_none() && is_wanted(field) {
                let fitted = self
                    .field(field)
                    .and_then(|view| maker.fit_to_store(default, &view).ok());
                json::set_at(item, field, fitted.unwrap_or(default.clone()));
            }
        }
    }

    /// JSON:API keeps an item's own fields in `attributes`.
    fn stamp_attributes(&self, item: &mut Value, maker: &Maker, is_wanted: impl Fn(&str) -> bool) {
        let (Some(Value::Object(fields)), Some(view)) =
            (item.get_mut(ATTRIBUTES), self.field(ATTRIBUTES))
        else {
            return;
        };
        for name in view
            .property_names()
            .into_iter()
            .filter(|name| is_wanted(name))
        {
            let now = view
                .property(name)
                .and_then(|field| maker.noted(name, &field));
            fields.extend(now.map(|now| (name.to_owned(), now)));
        }
    }

    /// For the fields that say which item this is.
    fn own_value(
        &self,
        name: &str,
        view: &SchemaView<'_>,
        item: &Value,
        number: u64,
        maker: &mut Maker,
    ) -> Option<Value> {
        let is_writable = || self.resource.writable.contains(name);
        let example = view.example().or(self.resource.example.get(name));
        let example = example.and_then(Value::as_str).unwrap_or_default();
        let api = self.imported.api;
        let value = match letters(name).as_str() {
            _ if is_id_name(name) => self.numbered_id(name, number, maker)?,
            "nodeid" if !is_writable() => self.numbered_id(name, number, maker)?,
            ETAG => hash_of(item).into(),
            "uri" | "self" | "href" | "selflink" if !is_writable() => {
                let url = self.url_of(item)?;
                let is_whole =
                    view.format() == "uri" || example.starts_with("http") || name != "uri";
                url[if is_whole { 0 } else { api.origin.len() }..].into()
            }
            "url"
                if !is_writable()
                    && (example.starts_with(&api.origin)
                        || example.is_empty() && view.format() == "uri") =>
            {
                self.url_of(item)?.into()
            }
            "links" if !is_writable() && view.kind() == Some(Kind::Object) => {
                let url = self.url_of(item)?;
                let links = if name == "_links" {
                    json!({"self": {"href": url}})
                } else {
                    json!({"self": url})
                };
                maker
                    .fit_to_store(&links, view)
                    .ok()
                    .filter(|links| links.get("self").is_some())?
            }
            name if VERSION_NAMES.contains(&name) && view.kind() == Some(Kind::Integer) => json!(1),
            _ => return None,
        };
        accepts(view, &value).then_some(value)
    }

    /// Notes that `item` has changed since it was `old`.
    pub fn touch(&self, item: &mut Value, old: &Value, maker: &Maker) {
        for name in self.row_view.property_names() {
            if stamp_of(name) == Some(Stamp::Updated)
                && let Some(now) = self.field(name).and_then(|view| maker.noted(name, &view))
            {
                item[name] = now;
            } else if VERSION_NAMES.contains(&name)
                && item.get(name) == old.get(name)
                && let Some(version) = old[name].as_u64()
            {
                item[name] = (version + 1).into();
            }
        }
        self.stamp_attributes(item, maker, |name| stamp_of(name) == Some(Stamp::Updated));
        if let (Some(old_url), Some(url)) = (self.url_of(old), self.url_of(item))
            && old_url != url
        {
            for link in self
                .resource
                .own_links(item)
                .into_iter()
                .filter(|link| **link == old_url)
            {
                link.clone_from(&url);
            }
        }
        if item.get(ETAG).is_some_and(Value::is_string) {
            item[ETAG] = hash_of(item).into();
        }
    }
}
