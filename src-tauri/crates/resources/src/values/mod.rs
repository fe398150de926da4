//! Makes values that fit a schema, and fits given ones to it.

mod fit;
mod maker;
mod scalars;
mod texts;
mod times;

pub(crate) use fit::best_branch;
pub(crate) use maker::{Maker, is_state_name};
pub(crate) use scalars::{accepts, as_kind_of, from_text};
pub(crate) use texts::new_id;
pub(crate) use times::{DAY_MS, instant_ms, is_time, time_value};
