//! The compiler's front end for imported Tools. It reads no file.
//!
//! A description's files are joined (`bundle`), and read into one dialect (`description`). An import
//! then guesses its resources (`infer`) and writes them down (`mapping`). Each compilation makes a
//! manifest of the description and that file, as its author has left it (`plan`).

mod bundle;
mod description;
mod infer;
pub mod mapping;
mod plan;
mod skeleton;
mod typescript;
mod unique_names;

pub use bundle::{Bundle, FileError, Files, bundle};
pub use description::{Description, DescriptionKind, Operation};
pub use infer::infer;
pub use plan::{MappingProblem, Plan, PlannedHandler, plan};
pub use skeleton::{handler_skeleton, is_skeleton};
pub use typescript::handler_types;
