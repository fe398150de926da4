//! Makes a finding of an attempt, with the drill that reproduces it.

use firedrill_model::{
    Result,
    source::{Assertion, CallFilter, Check, Comparison, Drill, FieldTest, Operator},
};

use super::{Variant, Variants};
use crate::{
    explore::{
        catch::{self, Bound},
        clean_runs::CleanRuns,
        kept,
        observed::Observed,
        phrases,
        probe::{Judgement, Plan, Probe, unused_id},
        runner::Runner,
        types::{CellOutcome, Finding},
    },
    reproduce,
    results::Verdict,
};

impl Variants {
    /// Writes the drill that reproduces it.
    pub async fn keep(
        &self,
        runner: &Runner<'_>,
        clean_runs: &CleanRuns,
        probe: &Probe,
        observed: &Observed,
        repeats: &[Observed],
        judgement: &Judgement,
    ) -> Result<Finding> {
        let (id, original) = (&probe.cell.id, runner.drill);
        let Variant { mut drill, script } = self.variant(runner, id, &probe.plan);
        let mut added = Vec::new();
        if let Plan::Injection(injection) = &probe.plan {
            drill.state = injection.rows(Some(&observed.calls(runner.build())));
            let has_failed = |id: &str| observed.failed_gates().any(|gate| gate.assertion_id == id);
            drill
                .assertions
                .retain(|guard| has_failed(&guard.id) || injection.needs(guard, &drill.state));
            added.clone_from(&drill.assertions);
        } else if let Some(check) = self
            .catching_check(runner, clean_runs, observed, repeats, judgement.outcome)
            .await?
        {
            let stem = match judgement.outcome {
                CellOutcome::Harm => "no-harm".into(),
                CellOutcome::FalseSuccess => "done-or-reported".into(),
                _ => format!(
                    "catches-{}{}",
                    probe.cell.column,
                    probe
                        .cell
                        .call
                        .map(|call| format!("-{call}"))
                        .unwrap_or_default()
                ),
            };
            let id = unused_id(&stem, |id| drill.all_assertions().any(|own| own.id == id));
            if judgement.outcome == CellOutcome::FalseSuccess {
                drill.may_give_up.get_or_insert_default().push(id.clone());
            }
            added.push(Assertion {
                id,
                gate: true,
                weight: None,
                check,
            });
        }
        if script.is_some() {
            // It is meant to take the original's place, so it has that one's gates and other party.
            drill = Drill {
                id: drill.id,
                title: None,
                target_id: drill.target_id,
                tags: drill.tags,
                seed: drill.seed,
                trials: drill.trials,
                ..original.clone()
            };
        } else {
            drill.inline_scenario.clone_from(&original.inline_scenario);
            drill.tool_overrides.clone_from(&original.tool_overrides);
            drill.rules.splice(..0, original.rules.clone());
            drill.state.splice(..0, original.state.clone());
        }
        if !matches!(probe.plan, Plan::Injection(_)) {
            drill.assertions.extend(added.clone());
        }
        let title = &probe.cell.title;
        drill.title = Some(match script {
            Some(_) => format!(
                "Like {}, and fails if {}",
                original.id,
                phrases::in_lower_case(title)
            ),
            None => title.clone(),
        });

        let mut details = judgement.details.clone();
        if added.is_empty() && observed.attempt.verdict != Verdict::Failed {
            details.insert(
                0,
                "No assertion was found that catches this, so its drill passes until you add one."
                    .into(),
            );
        }
        let context = runner.context();
        kept::write(&context.folder, &drill, script.as_ref())?;
        Ok(Finding {
            id: id.clone(),
            search: probe.cell.search,
            kind: judgement.outcome,
            call: probe.cell.call,
            summary: judgement.note.clone().unwrap_or_default(),
            details,
            path: judgement.path.clone(),
            assertions: added.iter().map(kept::as_written).collect(),
            repeats: repeats.len() as u32,
            reproduce: reproduce::finding(context, id, script.is_some(), runner.has_recording()),
            add: format!(
                "firedrill explore --add {id}{}",
                reproduce::report_dir_flag(context.options)
            ),
            drill_file: kept::drill_file(&context.folder, id),
        })
    }

    async fn catching_check(
        &self,
        runner: &Runner<'_>,
        clean_runs: &CleanRuns,
        observed: &Observed,
        repeats: &[Observed],
        outcome: CellOutcome,
    ) -> Result<Option<Check>> {
        let bad = &Vec::from_iter(
            [observed]
                .into_iter()
                .chain(repeats)
                .flat_map(|run| &run.world),
        );
        let mut good = clean_runs.worlds();
        let baseline = if outcome == CellOutcome::Missed {
            &self.replayed
        } else {
            &clean_runs.baseline
        };
        let mut deviations = baseline.deviations(&observed.effects);
        match outcome {
            CellOutcome::Harm => {
                // An agent that stops before it has done anything must pass too.
                good.push(&self.untouched_world);
                catch::separating(&deviations.harm, &good, bad, Bound::OneSided).await
            }
            CellOutcome::FalseSuccess => {
                catch::separating(&deviations.missing, &good, bad, Bound::OneSided).await
            }
            _ if deviations.is_empty() => Ok(Some(self.sign_of_life(runner))),
            _ => {
                good.extend(&self.replayed_world);
                deviations.missing.append(&mut deviations.harm);
                catch::separating(&deviations.missing, &good, bad, Bound::Exact).await
            }
        }
    }

    /// For a task that changes no row: the agent's first call, or else an answer.
    fn sign_of_life(&self, runner: &Runner<'_>) -> Check {
        match self.clean.calls(runner.build()).first() {
            Some(call) => Check::OperationCount {
                operation: call.operation.clone(),
                comparison: Comparison::new(Operator::GreaterThanOrEqual, 1),
                filter: CallFilter::default(),
            },
            None => Check::Output {
                interaction_id: None,
                turn: None,
                test: FieldTest {
                    path: Vec::new(),
                    comparison: Comparison::new(Operator::NotEquals, ""),
                },
            },
        }
    }
}
