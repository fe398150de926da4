//! Idempotency keys. A receipt is a row that points at the call which used the key first.

use firedrill_model::{Code, Idempotency, Outcome, Result, Tool, source::KeyScope};

use super::{Run, errors};
use crate::store::{self, Store, spaces};

impl Run<'_> {
    /// What a call gets if its key was used before.
    pub(super) fn replay(&mut self, tool: &Tool, key: &str) -> Result<Option<Outcome>> {
        let original =
            self.engine
                .lease
                .store(|store| match self.find_receipt(store, tool, key)? {
                    Some(seq) => store.call_at(seq),
                    None => Ok(None),
                })?;
        let Some(original) = original else {
            return Ok(None);
        };
        let conflict = if original.operation_id != self.call.operation.operation_id {
            format!(
                "This idempotency key was already used for `{}`.",
                original.operation_id
            )
        } else if original.arguments != self.arguments {
            "This idempotency key was already used with other arguments.".to_owned()
        } else {
            self.draft.detail.replay_of = Some(original.seq);
            self.draft.detail.idempotency = Some(Idempotency::Replayed);
            return store::parse(&original.outcome);
        };
        Ok(Some(errors::invalid(Code::IdempotencyConflict, &conflict)))
    }

    pub(super) fn keep_receipt(&mut self, key: &str) -> Result<()> {
        let seq = self.engine.lease.store(|store| Ok(store.last_seq + 1))?;
        let row_id = spaces::receipt_key(key, self.actor_id, &self.call.operation);
        self.writes
            .insert((spaces::RECEIPTS.into(), row_id), Some(seq.to_string()));
        self.draft.detail.idempotency = Some(Idempotency::Recorded);
        Ok(())
    }

    fn find_receipt(&self, store: &Store, tool: &Tool, key: &str) -> Result<Option<u64>> {
        let own = spaces::receipt_key(key, self.actor_id, &self.call.operation);
        let mut seq = store.get(spaces::RECEIPTS, &own)?;
        if seq.is_none() && tool.manifest.idempotency.unwrap_or_default().scope == KeyScope::Tool {
            let mut others = store.scan_under(spaces::RECEIPTS, key)?.into_iter();
            let found =
                others.find(|(row_id, _)| spaces::key_and_tool(row_id) == Some((key, tool.id())));
            seq = found.map(|(_, seq)| seq);
        }
        Ok(seq.and_then(|seq| seq.parse().ok()))
    }
}
