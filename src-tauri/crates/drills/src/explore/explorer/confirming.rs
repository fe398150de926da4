//! What looks like a finding is shrunk and repeated before it is one.

use firedrill_model::{Result, source::TargetKind};

use super::Explorer;
use crate::explore::{
    kept,
    observed::Observed,
    probe::Judgement,
    types::{CellOutcome, Search},
    variants::Variants,
};

const REPEATS_OF_AN_INDIRECT_FINDING: usize = 3;
/// Against 1 for a repeat that agrees.
const MISS_WEIGHT: i32 = 2;

impl Explorer<'_> {
    /// The finding of a pair's second fault, if that does the same alone. The first is known not to.
    pub(super) async fn shrink(
        &mut self,
        variants: &Variants,
        position: usize,
        judgement: &Judgement,
    ) -> Result<Option<usize>> {
        let Some(alone) = self.board.second_fault_alone(position) else {
            return Ok(None);
        };
        let outcome = self.board.probes[alone].cell.outcome;
        if matches!(outcome, CellOutcome::Untried | CellOutcome::OtherShard) && self.budget_left > 0
        {
            self.pay_for(alone);
            let observed = self.play(variants, alone, 1).await?;
            Box::pin(self.settle(variants, alone, observed)).await?;
        }
        let id = self.board.probes[alone].cell.finding_id.as_ref();
        let mut findings = self.board.findings.iter();
        Ok(findings.position(|found| {
            Some(&found.finding.id) == id && found.judgement.agrees_with(judgement)
        }))
    }

    /// The attempts in which it was seen again. `None` if those are too few.
    pub(super) async fn repeat(
        &mut self,
        variants: &Variants,
        position: usize,
        first: &Observed,
    ) -> Result<Option<Vec<Observed>>> {
        let is_script = matches!(self.runner.target.kind, TargetKind::Script { .. });
        if is_script || self.board.probes[position].cell.search == Search::Assertions {
            return Ok(Some(Vec::new()));
        }
        let (mut hits, mut misses) = (Vec::new(), 0);
        loop {
            let judgement = self.judge(variants, position, first);
            let varies = self.clean_runs.varies();
            // An agent that fails by itself now and then would soon do so twice.
            let allowed_misses = u32::from(self.clean_runs.failures().is_empty());
            if misses > allowed_misses || !judgement.outcome.is_finding() {
                return Ok(None);
            }
            let needed = match (judgement.is_indirect, varies) {
                (true, _) => REPEATS_OF_AN_INDIRECT_FINDING,
                (false, true) => 2,
                (false, false) => 1,
            };
            if self.is_chance(&judgement) {
                return Ok(None);
            }
            if hits.len() >= needed {
                return Ok(Some(hits));
            }
            if self.budget_left == 0 || self.runner.is_cancelled() {
                return Ok((misses == 0 && (!hits.is_empty() || !varies)).then_some(hits));
            }

            let trial = self.pay_for(position);
            let Some(again) = self.play(variants, position, trial).await? else {
                continue;
            };
            self.board.cell_mut(position).attempts = trial;
            let is_hit = self
                .judge(variants, position, &again)
                .agrees_with(&judgement);
            if let (true, Some(key)) = (judgement.is_indirect, judgement.keys.first()) {
                *self.repeat_scores.entry(key.clone()).or_default() +=
                    if is_hit { 1 } else { -MISS_WEIGHT };
            }
            if is_hit {
                hits.push(again);
            } else {
                misses += 1;
                self.clean_runs.has_varied = true;
                self.learn_what_varies().await?;
                self.withdraw_what_no_longer_holds(variants);
            }
        }
    }

    /// A value that all clean runs shared, such as the minute, may have moved on since.
    pub(super) async fn check_clean_again(&mut self, variants: &Variants) -> Result<()> {
        let is_script = matches!(self.runner.target.kind, TargetKind::Script { .. });
        if !is_script && self.budget_left > 0 && !self.runner.is_cancelled() {
            self.budget_left -= 1;
            self.run_clean().await?;
            self.withdraw_what_no_longer_holds(variants);
        }
        Ok(())
    }

    /// An agent may now and then do something that no clean run happened to show. Over many attempts
    /// some will show it twice, but its repeats then mostly fail.
    fn is_chance(&self, judgement: &Judgement) -> bool {
        let score = judgement
            .keys
            .first()
            .and_then(|key| self.repeat_scores.get(key));
        judgement.is_indirect && score.is_some_and(|score| *score < -MISS_WEIGHT)
    }

    fn withdraw_what_no_longer_holds(&mut self, variants: &Variants) {
        for found in std::mem::take(&mut self.board.findings) {
            let judgement = self.judge(variants, found.position, &self.evidence[&found.position]);
            if judgement.agrees_with(&found.judgement) && !self.is_chance(&judgement) {
                self.board.findings.push(found);
            } else {
                kept::remove(&self.runner.context().folder, &found.finding.id);
                self.board.withdraw(&found.finding.id);
            }
        }
    }
}
