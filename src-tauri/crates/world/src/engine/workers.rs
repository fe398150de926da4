//! The process's workers, one a core, and the watchdog that holds them to the time limit.
//!
//! The limit counts a worker's own processor time, so a busy machine stops nothing. QuickJS cannot
//! be interrupted inside a slow built-in. A worker that does not stop when told is therefore
//! abandoned: its task goes on without it, and a new worker takes its place.

use std::{
    collections::VecDeque,
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
    thread::{self, JoinHandle, Thread},
    time::{Duration, Instant},
};

use firedrill_behavior::{Period, THREAD_STACK_BYTES, TimeLimit};
use firedrill_model::{Code, Error, Logged, Result, lock};

use super::thread_clock::processor_time;

/// With two, one slow handler never holds up every other world.
const FEWEST_WORKERS: usize = 2;
const LINGER_TIME: Duration = Duration::from_micros(100);
const WATCH_INTERVAL: Duration = Duration::from_millis(100);
/// How long QuickJS has to stop by itself.
const GRACE: Duration = Duration::from_millis(400);
/// Each keeps a core busy and may hold 512 MiB, so while there are this many, no behavior starts.
const MAX_ABANDONED_WORKERS: usize = 4;

static QUEUE: Mutex<Queue> = Mutex::new(Queue {
    ready: VecDeque::new(),
    idle: Vec::new(),
});
static WATCHDOG: OnceLock<Thread> = OnceLock::new();
static ABANDONED_WORKERS: AtomicUsize = AtomicUsize::new(0);

pub trait Task: Send + Sync {
    /// Works for a short while.
    fn take_turn(self: Arc<Self>, time_limit: &Arc<TimeLimit>) -> AfterTurn;

    /// Gives up the turn that is stuck in `period` of `time_limit`. False if it got out meanwhile.
    fn abandon_turn(self: Arc<Self>, time_limit: &TimeLimit, period: Period) -> bool;
}

#[derive(PartialEq)]
pub enum AfterTurn {
    Rest,
    WaitForAnother,
}

struct Queue {
    ready: VecDeque<Arc<dyn Task>>,
    /// The last to have worked is woken first, so one busy world keeps to one warm thread.
    idle: Vec<Thread>,
}

#[derive(Default)]
struct Worker {
    time_limit: Arc<TimeLimit>,
    assignment: Mutex<Assignment>,
}

#[derive(Default)]
enum Assignment {
    #[default]
    Idle,
    Working(Arc<dyn Task>),
    Abandoned,
}

/// A worker as the watchdog knows it.
struct Watched {
    worker: Arc<Worker>,
    thread: JoinHandle<()>,
    /// The period that was running at the last look, and the processor time when it was first seen.
    period_number: u64,
    time_at_first_sight: Duration,
}

/// Starts the threads, unless they run already.
pub fn start() -> Result<()> {
    static STARTING: Mutex<()> = Mutex::new(());
    let _only_one = lock(&STARTING);
    if WATCHDOG.get().is_some() {
        return Ok(());
    }
    let cannot_start = |error| Error::io(format!("Cannot start a thread: {error}."));
    let count = thread::available_parallelism()
        .map_or(1, usize::from)
        .max(FEWEST_WORKERS);
    let workers = (0..count)
        .map(|_| Watched::start())
        .collect::<Result<_, _>>()
        .map_err(cannot_start)?;
    let watchdog = thread::Builder::new()
        .name("watchdog".into())
        .spawn(|| watch(workers))
        .map_err(cannot_start)?;
    WATCHDOG.get_or_init(|| watchdog.thread().clone());
    Ok(())
}

/// `task` must not be waiting or at work already.
pub fn schedule(task: Arc<dyn Task>) {
    let idle_worker = {
        let mut queue = lock(&QUEUE);
        queue.ready.push_back(task);
        queue.idle.pop()
    };
    if let Some(worker) = idle_worker {
        worker.unpark();
    }
    if let Some(watchdog) = WATCHDOG.get() {
        watchdog.unpark();
    }
}

pub fn check_behavior_may_start() -> Result<()> {
    if ABANDONED_WORKERS.load(Ordering::Relaxed) < MAX_ABANDONED_WORKERS {
        return Ok(());
    }
    let message = format!(
        "{MAX_ABANDONED_WORKERS} handlers that timed out cannot be stopped and still run, so no other \
         starts. Mend them, and start Firedrill again."
    );
    Err(Error::new(Code::HandlersStuck, message))
}

