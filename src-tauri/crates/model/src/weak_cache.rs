use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, Weak},
};

use crate::lock;

/// Shares one value for each key among all who use it, and lets it go with the last of them.
pub struct WeakCache<T>(Mutex<BTreeMap<String, Weak<T>>>);

impl<T> WeakCache<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    pub fn get(&self, key: &str) -> Option<Arc<T>> {
        lock(&self.0).get(key)?.upgrade()
    }

    /// `make` runs outside the lock, so two threads may both run it. Both then get the same value.
    pub fn get_or_make(&self, key: &str, make: impl FnOnce() -> Arc<T>) -> Arc<T> {
        if let Some(value) = self.get(key) {
            return value;
        }
        let made = make();
        let mut values = lock(&self.0);
        if let Some(value) = values.get(key).and_then(Weak::upgrade) {
            return value;
        }
        values.retain(|_, value| value.strong_count() > 0);
        values.insert(key.into(), Arc::downgrade(&made));
        made
    }
}

impl<T> Default for WeakCache<T> {
    fn default() -> Self {
        Self::new()
    }
}
