//! The assertion on what the agent answered.

use firedrill_model::{
    Result, json,
    source::{Assertion, Check, FieldTest},
};

use super::{compare, finding::Finding, row_filter::passes};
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
    let actual = output.and_then(|output| json::along(output, &test.path));
    let actual_text = match (actual, output) {
        (Some(actual), _) => compare::show(actual),
        (None, Some(output)) => format!("no such field in {}", compare::show(output)),
        (None, None) if played.is_some() => "no answer".into(),
        (None, None) => "no such turn".into(),
    };

    let mut subject = "the agent's answer".to_owned();
    if !test.path.is_empty() {
        subject = format!("`{}` of {subject}", json::path_text(&test.path));
    }
    if let Some(id) = interaction_id {
        subject += &format!(" to `{id}`");
    }
    if let Some(turn) = turn {
        subject += &format!(" in turn {turn}");
    }
    Ok(Finding {
        holds: match output {
            Some(output) => passes(output, test)?,
            None => false,
        },
        expected_text: format!("{subject} to {}", compare::phrase(&test.comparison)),
        actual_text,
        expected: json::value(&test.comparison),
        actual: actual.cloned().unwrap_or_default(),
        evidence: Vec::new(),
        row: None,
    })
}
