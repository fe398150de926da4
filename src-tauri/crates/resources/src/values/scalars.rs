//! Checks and converts text, numbers and booleans.

use std::{cell::RefCell, collections::HashMap};

use firedrill_model::{Kind, Pattern, Schema, SchemaView, json, listed_values};
use serde_json::{Map, Value, json};

thread_local! {
    /// By the name of each format.
    static FORMATS: RefCell<HashMap<String, Schema>> = RefCell::default();
}

/// Whether `value` fits, without looking inside a list or an object.
pub(crate) fn accepts(view: &SchemaView<'_>, value: &Value) -> bool {
    let Some(kind) = Kind::of(value) else {
        return view.allows_null();
    };
    view.allows(kind) && view.parts().iter().all(|part| fits_keywords(part, value))
}

fn fits_keywords(keywords: &Map<String, Value>, value: &Value) -> bool {
    if let Some(options) = listed_values(keywords)
        && !options.iter().any(|option| json::same(option, value))
    {
        return false;
    }
    keywords.iter().all(|(keyword, rule)| {
        let bound = rule.as_f64().unwrap_or_default();
        let number = value.as_f64().unwrap_or_default();
        match (keyword.as_str(), value) {
            ("minimum", Value::Number(_)) => number >= bound,
            ("maximum", Value::Number(_)) => number <= bound,
            ("exclusiveMinimum", Value::Number(_)) => number > bound,
            ("exclusiveMaximum", Value::Number(_)) => number < bound,
            ("minLength", Value::String(text)) => text.chars().count() as f64 >= bound,
            ("maxLength", Value::String(text)) => text.chars().count() as f64 <= bound,
            ("minItems", Value::Array(items)) => items.len() as f64 >= bound,
            ("maxItems", Value::Array(items)) => items.len() as f64 <= bound,
            ("pattern", Value::String(text)) => Pattern::new(rule.as_str().unwrap_or_default())
                .is_ok_and(|pattern| pattern.is_match(text) == Ok(true)),
            ("format", _) => has_format(rule.as_str().unwrap_or_default(), value),
            _ => true,
        }
    })
}

fn has_format(format: &str, value: &Value) -> bool {
    FORMATS.with_borrow_mut(|formats| {
        let schema = formats
            .entry(format.to_owned())
            .or_insert_with(|| Schema::from(json!({"format": format})));
        schema.issues(value).is_empty()
    })
}

/// What the text of a query or a form stands for. If it is not that, it stays text.
pub(crate) fn from_text(view: &SchemaView<'_>, text: &str) -> Value {
    if view.allows(Kind::String) && view.kind().is_none_or(|kind| kind == Kind::String) {
        return text.into();
    }
    if view.allows(Kind::Boolean) {
        match text.to_ascii_lowercase().as_str() {
            "true" => return true.into(),
            "false" => return false.into(),
            _ => {}
        }
    }
    if let Ok(parsed) = json::parse(text.as_bytes()) {
        let is_allowed = Kind::of(&parsed).map_or(view.allows_null(), |kind| view.allows(kind));
        if is_allowed && !parsed.is_string() {
            return parsed;
        }
    }
    match text {
        "0" | "1" if view.allows(Kind::Boolean) => (text == "1").into(),
        _ => text.into(),
    }
}

/// An id is often text in one place and a number in another.
pub(crate) fn as_kind_of(view: &SchemaView<'_>, value: &Value) -> Value {
    match (Kind::of(value), value) {
        (Some(kind), _) if view.allows(kind) => value.clone(),
        (_, Value::String(text)) => from_text(view, text),
        (_, Value::Number(_) | Value::Bool(_)) if view.allows(Kind::String) => {
            value.to_string().into()
        }
        _ => value.clone(),
    }
}
