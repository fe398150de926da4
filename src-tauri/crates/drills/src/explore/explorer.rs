//! The course of an exploration: clean runs, then the likeliest cell until the budget is spent. What
//! looks like a finding is repeated and shrunk before it is one.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use firedrill_model::{
    Logged, Result, counted,
    source::{Check, TargetKind},
};
use firedrill_world::{EntryKind, blocking};
use futures_util::future::join_all;

use super::{
    board::{Board, Found},
    clean_runs::CleanRuns,
    kept,
    observed::{MadeCall, Observed},
    planning,
    probe::{Judgement, Plan, Probe},
    runner::Runner,
    tally,
    types::{CellOutcome, Exploration, ExploreOptions, ExploreProgress, Search},
    variants::{Variant, Variants},
};
use crate::{
    report,
    results::{DrillResult, RunResult, RunStatus},
    shard::Shard,
};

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
            budget_left: budget,
            last_summary: Instant::now(),
        }
    }

    pub fn has_findings(&self) -> bool {
        !self.board.findings.is_empty()
    }

    pub async fn explore(&mut self) -> Result<()> {
        self.run_clean().await?;
        let Some(clean) = self.clean_runs.runs.first().cloned() else {
            let why = self
                .clean_runs
                .trials
                .first()
                .map(|trial| trial.last.result.failures().join(" "));
            self.exploration.stopped = Some(match why {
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
        let plan = planning::sentence(
            paid.len(),
            free.len(),
            self.budget_left,
            self.options.pairs == Some(true),
        );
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
                self.add_pairs(variants, position, &observed);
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
                let mut finding = variants
                    .keep(&self.runner, &self.clean_runs, probe, &observed, &judgement)
                    .await?;
                finding.repeats = repeats;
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

    fn add_pairs(&mut self, variants: &Variants, position: usize, observed: &Observed) {
        let single = &self.board.probes[position];
        if self.options.pairs == Some(true)
            && self.board.has_room_for_pairs()
            && let Plan::Faults(faults) = &single.plan
            && let [first] = &faults[..]
        {
            let planner = planning::fault_planner(&self.runner, self.options.delay_ms);
            for pair in planner.pairs(single, first, observed, &variants.clean) {
                self.board.add(pair);
            }
        }
    }

    /// The finding of a pair's second fault, if that does the same alone. The first is known not to.
    async fn shrink(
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

    /// How often it was seen again. `None` if that is not often enough.
    async fn repeat(
        &mut self,
        variants: &Variants,
        position: usize,
        first: &Observed,
    ) -> Result<Option<u32>> {
        let is_script = matches!(self.runner.target.kind, TargetKind::Script { .. });
        if is_script || self.board.probes[position].cell.search == Search::Assertions {
            return Ok(Some(0));
        }
        let (mut hits, mut misses) = (0, 0);
        loop {
            let judgement = self.judge(variants, position, first);
            let varies = self.clean_runs.varies();
            // An agent that fails by itself now and then would soon do so twice.
            let allowed_misses = u32::from(self.clean_runs.failed_trials().next().is_none());
            if misses > allowed_misses || !judgement.outcome.is_finding() {
                return Ok(None);
            }
            if hits > u32::from(varies) {
                return Ok(Some(hits));
            }
            if self.budget_left == 0 || self.runner.is_cancelled() {
                return Ok((misses == 0 && (hits > 0 || !varies)).then_some(hits));
            }

            let trial = self.pay_for(position);
            let Some(again) = self.play(variants, position, trial).await? else {
                continue;
            };
            self.board.cell_mut(position).attempts = trial;
            if self
                .judge(variants, position, &again)
                .agrees_with(&judgement)
            {
                hits += 1;
            } else {
                misses += 1;
                self.clean_runs.has_varied = true;
                self.learn_what_varies().await?;
                self.withdraw_what_no_longer_holds(variants);
            }
        }
    }

    fn withdraw_what_no_longer_holds(&mut self, variants: &Variants) {
        for found in std::mem::take(&mut self.board.findings) {
            let judgement = self.judge(variants, found.position, &self.evidence[&found.position]);
            if judgement.agrees_with(&found.judgement) {
                self.board.findings.push(found);
            } else {
                kept::remove(&self.runner.context().folder, &found.finding.id);
                self.board.withdraw(&found.finding.id);
            }
        }
    }

    fn report_progress(&mut self, plan: Option<String>) {
        let context = self.runner.context();
        let cells = self.board.take_changed_cells();
        let Some(hook) = context
            .hooks
            .explore_progress
            .as_ref()
            .filter(|_| plan.is_some() || !cells.is_empty())
        else {
            return;
        };
        let Exploration {
            drill_id,
            target_id,
            calls,
            agent_runs,
            ..
        } = &self.exploration;
        hook(ExploreProgress {
            run_id: context.id.clone(),
            drill_id: drill_id.clone(),
            target_id: target_id.clone(),
            calls: plan.as_ref().map(|_| calls.clone()),
            plan,
            cells,
            findings: self.board.findings(),
            headline: tally::headline(
                calls.len(),
                self.board.probes.iter().map(|probe| &probe.cell),
            ),
            agent_runs: *agent_runs,
        });
    }

    /// Keeps on disk what the exploration would be if the runner were killed now.
    async fn write_summary(&mut self) {
        let (result, folder) = (
            self.result(RunStatus::Interrupted),
            self.runner.context().folder.clone(),
        );
        blocking(move || report::write_summary(result, &folder))
            .await
            .or_log("update the exploration's summary");
        self.last_summary = Instant::now();
    }

    pub fn result(&self, status: RunStatus) -> RunResult {
        let trials = &self.clean_runs.trials;
        let mut exploration = Exploration {
            clean_runs: trials.len() as u32,
            varies: self.exploration.stopped.is_none() && self.clean_runs.varies(),
            cells: self.board.cells(),
            ..self.exploration.clone()
        };
        let failed = Vec::from_iter(self.clean_runs.failed_trials());
        if let (Some(first), None) = (failed.first(), &exploration.stopped) {
            let (runs, why) = (
                counted(trials.len() as u64, "clean run"),
                first.last.result.failures().join(" "),
            );
            exploration.notes.insert(
                0,
                format!(
                    "{} of {runs} did not pass, with no fault at all. {why}",
                    failed.len()
                ),
            );
        }
        let drill = DrillResult::new(
            self.runner.drill,
            &self.runner.target.id,
            trials.clone(),
            trials.len().max(1),
        );
        let mut result = self.runner.run.result_with(status, vec![drill], Vec::new());
        result.shard = (self.shard != Shard::WHOLE_RUN)
            .then(|| format!("{}/{}", self.shard.number, self.shard.total));
        tally::conclude(&mut result, exploration, self.board.findings());
        result
    }
}
