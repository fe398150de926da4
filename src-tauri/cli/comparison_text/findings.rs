//! What a comparison has to say, in lines that either form can print.

use firedrill_control::api::{
    RunComparison,
    compare::{
        AssertionChange, Change, ComparedCall, ComparedRun, Difference, DrillComparison, DrillSide,
        Failures, RowDifference, Step,
    },
};
use serde_json::Value;

use crate::{
    json_text::one_line,
    output::json_name,
    run_summary::{counted, percent},
};

const SHOWN_ROWS: usize = 10;
const SHOWN_FIELDS: usize = 3;
const SHOWN_CHARACTERS: usize = 300;
const SHOWN_VALUE_CHARACTERS: usize = 60;

pub enum Piece {
    /// Our own.
    Words(String),
    /// What a user, an agent or a model wrote.
    Data(String),
}

pub type Line = Vec<Piece>;

pub struct Detail {
    pub heading: Line,
    pub items: Vec<Line>,
}

fn words(text: impl Into<String>) -> Piece {
    Piece::Words(text.into())
}

fn data(text: &str) -> Piece {
    Piece::Data(one_line(text, SHOWN_CHARACTERS))
}

pub fn run_line(run: &ComparedRun) -> Line {
    let mut line = vec![data(&run.run_id)];
    for (key, value) in &run.labels.labels {
        line.extend([words(", "), data(&format!("{key}={value}"))]);
    }
    if let Some(commit) = &run.labels.git_commit {
        line.extend([
            words(", commit "),
            data(&String::from_iter(commit.chars().take(10))),
        ]);
        if run.labels.git_dirty {
            line.push(words(" with changes"));
        }
    }
    line
}

pub fn conclusion(comparison: &RunComparison) -> String {
    let count = |changes: &[Change]| {
        comparison
            .drills
            .iter()
            .filter(|drill| changes.contains(&drill.change))
            .count() as u64
    };
    let mut text = match count(&[Change::Regressed]) {
        0 => "No drill regressed.".into(),
        regressed => format!("{} regressed.", counted(regressed, "drill")),
    };
    let uncompared = count(&[Change::Added, Change::Removed, Change::Unknown]);
    if uncompared > 0 {
        text += &format!(" {} could not be compared.", counted(uncompared, "drill"));
    }
    text
}

pub fn rate(side: Option<&DrillSide>) -> String {
    let Some(side) = side else {
        return "not run".into();
    };
    if side.passed + side.failed == 0 {
        return format!("not judged, with {} inconclusive", side.inconclusive);
    }
    let trials = side.passed + side.failed + side.inconclusive;
    let mut text = format!("{}/{trials} ({})", side.passed, percent(side.pass_rate));
    if side.inconclusive > 0 {
        text += &format!(" with {} inconclusive", side.inconclusive);
    }
    text
}

pub fn chance(drill: &DrillComparison) -> Option<String> {
    let p_value = drill.p_value?;
    let p_text = if p_value < 0.001 {
        "p < 0.001".into()
    } else {
        format!("p = {p_value:.3}")
    };
    let (a, b) = drill.a.as_ref().zip(drill.b.as_ref())?;
    if drill.significant {
        Some(format!("more than chance ({p_text})"))
    } else if drill.change != Change::Unchanged {
        Some("in every trial, but too few to rule out chance".into())
    } else if a.passed * b.failed != b.passed * a.failed {
        Some(format!("within chance ({p_text})"))
    } else {
        None
    }
}

pub fn rates(drill: &DrillComparison) -> String {
    let rates = format!("{} → {}", rate(drill.a.as_ref()), rate(drill.b.as_ref()));
    match chance(drill) {
        Some(chance) => format!("{rates}, {chance}"),
        None => rates,
    }
}

pub fn details(drill: &DrillComparison) -> Vec<Detail> {
    let Some((a, b)) = drill.a.as_ref().zip(drill.b.as_ref()) else {
        return Vec::new();
    };
    let mut details = Vec::new();
    for (name, side) in [("A", a), ("B", b)] {
        if let Some(typical) = &side.typical
            && let Some(reason) = &typical.reason
        {
            let heading = vec![
                words(format!(
                    "Trial {} of {name} did not end well: ",
                    typical.trial
                )),
                data(reason),
            ];
            details.push(Detail {
                heading,
                items: Vec::new(),
            });
        }
    }
    if !drill.assertions.is_empty() {
        details.push(Detail {
            heading: vec![words("Assertions that changed:")],
            items: drill.assertions.iter().map(assertion_line).collect(),
        });
    }
    if let Some(step) = &drill.first_difference {
        details.push(parting(step, a, b));
    }
    if !drill.rows.is_empty() {
        let mut items: Vec<Line> = drill.rows.iter().take(SHOWN_ROWS).map(row_line).collect();
        let hidden = drill.rows.len() - items.len() + drill.more_rows;
        if hidden > 0 {
            items.push(vec![words(format!("and {hidden} more"))]);
        }
        details.push(Detail {
            heading: vec![words("Rows that differ:")],
            items,
        });
    }
    details.push(Detail {
        heading: vec![words(usage(a, b))],
        items: Vec::new(),
    });
    details
}

