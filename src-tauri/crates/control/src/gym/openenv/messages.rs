//! The messages of a WebSocket, each with one reply.

use std::time::Duration;

use firedrill_listeners::http::WebSocket;
use firedrill_model::{Code, Error, Result, json, shorten};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::{
    actions::{Action, Observed},
    json_rpc,
    session::{Session, going_on},
};
use crate::methods::table::read;

/// A client that is still there pings more often than this, also while its episode expires.
pub(super) const MIN_SILENCE: Duration = Duration::from_secs(60);

#[derive(Serialize)]
struct StepResult<T> {
    observation: T,
    reward: Option<f64>,
    done: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    metadata: Option<Value>,
}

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
            // Such as one in which a model wrote an integer too large to hold.
            Err(why) if is_step(&bytes) => observation_reply(session.lock().await.refuse(why)),
            Err(why) => error_reply("INVALID_JSON", &Error::invalid(why)),
        };
        socket.send(reply).await;
    }
}

/// It reads nothing but the type.
fn is_step(message: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Typed {
        r#type: String,
    }
    serde_json::from_slice::<Typed>(message).is_ok_and(|typed| typed.r#type == "step")
}

async fn answer(session: &mut Session, mut message: Value) -> String {
    let data = message.get_mut("data").map(Value::take).unwrap_or_default();
    let answered = match message["type"].as_str().unwrap_or_default() {
        "reset" => reset(session, data).await,
        "step" => step(session, data).await,
        "state" => Ok(reply("state", &session.state())),
        "mcp" => Ok(reply(
            "mcp",
            &Box::pin(json_rpc::answer_in(session, data)).await,
        )),
        other => {
            let message = format!(
                "A message's `type` is reset, step, state, mcp or close, not `{}`.",
                shorten(other, 40)
            );
            Ok(error_reply("UNKNOWN_TYPE", &Error::invalid(message)))
        }
    };
    answered.unwrap_or_else(|error| error_reply(protocol_code(error.code), &error))
}

async fn reset(session: &mut Session, data: Value) -> Result<String> {
    let observed = Box::pin(session.reset(read(data)?)).await?;
    Ok(observation_reply(observed))
}

async fn step(session: &mut Session, data: Value) -> Result<String> {
    Ok(match Action::read(data) {
        Ok(Action::ListTools) => observation_reply(going_on(json!({"tools": session.tools()?}))),
        Ok(Action::CallTool { name, arguments }) => {
            observation_reply(session.call(&name, arguments).await?)
        }
        Err(why) => observation_reply(session.refuse(why)),
    })
}

fn observation_reply(Observed { observation, end }: Observed<impl Serialize>) -> String {
    let result = StepResult {
        observation,
        reward: end.as_ref().map(|end| f64::from(end.reward)),
        done: end.is_some(),
        metadata: end.map(|end| json!({"verdict": end.verdict, "score": end.score})),
    };
    reply("observation", &result)
}

fn reply(kind: &str, data: &impl Serialize) -> String {
    format!(r#"{{"type":"{kind}","data":{}}}"#, json::text(data))
}

fn protocol_code(code: Code) -> &'static str {
    match code {
        Code::Invalid | Code::NotFound => "VALIDATION_ERROR",
        Code::EpisodeLimitReached => "CAPACITY_REACHED",
        Code::EpisodeClosed => "SESSION_ERROR",
        _ => "EXECUTION_ERROR",
    }
}

fn error_reply(code: &str, error: &Error) -> String {
    let retryable = error.retryable == Some(true);
    reply(
        "error",
        &json!({"message": error.message, "code": code, "retryable": retryable}),
    )
}
