//! Tool schemas were written for Ajv. This gives Ajv's answer where the validator's would differ.

use std::cmp::Ordering;

use jsonschema::{Draft, Keyword, ValidationError, Validator};
use serde_json::{Map, Value, json};

use crate::{formats, pattern::Pattern, text::shorten};

/// Stands in for `format` on numbers, which the validator applies to text alone.
pub(crate) const INTEGER_FORMAT: &str = "x-integer-format";

/// Whether a value passes, given how it compares with a bound.
type BoundTest = fn(Ordering) -> bool;

const DATE_BOUNDS: [(&str, BoundTest); 4] = [
    ("formatMinimum", Ordering::is_ge),
    ("formatMaximum", Ordering::is_le),
    ("formatExclusiveMinimum", Ordering::is_gt),
    ("formatExclusiveMaximum", Ordering::is_lt),
];

type BoxedKeyword = Box<dyn for<'a> Keyword<'a>>;

pub fn compile_schema(schema: &Value) -> Result<Validator, ValidationError<'static>> {
    let draft = match schema.get("$schema").and_then(Value::as_str) {
        Some(uri) if uri.contains("2020-12") => Draft::Draft202012,
        Some(uri) if uri.contains("2019-09") => Draft::Draft201909,
        _ => Draft::Draft7,
    };
    let mut schema = schema.clone();
    rewrite(&mut schema);

    let mut options = jsonschema::options();
    for (keyword, accepts) in DATE_BOUNDS {
        options = options.with_keyword(keyword, move |_, bound, _| {
            date_bound(keyword, bound, accepts)
        });
    }
    options
        .with_draft(draft)
        .should_validate_formats(true)
        .with_keyword("pattern", |_, source, _| javascript_pattern(source))
        .with_keyword("multipleOf", |_, step, _| multiple_of(step))
        .with_keyword(INTEGER_FORMAT, |_, bits, _| Ok(integer_format(bits)))
        .with_format("email", formats::is_email)
        .with_format("uuid", formats::is_uuid)
        .with_format("hostname", formats::is_hostname)
        .with_format("duration", formats::is_duration)
        .with_format("byte", formats::is_base64)
        .with_format("url", formats::is_url)
        .with_format("time", formats::is_time_with_zone)
        .with_format("iso-time", formats::is_time)
        .with_format("date-time", formats::is_date_time_with_zone)
        .with_format("iso-date-time", formats::is_date_time)
        .build(&schema)
}

fn date_bound(
    keyword: &str,
    bound: &Value,
    accepts: BoundTest,
) -> Result<BoxedKeyword, ValidationError<'static>> {
    let written = bound.as_str().unwrap_or_default();
    let Some(bound) = instant(written) else {
        let message = format!("{keyword} must be a date or a date-time");
        return Err(ValidationError::custom(message));
    };
    let complaint = format!("is on the wrong side of {written}");
    Ok(rule(complaint, move |value| {
        let given = value.as_str().and_then(instant);
        given.is_none_or(|given| accepts(given.cmp(&bound)))
    }))
}

/// With JavaScript's syntax and character classes.
fn javascript_pattern(written: &Value) -> Result<BoxedKeyword, ValidationError<'static>> {
    let source = written.as_str().unwrap_or_default();
    let pattern = Pattern::new(source).map_err(|reason| {
        ValidationError::custom(format!("the pattern {written} is not valid: {reason}"))
    })?;
    Ok(Box::new(PatternRule {
        pattern,
        source: source.into(),
    }))
}

/// By float division, so 0.3 is no multiple of 0.1.
fn multiple_of(step: &Value) -> Result<BoxedKeyword, ValidationError<'static>> {
    let Some(step) = step.as_f64().filter(|step| *step > 0.0) else {
        return Err(ValidationError::custom(
            "multipleOf must be a number above 0",
        ));
    };
    Ok(rule(format!("is not a multiple of {step}"), move |value| {
        let number = value.as_f64();
        number.is_none_or(|number| (number / step).fract() == 0.0)
    }))
}

fn integer_format(bits: &Value) -> BoxedKeyword {
    let limit = if bits == 32 {
        2f64.powi(31)
    } else {
        f64::INFINITY
    };
    rule(format!("is not an int{bits}"), move |value| {
        let number = value.as_f64();
        number.is_none_or(|number| number.fract() == 0.0 && (-limit..limit).contains(&number))
    })
}

