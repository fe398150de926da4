//! What the journal holds.

use std::collections::BTreeSet;

use firedrill_model::{
    CallError, CallbackPhase, ConsoleLine, EventRef, Idempotency, Outcome, Status, present,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;
use strum::IntoStaticStr;
use ts_rs::TS;

use crate::{
    model_calls::{ModelCall, ModelSummary},
    spaces::RowKey,
};

/// The way in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, IntoStaticStr, TS)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Via {
    Http,
    /// A request to a host that a Tool stands in for, or to one outside the world.
    Proxy,
    Mcp,
    Cli,
    App,
    Direct,
    Script,
    Operator,
    World,
}

impl Via {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, IntoStaticStr, TS)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum EntryKind {
    Operation,
    Refused,
    /// A connection to a host outside the world.
    Egress,
    /// A recorded call to a model.
    Model,
    /// What the user said, or the agent answered.
    Message,
    Event,
    Callback,
    Edit,
    Fault,
    Clock,
    Reset,
    Reload,
}

impl EntryKind {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub seq: u64,
    pub kind: EntryKind,
    pub via: Via,
    pub actor_id: Option<String>,
    pub package_id: Option<String>,
    /// The operation, or for other kinds the subject: an event, callback, fault, namespace,
    /// request line, `HOST:PORT`, model or speaker.
    pub operation_id: String,
    pub status: Status,
    pub error_code: Option<String>,
    /// The call ended as `status` says, but a fault gave its caller an error.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub reply_lost: Option<bool>,
    /// These two repeat its detail's.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub rule_kind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub late_of: Option<u64>,
    /// Its Tool said that it does not model this.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub unmodelled: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub model: Option<ModelSummary>,
    /// Without those of internal namespaces.
    pub changed_rows: u64,
    pub wall_ms: u64,
    pub virtual_time_us: u64,
    pub duration_us: u64,
    /// One line: the start of the arguments, or the message.
    pub preview: String,
    /// Only from `activity.get`, or `activity.list` with `details`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub detail: Option<EntryDetail>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
#[ts(optional_fields)]
pub struct EntryDetail {
    #[serde(deserialize_with = "present")]
    pub arguments: Option<Value>,
    /// The arguments as text, if they hold an integer that JavaScript would round.
    pub arguments_json: Option<String>,
    pub outcome: Option<Outcome>,
    /// What the caller got in place of the outcome.
    pub lost_reply: Option<Box<CallError>>,
    pub idempotency_key: Option<String>,
    pub idempotency: Option<Idempotency>,
    /// The `seq` of the original.
    pub replay_of: Option<u64>,
    /// The MCP name that was used.
    pub called_as: Option<String>,
    pub client: Option<String>,
    /// The W3C trace context that the call carried.
    pub traceparent: Option<String>,
    pub fault_id: Option<String>,
    pub override_id: Option<String>,
    /// A rule of any kind but an override's.
    pub rule_id: Option<String>,
    pub rule_kind: Option<String>,
    /// The `seq` of the call that a rule held back, and that runs here.
    pub late_of: Option<u64>,
    pub events: Option<Vec<EventTrace>>,
    /// The events were undone with the call.
    pub rolled_back: Option<bool>,
    pub console: Option<Vec<ConsoleLine>>,
    pub stack: Option<String>,
    pub exchange: Option<Exchange>,
    pub message: Option<String>,
    /// The nearest right thing.
    pub suggestion: Option<String>,
    pub delivery: Option<DeliveryTrace>,
    pub model: Option<Box<ModelCall>>,
    pub changes: Option<Vec<RowChange>>,
    /// How `bySubscriber` is stored.
    #[ts(skip)]
    pub(crate) subscriber_rows: Option<BTreeSet<RowKey>>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RowChange {
    pub package_id: String,
    pub namespace: String,
    pub row_id: String,
    pub before: Option<Value>,
    pub after: Option<Value>,
    /// In an entry: a subscriber wrote the row before the call's own handler did.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub by_subscriber: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub internal: Option<bool>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct EventTrace {
    pub event: EventRef,
    pub payload: Value,
    pub phase: TracePhase,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub due_us: Option<u64>,
    pub subscribers: Vec<SubscriberTrace>,
    /// The ids of the callbacks that it queued.
    pub callbacks: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum TracePhase {
    Emitted,
    Scheduled,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SubscriberTrace {
    pub package_id: String,
    pub subscription_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub error: Option<String>,
    pub events: Vec<EventTrace>,
}

/// An HTTP request and its answer, without credentials.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Exchange {
    pub method: String,
    /// The one that the client named, if the request came through the proxy.
    pub host: Option<String>,
    pub url: String,
    pub route_id: Option<String>,
    pub request: HttpMessage,
    pub status: Option<u16>,
    pub response: Option<HttpMessage>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
pub struct HttpMessage {
    pub headers: Vec<(String, String)>,
    /// Text, cut if long; binary data is described.
    pub body: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DeliveryTrace {
    pub delivery_id: String,
    pub phase: CallbackPhase,
    pub attempt: u32,
    /// The `seq` of the entry that queued it.
    pub caused_by: u64,
}

impl Entry {
    pub fn model_call(&self) -> Option<&ModelCall> {
        self.detail.as_ref()?.model.as_deref()
    }
}

impl EventTrace {
    /// Calls `visit` on each of `traces`, and on every event that followed from them.
    pub fn walk<'a>(traces: &'a [Self], visit: &mut impl FnMut(&'a Self)) {
        for trace in traces {
            visit(trace);
            for subscriber in &trace.subscribers {
                Self::walk(&subscriber.events, visit);
            }
        }
    }
}
