//! The ways into a world: HTTP, vendor routes, MCP and apps, and the way out for callbacks.
//!
//! A request is accepted by a port (`server`), identified by that port or by its token
//! (`shared_port`, `proxy`), and routed (`listener`, `routes`). A listener reaches its world only
//! as one actor, and decides nothing about a call itself.

mod apps;
mod binding;
mod body;
mod callback_sender;
mod callbacks;
mod checks;
pub mod client;
mod clients;
mod coded;
mod context;
mod generic;
pub mod health;
mod incoming;
mod interception;
mod isolation;
mod listener;
mod listening;
mod mcp;
mod models;
mod network;
mod per_build;
mod proxy;
mod refusal;
mod reply_plan;
mod responses;
mod routes;
mod server;
mod shared_port;
mod tls;
mod websocket;

pub use binding::{AppLink, Binding, Connection, Endpoint, Endpoints};
pub use callback_sender::CallbackSender;
pub use callbacks::Receiver;
pub use clients::{Client, Clients};
pub use context::ListenerGroup;
pub use interception::{InterceptOptions, Interception, Interceptor, OwnVariables};
pub use isolation::{Relay, spawn_isolated};
pub use listening::{Listening, Placement, Ports};
pub use mcp::{
    answer_without_world,
    toolbox::{ToolCall, ToolFormat, ToolSpec, Toolbox, outcome_texts, read_arguments},
};
pub use models::{
    BASE_URL_VARIABLES, ModelMessage, ModelRecording, Replay, ReplayOutcome, STAND_IN_KEY,
    messages_of, whole_body,
};
pub use network::Network;
pub use shared_port::SharedPort;

/// For a server that is no way into a world, but takes requests by the same rules.
pub mod http {
    pub use axum::{
        body::Body,
        http::{HeaderName, HeaderValue, StatusCode, header},
        response::{IntoResponse, Response},
    };

    pub use crate::{
        body::BodyReader,
        incoming::Incoming,
        refusal::Refusal,
        responses::json_text_response,
        server::{BoundPort, Server, Service},
        websocket::{Upgrade, WebSocket},
    };
}
