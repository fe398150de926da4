//! Which field of an item a name in a request means.

use std::collections::HashMap;

use firedrill_model::{
    Kind, SchemaView,
    field_names::{
        ATTRIBUTES, ID_NAMES, KEY_NAMES, first_scalar, is_id_name, letters, singular, words,
    },
};
use serde_json::Value;

use super::shapes::joined;
use crate::description::{Description, Path, Step};

/// As a parameter's whole name, these say nothing of whose it is.
const BARE_NAMES: [&str; 6] = ["name", "slug", "key", "number", "code", "identifier"];

/// The fields of a resource's items, in all the schemas that show them.
pub(crate) struct ItemFields<'a> {
    pub shapes: Vec<SchemaView<'a>>,
    names: Vec<&'a str>,
    by_letters: HashMap<String, Vec<&'a str>>,
}

impl<'a> ItemFields<'a> {
    pub fn of(description: &'a Description, schemas: &'a [Value]) -> Self {
        Self::new(
            schemas
                .iter()
                .map(|schema| description.view(schema))
                .collect(),
        )
    }

    fn new(shapes: Vec<SchemaView<'a>>) -> Self {
        let is_plain = |name: &&str| !name.is_empty() && !name.contains(['.', '[', ']', '(', ')']);
        let names = Vec::from_iter(
            shapes
                .iter()
                .flat_map(SchemaView::property_names)
                .filter(is_plain),
        );
        let mut by_letters: HashMap<String, Vec<&str>> = HashMap::new();
        for name in &names {
            by_letters.entry(letters(name)).or_default().push(name);
        }
        Self {
            shapes,
            names,
            by_letters,
        }
    }

    pub fn is_described(&self) -> bool {
        !self.names.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.names.iter().copied()
    }

    pub fn view(&self, path: &str) -> Option<SchemaView<'a>> {
        self.shapes.iter().find_map(|shape| shape.at(path))
    }

    /// The field that is spelt as `name` is, or else has its letters.
    pub fn alike(&self, name: &str) -> Option<&'a str> {
        let alike = self.by_letters.get(&letters(name))?;
        alike
            .iter()
            .find(|known| **known == name)
            .or(alike.first())
            .copied()
    }

    fn scalar(&self, name: &str) -> Option<&'a str> {
        self.alike(name)
            .filter(|field| self.kind(field).is_none_or(Kind::is_scalar))
    }

    fn attribute(&self, wanted: &str) -> Option<String> {
        let names = self.view(ATTRIBUTES)?.property_names();
        Some(joined(
            ATTRIBUTES,
            names.iter().find(|name| letters(name) == wanted)?,
        ))
    }

    pub fn kind(&self, path: &str) -> Option<Kind> {
        self.view(path)?.kind()
    }

    /// The plain values that a parameter called `name` is compared with: `customer_id` may mean
    /// `customer.id`, and `tag` may mean `tags[].name`. `kind` is the parameter's.
    pub fn compared_with(&self, name: &str, kind: Option<Kind>) -> Option<String> {
        let mut words = words(name);
        let whole = words.concat();
        let ending = singular(&words.pop()?);
        let stem = words.concat();
        let mut spellings = vec![
            (whole.clone(), ""),
            (format!("{whole}s"), ""),
            (singular(&whole), ""),
        ];
        if !stem.is_empty() && (is_id_name(&ending) || BARE_NAMES.contains(&ending.as_str())) {
            spellings.extend([
                (stem.clone(), ending.as_str()),
                (format!("{stem}s"), ending.as_str()),
            ]);
        }
        spellings.extend(ID_NAMES.map(|id| (format!("{whole}{id}"), "")));

        // `author_id` is a surer home for an id than the object beside it.
        spellings.sort_by_key(|(spelling, _)| self.scalar(spelling).is_none());

        spellings.into_iter().find_map(|(spelling, ending)| {
            let mut path = self
                .alike(&spelling)
                .map(String::from)
                .or_else(|| self.attribute(&spelling))?;
            if self.kind(&path) == Some(Kind::Array) {
                path += "[]";
            }
            let view = self.view(&path)?;
            if view.is_marked("writeOnly") {
                return None;
            }
            if view.kind().is_none_or(Kind::is_scalar) {
                return (ending.is_empty() || is_id_name(ending)).then_some(path);
            }
            let ending = if ending.is_empty() && kind == Some(Kind::Integer) {
                "id"
            } else {
                ending
            };
            Some(joined(&path, key_of(&view, ending)?))
        })
    }

    /// The field that a request's field called `name` is written to.
    pub fn written_by(&self, name: &str) -> Option<&'a str> {
        let same = self.alike(name);
        if same.is_some_and(|field| {
            !self
                .view(field)
                .is_some_and(|view| view.is_marked("writeOnly"))
        }) {
            return same;
        }
        let words = words(name);
        let meant = match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["new", ref rest @ ..] if !rest.is_empty() => self.alike(&rest.concat()),
            [ref stem @ .., last] if !stem.is_empty() && is_id_name(&singular(last)) => {
                let plural = if is_id_name(last) { "" } else { "s" };
                self.alike(&format!("{}{plural}", stem.concat()))
            }
            _ => None,
        };
        meant.or(same)
    }

    /// The field that names an item, given its path's parameter and that one's kind.
    pub fn id(&self, noun: &str, parameter: Option<(&str, Option<Kind>)>) -> Option<String> {
        let own_id = || {
            let of_noun = ID_NAMES.map(|id| format!("{noun}{id}"));
            let mut names = ID_NAMES
                .into_iter()
                .chain(of_noun.iter().map(String::as_str));
            names.find_map(|name| self.scalar(name))
        };
        let key = || KEY_NAMES.into_iter().find_map(|name| self.scalar(name));
        let Some((name, kind)) = parameter else {
            return own_id().or_else(key).map(String::from);
        };

        let ending = words(name).pop().unwrap_or_default();
        let names_own_id = letters(name) == format!("{noun}{ending}") && is_id_name(&ending);
        let stem = name
            .rsplit_once(['_', '-'])
            .and_then(|(stem, _)| self.scalar(stem))
            .filter(|_| ending == "key");
        let by_ending = self.scalar(&ending).or(stem);
        if let Some(field) = by_ending
            .filter(|_| names_own_id)
            .or(self.scalar(name))
            .or(by_ending)
        {
            return Some(field.into());
        }
        if is_id_name(&ending) {
            let inside = || {
                self.compared_with(name, kind)
                    .filter(|path| !path.contains("[]"))
            };
            return own_id().map(String::from).or_else(inside);
        }
        // A parameter such as `repo` holds a name, unless the ids are text too.
        let is_numbered = own_id().is_some_and(|id| self.kind(id) == Some(Kind::Integer));
        let found = if is_numbered && kind != Some(Kind::Integer) {
            key().or_else(own_id)
        } else {
            own_id().or_else(key)
        };
        found.map(String::from)
    }

    /// The field that keeps the parameter at `position`, and whether items have it. If they do not,
    /// rows get it, and answers hide it.
    pub fn scope(&self, path: &Path, position: usize, id: Option<&str>) -> (String, bool) {
        let Step::Parameter(argument) = &path.steps[position] else {
            return Default::default();
        };
        let mut name = words(argument);
        let is_bare = is_id_name(argument) || BARE_NAMES.contains(&letters(argument).as_str());
        if is_bare
            && let Some(Step::Word(owner)) =
                position.checked_sub(1).map(|before| &path.steps[before])
        {
            name.splice(..0, words(&singular(owner)));
        }
        let name = name.join("_");
        match self
            .compared_with(&name, None)
            .filter(|field| Some(field.as_str()) != id)
        {
            Some(field) => (field, true),
            None if name.is_empty() || self.alike(&name).is_some() || Some(name.as_str()) == id => {
                (format!("parent_{name}"), false)
            }
            None => (name, false),
        }
    }
}

