//! An entry's changes, which are stored as one JSON list: `[[space, id, previous, before, after]]`.

use std::borrow::Cow;

use firedrill_model::{Result, json};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{spaces::RowKey, stored_json};

#[derive(Deserialize)]
pub struct StoredChange<'a> {
    #[serde(borrow)]
    pub space: Cow<'a, str>,
    #[serde(borrow)]
    pub row_id: Cow<'a, str>,
    /// The entry that changed the row before this one did. `None` if it was the baseline's.
    pub previous_seq: Option<u64>,
    #[serde(borrow)]
    pub before: Option<&'a RawValue>,
    #[serde(borrow)]
    pub after: Option<&'a RawValue>,
}

impl<'a> StoredChange<'a> {
    pub fn parse_all(changes: &'a str) -> Result<Vec<Self>> {
        stored_json::parse(changes)
    }

    pub fn key(&self) -> RowKey {
        RowKey::new(&*self.space, &*self.row_id)
    }
}

/// Rows are JSON already, so they are copied in as they are.
#[derive(Default)]
pub struct ChangesWriter {
    text: String,
}

impl ChangesWriter {
    pub fn push(
        &mut self,
        key: &RowKey,
        previous_seq: Option<u64>,
        before: Option<&str>,
        after: Option<&str>,
    ) {
        let before = before.unwrap_or("null");
        let after = after.unwrap_or("null");
        self.text.reserve(before.len() + after.len() + 128);
        self.text.push(if self.text.is_empty() { '[' } else { ',' });
        self.text.push('[');
        json::push_string(&mut self.text, &key.space);
        self.text.push(',');
        json::push_string(&mut self.text, &key.row_id);
        let previous_seq = json::text(&previous_seq);
        self.text
            .extend([",", &previous_seq, ",", before, ",", after, "]"]);
    }

    /// `None` if nothing changed.
    pub fn finish(self) -> Option<String> {
        (!self.text.is_empty()).then(|| self.text + "]")
    }
}
