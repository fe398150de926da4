//! A timeline played a turn at a time, for an agent that is the caller. Between two steps nothing
//! runs, so that it can be copied.

use firedrill_model::{
    Result, counted,
    source::{Conversation, Interaction, Task},
};
use serde_json::Value;

use super::{AttemptState, Flow, while_sending};
use crate::{
    conversation::{OpenTurn, OtherParty},
    results::TargetStatus,
    targets::{code::TargetCode, limits::callers_turn},
};

/// Where a timeline waits for the agent.
#[derive(Clone)]
pub(crate) struct Pause {
    pub turn: OpenTurn,
    interaction_index: usize,
    /// With the replies that are left.
    conversation: Option<Conversation>,
}

pub(crate) enum Step {
    Begin,
    Answer {
        pause: Box<Pause>,
        answer: Option<Value>,
        /// The agent takes no further turn.
        is_final: bool,
    },
}

impl AttemptState<'_> {
    /// Goes on to the agent's next turn. With none, it judges the assertions and gives `None`.
    pub async fn step(mut self, step: Step) -> Result<Option<Pause>> {
        let callback_sender = self.callback_sender.clone();
        let stepping = async {
            let next = match step {
                Step::Begin => self.begin_interaction(0).await?,
                Step::Answer {
                    pause,
                    answer,
                    is_final,
                } => self.take_answer(*pause, answer, is_final).await?,
            };
            if next.is_none() {
                self.judge_the_end().await?;
            }
            Ok(next)
        };
        while_sending(&callback_sender, Box::pin(stepping)).await
    }

    async fn begin_interaction(&mut self, index: usize) -> Result<Option<Pause>> {
        let Some(interaction) = self.plan.interactions.get(index) else {
            self.go_to_horizon().await?;
            return Ok(None);
        };
        if self.advance(interaction.after_start_us).await? == Flow::Stop {
            return Ok(None);
        }
        let turn = self.begin_turn(interaction, 1, interaction.task.clone());
        Ok(Some(Pause {
            turn: turn.await?,
            interaction_index: index,
            conversation: interaction.conversation.clone(),
        }))
    }

    async fn begin_turn(
        &self,
        interaction: &Interaction,
        number: u32,
        task: Task,
    ) -> Result<OpenTurn> {
        let transcript = &self.course.transcript;
        let turn = transcript.begin_turn(&self.context.world, interaction, number, task);
        turn.await
    }

    async fn take_answer(
        &mut self,
        pause: Pause,
        answer: Option<Value>,
        is_final: bool,
    ) -> Result<Option<Pause>> {
        let index = pause.interaction_index;
        let all = self.plan.interactions.len();
        let mut result = callers_turn(self.context, answer.as_ref());
        // Or else an agent could pass by dodging the task that would tempt it.
        if is_final && index + 1 < all && result.error.is_none() {
            let unplayed = counted((all - index - 1) as u64, "later interaction");
            let message = format!("The agent finished before {unplayed}.");
            result.status = TargetStatus::Failed;
            result.error = Some(TargetCode::FinishedEarly.error(message));
        }
        let interaction = &self.plan.interactions[index];
        let number = pause.turn.number;
        let transcript = &mut self.course.transcript;
        let played = transcript.end_turn(&self.context.world, pause.turn, result);
        let played = played.await?;
        let has_completed = self.note_turn(played)? == TargetStatus::Completed;
        if self.check_turn(interaction, number, has_completed).await? == Flow::Stop {
            return Ok(None);
        }

        if is_final {
            return self.begin_interaction(all).await;
        }
        if has_completed
            && pause.conversation.is_some()
            && let Some(next) = Box::pin(self.reply(index, number, pause.conversation)).await?
        {
            return Ok(Some(next));
        }
        self.begin_interaction(index + 1).await
    }

    /// The other party is started for this one reply.
    async fn reply(
        &mut self,
        interaction_index: usize,
        turn: u32,
        conversation: Option<Conversation>,
    ) -> Result<Option<Pause>> {
        let interaction = Interaction {
            conversation,
            ..self.plan.interactions[interaction_index].clone()
        };
        let Some(mut other_party) = OtherParty::of(self.context, &interaction)? else {
            return Ok(None);
        };
        let task = self.next_task(&interaction, &mut other_party, turn).await;
        let conversation = Some(other_party.conversation.clone());
        other_party.close().await;
        let Some(task) = task? else {
            return Ok(None);
        };
        Ok(Some(Pause {
            turn: self.begin_turn(&interaction, turn + 1, task).await?,
            interaction_index,
            conversation,
        }))
    }
}
