//! An episode's reward, and its weighted score.

use std::collections::BTreeMap;

use firedrill_model::{
    Error, Result, lock,
    source::{Assertion, Drill},
};
use serde::Serialize;
use ts_rs::TS;

use super::{Ended, Episode};
use crate::results::{AssertionResult, AttemptResult, Verdict};

/// As in a drill's file.
const MAX_WEIGHT: f64 = 1e6;

/// By the assertion's id.
pub type Weights = BTreeMap<String, f64>;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Grade {
    /// 1 if every gate holds.
    #[ts(type = "0 | 1")]
    pub reward: u8,
    /// The weighted share of the assertions that hold, from 0 to 1.
    pub score: f64,
    pub weights: Weights,
    /// A trial's. It is `inconclusive` if the world lacked or broke something.
    pub verdict: Verdict,
    pub assertion_results: Vec<AssertionResult>,
    /// A sentence for each thing that kept the verdict from being `passed`.
    pub failures: Vec<String>,
    pub warnings: Vec<String>,
    pub calls: u64,
}

impl Episode {
    fn weights(&self) -> Weights {
        let given = lock(&self.weights).clone();
        given.unwrap_or_else(|| own_weights(&self.ready.drill))
    }

    /// From now on, `given` replaces the weights of the assertions that it names.
    pub fn set_weights(&self, given: Weights) -> Result<()> {
        self.open_stage()?;
        let weights = replaced(self.weights(), given)?;
        *lock(&self.weights) = Some(weights);
        Ok(())
    }
}

impl Ended<'_> {
    pub fn verdict(&self) -> Verdict {
        self.ending.verdict
    }

    pub fn reward(&self) -> u8 {
        reward(&self.episode.ready.drill, &self.ending.result)
    }

    /// Why the reward is 0, if that is not the agent's doing.
    pub fn problem(&self) -> Option<&str> {
        self.ending
            .result
            .error
            .as_deref()
            .filter(|_| self.reward() == 0)
    }

    pub fn score(&self) -> f64 {
        let weights = self.episode.weights();
        score(&self.episode.ready.drill, &self.ending.result, &weights)
    }

    /// For this grade alone, `given` replaces the weights of the assertions that it names.
    pub fn grade(&self, given: Weights) -> Result<Grade> {
        let (drill, result) = (&self.episode.ready.drill, &self.ending.result);
        let weights = replaced(self.episode.weights(), given)?;
        Ok(Grade {
            reward: self.reward(),
            score: score(drill, result, &weights),
            weights,
            verdict: self.verdict(),
            assertion_results: result.assertion_results.clone(),
            failures: result.failures(),
            warnings: result.warnings.clone(),
            calls: result.usage.map_or(0, |usage| usage.calls),
        })
    }
}

fn result_of<'a>(assertion: &Assertion, result: &'a AttemptResult) -> Option<&'a AssertionResult> {
    let mut all = result.assertion_results.iter();
    all.find(|judged| judged.assertion_id == assertion.id)
}

/// A gate that could not be judged does not hold.
fn reward(drill: &Drill, result: &AttemptResult) -> u8 {
    let mut gates = drill.assertions.iter().filter(|assertion| assertion.gate);
    let are_all_judged = gates.all(|gate| result_of(gate, result).is_some());
    u8::from(are_all_judged && result.agent_failures().is_empty())
}

fn score(drill: &Drill, result: &AttemptResult, weights: &Weights) -> f64 {
    let mut held = 0.0;
    let mut is_judged = false;
    for assertion in &drill.assertions {
        let status = result_of(assertion, result).map(|judged| judged.status);
        is_judged |= status.is_some();
        if status == Some(Verdict::Passed) {
            held += weights[&assertion.id];
        }
    }
    // An invariant has a result only if it fails.
    for invariant in drill.timeline.iter().flat_map(|own| &own.invariants) {
        if is_judged && result_of(invariant, result).is_none() {
            held += weights[&invariant.id];
        }
    }
    // In the order of `held`, so that rounding cannot keep a full score from being 1.
    let total: f64 = drill.all_assertions().map(|one| weights[&one.id]).sum();
    if total > 0.0 { held / total } else { 0.0 }
}

fn own_weights(drill: &Drill) -> Weights {
    let all = drill.all_assertions();
    all.map(|assertion| (assertion.id.clone(), assertion.weight.unwrap_or(1.0)))
        .collect()
}

fn replaced(mut weights: Weights, given: Weights) -> Result<Weights> {
    for (id, weight) in given {
        if !weights.contains_key(&id) {
            return Err(Error::unknown("assertion", &id, weights.keys()));
        }
        if !(0.0..=MAX_WEIGHT).contains(&weight) {
            let message = format!("The weight of `{id}` must be from 0 to 1,000,000.");
            return Err(Error::invalid(message));
        }
        weights.insert(id, weight);
    }
    Ok(weights)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn drill() -> Drill {
        let assertion = |id: &str, gate: bool, weight: Option<f64>| {
            json!({
                "id": id, "kind": "state.unchanged", "except": [],
                "gate": gate, "weight": weight,
            })
        };
        let drill = json!({
            "id": "d",
            "targetId": "t",
            "assertions": [assertion("gate", true, Some(2.0)), assertion("hint", false, None)],
            "timeline": {"invariants": [assertion("always", true, None)]},
        });
        serde_json::from_value(drill).unwrap()
    }

    fn result(judged: &[(&str, &str)]) -> AttemptResult {
        let read = |(id, status): &(&str, &str)| {
            let judged = json!({
                "assertionId": id, "kind": "", "status": status, "gate": *id != "hint",
                "message": "", "expectedText": "", "actualText": "", "expected": 0, "actual": 0,
                "evidenceSequences": [],
            });
            serde_json::from_value(judged).unwrap()
        };
        AttemptResult {
            assertion_results: judged.iter().map(read).collect(),
            ..AttemptResult::default()
        }
    }

    #[test]
    fn only_gates_decide_the_reward_and_every_assertion_counts_in_the_score() {
        let drill = drill();
        for (judged, expected) in [
            (&[("gate", "passed"), ("hint", "passed")][..], (1, 1.0)),
            (&[("gate", "passed"), ("hint", "failed")], (1, 0.75)),
            (&[("gate", "failed"), ("hint", "passed")], (0, 0.5)),
            (&[("always", "failed"), ("gate", "passed")], (0, 0.5)),
            // The gate's grader broke.
            (&[("hint", "passed")], (0, 0.5)),
            // The world broke before anything was judged.
            (&[], (0, 0.0)),
        ] {
            let result = result(judged);
            let score = score(&drill, &result, &own_weights(&drill));
            assert_eq!((reward(&drill, &result), score), expected, "{judged:?}");
        }
    }

    #[test]
    fn given_weights_must_name_assertions_and_be_in_range() {
        let given = |id: &str, weight| {
            replaced(own_weights(&drill()), Weights::from([(id.into(), weight)]))
        };
        assert_eq!(
            Vec::from_iter(given("hint", 0.0).unwrap().into_values()),
            [1.0, 2.0, 0.0]
        );
        assert!(given("hnit", 1.0).unwrap_err().message.contains("hint"));
        assert!(given("hint", -1.0).is_err());
    }
}
