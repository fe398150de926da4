//! Small pieces of text for messages.

/// The name that a unit variant has in JSON.
pub fn wire_name(variant: impl serde::Serialize) -> String {
    match serde_json::to_value(variant) {
        Ok(serde_json::Value::String(name)) => name,
        _ => String::new(),
    }
}

/// The first `limit` characters of `text`, with an ellipsis if any were cut.
pub fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// About the last `limit` bytes of `text`, from the start of a character.
pub fn tail(text: &str, limit: usize) -> &str {
    &text[text.floor_char_boundary(text.len().saturating_sub(limit))..]
}

/// "1 call", "2 calls".
pub fn counted(count: u64, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}
