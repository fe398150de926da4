//! Connections to hosts outside the world.

use std::{pin::pin, time::Duration};

use axum::{
    body::Body,
    http::{HeaderValue, Request, StatusCode, Uri, header},
    response::Response,
};
use firedrill_model::{Destination, Logged, plain_host};
use firedrill_world::Egress;
use hyper::{body::Incoming, client::conn::http1, upgrade::OnUpgrade};
use hyper_util::rt::TokioIo;
use tokio::{
    io::{AsyncBufRead, AsyncBufReadExt, BufReader, copy_bidirectional},
    time::timeout,
};
use tokio_rustls::rustls::server::Acceptor;

use super::{
    failure::Failure,
    permit::Permit,
    upstream::{connect_to_proxy, tls_for},
};
use crate::server::Stream;

/// A connection that takes longer is listed as having left, so that a program which gives up on it
/// does not go unlisted.
const WAIT_FOR_FAILURE: Duration = Duration::from_millis(100);

/// What a tunnel's first bytes made of it.
pub(super) enum Opening {
    Carried,
    /// The program looked the name up itself, and asked for its address.
    MeantForWorld {
        host: String,
    },
}

/// Waits for `connecting`, if the permit allows it. The journal has the connection before the
/// program can send anything on it.
pub(crate) async fn leave_world<T>(
    destination: &Destination,
    permit: &Permit,
    connecting: impl Future<Output = Result<T, Failure>>,
) -> Result<T, Failure> {
    if permit.is_world_listener(destination) {
        return connecting.await;
    }
    if !permit.allows(destination) {
        let host = &destination.host;
        let message = format!("Firedrill refused {host}, which `allowHosts` does not name.");
        return Err(refuse(destination, permit, message).await);
    }

    let mut connecting = pin!(connecting);
    let early = timeout(WAIT_FOR_FAILURE, &mut connecting).await.ok();
    let egress = match &early {
        Some(Err(failure)) => Egress::Unreachable(failure.message.clone()),
        _ => Egress::Left,
    };
    let noted = permit.note_egress(destination, egress).await;
    noted.map_err(|error| Failure::new(StatusCode::SERVICE_UNAVAILABLE, error.message))?;
    match early {
        Some(connected) => connected,
        None => connecting.await,
    }
}

async fn refuse(destination: &Destination, permit: &Permit, message: String) -> Failure {
    let egress = Egress::Refused(message.clone());
    let noted = permit.note_egress(destination, egress).await;
    noted.or_log("journal a refused connection");
    Failure::new(StatusCode::FORBIDDEN, message)
}

/// Passes bytes both ways until the tunnel ends, unless the first ones name a host in the world.
pub(super) async fn carry(
    client: &mut (impl Stream + AsyncBufRead),
    outside: Box<dyn Stream>,
    permit: &Permit,
) -> Opening {
    let mut outside = BufReader::new(outside);
    let opening = tokio::select! {
        opening = client.fill_buf() => opening.unwrap_or_default(),
        // In some protocols the server speaks first.
        _ = outside.fill_buf() => &[],
    };
    if let Some(host) = server_name(opening).or_else(|| host_header(opening))
        && permit.stands_in_for(&host)
    {
        if let Some(destination) = proxied_destination(opening) {
            let message = format!(
                "The program asked a proxy of its own for {host}, which a Tool stands in for. \
                 Firedrill cut the connection. Give the program that proxy in HTTPS_PROXY instead."
            );
            refuse(&destination, permit, message).await;
            return Opening::Carried;
        }
        return Opening::MeantForWorld { host };
    }
    if let Err(error) = copy_bidirectional(client, &mut outside).await {
        tracing::debug!("A tunnel ended: {error}");
    }
    Opening::Carried
}

/// The name in a TLS hello.
fn server_name(mut opening: &[u8]) -> Option<String> {
    let mut acceptor = Acceptor::default();
    while !opening.is_empty() {
        acceptor.read_tls(&mut opening).ok()?;
    }
    let accepted = acceptor.accept().ok()??;
    Some(plain_host(accepted.client_hello().server_name()?))
}

