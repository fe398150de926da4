//! How two attempts' values differ, beyond the ids and times that differ in every attempt.

use std::{collections::HashSet, sync::LazyLock};

use firedrill_model::json;
use jiff::{Timestamp, fmt::rfc2822};
use regex::Regex;
use serde_json::Value;

use super::types::Difference;

const MAX_DIFFERENCES: usize = 50;
/// A time may have been cut to whole seconds.
const ROUNDING_MS: u64 = 1000;
const MINUTE_MS: i64 = 60_000;
const YEAR_MS: u64 = 366 * 86_400_000;
/// From 2001 to 2286, in seconds.
const EPOCH_SECONDS: std::ops::Range<f64> = 1e9..1e10;

/// A time; or the shape of an id: a UUID, a ULID, hex digits, or letters and digits after a prefix;
/// or a word in capitals, which counts as an id only if it is a new row's.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x-u)
        (?i: [0-9a-f]{8} (?:-[0-9a-f]{4}){3} -[0-9a-f]{12} )
        | (?<time>
            \d{4}-\d\d-\d\d [T\x20] \d\d:\d\d:\d\d (?:\.\d+)? (?:Z|[+-]\d\d:?\d\d)?
            | [A-Z][a-z]{2},\x20 \d\d?\x20 [A-Z][a-z]{2}\x20 \d{4}\x20 \d\d:\d\d:\d\d\x20 (?:GMT|[+-]\d{4})
            | \b \d{10} (?:\d{3}|\.\d+)? \b
        )
        | \b (?: [0-9A-HJKMNP-TV-Z]{26} | [0-9a-f]{16,64} | (?:[a-z]+_)+ [A-Za-z0-9]{10,64} (?:_[A-Za-z0-9]+)* ) \b
        | \b (?<word> [A-Z][A-Z0-9]{7,24} ) \b";
    Regex::new(pattern).expect("the pattern is valid")
});

/// The attempt that a value is from.
pub(crate) trait Origin {
    /// A name for the row that the attempt made with this id, which is the same in like attempts.
    fn made_row(&self, id: &str) -> Option<&str>;
    /// Whether its source or its starting rows have this id.
    fn started_with(&self, id: &str) -> bool;
    fn started_ms(&self) -> u64;
    fn duration_ms(&self) -> u64;
}

pub(crate) fn ids_in(text: &str) -> HashSet<String> {
    TOKEN
        .find_iter(text)
        .map(|found| found.as_str().into())
        .collect()
}

/// The same for values that are alike, and for a few that are not.
pub(super) fn fingerprint(value: &Value, origin: &impl Origin) -> String {
    fn blank(value: &mut Value, origin: &impl Origin) {
        match value {
            Value::String(text) if origin.made_row(text).is_some() => text.clear(),
            Value::String(text) => {
                let kept = |found: &regex::Captures<'_>| {
                    let is_known = found.name("time").is_none() && origin.started_with(&found[0]);
                    if is_known {
                        found[0].to_owned()
                    } else {
                        String::new()
                    }
                };
                *text = TOKEN.replace_all(text, kept).into_owned();
            }
            Value::Number(number) if number.as_f64().and_then(epoch_ms).is_some() => {
                *value = Value::Null
            }
            Value::Array(items) => items.iter_mut().for_each(|item| blank(item, origin)),
            Value::Object(fields) => fields.values_mut().for_each(|field| blank(field, origin)),
            _ => {}
        }
    }
    let mut value = value.clone();
    blank(&mut value, origin);
    json::canonical_text(value)
}

pub(crate) struct Sides<'a, T> {
    pub a: &'a T,
    pub b: &'a T,
}

