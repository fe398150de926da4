//! Runs imported APIs from their declared resources. It knows no SQL and no socket: the world is an
//! `Effects`, and a request is a value.

mod http;
mod operations;
mod problem;
mod sample;
mod starting_rows;
mod table;
mod unshown;
mod values;
mod webhook;

use std::rc::Rc;

use firedrill_behavior::{Ambient, Codec, Coded, Crash, Effects, Handler, Runtime, Thrown};
use firedrill_model::{Tool, json};
pub use operations::run_built_in;
pub use sample::{SampleRow, sample_rows};
use serde_json::{Map, Value};
pub use starting_rows::RowCompleter;
pub use unshown::remove_unshown;

use crate::table::ImportedTool;

/// It keeps nothing, so all worlds share it.
pub struct ResourceRuntime;

impl Runtime for ResourceRuntime {
    fn run(
        &self,
        handler: &Handler<'_>,
        effects: Rc<dyn Effects>,
        _: &mut Ambient,
    ) -> Result<Value, Thrown> {
        let arguments = json::parse(handler.input.as_bytes()).map_err(Thrown::NotJson)?;
        run_built_in(handler.tool, handler.id, &arguments, &Map::new(), &*effects)
    }

    fn codec(&self, tool: &Tool, codec: &Codec<'_>, _: &mut Ambient) -> Result<Coded, Thrown> {
        let imported = ImportedTool::of(tool).ok_or_else(replaced)?;
        let value = match codec {
            Codec::Decode(request) => http::decode(imported, request),
            Codec::Encode {
                request, result, ..
            } => http::encode(imported, request, result),
            Codec::Refuse(refusal) => Some(http::refuse(imported, refusal)),
            Codec::Callback {
                callback_id,
                delivery,
            } => webhook::encode(imported.api, callback_id, delivery),
        };
        Ok(Coded {
            value: value.ok_or_else(replaced)?,
            bytes: Vec::new(),
        })
    }
}

fn replaced() -> Thrown {
    Thrown::Crash(Crash::new("A reload has just removed it."))
}
