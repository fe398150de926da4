//! A run's result, as text for a terminal.

use std::{cmp::Reverse, collections::BTreeSet};

use firedrill_control::api::{
    AssertionResult, DrillResult, InteractionResult, RunResult, RunStatus, Trial, Verdict,
};

use crate::{json_text::one_line, output::json_name};

/// Of a drill's trials that did not pass, how many are spelt out.
const SHOWN_TRIALS: usize = 3;
const SHOWN_WARNINGS: usize = 10;
const SHOWN_STDERR_LINES: usize = 12;
const SHOWN_WORDS_CHARACTERS: usize = 300;
/// It lines details up with their drill's id.
const INDENT: &str = "        ";

pub fn summary(run: &RunResult) -> String {
    let mut text: String = run.drills.iter().map(drill_section).collect();
    for skipped in &run.skipped {
        text += &format!(
            "SKIPPED {} (target {})\n",
            skipped.drill_id, skipped.target_id
        );
        text += &format!("{INDENT}{}\n", skipped.reason);
    }
    text += &format!("\nThe run {}: {}.\n", ending(run), verdict_counts(run));
    if let Some(recorded) = &run.labels.replay_of {
        text += &format!("The model's answers were replayed from {recorded}.\n");
    }
    text += &format!("Report: {}", run.report_index.display());
    text
}

fn ending(run: &RunResult) -> &'static str {
    match (run.status, run.verdict) {
        (RunStatus::Cancelled, _) => "was cancelled",
        (RunStatus::Interrupted, _) => "was cut short",
        (_, Verdict::Passed) => "passed",
        (_, Verdict::Failed) => "failed",
        (_, Verdict::Inconclusive) => "is inconclusive",
    }
}

fn verdict_counts(run: &RunResult) -> String {
    let mut counts = Vec::new();
    for verdict in [Verdict::Passed, Verdict::Failed, Verdict::Inconclusive] {
        let drills = run.drills.iter().filter(|drill| drill.verdict == verdict);
        counts.push(format!("{} {}", drills.count(), json_name(verdict)));
    }
    if !run.skipped.is_empty() {
        counts.push(format!("{} skipped", run.skipped.len()));
    }
    counts.join(", ")
}

pub fn drill_section(drill: &DrillResult) -> String {
    let verdict = json_name(drill.verdict).to_uppercase();
    let mut text = format!("{verdict:<6}  {}", drill.drill_id);
    if let Some(title) = &drill.title {
        text += &format!(": {title}");
    }
    text += &format!(" (target {})\n", drill.target_id);

    let mut details = count_lines(drill);
    details.extend(notable_trial_lines(drill));
    details.extend(warning_lines(drill));
    for line in details {
        text += &format!("{INDENT}{line}\n");
    }
    text
}

fn finished_trials(drill: &DrillResult) -> usize {
    drill.passed + drill.failed + drill.inconclusive
}

fn count_lines(drill: &DrillResult) -> Vec<String> {
    let mut lines = Vec::new();
    let trials = finished_trials(drill);
    if trials > 1 && drill.inconclusive < trials {
        lines.push(pass_rate_line(drill));
    }
    if drill.unfinished > 0 {
        let unfinished = counted(drill.unfinished as u64, "trial");
        lines.push(format!("Not finished, and in no rate: {unfinished}."));
    }
    if drill.refused_requests > 0 {
        let refused = counted(drill.refused_requests, "refused request");
        lines.push(format!("{refused}; the report shows why."));
    }
    lines
}

fn pass_rate_line(drill: &DrillResult) -> String {
    let statistics = &drill.statistics;
    let (low, high) = statistics.interval;
    let all_pass = statistics.pass_pow_k.last().copied().unwrap_or(0.0);
    format!(
        "{}/{} trials passed: {} (95% interval {} to {}), pass^{} {}",
        drill.passed,
        finished_trials(drill),
        percent(statistics.pass_rate),
        percent(low),
        percent(high),
        statistics.pass_pow_k.len(),
        percent(all_pass),
    )
}

