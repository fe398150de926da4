//! Callbacks that wait to be sent. For each receiver, one sender claims a delivery, sends it, and
//! settles it.

use std::{sync::Arc, time::Duration};

use firedrill_behavior::{Codec, Coded};
use firedrill_model::{CallbackPhase, Code, MAX_TIME_US, Result, Status, source::Callback};
use serde_json::json;
use tokio::sync::watch;

use crate::{
    draft::Draft,
    engine::{JobContext, TimeoutEntry, WorldCore},
    entry::{DeliveryTrace, EntryKind, Exchange, Via},
    own_rows::{Delivery, Receivers},
    rows::RowTable,
    spaces, stored_json,
};

pub struct Claimed {
    pub delivery: Delivery,
    /// The declaration and what its codec gave, or why there is nothing to send.
    pub request: Result<(Callback, Coded), String>,
}

#[derive(Clone)]
pub struct Outbox(pub(crate) Arc<WorldCore>);

/// The first that is queued for any of `receivers`.
pub(crate) fn next(rows: &RowTable, receivers: &[String]) -> Result<Option<Delivery>> {
    let firsts = receivers
        .iter()
        .filter_map(|id| rows.space(&spaces::callbacks_of(id)).rows().next());
    match firsts.min_by_key(|row| row.id) {
        Some(row) => Ok(Some(stored_json::parse(row.value)?)),
        None => Ok(None),
    }
}

fn next_due(context: &JobContext<'_>, receiver_id: String) -> Result<Option<Delivery>> {
    let now = context.now()?;
    Ok(next(&now.rows, &[receiver_id])?.filter(|delivery| delivery.due_us <= now.counters.now_us))
}

impl Outbox {
    /// Those whose callbacks are to be sent, as the world was opened with.
    pub fn receivers(&self) -> Receivers {
        self.0.options.receivers.clone()
    }

    /// Changes when a callback may have become due.
    pub fn watch(&self) -> watch::Receiver<()> {
        self.0.signals.outbox_moved.subscribe()
    }

    /// Whether a callback for this receiver is due or in flight.
    pub async fn has_due(&self, receiver_id: &str) -> Result<bool> {
        let receiver_id = receiver_id.to_owned();
        self.0
            .ask(move |context| Ok(next_due(context, receiver_id)?.is_some()))
            .await
    }

    pub async fn claim(&self, receiver_id: &str) -> Result<Option<Claimed>> {
        loop {
            let receiver_id = receiver_id.to_owned();
            match self.0.ask(move |context| claim(context, receiver_id)).await {
                // That delivery is journalled as failed; others may be waiting.
                Err(error) if error.code == Code::ToolHandlerTimeout => {}
                claimed => return claimed,
            }
        }
    }

    /// Journals how an attempt ended. A failure is tried again after the next of `delays_us`, if
    /// one is left.
    pub async fn settle(
        &self,
        claimed: Claimed,
        sent: Result<(), String>,
        exchange: Option<Exchange>,
        delays_us: Vec<u64>,
    ) -> Result<()> {
        self.0
            .ask(move |context| settle(context, claimed.delivery, sent, exchange, &delays_us))
            .await
    }
}

fn draft_of(delivery: &Delivery, phase: CallbackPhase, message: String) -> Draft {
    let package_id = Some(delivery.event.package_id.as_str());
    let mut draft = Draft::new(
        EntryKind::Callback,
        Via::World,
        package_id,
        &delivery.callback_id,
    );
    draft.detail.message = Some(message);
    draft.detail.delivery = Some(DeliveryTrace {
        delivery_id: delivery.delivery_id.clone(),
        phase,
        attempt: delivery.attempt,
        caused_by: delivery.caused_by,
    });
    if matches!(phase, CallbackPhase::Failed | CallbackPhase::RetryScheduled) {
        draft.status = Status::ToolError;
        draft.error_code = Some(Code::CallbackFailed.into());
    }
    draft
}

