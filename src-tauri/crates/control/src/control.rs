//! What one operator has under way.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use firedrill_drills::Captures;
use firedrill_listeners::{Interceptor, SharedPort};
use firedrill_model::{Error, Logged, Result, lock, shorten};
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    api::{ExploreProgress, Notification},
    gym::OpenGym,
    open_world::OpenWorld,
};

/// The worlds and runs of one operator. Clones share them. It needs a Tokio runtime.
#[derive(Clone, Default)]
pub struct Control(pub(crate) Arc<ControlState>);

#[derive(Default)]
pub(crate) struct ControlState {
    pub worlds: Mutex<HashMap<String, Arc<OpenWorld>>>,
    /// The oldest first.
    pub gyms: Mutex<Vec<Arc<OpenGym>>>,
    pub shared_port: SharedPort,
    pub interceptor: Interceptor,
    /// By the caller's own key.
    pub runs: Mutex<HashMap<String, CancellationToken>>,
    /// By the same key: each one's project, and its progress so far.
    pub explorations: Mutex<HashMap<String, (PathBuf, ExploreProgress)>>,
    pub invocations: Mutex<HashMap<String, Awaited>>,
    subscribers: Mutex<Vec<mpsc::UnboundedSender<Notification>>>,
    pub closing: CancellationToken,
    pub running: TaskTracker,
}

/// The output of the caller's agent, or the text of its error.
pub(crate) type AgentResult = Result<Option<Value>, String>;

/// An interaction that the caller's agent is playing.
pub(crate) struct Awaited {
    pub finish: oneshot::Sender<AgentResult>,
    pub captures: Arc<Captures>,
}

impl Control {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn notifications(&self) -> mpsc::UnboundedReceiver<Notification> {
        let (sender, receiver) = mpsc::unbounded_channel();
        lock(&self.0.subscribers).push(sender);
        receiver
    }

    /// Cancels every run, and returns once their targets have ended.
    pub async fn cancel_runs(&self) {
        self.0.closing.cancel();
        self.0.running.close();
        self.0.running.wait().await;
    }

    /// Cancels every run, and closes every gym, and every world with its listeners.
    pub async fn close(&self) {
        let worlds = std::mem::take(&mut *lock(&self.0.worlds));
        let gyms = std::mem::take(&mut *lock(&self.0.gyms));
        let close_worlds = async {
            for gym in gyms {
                gym.close().await;
            }
            for closed in
                futures_util::future::join_all(worlds.values().map(|world| world.close())).await
            {
                closed.or_log("close a world");
            }
        };
        tokio::join!(self.cancel_runs(), close_worlds);
        self.0.interceptor.close();
    }

    pub(crate) fn notify(&self, notification: Notification) {
        let mut subscribers = lock(&self.0.subscribers);
        subscribers.retain(|subscriber| !subscriber.is_closed());
        for subscriber in subscribers.iter() {
            subscriber
                .send(notification.clone())
                .or_log("send a notification");
        }
    }

    pub(crate) fn opened(&self, id: &str) -> Result<Arc<OpenWorld>> {
        let open = lock(&self.0.worlds).get(id).cloned();
        open.ok_or_else(|| Error::not_found(format!("No world `{}` is open.", shorten(id, 80))))
    }
}
