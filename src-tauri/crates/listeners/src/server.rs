//! Accepting: one port and its connections.

use std::{io, net::SocketAddr, sync::Arc, time::Duration};

use axum::{
    http::{HeaderValue, Request, StatusCode, header},
    response::Response,
};
use firedrill_model::{Code, Error, Logged, Result};
use futures_util::FutureExt;
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    io::{AsyncRead, AsyncWrite, AsyncWriteExt},
    net::{TcpListener, TcpSocket, TcpStream},
    task::{JoinHandle, JoinSet},
};
use tokio_io_timeout::TimeoutStream;
use tokio_util::sync::CancellationToken;

use crate::{
    body::{BodyReader, CLIENT_TIMEOUT, DRAIN_TIMEOUT},
    incoming::Incoming,
    network::Network,
    reply_plan::unless_dropped,
};

/// Of the connections beyond the limit, this many at a time are told so. Any more are closed.
const MAX_TURNED_AWAY: usize = 128;
const TOO_MANY: &[u8] =
    b"HTTP/1.1 503 Service Unavailable\r\nretry-after: 1\r\nconnection: close\r\ncontent-length: 0\r\n\r\n";

/// What stands behind a port.
pub trait Service: Send + Sync + 'static {
    const MAX_CONNECTIONS: usize = 512;

    /// It reads the body once it has accepted the head.
    fn respond(
        &self,
        request: Incoming,
        body: &mut BodyReader,
    ) -> impl Future<Output = Response> + Send;
}

/// Either end of a connection, plain or within another.
pub(crate) trait Stream: AsyncRead + AsyncWrite + Unpin + Send + 'static {}

impl<T: AsyncRead + AsyncWrite + Unpin + Send + 'static> Stream for T {}

/// A port that is ours, and not yet served.
pub struct BoundPort {
    pub(crate) socket: TcpListener,
    pub number: u16,
    /// Where this machine reaches it, such as `http://127.0.0.1:PORT`.
    pub origin: String,
}

impl BoundPort {
    /// Port 0 is any free one.
    pub fn bind(network: &Network, port: u16) -> Result<Self> {
        let address = SocketAddr::new(network.address, port);
        Self::try_bind(network, address).map_err(|error| {
            if error.kind() == io::ErrorKind::AddrInUse {
                let message = format!(
                    "The port {port} is in use. Choose another, or leave it out to get a free one."
                );
                Error::new(Code::PortInUse, message)
            } else {
                Error::io(format!("Cannot listen on {address}: {error}."))
            }
        })
    }

    fn try_bind(network: &Network, address: SocketAddr) -> io::Result<Self> {
        let socket = match address {
            SocketAddr::V4(_) => TcpSocket::new_v4()?,
            SocketAddr::V6(_) => TcpSocket::new_v6()?,
        };
        // On Windows this option would let another process take the port.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        let number = socket.local_addr()?.port();
        Ok(Self {
            socket: socket.listen(1024)?,
            number,
            origin: format!("http://{}", network.local_address(number)),
        })
    }

    pub fn serve<S: Service>(self, service: Arc<S>) -> Server {
        Server::start(self.socket, S::MAX_CONNECTIONS, move |stream| {
            serve_http(stream, service.clone())
        })
    }
}

/// It stops when it is dropped.
pub struct Server {
    stop: CancellationToken,
    task: Option<JoinHandle<()>>,
}

impl Server {
    pub(crate) fn start<F: Future<Output = ()> + Send + 'static>(
        socket: TcpListener,
        max_connections: usize,
        serve: impl Fn(TcpStream) -> F + Send + 'static,
    ) -> Self {
        let stop = CancellationToken::new();
        let accepting = accept(socket, max_connections, serve, stop.clone());
        Self {
            task: Some(tokio::spawn(accepting)),
            stop,
        }
    }

    /// Returns once the port is free and every connection is cut.
    pub async fn close(mut self) {
        self.stop.cancel();
        if let Some(task) = self.task.take() {
            task.await.or_log("stop a listener");
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop.cancel();
    }
}

async fn accept<F: Future<Output = ()> + Send + 'static>(
    socket: TcpListener,
    max_connections: usize,
    serve: impl Fn(TcpStream) -> F,
    stop: CancellationToken,
) {
    let mut connections = JoinSet::new();
    let mut turned_away = JoinSet::new();
    while let Some(accepted) = stop.run_until_cancelled(socket.accept()).await {
        // Those that have ended must not count.
        while connections.try_join_next().is_some() {}
        while turned_away.try_join_next().is_some() {}
        let Some((stream, _)) = accepted.or_log("accept a connection") else {
            // Out of file descriptors, most likely; a connection will end and free one.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        if connections.len() < max_connections {
            send_at_once(&stream);
            connections.spawn(serve(stream));
        } else if turned_away.len() < MAX_TURNED_AWAY {
            turned_away.spawn(tokio::time::timeout(DRAIN_TIMEOUT, turn_away(stream)));
        }
    }
    drop(socket);
    connections.shutdown().await;
}

pub(crate) fn send_at_once(stream: &TcpStream) {
    stream
        .set_nodelay(true)
        .or_log("switch off Nagle's algorithm");
}

/// It ends a connection on which no request comes.
pub(crate) fn http_server() -> http1::Builder {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(CLIENT_TIMEOUT);
    http
}

pub(crate) async fn serve_http(stream: impl Stream, service: Arc<impl Service>) {
    let mut stream = TimeoutStream::new(stream);
    stream.set_write_timeout(Some(CLIENT_TIMEOUT));
    let handler = service_fn(|request| respond(&*service, request).map(unless_dropped));
    if let Err(error) = http_server()
        .serve_connection(TokioIo::new(Box::pin(stream)), handler)
        .with_upgrades()
        .await
    {
        tracing::debug!("A connection ended: {error}");
    }
}

pub(crate) async fn respond(
    service: &impl Service,
    request: Request<hyper::body::Incoming>,
) -> Response {
    let (request, mut body) = BodyReader::split(request);
    let mut response = service.respond(request, &mut body).await;
    body.drain_if_refused(&mut response);
    // An SDK that retries an answer may never read its body. The idle connection would then keep
    // its process alive, long after its work is done.
    let status = response.status();
    let is_retried = status.is_server_error()
        || matches!(status, StatusCode::CONFLICT | StatusCode::TOO_MANY_REQUESTS);
    let headers = response.headers_mut();
    if is_retried {
        headers.insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    headers
        .entry(header::CACHE_CONTROL)
        .or_insert(HeaderValue::from_static("no-store"));
    headers.insert(
        header::X_CONTENT_TYPE_OPTIONS,
        HeaderValue::from_static("nosniff"),
    );
    response
}

/// Closing with a request unread would reset the connection, and the client would never see its
/// answer.
async fn turn_away(mut stream: TcpStream) -> io::Result<u64> {
    stream.write_all(TOO_MANY).await?;
    stream.shutdown().await?;
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
}
