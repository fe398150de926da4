//! Takes emitted events to their subscribers and callbacks, first in, first out.

use std::rc::Rc;

use firedrill_behavior::{ActorView, Handler};
use firedrill_model::{Build, EventRef, Outcome, Result, Tool, json, source::Subscription};

use super::{
    errors,
    transaction::{CallTransaction, Emitted},
};
use crate::{
    draft::Draft,
    edits::Edits,
    engine::JobContext,
    entry::{EventTrace, SubscriberTrace, TracePhase},
    own_rows::{Delivery, Scheduled},
    spaces::{self, RowKey},
    stored_json,
};

/// A longer chain of events continues at the top of the tree, which keeps the stored JSON shallow.
const MAX_TREE_DEPTH: usize = 5;
/// A callback that has no receiver is dropped once this many later ones, or scheduled events, have
/// been queued.
const MAX_WAITING_CALLBACKS: u64 = 1000;

struct Node {
    trace: EventTrace,
    payload_json: String,
    emitter: Option<Emitter>,
    depth: usize,
}

/// A subscriber that emitted an event, by position.
#[derive(Clone, Copy)]
struct Emitter {
    node: usize,
    subscriber: usize,
}

struct EventQueue<'a> {
    context: &'a JobContext<'a>,
    transaction: &'a Rc<CallTransaction>,
    actor_id: &'a str,
    nodes: Vec<Node>,
}

/// Delivers what `transaction` has emitted, and all that follows. The inner error is the outcome of
/// the whole call.
pub fn deliver_events(
    context: &JobContext<'_>,
    transaction: &Rc<CallTransaction>,
    actor_id: &str,
    draft: &mut Draft,
) -> Result<Result<(), Outcome>> {
    let mut queue = EventQueue {
        context,
        transaction,
        actor_id,
        nodes: Vec::new(),
    };
    queue.take_emitted(None);
    if queue.nodes.is_empty() {
        return Ok(Ok(()));
    }

    let mut delivered = Ok(());
    let mut position = 0;
    while position < queue.nodes.len() && delivered.is_ok() {
        match queue.nodes[position].trace.due_us {
            Some(due_us) => queue.schedule(position, due_us),
            None => {
                queue.queue_callbacks(position)?;
                delivered = queue.run_subscribers(position, draft)?;
            }
        }
        position += 1;
    }
    draft.detail.events = Some(into_tree(queue.nodes));
    let subscriber_rows = std::mem::take(&mut transaction.pending().subscriber_rows);
    if delivered.is_ok() && !subscriber_rows.is_empty() {
        draft.detail.subscriber_rows = Some(subscriber_rows);
    }
    Ok(delivered)
}

