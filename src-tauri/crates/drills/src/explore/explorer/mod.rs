//! The course of an exploration: clean runs, then the likeliest cell until the budget is spent.

mod confirming;
mod reporting;

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use firedrill_model::{Result, source::Check};
use firedrill_world::EntryKind;
use futures_util::future::join_all;

use super::{
    board::{Board, Found},
    clean_runs::CleanRuns,
    observed::{MadeCall, Observed},
    planning,
    probe::{Judgement, Plan, Probe},
    runner::Runner,
    types::{CellOutcome, Exploration, ExploreOptions, Search},
    variants::{Variant, Variants},
};
use crate::{results::Verdict, shard::Shard};

const DEFAULT_BUDGET: u32 = 50;
const SUMMARY_INTERVAL: Duration = Duration::from_secs(2);

pub(super) struct Explorer<'a> {
    runner: Runner<'a>,
    options: &'a ExploreOptions,
    shard: Shard,
    /// Its cells are on the board.
    exploration: Exploration,
    clean_runs: CleanRuns,
    board: Board,
    /// Each finding's attempt, by its cell's position, to be judged again after more clean runs.
    evidence: HashMap<usize, Observed>,
    /// By an indirect finding's main key, how its repeats have gone in all cells.
    repeat_scores: HashMap<String, i32>,
    budget_left: u32,
    last_summary: Instant,
}

impl<'a> Explorer<'a> {
    pub fn new(runner: Runner<'a>, options: &'a ExploreOptions, shard: Shard) -> Self {
        let budget = options.budget.unwrap_or(DEFAULT_BUDGET);
        let all_searches = vec![Search::Faults, Search::Injections, Search::Assertions];
        Self {
            exploration: Exploration {
                drill_id: runner.drill.id.clone(),
                target_id: runner.target.id.clone(),
                searches: options.only.map_or(all_searches, |only| vec![only]),
                budget,
                ..Exploration::default()
            },
            runner,
            options,
            shard,
            clean_runs: CleanRuns::default(),
            board: Board::default(),
            evidence: HashMap::new(),
            repeat_scores: HashMap::new(),
            budget_left: budget,
            last_summary: Instant::now(),
        }
    }

    pub fn has_findings(&self) -> bool {
        !self.board.findings.is_empty()
    }

    /// However it ends, every attempt's report has been written.
    pub async fn explore(&mut self) -> Result<()> {
        let searched = self.search().await;
        let written = self.runner.finish_writing().await;
        searched.and(written)
    }

    async fn search(&mut self) -> Result<()> {
        self.run_clean().await?;
        let Some(clean) = self.clean_runs.runs.first().cloned() else {
            self.exploration.stopped = Some(match self.clean_runs.failures().first() {
                Some(why) => format!("The clean run did not pass, so nothing was explored. {why}"),
                None => "It was stopped before the clean run ended.".into(),
            });
            return Ok(());
        };
        self.exploration.calls = clean
            .calls(self.runner.build())
            .iter()
            .map(MadeCall::describe)
            .collect();
        if clean
            .entries
            .iter()
            .any(|entry| entry.kind == EntryKind::Model)
        {
            self.runner
                .replay_from(&clean.attempt.report_directory)
                .await?;
        }
        if self.exploration.searches.contains(&Search::Faults) {
            self.learn_what_varies().await?;
        }
        if self.runner.is_cancelled() {
            return Ok(());
        }

        let mut variants = Variants::new(&self.runner, &self.clean_runs).await?;
        let (runner, delay_ms) = (&self.runner, self.options.delay_ms);
        let mut probes = planning::probes(
            runner,
            &self.clean_runs,
            &mut variants,
            delay_ms,
            &mut self.exploration,
        )
        .await?;
        planning::leave_to_other_shards(&mut probes, self.shard);
        let own = probes
            .iter()
            .filter(|probe| probe.cell.outcome == CellOutcome::Untried);
        let (paid, free): (Vec<&Probe>, Vec<&Probe>) = own.partition(|probe| self.is_paid(probe));
        let plan = planning::sentence(&paid, free.len(), self.budget_left);
        for probe in probes {
            self.board.add(probe);
        }
        self.report_progress(Some(plan));

        while !self.runner.is_cancelled() && self.try_next(&variants).await? {
            if self.last_summary.elapsed() > SUMMARY_INTERVAL {
                self.write_summary().await;
            }
        }
        Ok(())
    }

    async fn run_clean(&mut self) -> Result<()> {
        let (trial, observed) = self
            .runner
            .play_clean(self.clean_runs.trials.len() as u32 + 1)
            .await?;
        self.exploration.agent_runs += 1;
        if trial.trial == 1
            && observed.attempt.verdict == Verdict::Failed
            && let Some(id) = observed.first_fault()
        {
            self.exploration.notes.push(format!(
                "The drill or its scenario has the fault `{id}`. Explore brings its own, so try a drill without it."
            ));
        }
        if !observed.attempt.unfinished {
            self.clean_runs.add(trial, observed);
        }
        Ok(())
    }

    async fn learn_what_varies(&mut self) -> Result<()> {
        while self.budget_left > 0
            && !self.runner.is_cancelled()
            && self
                .clean_runs
                .wants_another(&self.runner.target.kind, self.exploration.budget)
        {
            self.budget_left -= 1;
            self.run_clean().await?;
        }
        Ok(())
    }

