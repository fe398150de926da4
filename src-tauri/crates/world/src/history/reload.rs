//! Lays a world's changes over another build or scenario.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use firedrill_model::{Build, Error, Issue, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    counters::Counters,
    draft::Draft,
    edits::Edits,
    entry::EntryKind,
    moment::Moment,
    rows::{Direction, RowTable, Version},
    setup::Setup,
    spaces::{self, RowKey, Text},
    store::Store,
    stored_json,
};

/// A changed row that the new build would not accept.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Misfit {
    pub package_id: String,
    pub namespace: String,
    pub row_id: String,
    pub problem: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum MisfitPolicy {
    /// If there are misfits, change nothing.
    #[default]
    Ask,
    /// Put each misfit back to the new baseline.
    Drop,
    /// Start the world again.
    Reset,
}

pub struct Reloaded {
    /// False if the world stayed as it was, because of the misfits.
    pub is_done: bool,
    pub misfits: Vec<Misfit>,
}

/// A moment as it would be on another setup. Making one changes nothing yet.
pub struct CarriedOver {
    setup: Arc<Setup>,
    edits: Edits,
    /// They are left out.
    pub misfits: Vec<Misfit>,
}

impl CarriedOver {
    /// `seq` is that of the entry which would record it.
    pub fn new(old: &Moment, setup: Arc<Setup>, seq: u64) -> Self {
        let mut wanted = setup.rows().clone();
        let mut misfits = Vec::new();
        let mut fired_events = BTreeSet::new();
        for key in old.setup.rows().differing_keys(&old.rows) {
            let value = old.rows.get(&key);
            if value.is_none() && &*key.space == spaces::EVENTS {
                fired_events.insert(key.row_id);
            } else if let Some(misfit) = value.and_then(|value| misfit(&key, value, &setup.build)) {
                misfits.push(misfit);
            } else {
                wanted.set(
                    &key,
                    Some(Version {
                        value: value.cloned(),
                        seq,
                    }),
                    None,
                );
            }
        }
        for row_id in find_again(fired_events, old.setup.rows(), setup.rows()) {
            wanted.set(
                &RowKey::new(spaces::EVENTS, row_id),
                Some(Version { value: None, seq }),
                None,
            );
        }

        // The old versions come along, since each is the start of its row's history.
        let moved = Moment {
            rows: old.rows.moved_onto(setup.rows()),
            counters: follow_start(old.counters, old.setup.counters(), setup.counters()),
            setup,
        };
        let mut edits = Edits::new(&moved, seq);
        // A fired event that has moved in its list is as absent as before, yet needs a change.
        let changed = old.rows.differing_keys(&wanted);
        for key in changed.chain(moved.rows.differing_keys(&wanted)) {
            let value = wanted.get(&key).cloned();
            edits.set(key, value);
        }
        Self {
            setup: moved.setup,
            edits,
            misfits,
        }
    }

    /// For a move that keeps the present source. `None` if `old` is on it already.
    pub fn if_needed(old: &Moment, setup: &Arc<Setup>, seq: u64) -> Result<Option<Self>> {
        if old.setup.origin.is_same(&setup.origin) {
            return Ok(None);
        }
        let carried = Self::new(old, setup.clone(), seq);
        let Some(Misfit {
            package_id,
            namespace,
            row_id,
            problem,
        }) = carried.misfits.first()
        else {
            return Ok(Some(carried));
        };
        Err(Error::conflict(format!(
            "The row `{row_id}` of {package_id}.{namespace} does not fit the reloaded source: {problem} \
             Nothing was changed. To get the work back, switch to its branch, which has its own build."
        )))
    }

    /// `store` is at the moment that was carried over.
    pub fn record(self, store: &mut Store) {
        store.state.now.setup = self.setup;
        let draft = Draft::action(
            EntryKind::Reload,
            None,
            "reload",
            "The source was reloaded.".into(),
        );
        store.record(draft, self.edits);
    }

    /// Like [`Self::record`], but it makes no entry if only the code differs.
    pub fn apply(self, store: &mut Store) {
        let now = &mut store.state.now;
        if self.edits.touched.is_empty() && self.edits.counters == now.counters {
            *now = Moment {
                setup: self.setup,
                rows: self.edits.rows,
                counters: now.counters,
            };
        } else {
            self.record(store);
        }
    }
}

/// What has not moved since the start is as on a fresh open, and nothing stays behind the new
/// start.
fn follow_start(now: Counters, old_start: Counters, new_start: Counters) -> Counters {
    let has_clock_moved = now.now_us != old_start.now_us;
    let has_drawn = now.random != old_start.random;
    Counters {
        now_us: if has_clock_moved {
            now.now_us.max(new_start.now_us)
        } else {
            new_start.now_us
        },
        random: if has_drawn {
            now.random
        } else {
            new_start.random
        },
        calls: now.calls.max(new_start.calls),
        serial: now.serial.max(new_start.serial),
    }
}

fn misfit(key: &RowKey, value: &str, build: &Build) -> Option<Misfit> {
    let name = spaces::split(&key.space)?;
    let problem = match build.namespace(name.package_id, name.namespace) {
        None => "Its namespace is no longer declared.".into(),
        Some(declared) => {
            let issues = declared
                .schema
                .issues(&stored_json::parse(value).unwrap_or_default());
            if issues.is_empty() {
                return None;
            }
            Issue::summary(&issues)
        }
    };
    Some(Misfit {
        package_id: name.package_id.into(),
        namespace: name.namespace.into(),
        row_id: key.row_id.to_string(),
        problem,
    })
}

/// An initial event's id holds its place in the list, which an edit may shift. So each of `fired`
/// is found in the new baseline by what it is.
fn find_again(
    fired: BTreeSet<Text>,
    old_baseline: &RowTable,
    new_baseline: &RowTable,
) -> Vec<Text> {
    let mut ids_by_event: HashMap<&Text, Vec<&Text>> = HashMap::new();
    for row in new_baseline
        .space(spaces::EVENTS)
        .rows_after(None, Direction::Backward)
    {
        ids_by_event.entry(row.value).or_default().push(row.id);
    }
    let mut row_ids = Vec::new();
    for old_id in fired {
        let event = old_baseline.space(spaces::EVENTS).get(&old_id);
        let new_id = event.and_then(|event| ids_by_event.get_mut(event)?.pop());
        // One whose payload was edited is still where it was.
        row_ids.push(new_id.cloned().unwrap_or(old_id));
    }
    row_ids
}
