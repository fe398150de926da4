//! A stdio MCP server that forwards each message to a running world.
//!
//! It stays with one world while that lives, and then looks for the next, so its client's configuration outlives any
//! restart. With no world it answers from the project's source, since clients do not start a failed server again.

use std::{
    process::ExitCode,
    sync::{Arc, Mutex},
    time::Duration,
};

use firedrill_control::{
    Code, Error, Result,
    api::Protocol,
    internal::{
        answer_without_world,
        client::{self, Reply},
        compiler, health,
        model::{Build, is_id, json, lock},
    },
};
use serde_json::{Value, json};
use tokio::task::JoinSet;

use super::stdin_lines;
use crate::{
    finder::{Endpoint, Finder, unreachable_world},
    launch::say,
    output::note,
};

/// Further messages wait in the pipe, so that a burst never passes the listener's limit on connections.
const MAX_IN_FLIGHT: usize = 32;
const LOOK_EVERY: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct Flags {
    /// With portable, list each operation once, under a name that strict model APIs accept
    #[arg(long, value_parser = ["canonical", "portable"], default_value = "canonical")]
    names: String,
    /// List only this Tool's operations; may be repeated
    #[arg(long, value_name = "ID")]
    tool: Vec<String>,
}

struct Bridge {
    finder: Finder,
    query: String,
    /// The world that was last reached.
    current: Mutex<Option<Endpoint>>,
    /// From `initialize`. Over HTTP, every later request repeats them.
    greeting: Mutex<Greeting>,
    /// Stands for the tools that the client was last given, until it is told that they have changed.
    listed_tools: Mutex<Option<String>>,
}

#[derive(Clone, Default)]
struct Greeting {
    version: Option<String>,
    client: Option<String>,
}

pub async fn run(finder: Finder, flags: Flags) -> Result<ExitCode> {
    if let Some(id) = flags.tool.iter().find(|id| !is_id(id)) {
        return Err(Error::invalid(format!("`{id}` is not a Tool's id.")));
    }
    let tools: String = flags.tool.iter().map(|id| format!("&tool={id}")).collect();
    let (current, greeting, listed_tools) = Default::default();
    let bridge = Arc::new(Bridge {
        finder,
        query: format!("?names={}{tools}", flags.names),
        current,
        greeting,
        listed_tools,
    });
    if let Err(error) = bridge.endpoint().await {
        note(error);
    }
    tokio::spawn(bridge.clone().report_changed_tools());
    let (mut lines, mut pending) = (stdin_lines(), JoinSet::new());
    while let Some(line) = lines.recv().await {
        if pending.len() == MAX_IN_FLIGHT {
            pending.join_next().await;
        }
        pending.spawn(bridge.clone().relay(line));
    }
    pending.join_all().await;
    Ok(ExitCode::SUCCESS)
}

impl Bridge {
    async fn endpoint(&self) -> Result<Endpoint> {
        let current = lock(&self.current).clone();
        if let Some(current) = current {
            // One from the environment is a drill's. When that ends, no other world may get its calls.
            let Some(world_id) = current.world_id.clone() else {
                return Ok(current);
            };
            let same_world = Finder {
                world_id: Some(world_id),
                ..self.finder.clone()
            };
            if let Ok(endpoint) = same_world.endpoint(Protocol::Mcp).await {
                return Ok(endpoint);
            }
        }
        let found = self.finder.endpoint(Protocol::Mcp).await;
        *lock(&self.current) = found.clone().ok();
        found
    }

