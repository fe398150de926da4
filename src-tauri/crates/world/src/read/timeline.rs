use firedrill_model::{Error, Result};
use serde::Serialize;
use ts_rs::TS;

use super::View;
use crate::store::Sql;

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
    /// The journal in equal spans of wall time. Their edges are found by bisection, so its length hardly matters.
    pub fn timeline(&self, buckets: u64) -> Result<Vec<TimelineBucket>> {
        if !(1..=1000).contains(&buckets) {
            return Err(Error::invalid("`buckets` is from 1 to 1,000."));
        }
        let time_from = |seq: u64| {
            self.sql.number(
                "SELECT wall_ms FROM journal WHERE seq >= ? ORDER BY seq LIMIT 1",
                [seq],
            )
        };
        let mut from_seq = self.meta.floor + 1;
        if from_seq > self.last_seq {
            return Ok(Vec::new());
        }
        let first_ms = time_from(from_seq)?;
        let width = (time_from(self.last_seq)? - first_ms) / buckets + 1;
        let bucket = |at: u64| {
            let start_ms = first_ms + at * width;
            let (mut low, mut high) = (from_seq, self.last_seq + 1);
            while low < high {
                let middle = low.midpoint(high);
                if time_from(middle)? < start_ms + width {
                    low = middle + 1
                } else {
                    high = middle
                }
            }
            let range = [std::mem::replace(&mut from_seq, low), low - 1];
            let count = match self.meta.dropped {
                0 => low - range[0],
                _ => self.sql.number(
                    "SELECT count(*) FROM journal WHERE seq BETWEEN ? AND ?",
                    range,
                )?,
            };
            let errors = self.sql.number(
                "SELECT count(*) FROM journal INDEXED BY failures WHERE seq BETWEEN ? AND ? AND status <> 'ok'",
                range,
            )?;
            Ok(TimelineBucket {
                start_ms,
                end_ms: start_ms + width,
                from_seq: range[0],
                to_seq: range[1],
                count,
                errors,
            })
        };
        (0..buckets).map(bucket).collect()
    }
}
