//! A build with an origin's layers resolved. It never changes, so worlds share it.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use firedrill_behavior::{ActorView, HostPool};
use firedrill_model::{
    Build, Code, Error, EventRef, FaultRef, OperationRef, Result, Seed, WeakCache, find, json,
    lock,
    source::{Actor, InitialEvent, Layer, Rule, Used, merged, start_time},
};
use itertools::Itertools;

use crate::{
    counters::Counters,
    origin::Origin,
    own_rows::Scheduled,
    rows::{BaselineBuilder, RowTable},
    spaces,
};

static STARTS: WeakCache<Start> = WeakCache::new();

pub struct Setup {
    pub build: Arc<Build>,
    pub origin: Origin,
    start: Arc<Start>,
}

/// The part of a setup that no seed changes.
struct Start {
    actors: Vec<Actor>,
    /// In the order of `actors`.
    actor_views: Vec<ActorView>,
    rules: Vec<Rule>,
    time_us: u64,
    used: Used,
    rows: RowTable,
    hosts: Arc<HostPool>,
    /// Of starting rows, by the name of what was counted.
    counts: Mutex<HashMap<String, usize>>,
}

impl Setup {
    /// It blocks while it sorts and indexes the starting rows, unless another world has them.
    pub fn new(build: Arc<Build>, origin: Origin) -> Result<Arc<Self>> {
        let layers = origin.all_layers(&build)?;
        let identity = (
            &build.hash,
            &origin.scenario,
            &origin.layers,
            origin.stands_alone,
        );
        let key = json::sha256(json::text(&identity));
        let start = STARTS.get_or_make(&key, || Arc::new(Start::new(&build, &layers)));
        Ok(Arc::new(Self {
            build,
            origin,
            start,
        }))
    }

    pub fn with_seed(&self, seed: Seed) -> Arc<Self> {
        let origin = Origin {
            seed,
            ..self.origin.clone()
        };
        Arc::new(Self {
            build: self.build.clone(),
            origin,
            start: self.start.clone(),
        })
    }

    pub fn actors(&self) -> &[Actor] {
        &self.start.actors
    }

    pub fn start_us(&self) -> u64 {
        self.start.time_us
    }

    /// The actor named, or else the only one.
    pub fn choose_actor(&self, id: Option<&str>) -> Result<&Actor> {
        let message = match (id, self.actors()) {
            (Some(id), actors) => return find("actor", id, actors, |actor| &actor.id),
            (None, [only]) => return Ok(only),
            (None, []) => "The world has no actor. Add one to `actors` in its file.".into(),
            (None, actors) => format!(
                "The world has several actors. Choose one with --actor or `actorId`: {}.",
                actors.iter().map(|actor| &actor.id).join(", ")
            ),
        };
        Err(Error::new(Code::ActorRequired, message))
    }

    /// How often the world starts with `event` scheduled.
    pub fn initial_events(&self, event: &EventRef) -> usize {
        let layers = self.origin.all_layers(&self.build).unwrap_or_default();
        initial_events(&layers)
            .filter(|initial| initial.event == *event)
            .count()
    }

    pub(crate) fn actor(&self, id: &str) -> Option<&Actor> {
        self.actors().iter().find(|actor| actor.id == id)
    }

    pub(crate) fn actor_view(&self, id: &str) -> Option<&ActorView> {
        let position = self.actors().iter().position(|actor| actor.id == id)?;
        self.start.actor_views.get(position)
    }

    pub(crate) fn rules(&self) -> &[Rule] {
        &self.start.rules
    }

    pub(crate) fn rows(&self) -> &RowTable {
        &self.start.rows
    }

    pub(crate) fn remembered_count(
        &self,
        name: String,
        count: impl FnOnce() -> Result<usize>,
    ) -> Result<usize> {
        if let Some(known) = lock(&self.start.counts).get(&name) {
            return Ok(*known);
        }
        let counted = count()?;
        lock(&self.start.counts).insert(name, counted);
        Ok(counted)
    }

    pub(crate) fn hosts(&self) -> &Arc<HostPool> {
        &self.start.hosts
    }

