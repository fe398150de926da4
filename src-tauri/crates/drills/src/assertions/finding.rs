//! What checking one assertion found.

use firedrill_model::source::Assertion;
use serde_json::Value;

use crate::results::{AssertionResult, RowPointer, Verdict};

/// The most entries, calls or rows that a result lists.
pub(super) const MAX_EVIDENCE: usize = 100;

pub(super) struct Finding {
    pub holds: bool,
    /// As it follows "Expected".
    pub expected_text: String,
    /// As it follows "found".
    pub actual_text: String,
    pub expected: Value,
    pub actual: Value,
    /// The `seq` of each entry that bears on it.
    pub evidence: Vec<u64>,
    pub row: Option<RowPointer>,
}

impl Finding {
    pub fn into_result(mut self, assertion: &Assertion) -> AssertionResult {
        self.evidence.dedup();
        self.evidence.truncate(MAX_EVIDENCE);
        let status = if self.holds {
            Verdict::Passed
        } else {
            Verdict::Failed
        };
        let conjunction = if self.holds { "and" } else { "but" };
        let message = format!(
            "Expected {}, {conjunction} found {}.",
            self.expected_text, self.actual_text
        );
        AssertionResult {
            assertion_id: assertion.id.clone(),
            kind: assertion.check.kind().into(),
            status,
            gate: assertion.gate,
            message,
            expected_text: self.expected_text,
            actual_text: self.actual_text,
            expected: self.expected,
            actual: self.actual,
            evidence_sequences: self.evidence,
            row: self.row,
            checkpoint: None,
            score: None,
            log: None,
            cause: None,
        }
    }
}
