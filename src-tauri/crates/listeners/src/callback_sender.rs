//! Sends what is due in a world's outbox.
//!
//! Each receiver has a queue of its own, so a slow one delays no other. Only
//! [`CallbackSender::run`] sends. Whoever needs the callbacks to be out waits for it, and may stop
//! waiting at any time without cutting a request short.

use std::{collections::BTreeMap, time::Duration};

use firedrill_model::{Code, Error, Logged, Result};
use firedrill_world::{Outbox, Receivers};
use futures_util::future::{join_all, try_join_all};
use tokio::{
    sync::watch,
    time::{Instant, timeout_at},
};

use crate::callbacks::{self, Attempted, Receiver};

const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(200);

pub struct CallbackSender {
    outbox: Outbox,
    queues: BTreeMap<String, ReceiverQueue>,
    /// Those whose callbacks are attempted.
    pub served: Receivers,
}

struct ReceiverQueue {
    /// Without one, each callback fails.
    receiver: Option<Receiver>,
    activity: watch::Sender<Activity>,
}

#[derive(Clone)]
enum Activity {
    Idle,
    SendingSince(Instant),
    /// The outbox could not be used.
    Failed(Error),
}

enum SendStep {
    Attempted,
    NothingDue,
}

impl CallbackSender {
    pub fn new(outbox: Outbox, mut receivers: BTreeMap<String, Receiver>) -> Self {
        let served = outbox.receivers();
        let mut queues = BTreeMap::new();
        for id in served.iter() {
            let queue = ReceiverQueue {
                receiver: receivers.remove(id),
                activity: watch::Sender::new(Activity::Idle),
            };
            queues.insert(id.clone(), queue);
        }
        Self {
            outbox,
            queues,
            served,
        }
    }

    /// Sends callbacks as they become due. It never returns; an attempt that is dropped midway is
    /// made again later.
    pub async fn run(&self) -> std::convert::Infallible {
        join_all(
            self.queues
                .iter()
                .map(|(id, queue)| self.run_queue(id, queue)),
        )
        .await;
        std::future::pending().await
    }

    async fn run_queue(&self, id: &str, queue: &ReceiverQueue) {
        let mut outbox_moved = self.outbox.watch();
        loop {
            let step = self.send_next(id, queue).await;
            let activity = match &step {
                Ok(_) => Activity::Idle,
                Err(error) => Activity::Failed(error.clone()),
            };
            queue.activity.send_replace(activity);

            match step {
                Ok(SendStep::Attempted) => {}
                Ok(SendStep::NothingDue) => {
                    outbox_moved.changed().await.or_log("watch the outbox");
                }
                Err(error) if error.code == Code::Closed => return,
                Err(_) => tokio::time::sleep(PAUSE_AFTER_ERROR).await,
            }
        }
    }

    async fn send_next(&self, id: &str, queue: &ReceiverQueue) -> Result<SendStep> {
        let Some(mut claimed) = self.outbox.claim(id).await? else {
            return Ok(SendStep::NothingDue);
        };
        queue
            .activity
            .send_replace(Activity::SendingSince(Instant::now()));
        let Attempted {
            sent,
            exchange,
            delays_us,
        } = callbacks::attempt(&mut claimed, queue.receiver.as_ref()).await;
        self.outbox
            .settle(claimed, sent, exchange, delays_us)
            .await?;
        Ok(SendStep::Attempted)
    }

    /// Waits until none of `receivers` has a callback due or in flight, and gives those that got
    /// there. With `max_wait`, one that takes longer over a request is left behind.
    pub async fn catch_up(
        &self,
        receivers: &Receivers,
        max_wait: Option<Duration>,
    ) -> Result<Receivers> {
        let mut waits = Vec::new();
        for (id, queue) in &self.queues {
            if receivers.contains(id) {
                waits.push(self.catch_up_queue(id, queue, max_wait));
            }
        }
        let caught_up = try_join_all(waits).await?;
        Ok(caught_up.into_iter().flatten().collect())
    }

    /// Gives the receiver's id, unless it was left behind.
    async fn catch_up_queue(
        &self,
        id: &str,
        queue: &ReceiverQueue,
        max_wait: Option<Duration>,
    ) -> Result<Option<String>> {
        let mut activity = queue.activity.subscribe();
        loop {
            // Read before the outbox is, so that an attempt that ends between the two still wakes
            // this loop.
            let seen = activity.borrow_and_update().clone();
            let has_due = self.outbox.has_due(id).await?;
            if !has_due {
                return Ok(Some(id.to_owned()));
            }
            match (seen, max_wait) {
                (Activity::Failed(error), _) if error.code != Code::Busy => return Err(error),
                (Activity::SendingSince(start), Some(max_wait)) => {
                    let waited = timeout_at(start + max_wait, activity.changed()).await;
                    if waited.is_err() {
                        return Ok(None);
                    }
                }
                _ => {
                    activity
                        .changed()
                        .await
                        .or_log("watch a receiver's callbacks");
                }
            }
        }
    }
}
