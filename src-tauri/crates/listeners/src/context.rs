//! Who a listener is.

use std::path::PathBuf;

use firedrill_model::Credential;
use firedrill_world::ActorHandle;

use crate::{clients::Clients, incoming::Incoming, network::Network};

/// What all listeners of a world share.
#[derive(Clone, Default)]
pub struct ListenerGroup {
    /// The project's folder.
    pub root: PathBuf,
    pub clients: Clients,
    pub network: Network,
}

/// A listener's identity, and its whole authority.
pub(crate) struct ListenerContext {
    pub handle: ActorHandle,
    pub credential: Credential,
    /// `http://127.0.0.1:PORT`, or that of the host which it stands in for.
    pub origin: String,
    /// That host. The proxy has then checked the credential, and a request needs none.
    pub stands_in_for: Option<String>,
    /// Where a client finds the right token.
    pub token_source: String,
    pub group: ListenerGroup,
}

impl ListenerContext {
    /// The origin as the client knows it, for the links in an answer.
    pub fn origin_for(&self, request: &Incoming) -> String {
        match request.header("host") {
            Some(host) if self.stands_in_for.is_none() => format!("http://{host}"),
            _ => self.origin.clone(),
        }
    }

    pub fn saw_client(&self, name: &str) {
        self.group.clients.saw(&self.handle, name);
    }
}
