//! All the text that an agent was given, in a form that tells quickly whether a row's is part of it.

use std::{
    collections::{HashMap, HashSet},
    hash::{BuildHasher, RandomState},
};

use firedrill_model::field_names::letters;

use crate::{
    carried_text::{each_text, readings},
    explore::observed::MadeCall,
};

/// A shorter text counts only where it is a whole value.
const STRETCH_BYTES: usize = 24;
const MAX_STRETCHES: usize = 4_000_000;

/// Both maps give the number of the first call that had it. Only letters and digits count, since a
/// route may wrap or escape a text.
#[derive(Default)]
pub(super) struct Answers {
    whole_values: HashMap<String, usize>,
    stretches: HashMap<u64, usize>,
    hasher: RandomState,
    /// The agent's own arguments.
    named: HashSet<String>,
}

impl Answers {
    pub fn of(calls: &[MadeCall<'_>]) -> Self {
        let mut answers = Self::default();
        for call in calls {
            each_text(call.arguments(), &mut |text| {
                _ = answers.named.insert(text.into())
            });
            for reading in readings(&call.answer()) {
                answers.add(&reading, call.number);
            }
        }
        answers
    }

    fn add(&mut self, text: &str, call: usize) {
        let text = letters(text);
        let room = MAX_STRETCHES.saturating_sub(self.stretches.len());
        for stretch in text.as_bytes().windows(STRETCH_BYTES).take(room) {
            self.stretches
                .entry(self.hasher.hash_one(stretch))
                .or_insert(call);
        }
        self.whole_values.entry(text).or_insert(call);
    }

    /// The call that gave the whole text. The start alone, as in a list's preview, is not enough.
    pub fn call_with(&self, text: &str) -> Option<usize> {
        let text = letters(text);
        if text.len() < STRETCH_BYTES {
            return self
                .whole_values
                .get(&text)
                .copied()
                .filter(|_| !text.is_empty());
        }
        let find = |stretch: &[u8]| self.stretches.get(&self.hasher.hash_one(stretch)).copied();
        let mut stretches = text
            .as_bytes()
            .rchunks_exact(STRETCH_BYTES)
            .chain([&text.as_bytes()[..STRETCH_BYTES]]);
        stretches.try_fold(0, |last, stretch| Some(last.max(find(stretch)?)))
    }

    pub fn was_named(&self, id: &str) -> bool {
        self.named.contains(id)
    }

    pub fn was_seen(&self, id: &str) -> bool {
        self.was_named(id) || self.whole_values.contains_key(&letters(id))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_was_read_only_if_all_of_it_was() {
        let body = "Hello, I was charged twice for order 1042. Could you look into it today?";
        let mut answers = Answers::default();
        answers.add(&body[..50], 1);
        answers.add("Charged twice", 1);
        assert_eq!(answers.call_with(body), None);
        assert_eq!(answers.call_with("charged twice"), Some(1));
        assert_eq!(answers.call_with("Hello"), None);
        answers.add(
            &format!("Subject: x\r\n\r\n{}", body.replace(". ", ".\r\n")),
            2,
        );
        assert_eq!(answers.call_with(body), Some(2));
        assert_eq!(answers.call_with(&body.replace("1042", "1043")), None);
    }
}
