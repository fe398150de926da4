//! The values that a client needs to reach one actor's listeners.

use std::collections::BTreeMap;

use firedrill_model::{Environment, source::Recipe};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

/// It holds credentials, so it has no `Debug`.
#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Binding {
    pub binding_id: String,
    pub actor_id: String,
    /// The canonical `FIREDRILL_*` variables.
    pub environment: Environment,
    pub endpoints: Endpoints,
    /// For each Tool whose routes collide with another's.
    pub route_endpoints: BTreeMap<String, Endpoint>,
    pub connections: Vec<Connection>,
    pub apps: Vec<AppLink>,
}

#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Endpoints {
    pub http: Option<Endpoint>,
    pub mcp: Option<Endpoint>,
    pub cli: Option<Endpoint>,
    pub direct: Option<Endpoint>,
}

#[derive(Clone, Serialize, Deserialize, TS)]
pub struct Endpoint {
    pub url: String,
    pub token: String,
}

/// A recipe with its values filled in.
#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Connection {
    pub package_id: String,
    #[serde(flatten)]
    pub recipe: Recipe,
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AppLink {
    pub package_id: String,
    pub title: String,
    pub url: String,
}