    pub(crate) fn counters(&self) -> Counters {
        let used = &self.start.used;
        Counters {
            now_us: self.start.time_us,
            random: firedrill_behavior::stream_after(self.origin.seed.0, used.draws),
            calls: used.calls,
            serial: used.events,
        }
    }

    pub(crate) fn calls_since_start(&self, counters: Counters) -> u64 {
        counters.calls.saturating_sub(self.start.used.calls)
    }

    pub(crate) fn declares(&self, fault: &FaultRef) -> bool {
        let Some(tool) = self.build.tool(&fault.package_id) else {
            return false;
        };
        tool.manifest
            .faults
            .iter()
            .any(|known| known.id == fault.fault_id)
    }
}

impl Start {
    fn new(build: &Arc<Build>, layers: &[&Layer]) -> Self {
        let actors = merged(layers, |layer| &layer.actors, |actor| &actor.id);
        let rules = merged(layers, |layer| layer.all_rules(), |rule| &rule.id);
        let used = layers
            .iter()
            .rev()
            .find_map(|layer| layer.used.clone())
            .unwrap_or_default();
        Self {
            actor_views: actors.iter().map(|actor| view_of(build, actor)).collect(),
            actors: actors.into_iter().cloned().collect(),
            rules: rules.into_iter().cloned().collect(),
            time_us: start_time(layers),
            rows: starting_rows(build, layers, &used),
            used,
            hosts: HostPool::of(build),
            counts: Mutex::default(),
        }
    }
}

fn view_of(build: &Build, actor: &Actor) -> ActorView {
    let grants: Vec<OperationRef> = build
        .operations()
        .map(|(tool, operation)| OperationRef::new(tool.id(), &operation.id))
        .filter(|operation| actor.may_call(operation))
        .sorted()
        .collect();
    ActorView::new(
        serde_json::json!({"id": actor.id, "attributes": actor.attributes, "grants": grants}),
    )
}

fn initial_events<'a>(layers: &[&'a Layer]) -> impl Iterator<Item = &'a InitialEvent> {
    let first = layers
        .iter()
        .rposition(|layer| layer.replaces_initial_events)
        .unwrap_or(0);
    layers[first..]
        .iter()
        .flat_map(|layer| &layer.initial_events)
}

/// A stored world holds only its changes to these, so what this gives for a build must never
/// change.
fn starting_rows(build: &Build, layers: &[&Layer], used: &Used) -> RowTable {
    let mut own_rows = Vec::new();
    for layer in layers {
        for fault in &layer.inactive_faults {
            own_rows.push((spaces::fault_key(fault), None));
        }
        for fault in &layer.faults {
            own_rows.push((spaces::fault_key(fault), Some("true".into())));
        }
    }
    for (space, counts) in [
        (spaces::RULE_USES, &used.overrides),
        (spaces::RULE_PASSES, &used.passed),
    ] {
        for (id, count) in counts {
            own_rows.push((
                spaces::RowKey::new(space, id.as_str()),
                Some(count.to_string().into()),
            ));
        }
    }
    for (order, initial) in initial_events(layers).enumerate() {
        let InitialEvent {
            event,
            payload,
            at_us,
            actor_id,
        } = initial.clone();
        // Serial 0 sorts before every event that behavior schedules.
        let row_id = format!("{at_us:016}-{:012}-{order:06}/{}", 0, event.package_id);
        let value = json::text(&Scheduled {
            event,
            payload,
            due_us: at_us,
            actor_id,
        });
        own_rows.push((
            spaces::RowKey::new(spaces::EVENTS, row_id),
            Some(value.into()),
        ));
    }

    let mut baseline = BaselineBuilder::default();
    for change in layers.iter().flat_map(|layer| &layer.state) {
        let space = spaces::of(&change.package_id, &change.namespace);
        baseline.set(
            space,
            &change.row_id,
            change.value.as_ref().map(|value| value.shared()),
        );
    }
    for (key, value) in &own_rows {
        baseline.set(key.space.to_string(), &key.row_id, value.clone());
    }
    RowTable::new(Arc::new(baseline.finish(build)))
}