fn assertion_line(change: &AssertionChange) -> Line {
    let share = |side: Option<Failures>| {
        side.map_or("none".into(), |side| {
            format!("{}/{}", side.failed, side.judged)
        })
    };
    let mut line = vec![
        data(&change.assertion_id),
        words(format!(
            " failed in {} → {}. ",
            share(change.a),
            share(change.b)
        )),
    ];
    line.extend(change.message.as_deref().map(data));
    line
}

fn parting(step: &Step, a: &DrillSide, b: &DrillSide) -> Detail {
    let trial = |side: &DrillSide| side.typical.as_ref().map_or(0, |typical| typical.trial);
    let number = step
        .b
        .as_ref()
        .or(step.a.as_ref())
        .map_or(0, |call| call.number);
    let heading = format!(
        "Trial {} of A and trial {} of B part at call {number}:",
        trial(a),
        trial(b)
    );

    let mut items = Vec::new();
    for (name, call) in [("A", &step.a), ("B", &step.b)] {
        let Some(call) = call else {
            items.push(vec![words(format!("{name}: no call at this point"))]);
            continue;
        };
        items.push(call_line(name, call));
        if let Some(said) = &call.model_said {
            items.push(vec![
                words(format!("{name}'s model had said: ")),
                data(said),
            ]);
        }
    }
    let fields = step
        .differences
        .iter()
        .filter(|difference| difference.path != "operation");
    items.extend(fields.take(SHOWN_FIELDS).map(field_line));
    Detail {
        heading: vec![words(heading)],
        items,
    }
}

fn call_line(side: &str, call: &ComparedCall) -> Line {
    let mut outcome = call
        .error_code
        .clone()
        .unwrap_or_else(|| json_name(call.status));
    if call.reply_lost {
        outcome += ", reply lost";
    }
    let made = format!("{} {}", call.operation, call.arguments);
    vec![
        words(format!("{side}: ")),
        data(&made),
        words(" gave "),
        data(&outcome),
    ]
}

fn field_line(difference: &Difference) -> Line {
    let (a, b) = (shown(difference.a.as_ref()), shown(difference.b.as_ref()));
    // Of two long texts, the start may be all that they share.
    let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
    let skipped = shared.saturating_sub(SHOWN_VALUE_CHARACTERS / 2);
    let excerpt = |text: &str| {
        let start = if skipped > 0 { "…" } else { "" };
        let rest = String::from_iter(text.chars().skip(skipped));
        data(&format!(
            "{start}{}",
            one_line(&rest, SHOWN_VALUE_CHARACTERS)
        ))
    };
    vec![
        data(&difference.path),
        words(" "),
        excerpt(&a),
        words(" → "),
        excerpt(&b),
    ]
}

fn shown(value: Option<&Value>) -> String {
    value.map_or("absent".into(), Value::to_string)
}

fn row_line(row: &RowDifference) -> Line {
    let (side, change) = match (&row.a, &row.b) {
        (_, Some(change)) => ("B", change),
        (Some(change), None) => ("A", change),
        (None, None) => return Vec::new(),
    };
    let mut line = vec![data(&format!(
        "{}.{} {}",
        row.package_id, row.namespace, change.row_id
    ))];
    if row.differences.is_empty() {
        let verb = if change.before.is_none() {
            "made"
        } else {
            "deleted"
        };
        let is_kept_here = change.before.is_some() && change.after.is_some();
        let side = if is_kept_here { "A" } else { side };
        line.push(words(format!(": only {side} {verb} it")));
    }
    for (index, difference) in row.differences.iter().take(SHOWN_FIELDS).enumerate() {
        line.push(words(if index == 0 { ": " } else { "; " }));
        line.extend(field_line(difference));
    }
    if row.differences.len() > SHOWN_FIELDS {
        line.push(words("; and more"));
    }
    line
}

fn usage(a: &DrillSide, b: &DrillSide) -> String {
    let (a, b) = (&a.mean, &b.mean);
    let both = |a: f64, b: f64| {
        format!(
            "{} → {}",
            (a * 10.0).round() / 10.0,
            (b * 10.0).round() / 10.0
        )
    };
    let mut text = format!("A trial used {} calls", both(a.calls, b.calls));
    if a.model_calls > 0.0 || b.model_calls > 0.0 {
        text += &format!(
            ", {} model calls, {} tokens in and {} out",
            both(a.model_calls, b.model_calls),
            both(a.input_tokens, b.input_tokens),
            both(a.output_tokens, b.output_tokens)
        );
    }
    text + "."
}
