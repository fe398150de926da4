//! Paths and values that a schema rules out. An assertion about one would give the same answer whatever happened.

use firedrill_model::{
    OperationRef, Schema, json, shorten,
    source::{Comparison, FieldTest, Namespace, Operation, Operator},
    suggest,
};
use serde_json::Value;

use crate::document::Place;

/// What an assertion looks at.
pub(super) struct Subject<'a> {
    schema: &'a Schema,
    /// As it follows "No".
    name: String,
}

struct Impossible {
    /// From the value that was checked to the part that is wrong.
    steps: Vec<Value>,
    is_key: bool,
    message: String,
    help: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Matching {
    Whole,
    /// An object may have more fields than those that are given.
    Partial,
}

impl<'a> Subject<'a> {
    pub fn rows_of(package_id: &str, namespace: &'a Namespace) -> Self {
        Self {
            schema: &namespace.schema,
            name: format!("row of {package_id}.{}", namespace.namespace),
        }
    }

    pub fn arguments_of(reference: &OperationRef, operation: &'a Operation) -> Self {
        Self {
            schema: &operation.input_schema,
            name: format!("valid call to {reference}"),
        }
    }

    /// For `where`, and the like.
    pub fn check_partial(&self, place: &Place<'_>, wanted: &Value) {
        self.report(place, self.value_problem(&[], wanted, Matching::Partial));
    }

    pub fn check_test(&self, place: &Place<'_>, FieldTest { path, comparison }: &FieldTest) {
        match (1..=path.len()).find(|length| !self.schema.may_have(&path[..*length])) {
            Some(length) => {
                let missing = Impossible {
                    is_key: false,
                    ..self.no_such_field(&path[..length])
                };
                self.report(&place.at("path").at(length - 1), Some(missing));
            }
            None => self.report(
                &place.at("comparison").at("value"),
                self.comparison_problem(path, comparison),
            ),
        }
    }

    fn report(&self, place: &Place<'_>, problem: Option<Impossible>) {
        const CODE: &str = "source.IMPOSSIBLE_MATCH";
        // A defective schema is reported where it is declared.
        let Some(Impossible {
            steps,
            is_key,
            message,
            help,
        }) = problem.filter(|_| self.schema.defect().is_none())
        else {
            return;
        };
        let place = place.along(&steps);
        if is_key {
            place.error_at_key(CODE, message)
        } else {
            place.error(CODE, message)
        }
        .maybe_help(help);
    }

    fn comparison_problem(&self, path: &[Value], comparison: &Comparison) -> Option<Impossible> {
        let value = &comparison.value;
        let never = |what: &str| Some(self.impossible(path, what, None));
        match comparison.operator {
            // This is how to say that a field is there, or is not blank.
            Operator::NotEquals if matches!(&*json::text(value), "null" | "\"\"" | "[]" | "{}") => {
                None
            }
            Operator::Equals | Operator::NotEquals => {
                self.value_problem(path, value, Matching::Whole)
            }
            Operator::OneOf => value
                .as_array()?
                .iter()
                .enumerate()
                .find_map(|(at, option)| {
                    Some(
                        self.value_problem(path, option, Matching::Whole)?
                            .under(at.into()),
                    )
                }),
            Operator::GreaterThanOrEqual | Operator::LessThanOrEqual
                if self.schema.may_be_a(path, "number") =>
            {
                None
            }
            Operator::GreaterThanOrEqual | Operator::LessThanOrEqual => never("a number"),
            Operator::Matches | Operator::Contains
                if value.is_string() && self.schema.may_pass(path, "string", comparison) =>
            {
                None
            }
            Operator::Matches => never("text that matches this"),
            Operator::Contains if self.schema.may_be_a(path, "array") => {
                self.value_problem(&[path, &[Value::Null]].concat(), value, Matching::Partial)
            }
            Operator::Contains => never("text or a list that contains this"),
        }
    }

    fn value_problem(
        &self,
        path: &[Value],
        value: &Value,
        matching: Matching,
    ) -> Option<Impossible> {
        let is_possible = match value {
            Value::Object(_) if matching == Matching::Partial => {
                self.schema.may_be_a(path, "object")
            }
            _ => self.schema.may_be(path, value),
        };
        let inside: Vec<(Value, &Value, Matching)> = match value {
            Value::Object(fields) => fields
                .iter()
                .map(|(name, field)| (name[..].into(), field, matching))
                .collect(),
            Value::Array(items) => items
                .iter()
                .enumerate()
                .map(|(at, item)| (at.into(), item, Matching::Whole))
                .collect(),
            _ => Vec::new(),
        };
        if !is_possible {
            let options = self.schema.options_at(path);
            let help = match value {
                Value::String(text)
                    if text.parse::<f64>().is_ok() && self.schema.may_be_a(path, "number") =>
                {
                    Some("Write the number without quotes.".into())
                }
                Value::Number(_) if self.schema.may_be(path, &value.to_string().into()) => {
                    Some("Put the value in quotes.".into())
                }
                _ => suggest(
                    value.as_str().unwrap_or_default(),
                    options.iter().filter_map(Value::as_str),
                ),
            };
            return Some(self.impossible(path, &shorten(&json::text(value), 80), help));
        }
        inside.into_iter().find_map(|(step, part, matching)| {
            let path = [path, std::slice::from_ref(&step)].concat();
            let problem = if self.schema.may_have(&path) {
                self.value_problem(&path, part, matching)?
            } else {
                self.no_such_field(&path)
            };
            Some(problem.under(step))
        })
    }

    fn no_such_field(&self, path: &[Value]) -> Impossible {
        let (step, parent) = path.split_last().unwrap_or((&Value::Null, path));
        let help = match step.as_str() {
            Some(name) if name.parse::<u32>().is_ok() && self.schema.may_be_a(parent, "array") => {
                Some("Write a position in a list without quotes.".into())
            }
            Some(name) if name.contains('.') => {
                Some("Give each step by itself, without dots.".into())
            }
            name => suggest(name.unwrap_or_default(), self.schema.fields_at(parent)),
        };
        let message = format!("No {} has `{}`.", self.name, shorten(&show_path(path), 200));
        Impossible {
            steps: Vec::new(),
            is_key: true,
            message,
            help,
        }
    }

    fn impossible(&self, path: &[Value], what: &str, help: Option<String>) -> Impossible {
        let message = match path {
            [] => format!("No {} can be {what}.", self.name),
            _ => format!("In a {}, `{}` is never {what}.", self.name, show_path(path)),
        };
        Impossible {
            steps: Vec::new(),
            is_key: false,
            message,
            help,
        }
    }
}

impl Impossible {
    fn under(mut self, step: Value) -> Self {
        self.steps.insert(0, step);
        self
    }
}

fn show_path(path: &[Value]) -> String {
    json::path_text(path).replace("[null]", "[]")
}
