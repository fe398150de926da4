//! `firedrill control`: the control API as JSON-RPC 2.0, one message a line.
//!
//! When stdin ends, so does everything that it opened.

use std::{io::Write, pin::pin, process::ExitCode, time::Duration};

use firedrill_control::{
    Control, Error, Result,
    api::Notification,
    transport::{self, rpc},
};
use serde_json::{Value, json};
use tokio::{
    sync::mpsc,
    task::{JoinError, JoinSet},
    time::timeout,
};

use crate::{launch::process, stdin};

/// How long requests that were already sent may take once stdin has ended.
const GRACE_PERIOD: Duration = Duration::from_secs(3);
/// Messages that are waiting share one write, up to about this size.
const BATCH_BYTES: usize = 64 << 10;

pub async fn run() -> Result<ExitCode> {
    let control = Control::new();
    let mut interrupted = pin!(process::interrupted());
    let mut notifications = control.notifications();
    let mut lines = stdin::lines();
    let mut requests = JoinSet::new();

    // A client that is slow to read must not hold up the listeners, so a thread does the writing.
    let (sender, queued) = mpsc::unbounded_channel();
    let outgoing = Outgoing(sender);
    let writer = tokio::task::spawn_blocking(move || write_messages(queued));

    loop {
        tokio::select! {
            // In this order, a run's last notification is written before its result.
            biased;
            () = &mut interrupted => break,
            Some(notification) = notifications.recv() => outgoing.notify(&notification),
            Some(answered) = requests.join_next() => outgoing.reply(answered),
            line = lines.recv() => {
                let Some(line) = line else {
                    break;
                };
                requests.spawn(answer(control.clone(), line));
            }
        }
    }

    let last_replies = async {
        while let Some(answered) = requests.join_next().await {
            outgoing.reply(answered);
        }
    };
    let ((), replied) = tokio::join!(control.cancel_runs(), timeout(GRACE_PERIOD, last_replies));
    if replied.is_err() {
        tracing::warn!("Could not answer every request before closing.");
    }
    control.close().await;

    // With no sender left, the writer ends once it has written everything.
    drop(outgoing);
    let written = timeout(GRACE_PERIOD, writer).await;
    if written.is_err() {
        tracing::warn!("Could not write the last replies before closing.");
    }
    Ok(ExitCode::SUCCESS)
}

/// The queue of messages for stdout, each as JSON text.
struct Outgoing(mpsc::UnboundedSender<String>);

impl Outgoing {
    fn notify(&self, notification: &Notification) {
        let mut message = json!(notification);
        message["jsonrpc"] = "2.0".into();
        self.send(message.to_string());
    }

    fn reply(&self, answered: Result<Option<String>, JoinError>) {
        match answered {
            Ok(Some(reply)) => self.send(reply),
            Ok(None) => {}
            Err(error) => tracing::warn!("Could not answer a request: {error}"),
        }
    }

    fn send(&self, message: String) {
        if let Err(error) = self.0.send(message) {
            tracing::warn!("Could not queue a message for stdout: {error}");
        }
    }
}

/// It blocks until the queue is closed. A reader that has gone is no reason to stop.
fn write_messages(mut queued: mpsc::UnboundedReceiver<String>) {
    while let Some(mut batch) = queued.blocking_recv() {
        batch.push('\n');
        while batch.len() < BATCH_BYTES {
            let Ok(message) = queued.try_recv() else {
                break;
            };
            batch.push_str(&message);
            batch.push('\n');
        }

        if let Err(error) = std::io::stdout().write_all(batch.as_bytes()) {
            tracing::warn!("Could not write to stdout: {error}");
        }
    }
}

/// The reply's text; `None` for a request with no id.
async fn answer(control: Control, line: Vec<u8>) -> Option<String> {
    let mut request = match transport::parse_json(&line) {
        Ok(request) => request,
        Err(error) => {
            return Some(error_reply(
                &transport::request_id(&line),
                rpc::PARSE_ERROR,
                &error,
            ));
        }
    };
    let params = request
        .get_mut("params")
        .map(Value::take)
        .unwrap_or_default();
    let Some(method) = request["method"].as_str() else {
        let error = Error::invalid("A request is an object with a `method`.");
        return Some(error_reply(&request["id"], rpc::INVALID_REQUEST, &error));
    };

    let answered = control.request_text(method, params).await;
    let id = request.get("id")?;
    let reply = match answered {
        // The result is JSON text already, and may be large, so it is not parsed again.
        Ok(result) => format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#),
        Err(error) => error_reply(id, rpc::code_of(&error), &error),
    };
    Some(reply)
}

fn error_reply(id: &Value, code: i32, error: &Error) -> String {
    rpc::error_reply(id, code, error).to_string()
}
