//! Comparisons in words.

use firedrill_model::{
    Code, Error, Result, counted, json, shorten,
    source::{Comparison, Operator},
};
use serde_json::Value;

use super::finding::Finding;

/// A comparison that cannot be made is an error, since either answer might be the wrong one.
pub(crate) fn holds(comparison: &Comparison, actual: &Value) -> Result<bool> {
    comparison.holds(actual).map_err(|why| {
        Error::new(
            Code::CannotJudge,
            format!("The value {} cannot be judged: {why}.", show(actual)),
        )
    })
}

pub(super) fn show(value: &Value) -> String {
    shorten(&value.to_string(), 300)
}

/// As it follows "to": "be at least 900".
pub(super) fn phrase(comparison: &Comparison) -> String {
    let Comparison {
        operator, value, ..
    } = comparison;
    let verb = match operator {
        Operator::Equals => "be",
        Operator::NotEquals => "differ from",
        Operator::GreaterThanOrEqual => "be at least",
        Operator::LessThanOrEqual => "be at most",
        Operator::OneOf => "be one of",
        Operator::Contains => "contain",
        Operator::Matches => return format!("match /{}/", value.as_str().unwrap_or_default()),
    };
    format!("{verb} {}", show(value))
}

/// A comparison of how many of `noun` there are; `which` says which ones.
pub(super) fn count(
    count: usize,
    noun: &str,
    which: &str,
    comparison: &Comparison,
    evidence: Vec<u64>,
) -> Finding {
    let quantifier = match comparison.operator {
        Operator::NotEquals => "any number but",
        Operator::GreaterThanOrEqual => "at least",
        Operator::LessThanOrEqual => "at most",
        _ => "exactly",
    };
    let expected_count = comparison.value.as_u64().unwrap_or(0);
    Finding {
        holds: comparison.holds(&count.into()) == Ok(true),
        expected_text: format!("{quantifier} {} {which}", counted(expected_count, noun)),
        actual_text: counted(count as u64, noun),
        expected: json::value(comparison),
        actual: count.into(),
        evidence,
        row: None,
    }
}
