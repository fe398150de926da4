//! YAML and JSON text as values.

use std::{borrow::Cow, collections::HashSet, fmt};

use firedrill_model::{Position, json, shorten};
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;
use serde_saphyr::{
    DuplicateKeyPolicy,
    granit_parser::{Event, Parser, ScalarStyle},
};

use crate::typos;

pub(crate) const MAX_DEPTH: usize = 100;

/// YAML 1.2. Aliases may add only so much, which stops a bomb within moments.
/// The error is where the text goes wrong, and a sentence about it.
pub fn read_yaml(text: &str) -> Result<Value, (Position, String)> {
    parse_yaml(text, DuplicateKeyPolicy::Error)
}

/// For a file that its user does not write, and cannot be asked to mend.
pub(crate) fn read_foreign_yaml(text: &str) -> Result<Value, (Position, String)> {
    let parse = |text: &str| parse_yaml(text, DuplicateKeyPolicy::LastWins);
    parse(text).or_else(|error| match quote_scalars(text, is_endless_number) {
        quoted if quoted != text => parse(&quoted),
        _ => Err(error),
    })
}

/// JSON has no such number. It is mostly an id that lacks its quotes, as `5e8412` is.
fn is_endless_number(scalar: &str) -> bool {
    let bare = scalar
        .trim_start_matches(['+', '-'])
        .trim_start_matches('.');
    let is_too_long = bare.bytes().all(|digit| digit.is_ascii_digit()) && bare.len() > 19;
    is_too_long || bare.parse::<f64>().is_ok_and(|number| !number.is_finite())
}

fn parse_yaml(text: &str, duplicate_keys: DuplicateKeyPolicy) -> Result<Value, (Position, String)> {
    let nodes = text.len() + 1_000_000;
    let options = serde_saphyr::options! {
        duplicate_keys: duplicate_keys,
        strict_booleans: true,
        with_snippet: false,
        allow_numeric_underscores: false,
        lowercase_radix_prefixes_only: true,
        budget: serde_saphyr::budget! {
            max_depth: MAX_DEPTH + 1,
            max_nodes: nodes,
            max_events: nodes * 2,
            max_total_scalar_bytes: text.len() + (64 << 20),
            enforce_alias_anchor_ratio: false,
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: 500_000 },
    };
    serde_saphyr::from_str_with_options(&quote_binary_numbers(text), options).map_err(|error| {
        let position = match error.location() {
            Some(location) => Position {
                line: location.line() as usize,
                column: location.column() as usize,
            },
            None => Position::START,
        };
        (position, describe_yaml_error(&error))
    })
}

fn describe_yaml_error(error: &serde_saphyr::Error) -> String {
    let rendered = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
    let reason = without_position(rendered.lines().next().unwrap_or_default());
    if reason.contains("reference to unknown value") {
        return "This alias names no earlier anchor. Put text that starts with `*` in quotes."
            .into();
    }

    let is_limit =
        error.budget_breach().is_some() || reason.contains("limit") || reason.contains("replayed");
    let lead = if is_limit {
        "The YAML is nested too deeply, or its aliases expand too far"
    } else {
        "This is not valid YAML"
    };
    format!("{lead}: {}.", shorten(reason.trim_end_matches('.'), 300))
}

/// A parser's message, less the position that a diagnostic shows anyway.
fn without_position(message: &str) -> &str {
    message.split(" at line ").next().unwrap_or_default()
}

/// `0b11` is text in YAML 1.2, but the library has no option to stop reading it as a number.
fn quote_binary_numbers(text: &str) -> Cow<'_, str> {
    if !may_hold_binary_number(text) {
        return text.into();
    }
    quote_scalars(text, is_binary_number).into()
}

fn quote_scalars(text: &str, is_text: fn(&str) -> bool) -> String {
    let mut quoted = String::new();
    let mut copied_up_to = 0;
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        if let Event::Scalar { value, style, .. } = event
            && matches!(style, ScalarStyle::Plain { .. })
            && is_text(&value)
            && let Some(range) = span.byte_range()
        {
            quoted.extend([&text[copied_up_to..range.start], "'", &value, "'"]);
            copied_up_to = range.end;
        }
    }
    quoted.push_str(&text[copied_up_to..]);
    quoted
}

/// A quick look, which spares most files a second parse.
fn may_hold_binary_number(text: &str) -> bool {
    text.match_indices("0b").any(|(offset, prefix)| {
        let starts_word = !text[..offset].ends_with(char::is_alphanumeric);
        starts_word && text[offset + prefix.len()..].starts_with(['0', '1'])
    })
}

fn is_binary_number(scalar: &str) -> bool {
    let digits = scalar.trim_start_matches(['+', '-']).strip_prefix("0b");
    digits.is_some_and(|digits| digits.bytes().all(|digit| b"01".contains(&digit)))
}

/// Text that reads back as `value`, with no warning.
/// JSON is YAML too, and is the form for whatever needs it.
pub fn write_yaml(value: &Value) -> String {
    let yaml = serde_saphyr::to_string(value).expect("JSON can be written as YAML");
    let is_faithful = read_yaml(&yaml).is_ok_and(|read| json::same(&read, value));
    if is_faithful && typos::in_yaml(&yaml).is_empty() {
        yaml
    } else {
        json::pretty(value)
    }
}

/// The error is as that of [`read_yaml`].
pub(crate) fn read_json(text: &str) -> Result<Value, (Position, String)> {
    parse_json::<UniqueKeys>(text)?;
    parse_json(text)
}

/// Of a repeated key, the last counts.
pub(crate) fn read_json_leniently(text: &str) -> Result<Value, (Position, String)> {
    parse_json(text)
}

fn parse_json<T: de::DeserializeOwned>(text: &str) -> Result<T, (Position, String)> {
    serde_json::from_slice(&json::mend_surrogates(text.as_bytes())).map_err(|error| {
        (
            json_error_position(text, &error),
            describe_json_error(&error),
        )
    })
}

/// The library counts columns in bytes, and a diagnostic in characters.
fn json_error_position(text: &str, error: &serde_json::Error) -> Position {
    let line_number = error.line().max(1);
    let line = text.lines().nth(line_number - 1).unwrap_or_default();
    let before = &line[..line.floor_char_boundary(error.column())];
    Position {
        line: line_number,
        column: before.chars().count().max(1),
    }
}

fn describe_json_error(error: &serde_json::Error) -> String {
    let message = error.to_string();
    if message.starts_with("recursion") {
        format!("The file is nested more than {MAX_DEPTH} levels deep.")
    } else {
        format!("This is not valid JSON: {}.", without_position(&message))
    }
}

/// Any JSON in which no object repeats a key; a plain `Value` would keep the last.
struct UniqueKeys;

impl<'de> Deserialize<'de> for UniqueKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

impl<'de> de::Visitor<'de> for UniqueKeys {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_i64<E>(self, _: i64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_u64<E>(self, _: u64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_str<E>(self, _: &str) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut fields: A) -> Result<Self, A::Error> {
        let mut seen: HashSet<String> = HashSet::new();
        while let Some(key) = fields.next_key::<String>()? {
            if seen.contains(&key) {
                let message = format!("duplicate key `{}`", shorten(&key, 80));
                return Err(de::Error::custom(message));
            }
            seen.insert(key);
            fields.next_value::<Self>()?;
        }
        Ok(self)
    }
}
