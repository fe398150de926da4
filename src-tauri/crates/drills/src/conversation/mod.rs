//! The agent's turns in an attempt, and what is said in them.

mod history;
mod other_party;
mod transcript;

use firedrill_model::{
    Result,
    source::{Interaction, Task},
};
use firedrill_world::Party;

pub(crate) use self::{
    other_party::{OtherParty, Reply},
    transcript::{OpenTurn, Transcript},
};
use crate::{
    results::InteractionResult,
    targets::{Player, Turn, context::TargetContext},
};

/// The target that plays the agent.
#[derive(Default)]
pub(crate) struct Dialogue<'a> {
    /// That of the latest interaction, until it is closed.
    agent: Option<Player<'a>>,
    agent_turns: usize,
}

impl<'a> Dialogue<'a> {
    /// The first turn of an interaction has fresh credentials, unless the agent has stayed alive.
    pub async fn ask_agent(
        &mut self,
        context: &TargetContext<'a>,
        transcript: &mut Transcript,
        interaction: &Interaction,
        turn: u32,
        task: Task,
    ) -> Result<InteractionResult> {
        let actor_id = &interaction.actor_id;
        if turn == 1 && !self.is_agent_waiting_as(actor_id) {
            self.close_agent().await;
        }
        let world = &context.world;
        let open = transcript
            .begin_turn(world, interaction, turn, task)
            .await?;

        let agent = match &mut self.agent {
            Some(agent) => agent,
            none => none.insert(Player::open(
                context,
                context.spec.target,
                actor_id,
                Party::Agent,
            )?),
        };
        let asked = Turn {
            interaction_id: &interaction.id,
            number: turn,
            earlier_turns: self.agent_turns,
            task: &open.task,
            history: transcript.history.for_agent(),
        };
        let target_result = agent.play(context, asked).await;
        self.agent_turns += 1;
        transcript.end_turn(world, open, target_result).await
    }

    pub fn is_agent_waiting_as(&self, actor_id: &str) -> bool {
        self.agent
            .as_ref()
            .is_some_and(|agent| agent.is_waiting_as(actor_id))
    }

    /// Its listeners stay open. What it does as it ends is added to its `last` turn. Gives a warning.
    pub async fn end_agent_process(
        &mut self,
        context: &TargetContext<'_>,
        last: Option<&mut InteractionResult>,
    ) -> Option<String> {
        let (agent, last) = self.agent.as_mut().zip(last)?;
        agent.end_process(context, &mut last.target_result).await
    }

    pub async fn close_agent(&mut self) {
        if let Some(agent) = self.agent.take() {
            agent.close().await;
        }
    }
}
