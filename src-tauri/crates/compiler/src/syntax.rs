//! YAML and JSON text as values.

use std::{borrow::Cow, fmt};

use firedrill_model::{Position, json, shorten};
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};

pub(crate) const MAX_DEPTH: usize = 100;

/// YAML 1.2. Aliases may add only so much, which stops a bomb within moments.
pub fn read_yaml(text: &str) -> Result<Value, (Position, String)> {
    let nodes = text.len() + 1_000_000;
    let options = serde_saphyr::options! {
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
        let at = error.location().map(|at| Position {
            line: at.line() as usize,
            column: at.column() as usize,
        });
        let why = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
        let why = why
            .lines()
            .next()
            .unwrap_or_default()
            .split(" at line ")
            .next()
            .unwrap_or_default();
        if why.contains("reference to unknown value") {
            let why =
                "This alias names no earlier anchor. Put text that starts with `*` in quotes.";
            return (at.unwrap_or(Position::START), why.into());
        }
        let is_limit =
            error.budget_breach().is_some() || why.contains("limit") || why.contains("replayed");
        let lead = if is_limit {
            "The YAML is nested too deeply, or its aliases expand too far"
        } else {
            "This is not valid YAML"
        };
        (
            at.unwrap_or(Position::START),
            format!("{lead}: {}.", shorten(why.trim_end_matches('.'), 300)),
        )
    })
}

/// `0b11` is text in YAML 1.2, but the library has no option to stop reading it as a number.
fn quote_binary_numbers(text: &str) -> Cow<'_, str> {
    let starts_binary = |word: &str| {
        word.strip_prefix("0b")
            .is_some_and(|rest| rest.starts_with(['0', '1']))
    };
    let is_word_start = |at: usize| !text[..at].ends_with(char::is_alphanumeric);
    if !text
        .match_indices("0b")
        .any(|(at, _)| is_word_start(at) && starts_binary(&text[at..]))
    {
        return text.into();
    }
    let (mut quoted, mut copied) = (String::new(), 0);
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        if let (
            Event::Scalar {
                value,
                style: ScalarStyle::Plain { .. },
                ..
            },
            Some(range),
        ) = (event, span.byte_range())
            && value
                .trim_start_matches(['+', '-'])
                .strip_prefix("0b")
                .is_some_and(|digits| digits.bytes().all(|digit| b"01".contains(&digit)))
        {
            quoted.extend([&text[copied..range.start], "'", &value, "'"]);
            copied = range.end;
        }
    }
    (quoted + &text[copied..]).into()
}

/// Text that reads back as `value`, with no warning. JSON is YAML too, and is the form for whatever needs it.
pub fn write_yaml(value: &Value) -> String {
    let yaml = serde_saphyr::to_string(value).expect("JSON can be written as YAML");
    let is_faithful = read_yaml(&yaml).is_ok_and(|read| json::same(&read, value));
    if is_faithful && crate::slips::in_yaml(&yaml).is_empty() {
        yaml
    } else {
        json::pretty(value)
    }
}

pub(crate) fn read_json(text: &str) -> Result<Value, (Position, String)> {
    let mended = json::mend_surrogates(text.as_bytes());
    serde_json::from_slice::<UniqueKeys>(&mended)
        .and_then(|_| serde_json::from_slice(&mended))
        .map_err(|error| {
            let line = text
                .lines()
                .nth(error.line().saturating_sub(1))
                .unwrap_or_default();
            let column = line[..line.floor_char_boundary(error.column())]
                .chars()
                .count()
                .max(1);
            let why = match error.to_string() {
                why if why.starts_with("recursion") => {
                    format!("The file is nested more than {MAX_DEPTH} levels deep.")
                }
                why => format!(
                    "This is not valid JSON: {}.",
                    why.split(" at line ").next().unwrap_or_default()
                ),
            };
            (
                Position {
                    line: error.line().max(1),
                    column,
                },
                why,
            )
        })
}

/// Any JSON in which no object repeats a key; a plain `Value` would keep the last.
struct UniqueKeys;

impl<'de> Deserialize<'de> for UniqueKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($visit:ident($($kind:ty)?)),*) => {$(
        fn $visit<E>(self $(, _: $kind)?) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> de::Visitor<'de> for UniqueKeys {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("JSON")
    }

    accept!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut fields: A) -> Result<Self, A::Error> {
        let mut seen = std::collections::HashSet::new();
        while let Some(key) = fields.next_key::<String>()? {
            if let Some(key) = seen.replace(key) {
                return Err(de::Error::custom(format!(
                    "duplicate key `{}`",
                    shorten(&key, 80)
                )));
            }
            fields.next_value::<Self>()?;
        }
        Ok(self)
    }
}
