//! Hands a link to the system's browser directly, with no shell and no file in between.

use std::{ffi::OsString, time::Duration};

use firedrill_control::{Error, Result, transport::redact};

/// A launcher that is still running after this has become the browser.
const LAUNCH_TIMEOUT: Duration = Duration::from_secs(3);

pub async fn open(target: OsString) -> Result<()> {
    let (sender, launched) = tokio::sync::oneshot::channel();
    std::thread::spawn(move || sender.send(launch_browser(target)));

    let waited = tokio::time::timeout(LAUNCH_TIMEOUT, launched).await;
    if let Ok(Ok(Err(error))) = waited {
        let why = redact(&error.to_string());
        return Err(Error::io(format!(
            "The browser could not be opened: {why}."
        )));
    }
    Ok(())
}

fn launch_browser(target: OsString) -> std::io::Result<()> {
    // On Windows the blocking form goes through cmd, which cuts a link at its punctuation.
    if cfg!(windows) {
        open::that_detached(target)
    } else {
        open::that(target)
    }
}
