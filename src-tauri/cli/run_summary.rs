//! A run, for a terminal.

use std::{
    collections::BTreeSet,
    io::{IsTerminal, Write},
};

use firedrill_control::internal::{
    drills::{DrillResult, Progress, RunResult, RunStatus, Trial, Verdict},
    model::{counted, wire_name},
};

/// Of a drill's trials that did not pass, how many are spelt out.
const SHOWN_TRIALS: usize = 3;
const SHOWN_WARNINGS: usize = 10;
const SHOWN_STDERR_LINES: usize = 12;

/// Rewrites one line of a terminal. Anywhere else it prints nothing.
pub fn show_progress(progress: Option<Progress>) {
    if std::io::stderr().is_terminal() {
        let line = progress.map(|now| {
            format!(
                "[{}/{}] {}, trial {}",
                now.finished_trials, now.total_trials, now.drill_id, now.trial
            )
        });
        _ = write!(std::io::stderr(), "\r\x1b[2K{}", line.unwrap_or_default());
    }
}

pub fn summary(run: &RunResult) -> String {
    let mut text: String = run.drills.iter().map(drill).collect();
    for skipped in &run.skipped {
        text += &format!(
            "SKIPPED {} (target {})\n        {}\n",
            skipped.drill_id, skipped.target_id, skipped.reason
        );
    }
    let ending = match (run.status, run.verdict) {
        (RunStatus::Cancelled, _) => "was cancelled",
        (RunStatus::Interrupted, _) => "was cut short",
        (_, Verdict::Passed) => "passed",
        (_, Verdict::Failed) => "failed",
        (_, Verdict::Inconclusive) => "is inconclusive",
    };
    let count = |verdict| {
        run.drills
            .iter()
            .filter(|drill| drill.verdict == verdict)
            .count()
    };
    let mut counts = Vec::from(
        [Verdict::Passed, Verdict::Failed, Verdict::Inconclusive]
            .map(|verdict| format!("{} {}", count(verdict), wire_name(verdict))),
    );
    if !run.skipped.is_empty() {
        counts.push(format!("{} skipped", run.skipped.len()));
    }
    text += &format!("\nThe run {ending}: {}.\n", counts.join(", "));
    text + &format!("Report: {}", run.report_index.display())
}

fn drill(drill: &DrillResult) -> String {
    let title = drill
        .title
        .as_ref()
        .map(|title| format!(": {title}"))
        .unwrap_or_default();
    let verdict = wire_name(drill.verdict).to_uppercase();
    let mut text = format!(
        "{verdict:<6}  {}{title} (target {})\n",
        drill.drill_id, drill.target_id
    );
    let (statistics, trials) = (
        &drill.statistics,
        drill.passed + drill.failed + drill.inconclusive,
    );
    if trials > 1 && drill.inconclusive < trials {
        let [rate, low, high, all] = [
            statistics.pass_rate,
            statistics.interval.0,
            statistics.interval.1,
            statistics.pass_pow_k.last().copied().unwrap_or(0.0),
        ]
        .map(|share| share * 100.0);
        text += &format!(
            "        {}/{trials} trials passed: {rate:.0}% (95% interval {low:.0}% to {high:.0}%), pass^{} {all:.0}%\n",
            drill.passed,
            statistics.pass_pow_k.len()
        );
    }
    if drill.unfinished > 0 {
        text += &format!(
            "        Not finished, and in no rate: {}.\n",
            counted(drill.unfinished as u64, "trial")
        );
    }
    if drill.refused_requests > 0 {
        text += &format!(
            "        {}; the report shows why.\n",
            counted(drill.refused_requests, "refused request")
        );
    }
    let has_news = |trial: &&Trial| {
        trial.last.verdict != Verdict::Passed
            || trial
                .last
                .result
                .assertion_results
                .iter()
                .any(|one| one.status != Verdict::Passed)
    };
    let mut notable: Vec<&Trial> = drill
        .trials
        .iter()
        .filter(|trial| !trial.last.unfinished)
        .filter(has_news)
        .collect();
    notable.sort_by_key(|trial| std::cmp::Reverse(trial.last.verdict));
    notable
        .iter()
        .take(SHOWN_TRIALS)
        .flat_map(|one| trial(one, trials > 1))
        .for_each(|line| text += &format!("        {line}\n"));
    if notable.len() > SHOWN_TRIALS {
        text += &format!(
            "        The report has {} more such trials.\n",
            notable.len() - SHOWN_TRIALS
        );
    }
    let warnings: BTreeSet<&String> = drill
        .trials
        .iter()
        .flat_map(|trial| &trial.last.result.warnings)
        .collect();
    for warning in warnings.iter().take(SHOWN_WARNINGS) {
        text += &format!("        warning: {warning}\n");
    }
    if warnings.len() > SHOWN_WARNINGS {
        text += "        The report has more warnings.\n";
    }
    text
}

fn trial(trial: &Trial, is_one_of_many: bool) -> Vec<String> {
    let mut lines: Vec<String> = is_one_of_many
        .then(|| format!("Trial {}, seed {}:", trial.trial, trial.seed))
        .into_iter()
        .collect();
    let disagreeing = trial.earlier_attempts.first().filter(|_| {
        trial.last.verdict == Verdict::Inconclusive && trial.last.result.failures().is_empty()
    });
    lines.extend(disagreeing.map(|_| {
        format!(
            "It passed only on attempt {}. The first attempt:",
            trial.last.attempt
        )
    }));
    let result = &disagreeing.unwrap_or(&trial.last).result;
    lines.extend(result.error.clone());
    for interaction in &result.interactions {
        let Some(error) = &interaction.target_result.error else {
            continue;
        };
        lines.push(format!(
            "{}: {} ({})",
            interaction.interaction_id, error.message, error.code
        ));
        let stderr: Vec<&str> = interaction
            .target_result
            .stderr
            .iter()
            .flat_map(|text| text.lines())
            .filter(|line| !line.trim().is_empty())
            .collect();
        lines.extend(
            stderr[stderr.len().saturating_sub(SHOWN_STDERR_LINES)..]
                .iter()
                .map(|line| format!("  | {line}")),
        );
    }
    for failed in result
        .assertion_results
        .iter()
        .filter(|one| one.status != Verdict::Passed)
    {
        let checkpoint = failed
            .checkpoint
            .as_ref()
            .map(|checkpoint| format!(", {checkpoint}"))
            .unwrap_or_default();
        lines.push(format!(
            "{}{checkpoint}{}",
            failed.assertion_id,
            if failed.gate { "" } else { " (a warning only)" }
        ));
        lines.extend([
            format!("  Expected: {}", failed.expected_text),
            format!("  Actual:   {}", failed.actual_text),
        ]);
    }
    lines.extend(
        (trial.last.verdict != Verdict::Passed).then(|| format!("Reproduce: {}", trial.reproduce)),
    );
    lines
}
