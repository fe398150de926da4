//! Hands out names, none of them twice.

use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub(crate) struct UniqueNames {
    taken: HashSet<String>,
    /// So that many copies of one name do not each try all the earlier ones.
    copies: HashMap<String, usize>,
}

impl UniqueNames {
    pub fn is_taken(&self, name: &str) -> bool {
        self.taken.contains(name)
    }

    /// `wanted`, or that with `separator` and a number.
    pub fn take(&mut self, wanted: &str, separator: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.clone()) {
            let copy = self.copies.entry(wanted.into()).or_insert(1);
            *copy += 1;
            name = format!("{wanted}{separator}{copy}");
        }
        name
    }
}
