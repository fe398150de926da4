//! What a credential of the proxy stands for.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use firedrill_model::{Credential, Destination, HostRule, Result, host_matches, lock};
use firedrill_world::{ActorHandle, Egress, Party};

use super::{
    authority::{Authority, MAX_KEPT_HOSTS},
    upstream::Upstream,
};
use crate::{
    context::ListenerGroup,
    models::Recorder,
    routes::{RouteSet, Routes},
};

/// One program's way through the proxy: its world and actor, and where else it may go.
pub(crate) struct Permit {
    pub credential: Credential,
    pub handle: ActorHandle,
    pub group: ListenerGroup,
    /// Those of the build that the program started with.
    pub hosts: Vec<String>,
    pub authority: Option<Arc<Authority>>,
    /// `None` allows any.
    pub allowed_hosts: Option<Vec<HostRule>>,
    /// Those of the world's own listeners.
    pub world_ports: Vec<u16>,
    pub upstream: Upstream,
    pub routes: HostRoutes,
    pub party: Party,
    pub is_isolated: bool,
    pub recorder: Option<Arc<Recorder>>,
}

/// By host. A table lasts only while something holds it, and connections come and go.
#[derive(Default)]
pub(crate) struct HostRoutes(Mutex<HashMap<String, Arc<RouteSet>>>);

/// By token. The map's hash is keyed at random, so the time of a lookup tells nothing about one.
#[derive(Default)]
pub(crate) struct Permits(Mutex<HashMap<String, Arc<Permit>>>);

/// The permit's token works until this is dropped.
pub(crate) struct Issued {
    permits: Arc<Permits>,
    token: String,
}

impl Permit {
    /// A reload may add a host. One that it removes still gets none of this program's traffic.
    pub fn stands_in_for(&self, host: &str) -> bool {
        self.hosts.iter().any(|known| host_matches(known, host))
            || self.handle.catalog().stand_ins(host).next().is_some()
    }

    /// A client that ignores `NO_PROXY` comes to the world's own listeners through the proxy.
    pub fn is_world_listener(&self, destination: &Destination) -> bool {
        self.world_ports.contains(&destination.port)
            && self.group.network.is_own_host(&destination.host)
    }

    pub fn records(&self, destination: &Destination) -> bool {
        let recorder = self.recorder.as_ref();
        recorder.is_some_and(|recorder| recorder.servers.has(destination))
            && !self.is_world_listener(destination)
    }

    /// Only the agent's connections are listed, since assertions count them.
    pub async fn note_egress(&self, destination: &Destination, egress: Egress) -> Result<()> {
        if self.party != Party::Agent {
            return Ok(());
        }
        self.handle.note_egress(destination, egress).await
    }

    pub fn allows(&self, destination: &Destination) -> bool {
        let rules = self.allowed_hosts.as_ref();
        rules.is_none_or(|rules| rules.iter().any(|rule| rule.matches(destination)))
    }
}

impl HostRoutes {
    pub fn at(&self, host: &str) -> Arc<RouteSet> {
        let mut known = lock(&self.0);
        if let Some(routes) = known.get(host) {
            return routes.clone();
        }
        if known.len() >= MAX_KEPT_HOSTS {
            known.clear();
        }
        let routes = Arc::new(RouteSet::new(Routes::AtHost(host.into())));
        known.insert(host.into(), routes.clone());
        routes
    }
}

impl Permits {
    pub fn issue(self: &Arc<Self>, permit: Permit) -> Issued {
        let token = permit.credential.expose().to_owned();
        lock(&self.0).insert(token.clone(), Arc::new(permit));
        Issued {
            permits: self.clone(),
            token,
        }
    }

    pub fn find(&self, token: &str) -> Option<Arc<Permit>> {
        lock(&self.0).get(token).cloned()
    }
}

impl Drop for Issued {
    fn drop(&mut self) {
        let permit = lock(&self.permits.0).remove(&self.token);
        if let Some(recorder) = permit.as_ref().and_then(|permit| permit.recorder.as_ref()) {
            recorder.stop();
        }
    }
}
