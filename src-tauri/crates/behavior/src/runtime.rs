//! What runs a Tool: its handlers, and the codecs of its routes and callbacks.

use std::rc::Rc;

use firedrill_model::{CallResult, EventRef, Tool, json, source::Route};
use serde_json::Value;

use crate::{call_state::Ambient, thrown::Thrown, world_access::Effects};

pub trait Runtime {
    /// A subscription's value is always null.
    fn run(
        &self,
        handler: &Handler<'_>,
        effects: Rc<dyn Effects>,
        ambient: &mut Ambient,
    ) -> Result<Value, Thrown>;

    fn codec(&self, tool: &Tool, codec: &Codec<'_>, ambient: &mut Ambient)
    -> Result<Coded, Thrown>;
}

/// An actor as behavior sees it.
pub struct ActorView {
    pub(crate) json: String,
    pub(crate) hash: String,
}

impl ActorView {
    pub fn new(actor: Value) -> Self {
        let json = json::canonical_text(actor);
        Self {
            hash: json::sha256(&json),
            json,
        }
    }
}

pub struct Handler<'a> {
    pub tool: &'a Tool,
    /// An operation, or with `event`, a subscription.
    pub id: &'a str,
    pub event: Option<&'a EventRef>,
    pub actor: &'a ActorView,
    /// The arguments or the payload, as JSON.
    pub input: &'a str,
}

/// A request to a route, without its credential.
pub struct RouteRequest<'a> {
    pub route: &'a Route,
    /// A `ToolHttpRequest`.
    pub value: &'a Value,
    /// The same, written out once for both of its codecs.
    pub json: &'a str,
    /// The bytes of the body, or of each of its parts.
    pub blobs: &'a [&'a [u8]],
    pub base_url: &'a str,
    pub now_us: u64,
}

pub enum Codec<'a> {
    Decode(&'a RouteRequest<'a>),
    Encode {
        request: &'a RouteRequest<'a>,
        /// The call's operation, arguments and key, as the fields of a JSON object.
        call_fields: &'a str,
        result: &'a CallResult,
        is_replay: bool,
    },
    Callback {
        callback_id: &'a str,
        delivery: &'a Value,
    },
    Refuse(&'a Value),
}

/// A codec's result, and the bytes of its body if that is of the kind `bytes`.
pub struct Coded {
    pub value: Value,
    pub bytes: Vec<u8>,
}
