//! What has been said in an attempt.

use firedrill_model::{
    Result,
    source::{Interaction, Task},
};
use firedrill_world::{Speaker, Via, World};
use serde_json::Value;

use super::history::History;
use crate::{
    agent::Role,
    results::{InteractionResult, TargetResult},
};

#[derive(Clone)]
pub(crate) struct Transcript {
    pub(super) history: History,
    pub(super) last_words: String,
    /// Whether the journal gets what is said.
    is_narrated: bool,
}

/// A turn that the agent has not answered yet.
#[derive(Clone)]
pub(crate) struct OpenTurn {
    pub interaction_id: String,
    pub number: u32,
    pub actor_id: String,
    pub task: Task,
    virtual_time_us: u64,
    words_path: Vec<Value>,
}

impl Transcript {
    pub fn new(is_narrated: bool) -> Self {
        Self {
            history: History::default(),
            last_words: String::new(),
            is_narrated,
        }
    }

    pub async fn begin_turn(
        &self,
        world: &World,
        interaction: &Interaction,
        number: u32,
        task: Task,
    ) -> Result<OpenTurn> {
        let conversation = interaction.conversation.as_ref();
        let open = OpenTurn {
            interaction_id: interaction.id.clone(),
            number,
            actor_id: interaction.actor_id.clone(),
            task,
            virtual_time_us: world.status().now_us,
            words_path: conversation.map(|own| own.path.clone()).unwrap_or_default(),
        };
        self.narrate(world, &open.actor_id, Speaker::User, &open.task.instruction)
            .await?;
        Ok(open)
    }

    pub async fn end_turn(
        &mut self,
        world: &World,
        open: OpenTurn,
        target_result: TargetResult,
    ) -> Result<InteractionResult> {
        world.land_late_calls().await?;
        let mut played = InteractionResult {
            interaction_id: open.interaction_id,
            turn: open.number,
            last_seq: 0,
            actor_id: open.actor_id,
            task: open.task,
            virtual_time_us: open.virtual_time_us,
            target_result,
            words_path: open.words_path,
        };
        self.last_words = played.words();
        self.history.add(Role::User, &played.task.instruction);
        self.history.add(Role::Assistant, &self.last_words);
        self.narrate(world, &played.actor_id, Speaker::Agent, &self.last_words)
            .await?;
        played.last_seq = world.status().revision.last_seq;
        Ok(played)
    }

    async fn narrate(
        &self,
        world: &World,
        actor_id: &str,
        speaker: Speaker,
        words: &str,
    ) -> Result<()> {
        if !self.is_narrated || words.is_empty() {
            return Ok(());
        }
        let handle = world.actor(Some(actor_id), Via::World)?;
        handle.note_message(speaker, words.into()).await
    }
}
