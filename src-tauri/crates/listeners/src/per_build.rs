//! Something derived from a build. All listeners of that build share it, and after a reload it is
//! made again.

use std::sync::{Arc, Mutex};

use firedrill_model::{Catalog, WeakCache, lock};

pub(crate) struct PerBuild<T: 'static> {
    shared: &'static WeakCache<T>,
    /// Tells apart the values that one build has.
    variant: String,
    held: Mutex<Option<Held<T>>>,
}

struct Held<T> {
    catalog: Catalog,
    value: Arc<T>,
}

impl<T> PerBuild<T> {
    pub fn new(shared: &'static WeakCache<T>, variant: String) -> Self {
        Self {
            shared,
            variant,
            held: Mutex::new(None),
        }
    }

    pub fn get(&self, catalog: Catalog, derive: impl FnOnce(&Catalog) -> T) -> Arc<T> {
        let mut held = lock(&self.held);
        if let Some(held) = &*held
            && held.catalog.build_hash() == catalog.build_hash()
        {
            return held.value.clone();
        }
        let key = format!("{} {}", catalog.build_hash(), self.variant);
        let value = self.shared.get_or_make(&key, || Arc::new(derive(&catalog)));
        *held = Some(Held {
            catalog,
            value: value.clone(),
        });
        value
    }
}
