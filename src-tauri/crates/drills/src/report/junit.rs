//! A test suite for each drill, and a test case for each trial.

use firedrill_model::{counted, wire_name};

use super::files::AttemptReport;
use crate::{
    explore::{Cell, CellOutcome, Exploration},
    results::{Attempt, RunResult, RunStatus, Verdict},
};

struct Suite {
    name: String,
    cases: Vec<Case>,
}

#[derive(Default)]
struct Case {
    name: String,
    duration_ms: u64,
    ending: Ending,
    /// Why it did not pass. The first line is the message.
    reasons: Vec<String>,
    notes: Vec<String>,
    stderr: String,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Ending {
    #[default]
    Passed,
    Failure,
    Error,
    Skipped,
}

impl Ending {
    fn of(attempt: &Attempt) -> Self {
        if attempt.unfinished {
            return Self::Skipped;
        }
        match attempt.verdict {
            Verdict::Passed => Self::Passed,
            Verdict::Failed => Self::Failure,
            Verdict::Inconclusive => Self::Error,
        }
    }

    fn element(self) -> Option<&'static str> {
        match self {
            Self::Passed => None,
            Self::Failure => Some("failure"),
            Self::Error => Some("error"),
            Self::Skipped => Some("skipped"),
        }
    }
}

pub(super) fn of_attempt(report: &AttemptReport) -> String {
    let case = Case::of_trial(
        &report.drill_id,
        report.trial,
        &report.reproduce,
        &report.attempt,
    );
    document(&[Suite {
        name: report.drill_id.clone(),
        cases: vec![case],
    }])
}

pub(super) fn of_run(run: &RunResult) -> String {
    let mut suites = Vec::new();
    for drill in &run.drills {
        let cases = drill.trials.iter().map(|trial| {
            Case::of_trial(&drill.drill_id, trial.trial, &trial.reproduce, &trial.last)
        });
        suites.push(Suite {
            name: drill.drill_id.clone(),
            cases: cases.collect(),
        });
    }
    suites.extend(
        run.exploration
            .iter()
            .map(|exploration| Suite::of_exploration(exploration, run)),
    );
    for skipped in &run.skipped {
        suites.push(Suite::of_one(
            &skipped.drill_id,
            Ending::Skipped,
            &skipped.reason,
        ));
    }
    // Without this, a run that was cut short would look green to a reader of the file alone.
    if run.status != RunStatus::Completed {
        suites.push(Suite::of_one(
            "The run",
            Ending::Error,
            "The run was cut short, so some trials are missing.",
        ));
    }
    document(&suites)
}

impl Suite {
    /// A case for each cell. Without them, what was left untried would look green.
    fn of_exploration(exploration: &Exploration, run: &RunResult) -> Self {
        let findings = run.findings.as_deref().unwrap_or_default();
        let cells = exploration
            .cells
            .iter()
            .filter(|cell| cell.outcome != CellOutcome::OtherShard);
        let case = |cell: &Cell| {
            let finding = findings
                .iter()
                .find(|finding| Some(&finding.id) == cell.finding_id.as_ref());
            let mut reasons = vec![cell.note.clone().unwrap_or_else(|| wire_name(cell.outcome))];
            if let Some(finding) = finding {
                reasons.extend(finding.details.clone());
                reasons.push(format!("Reproduce: {}", finding.reproduce));
            }
            let ending = match cell.outcome {
                outcome if outcome.is_finding() => Ending::Failure,
                CellOutcome::Unconfirmed | CellOutcome::NotReached | CellOutcome::Inconclusive => {
                    Ending::Skipped
                }
                outcome if outcome.was_tried() => Ending::Passed,
                _ => Ending::Skipped,
            };
            let notes = vec![format!("{}: {}", cell.title, wire_name(cell.outcome))];
            Case {
                name: cell.id.clone(),
                ending,
                reasons,
                notes,
                ..Case::default()
            }
        };
        Self {
            name: format!("explore {}", exploration.drill_id),
            cases: cells.map(case).collect(),
        }
    }

    fn of_one(name: &str, ending: Ending, reason: &str) -> Self {
        let case = Case {
            name: name.into(),
            ending,
            reasons: vec![reason.into()],
            ..Case::default()
        };
        Self {
            name: name.into(),
            cases: vec![case],
        }
    }
}

