//! The world's thread. It takes jobs from a bounded queue, lets those that are waiting share a commit, and
//! answers each after that.
//!
//! QuickJS cannot be interrupted inside a slow built-in. So the thread only holds the store on a [`Lease`]: a caller
//! who finds it overdue takes the store away and gives it to a new thread.

use std::{
    cell::RefCell,
    panic::{AssertUnwindSafe, catch_unwind},
    rc::Rc,
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicBool, AtomicUsize, Ordering},
        mpsc::{Receiver, SyncSender, TrySendError, sync_channel},
    },
    time::{Duration, Instant},
};

use firedrill_behavior::{Host, THREAD_STACK_BYTES, TIME_LIMIT, Thrown};
use firedrill_model::{CallError, Code, Error, FaultRef, Outcome, Result, Status, lock};
use serde::Serialize;
use tokio::sync::{oneshot, watch};
use ts_rs::TS;

use crate::{
    Options, Receivers, Setup,
    entry::Draft,
    store::{Store, Vitals, Writes},
};

const QUEUE_LENGTH: usize = 1024;
const BATCH_JOBS: usize = 64;
const BATCH_TIME: Duration = Duration::from_millis(5);
/// How long QuickJS has to stop by itself, and how often a waiting caller looks.
const GRACE: Duration = Duration::from_millis(400);
pub(crate) const TIMEOUT_CODE: Code = Code::ToolHandlerTimeout;
const STUCK_CODE: Code = Code::HandlersStuck;
/// Each keeps a core busy and may hold 512 MiB, so while there are this many, no behavior starts.
const MAX_ABANDONED_THREADS: usize = 4;

/// In the whole process, the threads that lost their lease and are still inside a built-in.
static ABANDONED_THREADS: AtomicUsize = AtomicUsize::new(0);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Revision {
    /// Rises whenever the journal is rewritten: by a reset, undo, rewind, reload or switch of scenario.
    pub generation: u64,
    pub last_seq: u64,
    /// Moves with rows, the clock and faults, but not with reads.
    pub state_seq: u64,
}

/// The world as of its last commit.
#[derive(Clone)]
pub struct CommittedStatus {
    pub revision: Revision,
    pub now_us: u64,
    pub calls: u64,
    pub faults: Vec<FaultRef>,
    pub can_undo_reset: bool,
    pub setup: Arc<Setup>,
}

/// What every handle to a world shares.
pub(crate) struct Mailbox {
    jobs: SyncSender<Job>,
    is_closed: AtomicBool,
    lease: Mutex<Arc<Lease>>,
    /// The first error that kept a job from running or from being stored. The journal has no trace of it.
    pub breakdown: OnceLock<Error>,
    pub office: Arc<Office>,
}

/// What every thread of a world shares.
pub(crate) struct Office {
    queue: Mutex<Receiver<Job>>,
    pub snapshot: watch::Sender<CommittedStatus>,
    /// Signalled when a callback may have become due.
    pub outbox_moved: watch::Sender<()>,
    pub max_calls: Option<u64>,
    pub receivers: Receivers,
}

/// Told whether the job's work was committed.
type Answer = Box<dyn FnOnce(Result<()>) + Send>;

struct Job {
    run: Box<dyn FnOnce(&Engine) -> Answer + Send>,
    /// Answers in place of `run`, if that never ends.
    abort: Answer,
}

pub(crate) struct Lease {
    desk: Mutex<Option<Desk>>,
    is_abandoned: AtomicBool,
}

impl Drop for Lease {
    /// An abandoned thread is the last to hold its lease.
    fn drop(&mut self) {
        if *self.is_abandoned.get_mut() {
            ABANDONED_THREADS.fetch_sub(1, Ordering::Relaxed);
        }
    }
}

struct Desk {
    store: Store,
    unanswered: Vec<Answer>,
    abort: Option<Answer>,
    deadline: Option<Instant>,
    /// What to journal if the deadline passes.
    on_timeout: Option<(Draft, Writes, Vitals)>,
}

/// A job's view of the world.
pub(crate) struct Engine {
    pub lease: Arc<Lease>,
    pub office: Arc<Office>,
    /// With the generation that it was made in: a reset also clears what behavior keeps in variables.
    host: RefCell<Option<(Rc<Host>, u64)>>,
}

fn closed() -> Error {
    Error::new(Code::Closed, "The world is closed.")
}

impl Mailbox {
    pub fn start(store: Store, options: &Options) -> Result<Arc<Self>> {
        let (jobs, queue) = sync_channel(QUEUE_LENGTH);
        let snapshot = watch::Sender::new(store.snapshot());
        let office = Arc::new(Office {
            queue: Mutex::new(queue),
            snapshot,
            outbox_moved: watch::Sender::new(()),
            max_calls: options.max_calls,
            receivers: options.receivers.clone(),
        });
        let lease = hire(
            Desk {
                store,
                unanswered: Vec::new(),
                abort: None,
                deadline: None,
                on_timeout: None,
            },
            &office,
        )?;
        Ok(Arc::new(Self {
            jobs,
            is_closed: AtomicBool::new(false),
            lease: Mutex::new(lease),
            breakdown: OnceLock::new(),
            office,
        }))
    }

