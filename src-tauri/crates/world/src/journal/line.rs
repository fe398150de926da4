//! A place in the journal's tree, and the entries that lead to it.

use std::sync::Arc;

use firedrill_model::{Error, Result};
use rusqlite::{Connection, Row, ToSql};

use super::{
    kept_file::KeptFile,
    scratch::ScratchEntries,
    sql::{Sql, entry_id},
    stored_entry::{self, StoredEntry},
};
use crate::{counters::Counters, origin::Origin, setup::Setup};

/// A scan reads this many entries at a time, and holds no lock between.
const ENTRIES_A_STEP: u64 = 2048;

/// The entries of one branch, which go on from where `parent` ends.
pub struct Segment {
    pub parent: Option<Line>,
    /// Its own entries follow this one.
    pub start_seq: u64,
    /// The `start_seq` of its first ancestor: the moment before anything happened.
    pub floor: u64,
    pub storage: Storage,
}

pub enum Storage {
    Kept {
        file: Arc<KeptFile>,
        id: u32,
        origin: Origin,
    },
    /// Nothing on disk can give the setup again, so it is held.
    Scratch {
        entries: ScratchEntries,
        setup: Arc<Setup>,
    },
}

impl Storage {
    pub fn scratch(setup: Arc<Setup>) -> Self {
        Self::Scratch {
            entries: ScratchEntries::new(),
            setup,
        }
    }
}

impl Segment {
    /// A later segment of a world has a higher one.
    pub fn id(&self) -> u32 {
        match &self.storage {
            Storage::Kept { id, .. } => *id,
            Storage::Scratch { entries, .. } => entries.id,
        }
    }

    pub fn origin(&self) -> &Origin {
        match &self.storage {
            Storage::Kept { origin, .. } => origin,
            Storage::Scratch { setup, .. } => &setup.origin,
        }
    }

    /// It may have to load an earlier build.
    pub fn setup(&self) -> Result<Arc<Setup>> {
        match &self.storage {
            Storage::Kept { file, origin, .. } => {
                Setup::new((file.load_build)(&origin.build_hash)?, origin.clone())
            }
            Storage::Scratch { setup, .. } => Ok(setup.clone()),
        }
    }

    pub fn read<T>(&self, read: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        match &self.storage {
            Storage::Kept { file, .. } => file.read(read),
            Storage::Scratch { entries, .. } => entries.read(read),
        }
    }
}

impl Drop for Segment {
    /// In a loop, since a fork of a fork of a fork may go deeper than the stack.
    fn drop(&mut self) {
        let mut parent = self.parent.take();
        while let Some(mut segment) = parent.and_then(|line| Arc::into_inner(line.segment)) {
            parent = segment.parent.take();
        }
    }
}

/// Everything up to the entry `last_seq` of `segment`.
#[derive(Clone)]
pub struct Line {
    pub segment: Arc<Segment>,
    pub last_seq: u64,
}

/// Some of one segment's entries, from `first_seq` to `last_seq`.
pub struct Span<'a> {
    pub segment: &'a Segment,
    pub first_seq: u64,
    pub last_seq: u64,
}

impl Line {
    pub fn starting_at(start_seq: u64, storage: Storage) -> Self {
        let segment = Segment {
            parent: None,
            start_seq,
            floor: start_seq,
            storage,
        };
        Self {
            segment: Arc::new(segment),
            last_seq: start_seq,
        }
    }

    /// The same entries, to be continued in a new segment.
    pub fn continued_in(&self, storage: Storage) -> Self {
        let parent = Some(self.up_to(self.last_seq));
        let segment = Segment {
            parent,
            start_seq: self.last_seq,
            floor: self.floor(),
            storage,
        };
        Self {
            segment: Arc::new(segment),
            last_seq: self.last_seq,
        }
    }

    pub fn floor(&self) -> u64 {
        self.segment.floor
    }

    /// 0 is any line's start. Another number from before a reset must not quietly mean the baseline.
    pub fn check_not_before_start(&self, seq: u64) -> Result<()> {
        if seq == 0 || seq >= self.floor() {
            return Ok(());
        }
        Err(Error::not_found(format!(
            "The entry {seq} is not on this branch, which began with a later reset. Switch to the \
             branch that has it, or give 0 for the start."
        )))
    }

