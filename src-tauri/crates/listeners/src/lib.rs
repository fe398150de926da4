//! The ways into a world: HTTP, vendor routes, MCP and apps, and the way out for callbacks.
//!
//! A request is accepted by a port (`server`), identified by that port or by its token
//! (`shared_port`), and routed by one handler (`listener`). A listener reaches its world only as
//! one actor, and decides nothing about a call itself.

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
mod listener;
mod listening;
mod mcp;
mod per_build;
mod refusal;
mod responses;
mod routes;
mod server;
mod shared_port;

pub use binding::{AppLink, Binding, Connection, Endpoint, Endpoints};
pub use callback_sender::CallbackSender;
pub use callbacks::Receiver;
pub use clients::{Client, Clients};
pub use context::ListenerGroup;
pub use listening::{Listening, Placement, Ports};
pub use mcp::answer_without_world;
pub use shared_port::SharedPort;
