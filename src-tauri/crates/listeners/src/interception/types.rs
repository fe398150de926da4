//! What an interception starts from, and what it gives.

use std::{collections::HashMap, path::PathBuf};

use firedrill_model::Environment;
use firedrill_world::ActorHandle;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{binding::Endpoint, context::ListenerGroup};

/// What an interception takes from the listeners that it goes with.
pub(crate) struct WorldSide {
    pub handle: ActorHandle,
    pub group: ListenerGroup,
    pub ports: Vec<u16>,
    /// By Tool, the token of the listener that has its routes.
    pub route_tokens: HashMap<String, String>,
}

/// What a program needs to reach a world in place of the real hosts. It holds credentials, so it
/// has no `Debug`.
#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Interception {
    pub proxy: Endpoint,
    /// Those that Tools stand in for, and those of a model that is recorded.
    pub hosts: Vec<String>,
    /// It holds `authority.pem`, for as long as the proxy runs.
    pub directory: PathBuf,
    /// The folder of the code that Node and Python load.
    pub preloads: PathBuf,
    /// To be laid over the program's own variables.
    pub environment: Environment,
    /// The part of `environment` that takes the place of the vendors' keys.
    pub keys: Environment,
    /// Those of this machine that the program needs even when it is isolated.
    pub local_ports: Vec<u16>,
}
