//! One callback's request: where it goes, how it is signed, and its sending.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use axum::http::{HeaderMap, HeaderValue, header};
use firedrill_model::{
    Build, Error, Result, loopback_url,
    source::{Callback, Signature},
    wall_ms,
};
use firedrill_world::{Claimed, Exchange, Receivers};
use hmac::{Hmac, Mac};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    client,
    coded::{Message, for_journal},
};

const USER_AGENT: &str = concat!("Firedrill/", env!("CARGO_PKG_VERSION"));

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Receiver {
    /// A loopback URL, such as `http://127.0.0.1:3000`. If it has a path, that replaces each
    /// callback's own.
    pub origin: String,
    pub secret: Option<String>,
}

impl Receiver {
    pub fn check_all(receivers: &BTreeMap<String, Self>, build: &Build) -> Result<()> {
        let declared = Self::declared(build);
        for (id, receiver) in receivers {
            firedrill_model::find("callback receiver", id, &declared, |id| id)?;
            receiver.check(id, build)?;
        }
        Ok(())
    }

    fn check(&self, id: &str, build: &Build) -> Result<()> {
        let is_signed = callbacks_of(build).any(|callback| {
            callback.receiver_id == id && !matches!(callback.signature, Signature::None)
        });
        if is_signed && self.secret.is_none() {
            return Err(Error::invalid(format!(
                "Callbacks to `{id}` are signed, so the receiver needs a secret: \
                 --callback-secret-env {id}=VARIABLE."
            )));
        }
        let url = loopback_url(&self.origin).map_err(Error::invalid)?;
        if url.fragment().is_some() {
            return Err(Error::invalid(format!(
                "The URL of the receiver `{id}` has a #fragment, which is never sent."
            )));
        }
        Ok(())
    }

    pub fn declared(build: &Build) -> Receivers {
        let ids: BTreeSet<String> = callbacks_of(build)
            .map(|callback| callback.receiver_id.clone())
            .collect();
        ids.into_iter().collect()
    }

    fn url_of(&self, callback: &Callback) -> Result<String, String> {
        let mut url = loopback_url(&self.origin)?;
        if url.path() == "/" {
            url.set_path(&callback.path);
        }
        Ok(url.into())
    }
}

fn callbacks_of(build: &Build) -> impl Iterator<Item = &Callback> {
    build.tools.iter().flat_map(|tool| &tool.manifest.callbacks)
}

/// How one attempt ended.
pub(crate) struct Attempted {
    pub sent: Result<(), String>,
    pub exchange: Option<Exchange>,
    /// Between attempts. It is empty when trying again would not help.
    pub delays_us: Vec<u64>,
}

/// A request that is ready to send.
struct Composed {
    callback: Callback,
    url: String,
    message: Message,
}

pub(crate) async fn attempt(claimed: &mut Claimed, receiver: Option<&Receiver>) -> Attempted {
    match compose(claimed, receiver) {
        Ok(composed) => send(composed).await,
        Err(why) => Attempted {
            sent: Err(why),
            exchange: None,
            delays_us: Vec::new(),
        },
    }
}

async fn send(composed: Composed) -> Attempted {
    let Composed {
        callback,
        url,
        message,
    } = composed;
    let request = for_journal(&message.headers, &message.body);
    let timeout = Duration::from_millis(callback.timeout_ms);
    let reply = client::send(
        &callback.method,
        &url,
        message.headers,
        message.body,
        timeout,
    )
    .await;

    let mut exchange = Exchange {
        host: None,
        method: callback.method,
        url,
        route_id: None,
        request,
        status: None,
        response: None,
    };
    if let Ok(reply) = &reply {
        exchange.status = Some(reply.status.as_u16());
        exchange.response = Some(for_journal(&reply.headers, &reply.body));
    }
    let sent = match reply {
        Ok(reply) if reply.status.is_success() => Ok(()),
        Ok(reply) => Err(format!("The receiver answered {}.", reply.status)),
        Err(why) => Err(why),
    };
    Attempted {
        sent,
        exchange: Some(exchange),
        delays_us: callback.retry.delays_us,
    }
}

fn compose(claimed: &mut Claimed, receiver: Option<&Receiver>) -> Result<Composed, String> {
    let id = &claimed.delivery.receiver_id;
    let Some(receiver) = receiver else {
        return Err(format!(
            "The run has no receiver `{id}`; give one with --callback-receiver {id}=URL."
        ));
    };
    let (callback, coded) = claimed.request.as_mut().map_err(|why| why.clone())?;
    let bytes = std::mem::take(&mut coded.bytes);
    let mut message = Message::from_codec(&coded.value, bytes)?;
    message
        .headers
        .entry(header::USER_AGENT)
        .or_insert(HeaderValue::from_static(USER_AGENT));

    let signature = signature_headers(callback, id, receiver, &message.body)?;
    let delivery_id = claimed.delivery.delivery_id.as_str();
    let idempotency = client::headers([(callback.idempotency_header.as_str(), delivery_id)])?;
    message.headers.extend(idempotency);
    message.headers.extend(signature);

    Ok(Composed {
        callback: callback.clone(),
        url: receiver.url_of(callback)?,
        message,
    })
}

/// There are none for a callback that is not signed.
fn signature_headers(
    callback: &Callback,
    receiver_id: &str,
    receiver: &Receiver,
    body: &[u8],
) -> Result<HeaderMap, String> {
    let Signature::HmacSha256 {
        header,
        prefix,
        signed,
        timestamp_header,
    } = &callback.signature
    else {
        return Ok(HeaderMap::new());
    };
    let Some(secret) = &receiver.secret else {
        return Err(format!(
            "The callback is signed; give its secret with \
             --callback-secret-env {receiver_id}=VARIABLE."
        ));
    };

    // Wall time, because a receiver refuses a signature that its own clock finds old.
    let timestamp = (wall_ms() / 1000).to_string();
    let stamped = |template: &str| template.replace("{timestamp}", &timestamp);
    let template = stamped(signed.as_deref().unwrap_or("{body}"));
    let prefix = stamped(prefix.as_deref().unwrap_or("sha256="));
    let signature = format!("{prefix}{}", sign(secret, &template, body)?);

    let mut pairs = vec![(header.as_str(), signature.as_str())];
    if let Some(name) = timestamp_header {
        pairs.push((name.as_str(), timestamp.as_str()));
    }
    client::headers(pairs)
}

/// The HMAC, in hex, of `template` with `body` in place of each `{body}`.
fn sign(secret: &str, template: &str, body: &[u8]) -> Result<String, String> {
    let around_body: Vec<&[u8]> = template.split("{body}").map(str::as_bytes).collect();
    let mut mac = Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes())
        .map_err(|error| error.to_string())?;
    mac.update(&around_body.join(body));
    Ok(hex::encode(mac.finalize().into_bytes()))
}