    /// This line, and then the part of each earlier segment that it shares.
    pub fn ancestry(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |line| line.segment.parent.as_ref())
    }

    /// Cut after the entry `seq`, or as near as it goes. It ends in the segment that holds that
    /// entry.
    pub fn up_to(&self, seq: u64) -> Self {
        let last_seq = seq.clamp(self.floor(), self.last_seq);
        let holds_it =
            |line: &&Self| last_seq > line.segment.start_seq || line.segment.parent.is_none();
        let segment = self
            .ancestry()
            .find(holds_it)
            .unwrap_or(self)
            .segment
            .clone();
        Self { segment, last_seq }
    }

    /// Whether `earlier` is this line, or its beginning.
    pub fn goes_through(&self, earlier: &Self) -> bool {
        self.ancestry().any(|line| {
            Arc::ptr_eq(&line.segment, &earlier.segment) && line.last_seq >= earlier.last_seq
        })
    }

    /// Oldest first. Only a migrated world has an entry at its floor.
    pub fn spans(&self, first_seq: u64, last_seq: u64) -> Vec<Span<'_>> {
        let mut spans = Vec::new();
        for line in self
            .ancestry()
            .take_while(|line| line.last_seq >= first_seq)
        {
            let segment = &*line.segment;
            let own_first_seq = segment.start_seq + u64::from(segment.parent.is_some());
            let span = Span {
                segment,
                first_seq: first_seq.max(own_first_seq),
                last_seq: last_seq.min(line.last_seq),
            };
            if span.first_seq <= span.last_seq {
                spans.push(span);
            }
        }
        spans.reverse();
        spans
    }

    /// Reads `columns` of the entry `seq`, if the line has it.
    pub fn select<T>(
        &self,
        seq: u64,
        columns: &str,
        read: impl FnOnce(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        if seq <= self.floor() || seq > self.last_seq {
            return Ok(None);
        }
        let segment = self.up_to(seq).segment;
        let sql = format!("SELECT {columns} FROM entries WHERE id = ?");
        segment.read(|connection| connection.one(&sql, [entry_id(segment.id(), seq)], read))
    }

    /// A short-lived world is judged from memory, and so may never reach SQLite.
    pub fn stored_entry(&self, seq: u64) -> Result<Option<StoredEntry>> {
        if seq > self.floor()
            && seq <= self.last_seq
            && let Storage::Scratch { entries, .. } = &self.up_to(seq).segment.storage
            && let Some(entry) = entries.gathered(seq)
        {
            return Ok(Some(entry));
        }
        self.select(seq, stored_entry::COLUMNS, StoredEntry::read)
    }

    /// Reads `columns` of the last entry, if there is one.
    pub fn select_last<T>(
        &self,
        columns: &str,
        read: impl Fn(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        let sql = format!(
            "SELECT {columns} FROM entries WHERE id BETWEEN ? AND ? ORDER BY id DESC LIMIT 1"
        );
        for line in self.ancestry() {
            let id = line.segment.id();
            let ids = [entry_id(id, 0), entry_id(id, line.last_seq)];
            if let Some(found) = line
                .segment
                .read(|connection| connection.one(&sql, ids, &read))?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// As of the last entry, if there is one.
    pub fn counters(&self) -> Result<Option<Counters>> {
        self.select_last("now_us, random, calls, serial", |row| {
            stored_entry::read_counters(row, 0)
        })
    }
}

impl Span<'_> {
    /// Runs `sql` over the span, a step at a time. Its parameters are the step's first id, its last
    /// id, and then `more`.
    pub fn scan<T>(
        &self,
        sql: &str,
        more: &[&dyn ToSql],
        read: impl Fn(&Row<'_>) -> rusqlite::Result<T>,
        mut take: impl FnMut(Vec<T>) -> Result<()>,
    ) -> Result<()> {
        for first_seq in (self.first_seq..=self.last_seq).step_by(ENTRIES_A_STEP as usize) {
            let first_id = entry_id(self.segment.id(), first_seq);
            let last_id = entry_id(
                self.segment.id(),
                self.last_seq.min(first_seq + ENTRIES_A_STEP - 1),
            );
            let params = [&[&first_id as &dyn ToSql, &last_id], more].concat();
            take(
                self.segment
                    .read(|connection| connection.all(sql, &params[..], &read))?,
            )?;
        }
        Ok(())
    }

    pub fn each_batch(&self, take: impl FnMut(Vec<StoredEntry>) -> Result<()>) -> Result<()> {
        let sql = format!(
            "SELECT {} FROM entries WHERE id BETWEEN ? AND ? ORDER BY id",
            stored_entry::COLUMNS
        );
        self.scan(&sql, &[], StoredEntry::read, take)
    }
}