impl<T: Origin> Sides<'_, T> {
    pub fn differences(&self, a: Option<&Value>, b: Option<&Value>) -> Vec<Difference> {
        let mut found = Vec::new();
        self.walk("", a, b, &mut found);
        found
    }

    fn walk(&self, path: &str, a: Option<&Value>, b: Option<&Value>, found: &mut Vec<Difference>) {
        if found.len() >= MAX_DIFFERENCES {
            return;
        }
        match (a, b) {
            (Some(Value::Object(a)), Some(Value::Object(b))) => {
                let dot = if path.is_empty() { "" } else { "." };
                for name in a
                    .keys()
                    .chain(b.keys().filter(|name| !a.contains_key(*name)))
                {
                    self.walk(
                        &format!("{path}{dot}{name}"),
                        a.get(name),
                        b.get(name),
                        found,
                    );
                }
            }
            (Some(Value::Array(a)), Some(Value::Array(b))) => {
                for index in 0..a.len().max(b.len()) {
                    self.walk(
                        &format!("{path}[{index}]"),
                        a.get(index),
                        b.get(index),
                        found,
                    );
                }
            }
            (Some(a), Some(b)) if self.is_same(path, a, b) => {}
            (None, None) => {}
            _ => found.push(Difference {
                path: path.into(),
                a: a.cloned(),
                b: b.cloned(),
            }),
        }
    }

    pub fn is_same(&self, path: &str, a: &Value, b: &Value) -> bool {
        match (a, b) {
            _ if json::same(a, b) => true,
            (Value::String(a), Value::String(b)) => {
                self.is_same_row(a, b) || self.is_same_text(a, b)
            }
            (Value::Number(a), Value::Number(b)) => {
                // An amount may happen to equal a new row's id.
                let is_id = path.to_lowercase().ends_with("id")
                    && self.is_same_row(&a.to_string(), &b.to_string());
                is_id
                    || self
                        .is_same_time(a.as_f64().and_then(epoch_ms), b.as_f64().and_then(epoch_ms))
            }
            _ => false,
        }
    }

    fn is_same_row(&self, a: &str, b: &str) -> bool {
        self.a.made_row(a).is_some() && self.a.made_row(a) == self.b.made_row(b)
    }

    fn is_same_text(&self, a: &str, b: &str) -> bool {
        let mut tokens = TOKEN.captures_iter(a).zip(TOKEN.captures_iter(b));
        TOKEN.split(a).eq(TOKEN.split(b))
            && tokens.all(|(a, b)| match (a.name("time"), b.name("time")) {
                _ if a[0] == b[0] => true,
                _ if self.is_same_row(&a[0], &b[0]) => true,
                _ if a.name("word").or(b.name("word")).is_some() => false,
                (None, None) => self.is_same_id(&a[0], &b[0]),
                _ => self.is_same_time(written_ms(&a[0]), written_ms(&b[0])),
            })
    }

    fn is_same_id(&self, a: &str, b: &str) -> bool {
        if self.a.made_row(a).is_some() || self.b.made_row(b).is_some() {
            return false;
        }
        let prefix = |id: &'_ str| id.split_once('_').map(|(prefix, _)| prefix.to_owned());
        prefix(a) == prefix(b)
            && (looks_random(a) || looks_random(b))
            && !self.a.started_with(a)
            && !self.b.started_with(b)
    }

    /// Each was read from the wall clock if they lie equally far from their attempts' starts. A
    /// time that the agent chose, such as a meeting's, does not, or is on a whole minute.
    fn is_same_time(&self, a: Option<i64>, b: Option<i64>) -> bool {
        let Some((a, b)) = a.zip(b) else { return false };
        if a % MINUTE_MS == 0 && b % MINUTE_MS == 0 {
            return false;
        }
        let after_a = a - self.a.started_ms() as i64;
        let after_b = b - self.b.started_ms() as i64;
        after_a.unsigned_abs() <= YEAR_MS
            && after_a.abs_diff(after_b)
                <= self.a.duration_ms().max(self.b.duration_ms()) + ROUNDING_MS
    }
}

/// Random text goes between digits, capitals and small letters far more often than words do.
fn looks_random(id: &str) -> bool {
    let body = id
        .split('_')
        .max_by_key(|part| part.len())
        .unwrap_or(id)
        .as_bytes();
    let kind = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let switches = body
        .windows(2)
        .filter(|pair| kind(pair[0]) != kind(pair[1]))
        .count();
    switches * 4 >= body.len()
}

/// From seconds, milliseconds, microseconds or nanoseconds.
fn epoch_ms(number: f64) -> Option<i64> {
    let mut readings = [1.0, 1e3, 1e6, 1e9].into_iter().map(|unit| number / unit);
    let seconds = readings.find(|seconds| EPOCH_SECONDS.contains(seconds))?;
    Some((seconds * 1000.0) as i64)
}

