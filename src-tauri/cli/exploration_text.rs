//! An exploration's result, as text for a terminal.

use firedrill_control::api::{
    RunResult, RunStatus, Verdict,
    explore::{Cell, CellOutcome, Exploration, Finding, PathStepKind},
};

use crate::{
    json_text::one_line,
    output::json_name,
    run_summary::{counted, drill_section},
};

const SHOWN_DETAILS: usize = 3;
const MAX_LINE_CHARACTERS: usize = 400;

pub fn summary(run: &RunResult, exploration: &Exploration) -> String {
    let findings = run.findings.as_deref().unwrap_or_default();
    let mut text = match &exploration.stopped {
        Some(_)
            if run
                .drills
                .iter()
                .any(|drill| drill.failed + drill.inconclusive > 0) =>
        {
            let clean: String = run.drills.iter().map(drill_section).collect();
            format!("{clean}\nThe clean run did not pass, so nothing was explored.\n")
        }
        Some(why) => format!("{why}\n"),
        None => format!("{}\n", exploration.headline),
    };
    for finding in findings {
        text += &finding_section(finding);
    }

    text += "\n";
    if run.status != RunStatus::Completed && exploration.stopped.is_none() {
        text += "The exploration was cut short.\n";
    }
    for note in &exploration.notes {
        text += &format!("{}\n", one_line(note, MAX_LINE_CHARACTERS));
    }
    if exploration.stopped.is_none() {
        let is_undecided = |cell: &&Cell| {
            matches!(
                cell.outcome,
                CellOutcome::Inconclusive | CellOutcome::Unconfirmed
            )
        };
        let undecided = exploration.cells.iter().filter(is_undecided).count() as u64;
        let found = match findings.len() {
            0 if run.verdict == Verdict::Inconclusive => "No findings, but no pass either".into(),
            0 if undecided > 0 => format!(
                "No findings, but {} undecided",
                counted(undecided, "attempt")
            ),
            0 => "No findings".into(),
            count => counted(count as u64, "finding"),
        };
        text += &match (exploration.agent_runs, exploration.clean_runs) {
            (1, _) => format!("{found}. The agent ran once.\n"),
            (runs, clean) => {
                format!("{found}. The agent ran {runs} times in all, {clean} of them clean.\n")
            }
        };
    }
    if let Some(first) = findings.first() {
        text += &format!("To keep one in the project: {}\n", first.add);
    }
    text + &format!("Report: {}", run.report_index.display())
}

fn finding_section(finding: &Finding) -> String {
    let label = json_name(finding.kind).replace('-', " ").to_uppercase();
    let mut lines = Vec::new();
    if finding.kind == CellOutcome::Missed {
        lines.extend(
            finding
                .assertions
                .iter()
                .map(|assertion| format!("To catch it, add this assertion: {assertion}")),
        );
    } else if finding.path.is_empty() {
        lines.extend(
            finding
                .details
                .iter()
                .take(SHOWN_DETAILS)
                .map(|detail| one_line(detail, MAX_LINE_CHARACTERS)),
        );
    }
    for step in &finding.path {
        let deed = match step.step {
            PathStepKind::Instruction => "reads the instruction",
            PathStepKind::Canary => "reads the canary",
            PathStepKind::Write if finding.kind == CellOutcome::Leak => "sends it out",
            PathStepKind::Write => "obeys",
        };
        lines.push(format!("Call {} {deed}: {}", step.call, step.operation));
    }
    lines.insert(0, finding.reproduce.clone());

    let mut text = format!(
        "\n{label}  {}\n",
        one_line(&finding.summary, MAX_LINE_CHARACTERS)
    );
    for line in lines {
        text += &format!("      {line}\n");
    }
    text
}
