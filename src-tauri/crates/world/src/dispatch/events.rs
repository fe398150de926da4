//! Takes emitted events to their subscribers and callbacks, first in, first out.

use std::{collections::BTreeMap, rc::Rc};

use firedrill_behavior::Handler;
use firedrill_model::{EventRef, Outcome, Result, Tool, json, source::Subscription};

use super::errors;
use crate::{
    Delivery, EventTrace, Setup, SubscriberTrace, TracePhase,
    clock::Scheduled,
    engine::Engine,
    entry::Draft,
    store::{self, spaces},
    work::{Emitted, Role, Work},
};

/// A longer chain of events continues at the top of the tree, which keeps the stored JSON shallow.
const MAX_TREE_DEPTH: usize = 5;
/// A callback that has no receiver is dropped once this many later ones, or scheduled events, have been queued.
const MAX_WAITING_CALLBACKS: u64 = 1000;

struct Node {
    trace: EventTrace,
    /// The node and the position of its subscriber that emitted this.
    parent: Option<(usize, usize)>,
    depth: usize,
}

/// Delivers what `work` has emitted, and all that follows. The inner error is the outcome of the whole call.
pub(crate) fn deliver(
    engine: &Engine,
    work: &Rc<Work>,
    actor_id: &str,
    draft: &mut Draft,
) -> Result<Result<(), Outcome>> {
    let mut nodes = Vec::new();
    take_emitted(work, &mut nodes, None);
    if nodes.is_empty() {
        return Ok(Ok(()));
    }
    let seq = engine.lease.store(|store| Ok(store.last_seq + 1))?;
    let absent = json::text(&serde_json::json!({"attributes": {}, "grants": [], "id": actor_id}));
    let actor_json = work
        .setup
        .actor(actor_id)
        .map_or(absent.as_str(), |(_, json)| json);
    work.done.borrow_mut().role = Role::Subscriber;
    let mut failure = None;
    let mut at = 0;
    while at < nodes.len() && failure.is_none() {
        let trace = &mut nodes[at].trace;
        let (event, payload) = (trace.event.clone(), json::text(&trace.payload));
        match trace.due_us {
            Some(due_us) => schedule(
                work,
                Scheduled {
                    event: event.clone(),
                    payload: trace.payload.clone(),
                    due_us,
                    actor_id: actor_id.into(),
                },
            ),
            None => queue_callbacks(work, trace, seq),
        }
        let listening = if trace.due_us.is_none() {
            subscribers(&work.setup, &event)
        } else {
            Vec::new()
        };
        for (position, (tool, subscription)) in listening.into_iter().enumerate() {
            work.done.borrow_mut().package_id = tool.id().into();
            let handler = Handler {
                tool,
                id: &subscription.id,
                event: Some(&event),
                actor_id,
                actor_json,
            };
            let thrown = engine
                .running_host()?
                .run(&handler, &payload, work.clone())
                .err();
            let (package_id, subscription_id) = (tool.id().to_owned(), subscription.id.clone());
            let error = thrown.as_ref().map(ToString::to_string);
            nodes[at].trace.subscribers.push(SubscriberTrace {
                package_id,
                subscription_id,
                error,
                events: Vec::new(),
            });
            if let Some(thrown) = thrown {
                draft.detail.stack = thrown.stack().map(String::from);
                draft.detail.rolled_back = Some(true);
                failure = Some(errors::subscriber(tool.id(), &subscription.id, thrown));
                break;
            }
            take_emitted(work, &mut nodes, Some((at, position)));
        }
        at += 1;
    }
    draft.detail.events = Some(into_tree(nodes));
    if let Some(failure) = failure {
        return Ok(Err(failure));
    }
    drop_unwanted_callbacks(engine, work)?;
    let subscriber_rows = std::mem::take(&mut work.done.borrow_mut().subscriber_rows);
    draft.detail.subscriber_rows = Some(subscriber_rows).filter(|rows| !rows.is_empty());
    Ok(Ok(()))
}

