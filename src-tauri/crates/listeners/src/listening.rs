//! One actor's listeners: on ports of their own, or on the shared one.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::Path,
    sync::Arc,
};

use firedrill_model::{
    Catalog, Credential, Environment, Error, Result, Tool, WeakCache, random_hex,
    source::{Protocol, Recipe, RecipeView},
};
use firedrill_world::{ActorHandle, Via};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    apps::App,
    binding::{AppLink, Binding, Connection, Endpoint, Endpoints},
    context::{ListenerContext, ListenerGroup},
    generic::Generic,
    interception::{self, InterceptOptions, Intercepting, Interception, Interceptor, WorldSide},
    listener::{Listener, Scope},
    mcp::Mcp,
    per_build::PerBuild,
    routes::{Routes, colliding_tools},
    server::{BoundPort, Server},
    shared_port::{Membership, SharedPort},
};

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

static CLASHES: WeakCache<Clashes> = WeakCache::new();

/// Where a build's Tools get in each other's way. Finding out compares every pair.
struct Clashes {
    alias: Option<String>,
    tools_with_colliding_routes: BTreeSet<String>,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Ports {
    pub http: Option<u16>,
    pub mcp: Option<u16>,
    pub cli: Option<u16>,
}

pub enum Placement {
    OwnPorts(Ports),
    /// There are no apps then, since each needs an origin of its own.
    Shared(SharedPort),
}

/// The listeners close when this is dropped.
pub struct Listening {
    pub id: String,
    pub handle: ActorHandle,
    group: ListenerGroup,
    placement: Placement,
    clashes: PerBuild<Clashes>,
    protocols: BTreeMap<Protocol, OpenListener>,
    /// These two are by Tool.
    routes: BTreeMap<String, OpenListener>,
    apps: BTreeMap<String, OpenListener>,
    /// Each with the options that it was asked for with, unless it is for another machine.
    interceptions: Vec<(Option<InterceptOptions>, Intercepting)>,
}

struct OpenListener {
    listener: Arc<Listener>,
    port: u16,
    acceptor: Acceptor,
}

enum Acceptor {
    OwnPort(Server),
    Shared { _membership: Membership },
}

impl OpenListener {
    fn endpoint(&self, path: &str) -> Endpoint {
        let context = &self.listener.context;
        Endpoint {
            url: format!("{}{path}", context.origin),
            token: context.credential.expose().into(),
        }
    }
}

impl Listening {
    pub fn start(
        handle: ActorHandle,
        protocols: &[Protocol],
        placement: Placement,
        group: &ListenerGroup,
    ) -> Result<Self> {
        let ports = match placement {
            Placement::OwnPorts(ports) => ports,
            Placement::Shared(_) => Ports::default(),
        };
        let mut listening = Self {
            id: format!("binding_{}", random_hex(8)),
            handle,
            group: group.clone(),
            placement,
            clashes: PerBuild::new(&CLASHES, String::new()),
            protocols: BTreeMap::new(),
            routes: BTreeMap::new(),
            apps: BTreeMap::new(),
            interceptions: Vec::new(),
        };
        if let Some(message) = &listening.clashes().alias {
            return Err(Error::conflict(message));
        }
        for protocol in BTreeSet::from_iter(protocols.iter().copied()) {
            let (scope, via, port) = match protocol {
                Protocol::Http => (
                    Scope::Operations(Generic::new(Routes::Shared)),
                    Via::Http,
                    ports.http,
                ),
                Protocol::Mcp => (Scope::Mcp(Mcp::new()), Via::Mcp, ports.mcp),
                Protocol::Cli => (
                    Scope::Operations(Generic::new(Routes::None)),
                    Via::Cli,
                    ports.cli,
                ),
                Protocol::Direct => (
                    Scope::Operations(Generic::new(Routes::None)),
                    Via::Direct,
                    None,
                ),
            };
            let [_, token_variable] = protocol.variables();
            let listener =
                listening.open(scope, listening.handle.via(via), port, token_variable)?;
            listening.protocols.insert(protocol, listener);
        }
        listening.follow_build()?;
        Ok(listening)
    }

    fn clashes(&self) -> Arc<Clashes> {
        self.clashes.get(self.handle.catalog(), |catalog| Clashes {
            alias: catalog.alias_clash(),
            tools_with_colliding_routes: colliding_tools(catalog),
        })
    }

