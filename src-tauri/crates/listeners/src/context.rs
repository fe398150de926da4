//! Who a listener is.

use std::path::PathBuf;

use firedrill_model::Credential;
use firedrill_world::ActorHandle;

use crate::clients::Clients;

/// What all listeners of a world share.
#[derive(Clone, Default)]
pub struct ListenerGroup {
    /// The project's folder.
    pub root: PathBuf,
    pub clients: Clients,
}

/// A listener's identity, and its whole authority.
pub(crate) struct ListenerContext {
    pub handle: ActorHandle,
    pub credential: Credential,
    /// `http://127.0.0.1:PORT`.
    pub origin: String,
    /// Where a client finds the right token.
    pub token_source: String,
    pub group: ListenerGroup,
}

impl ListenerContext {
    pub fn saw_client(&self, name: &str) {
        self.group.clients.saw(&self.handle, name);
    }
}
