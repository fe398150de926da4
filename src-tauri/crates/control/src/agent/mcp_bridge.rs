//! Relays an MCP client's messages to a running world.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use firedrill_listeners::{answer_without_world, client::Reply, health};
use firedrill_model::{Build, Catalog, Code, Error, Result, is_id, json, lock, source::Protocol};
use firedrill_world::blocking;
use serde_json::{Value, json};

use super::{
    endpoint::{self, Endpoint},
    finder::WorldFinder,
    mcp_headers::Handshake,
};
use crate::transport::rpc::{PARSE_ERROR, SERVER_ERROR};

const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// Which operations a client is shown, and under which names.
#[derive(Clone, Default)]
pub struct McpListing {
    pub names: McpNames,
    /// With none, every Tool's.
    pub tool_ids: Vec<String>,
    /// With any, only the operations that have one of them.
    pub tags: Vec<String>,
}

#[derive(Clone, Copy, Default)]
pub enum McpNames {
    #[default]
    Canonical,
    /// Each operation once, under a name that strict model APIs accept.
    Portable,
}

/// One client's session, on any transport.
///
/// It stays with one world while that lives, and then looks for the next, so its client's
/// configuration outlives any restart. With no world it answers from the project's source, since
/// clients do not start a failed server again.
pub struct McpBridge {
    finder: WorldFinder,
    query: String,
    report_problem: fn(&Error),
    /// The world that was last reached.
    current_endpoint: Mutex<Option<Endpoint>>,
    handshake: Mutex<Handshake>,
    /// Stands for the tools that the client was last given, until it is told of a change.
    listed_tools_tag: Mutex<Option<String>>,
}

impl McpBridge {
    /// `report_problem` is told what does not end the session: that no world is running yet, or
    /// that the source does not compile.
    pub async fn start(
        finder: WorldFinder,
        listing: &McpListing,
        report_problem: fn(&Error),
    ) -> Result<Self> {
        let bridge = Self {
            finder,
            query: query_for(listing)?,
            report_problem,
            current_endpoint: Mutex::default(),
            handshake: Mutex::default(),
            listed_tools_tag: Mutex::default(),
        };
        if let Err(error) = bridge.endpoint().await {
            report_problem(&error);
        }
        Ok(bridge)
    }

    /// The reply to one JSON-RPC message or batch; `None` if it needs none.
    pub async fn answer(&self, bytes: Vec<u8>) -> Option<Value> {
        let message = match json::parse(&bytes) {
            Ok(message) => message,
            Err(why) => return Some(error_reply(&json::request_id(&bytes), PARSE_ERROR, &why)),
        };

        let forwarded = self.forward(&message, bytes).await;
        let is_request = message.get("id").is_some() && message.get("method").is_some();
        if message.is_object() && !is_request {
            return None;
        }

        let mut reply = match forwarded {
            Ok(reply) => reply?,
            Err(error) => error_reply(&Value::Null, SERVER_ERROR, &error.message),
        };
        if reply.is_object() {
            reply["id"] = message["id"].clone();
        }
        if message["method"] == "initialize" {
            *lock(&self.handshake) = Handshake::read(&message, &reply);
        }
        Some(reply)
    }

