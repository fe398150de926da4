//! The control API as JSON-RPC 2.0, one message a line. When stdin ends, so does everything that it opened.

use std::{process::ExitCode, time::Duration};

use firedrill_control::{Code, Control, Error, Result, api::UNKNOWN_METHOD, internal::model::json};
use serde_json::{Value, json};
use tokio::{sync::mpsc, task::JoinSet};

use super::stdin_lines;
use crate::launch::{interrupted, say};

/// How long requests that were already sent may take once stdin has ended.
const LAST_CALL: Duration = Duration::from_secs(3);

pub async fn run() -> Result<ExitCode> {
    let (control, mut interrupted) = (Control::new(), std::pin::pin!(interrupted()));
    // A client that is slow to read must not hold up the listeners.
    let (replies, mut outgoing) = mpsc::unbounded_channel::<Value>();
    let writer = tokio::task::spawn_blocking(move || {
        std::iter::from_fn(|| outgoing.blocking_recv()).for_each(say)
    });
    let (mut lines, mut notifications, mut requests) =
        (stdin_lines(), control.notifications(), JoinSet::new());
    loop {
        tokio::select! {
            // In this order, a run's last notification is written before its result.
            biased;
            () = &mut interrupted => break,
            Some(notification) = notifications.recv() => {
                let mut message = json::value(&notification);
                message["jsonrpc"] = "2.0".into();
                _ = replies.send(message);
            }
            Some(reply) = requests.join_next() => reply.into_iter().flatten().for_each(|reply| _ = replies.send(reply)),
            line = lines.recv() => match line {
                Some(line) => _ = requests.spawn(answer(control.clone(), line)),
                None => break,
            },
        }
    }
    let finish = async {
        while let Some(reply) = requests.join_next().await {
            reply
                .into_iter()
                .flatten()
                .for_each(|reply| _ = replies.send(reply));
        }
    };
    _ = tokio::join!(
        control.cancel_runs(),
        tokio::time::timeout(LAST_CALL, finish)
    );
    control.close().await;
    drop(replies);
    _ = tokio::time::timeout(LAST_CALL, writer).await;
    Ok(ExitCode::SUCCESS)
}

/// `None` for a notification.
async fn answer(control: Control, line: Vec<u8>) -> Option<Value> {
    let failure = |id: &Value, code: i32, error: Error| json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": error.message, "data": error}});
    let mut request = match json::parse(&line) {
        Ok(request) => request,
        Err(why) => {
            return Some(failure(
                &json::request_id(&line),
                -32700,
                Error::invalid(why),
            ));
        }
    };
    let params = request
        .get_mut("params")
        .map(Value::take)
        .unwrap_or_default();
    let Some(method) = request["method"].as_str() else {
        return Some(failure(
            &request["id"],
            -32600,
            Error::invalid("A request is an object with a `method`."),
        ));
    };
    let result = control.request(method, params).await;
    let id = request.get("id")?;
    Some(match result {
        Ok(result) => Value::from_iter([
            ("jsonrpc", "2.0".into()),
            ("id", id.clone()),
            ("result", result),
        ]),
        Err(error) if error.code == UNKNOWN_METHOD => failure(id, -32601, error),
        Err(error) if error.code == Code::Invalid => failure(id, -32602, error),
        Err(error) => failure(id, -32000, error),
    })
}
