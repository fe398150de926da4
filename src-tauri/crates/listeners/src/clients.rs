use std::sync::{Arc, Mutex};

use firedrill_model::{lock, redact, wall_ms};
use firedrill_world::{ActorHandle, Via};
use serde::Serialize;
use ts_rs::TS;

const MAX_CLIENTS: usize = 100;

/// A program that has shown a valid token.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Client {
    pub name: String,
    pub via: Via,
    pub actor_id: String,
    pub requests: u64,
    pub first_ms: u64,
    pub last_ms: u64,
}

#[derive(Clone, Default)]
pub struct Clients(Arc<Mutex<Vec<Client>>>);

impl Clients {
    /// The most recent first.
    pub fn list(&self) -> Vec<Client> {
        lock(&self.0).clone()
    }

    pub(crate) fn saw(&self, handle: &ActorHandle, name: &str) {
        let (name, via, actor_id, now) =
            (redact(name), handle.way_in(), handle.actor_id(), wall_ms());
        let mut clients = lock(&self.0);
        let known = clients.iter().position(|client| {
            client.name == name && client.via == via && client.actor_id == actor_id
        });
        let new = || Client {
            name: name.to_string(),
            via,
            actor_id: actor_id.clone(),
            requests: 0,
            first_ms: now,
            last_ms: now,
        };
        let client = known.map_or_else(new, |at| clients.remove(at));
        clients.insert(
            0,
            Client {
                requests: client.requests + 1,
                last_ms: now,
                ..client
            },
        );
        clients.truncate(MAX_CLIENTS);
    }
}
