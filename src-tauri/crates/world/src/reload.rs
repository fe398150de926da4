//! Moves a running world to a new build.

use std::{collections::HashMap, sync::Arc};

use firedrill_model::{Build, Error, Issue, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    EntryKind, Origin, Setup,
    engine::Engine,
    entry::Draft,
    store::{self, DirtyRow, Store, Vitals, Writes, spaces},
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

/// Rows are checked between two uses of the store, so that a slow schema never holds its lock.
pub(crate) fn reload(
    engine: &Engine,
    build: Arc<Build>,
    scenario: Option<String>,
    policy: MisfitPolicy,
) -> Result<Reloaded> {
    let (old, vitals) = engine.present()?;
    // A seed that was chosen for this run stays; one that came from the source follows the source.
    let seed = if old.origin.seed == old.build.world.seed {
        build.world.seed
    } else {
        old.origin.seed
    };
    let origin = Origin {
        build_hash: build.hash.clone(),
        scenario,
        seed,
        ..old.origin.clone()
    };
    let setup = Setup::new(build, origin)?;
    if policy == MisfitPolicy::Reset {
        engine.lease.store(|store| store.restart(setup))?;
        return Ok(Reloaded {
            is_done: true,
            misfits: Vec::new(),
        });
    }
    let (kept, misfits) = carry_over(engine.lease.store(|store| store.dirty_rows())?, &setup)?;
    let is_done = misfits.is_empty() || policy == MisfitPolicy::Drop;
    if is_done {
        let vitals = follow_start(vitals, old.vitals(), setup.vitals());
        engine
            .lease
            .store(|store| store.rebase(setup, kept, &reload_entry(), vitals))?;
    }
    Ok(Reloaded { is_done, misfits })
}

/// After a reload, the work that comes back is laid over the present source.
pub(crate) fn undo_reset(engine: &Engine) -> Result<()> {
    let Some(rows) = engine
        .lease
        .store(|store| store.rows_reset_before_reload())?
    else {
        return engine.lease.store(Store::undo_reset);
    };
    let (setup, _) = engine.present()?;
    let (kept, misfits) = carry_over(rows, &setup)?;
    if let Some(Misfit {
        package_id,
        namespace,
        row_id,
        problem,
    }) = misfits.first()
    {
        return Err(Error::conflict(format!(
            "The row `{row_id}` of {package_id}.{namespace} does not fit the reloaded source: {problem} \
             Nothing was changed. To get the work back, restore the schema, reload, and undo again."
        )));
    }
    engine.lease.store(|store| {
        store.atomically(|store| {
            store.undo_reset()?;
            let vitals = follow_start(store.vitals, store.first_vitals()?, setup.vitals());
            store.rebase(setup, kept, &reload_entry(), vitals)
        })
    })
}

fn reload_entry() -> Draft {
    Draft::action(
        EntryKind::Reload,
        None,
        "reload",
        "The source was reloaded.".into(),
    )
}

/// What has not moved since the start is as on a fresh open, and nothing stays behind the new start.
fn follow_start(now: Vitals, old_start: Vitals, new_start: Vitals) -> Vitals {
    Vitals {
        now_us: if now.now_us == old_start.now_us {
            new_start.now_us
        } else {
            now.now_us.max(new_start.now_us)
        },
        random: if now.random == old_start.random {
            new_start.random
        } else {
            now.random
        },
        calls: now.calls.max(new_start.calls),
        serial: now.serial.max(new_start.serial),
    }
}

/// The changed rows that `setup` can hold, and the others.
fn carry_over(rows: Vec<DirtyRow>, setup: &Setup) -> Result<(Writes, Vec<Misfit>)> {
    let (fired, rows): (Vec<_>, Vec<_>) = rows
        .into_iter()
        .partition(|row| row.space == spaces::EVENTS && row.value.is_none());
    let mut kept = still_fired(fired, setup)?;
    let mut misfits = Vec::new();
    for row in rows {
        match misfit(&row, &setup.build) {
            Some(misfit) => misfits.push(misfit),
            None => _ = kept.insert((row.space, row.row_id), row.value),
        }
    }
    Ok((kept, misfits))
}

fn misfit(row: &DirtyRow, build: &Build) -> Option<Misfit> {
    let (package_id, namespace) = spaces::split(&row.space)?;
    let value = store::parse(row.value.as_ref()?).unwrap_or_default();
    let problem = match build
        .namespace(package_id, namespace)
        .map(|declared| declared.schema.issues(&value))
    {
        None => "Its namespace is no longer declared.".into(),
        Some(issues) if issues.is_empty() => return None,
        Some(issues) => Issue::summary(&issues),
    };
    Some(Misfit {
        package_id: package_id.into(),
        namespace: namespace.into(),
        row_id: row.row_id.clone(),
        problem,
    })
}

/// An initial event's id holds its place in the list, which an edit may shift. So it is found again by what it is.
fn still_fired(fired: Vec<DirtyRow>, setup: &Setup) -> Result<Writes> {
    let mut ids_by_event: HashMap<String, Vec<String>> = HashMap::new();
    for (row_id, event) in setup.initial_event_rows()?.into_iter().rev() {
        ids_by_event.entry(event).or_default().push(row_id);
    }
    let follow = |row: DirtyRow| {
        let new_id = row
            .base
            .and_then(|event| ids_by_event.get_mut(&event)?.pop());
        // One whose payload was edited is still where it was.
        ((row.space, new_id.unwrap_or(row.row_id)), None)
    };
    Ok(fired.into_iter().map(follow).collect())
}
