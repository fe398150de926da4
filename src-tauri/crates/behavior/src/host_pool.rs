//! The runtimes that all worlds of a build share, for the Tools that keep no module state.

use std::sync::{Arc, Mutex};

use firedrill_model::{Build, Result, WeakCache, lock};

use crate::host::Host;

static POOLS: WeakCache<HostPool> = WeakCache::new();

/// It grows to one runtime for each thread that uses it at once.
pub struct HostPool {
    build: Arc<Build>,
    idle: Mutex<Vec<Host>>,
}

impl HostPool {
    pub fn of(build: &Arc<Build>) -> Arc<Self> {
        POOLS.get_or_make(&build.hash, || {
            Arc::new(Self {
                build: build.clone(),
                idle: Mutex::default(),
            })
        })
    }

    pub fn with_host<T>(&self, work: impl FnOnce(&Host) -> T) -> Result<T> {
        let idle = lock(&self.idle).pop();
        let host = match idle {
            Some(host) => host,
            None => Host::new(self.build.clone())?,
        };
        let result = work(&host);
        if !host.is_spoiled() {
            lock(&self.idle).push(host);
        }
        Ok(result)
    }
}
