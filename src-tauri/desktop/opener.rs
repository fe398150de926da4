//! Hands a link to the system's browser directly, with no shell and no file in between.

use std::{ffi::OsString, time::Duration};

use firedrill_control::{Error, Result, internal::model::redact};

/// A launcher that is still running after this has become the browser.
const VERDICT: Duration = Duration::from_secs(3);

pub async fn open(target: OsString) -> Result<()> {
    let (done, result) = tokio::sync::oneshot::channel();
    // On Windows the blocking form goes through cmd, which cuts a link at its punctuation.
    std::thread::spawn(move || {
        done.send(if cfg!(windows) {
            open::that_detached(target)
        } else {
            open::that(target)
        })
    });
    match tokio::time::timeout(VERDICT, result).await {
        Ok(Ok(Err(error))) => Err(Error::io(format!(
            "The browser could not be opened: {}.",
            redact(&error.to_string())
        ))),
        _ => Ok(()),
    }
}