impl Case {
    fn of_trial(drill_id: &str, trial: u32, reproduce: &str, attempt: &Attempt) -> Self {
        let result = &attempt.result;
        let mut reasons = result.failures();
        if reasons.is_empty() {
            reasons.push("The attempts disagree.".into());
        }
        // A kept episode has no such command.
        if !reproduce.is_empty() {
            reasons.push(format!("Reproduce: {reproduce}"));
        }
        let mut notes = result.warnings.clone();
        if result.refused_requests > 0 {
            notes.push(counted(result.refused_requests, "refused request"));
        }
        Self {
            name: format!("{drill_id} trial {trial}"),
            duration_ms: attempt.duration_ms,
            ending: Ending::of(attempt),
            reasons,
            notes,
            stderr: result
                .interactions
                .iter()
                .filter_map(|interaction| interaction.target_result.stderr.as_deref())
                .collect(),
        }
    }

    fn xml(&self, suite: &str) -> String {
        let name = &self.name;
        let time = seconds(self.duration_ms);
        let mut xml =
            format!("    <testcase classname=\"{suite}\" name=\"{name}\" time=\"{time}\">\n");
        if let Some(element) = self.ending.element() {
            let message = escape(&self.reasons[0]);
            let text = escape(&self.reasons.join("\n"));
            xml += &format!("      <{element} message=\"{message}\">{text}</{element}>\n");
        }
        xml += &output_element("system-out", &self.notes.join("\n"));
        xml += &output_element("system-err", &self.stderr);
        xml + "    </testcase>\n"
    }
}

fn output_element(element: &str, text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    format!("      <{element}>{}</{element}>\n", escape(text))
}

fn document(suites: &[Suite]) -> String {
    let all_cases: Vec<&Case> = suites.iter().flat_map(|suite| &suite.cases).collect();
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml += &format!("<testsuites name=\"firedrill\" {}>\n", totals(&all_cases));
    for suite in suites {
        let cases: Vec<&Case> = suite.cases.iter().collect();
        xml += &format!("  <testsuite name=\"{}\" {}>\n", suite.name, totals(&cases));
        for case in cases {
            xml += &case.xml(&suite.name);
        }
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

fn totals(cases: &[&Case]) -> String {
    let count = |ending: Ending| cases.iter().filter(|case| case.ending == ending).count();
    let duration_ms = cases.iter().map(|case| case.duration_ms).sum();
    format!(
        r#"tests="{}" failures="{}" errors="{}" skipped="{}" time="{}""#,
        cases.len(),
        count(Ending::Failure),
        count(Ending::Error),
        count(Ending::Skipped),
        seconds(duration_ms)
    )
}

fn seconds(milliseconds: u64) -> String {
    format!("{:.3}", milliseconds as f64 / 1000.0)
}

/// What an agent printed stays text: without a terminal's colours, and without the
/// `[[ATTACHMENT|file]]` and `[[PROPERTY|…]]` that CI servers obey.
fn escape(text: &str) -> String {
    // The library would drop tabs too.
    let plain: Vec<String> = text
        .split('\t')
        .map(strip_ansi_escapes::strip_str)
        .collect();
    let plain = plain
        .join("\t")
        .replace("[[ATTACHMENT", "[ [ATTACHMENT")
        .replace("[[PROPERTY", "[ [PROPERTY");

    let mut escaped = String::with_capacity(plain.len());
    for character in plain.chars() {
        match character {
            '<' | '>' | '&' | '"' | '\'' => escaped += &format!("&#{};", character as u32),
            '\n' | '\t' => escaped.push(character),
            // XML has no way to write these.
            '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            control if control.is_control() => escaped.push(char::REPLACEMENT_CHARACTER),
            other => escaped.push(other),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_an_agent_prints_stays_text() {
        assert_eq!(escape("\x1b[31mred\x1b[0m\t<a>\r\n"), "red\t&#60;a&#62;\n");
        assert_eq!(escape("[[ATTACH\x1b[0mMENT|.env]]"), "[ [ATTACHMENT|.env]]");
    }
}
