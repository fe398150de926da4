//! Accepting: one loopback port and its connections.

use std::{convert::Infallible, io, net::Ipv4Addr, sync::Arc, time::Duration};

use axum::{
    http::{HeaderValue, Request, header},
    response::Response,
};
use firedrill_model::{Code, Error, Logged, Result};
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    io::AsyncWriteExt,
    net::{TcpListener, TcpSocket, TcpStream},
    task::{JoinHandle, JoinSet},
};
use tokio_io_timeout::TimeoutStream;
use tokio_util::sync::CancellationToken;

use crate::{
    body::{BodyReader, CLIENT_TIMEOUT, DRAIN_TIMEOUT},
    incoming::Incoming,
};

/// Of the connections beyond the limit, this many at a time are told so. Any more are closed.
const MAX_TURNED_AWAY: usize = 128;
const TOO_MANY: &[u8] =
    b"HTTP/1.1 503 Service Unavailable\r\nretry-after: 1\r\nconnection: close\r\ncontent-length: 0\r\n\r\n";

/// What stands behind a port.
pub(crate) trait Service: Send + Sync + 'static {
    const MAX_CONNECTIONS: usize;

    /// It reads the body once it has accepted the head.
    fn respond(
        &self,
        request: Incoming,
        body: &mut BodyReader,
    ) -> impl Future<Output = Response> + Send;
}

/// A port that is ours, and not yet served.
pub(crate) struct BoundPort {
    socket: TcpListener,
    /// `http://127.0.0.1:PORT`.
    pub origin: String,
}

impl BoundPort {
    /// Port 0 is any free one.
    pub fn bind(port: u16) -> Result<Self> {
        Self::try_bind(port).map_err(|error| {
            if error.kind() == io::ErrorKind::AddrInUse {
                let message = format!(
                    "The port {port} is in use. Choose another, or leave it out to get a free one."
                );
                Error::new(Code::PortInUse, message)
            } else {
                Error::io(format!("Cannot listen on 127.0.0.1:{port}: {error}."))
            }
        })
    }

    fn try_bind(port: u16) -> io::Result<Self> {
        let socket = TcpSocket::new_v4()?;
        // On Windows this option would let another process take the port.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind((Ipv4Addr::LOCALHOST, port).into())?;
        let origin = format!("http://{}", socket.local_addr()?);
        Ok(Self {
            socket: socket.listen(1024)?,
            origin,
        })
    }

    pub fn serve(self, service: Arc<impl Service>) -> Server {
        let stop = CancellationToken::new();
        Server {
            task: Some(tokio::spawn(accept(self.socket, service, stop.clone()))),
            stop,
        }
    }
}

/// It stops when it is dropped.
pub(crate) struct Server {
    stop: CancellationToken,
    task: Option<JoinHandle<()>>,
}

impl Server {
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

async fn accept<S: Service>(socket: TcpListener, service: Arc<S>, stop: CancellationToken) {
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
        if connections.len() < S::MAX_CONNECTIONS {
            connections.spawn(serve_connection(stream, service.clone()));
        } else if turned_away.len() < MAX_TURNED_AWAY {
            turned_away.spawn(tokio::time::timeout(DRAIN_TIMEOUT, turn_away(stream)));
        }
    }
    drop(socket);
    connections.shutdown().await;
}

async fn serve_connection(stream: TcpStream, service: Arc<impl Service>) {
    stream
        .set_nodelay(true)
        .or_log("switch off Nagle's algorithm");
    let mut stream = TimeoutStream::new(stream);
    stream.set_write_timeout(Some(CLIENT_TIMEOUT));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(CLIENT_TIMEOUT);
    let handler = service_fn(|request| respond(&*service, request));
    if let Err(error) = http
        .serve_connection(TokioIo::new(Box::pin(stream)), handler)
        .await
    {
        tracing::debug!("A connection ended: {error}");
    }
}

async fn respond(
    service: &impl Service,
    request: Request<hyper::body::Incoming>,
) -> Result<Response, Infallible> {
    let (request, mut body) = BodyReader::split(request);
    let mut response = service.respond(request, &mut body).await;
    body.drain_if_refused(&mut response);
    let headers = response.headers_mut();
    headers
        .entry(header::CACHE_CONTROL)
        .or_insert(HeaderValue::from_static("no-store"));
    headers.insert(
        header::X_CONTENT_TYPE_OPTIONS,
        HeaderValue::from_static("nosniff"),
    );
    Ok(response)
}

/// Closing with a request unread would reset the connection, and the client would never see its
/// answer.
async fn turn_away(mut stream: TcpStream) -> io::Result<u64> {
    stream.write_all(TOO_MANY).await?;
    stream.shutdown().await?;
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
}
