//! One stateless MCP endpoint for every revision. What a client sends is tidied first, wherever its meaning is plain.

mod catalog;
mod cors;
mod handler;
mod message;
mod schemas;

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

use axum::{
    body::{Body, Bytes},
    http::{HeaderMap, HeaderValue, Request, StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
};
use firedrill_model::{Build, Code, json, lock, path_segments, shorten, source::Actor};
use http_body_util::Full;
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};
use serde_json::Value;

use self::{
    catalog::{Catalog, View},
    handler::{Backend, McpRequest},
    message::Posted,
};
use crate::{
    PerBuild,
    client::Reply,
    guard::{self, Incoming},
    health,
    refusal::{Refusal, bytes_of},
    server::{Handler, ListenerContext},
};

const MAX_INTRODUCED: usize = 100;

pub(crate) struct Mcp {
    catalog: PerBuild<Catalog>,
    /// By user agent, the name given in `initialize`; later requests of earlier revisions carry none.
    introduced: Mutex<HashMap<String, String>>,
}

impl Mcp {
    pub fn new() -> Self {
        Self {
            catalog: PerBuild::new(),
            introduced: Mutex::default(),
        }
    }

    fn client_name(&self, request: &Incoming, message: &Value) -> String {
        let parameters = &message["params"];
        let info = parameters
            .get("clientInfo")
            .unwrap_or(&parameters["_meta"]["io.modelcontextprotocol/clientInfo"]);
        let mut introduced = lock(&self.introduced);
        let Some(name) = info["name"].as_str() else {
            return introduced
                .get(&request.user_agent())
                .cloned()
                .unwrap_or(request.user_agent());
        };
        let name = shorten(
            format!("{name} {}", info["version"].as_str().unwrap_or_default()).trim(),
            120,
        );
        if introduced.len() >= MAX_INTRODUCED {
            introduced.clear();
        }
        introduced.insert(request.user_agent(), name.clone());
        name
    }
}

impl Handler for Mcp {
    fn admit(&self, _: &ListenerContext, head: &Parts) -> Result<(), Refusal> {
        guard::require_loopback(head).map_err(|mut refusal| {
            refusal.status = StatusCode::FORBIDDEN;
            refusal
        })
    }

    fn finish(&self, request: &Incoming, response: &mut Response) {
        cors::allow_loopback_page(request, response);
    }

    async fn answer(
        &self,
        context: &Arc<ListenerContext>,
        request: &Incoming,
    ) -> Result<Response, Refusal> {
        let only_tool = match path_segments(request.path())[..] {
            [] | ["mcp"] => None,
            ["tools", id, "mcp"] => Some(id),
            ["health"] => return Ok(health::answer(context)),
            _ => {
                return Err(Refusal::no_route(request).suggest(format!(
                    "MCP is at {}/mcp, over Streamable HTTP with a bearer token. Other routes are on FIREDRILL_HTTP_URL.",
                    context.origin
                )));
            }
        };
        if let Some(response) = cors::preflight(request) {
            return Ok(response);
        }
        request.require_bearer(context)?;
        if matches!(request.method(), "GET" | "DELETE") {
            // Clients try these to open a stream or end a session. There is neither, and asking is no mistake.
            return Ok(Refusal::wrong_method(request, &["POST"]).into_response());
        }
        request.require_method("POST")?;
        let catalog = self.catalog.get(&context.handle.build(), Catalog::new);
        let view = View {
            actor: context.handle.actor(),
            ..read_view(request, only_tool, &catalog)?
        };
        let endpoint = Endpoint {
            backend: Backend::World(context.handle.clone()),
            catalog,
            view,
        };
        let name_client = |message: &Value| {
            let client = self.client_name(request, message);
            context.saw_client(&client);
            client
        };
        endpoint.answer(request, name_client).await
    }
}

/// What a world of `build` would answer to `body`, except that each call fails with the message `why`.
/// `actor` is the one that the world will have, if that is known.
pub async fn answer_without_world(
    build: &Arc<Build>,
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
    let (request, catalog) = (Incoming { head, body }, Arc::new(Catalog::new(build)));
    let answer = async {
        let view = View {
            actor,
            ..read_view(&request, None, &catalog)?
        };
        Endpoint {
            backend: Backend::Absent(why.into()),
            catalog,
            view,
        }
        .answer(&request, |_| String::new())
        .await
    };
    let (head, body) = answer.await.into_response().into_parts();
    Reply {
        status: head.status,
        headers: head.headers,
        body: bytes_of(body).await,
    }
}

/// What the messages of one HTTP request share.
struct Endpoint {
    backend: Backend,
    catalog: Arc<Catalog>,
    view: View,
}