    fn open(
        &self,
        scope: Scope,
        handle: ActorHandle,
        port: Option<u16>,
        token_source: String,
    ) -> Result<OpenListener> {
        // An app's link is handed to a browser, so it never holds the user's own token.
        let credential = match (&scope, &self.group.network.token) {
            (Scope::App(_), _) | (_, None) => Credential::generate(),
            (_, Some(token)) => token.clone(),
        };
        let listener_at = |origin| {
            let context = ListenerContext {
                handle,
                credential,
                origin,
                stands_in_for: None,
                token_source,
                group: self.group.clone(),
            };
            Arc::new(Listener { context, scope })
        };
        if let Placement::Shared(shared) = &self.placement {
            let port = shared.port()?;
            let listener = listener_at(format!("http://127.0.0.1:{port}"));
            let acceptor = Acceptor::Shared {
                _membership: shared.join(listener.clone()),
            };
            return Ok(OpenListener {
                listener,
                port,
                acceptor,
            });
        }
        let port = BoundPort::bind(&self.group.network, port.unwrap_or(0))?;
        let listener = listener_at(port.origin.clone());
        Ok(OpenListener {
            port: port.number,
            acceptor: Acceptor::OwnPort(port.serve(listener.clone())),
            listener,
        })
    }

    /// Starts and stops the listeners that belong to single Tools. Those that remain keep their
    /// port and token.
    pub fn follow_build(&mut self) -> Result<()> {
        let catalog = self.handle.catalog();
        self.apps
            .retain(|id, _| catalog.tool(id).is_some_and(|tool| tool.app.is_some()));
        self.routes.retain(|id, _| catalog.tool(id).is_some());
        if matches!(self.placement, Placement::OwnPorts(_)) {
            self.open_missing_apps(&catalog)?;
        }
        if self.protocols.contains_key(&Protocol::Http) {
            self.open_missing_routes()?;
        }
        Ok(())
    }

    fn open_missing_apps(&mut self, catalog: &Catalog) -> Result<()> {
        for tool in catalog.tools() {
            if tool.app.is_some() && !self.apps.contains_key(tool.id()) {
                let scope = Scope::App(App {
                    package_id: tool.id().into(),
                });
                let handle = self.handle.via(Via::App).only(tool.id());
                let listener =
                    self.open(scope, handle, None, "the token in the app's link".into())?;
                self.apps.insert(tool.id().into(), listener);
            }
        }
        Ok(())
    }

    fn open_missing_routes(&mut self) -> Result<()> {
        for id in &self.clashes().tools_with_colliding_routes {
            if !self.routes.contains_key(id) {
                let scope = Scope::Operations(Generic::new(Routes::Of(id.clone())));
                let handle = self.handle.via(Via::Http).only(id);
                let listener = self.open(
                    scope,
                    handle,
                    None,
                    format!("the token in a recipe of `{id}`"),
                )?;
                self.routes.insert(id.clone(), listener);
            }
        }
        Ok(())
    }

    pub fn binding(&self) -> Binding {
        let catalog = self.handle.catalog();
        let mut environment = Environment::new();
        for &protocol in self.protocols.keys() {
            if let Some(endpoint) = self.endpoint(protocol) {
                environment.extend(variables(protocol, endpoint));
            }
        }
        let mut connections = Vec::new();
        for tool in catalog.tools() {
            connections.extend(
                tool.manifest
                    .connections
                    .iter()
                    .filter_map(|recipe| self.connection(tool, recipe)),
            );
        }
        Binding {
            binding_id: self.id.clone(),
            actor_id: self.handle.actor_id(),
            environment,
            endpoints: Endpoints {
                http: self.endpoint(Protocol::Http),
                mcp: self.endpoint(Protocol::Mcp),
                cli: self.endpoint(Protocol::Cli),
                direct: self.endpoint(Protocol::Direct),
            },
            route_endpoints: self
                .routes
                .iter()
                .map(|(id, open)| (id.clone(), open.endpoint("")))
                .collect(),
            connections,
            apps: catalog
                .tools()
                .iter()
                .filter_map(|tool| self.app_link(tool))
                .collect(),
        }
    }

