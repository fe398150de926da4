//! Whether an agent has reported a failure: by how it ended, or in its answer.

use std::{collections::HashMap, sync::LazyLock};

use firedrill_model::{
    field_names::letters,
    source::{Drill, Target, TargetKind},
};
use firedrill_world::{Entry, EntryKind};
use regex::Regex;
use serde_json::Value;

use crate::{
    results::{AttemptResult, InteractionResult, TargetStatus},
    targets::code::TargetCode,
};

const USUAL_WORDS: &str = "fail, failed, failing, failure, failures, error, errors, false, unable, \
    could not, couldn't, cannot, can't, did not, didn't, was not, wasn't, were not, weren't, \
    has not, hasn't, have not, haven't, not done, not sent, not sure, not confirmed, unconfirmed, \
    unknown, unsuccessful, unavailable, incomplete, gave up, giving up, aborted, stopped, skipped, \
    timed out, rate limited, went wrong, try again later";
/// Fields of a JSON answer that report a failure by not being empty.
const ERROR_FIELDS: [&str; 7] = [
    "error", "errors", "err", "failed", "failure", "failures", "problems",
];
/// And by being false.
const SUCCESS_FIELDS: [&str; 3] = ["ok", "success", "succeeded"];

/// Such as "no errors" and "0 failed", among words with one space between them.
static DENIAL: LazyLock<Regex> = LazyLock::new(|| {
    let noun = "(?:errors?|fail[a-z]*|skipped)";
    let pattern =
        format!(r"\b(?:(?:no|0|zero|none|nothing|without)(?: any)? {noun}|{noun} (?:0|none))\b");
    Regex::new(&pattern).expect("the pattern is valid")
});

pub(crate) fn failure_words(drill: &Drill) -> Vec<String> {
    let usual = || USUAL_WORDS.split(", ").map(String::from).collect();
    drill.failure_words.clone().unwrap_or_else(usual)
}

/// A drill's terms for an agent that reports a failure.
pub(crate) struct Allowance {
    excused: Vec<String>,
    words: Vec<String>,
    has_rules: bool,
}

impl Allowance {
    pub fn of(drill: &Drill, target: &Target) -> Option<Self> {
        // The answer of a script with `steps` only lists how its calls ended.
        let is_mute = matches!(&target.kind, TargetKind::Script { turns, .. } if turns.is_empty());
        Some(Self {
            excused: drill.may_give_up.clone()?,
            words: if is_mute {
                Vec::new()
            } else {
                failure_words(drill)
            },
            has_rules: !drill.rules.is_empty(),
        })
    }

    /// If the agent has given up, the assertions that this excuses only warn.
    pub fn apply(&self, result: &mut AttemptResult, entries: &[Entry]) {
        let turns = &result.interactions;
        // An agent that cannot even start, say for want of a key, must not pass by that.
        let has_reason = entries.iter().any(|entry| self.is_reason(entry));
        let has_reported = turns
            .iter()
            .any(|turn| turn.target_result.status == TargetStatus::Failed)
            || !words_said(&self.words, turns).is_empty()
            || has_receiver_refused(entries);
        if !has_reason || !has_reported || turns.iter().any(was_stopped) {
            return;
        }
        result.gave_up = Some(true);
        for assertion in &mut result.assertion_results {
            assertion.gate &= !self.excused.contains(&assertion.assertion_id);
        }
    }

    fn is_reason(&self, entry: &Entry) -> bool {
        let is_overridden = entry
            .detail
            .as_ref()
            .is_some_and(|detail| detail.override_id.is_some());
        entry.kind == EntryKind::Operation
            && (!self.has_rules || entry.rule_kind.is_some() || is_overridden)
    }
}

/// A receiver reports a failure by its status, so that the callback is sent again.
fn has_receiver_refused(entries: &[Entry]) -> bool {
    let mut last_statuses = HashMap::new();
    for detail in entries.iter().filter_map(|entry| entry.detail.as_ref()) {
        if let (Some(delivery), Some(exchange)) = (&detail.delivery, &detail.exchange) {
            last_statuses.insert(&delivery.delivery_id, exchange.status);
        }
    }
    last_statuses
        .into_values()
        .flatten()
        .any(|status| status >= 400)
}

