//! The two ways in which a request reaches a program's recorder: by the base URL that it was given,
//! or by its model's own host.

use std::{convert::Infallible, sync::Arc};

use axum::{
    http::{Request, StatusCode},
    response::Response,
};
use firedrill_model::Destination;
use hyper::{body::Incoming, service::service_fn};
use hyper_util::rt::TokioIo;
use tokio::io::AsyncBufRead;
use url::Url;

use super::{
    failure::Failure,
    permit::{Permit, Permits},
    stand_in::Caller,
    tunnel_tls,
};
use crate::{
    models::BASE_PATH,
    server::{Stream, http_server},
};

/// Such a request needs no other credential, since its path has the token.
pub(super) fn is_at_base_url(request: &Request<Incoming>) -> bool {
    request.uri().path().starts_with(BASE_PATH)
}

pub(super) async fn answer_at_base_url(
    permits: &Permits,
    request: Request<Incoming>,
) -> Result<Response, Failure> {
    // A client would take the proxy's usual 407 for a broken network.
    let unknown = || {
        let message = "This base URL is wrong, or that of a world which has stopped.";
        Failure::new(StatusCode::NOT_FOUND, message)
    };
    let target = target_of(&request).strip_prefix(BASE_PATH);
    let (token, rest) = target
        .and_then(|target| target.split_once('/'))
        .ok_or_else(unknown)?;
    let permit = permits.find(token).ok_or_else(unknown)?;
    let recorder = permit.recorder.clone().ok_or_else(unknown)?;
    let url = recorder.servers.url_for(rest).ok_or_else(unknown)?;
    Ok(recorder.answer(permit, url, request).await)
}

pub(super) struct ModelHost {
    pub permits: Arc<Permits>,
    pub caller: Caller,
    pub destination: Destination,
}

impl ModelHost {
    pub async fn serve_tunnel(&self, client: impl Stream + AsyncBufRead, permit: &Permit) {
        let Some(opened) = tunnel_tls::open(client, permit, &self.destination.host).await else {
            return;
        };
        let scheme = if opened.is_tls { "https" } else { "http" };
        let handler = service_fn(|request| async move {
            let answer = self.answer(scheme, request).await;
            Ok::<_, Infallible>(answer.unwrap_or_else(Failure::into_response))
        });
        let connection = http_server().serve_connection(TokioIo::new(opened.stream), handler);
        if let Err(error) = connection.with_upgrades().await {
            tracing::debug!("A connection to a model ended: {error}");
        }
    }

    pub async fn answer(
        &self,
        scheme: &str,
        request: Request<Incoming>,
    ) -> Result<Response, Failure> {
        // The connection may outlive the program's binding.
        let permit = self
            .permits
            .find(&self.caller.token)
            .ok_or_else(Failure::unknown_token)?;
        let recorder = permit.recorder.clone().ok_or_else(Failure::unknown_token)?;
        let path = target_of(&request).trim_start_matches('/');
        let url = Url::parse(&format!("{scheme}://{}/{path}", self.destination))
            .map_err(|error| Failure::new(StatusCode::BAD_REQUEST, error.to_string()))?;
        let mut response = recorder.answer(permit, url, request).await;
        self.caller.limit_reuse(&mut response);
        Ok(response)
    }
}

fn target_of(request: &Request<Incoming>) -> &str {
    request
        .uri()
        .path_and_query()
        .map_or("/", |target| target.as_str())
}
