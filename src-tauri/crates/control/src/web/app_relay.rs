//! Serves each app on the inspector's port too, at `app-PORT.localhost`.
//!
//! Browsers take every name below `localhost` for this machine. So one forwarded port is enough,
//! and each app still has an origin of its own.

use std::time::Duration;

use firedrill_listeners::{
    client::{self, Url},
    http::{Incoming, IntoResponse, Refusal, Response, StatusCode, header},
};
use firedrill_model::{Code, lock};

use crate::control::Control;

/// Longer than an app waits for a change.
const TIMEOUT: Duration = Duration::from_secs(120);

/// The app's own port, if the request is for an app.
pub(super) fn port_in_host(request: &Incoming) -> Option<u16> {
    let name = request.header("host")?.split(':').next()?;
    let port = name.strip_prefix("app-")?.strip_suffix(".localhost")?;
    port.parse().ok()
}

/// The caller has checked that the request's `Origin` is its `Host`.
pub(super) async fn relay(
    control: &Control,
    port: u16,
    request: Incoming,
) -> Result<Response, Refusal> {
    let target = request.head.uri.path_and_query();
    let target = target
        .map(|target| target.as_str())
        .filter(|target| target.starts_with('/'));
    let url = app_origin(control, port).zip(target);
    let Some(url) = url.and_then(|(origin, target)| Url::parse(&(origin + target)).ok()) else {
        let message = "This app's world has stopped. Open the app again from the inspector.";
        return Err(Refusal::new(StatusCode::NOT_FOUND, Code::Closed, message));
    };

    let mut headers = request.head.headers.clone();
    for name in [header::HOST, header::ORIGIN, header::TRANSFER_ENCODING] {
        headers.remove(name);
    }
    let body = request.body.clone();
    let reply = client::send_anywhere(request.method(), &url, headers, body, TIMEOUT)
        .await
        .map_err(|why| Refusal::new(StatusCode::BAD_GATEWAY, Code::Closed, why))?;
    Ok((reply.status, reply.headers, reply.body).into_response())
}

/// Only the port of an app is relayed to.
fn app_origin(control: &Control, port: u16) -> Option<String> {
    let worlds = Vec::from_iter(lock(&control.0.worlds).values().cloned());
    worlds.iter().find_map(|world| {
        let listeners = lock(&world.listeners);
        let mut all = listeners.all.iter();
        all.find_map(|listening| listening.app_origin(port).map(String::from))
    })
}
