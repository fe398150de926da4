//! Plays a drill's timeline in an open world: interactions, scheduled events and invariants.

mod judging;
pub(crate) mod stepping;
mod turns;

use std::{pin::Pin, sync::Arc};

use firedrill_listeners::{CallbackSender, Replay};
use firedrill_model::{
    Code, Error, MAX_TIME_US, Result,
    source::{Assertion, Drill, Timeline},
};

use crate::{
    assertions::Ledger,
    clock::Advance,
    conversation::{Dialogue, OtherParty, Transcript},
    results::AttemptResult,
    targets::context::TargetContext,
};

/// What has happened in a timeline so far. With a fork of the world, a copy of it goes on alike.
#[derive(Clone)]
pub(crate) struct Course {
    pub result: AttemptResult,
    pub ledger: Ledger,
    /// Those that are judged at the end.
    assertions: Arc<[Assertion]>,
    /// Those that have not failed.
    invariants: Vec<Assertion>,
    events_fired: u64,
    transcript: Transcript,
}

impl Course {
    pub fn new(drill: &Drill, plan: &Timeline, is_recorded: bool) -> Self {
        let has_conversation = plan
            .interactions
            .iter()
            .any(|interaction| interaction.conversation.is_some());
        Self {
            result: AttemptResult::default(),
            ledger: Ledger::default(),
            assertions: drill.assertions.clone().into(),
            invariants: plan.invariants.clone(),
            events_fired: 0,
            transcript: Transcript::new(has_conversation || is_recorded),
        }
    }
}

pub(crate) struct AttemptState<'a> {
    context: &'a TargetContext<'a>,
    plan: &'a Timeline,
    course: &'a mut Course,
    callback_sender: Arc<CallbackSender>,
    dialogue: Dialogue<'a>,
}

/// Whether the timeline goes on.
#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Continue,
    Stop,
}

impl<'a> AttemptState<'a> {
    pub fn new(context: &'a TargetContext<'a>, plan: &'a Timeline, course: &'a mut Course) -> Self {
        let receivers = context.run.options.callbacks.clone().unwrap_or_default();
        let callback_sender = CallbackSender::new(context.world.outbox(), receivers);
        Self {
            context,
            plan,
            course,
            callback_sender: Arc::new(callback_sender),
            dialogue: Dialogue::default(),
        }
    }

    /// Plays and judges while callbacks are sent. However it ends, no listener is left open.
    pub async fn play(mut self) -> Result<()> {
        let callback_sender = self.callback_sender.clone();
        let playing = async {
            self.play_timeline().await?;
            self.judge_the_end().await
        };
        let played = while_sending(&callback_sender, Box::pin(playing)).await;
        self.dialogue.close_agent().await;
        played
    }

    async fn judge_the_end(&mut self) -> Result<()> {
        self.dismiss_agent(None).await;
        // Those of a callback's receiver belong to no turn.
        self.context.world.land_late_calls().await?;
        self.dialogue.close_agent().await;
        let assertions = if self.course.result.error.is_none() {
            self.course.assertions.clone()
        } else {
            Arc::default()
        };
        let results = self.judge(assertions).await?;
        self.course.result.assertion_results.extend(results);
        Ok(())
    }

    async fn play_timeline(&mut self) -> Result<()> {
        let interactions = &self.plan.interactions;
        for (index, interaction) in interactions.iter().enumerate() {
            let flow = self.advance(interaction.after_start_us).await?;
            if flow == Flow::Stop {
                return Ok(());
            }

            let mut other_party = OtherParty::of(self.context, interaction)?;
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

        self.go_to_horizon().await
    }

    async fn go_to_horizon(&mut self) -> Result<()> {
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
        if !self.course.result.warnings.contains(&warning) {
            self.course.result.warnings.push(warning);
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

            self.course.events_fired += 1;
            if self.course.events_fired > self.plan.max_events {
                self.course.result.error = Some(format!(
                    "{}: more than {} scheduled events fired. Raise `maxEvents`.",
                    Code::EventBudgetExceeded,
                    self.plan.max_events
                ));
                return Ok(Flow::Stop);
            }
            if let Some(error) = outcome.error {
                self.course.result.error = Some(format!("{}: {}", error.code, error.message));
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

/// `work` is boxed, since it has room for every kind of target, and copies of it would fill a stack.
async fn while_sending<T>(
    callback_sender: &CallbackSender,
    work: Pin<Box<impl Future<Output = T>>>,
) -> T {
    tokio::select! {
        done = work => done,
        never = callback_sender.run() => match never {},
    }
}

fn cancelled() -> Error {
    Error::new(
        Code::RunCancelled,
        "The run was cancelled before this attempt ended.",
    )
}
