//! The turns so far, as a target is told of them.

use std::collections::VecDeque;

use crate::agent::{HistoryMessage, Role};

/// Every turn carries the history, so a long timeline would cost its length squared.
const MAX_MESSAGES: usize = 200;
const MAX_BYTES: usize = 1 << 20;

/// The agent is the assistant.
#[derive(Clone, Default)]
pub(super) struct History {
    messages: VecDeque<HistoryMessage>,
    bytes: usize,
}

impl History {
    /// Models refuse an empty message, so one is left out.
    pub fn add(&mut self, role: Role, content: &str) {
        if content.is_empty() {
            return;
        }
        self.bytes += content.len();
        self.messages.push_back(HistoryMessage {
            role,
            content: content.into(),
        });
        while (self.messages.len() > MAX_MESSAGES || self.bytes > MAX_BYTES)
            && let Some(oldest) = self.messages.pop_front()
        {
            self.bytes -= oldest.content.len();
        }
    }

    pub fn for_agent(&self) -> Vec<HistoryMessage> {
        self.messages.iter().cloned().collect()
    }

    /// Without the agent's last words, which are its instruction.
    pub fn for_other_party(&self) -> Vec<HistoryMessage> {
        let mut messages = self.for_agent();
        messages.pop_if(|last| last.role == Role::Assistant);
        for message in &mut messages {
            message.role = match message.role {
                Role::User => Role::Assistant,
                Role::Assistant => Role::User,
            };
        }
        messages
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_latest_turns_are_kept() {
        let mut history = History::default();
        for turn in 0..150 {
            history.add(Role::User, &format!("ask {turn}"));
            history.add(Role::Assistant, &format!("answer {turn}"));
        }
        let ends = |messages: Vec<HistoryMessage>| {
            let (first, last) = (&messages[0], &messages[messages.len() - 1]);
            format!(
                "{:?}: {}, {:?}: {}",
                first.role, first.content, last.role, last.content
            )
        };
        assert_eq!(
            ends(history.for_agent()),
            "User: ask 50, Assistant: answer 149"
        );
        assert_eq!(
            ends(history.for_other_party()),
            "Assistant: ask 50, Assistant: ask 149"
        );

        history.add(Role::User, &"x".repeat(MAX_BYTES));
        assert_eq!(history.for_agent().len(), 1);
    }
}
