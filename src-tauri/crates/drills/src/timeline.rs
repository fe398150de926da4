//! Plays a drill's timeline in an open world: interactions, scheduled events and invariants.

use std::{path::Path, sync::Arc};

use firedrill_listeners::{CallbackSender, Listening};
use firedrill_model::{
    Code, Error, MAX_TIME_US, Result,
    source::{Assertion, Interaction, Timeline},
};
use firedrill_world::{View, World};

use crate::{
    assertions::{self, Ledger},
    captures::Captures,
    clock::Advance,
    context::{AttemptSpec, RunContext},
    results::{AssertionResult, AttemptResult, InteractionResult, TargetStatus, Verdict},
    targets::{self, code::TargetCode, context::TargetContext},
};

pub(crate) struct AttemptState<'a> {
    pub world: World,
    pub captures: Arc<Captures>,
    pub ledger: Ledger,
    pub result: AttemptResult,
    run: &'a RunContext<'a>,
    spec: AttemptSpec<'a>,
    plan: Timeline,
    callback_sender: Arc<CallbackSender>,
    /// The last interaction's, kept open so that a receiver can fetch what a callback tells it of.
    listening: Option<Listening>,
    events_fired: u64,
}

/// Whether the timeline goes on.
#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Continue,
    Stop,
}

impl<'a> AttemptState<'a> {
    /// `folder` is that of the attempt's report.
    pub fn new(
        run: &'a RunContext<'a>,
        spec: AttemptSpec<'a>,
        world: World,
        plan: Timeline,
        folder: &Path,
    ) -> Self {
        let receivers = run.options.callbacks.clone().unwrap_or_default();
        let callback_sender = CallbackSender::new(world.outbox(), receivers);
        let capture_options = run.options.capture.unwrap_or_default();
        let captures = Captures::new(&run.options.root, folder, capture_options);
        Self {
            world,
            captures: Arc::new(captures),
            ledger: Ledger::default(),
            result: AttemptResult::default(),
            run,
            spec,
            plan,
            callback_sender: Arc::new(callback_sender),
            listening: None,
            events_fired: 0,
        }
    }

    /// Plays and judges while callbacks are sent. However it ends, no listener is left open.
    pub async fn play(&mut self) -> Result<()> {
        let callback_sender = self.callback_sender.clone();
        let played = tokio::select! {
            played = self.play_and_judge() => played,
            never = callback_sender.run() => match never {},
        };
        self.close_listeners().await;
        played
    }

    async fn play_and_judge(&mut self) -> Result<()> {
        self.play_timeline().await?;
        self.close_listeners().await;
        let assertions = if self.result.error.is_none() {
            self.spec.drill.assertions.clone()
        } else {
            Vec::new()
        };
        let results = self.judge(assertions).await?;
        self.result.assertion_results.extend(results);
        Ok(())
    }

    async fn play_timeline(&mut self) -> Result<()> {
        let interactions = std::mem::take(&mut self.plan.interactions);
        for interaction in interactions {
            let flow = self.advance(interaction.after_start_us).await?;
            if flow == Flow::Stop {
                return Ok(());
            }

            let checkpoint = format!("after the interaction {}", interaction.id);
            let status = self.interact(interaction).await?;
            self.wait_for_callbacks().await?;
            let flow = self.check_invariants(&checkpoint).await?;
            let has_target_failed = status != TargetStatus::Completed;
            if flow == Flow::Stop || (has_target_failed && self.plan.stop_on_target_failure) {
                return Ok(());
            }
        }

        let flow = self.advance(self.plan.horizon_us).await?;
        if flow == Flow::Continue {
            self.check_invariants("at the horizon").await?;
        }
        Ok(())
    }