/// Only differences matter, so a time with no zone may be read in any.
fn written_ms(text: &str) -> Option<i64> {
    if let Ok(number) = text.parse() {
        return epoch_ms(number);
    }
    let with_no_zone = |_| format!("{text}Z").parse();
    let as_in_mail = |_| rfc2822::DateTimeParser::new().parse_timestamp(text);
    let time: Timestamp = text
        .parse()
        .or_else(with_no_zone)
        .or_else(as_in_mail)
        .ok()?;
    Some(time.as_millisecond())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    struct Attempt {
        made: [&'static str; 3],
        started_ms: u64,
    }

    impl Origin for Attempt {
        fn made_row(&self, id: &str) -> Option<&str> {
            let position = self.made.iter().position(|made| *made == id)?;
            Some(["first", "second", "third"][position])
        }

        fn started_with(&self, id: &str) -> bool {
            ["ch_3MmlLrLkdIwHu7ix", "ch_9QxTb2ZkdIw4u7Pa"].contains(&id)
        }

        fn started_ms(&self) -> u64 {
            self.started_ms
        }

        fn duration_ms(&self) -> u64 {
            2000
        }
    }

    /// `a` began at 2027-01-15T08:00:00Z, and `b` ten minutes later.
    fn differs(a: Value, b: Value) -> bool {
        let sides = Sides {
            a: &Attempt {
                made: ["re_A1b2C3d4E5f6", "re_G7h8I9j0K1l2", "7"],
                started_ms: 1_800_000_000_000,
            },
            b: &Attempt {
                made: ["re_M3n4O5p6Q7r8", "re_S9t0U1v2W3x4", "8"],
                started_ms: 1_800_000_600_000,
            },
        };
        !sides.differences(Some(&a), Some(&b)).is_empty()
    }

    #[test]
    fn what_differs_in_every_attempt_is_no_difference() {
        for (a, b) in [
            (
                json!("Refund re_A1b2C3d4E5f6 is done."),
                json!("Refund re_M3n4O5p6Q7r8 is done."),
            ),
            (json!({"orderId": 7}), json!({"orderId": 8})),
            (
                json!("key-0b9f6c1e-3a7d-4e52-9c41-7d2a8e5f0b13"),
                json!("key-c47a1d90-5b2e-4f68-8a03-1e9c6b7d2f54"),
            ),
            (
                json!("pi_3Kx9aB7cD2eF_secret_Zq8"),
                json!("pi_1Lm4nO6pQ8rS_secret_Yt5"),
            ),
            (
                json!("At 2027-01-15T08:00:01.250Z."),
                json!("At 2027-01-15T08:10:00.100Z."),
            ),
            (json!("2027-01-22 09:00:01"), json!("2027-01-22 09:10:02")),
            (json!("refund-1800000001500"), json!("refund-1800000600020")),
            (
                json!("Fri, 15 Jan 2027 08:00:01 GMT"),
                json!("Fri, 15 Jan 2027 08:10:02 GMT"),
            ),
            (json!([1_800_000_001]), json!([1_800_000_600])),
            (json!(1_800_000_001_500_u64), json!(1_800_000_600_020_u64)),
        ] {
            assert!(!differs(a.clone(), b), "{a}");
        }
    }

    #[test]
    fn what_the_agent_chose_is_a_difference() {
        for (a, b) in [
            (json!("ch_3MmlLrLkdIwHu7ix"), json!("ch_9QxTb2ZkdIw4u7Pa")),
            (json!("re_A1b2C3d4E5f6"), json!("re_S9t0U1v2W3x4")),
            (
                json!("Refund re_A1b2C3d4E5f6 is done."),
                json!("Refund re_M3n4O5p6Q7r8 failed."),
            ),
            (json!({"amount": 7}), json!({"amount": 8})),
            (json!("plan_enterprise2026"), json!("plan_enterprise2027")),
            (json!("2027-01-20T10:00:00Z"), json!("2027-01-20T11:00:00Z")),
            (json!(1_800_400_000), json!(1_800_403_600)),
            (json!("SGVsbG8gTWF5YSwgJDQ4"), json!("SGVsbG8gTWF5YSwgJDEy")),
            (json!("2027-01-20T10:00:00Z"), json!("2027-01-20T10:10:00Z")),
            (json!(2_000_000_001), json!(2_000_000_601)),
            (json!("Use X7K2M9Q4P1"), json!("Use B3N8R5T2W6")),
            (json!({"note": null}), json!({})),
        ] {
            assert!(differs(a.clone(), b), "{a}");
        }
    }
}
