//! The source files.
//!
//! Their JSON Schemas are generated from these types, and check a file before it is read.

mod assertion;
mod conversation;
mod defaults;
mod drill;
mod injections;
mod mapping;
mod one_or_many;
mod project;
mod route;
mod rules;
mod schemas;
mod target;
mod tool;
mod world;

pub use assertion::*;
pub use conversation::*;
pub use drill::*;
pub use injections::*;
pub use mapping::*;
pub use one_or_many::OneOrMany;
pub use project::*;
pub use route::*;
pub use rules::*;
pub use schemas::{closed_schema, file_schema};
pub use target::*;
pub use tool::*;
pub use world::*;
