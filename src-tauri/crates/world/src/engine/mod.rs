//! Runs a world's jobs. A world has no thread: a few workers take turns at all worlds of the
//! process.
//!
//! Locks are taken in this order, and none is held while behavior runs: a worker's task, a world's
//! slot, its queue, the workers' queue.

mod job_context;
mod slot;
#[cfg(test)]
mod tests;
mod thread_clock;
pub mod workers;
mod world_core;

pub use job_context::JobContext;
pub use slot::{Options, TimeoutEntry};
pub use world_core::WorldCore;
