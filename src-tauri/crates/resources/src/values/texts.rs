//! Ids and other text that a server makes, in the shape of a pattern, a format or an example.

use firedrill_behavior::split_mix;
use firedrill_model::{Kind, SchemaView};
use regex_syntax::hir::{Class, Hir, HirKind};
use serde_json::Value;

use super::scalars::accepts;

const UUID: &str = "[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}";
/// Of a part that may be of any length.
const USUAL_LENGTH: u32 = 14;
const MAX_LENGTH: usize = 512;
/// So many ids of one resource sort in the order in which they were made.
const ORDERED_IDS: u64 = 10_000_000;

/// For each character, those that it may be, in order.
struct Template(Vec<Vec<char>>);

impl Template {
    fn of_pattern(pattern: &str, repeats: u32) -> Option<Self> {
        let mut template = Self(Vec::new());
        template.add(&regex_syntax::parse(pattern).ok()?, repeats);
        Some(template)
    }

    fn add(&mut self, part: &Hir, repeats: u32) {
        match part.kind() {
            HirKind::Literal(literal) => {
                let text = String::from_utf8_lossy(&literal.0);
                self.0.extend(text.chars().map(|letter| vec![letter]));
            }
            HirKind::Class(class) => self.0.extend(plain_characters(class)),
            HirKind::Repetition(repetition) => {
                let is_character = matches!(repetition.sub.kind(), HirKind::Class(_));
                let wanted = if is_character { repeats } else { 0 };
                let count = wanted.clamp(repetition.min, repetition.max.unwrap_or(u32::MAX));
                for _ in 0..count.min(MAX_LENGTH as u32) {
                    if self.0.len() < MAX_LENGTH {
                        self.add(&repetition.sub, repeats);
                    }
                }
            }
            HirKind::Capture(group) => self.add(&group.sub, repeats),
            HirKind::Concat(parts) => {
                for part in parts {
                    self.add(part, repeats);
                }
            }
            HirKind::Alternation(ways) => {
                let is_fixed = |way: &&Hir| matches!(way.kind(), HirKind::Literal(_));
                let varied = ways.iter().find(|way| !is_fixed(way));
                self.add(varied.unwrap_or(&ways[0]), repeats);
            }
            HirKind::Empty | HirKind::Look(_) => {}
        }
    }

    /// The first characters count, so that ids sort by age, and the others are drawn. Counting
    /// starts where `salt` says, so that two resources' ids look different.
    fn fill(&self, number: u64, salt: u64, stream: &mut u64) -> String {
        let mut capacity = 1;
        let mut counting = 0;
        while counting < self.0.len() && capacity < 2 * ORDERED_IDS {
            capacity *= self.0[counting].len() as u64;
            counting += 1;
        }
        let has_room = capacity >= 2 * ORDERED_IDS;
        let mut count = number + if has_room { salt % (capacity / 2) } else { 0 };

        let mut text = vec![' '; self.0.len()];
        for (position, options) in self.0.iter().enumerate().rev() {
            let length = options.len() as u64;
            let mut choice = split_mix(stream);
            if position < counting {
                choice = count;
                count /= length;
            }
            text[position] = options[(choice % length) as usize];
        }
        String::from_iter(text)
    }
}

/// Digits and lower-case letters if the class has any, since those are safe in a path.
fn plain_characters(class: &Class) -> Option<Vec<char>> {
    let Class::Unicode(class) = class else {
        return None;
    };
    let has = |letter: &char| {
        let mut ranges = class.ranges().iter();
        ranges.any(|range| (range.start()..=range.end()).contains(letter))
    };
    let mut plain = Vec::from_iter(('0'..='9').filter(has));
    let lower = Vec::from_iter(('a'..='z').filter(has));
    if lower.is_empty() {
        plain.extend(('A'..='Z').filter(has));
    }
    plain.extend(lower);
    if plain.is_empty() {
        plain.push(class.ranges().first()?.start());
    }
    Some(plain)
}

