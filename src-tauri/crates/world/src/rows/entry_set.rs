//! A persistent sorted set of index entries.
//!
//! A write copies a path through a persistent map, and counts a reference for each key on the way.
//! So the entries are packed into runs: the map is shallower, a run is copied as plain bytes, and a
//! range is counted by its runs.

use std::{cmp::Ordering, ops::Range, sync::Arc};

use imbl::OrdMap;

use super::baseline::IndexEntry;
use crate::spaces::Text;

/// A run that reaches this many entries is cut in two.
const LONGEST_RUN: usize = 64;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct OwnedEntry {
    pub key: Arc<[u8]>,
    pub row_id: Text,
}

impl OwnedEntry {
    pub fn new(key: &[u8], row_id: &str) -> Self {
        Self {
            key: key.into(),
            row_id: row_id.into(),
        }
    }

    pub fn borrowed(&self) -> IndexEntry<'_> {
        IndexEntry {
            key: &self.key,
            row_id: &self.row_id,
        }
    }
}

#[derive(Clone, Default)]
pub struct EntrySet {
    /// A run has the entries from its map key up to the next run's. None is empty.
    runs: OrdMap<Arc<OwnedEntry>, Arc<Run>>,
}

/// Entries in order, with their keys end to end and their row ids end to end.
#[derive(Clone, Default)]
struct Run {
    keys: Vec<u8>,
    row_ids: String,
    ends: Vec<Offsets>,
}

#[derive(Clone, Copy, Default)]
struct Offsets {
    key: usize,
    row_id: usize,
}

/// The entries of one run that are in some range.
struct Slice<'a> {
    run: &'a Run,
    positions: Range<usize>,
}

impl EntrySet {
    pub fn contains(&self, entry: &OwnedEntry) -> bool {
        let run = self.runs.get_prev(entry);
        run.is_some_and(|(_, run)| run.find(entry.borrowed()).is_ok())
    }

    pub fn range<'a>(
        &'a self,
        range: Range<OwnedEntry>,
    ) -> impl DoubleEndedIterator<Item = IndexEntry<'a>> + use<'a> {
        self.slices(range)
            .flat_map(|Slice { run, positions }| positions.map(|position| run.entry(position)))
    }

    pub fn count(&self, range: Range<OwnedEntry>) -> usize {
        self.slices(range).map(|slice| slice.positions.len()).sum()
    }

    pub fn insert(&mut self, entry: &OwnedEntry) {
        let run = match self.runs.get_prev_mut(entry) {
            Some((_, run)) => run,
            // Nothing sorts before this, so later entries find a run.
            None => self
                .runs
                .entry(Arc::new(OwnedEntry::new(&[], "")))
                .or_default(),
        };
        let Err(position) = run.find(entry.borrowed()) else {
            return;
        };
        let run = Arc::make_mut(run);
        run.insert(position, entry.borrowed());
        if run.len() >= LONGEST_RUN {
            let second_half = run.part(LONGEST_RUN / 2..run.len());
            *run = run.part(0..LONGEST_RUN / 2);
            let IndexEntry { key, row_id } = second_half.entry(0);
            let start = Arc::new(OwnedEntry::new(key, row_id));
            self.runs.insert(start, Arc::new(second_half));
        }
    }

    pub fn remove(&mut self, entry: &OwnedEntry) {
        let Some((start, run)) = self.runs.get_prev_mut(entry) else {
            return;
        };
        let Ok(position) = run.find(entry.borrowed()) else {
            return;
        };
        if run.len() > 1 {
            Arc::make_mut(run).remove(position);
        } else {
            let start = start.clone();
            self.runs.remove(&start);
        }
    }

    fn slices<'a>(
        &'a self,
        range: Range<OwnedEntry>,
    ) -> impl DoubleEndedIterator<Item = Slice<'a>> + use<'a> {
        let first_start = match self.runs.get_prev(&range.start) {
            Some((start, _)) => OwnedEntry::clone(start),
            None => range.start.clone(),
        };
        let runs = self
            .runs
            .range::<_, OwnedEntry>(first_start..range.end.clone());
        runs.map(move |(_, run)| Slice {
            run,
            positions: run.count_before(range.start.borrowed())
                ..run.count_before(range.end.borrowed()),
        })
    }
}

impl Run {
    fn len(&self) -> usize {
        self.ends.len()
    }

    fn start_of(&self, position: usize) -> Offsets {
        match position {
            0 => Offsets::default(),
            _ => self.ends[position - 1],
        }
    }

