//! An HTTP proxy in front of any number of worlds. Its credential says which world and actor.
//!
//! `connection` reads where a program wants to go. A host that a Tool stands in for is answered by
//! the world (`stand_in`), and that of a recorded model by its recorder (`model_host`). Any other is
//! noted in the journal and reached unopened (`egress`).

pub(crate) mod authority;
mod connection;
pub(crate) mod egress;
pub(crate) mod failure;
mod model_host;
pub(crate) mod permit;
mod stand_in;
mod tunnel_tls;
pub(crate) mod upstream;

use std::sync::Arc;

use firedrill_model::Result;

use self::permit::Permits;
use crate::{
    network::Network,
    server::{BoundPort, Server},
};

const MAX_CONNECTIONS: usize = 16_384;

/// It closes, with its tunnels, when it is dropped.
pub(crate) struct ProxyPort {
    pub number: u16,
    pub origin: String,
    pub permits: Arc<Permits>,
    _server: Server,
}

impl ProxyPort {
    pub fn open(network: &Network, port: u16) -> Result<Self> {
        let port = BoundPort::bind(network, port)?;
        let permits = Arc::new(Permits::default());
        let own_permits = permits.clone();
        Ok(Self {
            number: port.number,
            origin: port.origin,
            permits,
            _server: Server::start(port.socket, MAX_CONNECTIONS, move |stream| {
                connection::serve(stream, own_permits.clone())
            }),
        })
    }
}