/// The host that a plain request names.
fn host_header(opening: &[u8]) -> Option<String> {
    if let Some(destination) = proxied_destination(opening) {
        return Some(destination.host);
    }
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(opening).ok()?;
    let is_host = |header: &&httparse::Header<'_>| header.name.eq_ignore_ascii_case("host");
    let authority = Uri::try_from(request.headers.iter().find(is_host)?.value).ok()?;
    Some(plain_host(authority.host()?))
}

/// What a CONNECT asks for.
fn proxied_destination(opening: &[u8]) -> Option<Destination> {
    let rest = opening.strip_prefix(b"CONNECT ")?;
    let target = rest.split(|byte| *byte == b' ').next()?;
    Destination::parse(str::from_utf8(target).ok()?)
}

/// A plain request, whose body and answer are passed on as they come.
pub(super) async fn forward(
    mut request: Request<Incoming>,
    destination: &Destination,
    permit: &Permit,
) -> Result<Response, Failure> {
    let scheme = request.uri().scheme_str().unwrap_or("http").to_owned();
    let path = permit.upstream.path_to(destination, &scheme);
    let headers = request.headers_mut();
    headers.remove(header::PROXY_AUTHORIZATION);
    headers.remove("proxy-connection");

    let stream = match path.http_proxy() {
        Some(proxy) => {
            let credential: Option<HeaderValue> = proxy.basic_auth().cloned();
            headers.extend(credential.map(|value| (header::PROXY_AUTHORIZATION, value)));
            leave_world(destination, permit, connect_to_proxy(proxy)).await?
        }
        None => {
            let target = request.uri().path_and_query().cloned();
            *request.uri_mut() = target.map(Uri::from).unwrap_or_default();
            leave_world(
                destination,
                permit,
                path.connect_with(destination, tls_for(&scheme)),
            )
            .await?
        }
    };

    let connection = speak_http(stream, destination).await?;
    exchange(connection, request.map(Body::new), destination).await
}

pub(crate) async fn speak_http(
    stream: Box<dyn Stream>,
    destination: &Destination,
) -> Result<http1::SendRequest<Body>, Failure> {
    let (sender, connection) = http1::Builder::new()
        .preserve_header_case(true)
        .handshake(TokioIo::new(stream))
        .await
        .map_err(|error| Failure::unreachable(destination, error))?;
    tokio::spawn(connection.with_upgrades());
    Ok(sender)
}

pub(crate) async fn exchange(
    mut connection: http1::SendRequest<Body>,
    mut request: Request<Body>,
    destination: &Destination,
) -> Result<Response, Failure> {
    let client_upgrade = hyper::upgrade::on(&mut request);
    let sent = connection.send_request(request).await;
    let mut response = sent.map_err(|error| Failure::unreachable(destination, error))?;
    if response.status() == StatusCode::SWITCHING_PROTOCOLS {
        tokio::spawn(join(client_upgrade, hyper::upgrade::on(&mut response)));
    }
    Ok(response.map(Body::new))
}

/// The two ends of a WebSocket.
async fn join(client: OnUpgrade, outside: OnUpgrade) {
    if let Some((client, outside)) = tokio::try_join!(client, outside).or_log("upgrade a request") {
        let mut ends = (TokioIo::new(client), TokioIo::new(outside));
        let carried = copy_bidirectional(&mut ends.0, &mut ends.1).await;
        carried.or_log("carry an upgraded connection");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_opening_names_its_host() {
        for (opening, host) in [
            (
                "CONNECT Api.Bank.test:443 HTTP/1.1\r\n",
                Some("api.bank.test"),
            ),
            (
                "GET /a HTTP/1.1\r\nHOST: api.bank.test:80\r\n\r\n",
                Some("api.bank.test"),
            ),
            ("SELECT 'Host: api.bank.test'", None),
            ("", None),
        ] {
            assert_eq!(
                host_header(opening.as_bytes()).as_deref(),
                host,
                "{opening}"
            );
            assert_eq!(server_name(opening.as_bytes()), None);
        }
    }
}