    async fn report_changed_tools(self: Arc<Self>) {
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            let Ok(endpoint) = self.endpoint().await else {
                continue;
            };
            let listed = lock(&self.listed_tools).clone();
            // The newest revision has no handshake, and its clients are told not to keep a list.
            if listed.is_none() || lock(&self.greeting).version.is_none() {
                continue;
            }
            let tools = endpoint.health_header(health::TOOLS_HEADER).await;
            if tools.is_some() && tools != listed {
                *lock(&self.listed_tools) = tools;
                say(json!({"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}));
            }
        }
    }

    async fn relay(self: Arc<Self>, line: Vec<u8>) {
        let message = match json::parse(&line) {
            Ok(message) => message,
            Err(why) => return say(failure(&json::request_id(&line), -32700, why)),
        };
        let reply = self.forward(&message, line).await;
        if message.is_object() && (message.get("id").is_none() || message.get("method").is_none()) {
            return;
        }
        let mut reply = match reply {
            Ok(Some(reply)) => reply,
            Ok(None) => return,
            Err(error) => failure(&Value::Null, -32000, error.message),
        };
        if reply.is_object() {
            reply["id"] = message["id"].clone();
        }
        if message["method"] == "initialize" {
            let text = |value: &Value| value.as_str().map(String::from);
            *lock(&self.greeting) = Greeting {
                version: text(&reply["result"]["protocolVersion"]),
                client: text(&message["params"]["clientInfo"]["name"]),
            };
        }
        say(reply);
    }

    /// `None` if the message needs no reply.
    async fn forward(&self, message: &Value, line: Vec<u8>) -> Result<Option<Value>> {
        let lists_tools = message["method"] == "tools/list";
        let reply = match self.endpoint().await {
            Ok(endpoint) => {
                if lists_tools {
                    let tools = endpoint.health_header(health::TOOLS_HEADER).await;
                    *lock(&self.listed_tools) = tools;
                }
                let (url, headers) = (
                    endpoint.url + &self.query,
                    self.headers(message, &endpoint.token)?,
                );
                client::send("POST", &url, headers, line, Duration::from_secs(120))
                    .await
                    .map_err(unreachable_world)?
            }
            Err(why) => self.answer_from_source(message, line, why).await?,
        };
        let answer = json::parse(&reply.body).unwrap_or_default();
        if reply.body.is_empty() && reply.status.is_success() {
            return Ok(None);
        }
        if answer.is_array() || answer.get("jsonrpc").is_some() {
            return Ok(Some(answer));
        }
        let said: Vec<&str> = ["error", "suggestion"]
            .iter()
            .filter_map(|field| answer[field].as_str())
            .collect();
        let said = if said.is_empty() {
            format!("The world answered {}.", reply.status)
        } else {
            said.join(" ")
        };
        Err(Error::new(Code::Refused, said))
    }

    async fn answer_from_source(
        &self,
        message: &Value,
        line: Vec<u8>,
        why: Error,
    ) -> Result<Reply> {
        let lists_tools = message["method"] == "tools/list";
        let needs_tools = lists_tools
            || message.is_array()
            || message["method"] == "initialize"
            || message["method"] == "tools/call";
        let compiled = needs_tools
            .then(|| tokio::task::block_in_place(|| compiler::compile(&self.finder.root)));
        let (build, query) = match compiled {
            Some(Ok(compiled)) => (compiled.build, self.query.as_str()),
            Some(Err(error)) => {
                note(error);
                (Arc::new(Build::default()), "")
            }
            None => (Arc::new(Build::default()), ""),
        };
        let actor = match &build.world.layer.actors[..] {
            [only] => Some(only.clone()),
            _ => None,
        };
        if lists_tools {
            *lock(&self.listed_tools) = Some(health::tools_tag(
                &build,
                actor.as_ref().map_or("", |actor| &actor.id),
            ));
        }
        Ok(answer_without_world(
            &build,
            actor,
            &why.message,
            query,
            self.headers(message, "")?,
            line.into(),
        )
        .await)
    }

    fn headers(&self, message: &Value, token: &str) -> Result<client::HeaderMap> {
        let (Greeting { version, client }, parameters) =
            (lock(&self.greeting).clone(), &message["params"]);
        let client = parameters["clientInfo"]["name"]
            .as_str()
            .or(client.as_deref())
            .unwrap_or_default();
        let (bearer, user_agent) = (
            format!("Bearer {token}"),
            format!("firedrill world mcp {client}"),
        );
        let own_version = parameters["_meta"]["io.modelcontextprotocol/protocolVersion"].as_str();
        let is_sendable = |value: &&str| value.chars().all(|c| c == ' ' || c.is_ascii_graphic());
        let headers = [
            ("authorization", Some(bearer.trim_end())),
            (
                "user-agent",
                Some(user_agent.trim_end())
                    .filter(is_sendable)
                    .or(Some("firedrill world mcp")),
            ),
            (
                "mcp-protocol-version",
                own_version.or(version
                    .as_deref()
                    .filter(|_| message["method"] != "initialize")),
            ),
            ("mcp-method", message["method"].as_str()),
            ("mcp-name", parameters["name"].as_str()),
        ];
        let sendable = headers
            .into_iter()
            .filter_map(|(name, value)| Some((name, value.filter(is_sendable)?)));
        client::headers(sendable).map_err(Error::invalid)
    }
}

fn failure(id: &Value, code: i32, message: String) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
}
