//! One loopback port.

use std::{net::Ipv4Addr, path::PathBuf, sync::Arc, time::Duration};

use axum::{Router, response::Response};
use firedrill_model::{Code, Credential, Error, Result};
use firedrill_world::ActorHandle;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io::AsyncWriteExt,
    net::{TcpListener, TcpSocket, TcpStream},
    task::{JoinHandle, JoinSet},
};
use tokio_io_timeout::TimeoutStream;
use tokio_util::sync::CancellationToken;

use crate::{
    Clients, Endpoint,
    guard::{self, Incoming},
    refusal::Refusal,
};

const MAX_CONNECTIONS: usize = 512;
/// Of the connections beyond the limit, this many at a time are told so. Any more are closed.
const MAX_TURNED_AWAY: usize = 128;
/// For a request's head, for its body, for a connection that sends nothing, and for a client that reads nothing.
pub(crate) const PATIENCE: Duration = Duration::from_secs(30);
const TOO_MANY: &[u8] =
    b"HTTP/1.1 503 Service Unavailable\r\nretry-after: 1\r\nconnection: close\r\ncontent-length: 0\r\n\r\n";

/// What a listener answers once the shared guard has let a request through.
pub(crate) trait Handler: Send + Sync + 'static {
    fn answer(
        &self,
        context: &Arc<ListenerContext>,
        request: &Incoming,
    ) -> impl Future<Output = Result<Response, Refusal>> + Send;

    /// Whether the request's Host, Origin and fetch metadata are acceptable.
    fn admit(
        &self,
        _door: &ListenerContext,
        head: &axum::http::request::Parts,
    ) -> Result<(), Refusal> {
        guard::require_loopback(head)
    }

    /// Adds what every answer has, a refusal too.
    fn finish(&self, _request: &Incoming, _response: &mut Response) {}
}

/// What all listeners of a world share.
#[derive(Clone, Default)]
pub struct ListenerGroup {
    /// The project's folder.
    pub root: PathBuf,
    pub clients: Clients,
}

/// A listener's identity, and its whole authority.
pub(crate) struct ListenerContext {
    pub handle: ActorHandle,
    pub credential: Credential,
    /// `http://127.0.0.1:PORT`.
    pub origin: String,
    /// Where a client finds the right token.
    pub token_source: String,
    pub group: ListenerGroup,
}

impl ListenerContext {
    pub fn saw_client(&self, name: &str) {
        self.group.clients.saw(&self.handle, name);
    }
}

pub(crate) struct Listener {
    pub context: Arc<ListenerContext>,
    stop: CancellationToken,
    task: Option<JoinHandle<()>>,
}

impl Listener {
    /// Port 0 is any free one.
    pub fn start<S: Handler>(
        handler: S,
        handle: ActorHandle,
        port: u16,
        token_source: String,
        group: &ListenerGroup,
    ) -> Result<Self> {
        let bind = || {
            let socket = TcpSocket::new_v4()?;
            // On Windows this option would let another process take the port.
            socket.set_reuseaddr(cfg!(unix))?;
            socket.bind((Ipv4Addr::LOCALHOST, port).into())?;
            std::io::Result::Ok((socket.local_addr()?, socket.listen(1024)?))
        };
        let (address, socket) = bind().map_err(|error| match error.kind() {
            std::io::ErrorKind::AddrInUse => Error::new(
                Code::PortInUse,
                format!(
                    "The port {port} is in use. Choose another, or leave it out to get a free one."
                ),
            ),
            _ => Error::io(format!("Cannot listen on 127.0.0.1:{port}: {error}.")),
        })?;
        let context = Arc::new(ListenerContext {
            handle,
            credential: Credential::generate(),
            origin: format!("http://{address}"),
            token_source,
            group: group.clone(),
        });
        let router = Router::new()
            .fallback(guard::guard::<S>)
            .with_state((context.clone(), Arc::new(handler)));
        let stop = CancellationToken::new();
        Ok(Self {
            context,
            task: Some(tokio::spawn(accept(socket, router, stop.clone()))),
            stop,
        })
    }

    pub fn endpoint(&self, path: &str) -> Endpoint {
        Endpoint {
            url: format!("{}{path}", self.context.origin),
            token: self.context.credential.expose().into(),
        }
    }

    /// Returns once the port is free and every connection is cut.
    pub async fn close(mut self) {
        self.stop.cancel();
        if let Some(task) = self.task.take() {
            _ = task.await;
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.stop.cancel();
    }
}

async fn accept(socket: TcpListener, router: Router, stop: CancellationToken) {
    let (mut connections, mut turned_away) = (JoinSet::new(), JoinSet::new());
    while let Some(accepted) = stop.run_until_cancelled(socket.accept()).await {
        while connections.try_join_next().is_some() {}
        while turned_away.try_join_next().is_some() {}
        match accepted {
            // Out of file descriptors, most likely; a connection will end and free one.
            Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
            Ok((stream, _)) if connections.len() >= MAX_CONNECTIONS => {
                if turned_away.len() < MAX_TURNED_AWAY {
                    turned_away.spawn(tokio::time::timeout(guard::LAST_WORDS, turn_away(stream)));
                }
            }
            Ok((stream, _)) => {
                _ = stream.set_nodelay(true);
                let mut stream = TimeoutStream::new(stream);
                stream.set_write_timeout(Some(PATIENCE));
                let stream = Box::pin(stream);
                let mut http = hyper::server::conn::http1::Builder::new();
                http.timer(TokioTimer::new()).header_read_timeout(PATIENCE);
                connections.spawn(http.serve_connection(
                    TokioIo::new(stream),
                    TowerToHyperService::new(router.clone()),
                ));
            }
        }
    }
    drop(socket);
    connections.shutdown().await;
}

/// Closing with a request unread would reset the connection, and the client would never see its answer.
async fn turn_away(mut stream: TcpStream) -> std::io::Result<u64> {
    stream.write_all(TOO_MANY).await?;
    stream.shutdown().await?;
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
}
