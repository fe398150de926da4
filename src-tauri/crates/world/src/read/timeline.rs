//! The journal in equal spans of wall time.

use firedrill_model::{Error, Result};
use serde::Serialize;
use ts_rs::TS;

use super::view::View;
use crate::journal::{Sql, entry_id};

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TimelineBucket {
    pub start_ms: u64,
    pub end_ms: u64,
    /// Above `toSeq` when the bucket is empty.
    pub from_seq: u64,
    pub to_seq: u64,
    pub count: u64,
    pub errors: u64,
}

impl View<'_> {
    /// The buckets' edges are found by bisection, so the journal's length hardly matters.
    pub fn timeline(&self, count: u64) -> Result<Vec<TimelineBucket>> {
        if !(1..=1000).contains(&count) {
            return Err(Error::invalid("`buckets` is from 1 to 1,000."));
        }
        let mut buckets = Vec::new();
        let mut from_seq = self.line().floor() + 1;
        if from_seq > self.line().last_seq {
            return Ok(buckets);
        }
        let first_ms = self.time_from(from_seq)?;
        let width = self
            .time_from(self.line().last_seq)?
            .saturating_sub(first_ms)
            / count
            + 1;
        for number in 0..count {
            let start_ms = first_ms + number * width;
            let end_ms = start_ms + width;
            let to_seq = self.first_seq_at(end_ms, from_seq)? - 1;
            let count = match self.dropped_refusals() {
                0 => to_seq + 1 - from_seq,
                _ => self.count_entries("entries", "TRUE", from_seq, to_seq)?,
            };
            let errors = self.count_entries(
                "entries INDEXED BY failed_entries",
                "status <> 'ok'",
                from_seq,
                to_seq,
            )?;
            buckets.push(TimelineBucket {
                start_ms,
                end_ms,
                from_seq,
                to_seq,
                count,
                errors,
            });
            from_seq = to_seq + 1;
        }
        Ok(buckets)
    }

    /// The first from `from_seq` on whose time is `wall_ms` or later, or else one past the last.
    fn first_seq_at(&self, wall_ms: u64, from_seq: u64) -> Result<u64> {
        let mut low = from_seq;
        let mut high = self.line().last_seq + 1;
        while low < high {
            let middle = low.midpoint(high);
            if self.time_from(middle)? < wall_ms {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        Ok(low)
    }

    /// Of the entry `seq`, or if that was dropped, of the next in its segment.
    fn time_from(&self, seq: u64) -> Result<u64> {
        let segment = self.line().up_to(seq).segment;
        let sql = "SELECT wall_ms FROM entries WHERE id >= ? ORDER BY id LIMIT 1";
        segment.read(|connection| connection.number(sql, [entry_id(segment.id(), seq)]))
    }

    fn count_entries(
        &self,
        table: &str,
        condition: &str,
        from_seq: u64,
        to_seq: u64,
    ) -> Result<u64> {
        let sql = format!("SELECT count(*) FROM {table} WHERE id BETWEEN ? AND ? AND {condition}");
        let mut count = 0;
        for span in self.line().spans(from_seq, to_seq) {
            let ids = [span.first_seq, span.last_seq].map(|seq| entry_id(span.segment.id(), seq));
            count += span
                .segment
                .read(|connection| connection.number(&sql, ids))?;
        }
        Ok(count)
    }
}
