//! Tool schemas were written for Ajv. This module gives Ajv's answer where the validator's own would differ.

use std::{cmp::Ordering, sync::LazyLock};

use jsonschema::{Draft, Keyword, ValidationError, Validator};
use regress::Regex;
use serde_json::{Value, json};

use crate::{Pattern, shorten};

/// Stands in for `format` on numbers, which the validator applies to text alone.
pub(crate) const INTEGER_FORMAT: &str = "x-integer-format";

pub fn compile_schema(schema: &Value) -> Result<Validator, ValidationError<'static>> {
    let draft = match schema.get("$schema").and_then(Value::as_str) {
        Some(uri) if uri.contains("2020-12") => Draft::Draft202012,
        Some(uri) if uri.contains("2019-09") => Draft::Draft201909,
        _ => Draft::Draft7,
    };
    let mut schema = schema.clone();
    rewrite(&mut schema);
    let bounds = [
        ("formatMinimum", Ordering::is_ge as fn(Ordering) -> bool),
        ("formatMaximum", Ordering::is_le),
        ("formatExclusiveMinimum", Ordering::is_gt),
        ("formatExclusiveMaximum", Ordering::is_lt),
    ];
    let options = bounds
        .into_iter()
        .fold(jsonschema::options(), |options, (keyword, accepts)| {
            options.with_keyword(keyword, move |_, bound, _| {
                let bound = bound.as_str().filter(|bound| instant(bound).is_some());
                let bound = bound.ok_or_else(|| {
                    ValidationError::custom(format!("{keyword} must be a date or a date-time"))
                })?;
                let (complaint, bound) =
                    (format!("is on the wrong side of {bound}"), instant(bound));
                Ok(rule(complaint, move |value| {
                    value
                        .as_str()
                        .and_then(instant)
                        .is_none_or(|given| accepts(Some(given).cmp(&bound)))
                }))
            })
        });
    options
        .with_draft(draft)
        .should_validate_formats(true)
        // JavaScript's syntax and character classes.
        .with_keyword("pattern", |_, pattern, _| {
            let source = pattern.as_str().unwrap_or_default();
            let compiled = Pattern::new(source).map_err(|why| {
                ValidationError::custom(format!("the pattern {pattern} is not valid: {why}"))
            })?;
            Ok(Box::new(PatternRule {
                pattern: compiled,
                source: source.into(),
            }))
        })
        // By float division, so 0.3 is no multiple of 0.1.
        .with_keyword("multipleOf", |_, step, _| match step.as_f64() {
            Some(step) if step > 0.0 => {
                Ok(rule(format!("is not a multiple of {step}"), move |value| {
                    value
                        .as_f64()
                        .is_none_or(|number| (number / step).fract() == 0.0)
                }))
            }
            _ => Err(ValidationError::custom(
                "multipleOf must be a number above 0",
            )),
        })
        .with_keyword(INTEGER_FORMAT, |_, bits, _| {
            let limit = if bits == 32 {
                2f64.powi(31)
            } else {
                f64::INFINITY
            };
            Ok(rule(format!("is not an int{bits}"), move |value| {
                value
                    .as_f64()
                    .is_none_or(|number| number.fract() == 0.0 && (-limit..limit).contains(&number))
            }))
        })
        .with_format("email", is_email)
        .with_format("uuid", |text| matches(&UUID, text))
        .with_format("hostname", is_hostname)
        .with_format("duration", |text| {
            !text.contains(char::is_lowercase) && matches(&DURATION, text)
        })
        .with_format("byte", |text| text.len() % 4 == 0 && matches(&BASE64, text))
        .with_format("url", |text| matches(&URL, text))
        .with_format("time", |text| is_time(text, true))
        .with_format("iso-time", |text| is_time(text, false))
        .with_format("date-time", |text| is_date_time(text, true))
        .with_format("iso-date-time", |text| is_date_time(text, false))
        .build(&schema)
}

