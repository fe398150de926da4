//! Recorded calls to a model, and the words of a conversation, as the journal holds them.

mod journalling;
mod parts;
mod types;

pub use journalling::{FinishedModelCall, Speaker};
pub use parts::{ModelRequest, PartReader, PartWriter, StoredRequest};
pub use types::*;
