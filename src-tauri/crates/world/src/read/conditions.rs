//! What a world has besides its Tools' rows, now or just after an entry.

use firedrill_behavior::draws_between;
use firedrill_model::{FaultRef, MAX_TIME_US, Result, source::Used};

use super::View;
use crate::{
    Scheduled,
    store::{self, Sql, spaces},
};

pub struct Conditions {
    pub now_us: u64,
    /// The active ones.
    pub faults: Vec<FaultRef>,
    pub used: Used,
}

impl View<'_> {
    pub fn conditions(&self, as_of: Option<u64>) -> Result<Conditions> {
        let vitals = store::vitals_at(self.sql, self.seq_of(as_of))?;
        let mut faults = Vec::new();
        for (row_id, _) in self.own_rows(spaces::FAULTS, as_of)? {
            faults.extend(spaces::fault_of(&row_id).filter(|fault| self.setup.declares(fault)));
        }
        faults.sort();
        let mut used = Used {
            // Only a seed that a reload changed midway gives more than a file can hold, and then any place will do.
            draws: draws_between(self.setup.origin.seed.0, vitals.random) & MAX_TIME_US,
            calls: vitals.calls,
            events: vitals.serial,
            ..Used::default()
        };
        for (id, times) in self.own_rows(spaces::OVERRIDES, as_of)? {
            used.overrides.insert(id, store::parse(&times)?);
        }
        Ok(Conditions {
            now_us: vitals.now_us,
            faults,
            used,
        })
    }

    /// In the order in which they will fire.
    pub(super) fn scheduled_events(&self, as_of: Option<u64>) -> Result<Vec<Scheduled>> {
        self.own_rows(spaces::EVENTS, as_of)?
            .iter()
            .map(|(_, event)| store::parse(event))
            .collect()
    }

    fn own_rows(&self, space: &str, as_of: Option<u64>) -> Result<Vec<(String, String)>> {
        let rows = self.rows_of(as_of, false);
        let sql =
            format!("SELECT row_id, value FROM {rows} WHERE value IS NOT NULL ORDER BY row_id");
        self.sql
            .all(&sql, [space], |row| Ok((row.get(0)?, row.get(1)?)))
    }
}
