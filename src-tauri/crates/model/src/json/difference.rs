//! Where two values first part, short enough for a message.

use serde_json::Value;

use super::{path_text, same, text};
use crate::shorten;

const CHARACTERS_BEFORE: usize = 40;
const CHARACTERS_SHOWN: usize = 160;

#[derive(Debug, PartialEq)]
pub struct Parting {
    pub path: String,
    /// What each side has there, or `None` if it has nothing. A long text is shown from shortly
    /// before the two part.
    pub left: Option<String>,
    pub right: Option<String>,
}

/// Goes down from `path` to the first part in which the two differ.
pub fn parting(mut path: Vec<Value>, left: Option<&Value>, right: Option<&Value>) -> Parting {
    match (left, right) {
        (Some(Value::Object(left)), Some(Value::Object(right))) => {
            let mut names = left.keys().chain(right.keys());
            if let Some(name) = names.find(|name| differ(left.get(*name), right.get(*name))) {
                path.push(name.as_str().into());
                return parting(path, left.get(name), right.get(name));
            }
        }
        (Some(Value::Array(left)), Some(Value::Array(right))) => {
            let mut indexes = 0..left.len().max(right.len());
            if let Some(index) = indexes.find(|index| differ(left.get(*index), right.get(*index))) {
                path.push(index.into());
                return parting(path, left.get(index), right.get(index));
            }
        }
        _ => {}
    }

    let mut skipped = 0;
    if let (Some(Value::String(left)), Some(Value::String(right))) = (left, right) {
        let pairs = left.chars().zip(right.chars());
        let shared = pairs.take_while(|(left, right)| left == right).count();
        skipped = shared.saturating_sub(CHARACTERS_BEFORE);
    }
    Parting {
        path: path_text(&path),
        left: left.map(|value| excerpt(value, skipped)),
        right: right.map(|value| excerpt(value, skipped)),
    }
}

fn differ(left: Option<&Value>, right: Option<&Value>) -> bool {
    match (left, right) {
        (Some(left), Some(right)) => !same(left, right),
        _ => true,
    }
}

fn excerpt(value: &Value, skipped: usize) -> String {
    let Value::String(whole) = value else {
        return shorten(&text(value), CHARACTERS_SHOWN);
    };
    let start = if skipped > 0 { "…" } else { "" };
    let rest = String::from_iter(whole.chars().skip(skipped).take(CHARACTERS_SHOWN + 1));
    text(&format!("{start}{}", shorten(&rest, CHARACTERS_SHOWN)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn it_passes_over_what_is_the_same_and_tells_null_from_absent() {
        let left = json!({"a": 1.0, "items": [{"n": 1}, {"n": 2, "note": null}]});
        let right = json!({"a": 1, "items": [{"n": 1}, {"n": 2}]});
        assert_eq!(
            parting(vec!["row".into()], Some(&left), Some(&right)),
            Parting {
                path: "row.items[1].note".into(),
                left: Some("null".into()),
                right: None,
            }
        );
    }
}
