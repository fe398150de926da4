//! The one dispatcher: every call passes its steps, in their order, whichever way it came in.

mod call;
mod errors;
mod events;
mod receipts;
mod steps;
mod transaction;

pub use call::{Call, Called};
pub use events::deliver_events;
pub use steps::dispatch;
pub use transaction::{CallTransaction, Emitted};
