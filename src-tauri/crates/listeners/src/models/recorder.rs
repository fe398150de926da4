//! One program's requests to its model's servers.

use std::sync::{Arc, Mutex};

use axum::{
    body::Body,
    http::{Method, Request, StatusCode},
    response::Response,
};
use firedrill_model::{Environment, Result};
use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use tokio::sync::oneshot;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use url::Url;

use super::{
    call::{MAX_BODY_BYTES, RecordedCall},
    formats::{api_at, error_response},
    live::LiveModel,
    recording::ModelRecording,
    servers::ModelServers,
};
use crate::proxy::permit::Permit;

pub(crate) struct Recorder {
    pub servers: ModelServers,
    pub(super) recording: ModelRecording,
    pub(super) live: LiveModel,
    /// The user's words in a call that failed, which its retry repeats.
    pub(super) unanswered_words: Mutex<Option<String>>,
    pub(super) stop: CancellationToken,
    calls: TaskTracker,
}

impl Recorder {
    /// `environment` is the one that the program would have had.
    pub fn new(recording: ModelRecording, environment: &Environment) -> Result<Self> {
        let recorded_hosts = recording.replay().map(|replay| replay.hosts());
        Ok(Self {
            servers: ModelServers::of(
                environment,
                &recorded_hosts.unwrap_or_default(),
                recording.reaches_model(),
            )?,
            recording,
            live: LiveModel::new(environment),
            unanswered_words: Mutex::default(),
            stop: CancellationToken::new(),
            calls: TaskTracker::new(),
        })
    }

    /// `url` is where the program meant the request to go.
    pub async fn answer(
        self: Arc<Self>,
        permit: Arc<Permit>,
        url: Url,
        request: Request<Incoming>,
    ) -> Response {
        let api =
            api_at(url.path(), request.headers()).filter(|_| request.method() == Method::POST);
        let Some(api) = api else {
            return self.pass_on(&permit, &url, request).await;
        };
        let (head, body) = request.into_parts();
        let body = match Limited::new(body, MAX_BODY_BYTES).collect().await {
            Ok(body) => body.to_bytes(),
            Err(error) => {
                let message = format!("Firedrill records whole requests of up to 64 MiB: {error}.");
                return error_response(StatusCode::PAYLOAD_TOO_LARGE, &message).map(Body::from);
            }
        };

        // In a task of its own, so that a call which its program gives up on is still journalled.
        let (respond, response) = oneshot::channel();
        let call = RecordedCall::new(self.clone(), permit, api, url, head.headers, body);
        self.calls.spawn(call.run(respond));
        response.await.unwrap_or_else(|_| {
            let message = "Firedrill has stopped recording this program.";
            error_response(StatusCode::BAD_GATEWAY, message).map(Body::from)
        })
    }

    /// Such as embeddings or traces, which are not recorded.
    async fn pass_on(&self, permit: &Permit, url: &Url, request: Request<Incoming>) -> Response {
        if let Some(replay) = self.recording.replay()
            && let Some(message) = replay.refuse_unrecorded(request.method(), url.path())
        {
            return error_response(StatusCode::NOT_FOUND, &message).map(Body::from);
        }
        match self.live.pass_on(permit, url, request).await {
            Ok(response) => response,
            Err(failure) => error_response(failure.status, &failure.message).map(Body::from),
        }
    }

    /// Ends the calls that are under way.
    pub fn stop(&self) {
        self.stop.cancel();
        self.calls.close();
    }

    /// After [`Self::stop`], returns once every call is in the journal.
    pub async fn stopped(&self) {
        self.calls.wait().await;
    }
}
