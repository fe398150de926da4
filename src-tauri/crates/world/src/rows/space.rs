//! Reads one space as a world sees it: the baseline with the overlay on top.

use std::ops::Bound;

use itertools::{Either, Itertools};

use super::{
    baseline::{BaselineSpace, IndexEntry},
    entry_set::OwnedEntry,
    keys::Indexing,
    overlay::Overlay,
};
use crate::spaces::Text;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Forward,
    Backward,
}

impl Direction {
    pub fn apply<I: DoubleEndedIterator>(self, items: I) -> impl Iterator<Item = I::Item> {
        match self {
            Self::Forward => Either::Left(items),
            Self::Backward => Either::Right(items.rev()),
        }
    }

    pub fn comes_first<T: Ord + ?Sized>(self, one: &T, other: &T) -> bool {
        match self {
            Self::Forward => one < other,
            Self::Backward => one > other,
        }
    }
}

#[derive(Clone, Copy)]
pub struct RowRef<'a> {
    pub id: &'a Text,
    pub value: &'a Text,
}

/// The index entries from `from` up to, but without, `to`.
#[derive(Clone)]
pub struct EntryRange {
    pub from: OwnedEntry,
    pub to: OwnedEntry,
}

impl EntryRange {
    pub fn of_keys(from: &[u8], to: &[u8]) -> Self {
        Self {
            from: OwnedEntry::new(from, ""),
            to: OwnedEntry::new(to, ""),
        }
    }

    fn bounds(&self) -> std::ops::Range<OwnedEntry> {
        self.from.clone()..(&self.to).max(&self.from).clone()
    }
}

#[derive(Clone, Copy)]
pub struct Space<'a> {
    pub(super) baseline: &'a BaselineSpace,
    pub(super) overlay: &'a Overlay,
}

impl<'a> Space<'a> {
    pub fn indexing(self) -> &'a Indexing {
        &self.baseline.indexing
    }

    pub fn get(self, row_id: &str) -> Option<&'a Text> {
        self.overlay.get(self.baseline, row_id)
    }

    pub fn get_in_baseline(self, row_id: &str) -> Option<&'a Text> {
        self.baseline.get(row_id)
    }

    /// By id.
    pub fn rows(self) -> impl Iterator<Item = RowRef<'a>> {
        self.rows_after(None, Direction::Forward)
    }

    /// The rows that follow `row_id` in `direction`.
    pub fn rows_after(
        self,
        row_id: Option<&str>,
        direction: Direction,
    ) -> impl Iterator<Item = RowRef<'a>> + use<'a> {
        let Self { baseline, overlay } = self;
        let mut positions = overlay.deleted_from_start..baseline.rows.len();
        let mut bounds = (Bound::Unbounded, Bound::Unbounded);
        match (row_id, direction) {
            (None, _) => {}
            (Some(row_id), Direction::Forward) => {
                let up_to_it = baseline.rows.partition_point(|row| *row.id <= *row_id);
                positions.start = positions.start.max(up_to_it);
                bounds.0 = Bound::Excluded(Text::from(row_id));
            }
            (Some(row_id), Direction::Backward) => {
                positions.end = baseline.rows_before(row_id).max(positions.start);
                bounds.1 = Bound::Excluded(Text::from(row_id));
            }
        }

        let seeded = direction
            .apply(baseline.rows[positions].iter())
            .filter(|row| !overlay.deleted.contains_key(&row.id))
            .map(|row| RowRef {
                id: &row.id,
                value: &row.value,
            });
        let written = direction
            .apply(overlay.written.range::<_, Text>(bounds))
            .map(|(id, written)| RowRef {
                id,
                value: &written.value,
            });
        seeded
            .merge_join_by(written, move |seeded, written| match direction {
                Direction::Forward => seeded.id.cmp(written.id),
                Direction::Backward => written.id.cmp(seeded.id),
            })
            .map(|versions| versions.reduce(|_seeded, written| written))
    }

    /// The ids, in order, of the rows that this world has written or deleted.
    pub fn touched_ids(self) -> impl Iterator<Item = &'a Text> {
        self.overlay
            .written
            .keys()
            .merge(self.overlay.deleted.keys())
    }

    pub fn count_rows(self) -> usize {
        let is_seeded = |id: &&Text| self.baseline.position(id).is_some();
        let replaced = self.touched_ids().filter(is_seeded).count();
        self.baseline.rows.len() - replaced + self.overlay.written.len()
    }

    /// At least as many as there are.
    pub fn estimate_rows(self) -> usize {
        self.baseline.rows.len() + self.overlay.written.len()
    }

    pub fn entries(
        self,
        range: &EntryRange,
        direction: Direction,
    ) -> impl Iterator<Item = IndexEntry<'a>> + use<'a> {
        let Self { baseline, overlay } = self;
        let seeded = direction
            .apply(self.seeded_positions(range))
            .filter(|position| !overlay.removed_entries.contains(position))
            .map(|position| baseline.entry(position));
        let added = direction.apply(overlay.added_entries.range(range.bounds()));
        seeded.merge_by(added, move |seeded, added| {
            direction.comes_first(seeded, added)
        })
    }

    pub fn has_entry(self, entry: IndexEntry<'_>) -> bool {
        match self.baseline.entry_position(entry) {
            Some(position) => !self.overlay.removed_entries.contains(&position),
            None if !self.overlay.written.contains_key(entry.row_id) => false,
            None => self
                .overlay
                .added_entries
                .contains(&OwnedEntry::new(entry.key, entry.row_id)),
        }
    }

    pub fn count_entries(self, range: &EntryRange) -> usize {
        let seeded = self.seeded_positions(range);
        let removed = self.overlay.removed_entries.range(seeded.clone()).count();
        seeded.len() - removed + self.overlay.added_entries.count(range.bounds())
    }

    /// At least as many as there are.
    pub fn estimate_entries(self, range: &EntryRange) -> usize {
        self.seeded_positions(range).len() + self.overlay.added_entries.count(range.bounds())
    }

    fn seeded_positions(self, range: &EntryRange) -> std::ops::Range<usize> {
        let start = self.baseline.entries_before(range.from.borrowed());
        start..self.baseline.entries_before(range.to.borrowed()).max(start)
    }
}
