//! What the next entry will change. It works on a copy of the rows, so giving it up costs nothing.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::{
    counters::Counters,
    moment::Moment,
    rows::{RowTable, Version},
    spaces::{RowKey, Text},
};

#[derive(Clone)]
pub struct Edits {
    /// With the edits made, so that a call sees its own writes, in queries too.
    pub rows: RowTable,
    pub counters: Counters,
    pub touched: BTreeSet<RowKey>,
    /// That of the entry which will record them. No other may be recorded first.
    pub seq: u64,
}

impl Edits {
    pub fn new(moment: &Moment, seq: u64) -> Self {
        Self {
            rows: moment.rows.clone(),
            counters: moment.counters,
            touched: BTreeSet::new(),
            seq,
        }
    }

    /// `None` deletes the row.
    pub fn set(&mut self, key: RowKey, value: Option<Text>) {
        self.rows.set(
            &key,
            Some(Version {
                value,
                seq: self.seq,
            }),
            None,
        );
        self.touched.insert(key);
    }

    /// `text` is the canonical JSON of `value`.
    pub fn put(&mut self, key: RowKey, value: &Value, text: Text) {
        self.rows.set(
            &key,
            Some(Version {
                value: Some(text),
                seq: self.seq,
            }),
            Some(value),
        );
        self.touched.insert(key);
    }
}
