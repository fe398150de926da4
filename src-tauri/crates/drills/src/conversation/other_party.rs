//! Who answers the agent: a script of replies, or a target of its own.

use firedrill_model::{
    Code, Error, Result, json,
    source::{Comparison, Conversation, Interaction, Task},
};
use firedrill_world::Party;
use serde_json::Value;

use super::transcript::Transcript;
use crate::{
    assertions::compare::holds,
    results::{TargetResult, TargetStatus},
    targets::{self, Player, Turn, context::TargetContext},
};

pub(crate) struct OtherParty<'a> {
    interaction: Interaction,
    /// Its replies count how often each can still be said.
    pub conversation: Conversation,
    /// `None` for a script.
    player: Option<Player<'a>>,
}

pub(crate) enum Reply {
    Say(String),
    End,
    /// The agent may not answer again.
    OutOfTurns,
}

impl<'a> OtherParty<'a> {
    /// `None` if the interaction is no conversation.
    pub fn of(context: &TargetContext<'a>, interaction: &Interaction) -> Result<Option<Self>> {
        let Some(conversation) = interaction.conversation.clone() else {
            return Ok(None);
        };
        let mut player = None;
        if let Some(id) = &conversation.target_id {
            let target = context.run.build.target(id)?;
            player = Some(Player::open(
                context,
                target,
                &interaction.actor_id,
                Party::User,
            )?);
        }
        Ok(Some(Self {
            interaction: interaction.clone(),
            conversation,
            player,
        }))
    }

    /// To the agent's last words, which it said in the turn `number`.
    pub async fn reply(
        &mut self,
        context: &TargetContext<'_>,
        number: u32,
        transcript: &Transcript,
    ) -> Result<Reply> {
        let words = transcript.last_words.clone();
        let is_last = number >= self.conversation.max_turns;
        let Some(player) = &mut self.player else {
            return Ok(match self.scripted_reply(&words)? {
                Some(_) if is_last => Reply::OutOfTurns,
                Some(reply) => Reply::Say(reply),
                None => Reply::End,
            });
        };
        if is_last {
            return Ok(Reply::OutOfTurns);
        }

        let turn = Turn {
            interaction_id: &self.interaction.id,
            number,
            earlier_turns: number as usize - 1,
            task: &Task {
                instruction: words,
                input: self.conversation.input.clone(),
            },
            history: transcript.history.for_other_party(),
        };
        let result = player.play(context, turn).await;
        if let Some(error) = &result.error {
            let target = context.run.build.target(self.target_id())?;
            let hint = targets::hint(context, target, error, number == 1).unwrap_or_default();
            return Err(self.failure(&format!("{} {hint}", error.message)));
        }
        let reply = match result.output.unwrap_or_default() {
            Value::Null => String::new(),
            Value::Object(_) | Value::Array(_) => {
                return Err(self.failure("Its answer must be text, not an object or a list."));
            }
            words => json::plain_text(&words),
        };
        let end_when = self.conversation.end_when.as_ref();
        if reply.trim().is_empty() || suits(end_when, &reply)? == Some(true) {
            return Ok(Reply::End);
        }
        Ok(Reply::Say(reply))
    }

    fn scripted_reply(&mut self, words: &str) -> Result<Option<String>> {
        for reply in &mut self.conversation.replies {
            if reply.times > 0 && suits(reply.when.as_ref(), words)? != Some(false) {
                reply.times -= 1;
                return Ok(Some(reply.say.clone()));
            }
        }
        Ok(None)
    }

    fn target_id(&self) -> &str {
        self.conversation.target_id.as_deref().unwrap_or_default()
    }

    fn failure(&self, why: &str) -> Error {
        let message = format!("The other party, `{}`, failed. {why}", self.target_id());
        Error::new(Code::OtherPartyFailed, message.trim_end())
    }

    /// Fails if its process shows, as it ends, that its replies were out of step. Gives a warning.
    pub async fn end_process(&mut self, context: &TargetContext<'_>) -> Result<Option<String>> {
        let Some(player) = &mut self.player else {
            return Ok(None);
        };
        let mut last = TargetResult::of(TargetStatus::Completed);
        let warning = player.end_process(context, &mut last).await;
        match last.error {
            Some(error) => Err(self.failure(&error.message)),
            None => Ok(warning),
        }
    }

    pub async fn close(self) {
        if let Some(player) = self.player {
            player.close().await;
        }
    }
}

fn suits(comparison: Option<&Comparison>, words: &str) -> Result<Option<bool>> {
    comparison
        .map(|comparison| holds(comparison, &words.into()))
        .transpose()
}
