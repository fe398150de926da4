//! Takes the messages of one HTTP request through the protocol library.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, Ordering},
};

use axum::{
    body::{Body, Bytes},
    http::{HeaderValue, Request, StatusCode, header},
    response::{IntoResponse, Response},
};
use firedrill_model::{Code, json, shorten};
use http_body_util::Full;
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};
use serde_json::Value;

use super::{
    catalog::{ToolNames, View},
    handler::{Backend, McpRequest},
    message::{self, Posted},
};
use crate::{
    incoming::{Incoming, checked_traceparent},
    refusal::Refusal,
    reply_plan,
    responses::bytes_of,
};

/// What the messages of one HTTP request share.
pub(super) struct McpExchange {
    pub backend: Backend,
    pub names: Arc<ToolNames>,
    pub view: View,
}

impl McpExchange {
    pub async fn answer(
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
        let mut is_dropped = false;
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
            is_dropped |= reply_plan::is_dropped(&response);
            // A notification has no reply.
            let reply = bytes_of(response.into_body()).await;
            if !reply.is_empty() {
                replies.push(reply);
            }
        }
        if is_dropped {
            return Ok(reply_plan::dropped());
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
        let in_message = message["params"]["_meta"]["traceparent"].as_str();
        let traceparent = in_message
            .and_then(checked_traceparent)
            .or_else(|| request.traceparent());
        let mcp_request = Arc::new(McpRequest {
            backend: self.backend.clone(),
            names: self.names.clone(),
            view: self.view.clone(),
            client,
            traceparent,
            arguments: Mutex::new(message::take_arguments(&mut message)?),
            is_from_stdio: request.user_agent().starts_with("firedrill world mcp"),
            is_journalled: AtomicBool::new(false),
            is_dropped: AtomicBool::new(false),
        });
        let response = service(mcp_request.clone())
            .handle(tidied(request, &message))
            .await
            .map(Body::new);
        if mcp_request.is_dropped.load(Ordering::Relaxed) {
            return Ok(reply_plan::dropped());
        }
        if response.status().is_success() || mcp_request.is_journalled.load(Ordering::Relaxed) {
            return Ok(response);
        }
        Err(refusal_by_library(response, &message["id"]).await)
    }
}

/// With the headers that the library insists on, and that many clients leave out.
fn tidied(request: &Incoming, message: &Value) -> Request<Full<Bytes>> {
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
    Request::from_parts(head, Full::new(Bytes::from(json::text(message))))
}

async fn refusal_by_library(response: Response, request_id: &Value) -> Refusal {
    let (head, body) = response.into_parts();
    let body = bytes_of(body).await;
    let error = json::parse(&body).unwrap_or_default();
    let why = match error["error"]["message"].as_str() {
        Some(message) => message.into(),
        None => String::from_utf8_lossy(&body),
    };
    let mut refusal = Refusal::new(head.status, Code::HttpMcpInvalid, shorten(&why, 500));
    if error.is_null() {
        return message::as_rpc(refusal, message::INVALID_REQUEST, request_id);
    }
    refusal.response = Some(Response::from_parts(head, body.into()));
    refusal
}

fn service(
    mcp_request: Arc<McpRequest>,
) -> StreamableHttpService<Arc<McpRequest>, NeverSessionManager> {
    // The listener has checked the host and the size already.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts()
        .with_max_request_body_bytes(usize::MAX);
    StreamableHttpService::new(move || Ok(mcp_request.clone()), Arc::default(), config)
}