    pub fn setup(&self) -> Arc<Setup> {
        self.office.snapshot.borrow().setup.clone()
    }

    /// Runs `work` on the world's thread, and gives its result once that is committed.
    pub async fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Engine) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (sender, mut reply) = oneshot::channel();
        let sender = Arc::new(Mutex::new(Some(sender)));
        let send =
            move |result: Result<T>| _ = lock(&sender).take().map(|sender| sender.send(result));
        let abort = send.clone();
        let job = Job {
            run: Box::new(move |engine| {
                let result = work(engine);
                Box::new(move |committed| send(committed.and(result)))
            }),
            abort: Box::new(move |why| abort(why.and(Err(closed())))),
        };
        self.jobs.try_send(job).map_err(|error| match error {
            TrySendError::Full(_) if !self.is_closed.load(Ordering::Acquire) => {
                Error::new(Code::Busy, "Too many calls are waiting. Try again shortly.")
            }
            _ => closed(),
        })?;
        while !self.is_closed.load(Ordering::Acquire) {
            match tokio::time::timeout(GRACE, &mut reply).await {
                Ok(result) => {
                    return result
                        .unwrap_or_else(|_| Err(closed()))
                        .inspect_err(|error| self.note(error));
                }
                Err(_) => self.replace_if_stuck()?,
            }
        }
        reply.try_recv().unwrap_or_else(|_| Err(closed()))
    }

    fn note(&self, error: &Error) {
        if matches!(
            error.code,
            Code::Io | Code::WorldDamaged | Code::Internal | STUCK_CODE
        ) {
            self.breakdown.get_or_init(|| error.clone());
        }
    }

    fn replace_if_stuck(&self) -> Result<()> {
        let mut lease = lock(&self.lease);
        let is_overdue = |desk: &mut Desk| {
            desk.deadline
                .is_some_and(|deadline| Instant::now() > deadline + GRACE)
        };
        // A thread that holds the lock is busy in SQLite, not stuck in behavior.
        let Some(mut desk) = lease
            .desk
            .try_lock()
            .ok()
            .and_then(|mut desk| desk.take_if(is_overdue))
        else {
            return Ok(());
        };
        lease.is_abandoned.store(true, Ordering::Relaxed);
        ABANDONED_THREADS.fetch_add(1, Ordering::Relaxed);
        let message = Thrown::TimedOut {
            stack: String::new(),
        }
        .to_string();
        if let Some((mut draft, writes, vitals)) = desk.on_timeout.take() {
            draft.end_with(&Outcome::failed(
                Status::ToolError,
                CallError::new(TIMEOUT_CODE, &message),
            ));
            _ = desk.store.record(&draft, &writes, vitals);
        }
        desk.interrupt(Error::new(TIMEOUT_CODE, message), &self.office);
        *lease = hire(desk, &self.office)?;
        Ok(())
    }

    /// Commits what is finished, fails what is not, and closes the file. It does not wait for behavior.
    pub fn close(&self) -> Result<()> {
        let lease = lock(&self.lease);
        let Some(mut desk) = lock(&lease.desk).take() else {
            return Ok(());
        };
        desk.interrupt(closed(), &self.office);
        self.is_closed.store(true, Ordering::Release);
        // Wakes the thread, which finds its lease gone.
        _ = self.jobs.try_send(Job {
            run: Box::new(|_| Box::new(drop)),
            abort: Box::new(drop),
        });
        desk.store.close()
    }
}

fn hire(desk: Desk, office: &Arc<Office>) -> Result<Arc<Lease>> {
    let lease = Arc::new(Lease {
        desk: Mutex::new(Some(desk)),
        is_abandoned: AtomicBool::new(false),
    });
    let (held, office) = (lease.clone(), office.clone());
    let thread = std::thread::Builder::new()
        .name("world".into())
        .stack_size(THREAD_STACK_BYTES);
    let started = thread.spawn(move || {
        _ = Engine {
            lease: held,
            office,
            host: RefCell::default(),
        }
        .serve()
    });
    started
        .map(|_| lease)
        .map_err(|error| Error::io(format!("Cannot start the world's thread: {error}.")))
}

impl Desk {
    fn commit(&mut self, office: &Office) {
        let committed_setup = office.snapshot.borrow().setup.clone();
        let committed = self.store.commit(&committed_setup);
        let latest = self.store.snapshot();
        office.snapshot.send_if_modified(|snapshot| {
            std::mem::replace(snapshot, latest).revision != snapshot.revision
        });
        if std::mem::take(&mut self.store.outbox_moved) {
            office.outbox_moved.send_replace(());
        }
        self.unanswered
            .drain(..)
            .for_each(|answer| answer(committed.clone()));
    }

