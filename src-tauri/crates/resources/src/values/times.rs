//! Times, in the form that a field's schema asks for.

use firedrill_model::{
    Kind, SchemaView,
    field_names::{stamp_of, words},
};
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use serde_json::Value;

pub(crate) const DAY_MS: i64 = 86_400_000;

/// A number of seconds stays below this until the year 5138.
const LEAST_MILLISECONDS: f64 = 1e11;

pub(crate) fn is_time(name: &str, view: &SchemaView<'_>) -> bool {
    let format = view.format();
    let is_dated = format.starts_with("date") || format.starts_with("unix");
    let has_time_name =
        || stamp_of(name).is_some() || words(name).last().is_some_and(|last| last == "at");
    let may_be = matches!(
        view.kind(),
        Some(Kind::String | Kind::Integer | Kind::Number)
    );
    may_be && view.options().is_none() && (is_dated || has_time_name())
}

pub(crate) fn time_value(name: &str, view: &SchemaView<'_>, ms: i64) -> Value {
    if matches!(view.kind(), Some(Kind::Integer | Kind::Number)) {
        let example = view.example().and_then(Value::as_f64).unwrap_or_default();
        let is_ms = example >= LEAST_MILLISECONDS || words(name).iter().any(|word| word == "ms");
        return if is_ms { ms } else { ms / 1000 }.into();
    }
    let time = Timestamp::from_millisecond(ms).unwrap_or(Timestamp::MAX);
    match view.format() {
        "date" => time.strftime("%Y-%m-%d").to_string(),
        format if format.contains("2822") => time.strftime("%a, %d %b %Y %T +0000").to_string(),
        _ => time.to_string(),
    }
    .into()
}

/// A date alone is its first moment in UTC.
pub(crate) fn instant_ms(value: &Value) -> Option<i64> {
    if let Some(number) = value.as_f64() {
        let is_ms = number.abs() >= LEAST_MILLISECONDS;
        return Some(if is_ms { number } else { number * 1000.0 } as i64);
    }
    let text = value.as_str()?;
    if let Ok(time) = text.parse::<Timestamp>() {
        return Some(time.as_millisecond());
    }
    let local = match text.parse::<jiff::civil::DateTime>() {
        Ok(local) => local,
        Err(_) => text.parse::<Date>().ok()?.at(0, 0, 0, 0),
    };
    Some(TimeZone::UTC.to_timestamp(local).ok()?.as_millisecond())
}

#[cfg(test)]
mod tests {
    use firedrill_model::Schema;
    use serde_json::json;

    use super::*;

    #[test]
    fn a_time_takes_its_fields_form() {
        for (schema, wanted) in [
            (json!({"type": "string"}), json!("2023-11-14T22:13:20Z")),
            (json!({"format": "date"}), json!("2023-11-14")),
            (json!({"type": "integer"}), json!(1_700_000_000)),
            (
                json!({"type": "integer", "examples": [1.5e12]}),
                json!(1_700_000_000_000_i64),
            ),
            (
                json!({"format": "date-time-rfc-2822"}),
                json!("Tue, 14 Nov 2023 22:13:20 +0000"),
            ),
        ] {
            let schema = Schema::from(schema);
            let made = time_value("created", &schema.view(), 1_700_000_000_000);
            assert_eq!(made, wanted);
        }
        assert_eq!(instant_ms(&json!("1970-01-02")), Some(86_400_000));
        assert_eq!(instant_ms(&json!("1970-01-01T01:00:01+01:00")), Some(1000));
        assert_eq!(instant_ms(&json!("soon")), None);
    }
}
