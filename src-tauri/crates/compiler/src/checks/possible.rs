//! Paths and values that a schema rules out.
//!
//! An assertion about one would give the same answer whatever happened.

use firedrill_model::{
    OperationRef, Schema, json, shorten,
    source::{Comparison, FieldTest, Namespace, Operation, Operator},
    suggest,
};
use serde_json::Value;

use crate::{code::DiagnosticCode, document::Node};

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
    pub fn check_partial(&self, node: &Node<'_>, wanted: &Value) {
        if let Some(problem) = self.value_problem(&[], wanted, Matching::Partial) {
            self.report(node, problem);
        }
    }

    /// Says whether the field `path` of `node` can lead anywhere.
    pub fn check_path(&self, node: &Node<'_>, whole_path: &[Value]) -> bool {
        for length in 1..=whole_path.len() {
            let path = &whole_path[..length];
            if !self.schema.may_have(path) {
                // Here the field's name is an item of a list, not a key.
                let mut problem = self.no_such_field(path);
                problem.is_key = false;
                self.report(&node.at("path").at(length - 1), problem);
                return false;
            }
        }
        true
    }

    /// `None` unless the value can only be a number, or only text.
    pub fn only_type_at(&self, path: &[Value]) -> Option<&'static str> {
        let mut possible = vec!["number", "string", "boolean", "array", "object"];
        possible.retain(|name| self.schema.may_be_a(path, name));
        match possible[..] {
            [only @ ("number" | "string")] => Some(only),
            _ => None,
        }
    }

    /// `needed` is one of JSON Schema's types.
    pub fn check_type(&self, node: &Node<'_>, path: &[Value], needed: &str) {
        if !self.schema.may_be_a(path, needed) {
            let what = if needed == "array" {
                "a list"
            } else {
                &format!("a {needed}")
            };
            self.report(node, self.never(path, what, None));
        }
    }

    pub fn check_test(&self, node: &Node<'_>, test: &FieldTest) {
        if !self.check_path(node, &test.path) {
            return;
        }
        if let Some(problem) = self.comparison_problem(&test.path, &test.comparison) {
            self.report(&node.at("comparison").at("value"), problem);
        }
    }

    fn report(&self, node: &Node<'_>, problem: Impossible) {
        // A defective schema is reported where it is declared.
        if self.schema.defect().is_some() {
            return;
        }
        let wrong_node = node.along(&problem.steps);
        let reported = if problem.is_key {
            wrong_node.error_at_key(DiagnosticCode::ImpossibleMatch, problem.message)
        } else {
            wrong_node.error(DiagnosticCode::ImpossibleMatch, problem.message)
        };
        reported.maybe_help(problem.help);
    }

    fn comparison_problem(&self, path: &[Value], comparison: &Comparison) -> Option<Impossible> {
        let value = &comparison.value;
        match comparison.operator {
            // This is how to say that a field is there, or is not blank.
            Operator::NotEquals if is_blank(value) => None,
            Operator::Equals | Operator::NotEquals => {
                self.value_problem(path, value, Matching::Whole)
            }
            Operator::OneOf => {
                for (index, option) in value.as_array()?.iter().enumerate() {
                    if let Some(problem) = self.value_problem(path, option, Matching::Whole) {
                        return Some(problem.under(index.into()));
                    }
                }
                None
            }
            Operator::GreaterThanOrEqual | Operator::LessThanOrEqual => {
                if self.schema.may_be_a(path, "number") {
                    return None;
                }
                Some(self.never(path, "a number", None))
            }
            Operator::Matches => {
                if self.text_may_pass(path, comparison) {
                    return None;
                }
                Some(self.never(path, "text that matches this", None))
            }
            Operator::Contains => {
                if self.text_may_pass(path, comparison) {
                    return None;
                }
                if self.schema.may_be_a(path, "array") {
                    // The step null stands for any item.
                    let item_path = [path, &[Value::Null]].concat();
                    return self.value_problem(&item_path, value, Matching::Partial);
                }
                Some(self.never(path, "text or a list that contains this", None))
            }
        }
    }

    fn text_may_pass(&self, path: &[Value], comparison: &Comparison) -> bool {
        let value = &comparison.value;
        (value.is_string() || value.is_number()) && self.schema.may_pass(path, "string", comparison)
    }

    fn value_problem(
        &self,
        path: &[Value],
        value: &Value,
        matching: Matching,
    ) -> Option<Impossible> {
        let is_possible = if value.is_object() && matching == Matching::Partial {
            self.schema.may_be_a(path, "object")
        } else {
            self.schema.may_be(path, value)
        };
        if !is_possible {
            let shown = shorten(&json::text(value), 80);
            return Some(self.never(path, &shown, self.help_with_value(path, value)));
        }

        match value {
            Value::Object(fields) => fields.iter().find_map(|(name, field)| {
                self.part_problem(path, Value::from(name.as_str()), field, matching)
            }),
            Value::Array(items) => items.iter().enumerate().find_map(|(index, item)| {
                self.part_problem(path, Value::from(index), item, Matching::Whole)
            }),
            _ => None,
        }
    }

    /// `part` is the field or item at `step` of the value at `parent`.
    fn part_problem(
        &self,
        parent: &[Value],
        step: Value,
        part: &Value,
        matching: Matching,
    ) -> Option<Impossible> {
        let path = [parent, std::slice::from_ref(&step)].concat();
        let problem = if self.schema.may_have(&path) {
            self.value_problem(&path, part, matching)?
        } else {
            self.no_such_field(&path)
        };
        Some(problem.under(step))
    }

    fn help_with_value(&self, path: &[Value], value: &Value) -> Option<String> {
        let text = value.as_str().unwrap_or_default();
        if text.parse::<f64>().is_ok() && self.schema.may_be_a(path, "number") {
            return Some("Write the number without quotes.".into());
        }
        if value.is_number() && self.schema.may_be(path, &Value::String(value.to_string())) {
            return Some("Put the value in quotes.".into());
        }
        let options = self.schema.options_at(path);
        suggest(text, options.iter().filter_map(Value::as_str))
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

    /// The value at `path` is never what `description` says.
    fn never(&self, path: &[Value], description: &str, help: Option<String>) -> Impossible {
        let message = match path {
            [] => format!("No {} can be {description}.", self.name),
            _ => format!(
                "In a {}, `{}` is never {description}.",
                self.name,
                show_path(path)
            ),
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

fn is_blank(value: &Value) -> bool {
    matches!(json::text(value).as_str(), "null" | "\"\"" | "[]" | "{}")
}

fn show_path(path: &[Value]) -> String {
    json::path_text(path).replace("[null]", "[]")
}
