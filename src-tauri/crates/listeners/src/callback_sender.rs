//! Sends what is due in a world's outbox. Each receiver has a lane of its own, so a slow one delays no other.
//!
//! Only [`CallbackSender::run`] sends. Whoever needs the callbacks to be out waits for it, and may stop waiting at any time
//! without cutting a request short.

use std::{collections::BTreeMap, time::Duration};

use firedrill_model::{Code, Error, Result};
use firedrill_world::{Outbox, Receivers};
use futures_util::future::{join_all, try_join_all};
use tokio::{sync::watch, time::Instant};

use crate::{
    Receiver,
    callbacks::{self, Attempted},
};

const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(200);

pub struct CallbackSender {
    outbox: Outbox,
    lanes: BTreeMap<String, Lane>,
    /// Those whose callbacks are attempted.
    pub served: Receivers,
}

struct Lane {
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

impl CallbackSender {
    pub fn new(outbox: Outbox, mut receivers: BTreeMap<String, Receiver>) -> Self {
        let served = outbox.receivers();
        let lane = |id: &String| {
            (
                id.clone(),
                Lane {
                    receiver: receivers.remove(id),
                    activity: watch::Sender::new(Activity::Idle),
                },
            )
        };
        Self {
            outbox,
            lanes: served.iter().map(lane).collect(),
            served,
        }
    }

    /// Sends callbacks as they become due. It never returns; an attempt that is dropped midway is made again later.
    pub async fn run(&self) -> std::convert::Infallible {
        join_all(self.lanes.iter().map(|(id, lane)| self.run_lane(id, lane))).await;
        std::future::pending().await
    }

    async fn run_lane(&self, id: &str, lane: &Lane) {
        let mut outbox_moved = self.outbox.watch();
        loop {
            let sent = self.send_next(id, lane).await;
            lane.activity
                .send_replace(sent.clone().err().map_or(Activity::Idle, Activity::Failed));
            match sent {
                Ok(true) => {}
                Ok(false) => _ = outbox_moved.changed().await,
                Err(error) if error.code == Code::Closed => return,
                Err(_) => tokio::time::sleep(PAUSE_AFTER_ERROR).await,
            }
        }
    }

    /// False if nothing was due.
    async fn send_next(&self, id: &str, lane: &Lane) -> Result<bool> {
        let Some(mut claimed) = self.outbox.claim(id).await? else {
            return Ok(false);
        };
        lane.activity
            .send_replace(Activity::SendingSince(Instant::now()));
        let Attempted {
            sent,
            exchange,
            delays_us,
        } = callbacks::attempt(&mut claimed, lane.receiver.as_ref()).await;
        self.outbox
            .settle(claimed, sent, exchange, delays_us)
            .await?;
        Ok(true)
    }

    /// Waits until none of `receivers` has a callback due or in flight, and gives those that got there.
    /// With `patience`, one that takes longer over a request is left behind.
    pub async fn catch_up(
        &self,
        receivers: &Receivers,
        patience: Option<Duration>,
    ) -> Result<Receivers> {
        let lanes = self.lanes.iter().filter(|(id, _)| receivers.contains(id));
        let waits = lanes.map(|(id, lane)| async move {
            Ok::<_, Error>(
                self.catch_up_lane(id, lane, patience)
                    .await?
                    .then(|| id.clone()),
            )
        });
        Ok(try_join_all(waits).await?.into_iter().flatten().collect())
    }

    async fn catch_up_lane(
        &self,
        id: &str,
        lane: &Lane,
        patience: Option<Duration>,
    ) -> Result<bool> {
        let mut activity = lane.activity.subscribe();
        loop {
            // Read before the outbox is, so that an attempt that ends between the two still wakes this loop.
            let seen = activity.borrow_and_update().clone();
            if !self.outbox.has_due(id).await? {
                return Ok(true);
            }
            match (seen, patience) {
                (Activity::Failed(error), _) if error.code != Code::Busy => return Err(error),
                (Activity::SendingSince(start), Some(patience)) => {
                    if tokio::time::timeout_at(start + patience, activity.changed())
                        .await
                        .is_err()
                    {
                        return Ok(false);
                    }
                }
                _ => _ = activity.changed().await,
            }
        }
    }
}
