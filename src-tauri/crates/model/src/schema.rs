//! Checks values against an author's JSON Schema, and words what is wrong.

use std::{
    borrow::Cow,
    collections::{BTreeMap, VecDeque},
    sync::{Arc, LazyLock, OnceLock},
};

use jsonschema::{
    ValidationError, Validator, error::ValidationErrorKind as Kind, paths::LocationSegment,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::{
    ajv, near_miss::near_miss, outcome::Issue, pattern::sharing_one_limit, rule,
    schema_view::References, text::shorten,
};

const MAX_ISSUES: usize = 1000;
const MAX_SHOWN_OPTIONS: usize = 100;
/// In some APIs every schema leads to every other. Past the nearest so many, anything is allowed.
const MAX_REACHED: usize = 500;

static ANYTHING: LazyLock<Value> = LazyLock::new(|| Map::new().into());

/// The schemas that all of one Tool's can refer to, as `#/definitions/NAME`.
pub type Definitions = Arc<Map<String, Value>>;

/// An author's JSON Schema, compiled on first use.
#[derive(Debug, Clone, Deserialize, JsonSchema, TS)]
#[serde(from = "Value")]
#[schemars(with = "rule::JsonSchemaDocument")]
#[ts(as = "Value")]
pub struct Schema {
    pub json: Value,
    /// Its Tool's.
    definitions: Option<Definitions>,
    validator: Arc<OnceLock<Result<Validator, Issue>>>,
}

impl From<Value> for Schema {
    fn from(json: Value) -> Self {
        Self {
            json,
            definitions: None,
            validator: Arc::default(),
        }
    }
}

impl Serialize for Schema {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json.serialize(serializer)
    }
}

impl Schema {
    pub(crate) fn share(&mut self, definitions: &Definitions) {
        self.definitions = Some(definitions.clone());
    }

    pub(crate) fn references(&self) -> References<'_> {
        References {
            root: &self.json,
            shared: self.definitions.as_deref(),
        }
    }

    /// With the definitions of its Tool that it reaches, so that it stands alone.
    pub fn whole(&self) -> Cow<'_, Value> {
        self.whole_within(usize::MAX)
            .unwrap_or(Cow::Borrowed(&self.json))
    }

    /// `None` if its Tool shares definitions, and with them it has more than `limit` values.
    pub fn whole_within(&self, limit: usize) -> Option<Cow<'_, Value>> {
        let Some(shared) = &self.definitions else {
            return Some(Cow::Borrowed(&self.json));
        };
        let own = &self.json["definitions"];
        let mut reached = BTreeMap::new();
        let mut waiting = VecDeque::from([&self.json]);
        let mut count = 0;
        while let Some(value) = waiting.pop_front() {
            count += 1;
            if count > limit {
                return None;
            }
            match value {
                Value::Array(items) => waiting.extend(items),
                Value::Object(keywords) => waiting.extend(keywords.values()),
                _ => continue,
            }
            if let Some(reference) = value["$ref"].as_str()
                && let Some(name) = reference.strip_prefix("#/definitions/")
                && let Some(target) = shared.get(name).filter(|_| own.get(name).is_none())
                && !reached.contains_key(name)
            {
                let target = if reached.len() < MAX_REACHED {
                    target
                } else {
                    &ANYTHING
                };
                reached.insert(name, target);
                waiting.push_back(target);
            }
        }

        let mut whole = Cow::Borrowed(&self.json);
        for (name, target) in reached {
            let definitions = &mut whole.to_mut()["definitions"];
            if !definitions.is_object() {
                *definitions = Map::new().into();
            }
            definitions[name] = target.clone();
        }
        Some(whole)
    }

    fn validator(&self) -> Result<&Validator, &Issue> {
        let compile =
            || ajv::compile_schema(&self.whole()).map_err(|error| issue(&error, describe(&error)));
        self.validator.get_or_init(compile).as_ref()
    }

    /// Why the schema itself is unusable.
    pub fn defect(&self) -> Option<&Issue> {
        self.validator().err()
    }

    /// Every way in which `value` misses the schema.
    pub fn issues(&self, value: &Value) -> Vec<Issue> {
        let validator = match self.validator() {
            Ok(validator) => validator,
            Err(defect) => return vec![defect.clone()],
        };
        sharing_one_limit(|| {
            let mut issues = Vec::new();
            if validator.is_valid(value) {
                return issues;
            }
            for error in validator.iter_errors(value).take(MAX_ISSUES) {
                self.collect(&error, &mut issues);
            }
            issues.truncate(MAX_ISSUES);
            issues
        })
    }

    fn collect(&self, error: &ValidationError<'_>, issues: &mut Vec<Issue>) {
        match error.kind() {
            Kind::AdditionalProperties { unexpected } => {
                let schema_path = error.schema_path().as_str();
                let pointer = schema_path.replace("/additionalProperties", "/properties");
                let known = self.json.pointer(&pointer).and_then(Value::as_object);
                for name in unexpected.iter().take(MAX_ISSUES) {
                    issues.push(issue(error, describe_unknown_property(name, known)));
                }
            }
            Kind::AnyOf { context } | Kind::OneOfNotValid { context } => {
                for cause in context.iter().flatten() {
                    self.collect(cause, issues);
                }
                issues.push(issue(error, describe(error)));
            }
            Kind::PropertyNames { error: cause } => {
                issues.push(Issue {
                    path: path_of(error),
                    ..issue(cause, describe(cause))
                });
                issues.push(issue(error, "a property's name is not allowed".into()));
            }
            _ => issues.push(issue(error, describe(error))),
        }
    }
}

