//! The ways into a world: HTTP, vendor routes, MCP and apps, and the way out for callbacks.
//! A listener reaches its world only as one actor, and decides nothing about a call itself.

mod apps;
mod binding;
mod callbacks;
pub mod client;
mod clients;
mod coded;
mod courier;
mod generic;
mod guard;
pub mod health;
mod mcp;
mod refusal;
mod routes;
mod server;

use std::sync::{Arc, Mutex};

pub use binding::{AppLink, Binding, Connection, Endpoint, Endpoints, Listening, Ports};
pub use callbacks::Receiver;
pub use clients::{Client, Clients};
pub use courier::Courier;
use firedrill_model::{Build, lock};
pub use mcp::answer_without_world;
pub use routes::ENCODER_FAILED;
pub use server::Surroundings;

/// Something derived from a build, made again after a reload.
struct PerBuild<T>(Mutex<Option<(String, Arc<T>)>>);

impl<T> PerBuild<T> {
    fn new() -> Self {
        Self(Mutex::new(None))
    }

    fn get(&self, build: &Arc<Build>, derive: impl FnOnce(&Arc<Build>) -> T) -> Arc<T> {
        let mut kept = lock(&self.0);
        kept.take_if(|(hash, _)| *hash != build.hash);
        kept.get_or_insert_with(|| (build.hash.clone(), Arc::new(derive(build)))).1.clone()
    }
}
