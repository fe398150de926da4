//! Gives a value the shape that a schema asks for. A request and its answer seldom have the same:
//! one names a customer by id, and the other shows an object.

use firedrill_model::{
    Kind, SchemaView,
    field_names::{ID_NAMES, KEY_NAMES, first_scalar, is_id_name},
    json,
};
use serde_json::{Map, Value};

use super::{
    maker::Maker,
    scalars::{accepts, as_kind_of},
    times::{instant_ms, is_time, time_value},
};

/// Choices within choices, and conversions, can go round in a circle.
const MAX_DETOURS: usize = 8;

/// The place in a value that no conversion could fit, innermost name first.
#[derive(Debug, Default)]
pub(crate) struct Misfit(Vec<String>);

impl Misfit {
    pub fn path_under(&self, field: &str) -> String {
        let mut path = field.to_owned();
        for name in self.0.iter().rev() {
            path.extend([".", name]);
        }
        path
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// Nothing that the schema names may be lost.
    Store,
    /// A field that is write-only, or that does not fit, is left out.
    Answer,
}

struct Fitter<'a> {
    maker: &'a mut Maker,
    purpose: Purpose,
    is_in_list: bool,
}

impl Maker {
    pub fn fit_to_store(&mut self, value: &Value, view: &SchemaView<'_>) -> Result<Value, Misfit> {
        let mut fitter = Fitter {
            maker: self,
            purpose: Purpose::Store,
            is_in_list: false,
        };
        fitter.fit(value, view, 0)
    }

    pub fn fit_to_answer(&mut self, value: &Value, view: &SchemaView<'_>) -> Value {
        let mut fitter = Fitter {
            maker: self,
            purpose: Purpose::Answer,
            is_in_list: false,
        };
        match fitter.fit(value, view, 0) {
            Ok(fitted) => fitted,
            Err(_) => self.required("", view, None),
        }
    }
}

/// With each choice made that suits `value` best.
pub(crate) fn best_branch<'a>(view: &SchemaView<'a>, value: &Value) -> SchemaView<'a> {
    let mut best = view.clone();
    for _ in 0..MAX_DETOURS {
        let branches = best.branches().into_iter();
        match branches.min_by_key(|branch| -likeness(branch, value)) {
            Some(branch) => best = branch,
            None => break,
        }
    }
    best
}

fn likeness(view: &SchemaView<'_>, value: &Value) -> i64 {
    const WRONG_KIND: i64 = -1_000_000;
    const WRONG_VALUE: i64 = -1000;
    if !Kind::of(value).is_some_and(|kind| view.allows(kind)) {
        return WRONG_KIND;
    }
    match value {
        Value::Object(fields) => {
            let mut score = 0;
            for (name, field) in fields {
                score += match view.property(name) {
                    Some(declared)
                        if declared.options().is_some() && !accepts(&declared, field) =>
                    {
                        WRONG_VALUE
                    }
                    Some(_) => 100,
                    None => 0,
                };
            }
            score
        }
        Value::Array(items) => match items.first().and_then(Kind::of) {
            Some(kind) if !view.items().allows(kind) => WRONG_VALUE,
            _ => 0,
        },
        _ if accepts(view, value) => 0,
        _ => WRONG_VALUE,
    }
}

impl Fitter<'_> {
    fn fit(
        &mut self,
        value: &Value,
        view: &SchemaView<'_>,
        detours: usize,
    ) -> Result<Value, Misfit> {
        let Some(kind) = Kind::of(value) else {
            return view
                .allows_null()
                .then_some(Value::Null)
                .ok_or_else(Misfit::default);
        };
        let chosen;
        let mut view = view;
        if view.has_choice() {
            chosen = best_branch(view, value);
            view = &chosen;
        }

        match value {
            Value::Object(fields) if view.allows(kind) => self.fit_object(fields, view),
            Value::Array(items) if accepts(view, value) => {
                let item_view = view.items();
                let was_in_list = std::mem::replace(&mut self.is_in_list, true);
                let fitted = items
                    .iter()
                    .map(|item| self.fit(item, &item_view, 0))
                    .collect();
                self.is_in_list = was_in_list;
                fitted
            }
            _ if accepts(view, value) => Ok(value.clone()),
            _ => match converted(value, view) {
                Some(other) if detours < MAX_DETOURS && other != *value => {
                    self.fit(&other, view, detours + 1)
                }
                _ => Err(Misfit::default()),
            },
        }
    }

    fn fit_object(
        &mut self,
        fields: &Map<String, Value>,
        view: &SchemaView<'_>,
    ) -> Result<Value, Misfit> {
        let mut fitted = Map::with_capacity(fields.len());
        let mut others = None;
        for (name, value) in fields {
            let declared = view.property(name);
            let field_view = match &declared {
                Some(declared) => Some(declared),
                None => others
                    .get_or_insert_with(|| view.other_properties())
                    .as_ref(),
            };
            let Some(field_view) = field_view else {
                continue;
            };
            if self.purpose == Purpose::Answer && field_view.is_marked("writeOnly") {
                continue;
            }
            match self.fit(value, field_view, 0) {
                Ok(value) => {
                    fitted.insert(name.clone(), value);
                }
                Err(_) if value.is_null() || self.purpose == Purpose::Answer => {}
                Err(_) if field_view.is_marked("readOnly") => {}
                Err(mut misfit) => {
                    misfit.0.push(name.clone());
                    return Err(misfit);
                }
            }
        }
        if self.purpose == Purpose::Store {
            self.add_servers_fields(&mut fitted, view);
        }
        self.maker.add_required(&mut fitted, view, view.example());
        Ok(fitted.into())
    }

    /// To an object inside an item: its defaults, and in a list, an id of its own.
    fn add_servers_fields(&mut self, fields: &mut Map<String, Value>, view: &SchemaView<'_>) {
        for name in view.property_names() {
            let Some(field) = view.property(name).filter(|_| !fields.contains_key(name)) else {
                continue;
            };
            let is_own_id = self.is_in_list
                && is_id_name(name)
                && (view.requires(name) || field.is_marked("readOnly"));
            let default = field.keyword("default").filter(|default| {
                Kind::of(default).is_some_and(Kind::is_scalar) && accepts(&field, default)
            });
            let value = if is_own_id {
                self.maker.drawn_id(&field)
            } else {
                default.cloned()
            };
            fields.extend(value.map(|value| (name.to_owned(), value)));
        }
    }
}

