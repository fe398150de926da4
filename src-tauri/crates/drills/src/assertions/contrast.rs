//! A long value that is not as wanted is told by the first field in which it differs.

use firedrill_model::{
    json,
    source::{Comparison, Operator},
};
use serde_json::Value;

use super::compare;

/// Two values of up to so many characters are easily compared by eye.
const SHORT_VALUE: usize = 120;

/// As they follow "Expected" and "found".
#[derive(Debug, PartialEq)]
pub(super) struct Texts {
    pub expected: String,
    pub actual: String,
}

/// For the value at `path` of what `whole` names.
pub(super) fn of_comparison(
    whole: &str,
    path: &[Value],
    actual: &Value,
    comparison: &Comparison,
) -> Texts {
    let wanted = &comparison.value;
    if comparison.operator == Operator::Equals
        && !json::same(actual, wanted)
        && (is_long(actual) || is_long(wanted))
    {
        return at_first_difference(whole, path, actual, wanted);
    }
    Texts {
        expected: expectation(whole, path, comparison),
        actual: compare::show(actual),
    }
}

pub(super) fn expectation(whole: &str, path: &[Value], comparison: &Comparison) -> String {
    let subject = field_of(&json::path_text(path), whole);
    format!("{subject} to {}", compare::phrase(comparison))
}

/// For a value that fails to match `wanted` partly. `None` if both are short.
pub(super) fn of_mismatch(whole: &str, actual: &Value, wanted: &Value) -> Option<Texts> {
    if !is_long(actual) && !is_long(wanted) {
        return None;
    }
    let named = named_fields(actual, wanted);
    Some(at_first_difference(whole, &[], &named, wanted))
}

fn at_first_difference(whole: &str, path: &[Value], actual: &Value, wanted: &Value) -> Texts {
    let json::Parting { path, left, right } =
        json::parting(path.to_vec(), Some(actual), Some(wanted));
    let wanted = right.as_deref().unwrap_or("absent");
    Texts {
        expected: format!("{} to be {wanted}", field_of(&path, whole)),
        actual: left.unwrap_or("no such field".into()),
    }
}

fn field_of(path: &str, whole: &str) -> String {
    match path {
        "" => whole.into(),
        path => format!("`{path}` of {whole}"),
    }
}

fn is_long(value: &Value) -> bool {
    json::text(value).chars().count() > SHORT_VALUE
}

/// Those of `actual` that `wanted` names.
fn named_fields(actual: &Value, wanted: &Value) -> Value {
    let (Value::Object(actual), Value::Object(wanted)) = (actual, wanted) else {
        return actual.clone();
    };
    let fields = wanted
        .iter()
        .filter_map(|(name, wanted)| Some((name.clone(), named_fields(actual.get(name)?, wanted))));
    Value::Object(fields.collect())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn order(items: Value) -> Value {
        json!({"address": "A long road. ".repeat(30), "items": items})
    }

    fn told(actual: Value, wanted: Value) -> String {
        let comparison = Comparison {
            operator: Operator::Equals,
            value: wanted,
            value_from: None,
        };
        let texts = of_comparison("the row", &["order".into()], &actual, &comparison);
        format!("{}; {}", texts.expected, texts.actual)
    }

    #[test]
    fn a_long_value_is_told_where_it_differs() {
        for (items, expected) in [
            (
                json!([{"price": 3}]),
                "`order.items[0].price` of the row to be 4; 3",
            ),
            (
                json!([{}]),
                "`order.items[0].price` of the row to be 4; no such field",
            ),
            (
                json!([{"price": 4}, 5]),
                "`order.items[1]` of the row to be absent; 5",
            ),
        ] {
            assert_eq!(told(order(items), order(json!([{"price": 4}]))), expected);
        }
    }

    #[test]
    fn a_short_or_a_right_value_is_told_whole() {
        assert_eq!(
            told(json!({"a": 1}), json!({"a": 2})),
            r#"`order` of the row to be {"a":2}; {"a":1}"#
        );
        let right = told(order(json!([])), order(json!([])));
        assert!(right.starts_with(r#"`order` of the row to be {"address""#));
    }

    #[test]
    fn a_partial_match_passes_over_the_fields_that_were_not_asked_about() {
        let wanted = json!({"items": [2]});
        let texts = of_mismatch("the call", &order(json!([1])), &wanted).unwrap();
        assert_eq!(texts.expected, "`items[0]` of the call to be 2");
        assert_eq!(texts.actual, "1");
        assert_eq!(
            of_mismatch("the call", &json!({"items": [1]}), &wanted),
            None
        );
    }
}
