//! Values that look like a small company's, going by a field's name and schema.

use firedrill_behavior::split_mix;
use firedrill_model::{
    Kind, SchemaView,
    field_names::{ATTRIBUTES, is_id_name, letters, singular, words},
    json,
};
use serde_json::{Map, Value, json};

use crate::values::{DAY_MS, Maker, accepts, is_state_name, is_time, time_value};

const FIRST_NAMES: [&str; 11] = [
    "Maya", "Tomas", "Priya", "Jonas", "Amara", "Luis", "Hana", "Omar", "Ingrid", "Kofi", "Elena",
];
const LAST_NAMES: [&str; 7] = ["Chen", "Novak", "Raman", "Berg", "Okafor", "Ortega", "Sato"];
const QUALITIES: [&str; 11] = [
    "Cedar", "Harbor", "Summit", "Amber", "Meadow", "Copper", "Willow", "Granite", "Coral",
    "Juniper", "Slate",
];
const CITIES: [&str; 5] = ["Portland", "Madison", "Boston", "Austin", "Denver"];
const POSTCODES: [&str; 5] = ["97201", "53703", "02134", "78701", "80202"];
const SENTENCES: [&str; 4] = [
    "Please confirm by Friday.",
    "Asked for an update last week.",
    "Approved after a second look.",
    "Waiting for the customer's answer.",
];
const PEOPLE: [&str; 10] = [
    "user", "customer", "contact", "member", "author", "person", "people", "employee", "admin",
    "patient",
];
const MAX_DEPTH: usize = 3;

fn nth<'a>(options: &[&'a str], index: usize) -> &'a str {
    options[index % options.len()]
}

fn is_amount_name(name: &str) -> bool {
    let words = words(name);
    let is_amount = |word: &String| {
        ["amount", "price", "total", "cents", "balance", "cost"].contains(&word.as_str())
    };
    words.last().is_some_and(is_amount)
}

/// No two indexes have the same.
fn handle(index: usize) -> String {
    let name = format!("{}-{}", nth(&FIRST_NAMES, index), nth(&LAST_NAMES, index)).to_lowercase();
    match index / (FIRST_NAMES.len() * LAST_NAMES.len()) {
        0 => name,
        round => format!("{name}-{round}"),
    }
}

/// An id that a person would choose, for a field such as `username`.
pub(super) fn key(name: &str, view: &SchemaView<'_>, index: usize) -> Option<Value> {
    if let Some(options) = view.options() {
        return options.get(index % options.len().max(1)).cloned();
    }
    let key = match letters(name).as_str() {
        "login" | "username" => handle(index),
        "email" => format!("{}@example.com", handle(index)),
        "name" | "slug" | "key" => {
            format!("{}-{}", nth(&QUALITIES, index).to_lowercase(), index + 1)
        }
        _ => return None,
    };
    Some(key.into()).filter(|key| accepts(view, key))
}

/// Unless a field `is_free` for callers to set, only its state and its amounts vary. `None` leaves it to the
/// server.
pub(super) fn value(
    resource: &str,
    name: &str,
    view: &SchemaView<'_>,
    index: usize,
    is_free: bool,
    is_required: bool,
    maker: &mut Maker,
) -> Option<Value> {
    if !is_free && !is_state_name(name) && !is_amount_name(name) {
        return None;
    }
    let noun = singular(&words(resource).pop().unwrap_or_default());
    let value = Plausible { noun, index, maker }.value(name, view, 0);
    let any_text = || {
        Value::from(format!(
            "{} {}",
            nth(&QUALITIES, index),
            words(name).join(" ")
        ))
    };
    value.or_else(|| {
        Some(any_text()).filter(|text| {
            is_required && is_free && view.kind() == Some(Kind::String) && accepts(view, text)
        })
    })
}

struct Plausible<'a> {
    noun: String,
    index: usize,
    maker: &'a mut Maker,
}

