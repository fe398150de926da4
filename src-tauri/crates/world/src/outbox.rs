//! Callbacks that wait to be sent. For each receiver, one sender claims a delivery, sends it, and settles it.

use std::sync::Arc;

use firedrill_behavior::{Codec, Coded};
use firedrill_model::{
    CallbackPhase, Code, EventRef, MAX_TIME_US, Result, Status, json, source::Callback,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::watch;

use crate::{
    DeliveryTrace, EntryKind, Exchange, Via,
    engine::{Engine, Mailbox, TIMEOUT_CODE},
    entry::Draft,
    store::{self, Store, Writes, spaces},
};

/// The ids of the receivers that are being served. Other receivers' callbacks stay queued.
pub type Receivers = Arc<[String]>;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Delivery {
    pub delivery_id: String,
    pub callback_id: String,
    pub receiver_id: String,
    pub event: EventRef,
    pub payload: Value,
    pub attempt: u32,
    pub due_us: u64,
    pub(crate) serial: u64,
    pub(crate) caused_by: u64,
    pub(crate) is_in_flight: bool,
}

pub struct Claimed {
    pub delivery: Delivery,
    /// The declaration and what its codec gave, or why there is nothing to send.
    pub request: Result<(Callback, Coded), String>,
}

#[derive(Clone)]
pub struct Outbox(pub(crate) Arc<Mailbox>);

impl Delivery {
    pub(crate) fn key(&self) -> (String, String) {
        (
            format!("{}{}", spaces::CALLBACKS, self.receiver_id),
            spaces::queue_key(self.due_us, self.serial, &self.event.package_id),
        )
    }

    fn draft(&self, phase: CallbackPhase, message: String) -> Draft {
        let mut draft = Draft::new(
            EntryKind::Callback,
            Via::World,
            Some(&self.event.package_id),
            &self.callback_id,
        );
        let Self {
            delivery_id,
            attempt,
            caused_by,
            ..
        } = self.clone();
        draft.detail.delivery = Some(DeliveryTrace {
            delivery_id,
            phase,
            attempt,
            caused_by,
        });
        draft.detail.message = Some(message);
        if matches!(phase, CallbackPhase::Failed | CallbackPhase::RetryScheduled) {
            (draft.status, draft.error_code) =
                (Status::ToolError, Some(Code::CallbackFailed.into()));
        }
        draft
    }
}

pub(crate) fn next(store: &Store, receivers: &[String]) -> Result<Option<Delivery>> {
    let mut firsts = Vec::new();
    for receiver in receivers {
        firsts.extend(store.scan(&format!("{}{receiver}", spaces::CALLBACKS), "", 1)?);
    }
    firsts
        .into_iter()
        .min()
        .map(|(_, value)| store::parse(&value))
        .transpose()
}

impl Outbox {
    /// Those whose callbacks are to be sent, as the world was opened with.
    pub fn receivers(&self) -> Receivers {
        self.0.office.receivers.clone()
    }

    /// Changes when a callback may have become due.
    pub fn watch(&self) -> watch::Receiver<()> {
        self.0.office.outbox_moved.subscribe()
    }

    /// Whether a callback for this receiver is due or in flight.
    pub async fn has_due(&self, receiver_id: &str) -> Result<bool> {
        let receivers = [receiver_id.to_owned()];
        let has_due = move |store: &mut Store| {
            Ok(next(store, &receivers)?
                .is_some_and(|delivery| delivery.due_us <= store.vitals.now_us))
        };
        self.0.ask(|engine| engine.lease.store(has_due)).await
    }

    pub async fn claim(&self, receiver_id: &str) -> Result<Option<Claimed>> {
        loop {
            let receiver_id = receiver_id.to_owned();
            match self.0.ask(move |engine| claim(engine, receiver_id)).await {
                // That delivery is journalled as failed; others may be waiting.
                Err(error) if error.code == TIMEOUT_CODE => {}
                claimed => return claimed,
            }
        }
    }

    /// Journals how an attempt ended. A failure is tried again after the next of `delays_us`, if one is left.
    pub async fn settle(
        &self,
        claimed: Claimed,
        sent: Result<(), String>,
        exchange: Option<Exchange>,
        delays_us: Vec<u64>,
    ) -> Result<()> {
        let Claimed { delivery, .. } = claimed;
        let settle = move |store: &mut Store| {
            let key = delivery.key();
            // A reset or rewind has taken the attempt back, unless the row is still as it was claimed.
            if store.get(&key.0, &key.1)? != Some(json::text(&delivery)) {
                return Ok(());
            }
            let mut writes = Writes::from([(key, None)]);
            let attempt = delivery.attempt;
            let mut draft = match (sent, delays_us.get(attempt as usize - 1)) {
                (Ok(()), _) => delivery.draft(
                    CallbackPhase::Delivered,
                    format!("Delivered to `{}`.", delivery.receiver_id),
                ),
                (Err(why), None) => {
                    delivery.draft(CallbackPhase::Failed, format!("{why} No attempt is left."))
                }
                (Err(why), Some(&delay_us)) => {
                    let due_us = store
                        .vitals
                        .now_us
                        .saturating_add(delay_us)
                        .min(MAX_TIME_US);
                    let retry = Delivery {
                        attempt: attempt + 1,
                        due_us,
                        is_in_flight: false,
                        ..delivery.clone()
                    };
                    writes.insert(retry.key(), Some(json::text(&retry)));
                    let delay = std::time::Duration::from_micros(delay_us);
                    delivery.draft(
                        CallbackPhase::RetryScheduled,
                        format!("{why} The next attempt is in {delay:?} of virtual time."),
                    )
                }
            };
            draft.detail.exchange = exchange;
            store.record(&draft, &writes, store.vitals).map(drop)
        };
        self.0.ask(|engine| engine.lease.store(settle)).await
    }
}

fn claim(engine: &Engine, receiver_id: String) -> Result<Option<Claimed>> {
    let (setup, vitals) = engine.present()?;
    let next = engine.lease.store(|store| next(store, &[receiver_id]))?;
    let Some(mut delivery) = next.filter(|delivery| delivery.due_us <= vitals.now_us) else {
        return Ok(None);
    };
    if std::mem::replace(&mut delivery.is_in_flight, true) {
        let message =
            "An attempt began but never ended, so it is made again with the same delivery id."
                .into();
        engine.record(
            &delivery.draft(CallbackPhase::Recovered, message),
            &Writes::new(),
            vitals,
        )?;
    }
    let overrun = delivery.draft(
        CallbackPhase::Failed,
        "The callback's codec was stopped.".into(),
    );
    engine.watch(Some((
        overrun,
        Writes::from([(delivery.key(), None)]),
        vitals,
    )))?;
    let mut draft = delivery.draft(
        CallbackPhase::AttemptStarted,
        format!(
            "Attempt {} to `{}`.",
            delivery.attempt, delivery.receiver_id
        ),
    );
    let tool = setup.build.tool(&delivery.event.package_id);
    let declared = tool.and_then(|tool| {
        Some((
            tool,
            tool.manifest
                .callbacks
                .iter()
                .find(|callback| callback.id == delivery.callback_id)?,
        ))
    });
    let request = match declared {
        None => Err("The callback is no longer declared.".into()),
        Some((tool, callback)) => {
            let Delivery {
                delivery_id,
                callback_id,
                receiver_id,
                event,
                payload,
                attempt,
                ..
            } = &delivery;
            let arguments = json!([{
                "callbackId": callback_id, "deliveryId": delivery_id, "receiverId": receiver_id, "event": event,
                "payload": payload, "virtualTimeUs": vitals.now_us, "attempt": attempt,
            }]);
            let coded = engine.host()?.codec(
                tool,
                Codec::Callback { callback_id },
                &json::text(&arguments),
                &[],
            );
            draft.detail.stack = coded
                .as_ref()
                .err()
                .and_then(|thrown| thrown.stack())
                .map(String::from);
            coded
                .map(|coded| (callback.clone(), coded))
                .map_err(|thrown| format!("The callback's codec failed. {thrown}"))
        }
    };
    engine.keep_console(&mut draft);
    engine.record(
        &draft,
        &Writes::from([(delivery.key(), Some(json::text(&delivery)))]),
        vitals,
    )?;
    Ok(Some(Claimed { delivery, request }))
}
