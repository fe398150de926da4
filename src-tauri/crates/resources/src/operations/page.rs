//! What a page says of itself, in its fields and headers.

use firedrill_model::{
    api::Place,
    json,
    source::{PageFact, Paging},
};
use serde_json::Value;
use url::form_urlencoded::Serializer;

use super::{call::Call, new_item::fill_path};
use crate::table::Row;

pub(super) struct Page {
    pub rows: Vec<Row>,
    /// In the direction that was asked for.
    pub has_more: bool,
    /// The cursor of the page after this one.
    pub next: Option<String>,
    pub total: Option<u64>,
    pub size: u64,
    pub offset: u64,
    /// Whether `offset` is known. After an item's id, it is not.
    pub is_counted: bool,
}

/// What a page hands out for finding another.
pub(super) struct Cursor {
    /// How many items came before, when it was handed out.
    pub offset: u64,
    /// A query's own cursor. It holds its place when earlier rows come or go.
    pub after: Option<String>,
}

impl Cursor {
    pub fn read(text: &str) -> Option<Self> {
        let (offset, after) = text.strip_prefix('c')?.split_once('.')?;
        Some(Self {
            offset: offset.parse().ok()?,
            after: (!after.is_empty()).then(|| after.into()),
        })
    }

    fn text(offset: u64, after: &str) -> Value {
        format!("c{offset}.{after}").into()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Neighbour {
    First,
    Previous,
    Same,
    Next,
    Last,
}

impl Page {
    pub fn tell(&self, call: &mut Call<'_>, paging: &Paging, answer: &mut Value) {
        for (path, fact) in &paging.answer {
            let value = self.fact(call, paging, *fact).unwrap_or_default();
            json::set_at(answer, path, value);
        }
        for path in paging.answer.keys() {
            clear_empty_owners(answer, path);
        }

        for (name, fact) in &paging.headers {
            if let Some(value) = self.fact(call, paging, *fact) {
                call.meta
                    .headers
                    .insert(name.clone(), json::plain_text(&value));
            }
        }
        let link = if paging.link {
            self.link_header(call, paging)
        } else {
            String::new()
        };
        if !link.is_empty() {
            call.meta.headers.insert("Link".into(), link);
        }
    }

    fn link_header(&self, call: &Call<'_>, paging: &Paging) -> String {
        let (has_earlier, has_later) = (self.offset > 0, self.next.is_some());
        let mut links = Vec::new();
        for (relation, neighbour, exists) in [
            ("prev", Neighbour::Previous, has_earlier),
            ("next", Neighbour::Next, has_later),
            ("last", Neighbour::Last, has_later),
            ("first", Neighbour::First, has_earlier),
        ] {
            if exists && let Some(url) = self.url(call, paging, neighbour) {
                links.push(format!("<{url}>; rel=\"{relation}\""));
            }
        }
        links.join(", ")
    }

    fn number_at(&self, paging: &Paging, offset: u64) -> u64 {
        paging.first_page.unwrap_or(1) + offset / self.size.max(1)
    }

    fn fact(&self, call: &Call<'_>, paging: &Paging, fact: PageFact) -> Option<Value> {
        let api = call.table.model.imported.api;
        let url = |neighbour| Some(self.url(call, paging, neighbour)?.into());
        let uri = |neighbour| {
            let path = self.path(call, paging, neighbour)?;
            Some(format!("{}{path}", api.base_path).into())
        };
        let id_of = |row: Option<&Row>| call.table.model.id_of(&row?.value).cloned();
        let count = self.rows.len() as u64;
        let number = self.number_at(paging, self.offset);
        match fact {
            PageFact::NextCursor => Some(Cursor::text(self.offset + count, self.next.as_ref()?)),
            PageFact::NextPage => self.next.as_ref().map(|_| (number + 1).into()),
            PageFact::NextOffset => self.next.as_ref().map(|_| (self.offset + count).into()),
            PageFact::NextUrl => url(Neighbour::Next),
            PageFact::NextUri => uri(Neighbour::Next),
            PageFact::NextPath => self.path(call, paging, Neighbour::Next).map(Value::from),
            PageFact::PreviousPage => {
                (self.offset >= self.size.max(1)).then(|| (number - 1).into())
            }
            PageFact::PreviousUrl => url(Neighbour::Previous),
            PageFact::PreviousUri => uri(Neighbour::Previous),
            PageFact::FirstUrl => url(Neighbour::First),
            PageFact::FirstUri => uri(Neighbour::First),
            PageFact::Url => url(Neighbour::Same),
            PageFact::Uri => uri(Neighbour::Same),
            PageFact::HasMore => Some(self.has_more.into()),
            PageFact::HasPrevious => Some((self.offset > 0 || !self.is_counted).into()),
            PageFact::IsFirst => Some((self.offset == 0 && self.is_counted).into()),
            PageFact::IsEmpty => Some(self.rows.is_empty().into()),
            PageFact::IsLast => Some((!self.has_more).into()),
            PageFact::Total => self.total.map(Value::from),
            PageFact::TotalPages => Some(self.total?.div_ceil(self.size.max(1)).into()),
            PageFact::Count => Some(count.into()),
            PageFact::Page => self.is_counted.then(|| number.into()),
            PageFact::Size => Some(self.size.into()),
            PageFact::Offset => self.is_counted.then(|| self.offset.into()),
            PageFact::LastIndex => Some((self.offset + count).saturating_sub(1).into()),
            PageFact::FirstId => id_of(self.rows.first()),
            PageFact::LastId => id_of(self.rows.last()),
        }
    }

    fn url(&self, call: &Call<'_>, paging: &Paging, neighbour: Neighbour) -> Option<String> {
        let api = call.table.model.imported.api;
        let path = self.path(call, paging, neighbour)?;
        Some(format!("{}{}{path}", api.origin, api.base_path))
    }

    /// With its query, and without the base path. `None` if there is no such page, or no way to it.
    fn path(&self, call: &Call<'_>, paging: &Paging, neighbour: Neighbour) -> Option<String> {
        let mut arguments = call.arguments.clone();
        if neighbour != Neighbour::Same {
            for name in paging
                .parameters()
                .filter(|name| paging.size.as_ref() != Some(name))
            {
                json::remove_at(&mut arguments, name);
            }
            for (name, value) in self.place_of(call, paging, neighbour)? {
                json::set_at(&mut arguments, &name, value);
            }
        }

        let mut query = Serializer::new(String::new());
        for parameter in &call.endpoint.parameters {
            if parameter.place == Place::Query
                && let Some(value) = arguments.get(&parameter.argument)
            {
                add_pairs(&mut query, &parameter.name, value, parameter.separator);
            }
        }
        let (path, query) = (
            fill_path(&call.endpoint.path, call.arguments)?,
            query.finish(),
        );
        Some(if query.is_empty() {
            path
        } else {
            format!("{path}?{query}")
        })
    }

    /// The arguments that lead to another page.
    fn place_of(
        &self,
        call: &Call<'_>,
        paging: &Paging,
        neighbour: Neighbour,
    ) -> Option<Vec<(String, Value)>> {
        let mut place = Vec::new();
        let offset = match neighbour {
            Neighbour::First | Neighbour::Same => return Some(place),
            Neighbour::Previous if self.offset == 0 => return None,
            Neighbour::Previous => self.offset.saturating_sub(self.size),
            Neighbour::Last => self.total?.saturating_sub(1) / self.size.max(1) * self.size,
            Neighbour::Next => {
                let cursor = self.fact(call, paging, PageFact::NextCursor)?;
                if let Some(name) = &paging.cursor {
                    place.push((name.clone(), cursor));
                } else if let Some(name) = &paging.after {
                    let last = call.table.model.id_of(&self.rows.last()?.value)?;
                    place.push((name.clone(), last.clone()));
                }
                self.offset + self.rows.len() as u64
            }
        };
        if let Some(name) = paging.page.as_ref().filter(|_| self.is_counted) {
            place.push((name.clone(), self.number_at(paging, offset).into()));
        } else if let Some(name) = paging.offset.as_ref().filter(|_| place.is_empty()) {
            place.push((name.clone(), offset.into()));
        } else if let Some(name) = paging.cursor.as_ref().filter(|_| place.is_empty()) {
            place.push((name.clone(), Cursor::text(offset, "")));
        }
        (!place.is_empty()).then_some(place)
    }
}

fn add_pairs(
    query: &mut Serializer<'_, String>,
    name: &str,
    value: &Value,
    separator: Option<char>,
) {
    match (value, separator) {
        (Value::Null, _) => {}
        (Value::Object(fields), _) => {
            for (key, value) in fields {
                add_pairs(query, &format!("{name}[{key}]"), value, None);
            }
        }
        (Value::Array(items), Some(separator)) => {
            let texts = Vec::from_iter(items.iter().map(json::plain_text));
            query.append_pair(name, &texts.join(&separator.to_string()));
        }
        _ => {
            for item in json::one_or_many(value) {
                query.append_pair(name, &json::plain_text(item));
            }
        }
    }
}

/// On the last page, clients look for a null `next`, and not for one whose fields are all null.
fn clear_empty_owners(answer: &mut Value, mut path: &str) {
    while let Some((owner, _)) = path.rsplit_once('.') {
        let is_next = owner
            .rsplit('.')
            .next()
            .is_some_and(|name| name.starts_with("next") || name.starts_with("prev"));
        if is_next
            && let Some(value) = json::at_mut(answer, owner)
            && value
                .as_object()
                .is_some_and(|fields| fields.values().all(Value::is_null))
        {
            *value = Value::Null;
        }
        path = owner;
    }
}
