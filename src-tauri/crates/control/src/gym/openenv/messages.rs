//! The messages of a WebSocket, each with one reply.

use std::time::Duration;

use firedrill_listeners::http::WebSocket;
use firedrill_model::{Code, Error, Result, json, shorten};
use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::{
    actions::{Action, Observed},
    json_rpc,
    session::Session,
};
use crate::methods::table::read;

/// A client that is still there pings more often than this, also while its episode expires.
pub(super) const MIN_SILENCE: Duration = Duration::from_secs(60);

/// Returns when the client is done, or gone.
pub(super) async fn converse(
    socket: &mut WebSocket,
    session: &Mutex<Session>,
    max_silence: Duration,
) {
    while let Some(bytes) = socket.receive(max_silence).await {
        let reply = match json::parse(&bytes) {
            Ok(message) if message["type"] == "close" => return,
            Ok(message) => answer(&mut *session.lock().await, message).await,
            Err(why) => error_reply("INVALID_JSON", &Error::invalid(why)),
        };
        socket.send(json::text(&reply)).await;
    }
}

async fn answer(session: &mut Session, mut message: Value) -> Value {
    let data = message.get_mut("data").map(Value::take).unwrap_or_default();
    let observed = match message["type"].as_str().unwrap_or_default() {
        "reset" => reset(session, data).await,
        "step" => step(session, data).await,
        "state" => return reply("state", session.state()),
        "mcp" => return reply("mcp", Box::pin(json_rpc::answer_in(session, data)).await),
        other => {
            let message = format!(
                "A message's `type` is reset, step, state, mcp or close, not `{}`.",
                shorten(other, 40)
            );
            return error_reply("UNKNOWN_TYPE", &Error::invalid(message));
        }
    };
    match observed {
        Ok(observed) => reply("observation", step_result(observed)),
        Err(error) => error_reply(protocol_code(error.code), &error),
    }
}

async fn reset(session: &mut Session, data: Value) -> Result<Observed> {
    Box::pin(session.reset(read(data)?)).await
}

async fn step(session: &mut Session, data: Value) -> Result<Observed> {
    match Action::read(data) {
        Ok(Action::ListTools) => Ok(Observed {
            observation: Value::from_iter([("tools", session.tools()?)]),
            end: None,
        }),
        Ok(Action::CallTool { name, arguments }) => session.call(&name, arguments).await,
        Err(why) => Ok(session.refuse(why)),
    }
}

fn step_result(Observed { observation, end }: Observed) -> Value {
    let mut result = json!({
        "observation": null,
        "reward": end.as_ref().map(|end| f64::from(end.reward)),
        "done": end.is_some(),
    });
    result["observation"] = observation;
    if let Some(end) = end {
        result["metadata"] = json!({"verdict": end.verdict, "score": end.score});
    }
    result
}

fn reply(kind: &str, data: Value) -> Value {
    Value::from_iter([("type", kind.into()), ("data", data)])
}

fn protocol_code(code: Code) -> &'static str {
    match code {
        Code::Invalid | Code::NotFound => "VALIDATION_ERROR",
        Code::EpisodeLimitReached => "CAPACITY_REACHED",
        Code::EpisodeClosed => "SESSION_ERROR",
        _ => "EXECUTION_ERROR",
    }
}

fn error_reply(code: &str, error: &Error) -> Value {
    let retryable = error.retryable == Some(true);
    reply(
        "error",
        json!({"message": error.message, "code": code, "retryable": retryable}),
    )
}
