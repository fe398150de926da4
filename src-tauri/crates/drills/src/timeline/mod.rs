//! Plays a drill's timeline in an open world: interactions, scheduled events and invariants.

mod judging;
mod turns;

use std::sync::Arc;

use firedrill_listeners::{CallbackSender, Replay};
use firedrill_model::{Code, Error, MAX_TIME_US, Result, source::Timeline};

use crate::{
    assertions::Ledger,
    clock::Advance,
    conversation::{Dialogue, OtherParty},
    results::AttemptResult,
    targets::context::TargetContext,
};

pub(crate) struct AttemptState<'a> {
    pub context: TargetContext<'a>,
    pub ledger: Ledger,
    pub result: AttemptResult,
    plan: Timeline,
    callback_sender: Arc<CallbackSender>,
    dialogue: Dialogue<'a>,
    events_fired: u64,
}

/// Whether the timeline goes on.
#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Continue,
    Stop,
}

impl<'a> AttemptState<'a> {
    pub fn new(context: TargetContext<'a>, plan: Timeline) -> Self {
        let receivers = context.run.options.callbacks.clone().unwrap_or_default();
        let callback_sender = CallbackSender::new(context.world.outbox(), receivers);
        let has_conversation = plan
            .interactions
            .iter()
            .any(|interaction| interaction.conversation.is_some());
        Self {
            dialogue: Dialogue::new(has_conversation || context.recording.is_some()),
            context,
            ledger: Ledger::default(),
            result: AttemptResult::default(),
            plan,
            callback_sender: Arc::new(callback_sender),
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
        self.dialogue.close_agent().await;
        played
    }

    async fn play_and_judge(&mut self) -> Result<()> {
        self.play_timeline().await?;
        self.dismiss_agent(None).await;
        // Those of a callback's receiver belong to no turn.
        self.context.world.land_late_calls().await?;
        self.dialogue.close_agent().await;
        let assertions = if self.result.error.is_none() {
            self.context.spec.drill.assertions.clone()
        } else {
            Vec::new()
        };
        let results = self.judge(assertions).await?;
        self.result.assertion_results.extend(results);
        Ok(())
    }

    async fn play_timeline(&mut self) -> Result<()> {
        let interactions = std::mem::take(&mut self.plan.interactions);
        for (index, interaction) in interactions.iter().enumerate() {
            let flow = self.advance(interaction.after_start_us).await?;
            if flow == Flow::Stop {
                return Ok(());
            }

            let mut other_party = OtherParty::of(&self.context, interaction)?;
            let flow = self
                .converse(
                    interaction,
                    other_party.as_mut(),
                    interactions.get(index + 1),
                )
                .await;
            if let Some(other_party) = other_party {
                other_party.close().await;
            }
            if flow? == Flow::Stop {
                return Ok(());
            }
        }

        let flow = self.advance(self.plan.horizon_us).await?;
        if flow == Flow::Continue {
            self.check_invariants("at the horizon").await?;
        }
        Ok(())
    }

    /// Fails if the run was cancelled, or a replay has met a request that it cannot answer.
    fn check_goes_on(&self) -> Result<()> {
        if self.context.run.hooks.cancel.is_cancelled() {
            return Err(cancelled());
        }
        self.context.replay().map_or(Ok(()), Replay::check_goes_on)
    }

    fn warn(&mut self, warning: String) {
        if !self.result.warnings.contains(&warning) {
            self.result.warnings.push(warning);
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
            () = self.context.run.hooks.cancel.cancelled() => Err(cancelled()),
            done = work => done,
        }
    }

    /// Moves the clock on, and checks the invariants after each event that fires on the way.
    async fn advance(&mut self, after_start_us: u64) -> Result<Flow> {
        let start_us = self.context.world.setup().start_us();
        let to_us = start_us.saturating_add(after_start_us).min(MAX_TIME_US);
        loop {
            let mut advance = Advance::begin(&self.context.world, &self.callback_sender, None);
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

            let checkpoint = format!(
                "after the scheduled event at {}",
                self.context.world.status().now_us
            );
            let flow = self.check_invariants(&checkpoint).await?;
            if flow == Flow::Stop {
                return Ok(Flow::Stop);
            }
        }
    }
}

fn cancelled() -> Error {
    Error::new(
        Code::RunCancelled,
        "The run was cancelled before this attempt ended.",
    )
}
