//! Two runs, drill by drill. Their summaries say nearly all; only a few attempts are read.

use std::{
    cmp::Ordering,
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use firedrill_model::Result;

use super::{
    attempts::first_rows,
    significance::{self, Tally},
    types::*,
    typical::{alike_trials, parting, put_shared_seed_first},
};
use crate::{
    report,
    results::{AttemptResult, DrillResult, RunResult, Trial, Verdict},
    usage::{Usage, calls_hash},
};

/// Each folder is a run's.
pub fn compare_runs(a: &Path, b: &Path) -> Result<RunComparison> {
    let (a, b) = (read_run(a)?, read_run(b)?);
    let mut by_id: BTreeMap<&String, [Option<&DrillResult>; 2]> = BTreeMap::new();
    for (side, run) in [&a, &b].into_iter().enumerate() {
        for drill in &run.drills {
            by_id.entry(&drill.drill_id).or_default()[side] = Some(drill);
        }
    }

    let mut drills = Vec::new();
    for (id, [a, b]) in by_id {
        drills.push(compare_drill(id, a, b)?);
    }
    Ok(RunComparison {
        regressed: drills.iter().any(|drill| drill.change == Change::Regressed),
        drills,
        a: compared_run(a),
        b: compared_run(b),
    })
}

/// Without its unfinished trials, and with the usage of each of the others.
fn read_run(folder: &Path) -> Result<RunResult> {
    let mut run = report::read_run(folder)?;
    for drill in &mut run.drills {
        drill.trials.retain(|trial| !trial.last.unfinished);
        for trial in &mut drill.trials {
            if trial.last.result.usage.is_none() {
                let entries = report::read_attempt(&trial.last.report_directory)?.entries;
                trial.last.result.usage = Some(Usage::of(&entries));
                trial.last.result.calls_hash = Some(calls_hash(&entries));
            }
        }
    }
    Ok(run)
}

fn compared_run(run: RunResult) -> ComparedRun {
    ComparedRun {
        run_id: run.run_id,
        started_ms: run.started_ms,
        labels: run.labels,
        report_directory: run.report_directory,
    }
}

fn compare_drill(
    id: &str,
    a: Option<&DrillResult>,
    b: Option<&DrillResult>,
) -> Result<DrillComparison> {
    let (Some(a), Some(b)) = (a, b) else {
        let lone_side = |drill| side(drill, &alike_trials(drill, None));
        return Ok(DrillComparison {
            drill_id: id.into(),
            change: if a.is_some() {
                Change::Removed
            } else {
                Change::Added
            },
            a: a.map(lone_side),
            b: b.map(lone_side),
            p_value: None,
            significant: false,
            assertions: Vec::new(),
            first_difference: None,
            rows: Vec::new(),
            more_rows: 0,
        });
    };

    // The commonest trial of a run that fails a third of the time is still a pass.
    let (verdict_a, verdict_b) = match tally(a).rate().partial_cmp(&tally(b).rate()) {
        Some(Ordering::Greater) => (Some(Verdict::Passed), Some(Verdict::Failed)),
        Some(Ordering::Less) => (Some(Verdict::Failed), Some(Verdict::Passed)),
        _ => (None, None),
    };
    let (mut alike_a, mut alike_b) = (alike_trials(a, verdict_a), alike_trials(b, verdict_b));
    put_shared_seed_first(&mut alike_a, &mut alike_b);

    let judgement = significance::judge(tally(a), tally(b));
    let parting = parting(&alike_a, &alike_b)?;
    let (rows, more_rows) = first_rows(parting.rows);
    Ok(DrillComparison {
        drill_id: id.into(),
        change: judgement.change,
        a: Some(side(a, &alike_a)),
        b: Some(side(b, &alike_b)),
        p_value: judgement.p_value,
        significant: judgement.is_significant,
        assertions: assertion_changes(a, b),
        first_difference: parting.first_difference,
        rows,
        more_rows,
    })
}

fn tally(drill: &DrillResult) -> Tally {
    Tally {
        passed: drill.passed,
        failed: drill.failed,
    }
}

fn side(drill: &DrillResult, alike: &[&Trial]) -> DrillSide {
    let mean = |amount: fn(Usage) -> u64| {
        let usages = drill
            .trials
            .iter()
            .filter_map(|trial| trial.last.result.usage);
        let total = usages.map(amount).fold(0, u64::saturating_add);
        total as f64 / drill.trials.len().max(1) as f64
    };
    DrillSide {
        target_id: drill.target_id.clone(),
        passed: drill.passed,
        failed: drill.failed,
        inconclusive: drill.inconclusive,
        pass_rate: drill.statistics.pass_rate,
        interval: drill.statistics.interval,
        mean: MeanUsage {
            calls: mean(|usage| usage.calls),
            model_calls: mean(|usage| usage.model_calls),
            input_tokens: mean(|usage| usage.input_tokens),
            output_tokens: mean(|usage| usage.output_tokens),
        },
        typical: alike.first().map(|trial| TypicalTrial {
            trial: trial.trial,
            attempt: trial.last.attempt,
            verdict: trial.last.verdict,
            reason: reason_of(&trial.last.result),
        }),
    }
}

fn reason_of(result: &AttemptResult) -> Option<String> {
    let mut errors = result
        .interactions
        .iter()
        .filter_map(|turn| turn.target_result.error.as_ref());
    result
        .error
        .clone()
        .or_else(|| Some(errors.next()?.message.clone()))
}

#[derive(Default)]
struct AssertionTally<'a> {
    failures: Failures,
    first_message: Option<&'a String>,
}

fn assertion_tallies(drill: &DrillResult) -> BTreeMap<&String, AssertionTally<'_>> {
    let mut tallies: BTreeMap<&String, AssertionTally<'_>> = BTreeMap::new();
    for result in drill
        .trials
        .iter()
        .flat_map(|trial| &trial.last.result.assertion_results)
    {
        let tally = tallies.entry(&result.assertion_id).or_default();
        tally.failures.judged += 1;
        // An invariant is checked in every trial, but has a result only where it failed.
        if result.checkpoint.is_some() {
            tally.failures.judged = drill.trials.len();
        }
        if result.status == Verdict::Failed {
            tally.failures.failed += 1;
            tally.first_message.get_or_insert(&result.message);
        }
    }
    tallies
}

fn assertion_changes(a: &DrillResult, b: &DrillResult) -> Vec<AssertionChange> {
    let (in_a, in_b) = (assertion_tallies(a), assertion_tallies(b));
    let share = |tally: Option<&AssertionTally<'_>>| {
        tally.map_or(0.0, |tally| {
            tally.failures.failed as f64 / tally.failures.judged as f64
        })
    };
    let mut changes = Vec::new();
    for id in BTreeSet::from_iter(in_a.keys().chain(in_b.keys())) {
        let (a, b) = (in_a.get(id), in_b.get(id));
        if share(a) == share(b) {
            continue;
        }
        let worse = if share(b) > share(a) { b } else { a };
        changes.push(AssertionChange {
            assertion_id: (*id).clone(),
            a: a.map(|tally| tally.failures),
            b: b.map(|tally| tally.failures),
            message: worse.and_then(|tally| tally.first_message).cloned(),
        });
    }
    changes
}
