//! Where a world's store lies between uses, with the jobs that still await their answers.
//!
//! Each job has one [`Reply`], which sending consumes. It is in the queue, in `running` or in
//! `finished`, so whatever happens to its worker, a job is answered exactly once.

use std::{any::Any, sync::Arc};

use firedrill_behavior::{Host, TimeLimit};
use firedrill_model::{Code, Error, Result};
use tokio::sync::{oneshot, watch};

use crate::{
    draft::Draft, edits::Edits, own_rows::Receivers, store::Store, world_state::WorldState,
};

pub type Answer = Result<Box<dyn Any + Send>>;

pub struct Reply(pub oneshot::Sender<Answer>);

impl Reply {
    pub fn send(self, answer: Answer) {
        if self.0.send(answer).is_err() {
            tracing::debug!("A caller left before its answer came.");
        }
    }
}

#[derive(Clone, Default)]
pub struct Options {
    pub max_calls: Option<u64>,
    /// Those whose callbacks will be sent. Any other's queue has a limit.
    pub receivers: Receivers,
}

/// What is journalled for a job whose behavior never returns.
pub struct TimeoutEntry {
    pub draft: Draft,
    pub edits: Edits,
}

pub struct RunningJob {
    pub reply: Reply,
    pub time_limit: Arc<TimeLimit>,
    pub timeout_entry: Option<TimeoutEntry>,
}

pub struct FinishedJob {
    pub reply: Reply,
    pub answer: Answer,
}

/// How a world tells of its commits.
pub struct Signals {
    pub state: watch::Sender<Arc<WorldState>>,
    /// A callback may have become due.
    pub outbox_moved: watch::Sender<()>,
}

pub struct Slot {
    pub store: Store,
    /// Counts abandoned turns. A worker that began under an earlier count may no longer write.
    pub epoch: u64,
    pub running: Option<RunningJob>,
    /// Answered at the next commit.
    pub finished: Vec<FinishedJob>,
    /// For the Tools that may keep module state. A worker takes it out while it uses it.
    pub own_host: Option<Host>,
}

pub fn closed() -> Error {
    Error::new(Code::Closed, "The world is closed.")
}

impl Slot {
    pub fn new(store: Store) -> Self {
        Self {
            store,
            epoch: 0,
            running: None,
            finished: Vec::new(),
            own_host: None,
        }
    }

    /// Readers see the commit before any caller hears of it.
    pub fn commit_and_answer(&mut self, signals: &Signals) -> Result<()> {
        if let Err(error) = self.store.commit() {
            self.fail_finished(&error);
            return Err(error);
        }
        let committed = self.store.committed();
        if !Arc::ptr_eq(&signals.state.borrow(), committed) {
            signals.state.send_replace(committed.clone());
        }
        if std::mem::take(&mut self.store.outbox_moved) {
            signals.outbox_moved.send_replace(());
        }
        for job in self.finished.drain(..) {
            job.reply.send(job.answer);
        }
        Ok(())
    }

    /// Their work has been undone.
    pub fn fail_finished(&mut self, error: &Error) {
        for job in self.finished.drain(..) {
            job.reply.send(Err(error.clone()));
        }
    }
}
