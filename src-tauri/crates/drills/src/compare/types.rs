//! What a comparison gives. `a` is the earlier side, and `b` the one that is judged beside it.

use std::path::PathBuf;

use firedrill_model::{Idempotency, Status};
use firedrill_world::RowChange;
use serde::Serialize;
use serde_json::Value;
use serde_with::skip_serializing_none;
use ts_rs::TS;

use crate::{
    labels::RunLabels,
    results::{AttemptResult, Verdict},
};

#[derive(Serialize, TS)]
pub struct RunComparison {
    pub a: ComparedRun,
    pub b: ComparedRun,
    /// Some drill did.
    pub regressed: bool,
    pub drills: Vec<DrillComparison>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ComparedRun {
    pub run_id: String,
    pub started_ms: u64,
    #[serde(flatten)]
    pub labels: RunLabels,
    pub report_directory: PathBuf,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DrillComparison {
    pub drill_id: String,
    pub change: Change,
    pub a: Option<DrillSide>,
    pub b: Option<DrillSide>,
    /// Fisher's exact test, two-sided, on the trials that passed or failed.
    pub p_value: Option<f64>,
    /// Chance would give so large a change less than one time in twenty.
    pub significant: bool,
    /// Those whose share of failures changed.
    pub assertions: Vec<AssertionChange>,
    /// This and the rows are of the two typical trials.
    pub first_difference: Option<Step>,
    pub rows: Vec<RowDifference>,
    pub more_rows: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "DrillChange")]
pub enum Change {
    /// It fell by more than chance, or from every trial to none.
    Regressed,
    Improved,
    Unchanged,
    Added,
    Removed,
    /// On one side, no trial passed or failed.
    Unknown,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DrillSide {
    pub target_id: String,
    pub passed: usize,
    pub failed: usize,
    pub inconclusive: usize,
    pub pass_rate: f64,
    pub interval: (f64, f64),
    pub mean: MeanUsage,
    pub typical: Option<TypicalTrial>,
}

/// For one trial.
#[derive(Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct MeanUsage {
    pub calls: f64,
    pub model_calls: f64,
    pub input_tokens: f64,
    pub output_tokens: f64,
}

/// One with the commonest set of calls. Where the rates differ, it is among the better run's
/// passes, or the worse run's failures.
#[derive(Serialize, TS)]
pub struct TypicalTrial {
    pub trial: u32,
    pub attempt: u32,
    pub verdict: Verdict,
    /// Why it was inconclusive, or its target failed.
    pub reason: Option<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AssertionChange {
    pub assertion_id: String,
    pub a: Option<Failures>,
    pub b: Option<Failures>,
    /// Of a failure, on the side that has more of them.
    pub message: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, Serialize, TS)]
pub struct Failures {
    pub failed: usize,
    pub judged: usize,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AttemptComparison {
    pub a: ComparedAttempt,
    pub b: ComparedAttempt,
    pub steps: Vec<Step>,
    /// Its index in `steps`.
    pub first_difference: Option<usize>,
    pub rows: Vec<RowDifference>,
    pub more_rows: usize,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ComparedAttempt {
    pub run_id: String,
    pub drill_id: String,
    pub target_id: String,
    pub trial: u32,
    pub attempt: u32,
    pub verdict: Verdict,
    pub result: AttemptResult,
}

/// Two calls that take the same place, or one that only one side made.
#[derive(Clone, Serialize, TS)]
pub struct Step {
    pub a: Option<ComparedCall>,
    pub b: Option<ComparedCall>,
    pub differences: Vec<Difference>,
}

impl Step {
    pub(super) fn is_same(&self) -> bool {
        self.a.is_some() && self.b.is_some() && self.differences.is_empty()
    }
}

#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ComparedCall {
    pub seq: u64,
    /// From 1, among the attempt's calls.
    pub number: usize,
    pub operation: String,
    pub arguments: Value,
    pub status: Status,
    pub error_code: Option<String>,
    pub reply_lost: bool,
    pub rule_kind: Option<String>,
    pub idempotency: Option<Idempotency>,
    pub changed_rows: u64,
    /// The model's entry just before it.
    pub model_seq: Option<u64>,
    pub model_said: Option<String>,
}

/// A side is left out if it lacks the field.
#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, TS)]
#[ts(optional_fields)]
pub struct Difference {
    pub path: String,
    pub a: Option<Value>,
    pub b: Option<Value>,
}

/// A side is null if that attempt left the row alone, or made none like it.
#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RowDifference {
    pub package_id: String,
    pub namespace: String,
    pub a: Option<RowChange>,
    pub b: Option<RowChange>,
    pub differences: Vec<Difference>,
}
