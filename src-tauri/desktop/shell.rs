//! What the window's commands share.

use firedrill_control::Session;

use crate::launch::terminal::OutputFormat;

pub struct Shell {
    pub session: Session,
    /// Set when `firedrill serve` started the window: how it prints.
    pub serve_format: Option<OutputFormat>,
}
