//! A test suite for each drill, and a test case for each trial.

use super::AttemptReport;
use crate::{Attempt, RunResult, RunStatus, Verdict};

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
        let trials = drill.trials.iter();
        let cases = trials.map(|trial| {
            Case::of_trial(&drill.drill_id, trial.trial, &trial.reproduce, &trial.last)
        });
        suites.push(Suite {
            name: drill.drill_id.clone(),
            cases: cases.collect(),
        });
    }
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
        reasons.push(format!("Reproduce: {reproduce}"));
        let mut notes = result.warnings.clone();
        if result.refused_requests > 0 {
            notes.push(firedrill_model::counted(
                result.refused_requests,
                "refused request",
            ));
        }
        Self {
            name: format!("{drill_id} trial {trial}"),
            duration_ms: attempt.duration_ms,
            ending: match attempt.verdict {
                _ if attempt.unfinished => Ending::Skipped,
                Verdict::Passed => Ending::Passed,
                Verdict::Failed => Ending::Failure,
                Verdict::Inconclusive => Ending::Error,
            },
            reasons,
            notes,
            stderr: result
                .interactions
                .iter()
                .filter_map(|one| one.target_result.stderr.as_deref())
                .collect(),
        }
    }

    fn xml(&self, suite: &str) -> String {
        let (name, time) = (&self.name, seconds(self.duration_ms));
        let mut xml =
            format!("    <testcase classname=\"{suite}\" name=\"{name}\" time=\"{time}\">\n");
        let element = match self.ending {
            Ending::Passed => None,
            Ending::Failure => Some("failure"),
            Ending::Error => Some("error"),
            Ending::Skipped => Some("skipped"),
        };
        if let Some(element) = element {
            let (message, text) = (escape(&self.reasons[0]), escape(&self.reasons.join("\n")));
            xml += &format!("      <{element} message=\"{message}\">{text}</{element}>\n");
        }
        for (element, text) in [
            ("system-out", &self.notes.join("\n")),
            ("system-err", &self.stderr),
        ] {
            if !text.is_empty() {
                xml += &format!("      <{element}>{}</{element}>\n", escape(text));
            }
        }
        xml + "    </testcase>\n"
    }
}

fn document(suites: &[Suite]) -> String {
    let all: Vec<&Case> = suites.iter().flat_map(|suite| &suite.cases).collect();
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"firedrill\" {}>\n",
        totals(&all)
    );
    for Suite { name, cases } in suites {
        xml += &format!(
            "  <testsuite name=\"{name}\" {}>\n",
            totals(&Vec::from_iter(cases))
        );
        xml.extend(cases.iter().map(|case| case.xml(name)));
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

fn totals(cases: &[&Case]) -> String {
    let [failures, errors, skipped] = [Ending::Failure, Ending::Error, Ending::Skipped]
        .map(|ending| cases.iter().filter(|case| case.ending == ending).count());
    let (tests, time) = (
        cases.len(),
        seconds(cases.iter().map(|case| case.duration_ms).sum()),
    );
    format!(
        r#"tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}" time="{time}""#
    )
}

fn seconds(milliseconds: u64) -> String {
    format!("{:.3}", milliseconds as f64 / 1000.0)
}

/// What an agent printed stays text: without a terminal's colours, and without the `[[ATTACHMENT|file]]` and
/// `[[PROPERTY|…]]` that CI servers obey.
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
    let one = |c: char| match c {
        '<' | '>' | '&' | '"' | '\'' => format!("&#{};", c as u32),
        '\n' | '\t' => c.into(),
        // XML has no way to write these.
        _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => '\u{fffd}'.into(),
        _ => c.into(),
    };
    plain.chars().map(one).collect()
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