/// Spells Ajv's extensions in plain draft 7: `nullable`, integer formats, keywords beside a `$ref`.
fn rewrite(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else {
        return;
    };
    for (keyword, value) in keywords.iter_mut() {
        rewrite_nested(keyword, value);
    }
    if keywords.get("nullable") == Some(&Value::Bool(true)) {
        allow_null(keywords);
    }

    let mut extra_schemas = Vec::new();
    match keywords.get("format").and_then(Value::as_str) {
        Some("int32") => extra_schemas.push(json!({INTEGER_FORMAT: 32})),
        Some("int64") => extra_schemas.push(json!({INTEGER_FORMAT: 64})),
        _ => {}
    }
    if keywords.len() > 1 {
        let target = keywords.shift_remove("$ref");
        extra_schemas.extend(target.map(|target| json!({"$ref": target})));
    }
    if extra_schemas.is_empty() {
        return;
    }
    let all_of = keywords.entry("allOf").or_insert(json!([]));
    if let Value::Array(schemas) = all_of {
        schemas.extend(extra_schemas);
    }
}

/// Rewrites the schemas in one keyword's value.
fn rewrite_nested(keyword: &str, value: &mut Value) {
    if matches!(keyword, "const" | "enum" | "default" | "examples") {
        return;
    }
    let has_named_schemas = matches!(
        keyword,
        "properties"
            | "patternProperties"
            | "definitions"
            | "$defs"
            | "dependencies"
            | "dependentSchemas"
    );
    match value {
        Value::Object(schemas) if has_named_schemas => {
            for schema in schemas.values_mut() {
                rewrite(schema);
            }
        }
        Value::Array(schemas) => {
            for schema in schemas {
                rewrite(schema);
            }
        }
        schema => rewrite(schema),
    }
}

fn allow_null(keywords: &mut Map<String, Value>) {
    match keywords.get_mut("type") {
        Some(Value::Array(types)) if !types.contains(&json!("null")) => types.push(json!("null")),
        Some(one @ Value::String(_)) if one != "null" => *one = json!([one, "null"]),
        _ => {}
    }
}

/// A keyword of our own: what it accepts, and what to say of a value that it does not.
struct Rule<Accepts> {
    accepts: Accepts,
    complaint: String,
}

fn rule(
    complaint: String,
    accepts: impl Fn(&Value) -> bool + Send + Sync + 'static,
) -> BoxedKeyword {
    Box::new(Rule { accepts, complaint })
}

impl<'i, Accepts: Fn(&Value) -> bool + Send + Sync> Keyword<'i> for Rule<Accepts> {
    fn validate(&self, instance: &'i Value) -> Result<(), ValidationError<'i>> {
        if self.is_valid(instance) {
            return Ok(());
        }
        Err(refusal(instance, &self.complaint))
    }

    fn is_valid(&self, instance: &'i Value) -> bool {
        (self.accepts)(instance)
    }
}

struct PatternRule {
    pattern: Pattern,
    source: String,
}

impl<'i> Keyword<'i> for PatternRule {
    fn validate(&self, instance: &'i Value) -> Result<(), ValidationError<'i>> {
        let complaint = match instance.as_str().map(|text| self.pattern.is_match(text)) {
            None | Some(Ok(true)) => return Ok(()),
            Some(Ok(false)) => format!("does not match /{}/", self.source),
            Some(Err(reason)) => format!("cannot be checked: {reason}"),
        };
        Err(refusal(instance, &complaint))
    }

    fn is_valid(&self, instance: &'i Value) -> bool {
        instance
            .as_str()
            .is_none_or(|text| self.pattern.is_match(text) == Ok(true))
    }
}

fn refusal<'a>(instance: &Value, complaint: &str) -> ValidationError<'a> {
    let shown = shorten(&instance.to_string(), 80);
    ValidationError::custom(format!("{shown} {complaint}"))
}

/// A date alone means its first moment, in UTC.
fn instant(text: &str) -> Option<jiff::Timestamp> {
    text.parse()
        .or_else(|_| format!("{text}T00:00:00Z").parse())
        .ok()
}
