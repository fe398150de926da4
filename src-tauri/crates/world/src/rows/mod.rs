//! A world's rows and their indexes, all in memory.

mod baseline;
mod entry_set;
pub mod keys;
mod overlay;
mod space;
mod table;
pub mod words;

pub use baseline::{BaselineBuilder, IndexEntry};
pub use entry_set::OwnedEntry;
pub use overlay::Version;
pub use space::{Direction, EntryRange, Space};
pub use table::{Difference, RowTable};