fn work(worker: &Worker) {
    let mut unfinished = None;
    loop {
        let task = next_task(unfinished.take());
        *lock(&worker.assignment) = Assignment::Working(task.clone());
        let after_turn = task.clone().take_turn(&worker.time_limit);
        worker.time_limit.end();

        let assignment = std::mem::take(&mut *lock(&worker.assignment));
        if matches!(assignment, Assignment::Abandoned) {
            ABANDONED_WORKERS.fetch_sub(1, Ordering::Relaxed);
            return;
        }
        if after_turn == AfterTurn::WaitForAnother {
            unfinished = Some(task);
        }
    }
}

/// `unfinished` goes to the back of the queue. That wakes no one, since this worker takes a task.
fn next_task(unfinished: Option<Arc<dyn Task>>) -> Arc<dyn Task> {
    let own_thread = thread::current();
    let mut queue = lock(&QUEUE);
    queue.ready.extend(unfinished);
    loop {
        if let Some(task) = queue.ready.pop_front() {
            return task;
        }
        queue.idle.push(own_thread.clone());
        drop(queue);
        linger();
        thread::park();
        queue = lock(&QUEUE);
        // A thread can also wake for no reason.
        queue.idle.retain(|thread| thread.id() != own_thread.id());
    }
}

/// Waking a thread that sleeps costs about as much as a call, and under load the next comes at once.
/// If it does, `schedule` has unparked this thread, so the `park` that follows does not sleep.
fn linger() {
    let started = Instant::now();
    while started.elapsed() < LINGER_TIME && lock(&QUEUE).ready.is_empty() {
        thread::yield_now();
    }
}

fn watch(mut workers: Vec<Watched>) {
    loop {
        thread::sleep(WATCH_INTERVAL);
        for watched in &mut workers {
            if watched.enforce_limit() == Enforced::Abandoned {
                watched.replace();
            }
        }
        // Scheduling unparks this thread, so a task that comes just now is not missed.
        let are_all_idle = lock(&QUEUE).idle.len() >= workers.len();
        if are_all_idle {
            thread::park();
        }
    }
}

#[derive(PartialEq)]
enum Enforced {
    GoesOn,
    Abandoned,
}

impl Watched {
    fn start() -> std::io::Result<Self> {
        let worker = Arc::new(Worker::default());
        let own = worker.clone();
        let builder = thread::Builder::new()
            .name("worker".into())
            .stack_size(THREAD_STACK_BYTES);
        let thread = builder.spawn(move || work(&own))?;
        Ok(Self {
            worker,
            thread,
            period_number: 0,
            time_at_first_sight: Duration::ZERO,
        })
    }

    fn replace(&mut self) {
        *self = loop {
            match Self::start().or_log("replace a worker") {
                Some(new) => break new,
                None => thread::sleep(WATCH_INTERVAL),
            }
        };
    }

    fn enforce_limit(&mut self) -> Enforced {
        let time_limit = &self.worker.time_limit;
        let (Some(period), Some(time)) = (time_limit.running(), processor_time(&self.thread))
        else {
            return Enforced::GoesOn;
        };
        if period.number != self.period_number {
            self.period_number = period.number;
            self.time_at_first_sight = time;
        }
        let used = time.saturating_sub(self.time_at_first_sight);
        if used >= period.allowance {
            time_limit.stop(period);
        }
        if used < period.allowance + GRACE {
            return Enforced::GoesOn;
        }

        // While this is held the worker cannot finish its turn, so both agree on what happened.
        let mut assignment = lock(&self.worker.assignment);
        let Assignment::Working(task) = &*assignment else {
            return Enforced::GoesOn;
        };
        // Counted first, so that whoever hears of the timeout finds it counted.
        ABANDONED_WORKERS.fetch_add(1, Ordering::Relaxed);
        if !task.clone().abandon_turn(time_limit, period) {
            ABANDONED_WORKERS.fetch_sub(1, Ordering::Relaxed);
            return Enforced::GoesOn;
        }
        tracing::warn!("A worker was abandoned inside a built-in.");
        *assignment = Assignment::Abandoned;
        Enforced::Abandoned
    }
}
