//! The agent's turns in an attempt, and what is said in them.

mod history;
mod other_party;

use firedrill_model::{
    Result,
    source::{Interaction, Task},
};
use firedrill_world::{Party, Speaker, Via};

use self::history::History;
pub(crate) use self::other_party::{OtherParty, Reply};
use crate::{
    agent::Role,
    results::InteractionResult,
    targets::{Player, Turn, context::TargetContext},
};

pub(crate) struct Dialogue<'a> {
    /// That of the latest interaction, until it is closed.
    agent: Option<Player<'a>>,
    agent_turns: usize,
    history: History,
    last_words: String,
    /// Whether the journal gets what is said.
    is_narrated: bool,
}

impl<'a> Dialogue<'a> {
    pub fn new(is_narrated: bool) -> Self {
        Self {
            agent: None,
            agent_turns: 0,
            history: History::default(),
            last_words: String::new(),
            is_narrated,
        }
    }

    /// The first turn of an interaction has fresh credentials, unless the agent has stayed alive.
    pub async fn ask_agent(
        &mut self,
        context: &TargetContext<'a>,
        interaction: &Interaction,
        turn: u32,
        task: Task,
    ) -> Result<InteractionResult> {
        let actor_id = &interaction.actor_id;
        if turn == 1 && !self.is_agent_waiting_as(actor_id) {
            self.close_agent().await;
        }
        let virtual_time_us = context.world.status().now_us;
        self.narrate(context, actor_id, Speaker::User, &task.instruction)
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
            task: &task,
            history: self.history.for_agent(),
        };
        let target_result = agent.play(context, asked).await;
        self.agent_turns += 1;
        context.world.land_late_calls().await?;

        let conversation = interaction.conversation.as_ref();
        let mut played = InteractionResult {
            interaction_id: interaction.id.clone(),
            turn,
            last_seq: 0,
            actor_id: actor_id.clone(),
            task,
            virtual_time_us,
            target_result,
            words_path: conversation.map(|own| own.path.clone()).unwrap_or_default(),
        };
        self.last_words = played.words();
        self.history.add(Role::User, &played.task.instruction);
        self.history.add(Role::Assistant, &self.last_words);
        self.narrate(context, actor_id, Speaker::Agent, &self.last_words)
            .await?;
        played.last_seq = context.world.status().revision.last_seq;
        Ok(played)
    }

    /// Its reply to the agent's answer in `turn`.
    pub async fn ask_other_party(
        &self,
        context: &TargetContext<'_>,
        other_party: &mut OtherParty<'_>,
        turn: u32,
    ) -> Result<Reply> {
        other_party
            .reply(context, turn, self.last_words.clone(), &self.history)
            .await
    }

    async fn narrate(
        &self,
        context: &TargetContext<'_>,
        actor_id: &str,
        speaker: Speaker,
        words: &str,
    ) -> Result<()> {
        if !self.is_narrated || words.is_empty() {
            return Ok(());
        }
        let handle = context.world.actor(Some(actor_id), Via::World)?;
        handle.note_message(speaker, words.into()).await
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