/// The worst trials come first.
fn notable_trial_lines(drill: &DrillResult) -> Vec<String> {
    let mut notable: Vec<&Trial> = drill
        .trials
        .iter()
        .filter(|trial| is_notable(trial))
        .collect();
    notable.sort_by_key(|trial| Reverse(trial.last.verdict));

    let mut lines = Vec::new();
    for trial in notable.iter().take(SHOWN_TRIALS) {
        if finished_trials(drill) > 1 {
            lines.push(format!("Trial {}, seed {}:", trial.trial, trial.seed));
        }
        lines.extend(trial_lines(trial));
    }
    if notable.len() > SHOWN_TRIALS {
        let hidden = notable.len() - SHOWN_TRIALS;
        lines.push(format!("The report has {hidden} more such trials."));
    }
    lines
}

/// A trial that passed may still have failed an assertion that is only a warning.
fn is_notable(trial: &Trial) -> bool {
    if trial.last.unfinished {
        return false;
    }
    let assertions = &trial.last.result.assertion_results;
    trial.last.verdict != Verdict::Passed
        || trial.last.result.gave_up.is_some()
        || assertions
            .iter()
            .any(|assertion| assertion.status != Verdict::Passed)
}

fn trial_lines(trial: &Trial) -> Vec<String> {
    let mut lines = Vec::new();
    let last = &trial.last;

    let mut result = &last.result;
    if let Some(first) = trial.earlier_attempts.first()
        && last.verdict == Verdict::Inconclusive
        && last.result.failures().is_empty()
    {
        lines.push(format!(
            "It passed only on attempt {}. The first attempt:",
            last.attempt
        ));
        result = &first.result;
    }

    if let Some(error) = &result.error {
        lines.push(error.clone());
    }
    if result.gave_up.is_some() {
        lines.push("The agent reported a failure, which `mayGiveUp` allows.".into());
    } else {
        lines.extend(result.interactions.iter().flat_map(target_error_lines));
    }
    for assertion in &result.assertion_results {
        if assertion.status != Verdict::Passed && (assertion.gate || result.gave_up.is_none()) {
            lines.extend(failed_assertion_lines(assertion));
        }
    }
    if last.verdict != Verdict::Passed {
        lines.push(format!("Reproduce: {}", trial.reproduce));
    }
    lines
}

/// The error, and the end of what the target wrote to stderr.
fn target_error_lines(interaction: &InteractionResult) -> Vec<String> {
    let target = &interaction.target_result;
    let Some(error) = &target.error else {
        return Vec::new();
    };
    let id = &interaction.interaction_id;
    let mut lines = vec![format!("{id}: {} ({})", error.message, error.code)];

    let stderr = target.stderr.as_deref().unwrap_or_default();
    let stderr: Vec<&str> = stderr
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect();
    let first_shown = stderr.len().saturating_sub(SHOWN_STDERR_LINES);
    for line in &stderr[first_shown..] {
        lines.push(format!("  | {line}"));
    }
    lines
}

fn failed_assertion_lines(assertion: &AssertionResult) -> Vec<String> {
    let mut heading = assertion.assertion_id.clone();
    if let Some(checkpoint) = &assertion.checkpoint {
        heading += &format!(", {checkpoint}");
    }
    if !assertion.gate {
        heading += " (a warning only)";
    }
    let mut lines = vec![
        heading,
        format!("  Expected: {}", assertion.expected_text),
        format!("  Actual:   {}", assertion.actual_text),
    ];
    if let Some(said) = assertion
        .cause
        .as_ref()
        .and_then(|cause| cause.model_said.as_ref())
    {
        lines.push(format!(
            "  Model:    {}",
            one_line(said, SHOWN_WORDS_CHARACTERS)
        ));
    }
    lines
}

fn warning_lines(drill: &DrillResult) -> Vec<String> {
    let warnings: BTreeSet<&String> = drill
        .trials
        .iter()
        .flat_map(|trial| &trial.last.result.warnings)
        .collect();

    let mut lines = Vec::new();
    for warning in warnings.iter().take(SHOWN_WARNINGS) {
        lines.push(format!("warning: {warning}"));
    }
    if warnings.len() > SHOWN_WARNINGS {
        lines.push("The report has more warnings.".into());
    }
    lines
}

pub fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

/// "1 trial", "2 trials".
pub fn counted(count: u64, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}