fn describe_unknown_property(name: &str, known: Option<&Map<String, Value>>) -> String {
    let message = format!("\"{}\" is not an allowed property", shorten(name, 80));
    match known.and_then(|known| near_miss(name, known.keys())) {
        Some(near) => format!("{message} (did you mean \"{near}\"?)"),
        None => message,
    }
}

/// The library's message, with a long value cut short.
pub fn describe(error: &ValidationError<'_>) -> String {
    let shown = match error.instance().as_ref() {
        Value::Object(_) => "the object".to_owned(),
        Value::Array(_) => "the list".to_owned(),
        scalar => shorten(&scalar.to_string(), 80),
    };
    // The library names only two options, and an agent needs them all to choose.
    if let Kind::Enum { options } = error.kind()
        && let Some(options) = options.as_array()
    {
        let named: Vec<String> = options
            .iter()
            .take(MAX_SHOWN_OPTIONS)
            .map(|option| shorten(&option.to_string(), 80))
            .collect();
        let more = match options.len() - named.len() {
            0 => String::new(),
            more => format!(", and {more} more"),
        };
        return format!("{shown} is not one of {}{more}", named.join(", "));
    }
    shorten(&error.masked_with(shown).to_string(), 400)
}

pub fn path_of(error: &ValidationError<'_>) -> Vec<Value> {
    let step = |segment: LocationSegment<'_>| match segment {
        LocationSegment::Property(name) => Value::from(name),
        LocationSegment::Index(index) => index.into(),
    };
    error.instance_path().segments().map(step).collect()
}

fn issue(error: &ValidationError<'_>, message: String) -> Issue {
    let keyword = match error.kind().keyword() {
        ajv::INTEGER_FORMAT => "format",
        "required" if is_under_dependencies(error) => "dependencies",
        "falseSchema" => "false schema",
        keyword => keyword,
    };
    Issue {
        code: format!("json-schema.{keyword}"),
        message,
        path: path_of(error),
    }
}

fn is_under_dependencies(error: &ValidationError<'_>) -> bool {
    let mut last_steps = error.schema_path().as_str().rsplit('/').take(2);
    last_steps.any(|step| step == "dependencies")
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn answers_match_ajv() {
        let referring = json!({
            "$ref": "#/definitions/n",
            "minimum": 5,
            "definitions": {"n": {"type": "integer"}}
        });
        for (schema, accepted, refused) in [
            (
                json!({"type": "string", "nullable": true}),
                json!(null),
                json!(1),
            ),
            (referring, json!(5), json!(4)),
            (json!({"pattern": "^\\d\\p{L}$"}), json!("1é"), json!("١é")),
            (json!({"format": "email"}), json!("a@b.co"), json!("a@b")),
            (
                json!({"format": "uuid"}),
                json!("123e4567-e89b-12d3-a456-426614174000"),
                json!("123"),
            ),
            (
                json!({"format": "date-time"}),
                json!("2024-02-29 10:00:00+0100"),
                json!("2023-02-29T10:00:00Z"),
            ),
            (
                json!({"format": "int32"}),
                json!(2147483647),
                json!(2147483648u32),
            ),
            (
                json!({
                    "$schema": "https://json-schema.org/draft/2020-12/schema",
                    "prefixItems": [{"const": 1}]
                }),
                json!([1]),
                json!([2]),
            ),
        ] {
            let schema = Schema::from(schema);
            assert_eq!(schema.issues(&accepted), [], "{}", schema.json);
            assert_ne!(schema.issues(&refused), [], "{}", schema.json);
        }
    }

    #[test]
    fn a_wrong_option_is_told_all_the_others() {
        let schema = Schema::from(json!({"enum": ["a", "b", "c", "d", "e", 6]}));
        assert_eq!(
            schema.issues(&json!("z"))[0].message,
            r#""z" is not one of "a", "b", "c", "d", "e", 6"#
        );
    }

    #[test]
    fn a_remote_reference_is_a_defect() {
        assert!(
            Schema::from(json!({"$ref": "https://example.test/schema.json"}))
                .defect()
                .is_some()
        );
    }
}
