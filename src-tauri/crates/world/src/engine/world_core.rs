//! What every handle to a world shares: its queue of jobs, and the turns in which workers run them.

use std::{
    collections::VecDeque,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Mutex, OnceLock},
    time::{Duration, Instant},
};

use firedrill_behavior::{Period, Thrown, TimeLimit};
use firedrill_model::{CallError, Code, Error, Logged, Outcome, Result, Status, lock};
use tokio::sync::{oneshot, watch};

use super::{
    job_context::JobContext,
    slot::{Answer, FinishedJob, Options, Reply, RunningJob, Signals, Slot, TimeoutEntry, closed},
    workers::{self, AfterTurn, Task},
};
use crate::{setup::Setup, store::Store, world_state::WorldState};

const MAX_WAITING_JOBS: usize = 1024;
/// The jobs of a turn share one commit. With more, a few busy clients all wait for the same one,
/// and the worker then sits idle while their answers are sent.
const JOBS_A_TURN: usize = 4;
const TURN_TIME: Duration = Duration::from_millis(5);

pub struct WorldCore {
    pub instance_id: String,
    pub options: Options,
    pub signals: Signals,
    /// The first error that kept a job from running or from being stored. The journal has no trace
    /// of it.
    pub breakdown: OnceLock<Error>,
    /// Apart from the slot, so that adding a job never waits for a commit.
    queue: Mutex<JobQueue>,
    slot: Mutex<Option<Slot>>,
}

struct Job {
    run: Box<dyn FnOnce(&JobContext<'_>) -> Answer + Send>,
    reply: Reply,
}

#[derive(Default)]
struct JobQueue {
    jobs: VecDeque<Job>,
    is_closed: bool,
    /// The world is with the workers: waiting for a turn, or in one.
    is_scheduled: bool,
    waiting_since: Option<Instant>,
    waited: Duration,
}

impl WorldCore {
    pub fn start(instance_id: String, store: Store, options: Options) -> Result<Arc<Self>> {
        workers::start()?;
        let signals = Signals {
            state: watch::Sender::new(store.committed().clone()),
            outbox_moved: watch::Sender::new(()),
        };
        Ok(Arc::new(Self {
            instance_id,
            options,
            signals,
            breakdown: OnceLock::new(),
            queue: Mutex::default(),
            slot: Mutex::new(Some(Slot::new(store))),
        }))
    }

    /// As of the last commit.
    pub fn state(&self) -> Arc<WorldState> {
        self.signals.state.borrow().clone()
    }

    pub fn setup(&self) -> Arc<Setup> {
        self.signals.state.borrow().now.setup.clone()
    }

    pub async fn wait_for(&self, is_wanted: impl Fn(&WorldState) -> bool) {
        let mut states = self.signals.state.subscribe();
        states
            .wait_for(|state| is_wanted(state))
            .await
            .or_log("wait for a commit");
    }

    /// How long, in all, this world has had work while the workers were busy with other worlds.
    pub fn time_waited(&self) -> Duration {
        let queue = lock(&self.queue);
        queue.waited
            + queue
                .waiting_since
                .map_or(Duration::ZERO, |since| since.elapsed())
    }

    pub fn check_open(&self) -> Result<()> {
        if lock(&self.queue).is_closed {
            Err(closed())
        } else {
            Ok(())
        }
    }

    /// Runs `work` on a worker, and gives its result once that is committed.
    pub async fn ask<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&JobContext<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (sender, receiver) = oneshot::channel();
        self.enqueue(Job {
            run: Box::new(|context| Ok(Box::new(work(context)?))),
            reply: Reply(sender),
        })?;
        match receiver.await.unwrap_or_else(|_| Err(closed())) {
            Ok(value) => Ok(*value.downcast().expect("a job answers with its own type")),
            Err(error) => {
                if matches!(
                    error.code,
                    Code::Io | Code::WorldDamaged | Code::Internal | Code::HandlersStuck
                ) {
                    tracing::warn!(world = self.instance_id, "{error}");
                    self.breakdown.get_or_init(|| error.clone());
                }
                Err(error)
            }
        }
    }

    fn enqueue(self: &Arc<Self>, job: Job) -> Result<()> {
        let mut queue = lock(&self.queue);
        if queue.is_closed {
            return Err(closed());
        }
        if queue.jobs.len() >= MAX_WAITING_JOBS {
            return Err(Error::new(
                Code::Busy,
                "Too many calls are waiting. Try again shortly.",
            ));
        }
        queue.jobs.push_back(job);
        if !queue.is_scheduled {
            queue.is_scheduled = true;
            queue.waiting_since = Some(Instant::now());
            drop(queue);
            workers::schedule(self.clone());
        }
        Ok(())
    }

