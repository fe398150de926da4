//! What `firedrill` and `firedrill-desktop` share, so that either can serve a world.

pub mod announce;
pub mod flags;
pub mod handover;
pub mod process;
pub mod terminal;
