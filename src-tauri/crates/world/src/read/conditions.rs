//! What a world has besides its Tools' rows, now or just after an entry.

use firedrill_behavior::draws_between;
use firedrill_model::{FaultRef, MAX_TIME_US, Result, source::Used};

use super::view::View;
use crate::{rules::PendingRule, spaces, stored_json};

pub struct Conditions {
    pub now_us: u64,
    /// The active ones.
    pub faults: Vec<FaultRef>,
    pub rules: Vec<PendingRule>,
    pub used: Used,
}

impl View<'_> {
    pub fn conditions(&self, as_of: Option<u64>) -> Result<Conditions> {
        let moment = self.moment(as_of)?;
        let counters = moment.counters;
        let mut used = Used {
            // Only a seed that a reload changed midway gives more than a file can hold, and then
            // any place will do.
            draws: draws_between(self.setup.origin.seed.0, counters.random) & MAX_TIME_US,
            calls: counters.calls,
            events: counters.serial,
            ..Used::default()
        };
        for (space, counts) in [
            (spaces::RULE_USES, &mut used.overrides),
            (spaces::RULE_PASSES, &mut used.passed),
        ] {
            for row in moment.rows.space(space).rows() {
                counts.insert(row.id.to_string(), stored_json::parse(row.value)?);
            }
        }
        let mut faults = moment.active_faults();
        faults.retain(|fault| self.setup.declares(fault));
        Ok(Conditions {
            now_us: counters.now_us,
            faults,
            rules: moment.pending_rules()?,
            used,
        })
    }
}
