//! The values of the rows in the world's own spaces.

use std::sync::Arc;

use firedrill_model::{EventRef, json};
use serde::{Deserialize, Serialize};
use serde_json::{Value, value::RawValue};
use ts_rs::TS;

use crate::spaces::{self, RowKey, Text};

/// The ids of the receivers that are being served. Other receivers' callbacks stay queued.
pub type Receivers = Arc<[String]>;

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "PendingEvent")]
pub struct Scheduled {
    pub event: EventRef,
    pub payload: Value,
    pub due_us: u64,
    pub actor_id: String,
}

/// A callback that waits to be sent.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Delivery {
    pub delivery_id: String,
    pub callback_id: String,
    pub receiver_id: String,
    pub event: EventRef,
    pub payload: Box<RawValue>,
    pub attempt: u32,
    pub due_us: u64,
    pub(crate) serial: u64,
    pub(crate) caused_by: u64,
    pub(crate) is_in_flight: bool,
}

impl Delivery {
    pub(crate) fn key(&self) -> RowKey {
        let row_id = spaces::queue_id(self.due_us, self.serial, &self.event.package_id);
        RowKey::new(spaces::callbacks_of(&self.receiver_id), row_id)
    }

    pub(crate) fn to_row(&self) -> Text {
        json::text(self).into()
    }
}

/// What the first call with an idempotency key got. A replay needs nothing from the journal.
#[derive(Serialize, Deserialize)]
pub struct Receipt<'a> {
    pub seq: u64,
    /// The SHA-256 of their canonical JSON.
    pub arguments: &'a str,
    #[serde(borrow)]
    pub outcome: &'a RawValue,
}

impl Receipt<'_> {
    /// `outcome` is JSON already, so it is put in as it is.
    pub fn row(seq: u64, arguments: &str, outcome: &str) -> Text {
        let hash = json::sha256(arguments);
        format!(r#"{{"seq":{seq},"arguments":"{hash}","outcome":{outcome}}}"#).into()
    }
}
