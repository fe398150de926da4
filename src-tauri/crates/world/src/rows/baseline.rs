//! The rows that worlds start with, and their index entries. They never change, so they are sorted
//! lists, and all worlds of one build and scenario share them.

use std::collections::{BTreeMap, HashMap};

use firedrill_model::Build;
use serde_json::Value;

use super::keys::Indexing;
use crate::spaces::{self, Text};

pub struct BaselineRow {
    pub id: Text,
    pub value: Text,
}

/// Positions in a space's `keys` and `rows`. At 8 bytes, an entry for every word is affordable.
#[derive(Clone, Copy)]
struct PackedEntry {
    key: u32,
    row: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct IndexEntry<'a> {
    pub key: &'a [u8],
    pub row_id: &'a str,
}

#[derive(Default)]
pub struct BaselineSpace {
    /// By id.
    pub rows: Vec<BaselineRow>,
    pub indexing: Indexing,
    keys: Vec<Box<[u8]>>,
    /// Of all the space's indexes, by key and then by row id.
    entries: Vec<PackedEntry>,
}

pub struct Baseline {
    /// Every declared namespace is here, also an empty one.
    pub spaces: BTreeMap<Text, BaselineSpace>,
}

/// Collects a baseline's rows, layer by layer.
#[derive(Default)]
pub struct BaselineBuilder<'a> {
    spaces: BTreeMap<String, BTreeMap<&'a str, Text>>,
}

impl<'a> BaselineBuilder<'a> {
    /// `None` takes away what an earlier layer gave.
    pub fn set(&mut self, space: String, row_id: &'a str, value: Option<Text>) {
        let rows = self.spaces.entry(space).or_default();
        match value {
            Some(value) => rows.insert(row_id, value),
            None => rows.remove(row_id),
        };
    }

    pub fn finish(self, build: &Build) -> Baseline {
        let mut spaces: BTreeMap<Text, BaselineSpace> = BTreeMap::new();
        for (name, rows) in self.spaces {
            let rows = rows.into_iter().map(|(id, value)| BaselineRow {
                id: id.into(),
                value,
            });
            spaces.entry(name.into()).or_default().rows = rows.collect();
        }
        for tool in &build.tools {
            for namespace in &tool.manifest.state {
                let name = spaces::of(tool.id(), &namespace.namespace);
                let space = spaces.entry(name.into()).or_default();
                space.indexing = Indexing::of(namespace);
                space.build_indexes();
            }
        }
        Baseline { spaces }
    }
}

impl BaselineSpace {
    fn build_indexes(&mut self) {
        if self.indexing.is_empty() {
            return;
        }
        let mut rows_by_key: HashMap<Box<[u8]>, Vec<u32>> = HashMap::new();
        for (row, position) in self.rows.iter().zip(0..) {
            let value: Value = serde_json::from_str(&row.value).unwrap_or_default();
            let mut add = |key: &[u8]| match rows_by_key.get_mut(key) {
                Some(rows) if rows.last() == Some(&position) => {}
                Some(rows) => rows.push(position),
                None => {
                    rows_by_key.insert(key.into(), vec![position]);
                }
            };
            self.indexing.each_field_key(&row.id, &value, &mut add);
            self.indexing.each_word_key(&row.id, &value, &mut add);
        }

        let mut groups = Vec::from_iter(rows_by_key);
        groups.sort_unstable();
        self.keys.reserve_exact(groups.len());
        self.entries
            .reserve_exact(groups.iter().map(|(_, rows)| rows.len()).sum());
        for ((bytes, rows), key) in groups.into_iter().zip(0..) {
            self.keys.push(bytes);
            self.entries
                .extend(rows.into_iter().map(|row| PackedEntry { key, row }));
        }
    }

    pub fn position(&self, row_id: &str) -> Option<usize> {
        self.rows.binary_search_by(|row| (*row.id).cmp(row_id)).ok()
    }

    pub fn get(&self, row_id: &str) -> Option<&Text> {
        Some(&self.rows[self.position(row_id)?].value)
    }

    pub fn rows_before(&self, row_id: &str) -> usize {
        self.rows.partition_point(|row| *row.id < *row_id)
    }

    pub fn entry(&self, position: usize) -> IndexEntry<'_> {
        self.unpack(self.entries[position])
    }

    pub fn entries_before(&self, bound: IndexEntry<'_>) -> usize {
        self.entries
            .partition_point(|entry| self.unpack(*entry) < bound)
    }

    pub fn entry_position(&self, wanted: IndexEntry<'_>) -> Option<usize> {
        self.entries
            .binary_search_by(|entry| self.unpack(*entry).cmp(&wanted))
            .ok()
    }

    fn unpack(&self, entry: PackedEntry) -> IndexEntry<'_> {
        IndexEntry {
            key: &self.keys[entry.key as usize],
            row_id: &self.rows[entry.row as usize].id,
        }
    }
}
