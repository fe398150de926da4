//! The way to the real model.

use std::sync::{Mutex, OnceLock};

use axum::{
    body::{Body, Bytes},
    http::{HeaderMap, HeaderName, HeaderValue, Method, Request, header},
    response::Response,
};
use base64::{Engine, prelude::BASE64_STANDARD};
use firedrill_model::{Environment, is_loopback_host, lock};
use hyper::{body::Incoming, client::conn::http1::SendRequest};
use percent_encoding::percent_decode_str;
use tokio_rustls::TlsConnector;
use url::{Origin, Position, Url};

use super::servers::destination_of;
use crate::{
    interception::names::names_roots,
    proxy::{egress, failure::Failure, permit::Permit},
    tls::connector_trusting_also,
};

const MAX_KEPT_CONNECTIONS: usize = 64;
/// These are about one connection, not about the message.
const CONNECTION_HEADERS: [&str; 5] = [
    "connection",
    "content-length",
    "expect",
    "keep-alive",
    "transfer-encoding",
];

pub(super) struct LiveModel {
    /// Kept open, since a new one would add its handshakes to each call.
    connections: Mutex<Vec<(Origin, SendRequest<Body>)>>,
    /// The files of roots that the program would have trusted.
    own_roots: Vec<String>,
    tls: OnceLock<TlsConnector>,
}

impl LiveModel {
    pub fn new(environment: &Environment) -> Self {
        let roots = environment.iter().filter(|(name, _)| names_roots(name));
        Self {
            connections: Mutex::default(),
            own_roots: roots.map(|(_, path)| path.clone()).collect(),
            tls: OnceLock::new(),
        }
    }

    pub async fn post(
        &self,
        permit: &Permit,
        url: &Url,
        mut headers: HeaderMap,
        body: Bytes,
    ) -> Result<Response<Incoming>, Failure> {
        remove_connection_headers(&mut headers);
        // The answer is read as it passes.
        headers.insert(
            header::ACCEPT_ENCODING,
            HeaderValue::from_static("identity"),
        );
        let mut request = Request::new(Body::from(body));
        *request.method_mut() = Method::POST;
        *request.headers_mut() = headers;
        address_to(&mut request, url)?;

        loop {
            let kept = self.take_idle_connection(url);
            let is_new = kept.is_none();
            let mut connection = match kept {
                Some(connection) => connection,
                None => self.connect(permit, url).await?,
            };
            let mut error = match connection.try_send_request(request).await {
                Ok(response) => {
                    self.keep(url, connection);
                    return Ok(response);
                }
                Err(error) => error,
            };
            // Only a request that never left is sent again, since each one is paid for.
            match error.take_message() {
                Some(unsent) if !is_new => request = unsent,
                _ => {
                    return Err(Failure::unreachable(
                        destination_of(url),
                        error.into_error(),
                    ));
                }
            }
        }
    }

    /// As it came, on a connection of its own, which may become a WebSocket.
    pub async fn pass_on(
        &self,
        permit: &Permit,
        url: &Url,
        request: Request<Incoming>,
    ) -> Result<Response, Failure> {
        let mut request = request.map(Body::new);
        address_to(&mut request, url)?;
        let connection = self.connect(permit, url).await?;
        egress::exchange(connection, request, &destination_of(url)).await
    }

    async fn connect(&self, permit: &Permit, url: &Url) -> Result<SendRequest<Body>, Failure> {
        let destination = destination_of(url);
        let path = permit.upstream.path_to(&destination, url.scheme());
        let tls = (url.scheme() == "https").then(|| {
            self.tls
                .get_or_init(|| connector_trusting_also(&self.own_roots))
        });
        let connecting = path.connect_with(&destination, tls);
        // Unrecorded, the program would have reached this machine directly and unlisted.
        let stream = if is_loopback_host(&destination.host) && !permit.is_isolated {
            connecting.await?
        } else {
            egress::leave_world(&destination, permit, connecting).await?
        };
        egress::speak_http(stream, &destination).await
    }

    fn take_idle_connection(&self, url: &Url) -> Option<SendRequest<Body>> {
        let wanted = url.origin();
        let mut connections = lock(&self.connections);
        connections.retain(|(_, connection)| !connection.is_closed());
        let position = connections
            .iter()
            .position(|(origin, connection)| *origin == wanted && connection.is_ready())?;
        Some(connections.swap_remove(position).1)
    }

    fn keep(&self, url: &Url, connection: SendRequest<Body>) {
        let mut connections = lock(&self.connections);
        if connections.len() < MAX_KEPT_CONNECTIONS {
            connections.push((url.origin(), connection));
        }
    }
}

pub(super) fn remove_connection_headers(headers: &mut HeaderMap) {
    for name in CONNECTION_HEADERS {
        headers.remove(HeaderName::from_static(name));
    }
}

fn address_to(request: &mut Request<Body>, url: &Url) -> Result<(), Failure> {
    let invalid = |why: &dyn std::fmt::Display| Failure::unreachable(destination_of(url), why);
    let target = &url[Position::BeforePath..Position::AfterQuery];
    *request.uri_mut() = target.parse().map_err(|error| invalid(&error))?;

    let headers = request.headers_mut();
    headers.remove(header::PROXY_AUTHORIZATION);
    headers.remove("proxy-connection");
    let mut set = |name, value: &str| {
        headers.insert(name, value.parse().map_err(|error| invalid(&error))?);
        Ok(())
    };
    set(
        header::HOST,
        &url[Position::BeforeHost..Position::AfterPort],
    )?;
    // As the program's own client would, had it seen the user's base URL.
    if let Some(password) = url.password() {
        let pair: Vec<u8> = percent_decode_str(&format!("{}:{password}", url.username())).collect();
        set(
            header::AUTHORIZATION,
            &format!("Basic {}", BASE64_STANDARD.encode(pair)),
        )?;
    }
    Ok(())
}
