use firedrill_model::Result;
use serde::Serialize;
use ts_rs::TS;

use super::{View, json_column};
use crate::{
    Delivery, Receivers, Scheduled,
    store::{Sql, spaces},
};

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Pending {
    /// Each list holds the first 200.
    pub events: Vec<Scheduled>,
    pub callbacks: Vec<PendingCallback>,
    pub total_events: u64,
    pub total_callbacks: u64,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PendingCallback {
    pub package_id: String,
    pub callback_id: String,
    pub receiver_id: String,
    pub delivery_id: String,
    pub attempt: u32,
    pub due_us: u64,
    pub has_receiver: bool,
}

impl View<'_> {
    pub fn pending(&self, receivers: &Receivers) -> Result<Pending> {
        let (events, total_events) = self.queue(spaces::EVENTS)?;
        let (deliveries, total_callbacks) = self.queue::<Delivery>(spaces::CALLBACKS)?;
        let callbacks = deliveries.into_iter().map(
            |Delivery {
                 event,
                 callback_id,
                 receiver_id,
                 delivery_id,
                 attempt,
                 due_us,
                 ..
             }| {
                let has_receiver = receivers.contains(&receiver_id);
                PendingCallback {
                    package_id: event.package_id,
                    callback_id,
                    receiver_id,
                    delivery_id,
                    attempt,
                    due_us,
                    has_receiver,
                }
            },
        );
        Ok(Pending {
            events,
            callbacks: callbacks.collect(),
            total_events,
            total_callbacks,
        })
    }

    fn queue<T: serde::de::DeserializeOwned>(&self, prefix: &str) -> Result<(Vec<T>, u64)> {
        let rows = "FROM rows WHERE space >= ?1 AND space < ?1 || '~' AND value IS NOT NULL";
        let first = self.sql.all(
            &format!("SELECT value {rows} ORDER BY row_id LIMIT 200"),
            [prefix],
            |row| json_column(row, 0),
        )?;
        Ok((
            first.into_iter().flatten().collect(),
            self.sql
                .number(&format!("SELECT count(*) {rows}"), [prefix])?,
        ))
    }
}
