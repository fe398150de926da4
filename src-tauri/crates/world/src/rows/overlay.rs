//! What one world has changed in one space. Its maps are persistent, so a copy costs nothing.

use imbl::{OrdMap, OrdSet};
use serde_json::Value;

use super::{
    baseline::{BaselineSpace, IndexEntry},
    entry_set::{EntrySet, OwnedEntry},
    keys::{Indexing, Key},
};
use crate::spaces::Text;

/// A row as an entry left it.
#[derive(Clone)]
pub struct Version {
    /// `None` if it was deleted.
    pub value: Option<Text>,
    /// That entry. It names the one before, so a row's history needs no index.
    pub seq: u64,
}

#[derive(Clone)]
pub struct Written {
    pub value: Text,
    pub seq: u64,
}

#[derive(Clone, Default)]
pub struct Overlay {
    pub written: OrdMap<Text, Written>,
    /// With the entry that deleted each. They are apart from `written`, so no scan steps over them.
    pub deleted: OrdMap<Text, u64>,
    /// How many of the baseline's first rows are deleted. A seeded queue is emptied from its start.
    pub deleted_from_start: usize,
    pub added_entries: EntrySet,
    /// Positions among the baseline's entries.
    pub removed_entries: OrdSet<usize>,
}

impl Overlay {
    pub fn version(&self, row_id: &str) -> Option<Version> {
        if let Some(Written { value, seq }) = self.written.get(row_id) {
            return Some(Version {
                value: Some(value.clone()),
                seq: *seq,
            });
        }
        Some(Version {
            value: None,
            seq: *self.deleted.get(row_id)?,
        })
    }

    pub fn get<'a>(&'a self, baseline: &'a BaselineSpace, row_id: &str) -> Option<&'a Text> {
        match self.written.get(row_id) {
            Some(written) => Some(&written.value),
            None if self.deleted.contains_key(row_id) => None,
            None => baseline.get(row_id),
        }
    }

    /// With no `version`, the row is the baseline's again. `parsed` is the new value, if at hand.
    pub fn set(
        &mut self,
        baseline: &BaselineSpace,
        row_id: &Text,
        version: Option<Version>,
        parsed: Option<&Value>,
    ) {
        if !baseline.indexing.is_empty() {
            let before = self.get(baseline, row_id).map(parse);
            let after = match &version {
                _ if parsed.is_some() => None,
                Some(version) => version.value.as_ref().map(parse),
                None => baseline.get(row_id).map(parse),
            };
            self.update_indexes(baseline, row_id, before.as_ref(), parsed.or(after.as_ref()));
        }

        if self.deleted.contains_key(row_id) {
            self.deleted.remove(row_id);
            self.deleted_from_start = self.deleted_from_start.min(baseline.rows_before(row_id));
        }
        match version {
            Some(Version {
                value: Some(value),
                seq,
            }) => {
                self.written.insert(row_id.clone(), Written { value, seq });
            }
            Some(Version { value: None, seq }) => {
                self.written.remove(row_id);
                self.deleted.insert(row_id.clone(), seq);
                while let Some(row) = baseline.rows.get(self.deleted_from_start)
                    && self.deleted.contains_key(&row.id)
                {
                    self.deleted_from_start += 1;
                }
            }
            None => {
                self.written.remove(row_id);
            }
        }
    }

    fn update_indexes(
        &mut self,
        baseline: &BaselineSpace,
        row_id: &Text,
        before: Option<&Value>,
        after: Option<&Value>,
    ) {
        let indexing = &baseline.indexing;
        let searched = |row| indexing.searched_values(row_id, row);
        let with_words = before.map(searched) != after.map(searched);
        let old_keys = sorted_keys(indexing, row_id, before, with_words);
        let new_keys = sorted_keys(indexing, row_id, after, with_words);

        let is_in_baseline = baseline.position(row_id).is_some();
        let position_of = |key: &[u8]| {
            let entry = IndexEntry { key, row_id };
            is_in_baseline
                .then(|| baseline.entry_position(entry))
                .flatten()
        };
        let owned = |key: &[u8]| OwnedEntry {
            key: key.into(),
            row_id: row_id.clone(),
        };
        for key in old_keys
            .iter()
            .filter(|key| new_keys.binary_search(key).is_err())
        {
            if let Some(position) = position_of(key) {
                self.removed_entries.insert(position);
            } else {
                self.added_entries.remove(&owned(key));
            }
        }
        for key in new_keys
            .iter()
            .filter(|key| old_keys.binary_search(key).is_err())
        {
            if let Some(position) = position_of(key) {
                self.removed_entries.remove(&position);
            } else {
                self.added_entries.insert(&owned(key));
            }
        }
    }
}

fn parse(row: &Text) -> Value {
    serde_json::from_str(row).unwrap_or_default()
}

fn sorted_keys(
    indexing: &Indexing,
    row_id: &str,
    row: Option<&Value>,
    with_words: bool,
) -> Vec<Key> {
    let mut keys = Vec::new();
    if let Some(row) = row {
        let mut add = |key: &[u8]| keys.push(key.to_vec());
        indexing.each_field_key(row_id, row, &mut add);
        if with_words {
            indexing.each_word_key(row_id, row, &mut add);
        }
    }
    keys.sort_unstable();
    keys.dedup();
    keys
}