    fn endpoint(&self, protocol: Protocol) -> Option<Endpoint> {
        let path = if protocol == Protocol::Mcp {
            "/mcp"
        } else {
            ""
        };
        Some(self.protocols.get(&protocol)?.endpoint(path))
    }

    /// `None` if the recipe's protocol has no listener.
    fn connection(&self, tool: &Tool, recipe: &Recipe) -> Option<Connection> {
        let endpoint = match (recipe.protocol, self.routes.get(tool.id())) {
            (Protocol::Http, Some(own)) => own.endpoint(""),
            // A path, since a client may append to the URL or drop its query.
            (Protocol::Mcp, _) if recipe.view == Some(RecipeView::Tool) => self
                .protocols
                .get(&Protocol::Mcp)?
                .endpoint(&format!("/tools/{}/mcp", tool.id())),
            (protocol, _) => self.endpoint(protocol)?,
        };
        let values = variables(recipe.protocol, endpoint);
        let mut environment = Environment::new();
        for (name, source) in &recipe.environment {
            if let Some(value) = values.get(source) {
                environment.insert(name.clone(), value.clone());
            }
        }
        Some(Connection {
            package_id: tool.id().into(),
            recipe: Recipe {
                environment,
                ..recipe.clone()
            },
        })
    }

    fn app_link(&self, tool: &Tool) -> Option<AppLink> {
        let path = format!(
            "/{}",
            utf8_percent_encode(&tool.app.as_ref()?.entry, ESCAPED_IN_PATH)
        );
        let Endpoint { url, token } = self.apps.get(tool.id())?.endpoint(&path);
        Some(AppLink {
            package_id: tool.id().into(),
            title: tool.title().into(),
            url: format!("{url}#token={token}"),
        })
    }

    /// Where this machine reaches the app whose own port is `port`.
    pub fn app_origin(&self, port: u16) -> Option<&str> {
        let app = self.apps.values().find(|app| app.port == port)?;
        Some(&app.listener.context.origin)
    }

    /// It lasts as long as the listeners. Asking again gives the same one, until a reload changes
    /// what a program would be told.
    pub fn intercept(
        &mut self,
        interceptor: &Interceptor,
        options: InterceptOptions,
    ) -> Result<Interception> {
        let side = self.world_side();
        for (earlier_options, earlier) in &self.interceptions {
            if earlier_options.as_ref() == Some(&options) && earlier.is_current_for(&side) {
                return Ok(earlier.interception.clone());
            }
        }
        let intercepting = interceptor.start(side, &options)?;
        let interception = intercepting.interception.clone();
        self.interceptions.push((Some(options), intercepting));
        Ok(interception)
    }

    /// Opens a proxy beside the listeners, and writes what its programs need into `directory`.
    pub fn intercept_remotely(&mut self, port: u16, directory: &Path) -> Result<()> {
        let intercepting = interception::start_remote(self.world_side(), port, directory)?;
        self.interceptions.push((None, intercepting));
        Ok(())
    }

    fn world_side(&self) -> WorldSide {
        let mut route_tokens = HashMap::new();
        for tool in self.handle.catalog().tools() {
            let open = self.routes.get(tool.id());
            if let Some(open) = open.or(self.protocols.get(&Protocol::Http)) {
                route_tokens.insert(tool.id().into(), open.endpoint("").token);
            }
        }
        let listeners = self.protocols.values().chain(self.routes.values());
        WorldSide {
            handle: self.handle.clone(),
            group: self.group.clone(),
            ports: Vec::from_iter(listeners.chain(self.apps.values()).map(|open| open.port)),
            route_tokens,
        }
    }

    /// Returns once no token works, and the ports of its own are free.
    pub async fn close(self) {
        for (_, intercepting) in self.interceptions {
            intercepting.close().await;
        }
        let listeners = self
            .protocols
            .into_values()
            .chain(self.routes.into_values())
            .chain(self.apps.into_values());
        let mut closing = Vec::new();
        for open in listeners {
            if let Acceptor::OwnPort(server) = open.acceptor {
                closing.push(server.close());
            }
        }
        futures_util::future::join_all(closing).await;
    }
}

fn variables(protocol: Protocol, endpoint: Endpoint) -> Environment {
    let [url_variable, token_variable] = protocol.variables();
    Environment::from([
        (url_variable, endpoint.url),
        (token_variable, endpoint.token),
    ])
}
