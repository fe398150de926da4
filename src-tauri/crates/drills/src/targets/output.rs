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

/// Without a terminal's colours.
pub(super) fn read_text(bytes: &[u8]) -> Option<Value> {
    let text = String::from_utf8_lossy(bytes);
    // The library would drop tabs too.
    let pieces: Vec<String> = text
        .split('\t')
        .map(strip_ansi_escapes::strip_str)
        .collect();
    let text = pieces.join("\t");
    let text = text.trim_start_matches('\u{feff}').trim();
    (!text.is_empty()).then(|| text.into())
}
