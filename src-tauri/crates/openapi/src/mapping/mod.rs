//! A mapping as the file that a person reads and edits.

mod edit;
mod merge;
mod text;

pub use edit::edited;
pub use merge::{Merged, merge};
pub use text::{Fields, text_of};
