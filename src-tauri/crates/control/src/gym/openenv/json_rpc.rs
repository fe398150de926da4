//! OpenEnv's other way to a session's tools, by JSON-RPC. Its `MCPToolClient` resets over the
//! socket, and calls over HTTP, so it gives its session a name.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Instant,
};

use firedrill_model::{Code, Error, Result, json, lock, random_hex, shorten};
use serde_json::{Value, json};

use super::{
    actions::{CallObservation, FailureType, Observed},
    environment::Environment,
    session::Session,
};
use crate::transport::rpc::{self, INTERNAL_ERROR, INVALID_PARAMS, INVALID_REQUEST};

pub(super) type SharedSession = Arc<tokio::sync::Mutex<Session>>;

#[derive(Default)]
pub(super) struct NamedSessions(Mutex<HashMap<String, NamedSession>>);

struct NamedSession {
    session: SharedSession,
    last_used: Instant,
}

impl NamedSessions {
    pub fn find(&self, id: &str) -> Result<SharedSession> {
        let mut sessions = lock(&self.0);
        let Some(named) = sessions.get_mut(id) else {
            return Err(Error::not_found(format!(
                "There is no session `{}`. `openenv/session/create` gives a `session_id`.",
                shorten(id, 80)
            )));
        };
        named.last_used = Instant::now();
        Ok(named.session.clone())
    }

    fn create(&self, environment: &Arc<Environment>) -> Result<String> {
        let settings = &environment.gym.settings;
        let mut sessions = lock(&self.0);
        if sessions.len() >= settings.max_live {
            // The episodes of those that are dropped have expired by themselves.
            sessions.retain(|_, named| {
                let has_socket = Arc::strong_count(&named.session) > 1;
                has_socket || named.last_used.elapsed() < settings.idle
            });
        }
        if sessions.len() >= settings.max_live {
            let message = "The gym is at its limit of sessions. Close one, or try again shortly.";
            return Err(Error::new(Code::EpisodeLimitReached, message));
        }
        let id = format!("session_{}", random_hex(16));
        let named = NamedSession {
            session: Arc::new(Session::new(environment.clone()).into()),
            last_used: Instant::now(),
        };
        sessions.insert(id.clone(), named);
        Ok(id)
    }

    pub async fn answer(&self, environment: &Arc<Environment>, request: Value) -> Value {
        let session_id = request["params"]["session_id"].as_str();
        let id = session_id.unwrap_or_default();
        let result = match (request["method"].as_str(), session_id) {
            (Some("openenv/session/create"), _) => {
                self.create(environment).map(|id| json!({"session_id": id}))
            }
            (Some("openenv/session/close"), _) => self.close(id).await,
            (_, None) => return answer_in(&mut Session::new(environment.clone()), request).await,
            (_, Some(id)) => match self.find(id) {
                Ok(session) => return answer_in(&mut *session.lock().await, request).await,
                Err(error) => Err(error),
            },
        };
        reply(&request, result)
    }

    async fn close(&self, id: &str) -> Result<Value> {
        let session = self.find(id)?;
        lock(&self.0).remove(id);
        session.lock().await.close_episode().await;
        Ok(json!({"session_id": id, "closed": true}))
    }
}

pub(super) async fn answer_in(session: &mut Session, request: Value) -> Value {
    let params = &request["params"];
    let result = match request["method"].as_str() {
        Some("tools/list") => session.tools().map(tools_result),
        Some("tools/call") => match call(session, params).await {
            Ok(observed) => return call_reply(&request, observed),
            Err(error) => Err(error),
        },
        Some(other) => {
            let message = format!("There is no method `{}`.", shorten(other, 80));
            Err(Error::new(Code::UnknownMethod, message))
        }
        None => {
            let error = Error::invalid("A request is an object with a `method`.");
            return rpc::error_reply(&request["id"], INVALID_REQUEST, &error);
        }
    };
    reply(&request, result)
}

fn tools_result(tools: Vec<Value>) -> Value {
    let in_mcp_form = |tool: Value| {
        json!({
            "name": tool["name"],
            "description": tool["description"],
            "inputSchema": tool["input_schema"],
        })
    };
    json!({"tools": Vec::from_iter(tools.into_iter().map(in_mcp_form))})
}

async fn call(session: &mut Session, params: &Value) -> Result<Observed<CallObservation>> {
    let name = params["name"].as_str();
    let name = name.ok_or_else(|| Error::invalid("A call needs the tool's `name`."))?;
    session.call(name, params["arguments"].clone()).await
}

/// A client hands `data` or `content` to its model, so the reward is in neither. It raises for a
/// call that failed only if that is an error of the protocol.
fn call_reply(request: &Value, Observed { observation, end }: Observed<CallObservation>) -> Value {
    let mut result = json::value(&observation.result);
    if let Some(end) = end {
        result["done"] = true.into();
        result["reward"] = f64::from(end.reward).into();
    }
    if let Some(failure) = observation.error {
        let code = match failure.error_type {
            FailureType::ExecutionError => INTERNAL_ERROR,
            FailureType::InvalidArgs | FailureType::ToolNotFound => INVALID_PARAMS,
        };
        let error = json!({"code": code, "message": failure.message, "data": result});
        return json!({"jsonrpc": "2.0", "id": request["id"], "error": error});
    }
    result["content"] = json!([{"type": "text", "text": json::text(&result["data"])}]);
    reply(request, Ok(result))
}

fn reply(request: &Value, result: Result<Value>) -> Value {
    let error = match result {
        Ok(result) => return json!({"jsonrpc": "2.0", "id": request["id"], "result": result}),
        Err(error) => error,
    };
    let code = match error.code {
        // The `session_id` is wrong.
        Code::NotFound => INVALID_PARAMS,
        _ => rpc::code_of(&error),
    };
    rpc::error_reply(&request["id"], code, &error)
}
