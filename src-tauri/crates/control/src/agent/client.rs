//! Lists and calls a running world's operations, through its `cli` listener.

use firedrill_listeners::client;
use firedrill_model::{Code, Error, Result, json, source::Protocol};
use serde_json::{Value, json};

use super::{
    endpoint::{self, Endpoint},
    finder::WorldFinder,
};

/// Acts as the actor that the world's listeners were started for. Answers are the listener's JSON.
pub struct WorldClient {
    endpoint: Endpoint,
}

impl WorldClient {
    pub async fn connect(finder: &WorldFinder) -> Result<Self> {
        let endpoint = finder.endpoint(Protocol::Cli).await?;
        Ok(Self { endpoint })
    }

    /// The list of Tools, each with its `operations`.
    pub async fn tools(&self) -> Result<Value> {
        let mut answer = self.request("GET", "/v1/tools", Vec::new()).await?;
        Ok(answer["tools"].take())
    }

    /// Gives the call's result. A call that the Tool refuses is an `outcome` in it, not an error.
    pub async fn call(
        &self,
        tool_id: &str,
        operation_id: &str,
        arguments: &Value,
        idempotency_key: Option<&str>,
    ) -> Result<Value> {
        let tool = percent_encode(tool_id);
        let operation = percent_encode(operation_id);
        let path = format!("/v1/operations/{tool}/{operation}");
        let body = json!({"arguments": arguments, "idempotencyKey": idempotency_key});
        self.request("POST", &path, body.to_string().into()).await
    }

    async fn request(&self, method: &str, path: &str, body: Vec<u8>) -> Result<Value> {
        let url = format!("{}{path}", self.endpoint.url.trim_end_matches('/'));
        let bearer = format!("Bearer {}", self.endpoint.token);
        let headers = client::headers([
            ("authorization", bearer.as_str()),
            ("content-type", "application/json"),
            ("user-agent", "firedrill world"),
        ])
        .map_err(Error::invalid)?;
        let reply = endpoint::send(method, &url, headers, body).await?;

        let answer = json::parse(&reply.body).unwrap_or_default();
        if answer.get("outcome").is_some() || answer.get("tools").is_some() {
            return Ok(answer);
        }
        let problem = answer["error"].as_str().unwrap_or_default();
        let suggestion = answer["suggestion"].as_str().unwrap_or_default();
        let message = format!(
            "The world answered {}. {problem} {suggestion}",
            reply.status
        );
        Err(Error::new(Code::Refused, message.trim_end()))
    }
}

/// Every byte is encoded, so that no name can change the path's shape.
fn percent_encode(name: &str) -> String {
    name.bytes().map(|byte| format!("%{byte:02X}")).collect()
}
