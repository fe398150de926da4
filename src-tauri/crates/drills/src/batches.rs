//! Calls that a model asked for at once. Frameworks make them side by side, so their order in the
//! journal is chance.

use firedrill_world::{Entry, EntryKind};

use crate::usage::agent_model_call;

pub(crate) struct Batch<'a> {
    /// The agent's model entry before the calls, if there is one.
    pub asked_in: Option<&'a Entry>,
    pub calls: Vec<&'a Entry>,
}

impl Batch<'_> {
    pub fn is_parallel(&self) -> bool {
        let asked = self.asked_in.and_then(agent_model_call);
        asked.is_some_and(|call| call.reply.tool_calls.len() > 1)
    }
}

/// Every call, in the journal's order.
pub(crate) fn batches(entries: &[Entry]) -> Vec<Batch<'_>> {
    let mut batches = Vec::new();
    let mut batch = Batch {
        asked_in: None,
        calls: Vec::new(),
    };
    for entry in entries {
        if agent_model_call(entry).is_some() {
            batches.push(batch);
            batch = Batch {
                asked_in: Some(entry),
                calls: Vec::new(),
            };
        } else if entry.kind == EntryKind::Operation {
            batch.calls.push(entry);
        }
    }
    batches.push(batch);
    batches
}
