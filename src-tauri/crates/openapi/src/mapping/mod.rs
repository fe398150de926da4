//! A mapping as the file that a person reads and edits.

mod edit;
mod merge;
mod renames;
mod text;

pub use edit::edited;
pub use merge::{Merged, merge};
pub use renames::follow_renames;
pub use text::{Fields, text_of};
