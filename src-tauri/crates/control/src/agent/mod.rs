//! Using a running world as an agent does: through its listeners, with one actor's authority.
//!
//! The world may be in any process. A [`WorldFinder`] says which one is meant, a [`WorldClient`]
//! lists and calls its operations, and an [`McpBridge`] relays an MCP client's messages to it.

mod client;
mod drill_variables;
mod endpoint;
mod finder;
mod mcp_bridge;
mod mcp_headers;

pub use client::WorldClient;
pub use finder::{AGENT_VARIABLE, WorldFinder};
pub use mcp_bridge::{McpBridge, McpListing, McpNames};
