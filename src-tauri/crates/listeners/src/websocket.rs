//! A request that becomes a WebSocket, and its messages.

use std::time::Duration;

use axum::{
    body::Bytes,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use firedrill_model::{Code, Logged};
use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::{OnUpgrade, Upgraded};
use hyper_util::rt::TokioIo;
use tokio::time::timeout;
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        self, Message,
        handshake::derive_accept_key,
        protocol::{CloseFrame, Role, WebSocketConfig, frame::coding::CloseCode},
    },
};

use crate::{
    body::{DRAIN_TIMEOUT, MAX_BODY_BYTES},
    incoming::Incoming,
    refusal::Refusal,
};

const VERSION: &str = "13";
/// The library's own is 128 KiB for each connection.
const READ_BUFFER_BYTES: usize = 4096;

/// It gives a socket once its response has been sent.
pub struct Upgrade(OnUpgrade);

pub struct WebSocket {
    stream: WebSocketStream<TokioIo<Upgraded>>,
    /// Set if the client is to be told why the connection ends.
    complaint: Option<CloseFrame>,
}

impl Upgrade {
    pub fn of(request: &mut Incoming) -> Result<(Self, Response), Refusal> {
        request.require_method("GET")?;
        let upgrade = request.head.extensions.remove::<OnUpgrade>();
        let is_asked_for = request.header("sec-websocket-version") == Some(VERSION)
            && (request.header("upgrade")).is_some_and(|to| to.eq_ignore_ascii_case("websocket"));
        let key = request.header("sec-websocket-key").filter(|_| is_asked_for);
        let Some((upgrade, key)) = upgrade.zip(key) else {
            let message = "This path takes only a WebSocket.";
            let refusal = Refusal::new(StatusCode::UPGRADE_REQUIRED, Code::Invalid, message);
            return Err(refusal.header(header::SEC_WEBSOCKET_VERSION, VERSION));
        };
        let headers = [
            (header::CONNECTION, "Upgrade".to_owned()),
            (header::UPGRADE, "websocket".to_owned()),
            (
                header::SEC_WEBSOCKET_ACCEPT,
                derive_accept_key(key.as_bytes()),
            ),
        ];
        let response = (StatusCode::SWITCHING_PROTOCOLS, headers).into_response();
        Ok((Self(upgrade), response))
    }

    /// `None` if the client has left.
    pub async fn socket(self) -> Option<WebSocket> {
        let upgraded = TokioIo::new(self.0.await.or_log("upgrade a connection")?);
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .max_frame_size(Some(MAX_BODY_BYTES))
            .max_message_size(Some(MAX_BODY_BYTES));
        Some(WebSocket {
            stream: WebSocketStream::from_raw_socket(upgraded, Role::Server, Some(config)).await,
            complaint: None,
        })
    }
}

impl WebSocket {
    /// `None` if the connection has ended, or has had not even a ping for `max_silence`.
    pub async fn receive(&mut self, max_silence: Duration) -> Option<Bytes> {
        loop {
            let Ok(received) = timeout(max_silence, self.stream.next()).await else {
                self.complain(CloseCode::Policy, "The session was idle for too long.");
                return None;
            };
            match received? {
                Ok(message @ (Message::Text(_) | Message::Binary(_))) => {
                    return Some(message.into_data());
                }
                Ok(Message::Close(_)) => return None,
                Ok(_) => {}
                Err(tungstenite::Error::Capacity(_)) => {
                    self.complain(CloseCode::Size, "A message is over the limit of 16 MiB.");
                    return None;
                }
                Err(error) => {
                    tracing::debug!("A WebSocket ended: {error}");
                    return None;
                }
            }
        }
    }

    fn complain(&mut self, code: CloseCode, reason: &'static str) {
        let reason = reason.into();
        self.complaint = Some(CloseFrame { code, reason });
    }

    /// Has `close` tell the client that the server is going away.
    pub fn note_shutdown(&mut self) {
        self.complain(CloseCode::Away, "The server is stopping.");
    }

    /// If it fails, so does the next `receive`.
    pub async fn send(&mut self, text: String) {
        let sent = self.stream.send(Message::text(text)).await;
        sent.or_log("send a message");
    }

    /// Closing with bytes unread would reset the connection, and the client might not see why it
    /// ended.
    pub async fn close(mut self) {
        let closing = async {
            let frame = self.complaint.take().unwrap_or(CloseFrame {
                code: CloseCode::Normal,
                reason: "".into(),
            });
            // The rest of a message that was too large cannot be read as frames.
            let is_mid_message = frame.code == CloseCode::Size;
            // It fails if the client has closed first, and is then answered by the next read.
            if let Err(error) = self.stream.close(Some(frame)).await {
                tracing::debug!("A WebSocket was closing already: {error}");
            }
            if is_mid_message {
                let unread = self.stream.get_mut();
                let drained = tokio::io::copy(unread, &mut tokio::io::sink()).await;
                drained.or_log("drain a WebSocket");
            } else {
                while let Some(Ok(_)) = self.stream.next().await {}
            }
        };
        let closed = timeout(DRAIN_TIMEOUT, closing).await;
        closed.or_log("wait for a WebSocket's end");
    }
}
