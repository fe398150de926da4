//! The values that a server makes: from the clock and the seed, then defaults and examples.

use firedrill_behavior::split_mix;
use firedrill_model::{
    Kind, SchemaView,
    field_names::{letters, stamp_of, words},
};
use serde_json::{Map, Value, json};

use super::{
    scalars::accepts,
    texts::new_id,
    times::{is_time, time_value},
};

/// A schema can require values without end. Past these limits, what is made does not fit it.
const MAX_DEPTH: usize = 16;
/// For one field, with all that is inside it.
const MAX_MADE: usize = 5000;
const MAX_MADE_ITEMS: u64 = 100;
const YEAR_MS: i64 = 365 * 86_400_000;

pub(crate) struct Maker {
    pub stream: u64,
    pub now_ms: i64,
    made: usize,
    depth: usize,
}

pub(crate) fn is_state_name(name: &str) -> bool {
    let words = words(name);
    words
        .last()
        .is_some_and(|last| last == "status" || last == "state")
}

/// States are often listed by the alphabet, and a new item must not be `cancelled`.
fn lateness(state: &Value) -> usize {
    const EARLY: [&str; 9] = [
        "new",
        "created",
        "draft",
        "pending",
        "open",
        "queued",
        "todo",
        "active",
        "succeeded",
    ];
    const LATE: [&str; 10] = [
        "cancelled",
        "canceled",
        "failed",
        "closed",
        "deleted",
        "archived",
        "expired",
        "rejected",
        "error",
        "done",
    ];
    let word = letters(state.as_str().unwrap_or_default());
    let early = EARLY.iter().position(|early| *early == word);
    early.unwrap_or(EARLY.len() + usize::from(LATE.contains(&word.as_str())))
}

fn is_count_name(name: &str) -> bool {
    let words = words(name);
    words.iter().any(|word| word == "count" || word == "num")
}

fn is_secret_name(name: &str) -> bool {
    let words = words(name);
    words
        .last()
        .is_some_and(|last| last == "token" || last == "secret")
}

impl Maker {
    pub fn new(stream: u64, now_ms: i64) -> Self {
        Self {
            stream,
            now_ms,
            made: 0,
            depth: 0,
        }
    }

    /// What the schema leaves no doubt about.
    pub fn certain(view: &SchemaView<'_>) -> Option<Value> {
        let mut options = view.options()?.iter().filter(|option| !option.is_null());
        let only = options.next()?;
        options.next().is_none().then(|| only.clone())
    }

    /// For a field that a caller could have sent, and did not. `None` leaves it out.
    pub fn unsent(
        &mut self,
        name: &str,
        view: &SchemaView<'_>,
        is_required: bool,
    ) -> Option<Value> {
        if let Some(value) = self.noted(name, view).or_else(|| self.default(view)) {
            return Some(value);
        }
        if view.allows_null() && view.kind().is_some() && !is_state_name(name) {
            return Some(Value::Null);
        }
        let is_state = is_state_name(name) && view.options().is_some();
        if !is_required && !is_state {
            return None;
        }
        // An example here would read as something that the caller had said.
        let blanks = [json!(""), json!(0), json!(false)];
        let blank = blanks.into_iter().find(|blank| accepts(view, blank));
        match blank {
            Some(blank) if !is_state_name(name) && !view.has_choice() => Some(blank),
            _ => Some(self.required(name, view, None)),
        }
    }

    /// For an optional field that only the server sets. `None` leaves it out.
    pub fn optional(
        &mut self,
        name: &str,
        view: &SchemaView<'_>,
        example: Option<&Value>,
    ) -> Option<Value> {
        let kind = view.kind()?;
        if let Some(value) = self.noted(name, view).or_else(|| self.default(view)) {
            return Some(value);
        }
        if !view.allows_null()
            && let Some(only) = Self::certain(view)
        {
            return Some(only);
        }
        if is_state_name(name) && view.options().is_some() {
            return Some(self.required(name, view, example));
        }
        if view.allows_null() {
            return Some(Value::Null);
        }
        match kind {
            Kind::Array => Some(json!([])).filter(|empty| accepts(view, empty)),
            Kind::Object => None,
            // Whatever it is the time of has not happened yet.
            _ if is_time(name, view) => None,
            _ => self.telling(name, view, example),
        }
    }

    /// `example` stands in if the schema has none.
    pub fn required(
        &mut self,
        name: &str,
        view: &SchemaView<'_>,
        example: Option<&Value>,
    ) -> Value {
        self.made = if self.depth == 0 { 1 } else { self.made + 1 };
        if self.depth == MAX_DEPTH || self.made > MAX_MADE {
            return Value::Null;
        }
        if let Some(value) = self.noted(name, view).or_else(|| self.default(view)) {
            return value;
        }
        let is_state = is_state_name(name) && view.options().is_some();
        if view.allows_null() && !is_state {
            return Value::Null;
        }

        let view = view.settled();
        if is_time(name, &view) {
            let lifetime = if letters(name).contains("expir") {
                YEAR_MS
            } else {
                0
            };
            let now = time_value(name, &view, self.now_ms + lifetime);
            if accepts(&view, &now) {
                return now;
            }
        }
        self.depth += 1;
        let value = match self.telling(name, &view, example) {
            Some(value) => value,
            None => self.plainest(name, &view, example),
        };
        self.depth -= 1;
        value
    }

