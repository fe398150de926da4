//! Who has called, for Connect to list.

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
        let name = redact(name);
        let via = handle.way_in();
        let actor_id = handle.actor_id();
        let now = wall_ms();

        let mut clients = lock(&self.0);
        let is_same = |client: &Client| {
            client.name == name && client.via == via && client.actor_id == actor_id
        };
        let mut client = match clients.iter().position(is_same) {
            Some(position) => clients.remove(position),
            None => Client {
                name: name.into_owned(),
                via,
                actor_id,
                requests: 0,
                first_ms: now,
                last_ms: now,
            },
        };
        client.requests += 1;
        client.last_ms = now;
        clients.insert(0, client);
        clients.truncate(MAX_CLIENTS);
    }
}