    fn interrupt(&mut self, why: Error, office: &Office) {
        (self.deadline, self.on_timeout) = (None, None);
        self.commit(office);
        self.abort
            .take()
            .into_iter()
            .for_each(|abort| abort(Err(why.clone())));
    }
}

impl Lease {
    fn desk<T>(&self, work: impl FnOnce(&mut Desk) -> T) -> Result<T> {
        lock(&self.desk).as_mut().map(work).ok_or_else(closed)
    }

    pub fn store<T>(&self, work: impl FnOnce(&mut Store) -> Result<T>) -> Result<T> {
        self.desk(|desk| work(&mut desk.store))?
    }
}

impl Engine {
    /// Ends when the lease is gone, or every handle is.
    fn serve(&self) -> Result<()> {
        loop {
            let mut next = Some(lock(&self.office.queue).recv().map_err(|_| closed())?);
            let (started, mut count) = (Instant::now(), 0);
            while let Some(job) = next {
                self.run(job)?;
                count += 1;
                next = (count < BATCH_JOBS && started.elapsed() < BATCH_TIME)
                    .then(|| lock(&self.office.queue).try_recv().ok())
                    .flatten();
            }
            self.lease.desk(|desk| desk.commit(&self.office))?;
        }
    }

    fn run(&self, Job { run, abort }: Job) -> Result<()> {
        self.lease.desk(|desk| desk.abort = Some(abort))?;
        let answer = catch_unwind(AssertUnwindSafe(|| run(self))).ok();
        self.host
            .borrow_mut()
            .take_if(|(host, _)| answer.is_none() || host.is_spoiled());
        self.lease.desk(|desk| {
            if answer.is_none() {
                desk.store.fail(Error::new(
                    Code::Internal,
                    "Firedrill itself failed, and undid the call. Please report this.",
                ));
            }
            (desk.deadline, desk.on_timeout) = (None, None);
            desk.unanswered.extend(answer.or(desk.abort.take()));
        })
    }

    /// The setup and vitals, including what earlier jobs have not yet committed.
    pub fn present(&self) -> Result<(Arc<Setup>, Vitals)> {
        self.lease
            .store(|store| Ok((store.setup.clone(), store.vitals)))
    }

    /// Starts the time limit. If it passes, `on_timeout` is journalled as having timed out.
    pub fn watch(&self, on_timeout: Option<(Draft, Writes, Vitals)>) -> Result<()> {
        self.lease.desk(|desk| {
            desk.deadline = Some(Instant::now() + TIME_LIMIT);
            desk.on_timeout = on_timeout.or(desk.on_timeout.take());
        })
    }

    /// Ends the time limit, and journals the entry.
    pub fn record(&self, draft: &Draft, writes: &Writes, vitals: Vitals) -> Result<u64> {
        self.lease.desk(|desk| {
            (desk.deadline, desk.on_timeout) = (None, None);
            desk.store.record(draft, writes, vitals)
        })?
    }

    /// The runtime, with its clock and time limit started.
    pub fn host(&self) -> Result<Rc<Host>> {
        if ABANDONED_THREADS.load(Ordering::Relaxed) >= MAX_ABANDONED_THREADS {
            let message = format!(
                "{MAX_ABANDONED_THREADS} handlers that timed out cannot be stopped and still run, so no other starts. \
                 Mend them, and start Firedrill again."
            );
            return Err(Error::new(STUCK_CODE, message));
        }
        let (setup, vitals, generation) = self
            .lease
            .store(|store| Ok((store.setup.clone(), store.vitals, store.meta.generation)))?;
        let mut kept = self.host.borrow_mut();
        kept.take_if(|(host, made_in)| *made_in != generation || host.is_spoiled());
        let host = match &*kept {
            Some((host, _)) => host.clone(),
            None => {
                let host = Host::new(setup.build.clone())
                    .map_err(|thrown| Error::new(Code::Internal, thrown.to_string()))?;
                kept.insert((Rc::new(host), generation)).0.clone()
            }
        };
        let mut position = vitals.calls ^ vitals.now_us.rotate_left(32);
        host.begin(
            vitals.now_us,
            setup.origin.seed.0 ^ firedrill_behavior::split_mix(&mut position),
        );
        Ok(host)
    }

    /// The runtime, within the time limit that is already running.
    pub fn running_host(&self) -> Result<Rc<Host>> {
        let kept = self.host.borrow().as_ref().map(|(host, _)| host.clone());
        kept.map_or_else(|| self.host(), Ok)
    }

    /// Moves what behavior has printed into `draft`.
    pub fn keep_console(&self, draft: &mut Draft) {
        let lines = self
            .host
            .borrow()
            .as_ref()
            .map(|(host, _)| host.take_console());
        draft.detail.console = lines.filter(|lines| !lines.is_empty());
    }
}
