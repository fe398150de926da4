//! The limit on behavior's processor time. The thread that runs behavior only marks where a period
//! starts and ends, and reads no clock. Another thread measures it, and says when to stop.

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

const TIME_LIMIT: Duration = Duration::from_secs(5);

/// One for each thread that runs behavior.
#[derive(Default)]
pub struct TimeLimit {
    periods_begun: AtomicU64,
    /// The number of the running period, or 0.
    running: AtomicU64,
    /// Stopping by number cannot hit a later period.
    stopped: AtomicU64,
    extra_ms: AtomicU64,
}

#[derive(Clone, Copy)]
pub struct Period {
    pub number: u64,
    pub allowance: Duration,
}

impl TimeLimit {
    pub fn begin(&self) {
        let number = self.periods_begun.fetch_add(1, Ordering::Relaxed) + 1;
        self.extra_ms.store(0, Ordering::Relaxed);
        self.running.store(number, Ordering::Release);
    }

    pub fn end(&self) {
        self.running.store(0, Ordering::Release);
    }

    pub fn extend(&self, milliseconds: u64) {
        self.extra_ms.fetch_add(milliseconds, Ordering::Relaxed);
    }

    pub fn running(&self) -> Option<Period> {
        let number = self.running.load(Ordering::Acquire);
        let extra = Duration::from_millis(self.extra_ms.load(Ordering::Relaxed));
        (number != 0).then_some(Period {
            number,
            allowance: TIME_LIMIT + extra,
        })
    }

    pub fn stop(&self, period: Period) {
        self.stopped.store(period.number, Ordering::Relaxed);
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.running()
            .is_some_and(|period| period.number == self.stopped.load(Ordering::Relaxed))
    }
}