impl Endpoint {
    async fn answer(
        &self,
        request: &Incoming,
        name_client: impl Fn(&Value) -> String,
    ) -> Result<Response, Refusal> {
        let messages = match message::read(request)? {
            Posted::One(message) => {
                return self
                    .answer_one(request, name_client(&message), message)
                    .await;
            }
            Posted::Batch(messages) => messages,
        };
        let mut replies = Vec::new();
        for message in messages {
            let response = match self
                .answer_one(request, name_client(&message), message)
                .await
            {
                Ok(response) => response,
                Err(refusal) => {
                    if let Backend::World(handle) = &self.backend {
                        handle.refuse(refusal.to_refused(request)).await;
                    }
                    refusal.into_response()
                }
            };
            // A notification has no reply.
            replies.extend(
                Some(bytes_of(response.into_body()).await).filter(|reply| !reply.is_empty()),
            );
        }
        if replies.is_empty() {
            return Ok(StatusCode::ACCEPTED.into_response());
        }
        let list = [b"[", &replies.join(&b',')[..], b"]"].concat();
        Ok(([(header::CONTENT_TYPE, "application/json")], list).into_response())
    }

    async fn answer_one(
        &self,
        request: &Incoming,
        client: String,
        mut message: Value,
    ) -> Result<Response, Refusal> {
        let arguments = message::take_arguments(&mut message)?;
        let mut head = request.head.clone();
        head.headers.insert(
            header::ACCEPT,
            HeaderValue::from_static("application/json, text/event-stream"),
        );
        head.headers.insert(
            header::CONTENT_TYPE,
            HeaderValue::from_static("application/json"),
        );
        head.headers.remove(header::CONTENT_LENGTH);
        let mcp_request = Arc::new(McpRequest {
            backend: self.backend.clone(),
            catalog: self.catalog.clone(),
            view: self.view.clone(),
            client,
            arguments: Mutex::new(arguments),
            is_from_stdio: request.user_agent().starts_with("firedrill world mcp"),
            is_journalled: AtomicBool::new(false),
        });
        let body = Full::new(Bytes::from(json::text(&message)));
        let response = service(mcp_request.clone())
            .handle(Request::from_parts(head, body))
            .await
            .map(Body::new);
        if response.status().is_success() || mcp_request.is_journalled.load(Ordering::Relaxed) {
            return Ok(response);
        }
        let (head, body) = response.into_parts();
        let body = bytes_of(body).await;
        let error = json::parse(&body).unwrap_or_default();
        let why = error["error"]["message"]
            .as_str()
            .map_or_else(|| String::from_utf8_lossy(&body), Into::into);
        let mut refusal = Refusal::new(head.status, Code::HttpMcpInvalid, shorten(&why, 500));
        if error.is_null() {
            return Err(message::as_rpc(
                refusal,
                message::INVALID_REQUEST,
                &message["id"],
            ));
        }
        refusal.response = Some(Response::from_parts(head, body.clone().into()));
        Err(refusal)
    }
}

fn service(
    mcp_request: Arc<McpRequest>,
) -> StreamableHttpService<Arc<McpRequest>, NeverSessionManager> {
    // The shared guard has checked the host and the size already.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts()
        .with_max_request_body_bytes(usize::MAX);
    StreamableHttpService::new(move || Ok(mcp_request.clone()), Arc::default(), config)
}

/// `only_tool` is from the path.
fn read_view(
    request: &Incoming,
    only_tool: Option<&str>,
    catalog: &Catalog,
) -> Result<View, Refusal> {
    let invalid =
        |message: String| Refusal::new(StatusCode::BAD_REQUEST, Code::HttpQueryInvalid, message);
    let mut view = View {
        tools: only_tool.map(String::from).into_iter().collect(),
        ..View::default()
    };
    for (name, value) in request.query() {
        match (name.to_lowercase().as_str(), value.to_lowercase().as_str()) {
            ("names", "portable") => view.is_portable = true,
            ("names", "canonical" | "") => {}
            ("names", other) => {
                return Err(
                    invalid(format!("`names={}` is not a view.", shorten(other, 40)))
                        .suggest("Use names=portable, or leave it out."),
                );
            }
            ("tool", ids) => view.tools.extend(ids.split(',').map(String::from)),
            _ => {}
        }
    }
    if let Some(id) = view
        .tools
        .iter()
        .find(|id| catalog.build.tool(id).is_none())
    {
        let hint = firedrill_model::suggest(id, catalog.build.tools.iter().map(|tool| tool.id()));
        return Err(invalid(format!("There is no Tool `{}`.", shorten(id, 96)))
            .suggest(hint.unwrap_or_default()));
    }
    Ok(view)
}