    fn entry(&self, position: usize) -> IndexEntry<'_> {
        let start = self.start_of(position);
        let end = self.ends[position];
        IndexEntry {
            key: &self.keys[start.key..end.key],
            row_id: &self.row_ids[start.row_id..end.row_id],
        }
    }

    /// As `binary_search` does, it gives the entry's position or where it belongs.
    fn find(&self, entry: IndexEntry<'_>) -> Result<usize, usize> {
        let mut candidates = 0..self.len();
        while !candidates.is_empty() {
            let middle = candidates.start.midpoint(candidates.end);
            match self.entry(middle).cmp(&entry) {
                Ordering::Less => candidates.start = middle + 1,
                Ordering::Equal => return Ok(middle),
                Ordering::Greater => candidates.end = middle,
            }
        }
        Err(candidates.start)
    }

    /// Of a long range's runs, all but two lie wholly between its ends and need no search.
    fn count_before(&self, entry: IndexEntry<'_>) -> usize {
        if entry <= self.entry(0) {
            return 0;
        }
        if entry > self.entry(self.len() - 1) {
            return self.len();
        }
        match self.find(entry) {
            Ok(position) | Err(position) => position,
        }
    }

    fn insert(&mut self, position: usize, entry: IndexEntry<'_>) {
        let start = self.start_of(position);
        // Exactly, since a copy is full and would otherwise double.
        self.keys.reserve_exact(entry.key.len());
        self.row_ids.reserve_exact(entry.row_id.len());
        self.ends.reserve_exact(1);
        self.keys
            .splice(start.key..start.key, entry.key.iter().copied());
        self.row_ids.insert_str(start.row_id, entry.row_id);
        self.ends.insert(position, start);
        for end in &mut self.ends[position..] {
            end.key += entry.key.len();
            end.row_id += entry.row_id.len();
        }
    }

    fn remove(&mut self, position: usize) {
        let start = self.start_of(position);
        let end = self.ends.remove(position);
        self.keys.drain(start.key..end.key);
        self.row_ids.drain(start.row_id..end.row_id);
        for later in &mut self.ends[position..] {
            later.key -= end.key - start.key;
            later.row_id -= end.row_id - start.row_id;
        }
    }

    fn part(&self, positions: Range<usize>) -> Self {
        let start = self.start_of(positions.start);
        let end = self.start_of(positions.end);
        let from_start = |end: &Offsets| Offsets {
            key: end.key - start.key,
            row_id: end.row_id - start.row_id,
        };
        Self {
            keys: self.keys[start.key..end.key].to_vec(),
            row_ids: self.row_ids[start.row_id..end.row_id].to_owned(),
            ends: self.ends[positions].iter().map(from_start).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use firedrill_behavior::split_mix;

    use super::*;

    /// Keys and ids differ in length, and several entries share a key.
    fn entry(number: u64) -> OwnedEntry {
        let key = (number / 7).to_string();
        OwnedEntry::new(key.as_bytes(), &"é".repeat(number as usize % 7))
    }

    #[test]
    fn it_agrees_with_a_plain_set_and_leaves_its_copies_alone() {
        let mut set = EntrySet::default();
        let mut plain = BTreeSet::new();
        let mut copy = (set.clone(), plain.clone());
        let mut random = 1;
        let mut draw = || entry(split_mix(&mut random) % 3000);
        for step in 0..12_000 {
            // It fills, and is then emptied.
            if step < 9000 && step % 4 != 0 {
                let item = draw();
                set.insert(&item);
                plain.insert(item);
            } else {
                let item = if step < 9000 {
                    draw()
                } else {
                    entry(step - 9000)
                };
                set.remove(&item);
                plain.remove(&item);
            }
            if step % 40 != 0 {
                continue;
            }
            let (earlier, expected) = std::mem::replace(&mut copy, (set.clone(), plain.clone()));
            let mut ends = [draw(), draw()];
            ends.sort();
            let [from, to] = ends;
            assert_eq!(earlier.contains(&from), expected.contains(&from));
            let range = from..to;
            let wanted = expected.range(range.clone()).map(OwnedEntry::borrowed);
            assert_eq!(earlier.count(range.clone()), wanted.clone().count());
            assert!(earlier.range(range.clone()).eq(wanted.clone()));
            assert!(earlier.range(range).rev().eq(wanted.rev()));
        }
        assert!(set.runs.is_empty());
    }
}
