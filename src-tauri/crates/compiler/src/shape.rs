//! Checks a document against the schema of its type, and reports every misshapen field at once.

use firedrill_model::{compile_schema, describe, json, near_miss, path_of, shorten, suggest};
use jsonschema::{ValidationError, Validator, error::ValidationErrorKind as Kind};
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

use crate::{code::DiagnosticCode, document::Node};

const MAX_ERRORS: usize = 500;
const MAX_UNKNOWN_FIELDS: usize = 100;

pub(crate) struct Shape {
    schema: Value,
    validator: Validator,
}

impl Shape {
    pub fn new(schema: Value) -> Self {
        Self {
            validator: compile_schema(&schema).expect("a generated schema is valid"),
            schema,
        }
    }

    /// Still gives a value when it can, so that later checks find their problems too.
    pub fn read<T: DeserializeOwned>(&self, value: Value, root: &Node<'_>) -> Option<T> {
        let fits_schema = self.validator.is_valid(&value);
        if !fits_schema {
            for error in self.validator.iter_errors(&value).take(MAX_ERRORS) {
                self.report(&error, root);
            }
        }
        match serde_path_to_error::deserialize(value) {
            Ok(typed) => Some(typed),
            Err(error) => {
                // Otherwise the cause is reported already, in better words.
                if fits_schema {
                    report_deserialize_error(&error, root);
                }
                None
            }
        }
    }

    fn report(&self, error: &ValidationError<'_>, root: &Node<'_>) {
        let path = path_of(error);
        let node = root.along(&path);
        let field = path.iter().rev().find_map(Value::as_str);
        let subschema = self.subschema_of(error);

        match error.kind() {
            Kind::AdditionalProperties { unexpected } => {
                let known = declared_fields(subschema);
                for name in unexpected.iter().take(MAX_UNKNOWN_FIELDS) {
                    let message = format!("`{}` is not a field here.", shorten(name, 80));
                    node.at(name)
                        .error_at_key(DiagnosticCode::UnknownField, message)
                        .maybe_help(suggest(name, &known));
                }
            }
            Kind::Required { property } => {
                let name = property.as_str().unwrap_or_default();
                // A misspelling is already reported, with this name as its fix.
                if !has_misspelling_of(name, error.instance(), subschema) {
                    report_missing_field(&node, name);
                }
            }
            Kind::AnyOf { context } | Kind::OneOfNotValid { context } => {
                self.report_branches(error, context, root);
            }
            Kind::Enum { options } => {
                let options = options.as_array().into_iter().flatten();
                report_wrong_choice(&node, error.instance(), options);
            }
            Kind::Constant { .. } if field == Some("schemaVersion") => {
                node.invalid("This release reads `schemaVersion: 1` only.")
                    .help("Write the number 1, without quotes.");
            }
            _ => report_wrong_value(&node, field, error, subschema),
        }
    }

    /// The part of the schema whose keyword failed, or null.
    fn subschema_of(&self, error: &ValidationError<'_>) -> &Value {
        let Some((pointer, _keyword)) = error.schema_path().as_str().rsplit_once('/') else {
            return &Value::Null;
        };
        self.schema.pointer(pointer).unwrap_or(&Value::Null)
    }

