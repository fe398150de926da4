//! Identifying: one port for any number of worlds, told apart by token.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use axum::{
    http::header,
    response::{IntoResponse, Response},
};
use firedrill_model::{Credential, Result, lock};

use crate::{
    body::BodyReader,
    health,
    incoming::Incoming,
    listener::Listener,
    mcp::cors,
    network::Network,
    refusal::Refusal,
    server::{BoundPort, Server, Service},
};

/// It is bound when the first listener joins, and closed with its last clone.
#[derive(Clone, Default)]
pub struct SharedPort {
    tokens: Arc<TokenTable>,
    open: Arc<Mutex<Option<OpenPort>>>,
}

struct OpenPort {
    number: u16,
    _server: Server,
}

/// The map's hash is keyed at random, so the time of a lookup tells nothing about a token.
#[derive(Default)]
struct TokenTable(Mutex<HashMap<String, Arc<Listener>>>);

/// The listener's token works until this is dropped.
pub(crate) struct Membership {
    port: SharedPort,
    listener: Arc<Listener>,
}

impl SharedPort {
    pub(crate) fn port(&self) -> Result<u16> {
        let mut open = lock(&self.open);
        if let Some(open) = &*open {
            return Ok(open.number);
        }
        let port = BoundPort::bind(&Network::default(), 0)?;
        let number = port.number;
        *open = Some(OpenPort {
            number,
            _server: port.serve(self.tokens.clone()),
        });
        Ok(number)
    }

    pub(crate) fn join(&self, listener: Arc<Listener>) -> Membership {
        lock(&self.tokens.0).insert(
            listener.context.credential.expose().into(),
            listener.clone(),
        );
        Membership {
            port: self.clone(),
            listener,
        }
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        lock(&self.port.tokens.0).remove(self.listener.context.credential.expose());
    }
}

impl Service for TokenTable {
    const MAX_CONNECTIONS: usize = 16_384;

    async fn respond(&self, mut request: Incoming, body: &mut BodyReader) -> Response {
        let received = match request.require_own_host(&Network::default()) {
            Ok(()) => body.read_into(&mut request).await,
            refused => refused,
        };
        // No world is known yet, so there is no journal for these refusals.
        if let Err(refusal) = received {
            return refusal.into_response();
        }
        let token = offered_token(&request);
        let listener = token
            .as_ref()
            .and_then(|token| lock(&self.0).get(token).cloned());
        match listener {
            Some(listener) => listener.answer(&request).await,
            None => answer_for_no_world(&request, token.as_deref()),
        }
    }
}

/// The first token in the request, from its likeliest place. This only finds the listener, whose
/// route then checks that the token is where it belongs.
fn offered_token(request: &Incoming) -> Option<String> {
    let find = |bytes: &[u8]| Credential::find_in(bytes).map(String::from);
    if let Some(token) = request.basic_credentials().and_then(|pair| find(&pair)) {
        return Some(token);
    }
    let headers = &request.head.headers;
    let authorization = headers.get(header::AUTHORIZATION).into_iter();
    let query = request.head.uri.query().unwrap_or_default();
    authorization
        .chain(headers.values())
        .map(|value| value.as_bytes())
        .chain([query.as_bytes(), &request.body[..]])
        .find_map(find)
}

fn answer_for_no_world(request: &Incoming, token: Option<&str>) -> Response {
    let mut response = if let Some(preflight) = cors::preflight(request) {
        preflight
    } else if request.path() == "/health" && token.is_none() {
        health::ready()
    } else {
        let offered = token.or(request.authorization(&["Bearer"]));
        let how = "`Authorization: Bearer TOKEN`: on a shared port, every request needs one";
        let refusal = Refusal::unauthorized("the token of the world's binding", offered, how);
        refusal
            .header(header::WWW_AUTHENTICATE, "Bearer")
            .into_response()
    };
    cors::allow_own_page(request, &Network::default(), &mut response);
    response
}
