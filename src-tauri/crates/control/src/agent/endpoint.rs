//! One listener of a running world, and sending to it.

use std::time::Duration;

use firedrill_listeners::client::{self, HeaderMap, Reply, Url};
use firedrill_model::{Code, Error, Result};

const HEALTH_TIMEOUT: Duration = Duration::from_secs(10);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(120);

/// It holds a credential, so it has no `Debug`.
#[derive(Clone)]
pub(super) struct Endpoint {
    pub url: String,
    pub token: String,
    /// Unknown for one from the environment.
    pub world_id: Option<String>,
}

impl Endpoint {
    /// `None` if the listener does not answer.
    pub async fn health_header(&self, name: &str) -> Option<String> {
        let url = listener_url(&self.url).ok()?.join("/health").ok()?;
        // On a shared port, only the token says which world is meant.
        let bearer = format!("Bearer {}", self.token);
        let headers = client::headers([("authorization", bearer.as_str())]).ok()?;
        let sent = client::send_anywhere("GET", &url, headers, "", HEALTH_TIMEOUT).await;
        let reply = sent.ok()?;
        let value = reply.headers.get(name)?.to_str().ok()?;
        Some(value.to_owned())
    }
}

pub(super) async fn send(
    method: &str,
    url: &str,
    headers: HeaderMap,
    body: Vec<u8>,
) -> Result<Reply> {
    let url = listener_url(url)?;
    let sent = client::send_anywhere(method, &url, headers, body, REQUEST_TIMEOUT).await;
    sent.map_err(|why| {
        let advice = "Is the world still running? Start one with `firedrill serve`.";
        Error::new(Code::NotRunning, format!("{why} {advice}"))
    })
}

/// The world may be on another machine, as in a second container.
fn listener_url(text: &str) -> Result<Url> {
    match Url::parse(text) {
        Ok(url) if url.scheme() == "http" => Ok(url),
        _ => Err(Error::invalid(format!(
            "`{text}` is not a listener's URL, such as http://127.0.0.1:3000."
        ))),
    }
}
