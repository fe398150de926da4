//! One attempt: a world of its own, the timeline played against it, and the verdict.

use std::{path::Path, sync::Arc};

use firedrill_listeners::{CallbackSender, Listening, Receiver};
use firedrill_model::{
    At, Code, Error, MAX_TIME_US, Result, Seed,
    source::{Assertion, Check, Drill, Timeline},
    wall_ms,
};
use firedrill_world::{Entry, Options, Origin, RowChange, Setup, View, World, blocking};

use crate::{
    AssertionResult, Attempt, AttemptResult, Captures, InteractionResult, TargetStatus, Verdict,
    assertions::{self, Ledger},
    attempt_folder,
    clock::Advance,
    report::{self, AttemptReport},
    run::Run,
    targets, verdict,
};

const CANCELLED: Code = Code::RunCancelled;

#[derive(Clone, Copy)]
pub(crate) struct AttemptSpec<'a> {
    pub drill: &'a Drill,
    pub trial: u32,
    pub attempt: u32,
    pub seed: Seed,
    pub reproduce: &'a str,
}

pub(crate) struct AttemptState<'a> {
    pub run: &'a Run<'a>,
    pub spec: AttemptSpec<'a>,
    pub world: World,
    pub plan: Timeline,
    pub captures: Arc<Captures>,
    callback_sender: Arc<CallbackSender>,
    /// The last interaction's, kept open so that a receiver can fetch what a callback tells it of.
    listening: Option<Listening>,
    ledger: Ledger,
    result: AttemptResult,
    events_fired: u64,
}

/// Whether the timeline goes on.
type Flow = Result<bool>;

/// What an attempt leaves for its report.
struct Played {
    verdict: Verdict,
    unfinished: bool,
    result: AttemptResult,
    entries: Vec<Entry>,
    changes: Vec<RowChange>,
}

/// An error means that the run was asked for wrongly. Whatever else goes wrong makes the attempt inconclusive.
pub(crate) async fn make(run: &Run<'_>, spec: AttemptSpec<'_>) -> Result<Attempt> {
    let AttemptSpec {
        drill,
        trial,
        attempt,
        seed,
        reproduce,
    } = spec;
    let (started_ms, folder) = (
        wall_ms(),
        run.folder.join(attempt_folder(&drill.id, trial, attempt)),
    );
    let Played {
        verdict,
        unfinished,
        result,
        entries,
        changes,
    } = match play(run, spec, &folder).await {
        Ok(played) => played,
        Err(error) if is_misuse(&error) => return Err(error),
        Err(error) => {
            let result = AttemptResult {
                error: Some(describe(&error)),
                ..AttemptResult::default()
            };
            Played {
                verdict: Verdict::Inconclusive,
                unfinished: false,
                result,
                entries: Vec::new(),
                changes: Vec::new(),
            }
        }
    };
    let (report_directory, html_report, json_report, junit_report) = Default::default();
    let duration_ms = wall_ms().saturating_sub(started_ms);
    let mut attempt = Attempt {
        attempt,
        verdict,
        unfinished,
        started_ms,
        duration_ms,
        report_directory,
        html_report,
        json_report,
        junit_report,
        result,
    };
    let report = AttemptReport {
        schema_version: crate::REPORT_FORMAT,
        run_id: run.id.clone(),
        build_hash: run.build.hash.clone(),
        drill_id: drill.id.clone(),
        target_id: Some(run.options.target_of(drill).into()),
        title: drill.title.clone(),
        trial,
        seed,
        reproduce: reproduce.into(),
        attempt: attempt.clone(),
        entries,
        changes,
    };
    attempt.place_in(&folder);
    if let Err(error) = blocking(move || report::write_attempt(report, &folder)).await {
        attempt.verdict = Verdict::Inconclusive;
        attempt.result.error.get_or_insert(describe(&error));
    }
    Ok(attempt)
}

fn is_misuse(error: &Error) -> bool {
    matches!(error.code, Code::Invalid | Code::NotFound)
}

fn describe(error: &Error) -> String {
    if error.code == CANCELLED {
        error.message.clone()
    } else {
        format!("{}: {}", error.code, error.message)
    }
}

