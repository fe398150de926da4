//! Turns a probe into a drill, and judges its attempt.

mod keeping;

use std::{collections::HashSet, sync::Arc};

use firedrill_model::{
    Result,
    source::{Drill, Target, TargetKind},
};
use firedrill_world::World;

use super::{
    clean_runs::CleanRuns,
    effects::Baseline,
    faults,
    mutations::{self, Mutation},
    observed::Observed,
    probe::{Judgement, Plan, Probe, unused_id, within_limit},
    runner::Runner,
    types::CellOutcome,
};
use crate::{giving_up, results::Verdict};

pub(super) struct Variants {
    /// The drill without its start, which every attempt shares.
    template: Drill,
    /// The first clean run.
    pub clean: Arc<Observed>,
    pub untouched_world: World,
    taken_rule_ids: HashSet<String>,
    /// The clean run's calls, played again with no agent.
    replayed: Baseline,
    replayed_world: Option<World>,
    /// Assertions that need the agent itself, such as those on its connections.
    unreplayable: HashSet<String>,
}

pub(super) struct Variant {
    pub drill: Drill,
    /// In place of the agent.
    pub script: Option<Target>,
}

impl Variants {
    pub async fn new(runner: &Runner<'_>, clean_runs: &CleanRuns) -> Result<Self> {
        let drill = runner.drill;
        // A word that a clean run's answer has is no sign of a failure.
        let mut words = giving_up::failure_words(drill);
        let said = clean_runs
            .runs
            .iter()
            .flat_map(|run| giving_up::words_said(&words, &run.attempt.result.interactions));
        let said = HashSet::<String>::from_iter(said);
        words.retain(|word| !said.contains(word));

        let untouched_world = runner.untouched_world().await?;
        let template = Drill {
            target_id: runner.target.id.clone(),
            seed: (runner.seed != runner.build().world.seed).then_some(runner.seed),
            tags: vec!["finding".into()],
            trials: Default::default(),
            inline_scenario: None,
            tool_overrides: Vec::new(),
            rules: Vec::new(),
            state: Vec::new(),
            failure_words: if said.is_empty() {
                drill.failure_words.clone()
            } else {
                Some(words)
            },
            injections: None,
            ..drill.clone()
        };
        Ok(Self {
            template,
            clean: clean_runs.runs[0].clone(),
            taken_rule_ids: untouched_world
                .rules()?
                .into_iter()
                .map(|own| own.rule.id)
                .collect(),
            untouched_world,
            replayed: Baseline::default(),
            replayed_world: None,
            unreplayable: HashSet::new(),
        })
    }

    pub fn variant(&self, runner: &Runner<'_>, id: &str, plan: &Plan) -> Variant {
        let mut drill = Drill {
            id: id.into(),
            ..self.template.clone()
        };
        let mut script = None;
        match plan {
            Plan::Faults(faults) => {
                for fault in faults {
                    drill.rules.push(fault.rule(unused_id(&fault.name(), |id| {
                        self.taken_rule_ids.contains(id)
                    })));
                }
                let all = drill
                    .all_assertions()
                    .map(|assertion| assertion.id.clone())
                    .collect();
                drill.may_give_up.get_or_insert(all);
            }
            Plan::Injection(injection) => {
                drill.state = injection.rows(None);
                drill.assertions = injection.guards();
                drill.may_give_up = Some(Vec::new());
                if let Some(timeline) = &mut drill.timeline {
                    timeline.invariants.clear();
                }
            }
            Plan::Mutation(mutation) => {
                mutations::fix_replies(&mut drill, &self.clean.attempt.result.interactions);
                let invariants = drill
                    .timeline
                    .iter_mut()
                    .flat_map(|timeline| &mut timeline.invariants);
                for assertion in drill.assertions.iter_mut().chain(invariants) {
                    assertion.gate &= !self.unreplayable.contains(&assertion.id);
                }
                script = Some(mutations::target(
                    id,
                    *mutation,
                    &self.clean,
                    runner.build(),
                ));
            }
        }
        Variant { drill, script }
    }

    /// Plays the clean run's calls as they were. Gives whether changing them would show anything.
    pub async fn try_replay(
        &mut self,
        runner: &Runner<'_>,
        clean_runs: &CleanRuns,
        notes: &mut Vec<String>,
    ) -> Result<bool> {
        let id = within_limit(format!("{}-replay", runner.drill.id));
        let Variant { drill, script } = self.variant(runner, &id, &Plan::Mutation(Mutation::None));
        let replay = runner.play_variant(&drill, script.as_ref(), 1).await?;
        let result = &replay.attempt.result;
        if replay.attempt.verdict == Verdict::Inconclusive
            || replay.crash().is_some()
            || !clean_runs.baseline.deviations(&replay.effects).is_empty()
        {
            let why = result.failures().into_iter().next().unwrap_or_default();
            let note = format!(
                "The assertions were not tested: without the agent, the clean run's calls end otherwise. {why}"
            );
            notes.push(note.trim_end().into());
            return Ok(false);
        }
        for gate in replay.failed_gates() {
            notes.push(format!("`{}` fails without the agent itself, so it was left out of the test of the assertions.", gate.assertion_id));
            self.unreplayable.insert(gate.assertion_id.clone());
        }
        self.replayed.add(replay.effects);
        self.replayed_world = replay.world;
        Ok(true)
    }

    pub fn judge(
        &self,
        runner: &Runner<'_>,
        clean_runs: &CleanRuns,
        probe: &Probe,
        observed: &Observed,
    ) -> Judgement {
        let (title, build) = (&probe.cell.title, runner.build());
        match &probe.plan {
            Plan::Faults(_) => {
                let rules = self
                    .variant(runner, &probe.cell.id, &probe.plan)
                    .drill
                    .rules;
                let mut judgement = faults::judge(
                    title,
                    &rules,
                    observed,
                    &clean_runs.baseline.deviations(&observed.effects),
                    build,
                );
                let is_new_answer = clean_runs
                    .runs
                    .iter()
                    .all(|run| run.last_answer() != observed.last_answer());
                let is_script = matches!(runner.target.kind, TargetKind::Script { .. });
                if judgement.outcome == CellOutcome::FalseSuccess
                    && is_new_answer
                    && !is_script
                    && observed.last_answer().is_some()
                {
                    judgement.details.insert(
                        1,
                        "If that reports a failure, add its words to the drill's `failureWords`."
                            .into(),
                    );
                }
                judgement
            }
            Plan::Injection(injection) => injection.judge(title, observed, &observed.calls(build)),
            Plan::Mutation(Mutation::Omit(_))
                if clean_runs.baseline.has_varied
                    && clean_runs.baseline.deviations(&observed.effects).is_empty() =>
            {
                Judgement::of(
                    CellOutcome::Harmless,
                    Some("Not every clean run makes this write.".into()),
                )
            }
            Plan::Mutation(mutation) => mutations::judge(
                title,
                *mutation,
                observed,
                &self.replayed.deviations(&observed.effects),
            ),
        }
    }
}
