//! Plays a drill's timeline in an open world: interactions, scheduled events and invariants.

use std::sync::Arc;

use firedrill_listeners::CallbackSender;
use firedrill_model::{
    Code, Error, MAX_TIME_US, Result, json,
    source::{Assertion, Check, Interaction, Task, Timeline},
};

use crate::{
    assertions::{self, Ledger},
    clock::Advance,
    conversation::{Dialogue, OtherParty, Reply},
    results::{AssertionResult, AttemptResult, TargetStatus, Verdict},
    targets::{self, code::TargetCode, context::TargetContext},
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

    /// Plays an interaction's turns. Without another party, there is one.
    async fn converse(
        &mut self,
        interaction: &Interaction,
        mut other_party: Option<&mut OtherParty<'a>>,
        next: Option<&Interaction>,
    ) -> Result<Flow> {
        let mut task = interaction.task.clone();
        for turn in 1.. {
            let has_completed =
                self.play_turn(interaction, turn, task).await? == TargetStatus::Completed;
            let mut checkpoint = format!("after the interaction {}", interaction.id);
            if other_party.is_some() {
                checkpoint = format!("after turn {turn} of the interaction {}", interaction.id);
            }
            let other_party = other_party.as_deref_mut().filter(|_| has_completed);
            if other_party.is_none() {
                self.dismiss_agent(next).await;
            }
            self.wait_for_callbacks().await?;
            let flow = self.check_invariants(&checkpoint).await?;
            if flow == Flow::Stop || (!has_completed && self.plan.stop_on_target_failure) {
                return Ok(Flow::Stop);
            }

            let Some(other_party) = other_party else {
                return Ok(Flow::Continue);
            };
            let reply = self
                .dialogue
                .ask_other_party(&self.context, other_party, turn)
                .await;
            self.check_goes_on()?;
            match reply? {
                Reply::Say(instruction) => {
                    task = Task {
                        instruction,
                        input: interaction.task.input.clone(),
                    }
                }
                Reply::End => break,
                Reply::OutOfTurns => {
                    self.warn(format!(
                        "The conversation `{}` was ended at its `maxTurns`, {turn}.",
                        interaction.id
                    ));
                    break;
                }
            }
        }
        self.dismiss_agent(next).await;
        Ok(Flow::Continue)
    }

    /// Runs the agent once, and records how that went.
    async fn play_turn(
        &mut self,
        interaction: &Interaction,
        turn: u32,
        task: Task,
    ) -> Result<TargetStatus> {
        let played = self
            .dialogue
            .ask_agent(&self.context, interaction, turn, task)
            .await?;
        if let Some(error) = &played.target_result.error {
            if let Some(hint) = targets::hint(
                &self.context,
                self.context.spec.target,
                error,
                self.result.interactions.is_empty(),
            ) {
                self.warn(hint);
            }
            if TargetCode::of(error) == Some(TargetCode::NoResources) {
                return Err(Error::io(&error.message));
            }
        }
        if let Some(output) = &played.target_result.output
            && json::along(output, &played.words_path).is_none()
        {
            let path = json::path_text(&played.words_path);
            self.warn(format!(
                "An answer to `{}` has no `{path}`, where its conversation looks for the words.",
                interaction.id
            ));
        }
        let status = played.target_result.status;
        self.result.interactions.push(played);
        self.check_goes_on()?;
        Ok(status)
    }

    /// Fails if the run was cancelled, or a replay has met a request that it cannot answer.
    fn check_goes_on(&self) -> Result<()> {
        if self.context.run.hooks.cancel.is_cancelled() {
            return Err(cancelled());
        }
        let replay = self
            .context
            .recording
            .as_ref()
            .and_then(|recording| recording.replay());
        replay.map_or(Ok(()), |replay| replay.check_goes_on())
    }

    fn warn(&mut self, warning: String) {
        if !self.result.warnings.contains(&warning) {
            self.result.warnings.push(warning);
        }
    }

    /// An agent that stays alive goes on to the `next` interaction, if that is its actor's.
    async fn dismiss_agent(&mut self, next: Option<&Interaction>) {
        if next.is_some_and(|next| self.dialogue.is_agent_waiting_as(&next.actor_id)) {
            return;
        }
        self.dialogue
            .end_agent_process(self.result.interactions.last_mut())
            .await;
        // Otherwise its listeners stay open, so that a receiver can fetch what a callback tells it of.
        let receivers = self.context.run.options.callbacks.as_ref();
        if receivers.is_none_or(|receivers| receivers.is_empty()) {
            self.dialogue.close_agent().await;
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

    /// An invariant is reported only if it fails, and then only once.
    async fn check_invariants(&mut self, checkpoint: &str) -> Result<Flow> {
        let mut flow = Flow::Continue;
        if self.plan.invariants.is_empty() {
            return Ok(flow);
        }
        let mut invariants = self.plan.invariants.clone();
        // One about an answer waits for that answer.
        invariants.retain(|invariant| match &invariant.check {
            Check::Output {
                interaction_id,
                turn,
                ..
            } => assertions::answer_of(&self.result.interactions, interaction_id.as_deref(), *turn)
                .is_some(),
            _ => true,
        });
        let results = self.judge(invariants).await?;
        if self.result.error.is_some() {
            flow = Flow::Stop;
        }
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
        let turns = &self.result.interactions;
        let judged = assertions::judge(&self.context, assertions, turns, &mut self.ledger).await?;
        self.check_goes_on()?;
        let broken = judged.broken_graders.join(" ");
        // An agent that crashed has failed, whatever a grader would have said of its missing answer.
        let has_agent_failed = turns.iter().any(|turn| turn.target_result.error.is_some());
        if has_agent_failed && !broken.is_empty() {
            self.warn(broken);
        } else if !broken.is_empty() {
            self.result.error = Some(format!("{}: {broken}", Code::CannotJudge));
        }
        Ok(judged.results)
    }
}

fn cancelled() -> Error {
    Error::new(
        Code::RunCancelled,
        "The run was cancelled before this attempt ended.",
    )
}
