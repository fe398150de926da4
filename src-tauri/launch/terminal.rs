//! Writing to stdout.

use std::{fmt::Display, io::Write};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum OutputFormat {
    /// For a person.
    Text,
    /// For a program: one object a line.
    Json,
}

/// A reader that has gone is no reason to stop.
pub fn print_line(line: impl Display) {
    if let Err(error) = writeln!(std::io::stdout().lock(), "{line}") {
        tracing::warn!("Could not write to stdout: {error}");
    }
}

/// Text from a pack or an agent must not steer the terminal.
pub fn printable(text: &str) -> String {
    let steers = |character: char| character.is_control() && !matches!(character, '\n' | '\t');
    text.replace(steers, "\u{fffd}")
}
