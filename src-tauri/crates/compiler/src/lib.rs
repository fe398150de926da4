//! Source in; diagnostics or an immutable, hashed build out. Behavior is parsed here, and never run.

mod app;
mod checks;
mod document;
mod folder;
mod locate;
mod modules;
mod packs;
mod problems;
mod project;
mod resources;
mod secrets;
mod shape;
mod slips;
pub mod store;
mod syntax;
mod transpile;

use std::{path::Path, sync::Arc};

use firedrill_model::{Build, Diagnostic, Error, Result};

pub use folder::Folder;
pub use packs::{Pack, builtin_packs, templates};
pub use project::{read_assertions, read_layer, read_project_file};
pub use resources::source_schemas;
pub use secrets::{is_credential_like, secret_in};
pub use syntax::{read_yaml, write_yaml};

pub const PROJECT_FILE: &str = "firedrill.json";

/// Parsers recurse, and this much stack is only reserved, not used.
const STACK_BYTES: usize = 512 << 20;

pub struct Compiled {
    pub build: Arc<Build>,
    pub warnings: Vec<Diagnostic>,
}

/// Compiles the project in `root`, writing nothing.
pub fn compile(root: &Path) -> Result<Compiled> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, || project::compile(root));
        let thread =
            thread.map_err(|error| Error::io(format!("Cannot start the compiler: {error}.")))?;
        thread
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