/// The field by which a parameter that ends in `ending` names an object.
fn key_of<'a>(object: &SchemaView<'a>, ending: &str) -> Option<&'a str> {
    let id = first_scalar(object, &ID_NAMES);
    if !ending.is_empty() {
        return first_scalar(object, &[ending]).or(id.filter(|_| is_id_name(ending)));
    }
    let is_numbered = id.and_then(|id| object.property(id)?.kind()) == Some(Kind::Integer);
    let key = first_scalar(object, &KEY_NAMES);
    if is_numbered { key.or(id) } else { id.or(key) }
}

#[cfg(test)]
mod tests {
    use firedrill_model::Schema;
    use serde_json::json;

    use super::*;

    #[test]
    fn names_find_their_fields() {
        let (text, number) = (json!({"type": "string"}), json!({"type": "integer"}));
        let named = json!({"type": "object", "properties": {"id": number, "login": text}});
        let schema = Schema::from(json!({"properties": {
            "id": number, "number": number, "name": text, "friendly_name": text, "owner": named,
            "labels": {"type": "array", "items": named}, "shop_id": text,
        }}));
        let fields = ItemFields::new(vec![schema.view()]);
        for (name, field) in [
            ("FriendlyName", Some("friendly_name")),
            ("owner_id", Some("owner.id")),
            ("owner", Some("owner.login")),
            ("label", Some("labels[].login")),
            ("shop", Some("shop_id")),
            ("ids", Some("id")),
            ("colour", None),
        ] {
            assert_eq!(fields.compared_with(name, None).as_deref(), field, "{name}");
        }
        assert_eq!(fields.written_by("label_ids"), Some("labels"));
        let id = |parameter| {
            fields
                .id("issue", Some((parameter, Some(Kind::String))))
                .unwrap()
        };
        assert_eq!(
            ["issueId", "issue_number", "issue"].map(id),
            ["id", "number", "name"]
        );
    }
}
