//! The socket by which `firedrill world` reaches a running world as its operator.
//!
//! It has no token to give away: the system says which user connects. On Linux it belongs to the
//! network namespace, so an isolated agent cannot reach it at all. Each line is a request or its
//! answer, as JSON.

use std::io;

use firedrill_model::{Code, Error, Logged, Result, json};
use interprocess::local_socket::{
    GenericNamespaced, ListenerOptions, Name,
    tokio::{Listener, Stream, prelude::*},
};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    task::JoinSet,
};
use tokio_util::task::AbortOnDropHandle;

use crate::{agent::WorldFinder, api::Binding, control::Control, transport};

/// A running world, in any process of this user's.
pub struct Operator {
    /// The one that the world has published.
    pub binding: Binding,
    stream: BufReader<Stream>,
}

fn socket_name(binding_id: &str) -> io::Result<Name<'static>> {
    format!("firedrill-{binding_id}").to_ns_name::<GenericNamespaced>()
}

impl Operator {
    pub async fn connect(finder: &WorldFinder) -> Result<Self> {
        let binding = finder.binding()?;
        let connected = async { Stream::connect(socket_name(&binding.binding_id)?).await };
        let stream = connected.await.map_err(|error| {
            let message = format!(
                "The running world cannot be reached: {error}. It must run in this network \
                 namespace, and if an earlier release started it, be started again."
            );
            Error::new(Code::NotRunning, message)
        })?;
        Ok(Self {
            binding,
            stream: BufReader::new(stream),
        })
    }

    /// Calls a control method on the world.
    pub async fn request(&mut self, method: &str, params: impl Serialize) -> Result<Value> {
        let mut answer = String::new();
        let exchanged = async {
            let request = json!({"method": method, "params": params});
            let line = format!("{request}\n");
            self.stream.write_all(line.as_bytes()).await?;
            self.stream.read_line(&mut answer).await
        };
        if matches!(exchanged.await.or_log("ask the world"), None | Some(0)) {
            return Err(Error::new(Code::Closed, "The world has stopped."));
        }

        let mut answer: Value = serde_json::from_str(&answer)
            .map_err(|error| Error::io(format!("The world's answer cannot be read: {error}.")))?;
        let Some(message) = answer["error"]["message"].as_str() else {
            return Ok(answer["result"].take());
        };
        let code = answer["error"]["code"].as_str().unwrap_or_default();
        Err(Error::new(code.parse().unwrap_or(Code::Refused), message))
    }
}

/// It answers until the handle is dropped.
pub(crate) fn serve(
    control: Control,
    world_id: &str,
    binding_id: &str,
) -> Result<AbortOnDropHandle<()>> {
    let bind = || {
        ListenerOptions::new()
            .name(socket_name(binding_id)?)
            .create_tokio()
    };
    let listener = bind()
        .map_err(|error| Error::io(format!("Cannot open the operator's socket: {error}.")))?;
    let accepting = accept(listener, control, world_id.to_owned());
    Ok(AbortOnDropHandle::new(tokio::spawn(accepting)))
}

async fn accept(listener: Listener, control: Control, world_id: String) {
    let mut connections = JoinSet::new();
    loop {
        while connections.try_join_next().is_some() {}
        let Some(stream) = listener.accept().await.or_log("accept an operator") else {
            // Out of file descriptors, most likely; a connection will end and free one.
            tokio::time::sleep(std::time::Duration::from_millis(50)).await;
            continue;
        };
        if is_own_user(&stream) {
            let answering = answer_all(stream, control.clone(), world_id.clone());
            connections.spawn(async { answering.await.or_log("answer an operator") });
        }
    }
}

#[cfg(unix)]
fn is_own_user(stream: &Stream) -> bool {
    let peer = stream.peer_creds().or_log("ask who connects");
    let user = peer.and_then(|peer| peer.euid());
    user == Some(0) || user == Some(rustix::process::geteuid().as_raw())
}

/// Only its owner and administrators can write to a named pipe.
#[cfg(windows)]
fn is_own_user(_: &Stream) -> bool {
    true
}

async fn answer_all(stream: Stream, control: Control, world_id: String) -> io::Result<()> {
    let mut lines = BufReader::new(&stream).lines();
    while let Some(line) = lines.next_line().await? {
        let reply = transport::reply_text(answer(&control, &world_id, &line).await) + "\n";
        (&stream).write_all(reply.as_bytes()).await?;
    }
    Ok(())
}

/// Only a method on a world takes the id that is added, so no other can be called.
async fn answer(control: &Control, world_id: &str, line: &str) -> Result<String> {
    let request = json::parse(line.as_bytes()).map_err(Error::invalid)?;
    let mut params = request["params"].as_object().cloned().unwrap_or_default();
    params.insert("worldInstanceId".into(), world_id.into());
    let method = request["method"].as_str().unwrap_or_default();
    control.request_text(method, params.into()).await
}
