//! A persistent sorted set that counts a range without visiting all of it.

use std::ops::Range;

use imbl::{OrdMap, OrdSet};

/// A run that reaches this many items is cut in two.
const LONGEST_RUN: usize = 256;

/// The items are divided into runs, each of which knows its length.
#[derive(Clone)]
pub struct CountedSet<T> {
    items: OrdSet<T>,
    /// By where it starts, the length of each run but the first.
    runs: OrdMap<T, usize>,
    first_run: usize,
}

impl<T> Default for CountedSet<T> {
    fn default() -> Self {
        Self {
            items: OrdSet::new(),
            runs: OrdMap::new(),
            first_run: 0,
        }
    }
}

impl<T: Ord + Clone> CountedSet<T> {
    pub fn contains(&self, item: &T) -> bool {
        self.items.contains(item)
    }

    pub fn range(&self, range: Range<T>) -> impl DoubleEndedIterator<Item = &T> {
        self.items.range(range)
    }

    pub fn insert(&mut self, item: T) {
        let start = self.start_of_run(&item);
        if self.items.insert(item).is_some() {
            return;
        }
        let length = self.length_of_run(start.as_ref());
        *length += 1;
        if *length < LONGEST_RUN {
            return;
        }
        *length = LONGEST_RUN / 2;
        let middle = match start {
            Some(start) => self.items.range(start..).nth(LONGEST_RUN / 2),
            None => self.items.iter().nth(LONGEST_RUN / 2),
        };
        if let Some(middle) = middle {
            self.runs.insert(middle.clone(), LONGEST_RUN / 2);
        }
    }

    pub fn remove(&mut self, item: &T) {
        if self.items.remove(item).is_none() {
            return;
        }
        let start = self.start_of_run(item);
        let length = self.length_of_run(start.as_ref());
        *length -= 1;
        if *length == 0
            && let Some(start) = start
        {
            self.runs.remove(&start);
        }
    }

    /// Only the items of the two runs at its ends are visited.
    pub fn count(&self, range: Range<T>) -> usize {
        let mut runs = self.runs.range(range.clone());
        let Some((first_start, _)) = self.runs.range(range.clone()).next() else {
            return self.items.range(range).count();
        };
        let last_start = runs.next_back().map_or(first_start, |(start, _)| start);
        let before = self.items.range(range.start..first_start.clone()).count();
        let after = self.items.range(last_start.clone()..range.end).count();
        before + runs.map(|(_, length)| length).sum::<usize>() + after
    }

    fn start_of_run(&self, item: &T) -> Option<T> {
        Some(self.runs.get_prev(item)?.0.clone())
    }

    fn length_of_run(&mut self, start: Option<&T>) -> &mut usize {
        match start.and_then(|start| self.runs.get_mut(start)) {
            Some(length) => length,
            None => &mut self.first_run,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use firedrill_behavior::split_mix;

    use super::*;

    #[test]
    fn it_counts_as_a_plain_set_does() {
        let mut counted = CountedSet::default();
        let mut plain = BTreeSet::new();
        let mut random = 1;
        let mut draw = || split_mix(&mut random) % 3000;
        for step in 0..12_000 {
            // It fills, and is then emptied from its start.
            if step < 9000 && step % 4 != 0 {
                let item = draw();
                counted.insert(item);
                plain.insert(item);
            } else {
                let item = if step < 9000 { draw() } else { step - 9000 };
                counted.remove(&item);
                plain.remove(&item);
            }
            if step % 20 == 0 {
                let from = draw();
                let range = from..from + draw();
                assert_eq!(counted.count(range.clone()), plain.range(range).count());
            }
        }
        assert!(counted.runs.is_empty());
    }
}
