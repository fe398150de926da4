//! Checks a document against the schema of its type, so that every misshapen field is reported at once.

use firedrill_model::{compile_schema, describe, json, near_miss, path_of, shorten, suggest};
use jsonschema::{ValidationError, Validator, error::ValidationErrorKind as Kind};
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

use crate::document::Place;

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
    pub fn read<T: DeserializeOwned>(&self, value: Value, place: &Place<'_>) -> Option<T> {
        let is_valid = self.validator.is_valid(&value);
        if !is_valid {
            self.validator
                .iter_errors(&value)
                .take(500)
                .for_each(|error| self.report(&error, place));
        }
        let report = |error: serde_path_to_error::Error<_>| {
            let place = error
                .path()
                .iter()
                .fold(place.clone(), |place, step| match step {
                    Segment::Seq { index } => place.at(index),
                    key => place.at(key),
                });
            is_valid.then(|| place.invalid(format!("{}.", error.inner())))
        };
        serde_path_to_error::deserialize(value).map_err(report).ok()
    }

    fn report(&self, error: &ValidationError<'_>, root: &Place<'_>) {
        let path = path_of(error);
        let place = root.along(&path);
        let owner = error
            .schema_path()
            .as_str()
            .rsplit_once('/')
            .and_then(|(owner, _)| self.schema.pointer(owner));
        let known: Vec<&String> = owner
            .and_then(|owner| owner["properties"].as_object())
            .into_iter()
            .flat_map(|known| known.keys())
            .collect();
        let field = path
            .iter()
            .rev()
            .find_map(Value::as_str)
            .map_or("The file".into(), |name| format!("`{name}`"));
        match error.kind() {
            Kind::AdditionalProperties { unexpected } => {
                for name in unexpected.iter().take(100) {
                    let message = format!("`{}` is not a field here.", shorten(name, 80));
                    place
                        .at(name)
                        .error_at_key("source.UNKNOWN_FIELD", message)
                        .maybe_help(suggest(name, &known));
                }
            }
            Kind::Required { property } => {
                let name = property.as_str().unwrap_or_default();
                let strangers = error
                    .instance()
                    .as_object()
                    .into_iter()
                    .flat_map(|fields| fields.keys());
                // A misspelling is already reported, with this name as its fix.
                if !strangers
                    .filter(|key| !known.contains(key))
                    .any(|key| near_miss(key, &known).is_some_and(|near| *near == name))
                {
                    let help = if name == "schemaVersion" {
                        "Add `schemaVersion: 1`.".into()
                    } else {
                        format!("Add `{name}`.")
                    };
                    place
                        .error(
                            "source.MISSING_FIELD",
                            format!("The field `{name}` is missing."),
                        )
                        .help(help);
                }
            }
            Kind::AnyOf { context } | Kind::OneOfNotValid { context } => {
                self.report_branches(error, context, root)
            }
            Kind::Enum { options } => choose(
                &place,
                error.instance(),
                options.as_array().into_iter().flatten(),
            ),
            Kind::Constant { .. } if field == "`schemaVersion`" => {
                place
                    .invalid("This release reads `schemaVersion: 1` only.")
                    .help("Write the number 1, without quotes.");
            }
            kind => {
                let wants_text = owner
                    .is_some_and(|owner| owner["type"] == "string" || owner["type"][0] == "string");
                let is_scalar = error.instance().is_number() || error.instance().is_boolean();
                let rule = owner
                    .and_then(|owner| owner["description"].as_str())
                    .map(String::from);
                let help = if wants_text && is_scalar {
                    Some("Put the value in quotes.".into())
                } else {
                    rule
                };
                let problem = match kind.keyword() {
                    "pattern" => format!(
                        "{} is not allowed",
                        shorten(&error.instance().to_string(), 80)
                    ),
                    // An optional field is simply left out.
                    "type" => describe(error)
                        .replace(r#"types "null", "#, "type ")
                        .replace(r#", "null""#, ""),
                    _ => describe(error),
                };
                place
                    .invalid(format!("{field}: {problem}."))
                    .maybe_help(help);
            }
        }
    }

    /// Reports the problems of the one branch that the author meant, as told by its type or its `kind`.
    fn report_branches(
        &self,
        error: &ValidationError<'_>,
        branches: &[Vec<ValidationError<'static>>],
        root: &Place<'_>,
    ) {
        let depth = path_of(error).len();
        let is_tag = |error: &&ValidationError<'_>| {
            matches!(error.kind(), Kind::Constant { .. }) && path_of(error).len() <= depth + 1
        };
        let is_type = |error: &ValidationError<'_>| {
            matches!(error.kind(), Kind::Type { .. }) && path_of(error).len() == depth
        };
        let meant: Vec<_> = branches
            .iter()
            .filter(|branch| !branch.iter().any(|error| is_tag(&error) || is_type(error)))
            .collect();
        let tags: Vec<_> = branches.iter().flatten().filter(is_tag).collect();
        let place = root.along(&path_of(error));
        match (&meant[..], tags.first()) {
            ([branch], _) => branch.iter().for_each(|error| self.report(error, root)),
            ([], Some(tag)) => {
                let options = tags.iter().filter_map(|tag| match tag.kind() {
                    Kind::Constant { expected_value } => Some(&**expected_value),
                    _ => None,
                });
                choose(&root.along(&path_of(tag)), tag.instance(), options);
            }
            ([], None) => branches
                .iter()
                .flatten()
                .take(1)
                .for_each(|error| self.report(error, root)),
            _ => drop(place.error("source.MISSING_FIELD", "The field `kind` is missing.")),
        }
    }
}

fn choose<'a>(place: &Place<'_>, given: &Value, options: impl Iterator<Item = &'a Value>) {
    let given = given
        .as_str()
        .map_or_else(|| json::text(given), String::from);
    let help = suggest(&given, options.filter_map(Value::as_str));
    place
        .invalid(format!("`{}` is not allowed here.", shorten(&given, 80)))
        .maybe_help(help);
}
