//! The inspector in a browser: its page, one project's session, and the apps, all on one port.

mod api;
mod app_relay;
mod events;
mod files;
mod methods;
mod remembered;

use std::sync::Arc;

use firedrill_listeners::{
    Network,
    http::{
        BodyReader, BoundPort, Incoming, IntoResponse, Refusal, Response, Server, Service, header,
    },
};
use firedrill_model::{Credential, Error, Result};

use self::api::Api;
pub use self::files::PageFiles;
use crate::session::Session;

/// It stops when it is dropped.
pub struct WebInspector {
    /// Its fragment holds the operator's credential.
    pub url: String,
    _server: Server,
}

struct Site {
    network: Network,
    credential: Credential,
    page_files: PageFiles,
    api: Arc<Api>,
}

impl WebInspector {
    /// It listens on the same address as the session's world. Port 0 is any free one.
    pub fn start(session: Arc<Session>, port: u16, page_files: PageFiles) -> Result<Self> {
        let Some(start) = session.start() else {
            return Err(Error::invalid("An inspector in a browser needs a project."));
        };
        let root = start.open.root.clone();
        let network = start.listen.network.clone().unwrap_or_default().checked()?;
        let port = BoundPort::bind(&network, port)?;
        let credential = Credential::generate();
        let url = format!("{}/#token={}", port.origin, credential.expose());
        let site = Site {
            network,
            credential,
            page_files,
            api: Api::new(session, root),
        };
        Ok(Self {
            url,
            _server: port.serve(Arc::new(site)),
        })
    }
}

impl Service for Site {
    async fn respond(&self, request: Incoming, body: &mut BodyReader) -> Response {
        let answer = self.answer(request, body).await;
        answer.unwrap_or_else(IntoResponse::into_response)
    }
}

impl Site {
    async fn answer(
        &self,
        mut request: Incoming,
        body: &mut BodyReader,
    ) -> Result<Response, Refusal> {
        require_same_origin(&request)?;
        if let Some(app_port) = app_relay::port_in_host(&request) {
            body.read_into(&mut request).await?;
            return app_relay::relay(self.api.control(), app_port, request).await;
        }
        request.require_own_host(&self.network)?;

        if request.path().starts_with("/api/") {
            self.require_token(&request)?;
            request.require_method("POST")?;
            body.read_into(&mut request).await?;
            return self.api.answer(&request).await;
        }
        if !matches!(request.method(), "GET" | "HEAD") {
            return Err(Refusal::wrong_method(&request, &["GET"]));
        }
        let found = match request.path().strip_prefix(files::REPORTS_PATH) {
            Some(rest) => self.api.reports.file(rest).await,
            None => files::page_file(self.page_files, request.path()),
        };
        found.ok_or_else(|| Refusal::no_route(&request))
    }

    fn require_token(&self, request: &Incoming) -> Result<(), Refusal> {
        let offered = request.authorization(&["Bearer"]);
        if offered.is_some_and(|token| self.credential.matches(token)) {
            return Ok(());
        }
        let source = "the token in the inspector's link";
        let refusal = Refusal::unauthorized(source, offered, "`Authorization: Bearer TOKEN`");
        Err(refusal.header(header::WWW_AUTHENTICATE, "Bearer"))
    }
}

/// An app is on this machine too, so being loopback is not enough. Behind a proxy that adds TLS,
/// the scheme differs.
fn require_same_origin(request: &Incoming) -> Result<(), Refusal> {
    let Some(origin) = request.head.headers.get(header::ORIGIN) else {
        return Ok(());
    };
    let parts = origin.to_str().ok().and_then(|text| text.split_once("://"));
    if parts.is_some_and(|(_, authority)| Some(authority) == request.header("host")) {
        return Ok(());
    }
    Err(Refusal::misdirected(
        "The inspector and each app answer only their own origin.".into(),
    ))
}
