//! How `firedrill serve` passes its work to the desktop executable.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{flags::WorldFlags, terminal::OutputFormat};

/// It holds a [`Handover`], as JSON.
pub const HANDOVER_VARIABLE: &str = "FIREDRILL_HANDOVER";
/// The desktop executable's exit code when it cannot open a window.
pub const NO_WINDOW_EXIT_CODE: u8 = 69;

#[derive(Serialize, Deserialize)]
pub struct Handover {
    pub root: PathBuf,
    pub world: WorldFlags,
    pub format: OutputFormat,
}
