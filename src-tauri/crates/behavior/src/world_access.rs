//! The world, as a running handler may touch it.

use firedrill_model::{AnswerMeta, CallError};
use serde_json::{Map, Value};

use crate::thrown::Thrown;

/// The world's "no". Behavior may catch it; otherwise it is the call's error.
pub type Refusal = Box<CallError>;

/// JSON crosses inwards as text.
pub trait Effects {
    fn get(&self, namespace: &str, row_id: &str) -> Result<Option<String>, Refusal>;
    /// A JSON list of `{rowId, value}`.
    fn scan(&self, namespace: &str, after: &str, limit: usize) -> Result<String, Refusal>;
    /// The JSON of `{rows, next, count?}`.
    fn query(&self, namespace: &str, query: &Value) -> Result<String, Refusal>;
    fn put(&self, namespace: &str, row_id: &str, value: Value) -> Result<(), Refusal>;
    fn delete(&self, namespace: &str, row_id: &str) -> Result<bool, Refusal>;
    fn now_us(&self) -> Result<u64, Refusal>;
    fn draw(&self) -> Result<u64, Refusal>;
    fn emit(&self, event_id: &str, payload: Value, at_us: Option<u64>) -> Result<(), Refusal>;
    /// What the running operation of an imported Tool does with no handler. It also sets `fields` on
    /// the item that it writes.
    fn built_in(&self, arguments: &Value, fields: &Map<String, Value>) -> Result<Value, Thrown>;
    fn note_answer(&self, meta: AnswerMeta);
}
