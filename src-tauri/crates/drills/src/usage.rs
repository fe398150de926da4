//! What an attempt's agent used.

use firedrill_model::json;
use firedrill_world::{Entry, EntryKind, ModelCall, Party};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::refusals::name_of;

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub calls: u64,
    /// These three are 0 unless the model was recorded.
    pub model_calls: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

impl Usage {
    pub(crate) fn of(entries: &[Entry]) -> Self {
        let mut usage = Self {
            calls: calls_in(entries).count() as u64,
            ..Self::default()
        };
        for call in entries.iter().filter_map(agent_model_call) {
            let tokens = call.tokens.unwrap_or_default();
            usage.model_calls += 1;
            usage.input_tokens = usage.input_tokens.saturating_add(tokens.input);
            usage.output_tokens = usage.output_tokens.saturating_add(tokens.output);
        }
        usage
    }
}

fn calls_in(entries: &[Entry]) -> impl Iterator<Item = &Entry> {
    entries
        .iter()
        .filter(|entry| entry.kind == EntryKind::Operation)
}

pub(crate) fn agent_model_call(entry: &Entry) -> Option<&ModelCall> {
    entry.model_call().filter(|call| call.party == Party::Agent)
}

/// The same for attempts that called the same operations with the same outcomes, in any order.
pub(crate) fn calls_hash(entries: &[Entry]) -> String {
    let outline = calls_in(entries).map(|call| (name_of(call), &call.error_code, call.reply_lost));
    let mut outline = Vec::from_iter(outline);
    outline.sort();
    let hash = json::sha256(json::text(&outline));
    hash[hash.len() - 16..].into()
}
