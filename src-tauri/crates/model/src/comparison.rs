//! What an assertion's comparison means. The compiler and the runner both ask.

use serde_json::Value;

use crate::{
    json,
    pattern::Pattern,
    source::{Comparison, Operator},
    written_numbers::names_number,
};

impl Comparison {
    /// The error is a clause that says why `actual` could not be judged.
    pub fn holds(&self, actual: &Value) -> Result<bool, String> {
        let wanted = &self.value;
        let numbers = actual.as_f64().zip(wanted.as_f64());
        let holds = match (self.operator, actual) {
            (Operator::Equals, _) => json::same(actual, wanted),
            (Operator::NotEquals, _) => !json::same(actual, wanted),
            (Operator::GreaterThanOrEqual, _) => {
                numbers.is_some_and(|(actual, bound)| actual >= bound)
            }
            (Operator::LessThanOrEqual, _) => {
                numbers.is_some_and(|(actual, bound)| actual <= bound)
            }
            (Operator::OneOf, _) => match wanted.as_array() {
                Some(options) => options.iter().any(|option| json::same(actual, option)),
                None => false,
            },
            (Operator::Contains, Value::String(text)) => match wanted {
                Value::String(part) => text.contains(part),
                _ => wanted
                    .as_f64()
                    .is_some_and(|number| names_number(text, number)),
            },
            (Operator::Contains, Value::Array(items)) => {
                items.iter().any(|item| matches_partly(item, wanted))
            }
            (Operator::Matches, Value::String(text)) => {
                let pattern = Pattern::new(wanted.as_str().unwrap_or_default())?;
                pattern.is_match(text)?
            }
            (Operator::Contains | Operator::Matches, _) => false,
        };
        Ok(holds)
    }
}

/// Recurses into objects; anything else must be equal.
pub fn matches_partly(actual: &Value, wanted: &Value) -> bool {
    match (actual, wanted) {
        (Value::Object(actual), Value::Object(wanted)) => wanted.iter().all(|(key, wanted)| {
            actual
                .get(key)
                .is_some_and(|actual| matches_partly(actual, wanted))
        }),
        _ => json::same(actual, wanted),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_operator_accepts_and_refuses() {
        for (operator, value, accepted, refused) in [
            (
                Operator::Equals,
                json!({"a": 1}),
                json!({"a": 1.0}),
                json!({"a": 1, "b": 2}),
            ),
            (Operator::NotEquals, json!("1"), json!(1), json!("1")),
            (Operator::GreaterThanOrEqual, json!(2), json!(2), json!("3")),
            (Operator::LessThanOrEqual, json!(2), json!(-1), json!(null)),
            (Operator::OneOf, json!(["a", null]), json!(null), json!("b")),
            (
                Operator::Contains,
                json!("48.00"),
                json!("$48.00"),
                json!("$4800"),
            ),
            (
                Operator::Contains,
                json!({"id": 1}),
                json!([{"id": 1, "more": 2}]),
                json!({"id": 1}),
            ),
            (Operator::Matches, json!("^\\d+$"), json!("12"), json!(12)),
        ] {
            let comparison = Comparison {
                operator,
                value,
                value_from: None,
            };
            assert_eq!(comparison.holds(&accepted), Ok(true), "{comparison:?}");
            assert_eq!(comparison.holds(&refused), Ok(false), "{comparison:?}");
        }
    }
}
