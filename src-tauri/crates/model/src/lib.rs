//! File formats, ids and outcomes. Nothing here reads a file, opens a socket or runs behavior.

mod ajv;
mod code;
mod comparison;
mod compiled;
mod credential;
mod diagnostic;
mod error;
mod field;
mod ids;
pub mod json;
mod logged;
mod near_miss;
mod outcome;
mod path_pattern;
mod pattern;
mod reach;
mod redaction;
mod schema;
pub mod source;
mod weak_cache;

pub use ajv::compile_schema;
pub use code::Code;
pub use comparison::matches_partly;
pub use compiled::*;
pub use credential::{Credential, random_hex};
pub use diagnostic::*;
pub use error::*;
pub use field::Field;
pub use ids::*;
pub use logged::Logged;
pub use near_miss::*;
pub use outcome::*;
pub use path_pattern::*;
pub use pattern::Pattern;
pub use reach::listed_values;
pub use redaction::*;
pub use schema::*;
pub use weak_cache::WeakCache;

/// Variable names and their values.
pub type Environment = std::collections::BTreeMap<String, String>;

/// The latest virtual time: the largest integer that JavaScript holds exactly.
pub const MAX_TIME_US: u64 = (1 << 53) - 1;

/// Wall time, for display only.
pub fn wall_ms() -> u64 {
    std::time::UNIX_EPOCH
        .elapsed()
        .map_or(0, |elapsed| elapsed.as_millis() as u64)
}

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

/// "1 call", "2 calls".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Parses a URL that Firedrill itself will call. It calls nothing beyond this machine.
pub fn loopback_url(text: &str) -> Result<url::Url, String> {
    let url = url::Url::parse(text).map_err(|error| format!("`{text}` is not a URL: {error}."))?;
    let is_loopback = match url.host() {
        Some(url::Host::Domain(name)) => name == "localhost",
        Some(url::Host::Ipv4(address)) => address.is_loopback(),
        Some(url::Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    if !is_loopback
        || url.scheme() != "http"
        || !url.username().is_empty()
        || url.password().is_some()
    {
        return Err(format!(
            "`{text}` is not a loopback URL, such as http://127.0.0.1:3000."
        ));
    }
    Ok(url)
}

/// Locks `mutex`. A panic elsewhere is reported there, and does not spread through the lock.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner)
}