/// The same thing, said in the way of `view`.
fn converted(value: &Value, view: &SchemaView<'_>) -> Option<Value> {
    match (value, view.kind()?) {
        (Value::Array(_), Kind::Array) => None,
        (_, Kind::Array) => Some(Value::Array(vec![value.clone()])),
        (Value::Array(items), _) => match &items[..] {
            [only] => Some(only.clone()),
            _ => None,
        },
        (Value::Object(fields), _) => {
            let is_content = matches!(view.format(), "binary" | "byte");
            let file_field = if is_content { "base64" } else { "filename" };
            let mut names = ID_NAMES.iter().chain(&KEY_NAMES).chain([&file_field]);
            names.find_map(|name| fields.get(*name)).cloned()
        }
        (_, Kind::Object) => {
            let name = reference_field(value, view)?;
            Some(Map::from_iter([(name.to_owned(), value.clone())]).into())
        }
        _ => converted_scalar(value, view),
    }
}

/// The field of an object that a plain value names it by.
fn reference_field<'a>(value: &Value, view: &SchemaView<'a>) -> Option<&'a str> {
    let fits = |name: &&str| {
        let field = view.property(name);
        field.is_some_and(|field| accepts(&field, &as_kind_of(&field, value)))
    };
    let names = ID_NAMES
        .iter()
        .chain(&KEY_NAMES)
        .chain(&["ref", "sha", "text", "value"]);
    names
        .filter_map(|name| first_scalar(view, &[name]))
        .find(fits)
}

fn converted_scalar(value: &Value, view: &SchemaView<'_>) -> Option<Value> {
    if let Some(options) = view.options() {
        let text = json::plain_text(value);
        let is_same = |option: &&Value| json::plain_text(option).eq_ignore_ascii_case(&text);
        return options.iter().find(is_same).cloned();
    }
    if is_time("", view) {
        return Some(time_value("", view, instant_ms(value)?));
    }
    Some(as_kind_of(view, value))
}

#[cfg(test)]
mod tests {
    use firedrill_model::Schema;
    use serde_json::json;

    use super::*;

    fn schema() -> Schema {
        Schema::from(json!({
            "type": "object",
            "required": ["kind"],
            "properties": {
                "kind": {"const": "order"},
                "to": {"type": "array", "items": {"type": "string"}},
                "owner": {"type": "object", "properties": {"id": {"type": "integer"}, "login": {"type": "string"}}},
                "size": {"enum": ["S", "L"]},
                "card": {"type": "object", "properties": {"last4": {}, "number": {"writeOnly": true}}},
            },
        }))
    }

    #[test]
    fn a_value_is_converted_completed_and_cut_to_its_schema() {
        let schema = schema();
        let mut maker = Maker::new(1, 0);
        let card = json!({"last4": "4242", "number": "4242424242"});
        let sent = json!({"to": "a", "owner": "ada", "size": "l", "card": card, "more": 1});
        let stored = maker.fit_to_store(&sent, &schema.view()).unwrap();
        assert_eq!(
            stored,
            json!({"to": ["a"], "owner": {"login": "ada"}, "size": "L", "card": card, "kind": "order"})
        );
        let shown = maker.fit_to_answer(&stored, &schema.view());
        assert_eq!(shown["card"], json!({"last4": "4242"}));
        let by_id = maker.fit_to_store(&json!({"owner": "7"}), &schema.view());
        assert_eq!(by_id.unwrap()["owner"], json!({"id": 7}));
    }

    #[test]
    fn what_cannot_be_read_back_is_named() {
        let sent = json!({"owner": {"id": "seven"}});
        let misfit = Maker::new(1, 0).fit_to_store(&sent, &schema().view());
        assert_eq!(misfit.unwrap_err().path_under("order"), "order.owner.id");
    }
}
