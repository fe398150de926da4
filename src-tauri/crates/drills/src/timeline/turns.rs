//! One interaction: the agent's turns, and the other party's replies between them.

use firedrill_model::{
    Error, Result, json,
    source::{Interaction, Task},
};

use super::{AttemptState, Flow};
use crate::{
    conversation::{OtherParty, Reply},
    results::{InteractionResult, TargetStatus},
    targets::{self, code::TargetCode},
};

impl<'a> AttemptState<'a> {
    /// Plays an interaction's turns. Without another party, there is one.
    pub(super) async fn converse(
        &mut self,
        interaction: &Interaction,
        mut other_party: Option<&mut OtherParty<'a>>,
        next: Option<&Interaction>,
    ) -> Result<Flow> {
        let flow = self
            .take_turns(interaction, other_party.as_deref_mut(), next)
            .await?;
        if let Some(other_party) = other_party
            && let Some(warning) = other_party.end_process(self.context).await?
        {
            self.warn(warning);
        }
        // A cancel may have cut short the wait for a process to end.
        self.check_goes_on()?;
        Ok(flow)
    }

    async fn take_turns(
        &mut self,
        interaction: &Interaction,
        mut other_party: Option<&mut OtherParty<'a>>,
        next: Option<&Interaction>,
    ) -> Result<Flow> {
        let mut task = interaction.task.clone();
        for turn in 1.. {
            let has_completed =
                self.play_turn(interaction, turn, task).await? == TargetStatus::Completed;
            let other_party = other_party.as_deref_mut().filter(|_| has_completed);
            if other_party.is_none() {
                self.dismiss_agent(next).await;
            }
            if self.check_turn(interaction, turn, has_completed).await? == Flow::Stop {
                return Ok(Flow::Stop);
            }
            let Some(other_party) = other_party else {
                return Ok(Flow::Continue);
            };
            match self.next_task(interaction, other_party, turn).await? {
                Some(next_task) => task = next_task,
                None => break,
            }
        }
        self.dismiss_agent(next).await;
        Ok(Flow::Continue)
    }

    pub(super) async fn check_turn(
        &mut self,
        interaction: &Interaction,
        turn: u32,
        has_completed: bool,
    ) -> Result<Flow> {
        let id = &interaction.id;
        let checkpoint = match interaction.conversation {
            Some(_) => format!("after turn {turn} of the interaction {id}"),
            None => format!("after the interaction {id}"),
        };
        self.wait_for_callbacks().await?;
        let flow = self.check_invariants(&checkpoint).await?;
        if !has_completed && self.plan.stop_on_target_failure {
            return Ok(Flow::Stop);
        }
        Ok(flow)
    }

    /// What the other party says to the agent's answer in `turn`. `None` ends the conversation.
    pub(super) async fn next_task(
        &mut self,
        interaction: &Interaction,
        other_party: &mut OtherParty<'_>,
        turn: u32,
    ) -> Result<Option<Task>> {
        let transcript = &self.course.transcript;
        let reply = other_party.reply(self.context, turn, transcript).await;
        self.check_goes_on()?;
        match reply? {
            Reply::Say(instruction) => Ok(Some(Task {
                instruction,
                input: interaction.task.input.clone(),
            })),
            Reply::End => Ok(None),
            Reply::OutOfTurns => {
                self.warn(format!(
                    "The conversation `{}` was ended at its `maxTurns`, {turn}.",
                    interaction.id
                ));
                Ok(None)
            }
        }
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
            .ask_agent(
                self.context,
                &mut self.course.transcript,
                interaction,
                turn,
                task,
            )
            .await?;
        if let Some(error) = &played.target_result.error {
            // Hints are about an agent that could not start.
            let is_expected = self.context.spec.drill.may_give_up.is_some()
                && self.context.world.status().calls > 0;
            if let Some(hint) = targets::hint(
                self.context,
                self.context.spec.target,
                error,
                self.course.result.interactions.is_empty(),
            ) && !is_expected
            {
                self.warn(hint);
            }
            if TargetCode::of(error) == Some(TargetCode::NoResources) {
                return Err(Error::io(&error.message));
            }
        }
        self.note_turn(played)
    }

    pub(super) fn note_turn(&mut self, played: InteractionResult) -> Result<TargetStatus> {
        if let Some(output) = &played.target_result.output
            && json::along(output, &played.words_path).is_none()
        {
            let path = json::path_text(&played.words_path);
            self.warn(format!(
                "An answer to `{}` has no `{path}`, where its conversation looks for the words.",
                played.interaction_id
            ));
        }
        let status = played.target_result.status;
        self.course.result.interactions.push(played);
        self.check_goes_on()?;
        Ok(status)
    }

    /// An agent that stays alive goes on to the `next` interaction, if that is its actor's.
    pub(super) async fn dismiss_agent(&mut self, next: Option<&Interaction>) {
        if next.is_some_and(|next| self.dialogue.is_agent_waiting_as(&next.actor_id)) {
            return;
        }
        let last = self.course.result.interactions.last_mut();
        if let Some(warning) = self.dialogue.end_agent_process(self.context, last).await {
            self.warn(warning);
        }
        // Otherwise its listeners stay open, so that a receiver can fetch what a callback tells it of.
        let receivers = self.context.run.options.callbacks.as_ref();
        if receivers.is_none_or(|receivers| receivers.is_empty()) {
            self.dialogue.close_agent().await;
        }
    }
}
