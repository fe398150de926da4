use std::sync::Arc;

use firedrill_behavior::{Host, THREAD_STACK_BYTES, TIME_LIMIT};
use firedrill_model::{Build, Code, Error, Result};

/// Loads each Tool's behavior, or only one's, and says where it departs from its manifest. No world is touched.
pub async fn verify_behavior(build: &Arc<Build>, only: Option<&str>) -> Result<()> {
    let chosen: Vec<usize> = (0..build.tools.len())
        .filter(|at| only.is_none_or(|id| build.tools[*at].id() == id))
        .collect();
    let (results, mut inbox) = tokio::sync::mpsc::unbounded_channel();
    let (loaded, order) = (build.clone(), chosen.clone());
    let load = move || {
        let Ok(host) = Host::new(loaded.clone()) else {
            return;
        };
        for at in order {
            host.begin(loaded.world.layer.virtual_time_us.unwrap_or(0), 0);
            _ = results.send(host.verify(&loaded.tools[at]));
        }
    };
    std::thread::Builder::new()
        .stack_size(THREAD_STACK_BYTES)
        .spawn(load)
        .map_err(|error| Error::io(format!("Cannot start a thread: {error}.")))?;
    let mut found = Vec::new();
    for at in chosen {
        let result = tokio::time::timeout(TIME_LIMIT + TIME_LIMIT / 5, inbox.recv())
            .await
            .ok()
            .flatten();
        found.extend(result.ok_or_else(|| {
            Error::new(
                Code::ProjectInvalid,
                format!(
                    "The behavior of `{}` did not load within 5 seconds.",
                    build.tools[at].id()
                ),
            )
        })?);
    }
    if found.is_empty() {
        Ok(())
    } else {
        Err(Error::project(found))
    }
}
