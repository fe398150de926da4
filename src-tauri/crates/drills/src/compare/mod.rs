//! Two runs compared drill by drill, and two attempts call by call.

mod align;
mod attempts;
mod runs;
pub(crate) mod sameness;
mod significance;
mod trace;
mod types;
mod typical;

pub use attempts::compare_attempts;
pub use runs::compare_runs;
pub use types::*;