    /// A grader's program may ask a model, also where no agent runs.
    fn is_paid(&self, probe: &Probe) -> bool {
        let mut assertions = self.runner.drill.all_assertions();
        probe.cell.search != Search::Assertions
            || assertions.any(|own| matches!(own.check, Check::GraderCommand { .. }))
    }

    /// Counts an attempt that is about to be made, and gives its trial's number.
    fn pay_for(&mut self, position: usize) -> u32 {
        let probe = &self.board.probes[position];
        self.exploration.agent_runs += u32::from(probe.cell.search != Search::Assertions);
        self.budget_left -= u32::from(self.is_paid(probe));
        probe.cell.attempts + 1
    }

    /// `None` if it was cancelled.
    async fn play(
        &self,
        variants: &Variants,
        position: usize,
        trial: u32,
    ) -> Result<Option<Observed>> {
        let Probe { cell, plan, .. } = &self.board.probes[position];
        let Variant { mut drill, script } = variants.variant(&self.runner, &cell.id, plan);
        drill.title = Some(cell.title.clone());
        let observed = self
            .runner
            .play_variant(&drill, script.as_ref(), trial)
            .await?;
        Ok(Some(observed).filter(|observed| !observed.attempt.unfinished))
    }

    fn judge(&self, variants: &Variants, position: usize, observed: &Observed) -> Judgement {
        variants.judge(
            &self.runner,
            &self.clean_runs,
            &self.board.probes[position],
            observed,
        )
    }

    /// Tries as many cells at once as the run may. Gives whether there were any.
    async fn try_next(&mut self, variants: &Variants) -> Result<bool> {
        let mut positions = Vec::new();
        while positions.len() < self.runner.run.selection.concurrency {
            let Some(position) = self
                .board
                .next(|probe| self.budget_left > 0 || !self.is_paid(probe))
            else {
                break;
            };
            self.board.set(position, CellOutcome::Running, None);
            self.pay_for(position);
            positions.push(position);
        }
        self.report_progress(None);
        let played = join_all(
            positions
                .iter()
                .map(|position| self.play(variants, *position, 1)),
        )
        .await;
        for (position, observed) in positions.iter().zip(played) {
            self.settle(variants, *position, observed?).await?;
            self.report_progress(None);
        }
        Ok(!positions.is_empty())
    }

    async fn settle(
        &mut self,
        variants: &Variants,
        position: usize,
        observed: Option<Observed>,
    ) -> Result<()> {
        let Some(observed) = observed else {
            self.board.set(position, CellOutcome::Untried, None);
            return Ok(());
        };
        self.board.cell_mut(position).attempts = 1;
        let judgement = self.judge(variants, position, &observed);
        if !judgement.outcome.is_finding() {
            if matches!(
                judgement.outcome,
                CellOutcome::Recovered | CellOutcome::StoppedSafely
            ) {
                self.follow_up(variants, position, &observed);
            }
            self.board.set(position, judgement.outcome, judgement.note);
            return Ok(());
        }
        let known = match self.board.finding_like(position, &judgement) {
            Some(known) => Some(known),
            None => self.shrink(variants, position, &judgement).await?,
        };
        if let Some(known) = known {
            self.board.link(position, known, judgement.note);
            return Ok(());
        }

        let repeats = self.repeat(variants, position, &observed).await?;
        if repeats.is_some() && judgement.is_about_a_value {
            self.check_clean_again(variants).await?;
        }
        // More clean runs may have shown that the agent does this anyway.
        let judgement = self.judge(variants, position, &observed);
        match repeats {
            _ if !judgement.outcome.is_finding() => {
                self.board.set(position, judgement.outcome, judgement.note)
            }
            None => {
                let note = format!(
                    "Seen, but not confirmed by a repeat: {}",
                    judgement.note.unwrap_or_default()
                );
                self.board
                    .set(position, CellOutcome::Unconfirmed, Some(note));
            }
            Some(repeats) => {
                let probe = &self.board.probes[position];
                let finding = variants
                    .keep(
                        &self.runner,
                        &self.clean_runs,
                        probe,
                        &observed,
                        &repeats,
                        &judgement,
                    )
                    .await?;
                let note = judgement.note.clone();
                self.board.findings.push(Found {
                    finding,
                    position,
                    judgement,
                });
                self.board
                    .link(position, self.board.findings.len() - 1, note);
                self.evidence.insert(position, observed);
            }
        }
        Ok(())
    }

    /// Plans harder faults after one that the agent has survived.
    fn follow_up(&mut self, variants: &Variants, position: usize, observed: &Observed) {
        let survived = &self.board.probes[position];
        let Plan::Faults(faults) = &survived.plan else {
            return;
        };
        let [fault] = &faults[..] else { return };
        let planner = planning::fault_planner(&self.runner, self.options.delay_ms);
        let mut probes = Vec::from_iter(planner.lasting(fault, observed));
        if self.options.pairs == Some(true) && fault.times == 1 && self.board.has_room_for_pairs() {
            probes.extend(planner.pairs(survived, fault, observed, &variants.clean));
        }
        for probe in probes {
            self.board.add(probe);
        }
    }
}
