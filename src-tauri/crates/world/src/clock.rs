//! Time moves only here.

use std::rc::Rc;

use firedrill_model::{EventRef, Outcome, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{
    EntryKind, Receivers, Via,
    dispatch::events,
    engine::Engine,
    entry::Draft,
    outbox,
    store::{Store, Vitals, Writes, spaces},
    work::{Emitted, Work},
};

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "PendingEvent")]
pub struct Scheduled {
    pub event: EventRef,
    pub payload: Value,
    pub due_us: u64,
    pub actor_id: String,
}

#[derive(Debug)]
pub enum Step {
    /// A scheduled event fired.
    Fired(Outcome),
    /// The clock stopped where a callback is due.
    CallbackDue,
    /// Nothing more is due by the time asked for.
    Idle,
}

fn next_event(store: &Store) -> Result<Option<(String, Scheduled)>> {
    let first = store.scan(spaces::EVENTS, "", 1)?.pop();
    first
        .map(|(key, value)| Ok((key, crate::store::parse(&value)?)))
        .transpose()
}

/// When the next event, or callback for one of `receivers`, is due.
pub(crate) fn next_due(store: &Store, receivers: &Receivers) -> Result<Option<u64>> {
    let callback = outbox::next(store, receivers)?.map(|delivery| delivery.due_us);
    Ok(next_event(store)?
        .map(|(_, scheduled)| scheduled.due_us)
        .into_iter()
        .chain(callback)
        .min())
}

/// Goes to the next thing that is due by `to_us`, if there is one.
pub(crate) fn step(engine: &Engine, to_us: u64, receivers: &Receivers) -> Result<Step> {
    let (event, due_us) = engine
        .lease
        .store(|store| Ok((next_event(store)?, next_due(store, receivers)?)))?;
    let Some(due_us) = due_us.filter(|due_us| *due_us <= to_us) else {
        return Ok(Step::Idle);
    };
    match event.filter(|(_, scheduled)| scheduled.due_us == due_us) {
        Some((key, scheduled)) => fire(engine, key, scheduled).map(Step::Fired),
        None => engine
            .lease
            .store(|store| move_to(store, due_us))
            .map(|()| Step::CallbackDue),
    }
}

pub(crate) fn move_to(store: &mut Store, to_us: u64) -> Result<()> {
    let vitals = store.vitals;
    if to_us > vitals.now_us {
        let message = format!(
            "The clock moved on by {:?}.",
            std::time::Duration::from_micros(to_us - vitals.now_us)
        );
        store.record(
            &Draft::action(EntryKind::Clock, None, "advance", message),
            &Writes::new(),
            Vitals {
                now_us: to_us,
                ..vitals
            },
        )?;
    }
    Ok(())
}

/// An event whose subscriber fails is used up all the same, or time could never pass it.
fn fire(
    engine: &Engine,
    key: String,
    Scheduled {
        event,
        mut payload,
        due_us,
        actor_id,
    }: Scheduled,
) -> Result<Outcome> {
    let (setup, mut vitals) = engine.present()?;
    vitals.now_us = vitals.now_us.max(due_us);
    firedrill_model::json::canonicalize(&mut payload);
    let new_draft = || Draft {
        actor_id: Some(actor_id.clone()),
        arguments: Some(firedrill_model::json::text(&payload)),
        ..Draft::new(
            EntryKind::Event,
            Via::World,
            Some(&event.package_id),
            &event.event_id,
        )
    };
    let mut writes = Writes::from([((spaces::EVENTS.into(), key), None)]);
    engine.watch(Some((new_draft(), writes.clone(), vitals)))?;
    let mut draft = new_draft();
    engine.host()?.begin(
        vitals.now_us,
        setup.origin.seed.0 ^ vitals.now_us ^ vitals.serial.rotate_left(32),
    );
    let work = Rc::new(Work::new(&engine.lease, &setup, vitals));
    work.done.borrow_mut().emitted.push(Emitted {
        event,
        payload,
        at_us: None,
    });
    let delivered = events::deliver(engine, &work, &actor_id, &mut draft)?;
    let mut done = work.done.take();
    done.storage_error.map_or(Ok(()), Err)?;
    match &delivered {
        Ok(()) => {
            writes.append(&mut done.writes);
            vitals = done.vitals;
        }
        Err(failure) => draft.end_with(failure),
    }
    engine.keep_console(&mut draft);
    engine.record(&draft, &writes, vitals)?;
    Ok(delivered.err().unwrap_or_else(|| Outcome::ok(Value::Null)))
}
