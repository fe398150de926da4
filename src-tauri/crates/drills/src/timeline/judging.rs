//! Judges a timeline's invariants on the way, and its assertions at the end.

use std::sync::Arc;

use firedrill_model::{
    Code, Result,
    source::{Assertion, Check},
};

use super::{AttemptState, Flow};
use crate::{
    assertions,
    results::{AssertionResult, Verdict},
};

impl AttemptState<'_> {
    /// An invariant is reported only if it fails, and then only once.
    pub(super) async fn check_invariants(&mut self, checkpoint: &str) -> Result<Flow> {
        let mut flow = Flow::Continue;
        if self.course.invariants.is_empty() {
            return Ok(flow);
        }
        let mut invariants = self.course.invariants.clone();
        // One about an answer waits for that answer.
        invariants.retain(|invariant| match &invariant.check {
            Check::Output {
                interaction_id,
                turn,
                ..
            } => assertions::answer_of(
                &self.course.result.interactions,
                interaction_id.as_deref(),
                *turn,
            )
            .is_some(),
            _ => true,
        });
        let results = self.judge(invariants.into()).await?;
        if self.course.result.error.is_some() {
            flow = Flow::Stop;
        }
        for mut result in results {
            if result.status != Verdict::Failed {
                continue;
            }
            if result.gate && self.plan.stop_on_invariant_failure {
                flow = Flow::Stop;
            }
            self.course
                .invariants
                .retain(|invariant| invariant.id != result.assertion_id);
            result.checkpoint = Some(checkpoint.into());
            self.course.result.assertion_results.push(result);
        }
        Ok(flow)
    }

    pub(super) async fn judge(
        &mut self,
        assertions: Arc<[Assertion]>,
    ) -> Result<Vec<AssertionResult>> {
        let turns = &self.course.result.interactions;
        let judged =
            assertions::judge(self.context, assertions, turns, &mut self.course.ledger).await?;
        self.check_goes_on()?;
        let broken = judged.broken_graders.join(" ");
        // An agent that crashed has failed, whatever a grader would have said of its missing answer.
        let has_agent_failed = turns.iter().any(|turn| turn.target_result.error.is_some());
        if has_agent_failed && !broken.is_empty() {
            self.warn(broken);
        } else if !broken.is_empty() {
            self.course.result.error = Some(format!("{}: {broken}", Code::CannotJudge));
        }
        Ok(judged.results)
    }
}