impl Plausible<'_> {
    fn value(&mut self, name: &str, view: &SchemaView<'_>, depth: usize) -> Option<Value> {
        let view = view.settled();
        if view.is_marked("writeOnly") || depth == MAX_DEPTH {
            return None;
        }
        if let Some(options) = view.options() {
            let options = Vec::from_iter(options.iter().filter(|option| !option.is_null()));
            return Some(options[self.index.checked_rem(options.len())?].clone());
        }
        let value = match view.kind()? {
            Kind::Object => {
                let noun = words(name)
                    .pop()
                    .filter(|_| name != ATTRIBUTES)
                    .unwrap_or(self.noun.clone());
                let owner = std::mem::replace(&mut self.noun, noun);
                let object = self.object(&view, depth);
                self.noun = owner;
                object?
            }
            Kind::Array => json!([self.value(&singular(name), &view.items(), depth + 1)?]),
            // One that is named for what happened, such as `cancelled_at`, may not have.
            _ if is_time(name, &view) && letters(name).contains("ed") => return None,
            _ if is_time(name, &view)
                && ["birth", "born", "dob"]
                    .iter()
                    .any(|word| letters(name).contains(word)) =>
            {
                time_value(
                    name,
                    &view,
                    (3650 + 400 * (self.index as i64 % 20)) * DAY_MS,
                )
            }
            _ if is_time(name, &view) => time_value(name, &view, self.maker.now_ms + 14 * DAY_MS),
            Kind::Boolean => view
                .keyword("default")
                .cloned()
                .unwrap_or(json!(self.index % 3 == 2)),
            Kind::Integer | Kind::Number => self.number(name, &view)?,
            Kind::String if view.is_decimal_text() => {
                format!("{}.50", 5 + split_mix(&mut self.maker.stream) % 90).into()
            }
            Kind::String => self.text(name, &view)?,
        };
        Some(value).filter(|value| accepts(&view, value))
    }

    /// A small object is filled, and a large one gets only what it must have.
    fn object(&mut self, view: &SchemaView<'_>, depth: usize) -> Option<Value> {
        let names = view.property_names();
        let mut fields = Map::new();
        for name in &names {
            if names.len() <= 8 && !is_id_name(name) {
                let value = self.value(name, &view.property(name)?, depth + 1);
                fields.extend(value.map(|value| ((*name).to_owned(), value)));
            }
        }
        (!fields.is_empty()).then(|| fields.into())
    }

    fn number(&mut self, name: &str, view: &SchemaView<'_>) -> Option<Value> {
        let words = words(name);
        let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
        let drawn = split_mix(&mut self.maker.stream);
        if is_amount_name(name) {
            let cents = 500 + drawn % 200 * 50;
            let is_whole = view.kind() == Some(Kind::Integer);
            return if is_whole {
                Some(cents.into())
            } else {
                json::from_f64(cents as f64 / 100.0)
            };
        }
        if has(&["id"]) {
            return None;
        }
        let least = view
            .keyword("minimum")
            .and_then(Value::as_i64)
            .unwrap_or(1)
            .max(1);
        let told = view
            .example()
            .filter(|_| !has(&["quantity", "qty", "stock"]));
        Some(
            told.cloned()
                .unwrap_or(least.saturating_add((drawn % 5) as i64).into()),
        )
    }

    fn text(&self, name: &str, view: &SchemaView<'_>) -> Option<Value> {
        let index = self.index;
        let (first, last) = (nth(&FIRST_NAMES, index), nth(&LAST_NAMES, index));
        let quality = nth(&QUALITIES, index);
        let words = words(name);
        let is_person = words
            .iter()
            .chain([&self.noun])
            .any(|word| PEOPLE.contains(&word.as_str()));
        let last_word = words.last().map_or("", String::as_str);
        let text = match (letters(name).as_str(), last_word) {
            _ if view.format() == "email" || last_word == "email" => {
                format!("{}@example.com", handle(index))
            }
            ("firstname" | "givenname", _) => first.into(),
            ("lastname" | "familyname" | "surname", _) => last.into(),
            ("username" | "login", _) => handle(index),
            (_, "name") if is_person => format!("{first} {last}"),
            (_, "name" | "title" | "subject" | "label") => format!("{quality} {}", self.noun),
            (
                _,
                "description" | "body" | "text" | "note" | "notes" | "message" | "comment"
                | "content",
            ) => nth(&SENTENCES, index).into(),
            (_, "phone") | ("phonenumber", _) => format!("+1202555{:04}", 100 + index % 100),
            (_, "city") => nth(&CITIES, index).into(),
            (_, "zip" | "postcode") | ("postalcode" | "zipcode", _) => {
                nth(&POSTCODES, index).into()
            }
            (_, "street" | "line1") => format!("{} {quality} Street", 10 + index),
            (_, "sku") => format!("{}-{:03}", quality[..3].to_uppercase(), index + 1),
            (_, "url" | "website") => format!("https://example.com/{}", quality.to_lowercase()),
            _ => return view.example().or(view.keyword("default")).cloned(),
        };
        Some(text.into())
    }
}
