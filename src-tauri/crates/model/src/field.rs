//! A place in a row, as an index or a query names it: `card.brand`, `labels[]`, `lower(email)`.

use std::fmt;

use serde_json::Value;

#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    text: String,
    steps: Vec<Step>,
    is_lowered: bool,
}

#[derive(Debug, Clone, PartialEq)]
struct Step {
    name: String,
    is_list: bool,
}

impl Field {
    /// The error is a sentence.
    pub fn parse(text: &str) -> Result<Self, String> {
        let lowered = text
            .strip_prefix("lower(")
            .and_then(|rest| rest.strip_suffix(')'));
        let mut steps = Vec::new();
        for part in lowered.unwrap_or(text).split('.') {
            let name = part.strip_suffix("[]").unwrap_or(part);
            if name.is_empty() || name.contains(['[', ']', '(', ')']) {
                return Err(format!(
                    "`{}` is not a field. Write one as `name`, `card.brand`, `labels[]` or `lower(email)`.",
                    crate::shorten(text, 80)
                ));
            }
            steps.push(Step {
                name: name.into(),
                is_list: name != part,
            });
        }
        Ok(Self {
            text: text.into(),
            steps,
            is_lowered: lowered.is_some(),
        })
    }

    /// The row's own property at which the path starts, and whether it is taken for a list.
    pub fn first_step(&self) -> (&str, bool) {
        (&self.steps[0].name, self.steps[0].is_list)
    }

    /// Whether one row can have several values here.
    pub fn has_many_values(&self) -> bool {
        self.steps.iter().any(|step| step.is_list)
    }

    pub fn is_lowered(&self) -> bool {
        self.is_lowered
    }

    /// What `row` has here, not yet in lower case. Where it has nothing, that is one null.
    pub fn values<'a>(&self, row: &'a Value) -> Vec<&'a Value> {
        let mut values = Vec::new();
        collect(row, &self.steps, &mut values);
        if values.is_empty() {
            values.push(&Value::Null);
        }
        values
    }
}

fn collect<'a>(value: &'a Value, steps: &[Step], found: &mut Vec<&'a Value>) {
    let Some((step, rest)) = steps.split_first() else {
        found.push(value);
        return;
    };
    match value.get(&step.name) {
        Some(Value::Array(items)) if step.is_list => {
            for item in items {
                collect(item, rest, found);
            }
        }
        Some(inner) => collect(inner, rest, found),
        None => {}
    }
}

impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_path_goes_into_objects_and_lists() {
        let row = json!({"card": {"brand": "visa"}, "to": [{"name": "A"}, {}, {"name": "B"}], "tags": []});
        let values = |text: &str| json!(Field::parse(text).unwrap().values(&row));
        assert_eq!(values("card.brand"), json!(["visa"]));
        assert_eq!(values("to[].name"), json!(["A", "B"]));
        assert_eq!(values("tags[]"), json!([null]));
        assert_eq!(values("card.missing.deeper"), json!([null]));
    }

    #[test]
    fn what_is_not_a_field_is_refused() {
        for text in ["", "a..b", "a[0]", "upper(a)", "lower()", "[]"] {
            assert!(Field::parse(text).is_err(), "{text}");
        }
    }
}
