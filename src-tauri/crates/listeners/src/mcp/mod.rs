//! One stateless MCP endpoint for every revision. What a client sends is tidied first, wherever its
//! meaning is plain.

mod catalog;
pub(crate) mod cors;
mod exchange;
mod handler;
mod message;
mod schemas;
pub(crate) mod toolbox;

use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, Mutex},
};

use axum::{
    body::Bytes,
    http::{HeaderMap, HeaderValue, Request, StatusCode, header},
    response::{IntoResponse, Response},
};
use firedrill_model::{
    Catalog, Code, WeakCache, lock, path_segments, shorten, source::Actor, suggest,
};
use serde_json::Value;

use self::{
    catalog::{ToolNames, View},
    exchange::McpExchange,
    handler::Backend,
};
use crate::{
    client::Reply, context::ListenerContext, health, incoming::Incoming, network::Network,
    per_build::PerBuild, refusal::Refusal, responses::bytes_of,
};

const MAX_INTRODUCED: usize = 100;

static NAMES: WeakCache<ToolNames> = WeakCache::new();

pub(crate) struct Mcp {
    names: PerBuild<ToolNames>,
    /// By user agent, the name given in `initialize`; later requests of earlier revisions carry
    /// none.
    introduced: Mutex<HashMap<String, String>>,
}

/// The protocol asks for 403 where other listeners say 421.
pub(crate) fn admit(request: &Incoming, network: &Network) -> Result<(), Refusal> {
    request.require_own_host(network).map_err(|mut refusal| {
        refusal.status = StatusCode::FORBIDDEN;
        refusal
    })
}

impl Mcp {
    pub fn new() -> Self {
        Self {
            names: PerBuild::new(&NAMES, String::new()),
            introduced: Mutex::default(),
        }
    }

    pub async fn answer(
        &self,
        context: &ListenerContext,
        request: &Incoming,
    ) -> Result<Response, Refusal> {
        let only_tool = match path_segments(request.path())[..] {
            [] | ["mcp"] => None,
            ["tools", id, "mcp"] => Some(id),
            ["health"] => return Ok(health::answer(context)),
            _ => {
                return Err(Refusal::no_route(request).suggest(format!(
                    "MCP is at {}/mcp, over Streamable HTTP with a bearer token. Other routes are \
                     on FIREDRILL_HTTP_URL, with a token of their own.",
                    context.origin_for(request)
                )));
            }
        };
        if let Some(response) = cors::preflight(request) {
            return Ok(response);
        }
        request.require_bearer(context)?;
        if matches!(request.method(), "GET" | "DELETE") {
            // Clients try these to open a stream or end a session. There is neither, and asking is
            // no mistake.
            return Ok(Refusal::wrong_method(request, &["POST"]).into_response());
        }
        request.require_method("POST")?;

        let names = self.names.get(context.handle.catalog(), ToolNames::new);
        let view = View {
            actor: context.handle.actor(),
            ..read_view(request, only_tool, &names.catalog)?
        };
        let exchange = McpExchange {
            backend: Backend::World(context.handle.clone()),
            names,
            view,
        };
        let name_client = |message: &Value| {
            let client = self.client_name(request, message);
            context.saw_client(&client);
            client
        };
        exchange.answer(request, name_client).await
    }

    fn client_name(&self, request: &Incoming, message: &Value) -> String {
        let parameters = &message["params"];
        let info = parameters
            .get("clientInfo")
            .unwrap_or(&parameters["_meta"]["io.modelcontextprotocol/clientInfo"]);
        let user_agent = request.user_agent();
        let mut introduced = lock(&self.introduced);
        let Some(name) = info["name"].as_str() else {
            return introduced.get(&user_agent).cloned().unwrap_or(user_agent);
        };
        let version = info["version"].as_str().unwrap_or_default();
        let name = shorten(format!("{name} {version}").trim(), 120);
        if introduced.len() >= MAX_INTRODUCED {
            introduced.clear();
        }
        introduced.insert(user_agent, name.clone());
        name
    }
}

/// What a world with `catalog` would answer to `body`, except that each call fails with the message
/// `why`. `actor` is the one that the world will have, if that is known.
pub async fn answer_without_world(
    catalog: &Catalog,
    actor: Option<Actor>,
    why: &str,
    query: &str,
    headers: HeaderMap,
    body: Bytes,
) -> Reply {
    let (mut head, ()) = Request::post(format!("/mcp{query}"))
        .body(())
        .unwrap_or_default()
        .into_parts();
    head.headers = headers;
    head.headers
        .insert(header::HOST, HeaderValue::from_static("localhost"));
    let request = Incoming { head, body };
    let answer = async {
        let view = View {
            actor,
            ..read_view(&request, None, catalog)?
        };
        let names = Arc::new(ToolNames::new(catalog));
        let exchange = McpExchange {
            backend: Backend::Absent(why.into()),
            names,
            view,
        };
        exchange.answer(&request, |_| String::new()).await
    };
    let (head, body) = answer.await.into_response().into_parts();
    Reply {
        status: head.status,
        headers: head.headers,
        body: bytes_of(body).await,
    }
}

/// `only_tool` is from the path.
fn read_view(
    request: &Incoming,
    only_tool: Option<&str>,
    catalog: &Catalog,
) -> Result<View, Refusal> {
    let invalid =
        |message: String| Refusal::new(StatusCode::BAD_REQUEST, Code::HttpQueryInvalid, message);
    let mut view = View::default();
    view.tools.extend(only_tool.map(String::from));
    for (name, value) in request.query() {
        match (name.to_lowercase().as_str(), value.to_lowercase().as_str()) {
            ("names", "portable") => view.is_portable = true,
            ("names", "canonical" | "") => {}
            ("names", other) => {
                let refusal = invalid(format!("`names={}` is not a view.", shorten(other, 40)));
                return Err(refusal.suggest("Use names=portable, or leave it out."));
            }
            ("tool", ids) => view.tools.extend(ids.split(',').map(String::from)),
            ("tag", tags) => view.tags.extend(tags.split(',').map(String::from)),
            _ => {}
        }
    }
    let known_tags = || {
        let tags = catalog
            .operations()
            .flat_map(|(_, operation)| &operation.tags);
        tags.flatten().map(|tag| tag.to_lowercase())
    };
    if let Some(tag) = view
        .tags
        .iter()
        .find(|tag| !known_tags().any(|known| known == **tag))
    {
        let hint = suggest(tag, BTreeSet::from_iter(known_tags())).unwrap_or_default();
        return Err(
            invalid(format!("No operation has the tag `{}`.", shorten(tag, 96))).suggest(hint),
        );
    }
    if let Some(id) = view.tools.iter().find(|id| catalog.tool(id).is_none()) {
        let hint = suggest(id, catalog.tools().iter().map(|tool| tool.id())).unwrap_or_default();
        return Err(invalid(format!("There is no Tool `{}`.", shorten(id, 96))).suggest(hint));
    }
    Ok(view)
}
