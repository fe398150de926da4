//! The assertion on what the agent answered.

use firedrill_model::{
    Result, json,
    source::{Assertion, Check, Comparison, FieldTest, Operator},
};
use serde_json::Value;

use super::{
    compare,
    contrast::{self, Texts},
    finding::Finding,
};
use crate::results::InteractionResult;

/// The last turn that fits.
pub(crate) fn answer_of<'a>(
    turns: &'a [InteractionResult],
    interaction_id: Option<&str>,
    turn: Option<u32>,
) -> Option<&'a InteractionResult> {
    let interaction_id = interaction_id.unwrap_or(&turns.last()?.interaction_id);
    turns.iter().rfind(|played| {
        played.interaction_id == interaction_id && turn.is_none_or(|turn| played.turn == turn)
    })
}

/// Only the turns that `assertions` look at, since a timeline may have thousands.
pub(super) fn answers_for(
    assertions: &[Assertion],
    turns: &[InteractionResult],
) -> Vec<InteractionResult> {
    let mut answers = Vec::new();
    for assertion in assertions {
        if let Check::Output {
            interaction_id,
            turn,
            ..
        } = &assertion.check
        {
            answers.extend(answer_of(turns, interaction_id.as_deref(), *turn));
        }
    }
    answers.sort_by_key(|answer| answer.turn);
    answers.into_iter().chain(turns.last()).cloned().collect()
}

pub(super) fn check(
    turns: &[InteractionResult],
    interaction_id: Option<&str>,
    turn: Option<u32>,
    test: &FieldTest,
) -> Result<Finding> {
    let played = answer_of(turns, interaction_id, turn);
    let output = played.and_then(|played| played.target_result.output.as_ref());
    let path = match played {
        Some(played) if test.path.is_empty() => &played.words_path,
        _ => &test.path,
    };
    let comparison = &test.comparison;
    let actual = output.and_then(|output| json::along(output, path));

    let mut whole = "the agent's answer".to_owned();
    if let Some(id) = interaction_id {
        whole += &format!(" to `{id}`");
    }
    if let Some(turn) = turn {
        whole += &format!(" in turn {turn}");
    }
    let texts = match actual {
        Some(actual) => {
            let mut texts = contrast::of_comparison(&whole, path, actual, comparison);
            texts.actual += &path_hint(actual, comparison).unwrap_or_default();
            texts
        }
        None => Texts {
            expected: contrast::expectation(&whole, path, comparison),
            actual: match output {
                Some(output) => format!("no such field in {}", compare::show(output)),
                None if played.is_some() => "no answer".into(),
                None => "no such turn".into(),
            },
        },
    };
    Ok(Finding {
        holds: match actual {
            Some(actual) => compare::holds(
                comparison,
                as_number(actual, comparison).as_ref().unwrap_or(actual),
            )?,
            None => false,
        },
        expected_text: texts.expected,
        actual_text: texts.actual,
        expected: json::value(&test.comparison),
        actual: actual.cloned().unwrap_or_default(),
        evidence: Vec::new(),
        row: None,
    })
}

/// A command that answers in text cannot give a number in any other way.
fn as_number(actual: &Value, comparison: &Comparison) -> Option<Value> {
    let wants_number = json::one_or_many(&comparison.value)
        .iter()
        .all(Value::is_number);
    if !wants_number || comparison.operator == Operator::Contains {
        return None;
    }
    json::from_f64(actual.as_str()?.trim().parse().ok()?)
}

fn path_hint(actual: &Value, comparison: &Comparison) -> Option<String> {
    if !matches!(comparison.operator, Operator::Contains | Operator::Matches) {
        return None;
    }
    let (name, _) = actual
        .as_object()?
        .iter()
        .find(|(_, field)| field.is_string())?;
    Some(format!(
        ", which is not text (name a field with `path`, such as [{name}])"
    ))
}