fn cancelled() -> Error {
    Error::new(
        CANCELLED,
        "The run was cancelled before this attempt ended.",
    )
}

async fn play(run: &Run<'_>, spec: AttemptSpec<'_>, folder: &Path) -> Result<Played> {
    let mut state = AttemptState::open(run, spec, folder).await?;
    let all_assertions = [&spec.drill.assertions[..], &state.plan.invariants[..]].concat();
    let callback_sender = state.callback_sender.clone();
    let played = tokio::select! {
        played = state.play() => played,
        never = callback_sender.run() => match never {},
    };
    state.close_listeners().await;
    let AttemptState {
        world,
        captures,
        mut ledger,
        mut result,
        ..
    } = state;
    let unfinished = played.as_ref().is_err_and(|error| error.code == CANCELLED);
    result.error = played
        .clone()
        .err()
        .or(world.breakdown())
        .as_ref()
        .map(describe)
        .or(result.error);
    let conclude = move |view: &View<'_>| {
        ledger.catch_up(view)?;
        for assertion in all_assertions.iter().filter(|_| !unfinished) {
            result.warnings.extend(assertions::doubts(assertion, view)?);
        }
        result.state_hash = view.state_hash()?;
        let verdict = verdict::decide(
            &mut result,
            &ledger.entries,
            &all_assertions,
            view.dropped_refusals(),
        );
        Ok(Played {
            verdict,
            unfinished,
            result,
            entries: ledger.entries,
            changes: view.all_changes(None)?,
        })
    };
    let concluded = world.read(conclude).await;
    world.close().await?;
    played.or_else(|error| {
        if is_misuse(&error) {
            Err(error)
        } else {
            Ok(())
        }
    })?;
    let mut concluded = concluded?;
    concluded.result.captures = captures.finish(concluded.verdict)?;
    Ok(concluded)
}

impl<'a> AttemptState<'a> {
    async fn open(run: &'a Run<'a>, spec: AttemptSpec<'a>, folder: &Path) -> Result<Self> {
        let (drill, plan) = (spec.drill, spec.drill.plan());
        std::fs::create_dir_all(folder).at("create", folder)?;
        let mut origin = Origin::of_drill(run.build, drill, Some(spec.seed));
        origin.layers.extend(run.extra_layer.clone());
        let (setup, file) = (
            Setup::new(run.build.clone(), origin)?,
            folder.join(report::WORLD_FILE),
        );
        let receivers = run.options.callbacks.clone().unwrap_or_default();
        // A callback with no receiver fails only where a drill could tell; elsewhere it would look like the agent's fault.
        let mut assertions = drill.assertions.iter().chain(&plan.invariants);
        let counts_callbacks =
            assertions.any(|assertion| matches!(assertion.check, Check::CallbackCount { .. }));
        let served = if counts_callbacks {
            Receiver::declared(run.build)
        } else {
            receivers.keys().cloned().collect()
        };
        let options = Options {
            is_durable: false,
            max_calls: Some(plan.max_tool_calls),
            receivers: served,
        };
        let world = blocking(move || World::open(&file, setup, &options)).await?;
        let callback_sender = Arc::new(CallbackSender::new(world.outbox(), receivers));
        let captures = Arc::new(Captures::new(
            &run.options.root,
            folder,
            run.options.capture.unwrap_or_default(),
        ));
        let (ledger, result) = Default::default();
        Ok(Self {
            run,
            spec,
            world,
            plan,
            captures,
            callback_sender,
            listening: None,
            ledger,
            result,
            events_fired: 0,
        })
    }

    async fn play(&mut self) -> Result<()> {
        self.play_timeline().await?;
        self.close_listeners().await;
        let assertions = if self.result.error.is_none() {
            self.spec.drill.assertions.clone()
        } else {
            Vec::new()
        };
        let mut results = self.judge(assertions).await?;
        self.result.assertion_results.append(&mut results);
        Ok(())
    }

