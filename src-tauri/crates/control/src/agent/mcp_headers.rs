//! The HTTP headers that stand in for an MCP session on stdio.

use firedrill_listeners::client::{self, HeaderMap};
use firedrill_model::{Error, Result};
use serde_json::Value;

const USER_AGENT: &str = "firedrill world mcp";

/// What `initialize` settled. Over HTTP, every later request repeats it.
#[derive(Default)]
pub(super) struct Handshake {
    pub protocol_version: Option<String>,
    client_name: Option<String>,
}

impl Handshake {
    pub fn read(request: &Value, reply: &Value) -> Self {
        let protocol_version = reply["result"]["protocolVersion"].as_str();
        let client_name = request["params"]["clientInfo"]["name"].as_str();
        Self {
            protocol_version: protocol_version.map(String::from),
            client_name: client_name.map(String::from),
        }
    }

    pub fn headers_for(&self, message: &Value, token: &str) -> Result<HeaderMap> {
        let bearer = format!("Bearer {token}");
        let user_agent = self.user_agent_for(message);
        let wanted = [
            ("authorization", Some(bearer.trim_end())),
            ("user-agent", Some(user_agent.as_str())),
            ("mcp-protocol-version", self.protocol_version_for(message)),
            ("mcp-method", message["method"].as_str()),
            ("mcp-name", message["params"]["name"].as_str()),
        ];

        let mut headers = Vec::new();
        for (name, value) in wanted {
            if let Some(value) = value
                && fits_in_header(value)
            {
                headers.push((name, value));
            }
        }
        client::headers(headers).map_err(Error::invalid)
    }

    fn user_agent_for(&self, message: &Value) -> String {
        let named_now = message["params"]["clientInfo"]["name"].as_str();
        let client_name = named_now
            .or(self.client_name.as_deref())
            .unwrap_or_default();
        let with_client = format!("{USER_AGENT} {client_name}");
        if fits_in_header(with_client.trim_end()) {
            with_client.trim_end().into()
        } else {
            USER_AGENT.into()
        }
    }

    fn protocol_version_for<'a>(&'a self, message: &'a Value) -> Option<&'a str> {
        let metadata = &message["params"]["_meta"];
        if let Some(version) = metadata["io.modelcontextprotocol/protocolVersion"].as_str() {
            return Some(version);
        }
        if message["method"] == "initialize" {
            return None;
        }
        self.protocol_version.as_deref()
    }
}

fn fits_in_header(value: &str) -> bool {
    value
        .chars()
        .all(|character| character == ' ' || character.is_ascii_graphic())
}
