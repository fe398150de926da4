//! A target's output: nothing, one JSON value, or text.

use firedrill_model::{json, redact, shorten};
use serde_json::Value;

use super::code::TargetCode;
use crate::results::TargetError;

pub(super) const MAX_OUTPUT_BYTES: usize = 1 << 20;

pub(super) type TargetOutput = Result<Option<Value>, TargetError>;

pub(super) fn output_too_large() -> TargetError {
    TargetCode::OutputTooLarge.error("The target's output is over 1 MiB.")
}

pub(super) fn read_output(bytes: &[u8]) -> TargetOutput {
    if bytes.len() > MAX_OUTPUT_BYTES {
        return Err(output_too_large());
    }
    if bytes.trim_ascii().is_empty() {
        return Ok(None);
    }
    if let Ok(value) = json::parse(bytes)
        && json::depth(&value) <= 100
    {
        return Ok(Some(value));
    }

    let text = String::from_utf8_lossy(bytes);
    let start = shorten(&redact(text.trim()), 200);
    Err(TargetCode::InvalidOutput.error(format!(
        "The target's output must be empty or one JSON value; logs belong on stderr. \
         It begins: {start}"
    )))
}

/// As a terminal would leave it, without colours. `None` if that is nothing.
pub(super) fn read_text(bytes: &[u8]) -> Option<String> {
    let mut text = String::new();
    for line in String::from_utf8_lossy(bytes)
        .trim_start_matches('\u{feff}')
        .lines()
    {
        // A spinner writes over its line.
        let last_written = line
            .trim_end_matches('\r')
            .rsplit('\r')
            .next()
            .unwrap_or_default();
        // The library would drop tabs too.
        let pieces: Vec<String> = last_written
            .split('\t')
            .map(strip_ansi_escapes::strip_str)
            .collect();
        text += &(pieces.join("\t") + "\n");
    }
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}
