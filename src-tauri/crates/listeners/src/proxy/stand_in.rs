//! The world's answers in a real host's name.

use std::sync::Arc;

use axum::{
    http::{HeaderValue, header},
    response::Response,
};
use firedrill_model::{Code, Destination, Logged, Status};
use firedrill_world::Refused;
use tokio::{
    io::{AsyncBufRead, AsyncBufReadExt},
    time::timeout,
};

use super::{
    failure::Failure,
    permit::{Permit, Permits},
};
use crate::{
    body::{BodyReader, CLIENT_TIMEOUT},
    context::ListenerContext,
    incoming::Incoming,
    refusal::Refusal,
    routes::{RouteSet, keys, token_endpoint},
    server::{Service, Stream, serve_http},
};

/// The first byte of a TLS connection.
const TLS_HANDSHAKE: u8 = 0x16;

/// Who opened a connection.
#[derive(Clone)]
pub(super) struct Caller {
    pub token: String,
    /// Whether the connection may carry a second request.
    pub may_reuse: bool,
}

pub(super) struct StandIn {
    permits: Arc<Permits>,
    caller: Caller,
    destination: Destination,
    is_tls: bool,
}

impl StandIn {
    pub fn new(permits: Arc<Permits>, caller: Caller, destination: Destination) -> Self {
        Self {
            permits,
            caller,
            destination,
            is_tls: false,
        }
    }

    /// Some clients tunnel plain HTTP too.
    pub async fn serve_tunnel(mut self, mut client: impl Stream + AsyncBufRead, permit: &Permit) {
        let Ok(Ok(opening)) = timeout(CLIENT_TIMEOUT, client.fill_buf()).await else {
            return;
        };
        self.is_tls = opening.first() == Some(&TLS_HANDSHAKE);
        if !self.is_tls {
            return serve_http(client, Arc::new(self)).await;
        }

        let host = &self.destination.host;
        let Some(authority) = &permit.authority else {
            return report_handshake(permit, host, "no Tool had this host when it began").await;
        };
        let Some(acceptor) = authority.acceptor_for(host).or_log("make a certificate") else {
            return;
        };
        match timeout(CLIENT_TIMEOUT, acceptor.accept(client)).await {
            Ok(Ok(secured)) => serve_http(secured, Arc::new(self)).await,
            // Any other kind is a client that went away, as from a connection opened in advance.
            Ok(Err(error)) if error.kind() == std::io::ErrorKind::InvalidData => {
                report_handshake(permit, host, error).await;
            }
            _ => {}
        }
    }

    fn origin(&self, request: &Incoming) -> String {
        let Destination { host, port } = &self.destination;
        let is_https = self.is_tls || request.head.uri.scheme_str() == Some("https");
        match (is_https, port) {
            (true, 443) => format!("https://{host}"),
            (true, _) => format!("https://{host}:{port}"),
            (false, 80) => format!("http://{host}"),
            (false, _) => format!("http://{host}:{port}"),
        }
    }

    async fn answer(
        &self,
        context: &ListenerContext,
        routes: &RouteSet,
        request: &mut Incoming,
        body: &mut BodyReader,
    ) -> Result<Response, Refusal> {
        let received = body.read_into(request).await;
        let catalog = context.handle.catalog();
        let tools = || catalog.stand_ins(&self.destination.host);
        keys::drop_from(request, tools());
        received?;

        if tools().any(|tool| token_endpoint::is_at(tool, request.path())) {
            return token_endpoint::answer(request);
        }
        let segments = request.segments()?;
        let segments: Vec<&str> = segments.iter().map(String::as_str).collect();
        routes.answer(context, request, &segments).await
    }
}

impl Service for StandIn {
    async fn respond(&self, mut request: Incoming, body: &mut BodyReader) -> Response {
        // The connection may outlive the program's binding.
        let Some(permit) = self.permits.find(&self.caller.token) else {
            return Failure::unknown_token().into_response();
        };
        let context = ListenerContext {
            handle: permit.handle.clone(),
            credential: permit.credential.clone(),
            origin: self.origin(&request),
            stands_in_for: Some(self.destination.host.clone()),
            token_source: String::new(),
            group: permit.group.clone(),
        };

        let routes = permit.routes.at(&self.destination.host);
        let mut response = match self.answer(&context, &routes, &mut request, body).await {
            Ok(response) => response,
            Err(refusal) => Box::pin(refusal.record(&context, &request)).await,
        };
        if !self.caller.may_reuse {
            let close = HeaderValue::from_static("close");
            response.headers_mut().insert(header::CONNECTION, close);
        }
        response
    }
}

/// The program shows only that a certificate was wrong, so Activity says what to do.
async fn report_handshake(permit: &Permit, host: &str, why: impl std::fmt::Display) {
    let refused = Refused {
        subject: format!("CONNECT {host}"),
        status: Status::Invalid,
        code: Code::HttpTlsFailed.into(),
        message: format!("The program did not accept the world as {host}: {why}."),
        suggestion: Some(
            "It must trust the roots in SSL_CERT_FILE. If a reload added the host, start the \
             program again."
                .into(),
        ),
        package_id: None,
        client: None,
        exchange: None,
        stack: None,
    };
    permit.handle.refuse(refused).await;
}
