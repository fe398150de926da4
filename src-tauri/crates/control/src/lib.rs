//! The operator's API: open worlds, watch and change them, and run drills.
//!
//! Each method is declared once, in [`api`]. Tauri IPC and `firedrill control` are thin transports over
//! [`Control::request`]; a Rust program calls the methods directly.
//!
//! ```no_run
//! use firedrill_control::{Control, api};
//!
//! # async fn example() -> firedrill_control::Result<()> {
//! let control = Control::new();
//! let world = control.world_open(api::OpenParams { root: "my-project".into(), ..Default::default() }).await?;
//! let binding = control.world_listen(&world.world_instance_id, api::ListenParams::default()).await?;
//! println!("{}", binding.environment["FIREDRILL_MCP_URL"]);
//! control.close().await;
//! # Ok(())
//! # }
//! ```

pub mod agent;
pub mod api;
mod authoring;
mod environment;
mod methods;
mod open_world;
mod project_folder;
mod running;
mod source_watch;
pub mod transport;
mod workspace;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use firedrill_model::lock;
pub use firedrill_model::{Code, Error, Result};
use tokio::sync::mpsc;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{api::Notification, open_world::OpenWorld};
pub use crate::{
    project_folder::{is_project, nearest_project},
    source_watch::SourceWatch,
};

/// The worlds and runs of one operator. Clones share them. It needs a Tokio runtime.
#[derive(Clone, Default)]
pub struct Control(Arc<Shared>);

#[derive(Default)]
struct Shared {
    worlds: Mutex<HashMap<String, Arc<OpenWorld>>>,
    /// By the caller's own key.
    runs: Mutex<HashMap<String, CancellationToken>>,
    invocations: Mutex<HashMap<String, methods::drills::Awaited>>,
    subscribers: Mutex<Vec<mpsc::UnboundedSender<Notification>>>,
    closing: CancellationToken,
    running: TaskTracker,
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

    /// Cancels every run, and closes every world with its listeners.
    pub async fn close(&self) {
        let worlds: Vec<_> = lock(&self.0.worlds)
            .drain()
            .map(|(_, world)| world)
            .collect();
        tokio::join!(
            self.cancel_runs(),
            futures_util::future::join_all(worlds.iter().map(|world| world.close()))
        );
    }

    fn notify(&self, notification: Notification) {
        lock(&self.0.subscribers)
            .retain(|subscriber| subscriber.send(notification.clone()).is_ok());
    }

    fn opened(&self, id: &str) -> Result<Arc<OpenWorld>> {
        let open = lock(&self.0.worlds).get(id).cloned();
        open.ok_or_else(|| {
            Error::not_found(format!(
                "No world `{}` is open.",
                firedrill_model::shorten(id, 80)
            ))
        })
    }
}