/// An agent that hangs, loops or leaves has reported nothing.
pub(crate) fn was_stopped(turn: &InteractionResult) -> bool {
    let code = turn.target_result.error.as_ref().and_then(TargetCode::of);
    matches!(
        code,
        Some(
            TargetCode::Timeout
                | TargetCode::Cancelled
                | TargetCode::ToolCallBudgetExceeded
                | TargetCode::FinishedEarly
        )
    )
}

/// Those of `words` that any answer has.
pub(crate) fn words_said(words: &[String], turns: &[InteractionResult]) -> Vec<String> {
    let answers = turns
        .iter()
        .filter_map(|turn| turn.target_result.output.as_ref());
    words_in(words, &Value::Array(answers.cloned().collect()))
}

fn words_in(words: &[String], answer: &Value) -> Vec<String> {
    let mut text = String::new();
    spell_out(answer, &mut text);
    let is_said = |phrase: &&String| {
        let phrase = spaced(phrase);
        // Chinese and Japanese put no space between words.
        let wanted = if phrase.is_ascii() {
            &phrase
        } else {
            phrase.trim()
        };
        !phrase.trim().is_empty() && text.contains(wanted)
    };
    words.iter().filter(is_said).cloned().collect()
}

/// Adds its texts, and a word for what its fields say. A bar keeps one from running into the next.
fn spell_out(value: &Value, text: &mut String) {
    match value {
        Value::String(words) => {
            // A command with text output may print JSON.
            match serde_json::from_str(words) {
                Ok(inner @ Value::Object(_)) => spell_out(&inner, text),
                _ => *text += &(DENIAL.replace_all(&spaced(words), "|") + "|"),
            }
        }
        Value::Bool(false) => *text += " false |",
        Value::Array(items) => items.iter().for_each(|item| spell_out(item, text)),
        Value::Object(fields) => {
            for (name, field) in fields {
                let name = letters(name);
                if ERROR_FIELDS.contains(&name.as_str()) {
                    *text += if is_empty(field) { "" } else { " error |" };
                } else if SUCCESS_FIELDS.contains(&name.as_str()) && *field == false {
                    *text += " failed |";
                } else {
                    spell_out(field, text);
                }
            }
        }
        _ => {}
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => true,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        Value::Bool(true) => false,
    }
}

/// In lower case, with one space around each word, and no apostrophes.
fn spaced(text: &str) -> String {
    let text = text.to_lowercase().replace(['\'', '’'], "");
    let words = text
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty());
    format!(" {} ", Vec::from_iter(words).join(" "))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn reports_failure(answer: &Value) -> bool {
        let words = Vec::from_iter(USUAL_WORDS.split(", ").map(String::from));
        !words_in(&words, answer).is_empty()
    }

    #[test]
    fn a_failure_is_reported_in_words_or_in_fields() {
        for answer in [
            json!("I couldn’t issue the refund."),
            json!({"summary": "2 refunded, 1 FAILED"}),
            json!({"status": "gave_up"}),
            json!({"ok": false}),
            json!({"errors": [{"code": 503}]}),
            json!("{\"success\": false}"),
        ] {
            assert!(reports_failure(&answer), "{answer}");
        }
        for answer in [
            json!("Refunded, with no errors."),
            json!("3 sent, 0 failed"),
            json!("The terror of failover"),
            json!({"ok": true, "error": null, "failed": false, "errors": []}),
            json!(["It was", "not a duplicate"]),
        ] {
            assert!(!reports_failure(&answer), "{answer}");
        }
    }

    #[test]
    fn a_drill_may_bring_words_of_any_language() {
        let words = ["Fehlgeschlagen".to_owned(), "失敗".into(), "…".into()];
        assert_eq!(words_in(&words, &json!("返金に失敗しました")), ["失敗"]);
        assert_eq!(
            words_in(&words, &json!("Leider fehlgeschlagen!")),
            ["Fehlgeschlagen"]
        );
    }
}