    async fn play_timeline(&mut self) -> Flow {
        for interaction in std::mem::take(&mut self.plan.interactions) {
            if !self.advance(interaction.after_start_us).await? {
                return Ok(false);
            }
            self.close_listeners().await;
            let virtual_time_us = self.world.snapshot().now_us;
            let ended = targets::interact(self, &interaction).await?;
            self.listening = ended.listening;
            if self
                .run
                .options
                .callbacks
                .as_ref()
                .is_none_or(|receivers| receivers.is_empty())
            {
                self.close_listeners().await;
            }
            self.result.warnings.extend(
                ended
                    .hint
                    .filter(|hint| !self.result.warnings.contains(hint)),
            );
            if let Some(error) = ended
                .result
                .error
                .as_ref()
                .filter(|error| error.code == targets::NO_RESOURCES)
            {
                return Err(Error::io(&error.message));
            }
            let status = ended.result.status;
            let checkpoint = format!("after the interaction {}", interaction.id);
            self.result.interactions.push(InteractionResult {
                interaction_id: interaction.id,
                actor_id: interaction.actor_id,
                task: interaction.task,
                virtual_time_us,
                target_result: ended.result,
            });
            self.unless_cancelled(
                self.callback_sender
                    .catch_up(&self.callback_sender.served, None),
            )
            .await?;
            let must_stop = status != TargetStatus::Completed && self.plan.stop_on_target_failure;
            if !self.check_invariants(checkpoint).await? || must_stop {
                return Ok(false);
            }
        }
        Ok(self.advance(self.plan.horizon_us).await?
            && self.check_invariants("at the horizon".into()).await?)
    }

    async fn close_listeners(&mut self) {
        if let Some(listening) = self.listening.take() {
            listening.close().await;
        }
    }

    async fn unless_cancelled<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::select! {
            biased;
            () = self.run.hooks.cancel.cancelled() => Err(cancelled()),
            done = work => done,
        }
    }

    async fn advance(&mut self, after_start_us: u64) -> Flow {
        let to_us = self
            .world
            .setup()
            .start_us
            .saturating_add(after_start_us)
            .min(MAX_TIME_US);
        loop {
            let mut advance = Advance::begin(&self.world, &self.callback_sender, None);
            let Some(outcome) = self.unless_cancelled(advance.next_event(to_us)).await? else {
                return Ok(true);
            };
            self.events_fired += 1;
            if self.events_fired > self.plan.max_events {
                return Ok(self.give_up(format!(
                    "world.EVENT_BUDGET_EXCEEDED: more than {} scheduled events fired. Raise `maxEvents`.",
                    self.plan.max_events
                )));
            }
            if let Some(error) = outcome.error {
                return Ok(self.give_up(format!("{}: {}", error.code, error.message)));
            }
            if !self
                .check_invariants(format!(
                    "after the scheduled event at {}",
                    self.world.snapshot().now_us
                ))
                .await?
            {
                return Ok(false);
            }
        }
    }

    fn give_up(&mut self, why: String) -> bool {
        self.result.error = Some(why);
        false
    }

    /// An invariant is reported only if it fails, and then only once.
    async fn check_invariants(&mut self, checkpoint: String) -> Flow {
        if self.plan.invariants.is_empty() {
            return Ok(true);
        }
        let results = self.judge(self.plan.invariants.clone()).await?;
        let failed: Vec<_> = results
            .into_iter()
            .filter(|result| result.status == Verdict::Failed)
            .collect();
        self.plan.invariants.retain(|invariant| {
            !failed
                .iter()
                .any(|result| result.assertion_id == invariant.id)
        });
        let must_stop =
            self.plan.stop_on_invariant_failure && failed.iter().any(|result| result.gate);
        self.result
            .assertion_results
            .extend(failed.into_iter().map(|result| AssertionResult {
                checkpoint: Some(checkpoint.clone()),
                ..result
            }));
        Ok(!must_stop)
    }

    async fn judge(&mut self, assertions: Vec<Assertion>) -> Result<Vec<AssertionResult>> {
        let mut ledger = std::mem::take(&mut self.ledger);
        let judge = move |view: &View<'_>| {
            ledger.catch_up(view)?;
            Ok((
                assertions
                    .iter()
                    .map(|assertion| assertions::judge(assertion, view, &ledger))
                    .collect::<Result<_>>()?,
                ledger,
            ))
        };
        let results;
        (results, self.ledger) = self.world.read(judge).await?;
        Ok(results)
    }
}
