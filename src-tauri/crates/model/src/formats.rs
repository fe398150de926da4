//! Whether text has a JSON Schema `format`, as Ajv judges it.

use std::sync::LazyLock;

use jsonschema::Validator;
use regress::Regex;
use serde_json::json;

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

pub(crate) fn is_uuid(text: &str) -> bool {
    matches(&UUID, text)
}

pub(crate) fn is_duration(text: &str) -> bool {
    !text.contains(char::is_lowercase) && matches(&DURATION, text)
}

pub(crate) fn is_base64(text: &str) -> bool {
    text.len().is_multiple_of(4) && matches(&BASE64, text)
}

pub(crate) fn is_url(text: &str) -> bool {
    matches(&URL, text)
}

pub(crate) fn is_time(text: &str) -> bool {
    matches(&TIME, text)
}

pub(crate) fn is_time_with_zone(text: &str) -> bool {
    is_time(text) && text.contains(['z', 'Z', '+', '-'])
}

pub(crate) fn is_date_time(text: &str) -> bool {
    time_after_date(text).is_some_and(is_time)
}

pub(crate) fn is_date_time_with_zone(text: &str) -> bool {
    time_after_date(text).is_some_and(is_time_with_zone)
}

/// What follows the date, if `text` starts with a valid one.
fn time_after_date(text: &str) -> Option<&str> {
    let (date, time) = text.split_once(['T', 't', ' '])?;
    DATE.is_valid(&json!(date)).then_some(time)
}

fn is_made_of(part: &str, extra: &str) -> bool {
    !part.is_empty()
        && part
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || extra.contains(character))
}

fn is_label(label: &str) -> bool {
    is_made_of(label, "-") && !label.starts_with('-') && !label.ends_with('-')
}

pub(crate) fn is_hostname(text: &str) -> bool {
    let name = text.strip_suffix('.').unwrap_or(text);
    name.len() <= 253
        && name
            .split('.')
            .all(|label| label.len() <= 63 && is_label(label))
}

/// Unlike the RFC, Ajv wants a dot in the domain and no quoted part.
pub(crate) fn is_email(text: &str) -> bool {
    let Some((local, domain)) = text.split_once('@') else {
        return false;
    };
    let is_atom = |atom: &str| is_made_of(atom, "!#$%&'*+/=?^_`{|}~-");
    local.split('.').all(is_atom) && domain.contains('.') && domain.split('.').all(is_label)
}
