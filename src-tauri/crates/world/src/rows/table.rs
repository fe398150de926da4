//! All of a world's rows, as a value: a shared baseline, and an overlay for each changed space.

use std::{
    collections::BTreeSet,
    sync::{Arc, LazyLock},
};

use imbl::OrdMap;
use itertools::{Either, Itertools};
use serde_json::Value;

use super::{
    baseline::{Baseline, BaselineSpace},
    overlay::{Overlay, Version},
    space::Space,
};
use crate::spaces::{self, RowKey, Text};

static NO_BASELINE: LazyLock<BaselineSpace> = LazyLock::new(BaselineSpace::default);
static NO_OVERLAY: LazyLock<Overlay> = LazyLock::new(Overlay::default);

/// A copy costs nothing, and writing to one leaves the others as they were.
#[derive(Clone)]
pub struct RowTable {
    baseline: Arc<Baseline>,
    overlays: OrdMap<Text, Arc<Overlay>>,
}

/// A row that is not the same in two tables. `None` means absent.
pub struct Difference<'a> {
    pub row_id: &'a Text,
    pub before: Option<&'a Text>,
    pub after: Option<&'a Text>,
}

impl RowTable {
    pub fn new(baseline: Arc<Baseline>) -> Self {
        Self {
            baseline,
            overlays: OrdMap::new(),
        }
    }

    pub fn at_baseline(&self) -> Self {
        Self::new(self.baseline.clone())
    }

    /// This table's overlays on the baseline of `other`.
    pub fn moved_onto(&self, other: &Self) -> Self {
        let mut moved = other.at_baseline();
        for (space, overlay) in &self.overlays {
            for row_id in self.space(space).touched_ids() {
                let key = RowKey::new(space.clone(), row_id.clone());
                moved.set(&key, overlay.version(row_id), None);
            }
        }
        moved
    }

    pub fn space(&self, name: &str) -> Space<'_> {
        Space {
            baseline: self.baseline.spaces.get(name).unwrap_or(&NO_BASELINE),
            overlay: self
                .overlays
                .get(name)
                .map_or(&NO_OVERLAY, |overlay| overlay),
        }
    }

    /// In order.
    pub fn space_names(&self) -> impl Iterator<Item = &Text> {
        self.baseline
            .spaces
            .keys()
            .merge(self.overlays.keys())
            .dedup()
    }

    pub fn get(&self, key: &RowKey) -> Option<&Text> {
        self.space(&key.space).get(&key.row_id)
    }

    /// `None` if no entry has touched the row.
    pub fn version(&self, key: &RowKey) -> Option<Version> {
        self.overlays.get(&key.space)?.version(&key.row_id)
    }

    /// With no `version`, the row is the baseline's again. `parsed` is the new value, if at hand.
    pub fn set(&mut self, key: &RowKey, mut version: Option<Version>, parsed: Option<&Value>) {
        let baseline = self.baseline.spaces.get(&key.space).unwrap_or(&NO_BASELINE);
        // No one asks for the history of a sent callback, so it need leave no trace in memory.
        let is_deletion = version
            .as_ref()
            .is_some_and(|version| version.value.is_none());
        if is_deletion && spaces::is_own(&key.space) && baseline.get(&key.row_id).is_none() {
            version = None;
        }
        let overlay = self.overlays.entry(key.space.clone()).or_default();
        Arc::make_mut(overlay).set(baseline, &key.row_id, version, parsed);
    }

    /// From this table to `later`, in one space and by row id. On one baseline it costs only what
    /// the two have changed.
    pub fn differences<'a>(
        &'a self,
        later: &'a Self,
        space: &str,
    ) -> impl Iterator<Item = Difference<'a>> + use<'a> {
        let before = self.space(space);
        let after = later.space(space);
        let row_ids = if Arc::ptr_eq(&self.baseline, &later.baseline) {
            Either::Left(before.touched_ids().merge(after.touched_ids()))
        } else {
            Either::Right(
                before
                    .rows()
                    .map(|row| row.id)
                    .merge(after.rows().map(|row| row.id)),
            )
        };
        row_ids
            .dedup()
            .map(move |row_id| Difference {
                row_id,
                before: before.get(row_id),
                after: after.get(row_id),
            })
            .filter(|row| row.before != row.after)
    }

    /// The keys of all [`Self::differences`], in every space.
    pub fn differing_keys<'a>(&'a self, later: &'a Self) -> impl Iterator<Item = RowKey> + 'a {
        let names: BTreeSet<&Text> = self.space_names().chain(later.space_names()).collect();
        names.into_iter().flat_map(|space| {
            let rows = self.differences(later, space);
            rows.map(|row| RowKey::new(space.clone(), row.row_id.clone()))
        })
    }
}
