//! Stores each message and setting once, however many requests repeat it.
//!
//! A writer numbers the distinct parts that it sees. A stored request holds those that were new,
//! and names all of its own by number.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use firedrill_model::{json, random_hex};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use ts_rs::TS;

/// A request's body, with its list of messages taken out.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ModelRequest {
    pub fields: BTreeMap<String, Arc<Value>>,
    pub messages: Vec<Arc<Value>>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StoredRequest {
    /// The messages and settings that no earlier request had.
    pub parts: Vec<Arc<Value>>,
    /// The numbers below are this writer's.
    pub writer: String,
    /// The number of the first of `parts`.
    pub first_part: usize,
    pub fields: BTreeMap<String, usize>,
    /// Runs of numbers, each its first and its length.
    pub messages: Vec<(usize, usize)>,
}

pub struct PartWriter {
    id: String,
    numbers: HashMap<[u8; 32], usize>,
    /// Of the world, when the first part was stored.
    pub(super) moves_made: u64,
}

impl Default for PartWriter {
    fn default() -> Self {
        Self {
            id: random_hex(4),
            numbers: HashMap::new(),
            moves_made: 0,
        }
    }
}

impl PartWriter {
    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty()
    }

    pub fn store(&mut self, request: ModelRequest) -> StoredRequest {
        let mut stored = StoredRequest {
            writer: self.id.clone(),
            first_part: self.numbers.len(),
            ..StoredRequest::default()
        };
        for (name, value) in request.fields {
            let number = self.number_of(value, &mut stored.parts);
            stored.fields.insert(name, number);
        }
        for message in request.messages {
            let number = self.number_of(message, &mut stored.parts);
            match stored.messages.last_mut() {
                Some((first, length)) if *first + *length == number => *length += 1,
                _ => stored.messages.push((number, 1)),
            }
        }
        stored
    }

    fn number_of(&mut self, part: Arc<Value>, new_parts: &mut Vec<Arc<Value>>) -> usize {
        let next = self.numbers.len();
        let hash = Sha256::digest(json::text(&part)).into();
        let number = *self.numbers.entry(hash).or_insert(next);
        if number == next {
            new_parts.push(part);
        }
        number
    }
}

/// By writer.
#[derive(Default)]
pub struct PartReader(HashMap<String, Vec<Arc<Value>>>);

impl PartReader {
    /// Requests must come in the order in which they were stored.
    pub fn add(&mut self, stored: &StoredRequest) {
        let parts = self.0.entry(stored.writer.clone()).or_default();
        if parts.len() == stored.first_part {
            parts.extend_from_slice(&stored.parts);
        }
    }

    /// `None` if a part is missing.
    pub fn whole(&self, stored: &StoredRequest) -> Option<ModelRequest> {
        let parts = self.0.get(&stored.writer)?;
        let mut request = ModelRequest::default();
        for (name, number) in &stored.fields {
            request
                .fields
                .insert(name.clone(), parts.get(*number)?.clone());
        }
        for (first, length) in &stored.messages {
            request
                .messages
                .extend_from_slice(parts.get(*first..)?.get(..*length)?);
        }
        Some(request)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn request(messages: impl Iterator<Item = u32>) -> ModelRequest {
        ModelRequest {
            fields: [("model".into(), json!("small").into())].into(),
            messages: messages
                .map(|number| json!({"content": number}).into())
                .collect(),
        }
    }

    #[test]
    fn a_conversation_that_grows_or_slides_is_stored_once() {
        let (mut writer, mut reader) = (PartWriter::default(), PartReader::default());
        let growing = (1..50).map(|end| request(0..end));
        let sliding = (50..100).map(|end| request([0].into_iter().chain(end - 10..end)));
        let mut stored_parts = 0;
        for sent in growing.chain(sliding) {
            let stored = writer.store(sent.clone());
            assert!(stored.messages.len() <= 2);
            stored_parts += stored.parts.len();
            reader.add(&stored);
            assert_eq!(reader.whole(&stored), Some(sent));
        }
        assert_eq!(stored_parts, 100);
    }

    #[test]
    fn a_request_whose_earlier_one_is_lost_is_not_made_up() {
        let mut writer = PartWriter::default();
        writer.store(request(0..1));
        let second = writer.store(request(0..9));
        let mut reader = PartReader::default();
        reader.add(&second);
        assert_eq!(reader.whole(&second), None);
    }
}