/// Spells Ajv's extensions in plain draft 7: `nullable`, integer formats, and keywords beside a `$ref`.
fn rewrite(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else {
        return;
    };
    for (keyword, value) in keywords.iter_mut() {
        match (keyword.as_str(), value) {
            ("const" | "enum" | "default" | "examples", _) => {}
            (
                "properties" | "patternProperties" | "definitions" | "$defs" | "dependencies"
                | "dependentSchemas",
                Value::Object(named),
            ) => named.values_mut().for_each(rewrite),
            (_, Value::Array(schemas)) => schemas.iter_mut().for_each(rewrite),
            (_, nested) => rewrite(nested),
        }
    }
    if keywords.get("nullable") == Some(&Value::Bool(true)) {
        match keywords.get_mut("type") {
            Some(Value::Array(types)) if !types.contains(&json!("null")) => {
                types.push(json!("null"))
            }
            Some(one @ Value::String(_)) if one != "null" => *one = json!([one, "null"]),
            _ => {}
        }
    }
    let mut also = Vec::new();
    match keywords.get("format").and_then(Value::as_str) {
        Some("int32") => also.push(json!({INTEGER_FORMAT: 32})),
        Some("int64") => also.push(json!({INTEGER_FORMAT: 64})),
        _ => {}
    }
    if keywords.len() > 1 {
        also.extend(
            keywords
                .shift_remove("$ref")
                .map(|target| json!({"$ref": target})),
        );
    }
    if !also.is_empty()
        && let Value::Array(all) = keywords.entry("allOf").or_insert(json!([]))
    {
        all.extend(also);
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
) -> Box<dyn for<'a> Keyword<'a>> {
    Box::new(Rule { accepts, complaint })
}

impl<'i, Accepts: Fn(&Value) -> bool + Send + Sync> Keyword<'i> for Rule<Accepts> {
    fn validate(&self, instance: &'i Value) -> Result<(), ValidationError<'i>> {
        if self.is_valid(instance) {
            return Ok(());
        }
        Err(ValidationError::custom(format!(
            "{} {}",
            shorten(&instance.to_string(), 80),
            self.complaint
        )))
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
            Some(Err(why)) => format!("cannot be checked: {why}"),
        };
        Err(ValidationError::custom(format!(
            "{} {complaint}",
            shorten(&instance.to_string(), 80)
        )))
    }

    fn is_valid(&self, instance: &'i Value) -> bool {
        instance
            .as_str()
            .is_none_or(|text| self.pattern.is_match(text) == Ok(true))
    }
}

fn instant(text: &str) -> Option<jiff::Timestamp> {
    text.parse()
        .or_else(|_| format!("{text}T00:00:00Z").parse())
        .ok()
}

fn regex(pattern: &str) -> Regex {
    Regex::with_flags(pattern, "i").expect("the pattern is valid")
}

static UUID: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(urn:uuid:)?[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$"));
static DURATION: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^P(\d+W|(?=.)(\d+Y)?(\d+M)?(\d+D)?(T(?=.)(\d+H)?(\d+M)?(\d+S)?)?)$"));
static BASE64: LazyLock<Regex> = LazyLock::new(|| regex(r"^[a-z\d+/]*={0,2}$"));
static URL: LazyLock<Regex> = LazyLock::new(|| regex(r"^(https?|ftp)://[^\s/.]+\.[^\s/]+(/\S*)?$"));
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"^(([01]\d|2[0-3]):[0-5]\d:[0-5]\d|23:59:60)(\.\d+)?(z|[+-]([01]\d|2[0-3])(:?[0-5]\d)?)?$",
    )
});
static DATE: LazyLock<Validator> = LazyLock::new(|| {
    jsonschema::draft7::options()
        .should_validate_formats(true)
        .build(&json!({"format": "date"}))
        .expect("a valid schema")
});

fn matches(regex: &Regex, text: &str) -> bool {
    regex.find(text).is_some()
}

fn is_time(text: &str, needs_zone: bool) -> bool {
    matches(&TIME, text) && (!needs_zone || text.contains(['z', 'Z', '+', '-']))
}

fn is_date_time(text: &str, needs_zone: bool) -> bool {
    text.split_once(['T', 't', ' '])
        .is_some_and(|(date, time)| DATE.is_valid(&json!(date)) && is_time(time, needs_zone))
}

fn made_of(part: &str, extra: &str) -> bool {
    !part.is_empty()
        && part
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || extra.contains(c))
}

fn is_label(label: &str) -> bool {
    made_of(label, "-") && !label.starts_with('-') && !label.ends_with('-')
}

fn is_hostname(text: &str) -> bool {
    let name = text.strip_suffix('.').unwrap_or(text);
    name.len() <= 253
        && name
            .split('.')
            .all(|label| label.len() <= 63 && is_label(label))
}

/// Unlike the RFC, Ajv wants a dot in the domain and no quoted part.
fn is_email(text: &str) -> bool {
    text.split_once('@').is_some_and(|(local, domain)| {
        local
            .split('.')
            .all(|atom| made_of(atom, "!#$%&'*+/=?^_`{|}~-"))
            && domain.contains('.')
            && domain.split('.').all(is_label)
    })
}