/// `ord_123` gives `ord_` and digits.
fn pattern_like(example: &str) -> String {
    let is_hex = |text: &str| text.bytes().all(|byte| byte.is_ascii_hexdigit());
    if example.len() == 36 && example.split('-').all(is_hex) {
        return UUID.into();
    }
    let prefix_length = match example.find(['_', '-']) {
        Some(end) if example[..end].chars().all(char::is_alphabetic) => end + 1,
        _ => 0,
    };
    let (prefix, rest) = example.split_at(prefix_length);
    let characters = if rest.bytes().all(|byte| byte.is_ascii_digit()) {
        "[1-9][0-9]"
    } else if is_hex(rest) {
        "[0-9a-f]"
    } else if rest.contains(char::is_lowercase) {
        "[0-9a-z]"
    } else {
        "[0-9A-Z]"
    };
    let least = rest.len().min(40).saturating_sub(1);
    format!("{}{characters}{{{least},}}", regex_syntax::escape(prefix))
}

/// The patterns to try, the likeliest first.
fn patterns_for(view: &SchemaView<'_>, example: Option<&str>) -> Vec<String> {
    let mut patterns = Vec::new();
    patterns.extend(
        view.keyword("pattern")
            .and_then(Value::as_str)
            .map(String::from),
    );
    match view.format() {
        "uuid" | "uuid4" | "guid" => patterns.push(UUID.into()),
        "email" => patterns.push(r"[a-z]+@example\.com".into()),
        "uri" | "url" | "uri-reference" => patterns.push(r"https://example\.com/[a-z]+".into()),
        "hostname" => patterns.push(r"[a-z]+\.example\.com".into()),
        "ipv4" => patterns.push(r"192\.0\.2\.[1-9][0-9]".into()),
        "ipv6" => patterns.push("2001:db8::[0-9a-f]{4}".into()),
        "time" => patterns.push("00:00:00Z".into()),
        "duration" => patterns.push("P1D".into()),
        "byte" => patterns.push("[a-z]{16}".into()),
        "int64" | "uint64" | "snowflake" => patterns.push("[1-9][0-9]+".into()),
        _ => {}
    }
    patterns.extend(example.map(pattern_like));
    patterns.push("[0-9a-z]+".into());
    patterns
}

/// The `number`th id of a resource. `None` if nothing that was tried fits the schema.
pub(crate) fn new_id(
    view: &SchemaView<'_>,
    example: Option<&Value>,
    number: u64,
    salt: u64,
    stream: &mut u64,
) -> Option<Value> {
    let view = view.settled();
    let bound = |keyword| view.keyword(keyword).and_then(Value::as_u64);
    if matches!(view.kind(), Some(Kind::Integer | Kind::Number)) {
        let least = bound("minimum").unwrap_or(1);
        let id = if number < least {
            least + number - 1
        } else {
            number
        };
        return Some(id.into());
    }

    let least = bound("minLength").unwrap_or(0).min(MAX_LENGTH as u64) as u32;
    let example = view.example().or(example).and_then(Value::as_str);
    for pattern in patterns_for(&view, example) {
        for repeats in (1..=USUAL_LENGTH.max(least)).rev() {
            let Some(template) = Template::of_pattern(&pattern, repeats) else {
                break;
            };
            let text = Value::from(template.fill(number, salt, stream));
            if accepts(&view, &text) {
                return Some(text);
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use firedrill_model::Schema;
    use proptest::{prelude::*, test_runner::RngSeed};
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 16,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn ids_fit_their_schema_and_sort_by_age(number in 1..900_u64, salt: u64, mut stream: u64) {
            for (schema, start) in [
                (json!({"type": "string"}), ""),
                (json!({"type": "string", "maxLength": 4}), ""),
                (json!({"format": "uuid"}), ""),
                (json!({"pattern": "^QU[0-9a-fA-F]{32}$"}), "QU"),
                (json!({"pattern": "^(0|[1-9][0-9]*)$"}), ""),
                (json!({"pattern": "^A-\\d{3}$"}), "A-"),
                (json!({"examples": ["ord_123"], "maxLength": 12}), "ord_"),
            ] {
                let schema = Schema::from(schema);
                let [older, newer] = [number, number + 1]
                    .map(|number| new_id(&schema.view(), None, number, salt, &mut stream).unwrap());
                prop_assert_eq!(schema.issues(&older), []);
                prop_assert!(older.as_str().unwrap().starts_with(start));
                prop_assert!(older.as_str() < newer.as_str(), "{} {}", older, newer);
            }
        }
    }
}
