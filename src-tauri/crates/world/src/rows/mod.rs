//! A world's rows and their indexes, all in memory.

mod baseline;
mod counted_set;
pub mod keys;
mod overlay;
mod space;
mod table;
pub mod words;

pub use baseline::{BaselineBuilder, IndexEntry};
pub use overlay::{OwnedEntry, Version};
pub use space::{Direction, EntryRange, Space};
pub use table::{Difference, RowTable};