    pub fn add_required(
        &mut self,
        fields: &mut Map<String, Value>,
        view: &SchemaView<'_>,
        example: Option<&Value>,
    ) {
        for name in view.required_names() {
            if fields.contains_key(name) {
                continue;
            }
            let value = match view.property(name) {
                Some(field) if field.is_marked("writeOnly") => continue,
                Some(field) => self.required(name, &field, example.and_then(|item| item.get(name))),
                None => Value::Null,
            };
            fields.insert(name.into(), value);
        }
    }

    /// The time, for a field such as `created_at`.
    pub fn noted(&self, name: &str, view: &SchemaView<'_>) -> Option<Value> {
        stamp_of(name)?;
        let view = view.settled();
        let now = time_value(name, &view, self.now_ms);
        (is_time(name, &view) && accepts(&view, &now)).then_some(now)
    }

    fn default(&mut self, view: &SchemaView<'_>) -> Option<Value> {
        let default = view.keyword("default")?;
        self.fit_to_store(default, view).ok()
    }

    /// A plain value, if the name or an example tells one.
    fn telling(
        &mut self,
        name: &str,
        view: &SchemaView<'_>,
        example: Option<&Value>,
    ) -> Option<Value> {
        let view = view.settled();
        let kind = view.kind();
        if kind == Some(Kind::Integer) && is_count_name(name) && accepts(&view, &json!(0)) {
            return Some(json!(0));
        }
        if kind == Some(Kind::String) && is_secret_name(name) {
            return self.drawn_text(&view, example);
        }
        let is_usable = |example: &&Value| {
            Kind::of(example).is_some_and(Kind::is_scalar) && accepts(&view, example)
        };
        view.example()
            .into_iter()
            .chain(example)
            .find(is_usable)
            .cloned()
    }

    fn plainest(&mut self, name: &str, view: &SchemaView<'_>, example: Option<&Value>) -> Value {
        let options = view.options().unwrap_or_default().iter();
        let options = options.filter(|option| !option.is_null() && accepts(view, option));
        if let Some(first) =
            options.min_by_key(|option| is_state_name(name).then(|| lateness(option)))
        {
            return first.clone();
        }
        match view.kind() {
            Some(Kind::Object) => {
                let mut fields = Map::new();
                self.add_required(&mut fields, view, view.example().or(example));
                fields.into()
            }
            Some(Kind::Array) => {
                let least = view.keyword("minItems").and_then(Value::as_u64);
                let items = view.items();
                let count = least.unwrap_or(0).min(MAX_MADE_ITEMS);
                (0..count)
                    .map(|_| self.required(name, &items, None))
                    .collect()
            }
            _ if view.is_decimal_text() && accepts(view, &json!("0")) => json!("0"),
            Some(Kind::Boolean) => false.into(),
            Some(Kind::Integer | Kind::Number) => plainest_number(view),
            Some(Kind::String) | None => {
                let is_id = words(name).last().is_some_and(|last| last.ends_with("id"));
                if !is_id && accepts(view, &json!("")) {
                    return json!("");
                }
                self.drawn_text(view, example).unwrap_or(json!(""))
            }
        }
    }

    /// For an item inside another, which has no counter.
    pub fn drawn_id(&mut self, view: &SchemaView<'_>) -> Option<Value> {
        let number = 1 + split_mix(&mut self.stream) % 999_999_999;
        new_id(view, None, number, 0, &mut self.stream).filter(|id| accepts(view, id))
    }

    fn drawn_text(&mut self, view: &SchemaView<'_>, example: Option<&Value>) -> Option<Value> {
        let salt = split_mix(&mut self.stream);
        new_id(view, example, 1, salt, &mut self.stream)
    }
}

/// Zero, or else the nearest that a bound allows.
fn plainest_number(view: &SchemaView<'_>) -> Value {
    let bound = |keyword| view.keyword(keyword).and_then(Value::as_f64);
    let candidates = [
        Some(0.0),
        bound("minimum").map(f64::ceil),
        bound("minimum"),
        bound("exclusiveMinimum").map(|bound| bound.floor() + 1.0),
        bound("maximum"),
        bound("exclusiveMaximum").map(|bound| bound.ceil() - 1.0),
    ];
    let numbers = candidates.into_iter().flatten();
    numbers
        .filter_map(firedrill_model::json::from_f64)
        .find(|number| accepts(view, number))
        .unwrap_or(json!(0))
}
