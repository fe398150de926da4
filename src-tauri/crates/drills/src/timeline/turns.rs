//! One interaction: the agent's turns, and the other party's replies between them.

use firedrill_model::{
    Error, Result, json,
    source::{Interaction, Task},
};

use super::{AttemptState, Flow};
use crate::{
    conversation::{OtherParty, Reply},
    results::TargetStatus,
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
            && let Some(warning) = other_party.end_process(&self.context).await?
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
            // Hints are about an agent that could not start.
            let is_expected = self.context.spec.drill.may_give_up.is_some()
                && self.context.world.status().calls > 0;
            if let Some(hint) = targets::hint(
                &self.context,
                self.context.spec.target,
                error,
                self.result.interactions.is_empty(),
            ) && !is_expected
            {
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

    /// An agent that stays alive goes on to the `next` interaction, if that is its actor's.
    pub(super) async fn dismiss_agent(&mut self, next: Option<&Interaction>) {
        if next.is_some_and(|next| self.dialogue.is_agent_waiting_as(&next.actor_id)) {
            return;
        }
        let last = self.result.interactions.last_mut();
        if let Some(warning) = self.dialogue.end_agent_process(&self.context, last).await {
            self.warn(warning);
        }
        // Otherwise its listeners stay open, so that a receiver can fetch what a callback tells it of.
        let receivers = self.context.run.options.callbacks.as_ref();
        if receivers.is_none_or(|receivers| receivers.is_empty()) {
            self.dialogue.close_agent().await;
        }
    }
}