impl EventQueue<'_> {
    fn take_emitted(&mut self, emitter: Option<Emitter>) {
        let emitter = emitter.filter(|emitter| self.nodes[emitter.node].depth + 1 < MAX_TREE_DEPTH);
        let depth = emitter.map_or(0, |emitter| self.nodes[emitter.node].depth + 1);
        for Emitted {
            event,
            payload,
            payload_json,
            at_us,
        } in self.transaction.pending().emitted.drain(..)
        {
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
            self.nodes.push(Node {
                trace,
                payload_json,
                emitter,
                depth,
            });
        }
    }

    fn schedule(&self, position: usize, due_us: u64) {
        let EventTrace { event, payload, .. } = self.nodes[position].trace.clone();
        let edits = &mut self.transaction.pending().edits;
        edits.counters.serial += 1;
        let row_id = spaces::queue_id(due_us, edits.counters.serial, &event.package_id);
        let scheduled = Scheduled {
            event,
            payload,
            due_us,
            actor_id: self.actor_id.into(),
        };
        edits.set(
            RowKey::new(spaces::EVENTS, row_id),
            Some(json::text(&scheduled).into()),
        );
    }

    fn queue_callbacks(&mut self, position: usize) -> Result<()> {
        let Node {
            trace,
            payload_json,
            ..
        } = &mut self.nodes[position];
        let setup = &self.transaction.setup;
        let Some(tool) = setup.build.tool(&trace.event.package_id) else {
            return Ok(());
        };
        let edits = &mut self.transaction.pending().edits;
        for callback in &tool.manifest.callbacks {
            if callback.event_id != trace.event.event_id {
                continue;
            }
            edits.counters.serial += 1;
            let delivery = Delivery {
                delivery_id: format!(
                    "delivery_{:016x}_{:08}",
                    setup.origin.seed.0, edits.counters.serial
                ),
                callback_id: callback.id.clone(),
                receiver_id: callback.receiver_id.clone(),
                event: trace.event.clone(),
                payload: stored_json::parse(payload_json)?,
                attempt: 1,
                due_us: edits.counters.now_us,
                serial: edits.counters.serial,
                caused_by: edits.seq,
                is_in_flight: false,
            };
            if !self
                .context
                .options
                .receivers
                .contains(&callback.receiver_id)
            {
                drop_old_callbacks(edits, &callback.receiver_id);
            }
            edits.set(delivery.key(), Some(delivery.to_row()));
            trace.callbacks.push(callback.id.clone());
        }
        Ok(())
    }

    fn run_subscribers(
        &mut self,
        position: usize,
        draft: &mut Draft,
    ) -> Result<Result<(), Outcome>> {
        let setup = &self.transaction.setup;
        let subscribers = subscribers_of(&setup.build, &self.nodes[position].trace.event);
        if subscribers.is_empty() {
            return Ok(Ok(()));
        }
        // A scheduled event may outlast its actor.
        let absent;
        let actor = match setup.actor_view(self.actor_id) {
            Some(actor) => actor,
            None => {
                absent = ActorView::new(
                    serde_json::json!({"attributes": {}, "grants": [], "id": self.actor_id}),
                );
                &absent
            }
        };

        for (subscriber, Subscriber { tool, subscription }) in subscribers.into_iter().enumerate() {
            self.transaction.begin_subscription(tool);
            let Node {
                trace,
                payload_json,
                ..
            } = &mut self.nodes[position];
            let handler = Handler {
                tool,
                id: &subscription.id,
                event: Some(&trace.event),
                actor,
                input: payload_json,
            };
            let thrown = self
                .context
                .run_handler(setup, &handler, self.transaction.clone())?
                .err();
            trace.subscribers.push(SubscriberTrace {
                package_id: tool.id().into(),
                subscription_id: subscription.id.clone(),
                error: thrown.as_ref().map(ToString::to_string),
                events: Vec::new(),
            });
            if let Some(thrown) = thrown {
                draft.detail.stack = thrown.stack().map(String::from);
                draft.detail.rolled_back = Some(true);
                return Ok(Err(errors::subscriber(tool.id(), &subscription.id, thrown)));
            }
            self.take_emitted(Some(Emitter {
                node: position,
                subscriber,
            }));
        }
        Ok(Ok(()))
    }
}

/// Keeps a queue that no receiver empties from growing. Up to two go for each that is added, so
/// that one which is already too long shrinks. Those of the running call stay.
fn drop_old_callbacks(edits: &mut Edits, receiver_id: &str) {
    let space = spaces::callbacks_of(receiver_id);
    let is_old = |row_id: &str| {
        spaces::serial_of(row_id)
            .is_some_and(|serial| serial + MAX_WAITING_CALLBACKS <= edits.counters.serial)
    };
    let first_two = edits.rows.space(&space).rows().take(2);
    let old: Vec<RowKey> = first_two
        .filter(|row| is_old(row.id))
        .map(|row| RowKey::new(space.as_str(), row.id.clone()))
        .collect();
    for key in old {
        if !edits.touched.contains(&key) {
            edits.set(key, None);
        }
    }
}

fn into_tree(mut nodes: Vec<Node>) -> Vec<EventTrace> {
    // From the last, so that each trace is whole before it moves into its emitter's.
    let mut roots = Vec::new();
    while let Some(Node {
        mut trace, emitter, ..
    }) = nodes.pop()
    {
        for subscriber in &mut trace.subscribers {
            subscriber.events.reverse();
        }
        match emitter {
            Some(Emitter { node, subscriber }) => {
                nodes[node].trace.subscribers[subscriber].events.push(trace)
            }
            None => roots.push(trace),
        }
    }
    roots.reverse();
    roots
}

struct Subscriber<'a> {
    tool: &'a Tool,
    subscription: &'a Subscription,
}

fn subscribers_of<'a>(build: &'a Build, event: &EventRef) -> Vec<Subscriber<'a>> {
    let mut subscribers = Vec::new();
    for tool in &build.tools {
        let listening = tool
            .manifest
            .subscriptions
            .iter()
            .filter(|subscription| subscription.event == *event);
        subscribers.extend(listening.map(|subscription| Subscriber { tool, subscription }));
    }
    subscribers.sort_by_key(|subscriber| (subscriber.tool.id(), &subscriber.subscription.id));
    subscribers
}