    /// Runs the target once, and records how that went.
    async fn interact(&mut self, interaction: Interaction) -> Result<TargetStatus> {
        self.close_listeners().await;
        let virtual_time_us = self.now_us();
        let context = TargetContext {
            run: self.run,
            spec: self.spec,
            world: &self.world,
            captures: &self.captures,
            max_tool_calls: self.plan.max_tool_calls,
        };
        let interacted = targets::interact(&context, &interaction).await?;

        self.listening = interacted.listening;
        if !self.has_receivers() {
            self.close_listeners().await;
        }
        if let Some(hint) = interacted.hint
            && !self.result.warnings.contains(&hint)
        {
            self.result.warnings.push(hint);
        }
        if let Some(error) = &interacted.result.error
            && TargetCode::of(error) == Some(TargetCode::NoResources)
        {
            return Err(Error::io(&error.message));
        }

        let status = interacted.result.status;
        self.result.interactions.push(InteractionResult {
            interaction_id: interaction.id,
            actor_id: interaction.actor_id,
            task: interaction.task,
            virtual_time_us,
            target_result: interacted.result,
        });
        Ok(status)
    }

    fn now_us(&self) -> u64 {
        self.world.status().now_us
    }

    fn has_receivers(&self) -> bool {
        let receivers = self.run.options.callbacks.as_ref();
        receivers.is_some_and(|receivers| !receivers.is_empty())
    }

    async fn close_listeners(&mut self) {
        if let Some(listening) = self.listening.take() {
            listening.close().await;
        }
    }

    async fn wait_for_callbacks(&self) -> Result<()> {
        let sender = &self.callback_sender;
        self.unless_cancelled(sender.catch_up(&sender.served, None))
            .await?;
        Ok(())
    }

    async fn unless_cancelled<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::select! {
            biased;
            () = self.run.hooks.cancel.cancelled() => Err(cancelled()),
            done = work => done,
        }
    }

    /// Moves the clock on, and checks the invariants after each event that fires on the way.
    async fn advance(&mut self, after_start_us: u64) -> Result<Flow> {
        let start_us = self.world.setup().start_us();
        let to_us = start_us.saturating_add(after_start_us).min(MAX_TIME_US);
        loop {
            let mut advance = Advance::begin(&self.world, &self.callback_sender, None);
            let Some(outcome) = self.unless_cancelled(advance.next_event(to_us)).await? else {
                return Ok(Flow::Continue);
            };

            self.events_fired += 1;
            if self.events_fired > self.plan.max_events {
                self.result.error = Some(format!(
                    "{}: more than {} scheduled events fired. Raise `maxEvents`.",
                    Code::EventBudgetExceeded,
                    self.plan.max_events
                ));
                return Ok(Flow::Stop);
            }
            if let Some(error) = outcome.error {
                self.result.error = Some(format!("{}: {}", error.code, error.message));
                return Ok(Flow::Stop);
            }

            let checkpoint = format!("after the scheduled event at {}", self.now_us());
            let flow = self.check_invariants(&checkpoint).await?;
            if flow == Flow::Stop {
                return Ok(Flow::Stop);
            }
        }
    }

    /// An invariant is reported only if it fails, and then only once.
    async fn check_invariants(&mut self, checkpoint: &str) -> Result<Flow> {
        let mut flow = Flow::Continue;
        if self.plan.invariants.is_empty() {
            return Ok(flow);
        }
        let results = self.judge(self.plan.invariants.clone()).await?;
        for mut result in results {
            if result.status != Verdict::Failed {
                continue;
            }
            if result.gate && self.plan.stop_on_invariant_failure {
                flow = Flow::Stop;
            }
            self.plan
                .invariants
                .retain(|invariant| invariant.id != result.assertion_id);
            result.checkpoint = Some(checkpoint.into());
            self.result.assertion_results.push(result);
        }
        Ok(flow)
    }

    async fn judge(&mut self, assertions: Vec<Assertion>) -> Result<Vec<AssertionResult>> {
        // The world is read on another thread, so the ledger goes there and comes back.
        let mut ledger = std::mem::take(&mut self.ledger);
        let judge = move |view: &View<'_>| {
            let results = assertions::judge_all(&assertions, view, &mut ledger)?;
            Ok((results, ledger))
        };
        let (results, ledger) = self.world.read(judge).await?;
        self.ledger = ledger;
        Ok(results)
    }
}

fn cancelled() -> Error {
    Error::new(
        Code::RunCancelled,
        "The run was cancelled before this attempt ended.",
    )
}
