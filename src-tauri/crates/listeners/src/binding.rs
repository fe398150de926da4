//! One actor's listeners, and the values that a client needs to reach them.

use std::collections::BTreeMap;

use firedrill_model::{
    Environment, Error, Result, random_hex,
    source::{Protocol, Recipe, RecipeView},
};
use firedrill_world::{ActorHandle, Via};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

use crate::{
    apps::App,
    generic::{Generic, Routes},
    mcp::Mcp,
    routes::colliding_tools,
    server::{Listener, ListenerGroup},
};

const PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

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

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Ports {
    pub http: Option<u16>,
    pub mcp: Option<u16>,
    pub cli: Option<u16>,
}

/// The listeners close when this is dropped.
pub struct Listening {
    pub id: String,
    pub handle: ActorHandle,
    group: ListenerGroup,
    protocols: BTreeMap<Protocol, Listener>,
    routes: BTreeMap<String, Listener>,
    apps: BTreeMap<String, Listener>,
}

impl Listening {
    pub fn start(
        handle: ActorHandle,
        protocols: &[Protocol],
        ports: Ports,
        group: &ListenerGroup,
    ) -> Result<Self> {
        if let Some((tool, _, owner)) = handle.build().alias_clashes().first() {
            return Err(Error::conflict(format!(
                "An MCP alias of `{}` takes a name that means `{owner}`.",
                tool.id()
            )));
        }
        let (routes, apps) = Default::default();
        let mut listening = Self {
            id: format!("binding_{}", random_hex(8)),
            handle,
            group: group.clone(),
            protocols: BTreeMap::new(),
            routes,
            apps,
        };
        for protocol in std::collections::BTreeSet::from_iter(protocols.iter().copied()) {
            let ([_, token], handle) = (protocol.variables(), &listening.handle);
            let listener = match protocol {
                Protocol::Http => Listener::start(
                    Generic::new(Routes::Shared),
                    handle.via(Via::Http),
                    ports.http.unwrap_or(0),
                    token,
                    group,
                ),
                Protocol::Mcp => Listener::start(
                    Mcp::new(),
                    handle.via(Via::Mcp),
                    ports.mcp.unwrap_or(0),
                    token,
                    group,
                ),
                Protocol::Cli => Listener::start(
                    Generic::new(Routes::None),
                    handle.via(Via::Cli),
                    ports.cli.unwrap_or(0),
                    token,
                    group,
                ),
                Protocol::Direct => Listener::start(
                    Generic::new(Routes::None),
                    handle.via(Via::Direct),
                    0,
                    token,
                    group,
                ),
            };
            listening.protocols.insert(protocol, listener?);
        }
        listening.follow_build()?;
        Ok(listening)
    }

    /// Starts and stops the listeners that belong to single Tools. Those that remain keep their port and token.
    pub fn follow_build(&mut self) -> Result<()> {
        let build = self.handle.build();
        self.apps
            .retain(|id, _| build.tool(id).is_some_and(|tool| tool.app.is_some()));
        for id in build
            .tools
            .iter()
            .filter(|tool| tool.app.is_some())
            .map(|tool| tool.id())
        {
            if !self.apps.contains_key(id) {
                let (app, handle) = (
                    App {
                        package_id: id.into(),
                    },
                    self.handle.via(Via::App).only(id),
                );
                self.apps.insert(
                    id.into(),
                    Listener::start(
                        app,
                        handle,
                        0,
                        "the token in the app's link".into(),
                        &self.group,
                    )?,
                );
            }
        }
        self.routes.retain(|id, _| build.tool(id).is_some());
        for id in colliding_tools(&build)
            .into_iter()
            .filter(|_| self.protocols.contains_key(&Protocol::Http))
        {
            if !self.routes.contains_key(&id) {
                let (handler, handle) = (
                    Generic::new(Routes::Of(id.clone())),
                    self.handle.via(Via::Http).only(&id),
                );
                let listener = Listener::start(
                    handler,
                    handle,
                    0,
                    format!("the token in a recipe of `{id}`"),
                    &self.group,
                )?;
                self.routes.insert(id, listener);
            }
        }
        Ok(())
    }

    pub fn binding(&self) -> Binding {
        let build = self.handle.build();
        let endpoint = |protocol| {
            self.protocols.get(&protocol).map(|listener| {
                listener.endpoint(if protocol == Protocol::Mcp {
                    "/mcp"
                } else {
                    ""
                })
            })
        };
        let variables = |protocol: Protocol, Endpoint { url, token }| -> Environment {
            protocol.variables().into_iter().zip([url, token]).collect()
        };
        let mut connections = Vec::new();
        for (tool, recipe) in build.tools.iter().flat_map(|tool| {
            tool.manifest
                .connections
                .iter()
                .map(move |recipe| (tool, recipe))
        }) {
            let own = self
                .routes
                .get(tool.id())
                .filter(|_| recipe.protocol == Protocol::Http)
                .map(|listener| listener.endpoint(""));
            let Some(mut endpoint) = own.or(endpoint(recipe.protocol)) else {
                continue;
            };
            if recipe.view == Some(RecipeView::Tool) {
                endpoint.url = self.tool_view_url(tool.id()).unwrap_or(endpoint.url);
            }
            let values = variables(recipe.protocol, endpoint);
            let environment = recipe
                .environment
                .iter()
                .filter_map(|(name, source)| Some((name.clone(), values.get(source)?.clone())))
                .collect();
            connections.push(Connection {
                package_id: tool.id().into(),
                recipe: Recipe {
                    environment,
                    ..recipe.clone()
                },
            });
        }
        let apps = self.apps.iter().filter_map(|(id, listener)| {
            let tool = build.tool(id)?;
            let Endpoint { url, token } = listener.endpoint(&format!(
                "/{}",
                utf8_percent_encode(&tool.app.as_ref()?.entry, PATH)
            ));
            Some(AppLink {
                package_id: id.clone(),
                title: tool.title().into(),
                url: format!("{url}#token={token}"),
            })
        });
        Binding {
            binding_id: self.id.clone(),
            actor_id: self.handle.actor_id(),
            environment: self
                .protocols
                .keys()
                .filter_map(|&protocol| Some(variables(protocol, endpoint(protocol)?)))
                .flatten()
                .collect(),
            endpoints: Endpoints {
                http: endpoint(Protocol::Http),
                mcp: endpoint(Protocol::Mcp),
                cli: endpoint(Protocol::Cli),
                direct: endpoint(Protocol::Direct),
            },
            route_endpoints: self
                .routes
                .iter()
                .map(|(id, listener)| (id.clone(), listener.endpoint("")))
                .collect(),
            connections,
            apps: apps.collect(),
        }
    }

    /// A path, since a client may append to the URL or drop its query.
    fn tool_view_url(&self, package_id: &str) -> Option<String> {
        Some(
            self.protocols
                .get(&Protocol::Mcp)?
                .endpoint(&format!("/tools/{package_id}/mcp"))
                .url,
        )
    }

    pub async fn close(self) {
        let listeners = self
            .protocols
            .into_values()
            .chain(self.routes.into_values())
            .chain(self.apps.into_values());
        futures_util::future::join_all(listeners.map(Listener::close)).await;
    }
}
