//! Runs a Tool's conformance suite twice, and says what it left untried and whether both agreed.

use std::{path::Path, sync::Arc};

use firedrill_model::{Build, Result, Status, json};
use firedrill_world::{Entry, EntryKind};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    context::Hooks,
    coverage::Coverage,
    options::RunOptions,
    report,
    results::{Attempt, RunResult, Verdict},
    run::run,
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolTest {
    pub tool_id: String,
    pub suite_id: Option<String>,
    pub deterministic: bool,
    pub coverage: Coverage,
    pub violations: Vec<Violation>,
    pub runs: Vec<RunResult>,
}

#[derive(Serialize)]
pub struct Violation {
    pub code: String,
    pub subject: String,
    pub message: String,
}

#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
enum ViolationCode {
    NotDeterministic,
    OperationUncovered,
    ErrorUncovered,
    EventUncovered,
    FaultUncovered,
    SubscriptionUncovered,
    CallbackUncovered,
}

impl Violation {
    fn uncovered(code: ViolationCode, noun: &str, id: &str) -> Self {
        Self {
            code: code.to_string(),
            subject: id.into(),
            message: format!("No drill reaches the {noun} `{id}`."),
        }
    }

    fn not_deterministic(drill_id: &str) -> Self {
        Self {
            code: ViolationCode::NotDeterministic.to_string(),
            subject: drill_id.into(),
            message: format!(
                "The drill `{drill_id}` gave other calls or state the second time, with the same \
                 seed."
            ),
        }
    }
}

impl ToolTest {
    pub fn passed(&self) -> bool {
        self.violations.is_empty() && self.runs.iter().all(|run| run.verdict == Verdict::Passed)
    }
}

pub async fn test_tool(
    build: &Arc<Build>,
    tool_id: &str,
    options: &RunOptions,
    hooks: &Hooks,
    reports: &Path,
) -> Result<ToolTest> {
    let tool = build.require_tool(tool_id)?;
    let first_run = run(build, options, hooks, reports).await?;
    let second_run = run(build, options, hooks, reports).await?;
    let first = RunJournal::read(&first_run)?;
    let second = RunJournal::read(&second_run)?;

    let coverage = Coverage::of(build, tool, &first.entries);
    let mut violations = uncovered(&coverage);
    for (before, after) in first.fingerprints.iter().zip(&second.fingerprints) {
        if before != after {
            violations.push(Violation::not_deterministic(&before.drill_id));
        }
    }
    Ok(ToolTest {
        tool_id: tool_id.into(),
        suite_id: options.suite.clone(),
        deterministic: first.fingerprints == second.fingerprints,
        coverage,
        violations,
        runs: vec![first_run, second_run],
    })
}

/// What happened in the last attempt of each of a run's trials.
#[derive(Default)]
struct RunJournal {
    entries: Vec<Entry>,
    fingerprints: Vec<Fingerprint>,
}

#[derive(PartialEq)]
struct Fingerprint {
    drill_id: String,
    /// Of all that should repeat.
    hash: String,
}

impl RunJournal {
    fn read(run: &RunResult) -> Result<Self> {
        let mut journal = Self::default();
        for trial in run.drills.iter().flat_map(|drill| &drill.trials) {
            let report = report::read_attempt(&trial.last.report_directory)?;
            journal.fingerprints.push(Fingerprint {
                hash: hash_of(&trial.last, &report.entries),
                drill_id: report.drill_id,
            });
            journal.entries.extend(report.entries);
        }
        Ok(journal)
    }
}

fn hash_of(attempt: &Attempt, entries: &[Entry]) -> String {
    let mut calls: Vec<Value> = Vec::new();
    for entry in entries {
        if entry.kind == EntryKind::Operation {
            let detail = entry.detail.as_ref();
            let exchange = detail.map(|detail| (&detail.arguments, &detail.outcome));
            calls.push(json!([entry.operation_id, exchange]));
        }
    }
    let repeatable = (calls, &attempt.result.state_hash, attempt.verdict);
    json::sha256(json::text(&repeatable))
}

fn uncovered(coverage: &Coverage) -> Vec<Violation> {
    let mut violations = Vec::new();
    for operation in &coverage.operations {
        let has_succeeded = operation.statuses.contains(Status::Ok.as_str());
        if !has_succeeded && operation.declared_errors.is_empty() {
            let code = ViolationCode::OperationUncovered;
            violations.push(Violation::uncovered(
                code,
                "operation",
                &operation.operation_id,
            ));
        }
    }
    for (code, noun, items) in [
        (ViolationCode::ErrorUncovered, "error", &coverage.errors),
        (ViolationCode::EventUncovered, "event", &coverage.events),
        (ViolationCode::FaultUncovered, "fault", &coverage.faults),
        (
            ViolationCode::SubscriptionUncovered,
            "subscription",
            &coverage.subscriptions,
        ),
        (
            ViolationCode::CallbackUncovered,
            "callback",
            &coverage.callbacks,
        ),
    ] {
        for item in items {
            if item.count == 0 {
                violations.push(Violation::uncovered(code, noun, &item.id));
            }
        }
    }
    violations
}
