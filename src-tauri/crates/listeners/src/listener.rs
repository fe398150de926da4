//! Routing: what one credential reaches, however its request was accepted.

use axum::response::Response;

use crate::{
    apps::App,
    body::BodyReader,
    context::ListenerContext,
    generic::Generic,
    incoming::Incoming,
    mcp::{self, Mcp},
    refusal::Refusal,
    server::Service,
};

/// A world, an actor and a scope.
pub(crate) struct Listener {
    pub context: ListenerContext,
    pub scope: Scope,
}

pub(crate) enum Scope {
    Operations(Generic),
    Mcp(Mcp),
    App(App),
}

impl Listener {
    /// Whether the request's Host, Origin and fetch metadata are acceptable.
    fn admit(&self, request: &Incoming) -> Result<(), Refusal> {
        let network = &self.context.group.network;
        match &self.scope {
            Scope::Operations(_) => request.require_own_host(network),
            Scope::Mcp(_) => mcp::admit(request, network),
            Scope::App(_) => App::admit(&self.context, request),
        }
    }

    /// For a request that is admitted, and whose body is read.
    pub async fn answer(&self, request: &Incoming) -> Response {
        let context = &self.context;
        let answer = match &self.scope {
            Scope::Operations(generic) => generic.answer(context, request).await,
            // Boxed, or every request's future would be as large as these.
            Scope::Mcp(mcp) => Box::pin(mcp.answer(context, request)).await,
            Scope::App(app) => Box::pin(app.answer(context, request)).await,
        };
        self.finish(request, answer).await
    }

    async fn finish(&self, request: &Incoming, answer: Result<Response, Refusal>) -> Response {
        let mut response = match answer {
            Ok(response) => response,
            Err(refusal) => Box::pin(refusal.record(&self.context, request)).await,
        };
        if matches!(self.scope, Scope::Mcp(_)) {
            mcp::cors::allow_own_page(request, &self.context.group.network, &mut response);
        }
        response
    }
}

/// On a port of its own, every request is this listener's, also one with a wrong token.
impl Service for Listener {
    async fn respond(&self, mut request: Incoming, body: &mut BodyReader) -> Response {
        let received = match self.admit(&request) {
            Ok(()) => body.read_into(&mut request).await,
            refused => refused,
        };
        match received {
            Ok(()) => self.answer(&request).await,
            Err(refusal) => self.finish(&request, Err(refusal)).await,
        }
    }
}
