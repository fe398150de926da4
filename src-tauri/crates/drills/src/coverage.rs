//! Runs a Tool's conformance suite twice, and says what it left untried and whether both runs agreed.

use std::{collections::BTreeSet, path::Path, sync::Arc};

use firedrill_model::{Build, Result, Status, Tool, json, wire_name};
use firedrill_world::{Entry, EntryKind, EventTrace};
use serde::Serialize;
use serde_json::json;

use crate::{Hooks, RunOptions, RunResult, Verdict, report};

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
pub struct Coverage {
    pub operations: Vec<OperationCoverage>,
    pub errors: Vec<Covered>,
    pub events: Vec<Covered>,
    pub faults: Vec<Covered>,
    pub subscriptions: Vec<Covered>,
    pub callbacks: Vec<Covered>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OperationCoverage {
    pub operation_id: String,
    pub attempts: usize,
    pub statuses: BTreeSet<String>,
    /// Those that were seen.
    pub declared_errors: BTreeSet<String>,
}

#[derive(Serialize)]
pub struct Covered {
    pub id: String,
    pub count: usize,
}

#[derive(Serialize)]
pub struct Violation {
    pub code: String,
    pub subject: String,
    pub message: String,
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
    let runs = vec![
        crate::run(build, options, hooks, reports).await?,
        crate::run(build, options, hooks, reports).await?,
    ];
    let (first, second) = (Trace::read(&runs[0])?, Trace::read(&runs[1])?);
    let coverage = cover(build, tool, &first.entries);
    let mut violations = uncovered(&coverage);
    let differing: Vec<_> = first
        .fingerprints
        .iter()
        .zip(&second.fingerprints)
        .filter(|(first, second)| first != second)
        .map(|(first, _)| first.0.clone())
        .collect();
    let deterministic =
        differing.is_empty() && first.fingerprints.len() == second.fingerprints.len();
    violations.extend(differing.into_iter().map(|subject| Violation {
        code: "NOT_DETERMINISTIC".into(),
        message: format!(
            "The drill `{subject}` gave other calls or state the second time, with the same seed."
        ),
        subject,
    }));
    Ok(ToolTest {
        tool_id: tool_id.into(),
        suite_id: options.suite.clone(),
        deterministic,
        coverage,
        violations,
        runs,
    })
}

struct Trace {
    entries: Vec<Entry>,
    /// For each trial, its drill and a hash of all that should repeat.
    fingerprints: Vec<(String, String)>,
}

impl Trace {
    fn read(run: &RunResult) -> Result<Self> {
        let mut trace = Self {
            entries: Vec::new(),
            fingerprints: Vec::new(),
        };
        for trial in run.drills.iter().flat_map(|drill| &drill.trials) {
            let report = report::read_attempt(&trial.last.report_directory)?;
            let calls = report
                .entries
                .iter()
                .filter(|entry| entry.kind == EntryKind::Operation);
            let calls: Vec<_> = calls
                .map(|call| {
                    json!([
                        call.operation_id,
                        call.detail
                            .as_ref()
                            .map(|detail| (&detail.arguments, &detail.outcome))
                    ])
                })
                .collect();
            trace.fingerprints.push((
                report.drill_id,
                json::sha256(json::text(&(
                    calls,
                    &trial.last.result.state_hash,
                    trial.last.verdict,
                ))),
            ));
            trace.entries.extend(report.entries);
        }
        Ok(trace)
    }
}

fn cover(build: &Build, tool: &Tool, entries: &[Entry]) -> Coverage {
    let manifest = &tool.manifest;
    let calls: Vec<&Entry> = entries
        .iter()
        .filter(|entry| {
            entry.kind == EntryKind::Operation && entry.package_id.as_deref() == Some(tool.id())
        })
        .collect();
    let mut traces = Vec::new();
    entries
        .iter()
        .flat_map(|entry| &entry.detail)
        .flat_map(|detail| &detail.events)
        .for_each(|events| EventTrace::walk(events, &mut |trace| traces.push(trace)));
    let own_traces = || {
        traces
            .iter()
            .filter(|trace| trace.event.package_id == tool.id())
    };
    let declared_error = |call: &Entry| {
        let lost_reply = call
            .detail
            .as_ref()
            .and_then(|detail| detail.lost_reply.as_ref());
        let code = lost_reply
            .map(|error| &error.code)
            .or(call.error_code.as_ref())?;
        code.strip_prefix("tool.").map(String::from)
    };
    let tally = |ids: Vec<&String>, count: &dyn Fn(&String) -> usize| {
        ids.into_iter()
            .map(|id| Covered {
                id: id.clone(),
                count: count(id),
            })
            .collect()
    };
    let operations = manifest.operations.iter().map(|operation| {
        let own = || {
            calls
                .iter()
                .filter(|call| call.operation_id == operation.id)
        };
        let (statuses, declared_errors) = (
            own().map(|call| wire_name(call.status)).collect(),
            own().filter_map(|call| declared_error(call)).collect(),
        );
        OperationCoverage {
            operation_id: operation.id.clone(),
            attempts: own().count(),
            statuses,
            declared_errors,
        }
    });
    let codes: BTreeSet<&String> = manifest
        .operations
        .iter()
        .flat_map(|operation| &operation.declared_errors)
        .collect();
    // An optional subscription cannot run without its neighbour.
    let live = manifest
        .subscriptions
        .iter()
        .filter(|subscription| build.tool(&subscription.event.package_id).is_some());
    Coverage {
        operations: operations.collect(),
        errors: tally(codes.into_iter().collect(), &|code| {
            calls
                .iter()
                .filter(|call| declared_error(call).as_ref() == Some(code))
                .count()
        }),
        events: tally(
            manifest.events.iter().map(|event| &event.id).collect(),
            &|id| {
                own_traces()
                    .filter(|trace| trace.event.event_id == *id)
                    .count()
            },
        ),
        faults: tally(
            manifest.faults.iter().map(|fault| &fault.id).collect(),
            &|id| {
                calls
                    .iter()
                    .flat_map(|call| &call.detail)
                    .filter(|detail| detail.fault_id.as_ref() == Some(id))
                    .count()
            },
        ),
        subscriptions: tally(live.map(|subscription| &subscription.id).collect(), &|id| {
            traces
                .iter()
                .flat_map(|trace| &trace.subscribers)
                .filter(|ran| ran.package_id == tool.id() && ran.subscription_id == *id)
                .count()
        }),
        callbacks: tally(
            manifest
                .callbacks
                .iter()
                .map(|callback| &callback.id)
                .collect(),
            &|id| {
                own_traces()
                    .filter(|trace| trace.callbacks.contains(id))
                    .count()
            },
        ),
    }
}

fn uncovered(coverage: &Coverage) -> Vec<Violation> {
    let Coverage {
        operations,
        errors,
        events,
        faults,
        subscriptions,
        callbacks,
    } = coverage;
    let operations = operations
        .iter()
        .filter(|one| !one.statuses.contains(Status::Ok.as_str()) && one.declared_errors.is_empty())
        .map(|one| ("operation", &one.operation_id));
    let rest = [
        ("error", errors),
        ("event", events),
        ("fault", faults),
        ("subscription", subscriptions),
        ("callback", callbacks),
    ];
    let rest = rest.into_iter().flat_map(|(what, list)| {
        list.iter()
            .filter(|one| one.count == 0)
            .map(move |one| (what, &one.id))
    });
    let violation = |(what, id): (&str, &String)| Violation {
        code: format!("{}_UNCOVERED", what.to_uppercase()),
        subject: id.clone(),
        message: format!("No drill reaches the {what} `{id}`."),
    };
    operations.chain(rest).map(violation).collect()
}