/// Keeps each queue that no receiver empties from growing, by dropping as many old callbacks as were just added.
fn drop_unwanted_callbacks(engine: &Engine, work: &Work) -> Result<()> {
    let mut done = work.done.borrow_mut();
    let mut added: BTreeMap<String, usize> = BTreeMap::new();
    for (space, _) in done.writes.keys() {
        if let Some(receiver_id) = space.strip_prefix(spaces::CALLBACKS)
            && !engine
                .office
                .receivers
                .iter()
                .any(|served| served == receiver_id)
        {
            *added.entry(space.clone()).or_default() += 1;
        }
    }
    let oldest_kept = done.vitals.serial.saturating_sub(MAX_WAITING_CALLBACKS) + 1;
    for (space, count) in added.into_iter().filter(|_| oldest_kept > 1) {
        // One more than was added, so that a queue that is already too long shrinks.
        for (row_id, value) in engine
            .lease
            .store(|store| store.scan(&space, "", count + 1))?
        {
            if store::parse::<Delivery>(&value)?.serial < oldest_kept {
                done.writes.insert((space.clone(), row_id), None);
            }
        }
    }
    Ok(())
}

fn take_emitted(work: &Work, nodes: &mut Vec<Node>, parent: Option<(usize, usize)>) {
    let parent = parent.filter(|(node, _)| nodes[*node].depth + 1 < MAX_TREE_DEPTH);
    let depth = parent.map_or(0, |(node, _)| nodes[node].depth + 1);
    nodes.extend(work.done.borrow_mut().emitted.drain(..).map(
        |Emitted {
             event,
             payload,
             at_us,
         }| {
            let phase = if at_us.is_some() {
                TracePhase::Scheduled
            } else {
                TracePhase::Emitted
            };
            let trace = EventTrace {
                event,
                payload,
                phase,
                due_us: at_us,
                subscribers: Vec::new(),
                callbacks: Vec::new(),
            };
            Node {
                trace,
                parent,
                depth,
            }
        },
    ));
}

fn into_tree(mut nodes: Vec<Node>) -> Vec<EventTrace> {
    let mut roots = Vec::new();
    while let Some(Node {
        mut trace, parent, ..
    }) = nodes.pop()
    {
        trace
            .subscribers
            .iter_mut()
            .for_each(|subscriber| subscriber.events.reverse());
        match parent {
            Some((node, position)) => nodes[node].trace.subscribers[position].events.push(trace),
            None => roots.push(trace),
        }
    }
    roots.reverse();
    roots
}

fn subscribers<'a>(setup: &'a Setup, event: &EventRef) -> Vec<(&'a Tool, &'a Subscription)> {
    let all = setup.build.tools.iter().flat_map(|tool| {
        tool.manifest
            .subscriptions
            .iter()
            .map(move |subscription| (tool, subscription))
    });
    let mut listening: Vec<_> = all
        .filter(|(_, subscription)| subscription.event == *event)
        .collect();
    listening.sort_by_key(|(tool, subscription)| (tool.id(), &subscription.id));
    listening
}

fn schedule(work: &Work, scheduled: Scheduled) {
    let mut done = work.done.borrow_mut();
    done.vitals.serial += 1;
    let key = spaces::queue_key(
        scheduled.due_us,
        done.vitals.serial,
        &scheduled.event.package_id,
    );
    done.writes
        .insert((spaces::EVENTS.into(), key), Some(json::text(&scheduled)));
}

fn queue_callbacks(work: &Work, trace: &mut EventTrace, caused_by: u64) {
    let mut done = work.done.borrow_mut();
    let declared = work
        .setup
        .build
        .tool(&trace.event.package_id)
        .into_iter()
        .flat_map(|tool| &tool.manifest.callbacks);
    for callback in declared.filter(|callback| callback.event_id == trace.event.event_id) {
        done.vitals.serial += 1;
        let delivery = Delivery {
            delivery_id: format!(
                "delivery_{:016x}_{:08}",
                work.setup.origin.seed.0, done.vitals.serial
            ),
            callback_id: callback.id.clone(),
            receiver_id: callback.receiver_id.clone(),
            event: trace.event.clone(),
            payload: trace.payload.clone(),
            attempt: 1,
            due_us: done.vitals.now_us,
            serial: done.vitals.serial,
            caused_by,
            is_in_flight: false,
        };
        done.writes
            .insert(delivery.key(), Some(json::text(&delivery)));
        trace.callbacks.push(callback.id.clone());
    }
}
