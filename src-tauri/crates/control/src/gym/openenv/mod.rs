//! A gym behind the OpenEnv protocol: who may connect, and which path leads where.

mod actions;
mod documents;
mod environment;
mod json_rpc;
mod messages;
mod session;

use std::sync::Arc;

use firedrill_listeners::{
    Network,
    http::{
        BodyReader, BoundPort, Incoming, IntoResponse, Refusal, Response, Server, Service,
        StatusCode, Upgrade, header, json_text_response,
    },
};
use firedrill_model::{Code, Error, Logged, Result};
use percent_encoding::percent_decode;
use serde_json::Value;
use tokio::sync::{Mutex, Semaphore};

use self::{environment::Environment, json_rpc::NamedSessions, session::Session};
use super::{OpenGym, trajectory_file};
use crate::api::ServeGymParams;

const MAX_SOCKETS: usize = 16_384;

/// Its sockets end with its gym.
pub(crate) struct OpenEnvServer {
    pub url: String,
    pub needs_token: bool,
    server: Server,
    sockets: Arc<Semaphore>,
}

struct Site {
    network: Network,
    environment: Arc<Environment>,
    named_sessions: NamedSessions,
    sockets: Arc<Semaphore>,
}

impl OpenEnvServer {
    pub async fn start(gym: Arc<OpenGym>, params: ServeGymParams) -> Result<Self> {
        let network = params.network.unwrap_or_default();
        if network.proxy.is_some() {
            return Err(Error::invalid("A gym has no proxy."));
        }
        let network = network.checked()?;
        if network.is_exposed() && network.token.is_none() {
            return Err(Error::invalid(
                "A gym that other machines know by name needs a token of your own. Give it with \
                 --token-env VARIABLE or --token-file PATH.",
            ));
        }
        let port = BoundPort::bind(&network, params.port.unwrap_or(0))?;
        // So that a file which cannot be written is found out now.
        if let Some(path) = &params.trajectories {
            trajectory_file::write(path.clone(), &[], false).await?;
        }
        let needs_token = network.token.is_some();
        let sockets = Arc::new(Semaphore::new(MAX_SOCKETS));
        let site = Site {
            network,
            environment: Arc::new(Environment::new(gym, params.keep, params.trajectories)),
            named_sessions: NamedSessions::default(),
            sockets: sockets.clone(),
        };
        Ok(Self {
            url: port.origin.clone(),
            needs_token,
            server: port.serve(Arc::new(site)),
            sockets,
        })
    }

    /// For a gym that is closing. Returns once each client has been told.
    pub async fn close(self) {
        self.server.close().await;
        let all_free = self.sockets.acquire_many(MAX_SOCKETS as u32).await;
        all_free.or_log("wait for a gym's sockets");
    }
}

impl Service for Site {
    const MAX_CONNECTIONS: usize = MAX_SOCKETS;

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
        self.admit(&request)?;
        let document = match request.path() {
            "/ws" => return self.open_socket(request),
            "/mcp" => {
                request.require_method("POST")?;
                body.read_into(&mut request).await?;
                let reply = self
                    .named_sessions
                    .answer(&self.environment, request.json()?);
                return Ok(json_response(&Box::pin(reply).await));
            }
            "/health" => documents::health(),
            "/metadata" => documents::metadata(&self.environment.gym.gym),
            "/drills" => documents::drills(&self.environment.gym.gym),
            "/schema" => documents::schemas(),
            "/openapi.json" => documents::openapi(),
            _ => {
                let advice = "An episode is a session of the WebSocket at /ws.";
                return Err(Refusal::no_route(&request).suggest(advice));
            }
        };
        request.require_method("GET")?;
        Ok(json_response(&document))
    }

    fn admit(&self, request: &Incoming) -> Result<(), Refusal> {
        // On loopback there is no token, so not even a page of this machine may connect.
        let headers = &request.head.headers;
        if headers.contains_key(header::ORIGIN) || headers.contains_key("sec-fetch-site") {
            let message = "A web page cannot connect to a gym.";
            let refusal = Refusal::new(StatusCode::FORBIDDEN, Code::HttpMisdirected, message);
            return Err(refusal.suggest("Use an OpenEnv client, and send no Origin header."));
        }
        request.require_own_host(&self.network)?;

        let Some(token) = &self.network.token else {
            return Ok(());
        };
        // A `/` must be escaped in a URL, and `websockets` 15 sends it on so. No token has a `%`.
        let password = request.basic_credentials().and_then(|pair| {
            let pair = percent_decode(&pair).decode_utf8().ok()?;
            Some(pair.split_once(':')?.1.to_owned())
        });
        let offered = request.authorization(&["Bearer"]).or(password.as_deref());
        if offered.is_some_and(|offered| token.matches(offered)) {
            return Ok(());
        }
        let how = "`Authorization: Bearer TOKEN`, or in the URL: http://gym:TOKEN@HOST:PORT";
        let refusal = Refusal::unauthorized("the gym's token", offered, how);
        Err(refusal.header(header::WWW_AUTHENTICATE, "Bearer"))
    }

    fn open_socket(&self, mut request: Incoming) -> Result<Response, Refusal> {
        let session_id = request.query().find(|(name, _)| name == "session_id");
        let named =
            match session_id {
                Some((_, id)) => Some(self.named_sessions.find(&id).map_err(|error| {
                    Refusal::new(StatusCode::NOT_FOUND, error.code, error.message)
                })?),
                None => None,
            };
        let Ok(place) = self.sockets.clone().try_acquire_owned() else {
            let message = "The gym has too many connections. Try again shortly.";
            let refusal = Refusal::new(StatusCode::SERVICE_UNAVAILABLE, Code::HttpBusy, message);
            return Err(refusal.header(header::RETRY_AFTER, "1"));
        };
        let (upgrade, response) = Upgrade::of(&mut request)?;

        let environment = self.environment.clone();
        tokio::spawn(async move {
            serve_socket(upgrade, environment, named).await;
            drop(place);
        });
        Ok(response)
    }
}

async fn serve_socket(
    upgrade: Upgrade,
    environment: Arc<Environment>,
    named: Option<Arc<Mutex<Session>>>,
) {
    let closing = environment.gym.closing.clone();
    let Some(Some(mut socket)) = closing.run_until_cancelled(upgrade.socket()).await else {
        return;
    };
    let max_silence = environment.gym.settings.idle.max(messages::MIN_SILENCE);
    let conversing = async {
        match named {
            // It outlasts the socket, until its client closes it by name.
            Some(session) => messages::converse(&mut socket, &session, max_silence).await,
            None => {
                let session = Mutex::new(Session::new(environment));
                messages::converse(&mut socket, &session, max_silence).await;
                session.into_inner().close_episode().await;
            }
        }
    };
    if closing.run_until_cancelled(conversing).await.is_none() {
        socket.note_shutdown();
    }
    socket.close().await;
}

fn json_response(value: &Value) -> Response {
    json_text_response(StatusCode::OK, value.to_string())
}
