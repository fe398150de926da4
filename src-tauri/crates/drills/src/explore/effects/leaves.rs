//! A row as a flat map of its plain values, and what kind of thing each one is.

use std::collections::BTreeMap;

use firedrill_model::{
    field_names::{Stamp, is_id_name, stamp_of, words},
    json,
};
use serde_json::Value;

use crate::{carried_text::addresses_in, compare::sameness::Origin};

const WORDING_NAMES: [&str; 14] = [
    "body",
    "text",
    "html",
    "subject",
    "title",
    "description",
    "note",
    "notes",
    "comment",
    "message",
    "content",
    "summary",
    "memo",
    "snippet",
];
const BOOKKEEPING_NAMES: [&str; 5] = ["version", "revision", "rev", "etag", "generation"];
const SERIAL_NAMES: [&str; 11] = [
    "id", "number", "sequence", "seq", "serial", "position", "index", "ts", "at", "date", "url",
];

pub(in crate::explore) type Leaves = BTreeMap<Place, Value>;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::explore) struct Place {
    steps: Vec<Step>,
    /// A list of plain values has no order that matters. Each item, as JSON, is a place of its own,
    /// whose value is how often it is there.
    pub item: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Step {
    Field(String),
    Position(usize),
}

impl Place {
    pub fn path(&self) -> Vec<Value> {
        let step = |step: &Step| match step {
            Step::Field(name) => Value::from(name.as_str()),
            Step::Position(position) => Value::from(*position),
        };
        self.steps.iter().map(step).collect()
    }

    pub fn path_text(&self) -> String {
        json::path_text(&self.path())
    }

    /// That of the innermost field.
    pub fn name(&self) -> &str {
        let name = self.steps.iter().rev().find_map(|step| match step {
            Step::Field(name) => Some(name.as_str()),
            Step::Position(_) => None,
        });
        name.unwrap_or_default()
    }

    fn ends_in(&self, names: &[&str]) -> bool {
        words(self.name())
            .last()
            .is_some_and(|word| names.contains(&word.as_str()))
    }

    /// What a Tool moves on at each write, even one that changes nothing else.
    pub fn is_bookkeeping(&self) -> bool {
        self.ends_in(&BOOKKEEPING_NAMES) || stamp_of(self.name()) == Some(Stamp::Updated)
    }

    /// Named like something that a Tool counts up or reads from the clock.
    pub fn is_serial(&self) -> bool {
        self.ends_in(&SERIAL_NAMES) || is_id_name(self.name()) || stamp_of(self.name()).is_some()
    }
}

/// Free text, which an agent may put in other words each time.
pub(in crate::explore) fn is_wording(name: &str, text: &str) -> bool {
    let is_named_so = words(name)
        .last()
        .is_some_and(|word| WORDING_NAMES.contains(&word.as_str()));
    (is_named_so || text.split_whitespace().nth(2).is_some()) && addresses_in(text).is_none()
}

/// A null is left out, as if the field were absent.
pub(super) fn of(value: &Value, origin: &impl Origin) -> Leaves {
    let mut leaves = Leaves::new();
    add(value, &mut Vec::new(), origin, &mut leaves);
    leaves
}

fn add(value: &Value, steps: &mut Vec<Step>, origin: &impl Origin, leaves: &mut Leaves) {
    let mut add_below = |step: Step, inner: &Value| {
        steps.push(step);
        add(inner, steps, origin, leaves);
        steps.pop();
    };
    match value {
        Value::Null => {}
        Value::Object(fields) => {
            for (name, field) in fields {
                add_below(Step::Field(name.clone()), field);
            }
        }
        Value::Array(items) if items.iter().any(|item| item.is_object() || item.is_array()) => {
            for (position, item) in items.iter().enumerate() {
                add_below(Step::Position(position), item);
            }
        }
        Value::Array(items) => {
            for item in items {
                let place = Place {
                    steps: steps.clone(),
                    item: Some(item_name(item, origin)),
                };
                let count = leaves.entry(place).or_insert(0.into());
                *count = (count.as_u64().unwrap_or(0) + 1).into();
            }
        }
        plain => {
            leaves.insert(
                Place {
                    steps: steps.clone(),
                    item: None,
                },
                plain.clone(),
            );
        }
    }
}

fn item_name(item: &Value, origin: &impl Origin) -> String {
    match item.as_str() {
        Some(id) if origin.made_row(id).is_some() => "a new row".into(),
        Some(text) if is_wording("", text) => "a text".into(),
        _ => item.to_string(),
    }
}
