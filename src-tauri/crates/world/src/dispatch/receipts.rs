//! Idempotency keys. A receipt is a row that holds what the first call with a key got.

use firedrill_model::{Code, OperationRef, Outcome, Result, Tool, json, source::KeyScope};

use super::errors;
use crate::{
    own_rows::Receipt,
    rows::{Direction, RowTable},
    spaces::{self, RowKey, Text},
    stored_json,
};

pub struct KeyedCall<'a> {
    pub key: &'a str,
    pub actor_id: &'a str,
    pub operation: &'a OperationRef,
    /// As canonical JSON.
    pub arguments: &'a str,
}

pub enum KeyUse {
    First,
    Replay { seq: u64, outcome: Outcome },
    Conflict(Outcome),
}

struct FoundReceipt<'a> {
    operation_id: &'a str,
    row: &'a Text,
}

impl<'a> KeyedCall<'a> {
    pub fn receipt_key(&self) -> RowKey {
        RowKey::new(
            spaces::RECEIPTS,
            spaces::receipt_id(self.key, self.actor_id, self.operation),
        )
    }

    pub fn look_up(&self, rows: &'a RowTable, tool: &Tool) -> Result<KeyUse> {
        let Some(FoundReceipt { operation_id, row }) = self.find_receipt(rows, tool) else {
            return Ok(KeyUse::First);
        };
        let receipt: Receipt<'_> = stored_json::parse(row)?;
        let conflict = if operation_id != self.operation.operation_id {
            format!("This idempotency key was already used for `{operation_id}`.")
        } else if receipt.arguments != json::sha256(self.arguments) {
            "This idempotency key was already used with other arguments.".to_owned()
        } else {
            return Ok(KeyUse::Replay {
                seq: receipt.seq,
                outcome: stored_json::parse(receipt.outcome.get())?,
            });
        };
        Ok(KeyUse::Conflict(errors::invalid(
            Code::IdempotencyConflict,
            &conflict,
        )))
    }

    fn find_receipt(&self, rows: &'a RowTable, tool: &Tool) -> Option<FoundReceipt<'a>> {
        let receipts = rows.space(spaces::RECEIPTS);
        if let Some(row) =
            receipts.get(&spaces::receipt_id(self.key, self.actor_id, self.operation))
        {
            return Some(FoundReceipt {
                operation_id: &self.operation.operation_id,
                row,
            });
        }
        if tool.manifest.idempotency.unwrap_or_default().scope != KeyScope::Tool {
            return None;
        }
        let prefix = format!("{}/", self.key);
        let later = receipts.rows_after(Some(&prefix), Direction::Forward);
        later
            .take_while(|row| row.id.starts_with(&prefix))
            .find_map(|row| {
                let name = spaces::split_receipt_id(row.id)?;
                let is_same_key = name.key == self.key && name.package_id == tool.id();
                is_same_key.then_some(FoundReceipt {
                    operation_id: name.operation_id,
                    row: row.value,
                })
            })
    }
}