fn claim(context: &JobContext<'_>, receiver_id: String) -> Result<Option<Claimed>> {
    let Some(mut delivery) = next_due(context, receiver_id)? else {
        return Ok(None);
    };
    if delivery.is_in_flight {
        let message =
            "An attempt began but never ended, so it is made again with the same delivery id.";
        context.record(
            draft_of(&delivery, CallbackPhase::Recovered, message.into()),
            context.edits()?,
        )?;
    }
    delivery.is_in_flight = true;

    let mut given_up = context.edits()?;
    given_up.set(delivery.key(), None);
    let overrun = draft_of(
        &delivery,
        CallbackPhase::Failed,
        "The callback's codec was stopped.".into(),
    );
    context.start_time_limit(TimeoutEntry {
        draft: overrun,
        edits: given_up,
    })?;

    let message = format!(
        "Attempt {} to `{}`.",
        delivery.attempt, delivery.receiver_id
    );
    let mut draft = draft_of(&delivery, CallbackPhase::AttemptStarted, message);
    let request = encode(context, &delivery, &mut draft)?;
    let mut edits = context.edits()?;
    edits.set(delivery.key(), Some(delivery.to_row()));
    context.record(draft, edits)?;
    Ok(Some(Claimed { delivery, request }))
}

fn encode(
    context: &JobContext<'_>,
    delivery: &Delivery,
    draft: &mut Draft,
) -> Result<Result<(Callback, Coded), String>> {
    let now = context.now()?;
    let Delivery {
        delivery_id,
        callback_id,
        receiver_id,
        event,
        payload,
        attempt,
        ..
    } = delivery;
    let tool = now.setup.build.tool(&event.package_id);
    let callback = tool.and_then(|tool| {
        tool.manifest
            .callbacks
            .iter()
            .find(|callback| callback.id == *callback_id)
    });
    let (Some(tool), Some(callback)) = (tool, callback) else {
        return Ok(Err("The callback is no longer declared.".into()));
    };
    let delivery = &json!({
        "callbackId": callback_id,
        "deliveryId": delivery_id,
        "receiverId": receiver_id,
        "event": event,
        "payload": payload,
        "virtualTimeUs": now.counters.now_us,
        "attempt": attempt,
    });
    match context.run_codec(
        tool,
        &Codec::Callback {
            callback_id,
            delivery,
        },
    )? {
        Ok(coded) => Ok(Ok((callback.clone(), coded))),
        Err(thrown) => {
            draft.detail.stack = thrown.stack().map(String::from);
            Ok(Err(format!("The callback's codec failed. {thrown}")))
        }
    }
}

fn settle(
    context: &JobContext<'_>,
    delivery: Delivery,
    sent: Result<(), String>,
    exchange: Option<Exchange>,
    delays_us: &[u64],
) -> Result<()> {
    let mut edits = context.edits()?;
    // A move to another line has taken the attempt back, unless the row is still as it was claimed.
    if edits.rows.get(&delivery.key()) != Some(&delivery.to_row()) {
        return Ok(());
    }
    edits.set(delivery.key(), None);
    let (phase, message) = match (sent, delays_us.get(delivery.attempt as usize - 1)) {
        (Ok(()), _) => (
            CallbackPhase::Delivered,
            format!("Delivered to `{}`.", delivery.receiver_id),
        ),
        (Err(why), None) => (CallbackPhase::Failed, format!("{why} No attempt is left.")),
        (Err(why), Some(&delay_us)) => {
            let due_us = edits
                .counters
                .now_us
                .saturating_add(delay_us)
                .min(MAX_TIME_US);
            let retry = Delivery {
                attempt: delivery.attempt + 1,
                due_us,
                is_in_flight: false,
                ..delivery.clone()
            };
            edits.set(retry.key(), Some(retry.to_row()));
            let delay = Duration::from_micros(delay_us);
            (
                CallbackPhase::RetryScheduled,
                format!("{why} The next attempt is in {delay:?} of virtual time."),
            )
        }
    };
    let mut draft = draft_of(&delivery, phase, message);
    draft.detail.exchange = exchange;
    context.record(draft, edits)?;
    Ok(())
}
