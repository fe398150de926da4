//! Source in; diagnostics or an immutable, hashed build out. Behavior is parsed here, never run.

mod app;
mod checks;
mod code;
mod data;
mod document;
mod folder;
mod graders;
mod imported;
mod imports;
mod install;
mod locate;
mod misnamed;
mod modules;
mod packs;
mod paths;
mod problems;
mod project;
mod project_file;
mod resources;
mod secrets;
mod shape;
mod starters;
pub mod store;
mod supplied;
mod syntax;
mod transpile;
mod typos;

pub use folder::Folder;
pub use imported::DescriptionFiles;
pub use packs::{Pack, builtin_packs, templates};
pub use project::{Compiled, compile, compile_with, on_large_stack};
pub use project_file::{PROJECT_FILE, read_project_file};
pub use resources::source_schemas;
pub use secrets::{is_credential_like, secret_in};
pub use supplied::{read_assertions, read_layer, read_rule};
pub use syntax::{read_yaml, write_yaml};