    /// Waits until the tools differ from the client's list, and gives the notification to send.
    pub async fn next_notification(&self) -> Value {
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            let Ok(endpoint) = self.endpoint().await else {
                continue;
            };

            let listed_tag = lock(&self.listed_tools_tag).clone();
            // The newest revision has no handshake, and its clients are told not to keep a list.
            let has_handshake = lock(&self.handshake).protocol_version.is_some();
            if listed_tag.is_none() || !has_handshake {
                continue;
            }

            let current_tag = endpoint.health_header(health::TOOLS_HEADER).await;
            if current_tag.is_some() && current_tag != listed_tag {
                *lock(&self.listed_tools_tag) = current_tag;
                return json!({"jsonrpc": "2.0", "method": "notifications/tools/list_changed"});
            }
        }
    }

    async fn endpoint(&self) -> Result<Endpoint> {
        let current = lock(&self.current_endpoint).clone();
        if let Some(current) = current {
            // One from the environment is a drill's. When that ends, no other world may get its
            // calls.
            if current.world_id.is_none() {
                return Ok(current);
            }
            let same_world = WorldFinder {
                world_id: current.world_id,
                ..self.finder.clone()
            };
            if let Ok(endpoint) = same_world.endpoint(Protocol::Mcp).await {
                return Ok(endpoint);
            }
        }

        let found = self.finder.endpoint(Protocol::Mcp).await;
        *lock(&self.current_endpoint) = found.as_ref().ok().cloned();
        found
    }

    /// `None` if the message needs no reply.
    async fn forward(&self, message: &Value, bytes: Vec<u8>) -> Result<Option<Value>> {
        let reply = match self.endpoint().await {
            Ok(endpoint) => self.answer_from_world(&endpoint, message, bytes).await?,
            Err(why) => self.answer_from_source(&why, message, bytes).await?,
        };
        read_reply(&reply)
    }

    async fn answer_from_world(
        &self,
        world: &Endpoint,
        message: &Value,
        bytes: Vec<u8>,
    ) -> Result<Reply> {
        if message["method"] == "tools/list" {
            let tag = world.health_header(health::TOOLS_HEADER).await;
            *lock(&self.listed_tools_tag) = tag;
        }
        let url = format!("{}{}", world.url, self.query);
        let headers = lock(&self.handshake).headers_for(message, &world.token)?;
        endpoint::send("POST", &url, headers, bytes).await
    }

    /// Each call fails, with the message of `why_no_world`.
    async fn answer_from_source(
        &self,
        why_no_world: &Error,
        message: &Value,
        bytes: Vec<u8>,
    ) -> Result<Reply> {
        let build = self.build_for(message).await;
        // An empty build has none of the Tools that the query may name.
        let query = if build.is_some() {
            self.query.as_str()
        } else {
            ""
        };
        let build = build.unwrap_or_default();

        let actor = match &build.world.layer.actors[..] {
            [only] => Some(only.clone()),
            _ => None,
        };
        if message["method"] == "tools/list" {
            let actor_id = actor.as_ref().map_or("", |actor| &actor.id);
            *lock(&self.listed_tools_tag) = Some(health::tools_tag(&build.hash, actor_id));
        }

        let headers = lock(&self.handshake).headers_for(message, "")?;
        let why = &why_no_world.message;
        Ok(answer_without_world(
            &Catalog::of(build.clone()),
            actor,
            why,
            query,
            headers,
            bytes.into(),
        )
        .await)
    }

    /// `None` if the message's answer does not depend on the Tools, or they do not compile.
    async fn build_for(&self, message: &Value) -> Option<Arc<Build>> {
        let method = message["method"].as_str().unwrap_or_default();
        let is_about_tools = matches!(method, "initialize" | "tools/list" | "tools/call");
        if !is_about_tools && !message.is_array() {
            return None;
        }

        let root = self.finder.root.clone();
        match blocking(move || firedrill_compiler::compile(&root)).await {
            Ok(compiled) => Some(compiled.build),
            Err(error) => {
                (self.report_problem)(&error);
                None
            }
        }
    }
}

fn query_for(listing: &McpListing) -> Result<String> {
    let mut query = String::from(match listing.names {
        McpNames::Canonical => "?names=canonical",
        McpNames::Portable => "?names=portable",
    });
    for id in &listing.tool_ids {
        if !is_id(id) {
            return Err(Error::invalid(format!("`{id}` is not a Tool's id.")));
        }
        query += &format!("&tool={id}");
    }
    for tag in &listing.tags {
        query += "&tag=";
        query.extend(url::form_urlencoded::byte_serialize(tag.as_bytes()));
    }
    Ok(query)
}

/// The JSON-RPC message in the listener's reply. A refusal in plain HTTP becomes an error.
fn read_reply(reply: &Reply) -> Result<Option<Value>> {
    if reply.body.is_empty() && reply.status.is_success() {
        return Ok(None);
    }
    let answer = json::parse(&reply.body).unwrap_or_default();
    if answer.is_array() || answer.get("jsonrpc").is_some() {
        return Ok(Some(answer));
    }

    let sentences: Vec<&str> = ["error", "suggestion"]
        .into_iter()
        .filter_map(|field| answer[field].as_str())
        .collect();
    let message = if sentences.is_empty() {
        format!("The world answered {}.", reply.status)
    } else {
        sentences.join(" ")
    };
    Err(Error::new(Code::Refused, message))
}

fn error_reply(id: &Value, code: i32, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
}
