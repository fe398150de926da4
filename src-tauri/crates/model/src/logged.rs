use std::{fmt::Display, panic::Location};

/// For an error that changes nothing for the caller. It is logged when `FIREDRILL_LOG` is set.
pub trait Logged<T> {
    /// `action` completes the words "Could not".
    fn or_log(self, action: &str) -> Option<T>;
}

impl<T, E: Display> Logged<T> for Result<T, E> {
    #[track_caller]
    fn or_log(self, action: &str) -> Option<T> {
        match self {
            Ok(value) => Some(value),
            Err(error) => {
                let error = error.to_string();
                let at = Location::caller();
                tracing::warn!(%at, "Could not {action}: {}", crate::redaction::redact(&error));
                None
            }
        }
    }
}