    /// Reports the problems of the one branch that the author meant, as told by its type or `kind`.
    fn report_branches(
        &self,
        error: &ValidationError<'_>,
        branches: &[Vec<ValidationError<'static>>],
        root: &Node<'_>,
    ) {
        let path = path_of(error);
        let depth = path.len();
        let rules_out_branch =
            |cause: &ValidationError<'_>| is_wrong_tag(cause, depth) || is_wrong_type(cause, depth);
        let possible: Vec<_> = branches
            .iter()
            .filter(|branch| !branch.iter().any(rules_out_branch))
            .collect();

        match possible.as_slice() {
            [] => self.report_no_branch(branches, depth, root),
            [meant] => {
                for cause in meant.iter() {
                    self.report(cause, root);
                }
            }
            _ => {
                root.along(&path)
                    .error(DiagnosticCode::MissingField, "The field `kind` is missing.");
            }
        }
    }

    /// Every branch wants another tag or another type.
    fn report_no_branch(
        &self,
        branches: &[Vec<ValidationError<'static>>],
        depth: usize,
        root: &Node<'_>,
    ) {
        let wrong_tags: Vec<_> = branches
            .iter()
            .flatten()
            .filter(|cause| is_wrong_tag(cause, depth))
            .collect();
        if let Some(first) = wrong_tags.first() {
            let options = wrong_tags.iter().filter_map(|cause| match cause.kind() {
                Kind::Constant { expected_value } => Some(&**expected_value),
                _ => None,
            });
            report_wrong_choice(&root.along(&path_of(first)), first.instance(), options);
        } else if let Some(first) = branches.iter().flatten().next() {
            self.report(first, root);
        }
    }
}

/// `depth` is the length of the path of the value that has branches.
fn is_wrong_tag(error: &ValidationError<'_>, depth: usize) -> bool {
    matches!(error.kind(), Kind::Constant { .. }) && path_of(error).len() <= depth + 1
}

fn is_wrong_type(error: &ValidationError<'_>, depth: usize) -> bool {
    matches!(error.kind(), Kind::Type { .. }) && path_of(error).len() == depth
}

fn declared_fields(subschema: &Value) -> Vec<&str> {
    match subschema["properties"].as_object() {
        Some(properties) => properties.keys().map(String::as_str).collect(),
        None => Vec::new(),
    }
}

fn has_misspelling_of(name: &str, object: &Value, subschema: &Value) -> bool {
    let Some(fields) = object.as_object() else {
        return false;
    };
    let known = declared_fields(subschema);
    fields
        .keys()
        .filter(|key| !known.contains(&key.as_str()))
        .any(|key| near_miss(key, known.iter().copied()) == Some(name))
}

fn report_missing_field(node: &Node<'_>, name: &str) {
    let message = format!("The field `{name}` is missing.");
    let help = if name == "schemaVersion" {
        "Add `schemaVersion: 1`.".to_owned()
    } else {
        format!("Add `{name}`.")
    };
    node.error(DiagnosticCode::MissingField, message).help(help);
}

fn report_wrong_choice<'a>(
    node: &Node<'_>,
    given: &Value,
    options: impl Iterator<Item = &'a Value>,
) {
    let given = match given {
        Value::String(text) => text.clone(),
        other => json::text(other),
    };
    let help = suggest(&given, options.filter_map(Value::as_str));
    let message = format!("`{}` is not allowed here.", shorten(&given, 80));
    node.invalid(message).maybe_help(help);
}

fn report_wrong_value(
    node: &Node<'_>,
    field: Option<&str>,
    error: &ValidationError<'_>,
    subschema: &Value,
) {
    let given: &Value = error.instance();
    let problem = match error.kind().keyword() {
        "pattern" => format!("{} is not allowed", shorten(&given.to_string(), 80)),
        // An optional field is simply left out.
        "type" => describe(error)
            .replace(r#"types "null", "#, "type ")
            .replace(r#", "null""#, ""),
        _ => describe(error),
    };
    let message = match field {
        Some(name) => format!("`{name}`: {problem}."),
        None => format!("The file: {problem}."),
    };

    let wants_text = subschema["type"] == "string" || subschema["type"][0] == "string";
    let help = if wants_text && (given.is_number() || given.is_boolean()) {
        Some("Put the value in quotes.")
    } else {
        subschema["description"].as_str()
    };
    node.invalid(message).maybe_help(help.map(String::from));
}

fn report_deserialize_error(
    error: &serde_path_to_error::Error<serde_json::Error>,
    root: &Node<'_>,
) {
    let mut node = root.clone();
    for step in error.path().iter() {
        node = match step {
            Segment::Seq { index } => node.at(index),
            key => node.at(key),
        };
    }
    node.invalid(format!("{}.", error.inner()));
}
