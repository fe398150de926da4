//! The one dispatcher: every call passes its steps, in their order, whichever way it came in.

mod call;
mod disruption;
mod errors;
mod events;
mod late_calls;
mod receipts;
mod steps;
mod transaction;

pub use call::{Answered, Call, Called, ReplyPlan};
pub use events::deliver_events;
pub use late_calls::{has_late_calls, land_late_calls};
pub use steps::dispatch;
pub use transaction::{CallTransaction, Emitted};