    /// An error means that the world was closed, or the turn abandoned. The job is answered then
    /// too.
    fn run_job(&self, context: &JobContext<'_>, Job { run, reply }: Job) -> Result<()> {
        let running = RunningJob {
            reply,
            time_limit: context.time_limit.clone(),
            timeout_entry: None,
        };
        context.with_slot(|slot| slot.running = Some(running))?;
        let ended = catch_unwind(AssertUnwindSafe(|| run(context)));
        context.clear_console();
        context.with_slot(|slot| {
            context.time_limit.end();
            let answer = ended.unwrap_or_else(|_| {
                let message = "Firedrill itself failed, and undid the call. Please report this.";
                let error = Error::new(Code::Internal, message);
                slot.store.roll_back();
                slot.fail_finished(&error);
                Err(error)
            });
            if let Some(RunningJob { reply, .. }) = slot.running.take() {
                slot.finished.push(FinishedJob { reply, answer });
            }
        })
    }

    fn end_turn(&self) -> AfterTurn {
        let mut queue = lock(&self.queue);
        queue.is_scheduled = !queue.jobs.is_empty();
        if !queue.is_scheduled {
            return AfterTurn::Rest;
        }
        queue.waiting_since = Some(Instant::now());
        AfterTurn::WaitForAnother
    }

    /// Commits what is finished, fails what is not, and closes the file. It blocks, but does not
    /// wait for behavior.
    pub fn close(&self) -> Result<()> {
        let mut slot = lock(&self.slot);
        let waiting_jobs = {
            let mut queue = lock(&self.queue);
            queue.is_closed = true;
            std::mem::take(&mut queue.jobs)
        };
        for job in waiting_jobs {
            job.reply.send(Err(closed()));
        }
        let Some(mut slot) = slot.take() else {
            return Ok(());
        };
        slot.commit_and_answer(&self.signals)
            .or_log("commit a closing world");
        if let Some(RunningJob {
            reply, time_limit, ..
        }) = slot.running.take()
        {
            if let Some(period) = time_limit.running() {
                time_limit.stop(period);
            }
            reply.send(Err(closed()));
        }
        slot.store.close()
    }
}

impl Task for WorldCore {
    fn take_turn(self: Arc<Self>, time_limit: &Arc<TimeLimit>) -> AfterTurn {
        let started = Instant::now();
        {
            let mut queue = lock(&self.queue);
            if let Some(since) = queue.waiting_since.take() {
                queue.waited += started.saturating_duration_since(since);
            }
        }
        let context = JobContext::new(&self.slot, &self.signals, &self.options, time_limit);
        for _ in 0..JOBS_A_TURN {
            let Some(job) = lock(&self.queue).jobs.pop_front() else {
                break;
            };
            if self.run_job(&context, job).is_err() {
                return AfterTurn::Rest;
            }
            if started.elapsed() > TURN_TIME {
                break;
            }
        }
        context.commit().or_log("commit");
        self.end_turn()
    }

    fn abandon_turn(self: Arc<Self>, time_limit: &TimeLimit, period: Period) -> bool {
        let mut slot = lock(&self.slot);
        // A job ends its period under this lock, so it cannot have been recorded as well.
        if time_limit
            .running()
            .is_none_or(|running| running.number != period.number)
        {
            return false;
        }
        let Some(slot) = slot.as_mut() else {
            return true;
        };
        slot.epoch += 1;
        if let Some(RunningJob {
            reply,
            timeout_entry,
            ..
        }) = slot.running.take()
        {
            let message = Thrown::TimedOut {
                stack: String::new(),
            }
            .to_string();
            if let Some(TimeoutEntry { mut draft, edits }) = timeout_entry {
                let error = CallError::new(Code::ToolHandlerTimeout, &message);
                draft.end_with(&Outcome::failed(Status::ToolError, error));
                slot.store.record(draft, edits);
            }
            slot.finished.push(FinishedJob {
                reply,
                answer: Err(Error::new(Code::ToolHandlerTimeout, message)),
            });
        }
        slot.commit_and_answer(&self.signals).or_log("commit");
        if self.end_turn() == AfterTurn::WaitForAnother {
            workers::schedule(self.clone());
        }
        true
    }
}
