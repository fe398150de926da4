//! A world: its store, dispatcher, clock and journal. It knows no protocol.
//!
//! Authority comes as types. [`World`] can do anything, [`ActorHandle`] can only call as one actor,
//! and [`Outbox`] can only send callbacks.

mod actor;
mod clock;
mod dispatch;
mod engine;
mod entry;
mod operator;
mod outbox;
mod read;
mod reload;
mod setup;
mod store;
mod verify;
mod work;

pub use actor::{ActorHandle, Refused, Session};
pub use clock::{Scheduled, Step};
pub use dispatch::{Call, Called};
pub use engine::{CommittedStatus, Revision};
pub use entry::*;
pub use firedrill_behavior::{Codec, Coded, Thrown};
pub use operator::{Options, RowEdit, World, blocking};
pub use outbox::{Claimed, Delivery, Outbox, Receivers};
pub use read::*;
pub use reload::{Misfit, MisfitPolicy, Reloaded};
pub use setup::{Origin, Setup};
pub use store::{Stored, inspect};
pub use verify::verify_behavior;
