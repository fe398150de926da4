//! One callback's request: where it goes, how it is signed, and its sending.

use std::{collections::BTreeMap, time::Duration};

use axum::http::{HeaderValue, header};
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
    /// A loopback URL, such as `http://127.0.0.1:3000`. If it has a path, that replaces each callback's own.
    pub origin: String,
    pub secret: Option<String>,
}

impl Receiver {
    pub fn check_all(receivers: &BTreeMap<String, Self>, build: &Build) -> Result<()> {
        let declared = Self::declared(build);
        for (id, receiver) in receivers {
            firedrill_model::find("callback receiver", id, &declared, |id| id)?;
            let mut callbacks = build.tools.iter().flat_map(|tool| &tool.manifest.callbacks);
            if receiver.secret.is_none()
                && callbacks.any(|callback| {
                    callback.receiver_id == *id && !matches!(callback.signature, Signature::None)
                })
            {
                return Err(Error::invalid(format!(
                    "Callbacks to `{id}` are signed, so the receiver needs a secret: --callback-secret-env {id}=VARIABLE."
                )));
            }
            if loopback_url(&receiver.origin)
                .map_err(Error::invalid)?
                .fragment()
                .is_some()
            {
                return Err(Error::invalid(format!(
                    "The URL of the receiver `{id}` has a #fragment, which is never sent."
                )));
            }
        }
        Ok(())
    }

    pub fn declared(build: &Build) -> Receivers {
        let ids = build
            .tools
            .iter()
            .flat_map(|tool| &tool.manifest.callbacks)
            .map(|callback| callback.receiver_id.clone());
        ids.collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    fn url_of(&self, callback: &Callback) -> Result<String, String> {
        let mut url = loopback_url(&self.origin)?;
        if url.path() == "/" {
            url.set_path(&callback.path);
        }
        Ok(url.into())
    }
}

/// How one attempt ended.
pub(crate) struct Attempted {
    pub sent: Result<(), String>,
    pub exchange: Option<Exchange>,
    /// Between attempts. It is empty when trying again would not help.
    pub delays_us: Vec<u64>,
}

pub(crate) async fn attempt(claimed: &mut Claimed, receiver: Option<&Receiver>) -> Attempted {
    let (callback, url, message) = match compose(claimed, receiver) {
        Ok(composed) => composed,
        Err(why) => {
            return Attempted {
                sent: Err(why),
                exchange: None,
                delays_us: Vec::new(),
            };
        }
    };
    let request = for_journal(&message.headers, &message.body);
    let patience = Duration::from_millis(callback.timeout_ms);
    let reply = client::send(
        &callback.method,
        &url,
        message.headers,
        message.body,
        patience,
    )
    .await;
    let status = reply.as_ref().ok().map(|reply| reply.status.as_u16());
    let response = reply
        .as_ref()
        .ok()
        .map(|reply| for_journal(&reply.headers, &reply.body));
    let sent = match reply {
        Ok(reply) if reply.status.is_success() => Ok(()),
        Ok(reply) => Err(format!("The receiver answered {}.", reply.status)),
        Err(why) => Err(why),
    };
    let exchange = Exchange {
        method: callback.method,
        url,
        route_id: None,
        request,
        status,
        response,
    };
    Attempted {
        sent,
        exchange: Some(exchange),
        delays_us: callback.retry.delays_us,
    }
}

fn compose(
    claimed: &mut Claimed,
    receiver: Option<&Receiver>,
) -> Result<(Callback, String, Message), String> {
    let id = &claimed.delivery.receiver_id;
    let receiver = receiver.ok_or_else(|| {
        format!("The run has no receiver `{id}`; give one with --callback-receiver {id}=URL.")
    })?;
    let (callback, coded) = claimed.request.as_mut().map_err(|why| why.clone())?;
    let mut message = Message::from_codec(&coded.value, std::mem::take(&mut coded.bytes))?;
    message
        .headers
        .entry(header::USER_AGENT)
        .or_insert(HeaderValue::from_static(USER_AGENT));
    let mut added = vec![(
        callback.idempotency_header.as_str(),
        claimed.delivery.delivery_id.clone(),
    )];
    if let Signature::HmacSha256 {
        header,
        prefix,
        signed,
        timestamp_header,
    } = &callback.signature
    {
        let secret = receiver.secret.as_ref().ok_or_else(|| {
            format!(
                "The callback is signed; give its secret with --callback-secret-env {id}=VARIABLE."
            )
        })?;
        // Wall time, because a receiver refuses a signature that its own clock finds old.
        let timestamp = (wall_ms() / 1000).to_string();
        let stamped = |template: &str| template.replace("{timestamp}", &timestamp);
        let signed = stamped(signed.as_deref().unwrap_or("{body}"));
        let mut mac = Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes())
            .map_err(|error| error.to_string())?;
        mac.update(
            &signed
                .split("{body}")
                .map(str::as_bytes)
                .collect::<Vec<_>>()
                .join(&message.body[..]),
        );
        added.push((
            header,
            stamped(prefix.as_deref().unwrap_or("sha256="))
                + &hex::encode(mac.finalize().into_bytes()),
        ));
        added.extend(
            timestamp_header
                .as_deref()
                .map(|name| (name, timestamp.clone())),
        );
    }
    message.headers.extend(client::headers(
        added.iter().map(|(name, value)| (*name, value.as_str())),
    )?);
    Ok((callback.clone(), receiver.url_of(callback)?, message))
}
