//! The ways into a world: HTTP, vendor routes, MCP and apps, and the way out for callbacks.
//! A listener reaches its world only as one actor, and decides nothing about a call itself.

mod apps;
mod binding;
mod callback_sender;
mod callbacks;
pub mod client;
mod clients;
mod coded;
mod generic;
mod guard;
pub mod health;
mod mcp;
mod refusal;
mod routes;
mod server;

use std::sync::{Arc, Mutex};

pub use binding::{AppLink, Binding, Connection, Endpoint, Endpoints, Listening, Ports};
pub use callback_sender::CallbackSender;
pub use callbacks::Receiver;
pub use clients::{Client, Clients};
use firedrill_model::{Build, lock};
pub use mcp::answer_without_world;
pub use server::ListenerGroup;

/// Something derived from a build, made again after a reload.
struct PerBuild<T>(Mutex<Option<(String, Arc<T>)>>);

impl<T> PerBuild<T> {
    fn new() -> Self {
        Self(Mutex::new(None))
    }

    fn get(&self, build: &Arc<Build>, derive: impl FnOnce(&Arc<Build>) -> T) -> Arc<T> {
        let mut kept = lock(&self.0);
        kept.take_if(|(hash, _)| *hash != build.hash);
        kept.get_or_insert_with(|| (build.hash.clone(), Arc::new(derive(build))))
            .1
            .clone()
    }
}
