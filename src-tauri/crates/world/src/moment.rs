//! A world at one point of its journal, and the way from one such point to another.

use std::{collections::BTreeMap, sync::Arc};

use firedrill_model::{FaultRef, Result};

use crate::{
    counters::Counters,
    journal::{Line, StoredChange},
    rows::{RowTable, Version},
    setup::Setup,
    spaces::{self, RowKey},
};

/// A copy costs nothing.
#[derive(Clone)]
pub struct Moment {
    pub setup: Arc<Setup>,
    pub rows: RowTable,
    pub counters: Counters,
}

impl Moment {
    pub fn at_start(setup: Arc<Setup>) -> Self {
        Self {
            rows: setup.rows().clone(),
            counters: setup.counters(),
            setup,
        }
    }

    /// Sorted.
    pub fn active_faults(&self) -> Vec<FaultRef> {
        let rows = self.rows.space(spaces::FAULTS).rows();
        let mut faults: Vec<FaultRef> = rows.filter_map(|row| spaces::fault_of(row.id)).collect();
        faults.retain(|fault| self.setup.declares(fault));
        faults.sort();
        faults
    }
}

/// A moment with the line that ends at it.
#[derive(Clone)]
pub struct Point {
    pub line: Line,
    pub moment: Moment,
}

/// The world at the end of `line`. It starts from the nearest of `known` on the same line, before
/// or after, or else from the baseline.
pub fn travel(line: &Line, known: &[&Point]) -> Result<Moment> {
    let origin = line.segment.origin();
    let setup = match known
        .iter()
        .find(|point| point.moment.setup.origin.is_same(origin))
    {
        Some(point) => point.moment.setup.clone(),
        None => line.segment.setup()?,
    };
    let distance = |point: &Point| point.line.last_seq.abs_diff(line.last_seq);
    let nearest = known
        .iter()
        .filter(|point| is_direct_way(&point.line, line) || is_direct_way(line, &point.line))
        .filter(|point| distance(point) <= line.last_seq - line.floor())
        .min_by_key(|point| distance(point));

    let rows = match nearest {
        Some(point) if distance(point) == 0 => return Ok(point.moment.clone()),
        Some(later) if later.line.last_seq > line.last_seq => undo(later, line.last_seq)?,
        Some(earlier) => redo(&earlier.moment.rows, line, earlier.line.last_seq + 1)?,
        None => redo(setup.rows(), line, line.floor())?,
    };
    Ok(Moment {
        rows,
        counters: line.counters()?.unwrap_or(setup.counters()),
        setup,
    })
}

/// Whether `later` goes on from `earlier` on one baseline all the way. An overlay means nothing on
/// another baseline.
fn is_direct_way(earlier: &Line, later: &Line) -> bool {
    let mut between = later
        .ancestry()
        .take_while(|part| !Arc::ptr_eq(&part.segment, &earlier.segment));
    later.goes_through(earlier)
        && between.all(|part| part.segment.origin().is_same(earlier.segment.origin()))
}

fn redo(start: &RowTable, line: &Line, first_seq: u64) -> Result<RowTable> {
    let mut last_versions = BTreeMap::new();
    each_change(line, first_seq, |seq, change| {
        let value = change.after.map(|value| value.get().into());
        last_versions.insert(change.key(), Some(Version { value, seq }));
    })?;
    Ok(with_versions(start, last_versions))
}

fn undo(later: &Point, to_seq: u64) -> Result<RowTable> {
    let mut first_versions = BTreeMap::new();
    each_change(&later.line, to_seq + 1, |_, change| {
        first_versions.entry(change.key()).or_insert_with(|| {
            let value = change.before.map(|value| value.get().into());
            Some(Version {
                value,
                seq: change.previous_seq?,
            })
        });
    })?;
    Ok(with_versions(&later.moment.rows, first_versions))
}

/// Each row is set once, so its index entries are worked out once.
fn with_versions(start: &RowTable, versions: BTreeMap<RowKey, Option<Version>>) -> RowTable {
    let mut rows = start.clone();
    for (key, version) in versions {
        rows.set(&key, version, None);
    }
    rows
}

/// Gives `visit` each change from the entry `first_seq` on, in order, with its entry's seq.
fn each_change(
    line: &Line,
    first_seq: u64,
    mut visit: impl FnMut(u64, &StoredChange<'_>),
) -> Result<()> {
    let sql = "
        SELECT id & 0xFFFFFFFF, changes FROM entries
        WHERE id BETWEEN ? AND ? AND changes IS NOT NULL
        ORDER BY id";
    for span in line.spans(first_seq, line.last_seq) {
        let read = |row: &rusqlite::Row<'_>| Ok((row.get(0)?, row.get::<_, String>(1)?));
        span.scan(sql, &[], read, |entries| {
            for (seq, changes) in entries {
                for change in StoredChange::parse_all(&changes)? {
                    visit(seq, &change);
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}
