use std::sync::Arc;

use firedrill_model::{
    Build, Code, Error, EventRef, FaultRef, OperationRef, Result, Seed, find, json,
    source::{Actor, Drill, InitialEvent, Layer, Override, Used, merged, start_time},
};
use serde::{Deserialize, Serialize};

use crate::{
    clock::Scheduled,
    store::{Vitals, Writes, spaces},
};

/// Where a world came from. It is stored with the world.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Origin {
    pub instance_id: String,
    pub build_hash: String,
    pub scenario: Option<String>,
    pub seed: Seed,
    /// Laid over the scenario, as a drill's are.
    pub layers: Vec<Layer>,
    /// The world's own actors and rows are left out.
    pub stands_alone: bool,
}

impl Origin {
    pub fn new(build: &Build, scenario: Option<String>, seed: Option<Seed>) -> Self {
        Self {
            instance_id: Self::new_instance_id(),
            build_hash: build.hash.clone(),
            scenario,
            seed: seed.unwrap_or(build.world.seed),
            layers: Vec::new(),
            stands_alone: false,
        }
    }

    pub fn new_instance_id() -> String {
        format!("world_{}", firedrill_model::random_hex(16))
    }

    pub fn of_drill(build: &Build, drill: &Drill, seed: Option<Seed>) -> Self {
        Self {
            layers: drill.layers(),
            stands_alone: drill.stands_alone(),
            ..Self::new(build, drill.scenario_id.clone(), seed.or(drill.seed))
        }
    }
}

/// A build with its layers resolved.
pub struct Setup {
    pub build: Arc<Build>,
    pub origin: Origin,
    pub actors: Vec<Actor>,
    pub start_us: u64,
    /// Each actor as behavior sees it.
    actor_json: Vec<String>,
    pub(crate) overrides: Vec<Override>,
    used: Used,
}

fn layers<'a>(build: &'a Build, origin: &'a Origin) -> Result<Vec<&'a Layer>> {
    let scenario = origin
        .scenario
        .as_deref()
        .map(|id| build.scenario(id))
        .transpose()?;
    Ok((!origin.stands_alone)
        .then_some(&build.world.layer)
        .into_iter()
        .chain(scenario.map(|scenario| &scenario.layer))
        .chain(&origin.layers)
        .collect())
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

impl Setup {
    pub fn new(build: Arc<Build>, origin: Origin) -> Result<Arc<Self>> {
        let layers = layers(&build, &origin)?;
        let actors: Vec<Actor> = merged(&layers, |layer| &layer.actors, |actor| &actor.id)
            .into_iter()
            .cloned()
            .collect();
        let overrides = merged(&layers, |layer| &layer.tool_overrides, |rule| &rule.id)
            .into_iter()
            .cloned()
            .collect();
        let as_json = |actor: &Actor| {
            let operations = build
                .operations()
                .map(|(tool, operation)| OperationRef::new(tool.id(), &operation.id));
            let mut grants: Vec<_> = operations
                .filter(|operation| actor.may_call(operation))
                .collect();
            grants.sort();
            json::canonical_text(
                serde_json::json!({"id": actor.id, "attributes": actor.attributes, "grants": grants}),
            )
        };
        let (actor_json, start_us) = (actors.iter().map(as_json).collect(), start_time(&layers));
        let used = layers
            .iter()
            .rev()
            .find_map(|layer| layer.used.clone())
            .unwrap_or_default();
        Ok(Arc::new(Self {
            build,
            origin,
            actors,
            start_us,
            actor_json,
            overrides,
            used,
        }))
    }

    /// The actor named, or else the only one.
    pub fn choose_actor(&self, id: Option<&str>) -> Result<&Actor> {
        match (id, &self.actors[..]) {
            (Some(id), actors) => find("actor", id, actors, |actor| &actor.id),
            (None, [only]) => Ok(only),
            (None, []) => Err(Error::new(
                Code::ActorRequired,
                "The world has no actor. Add one to `actors` in its file.",
            )),
            (None, actors) => {
                let names: Vec<&str> = actors.iter().map(|actor| actor.id.as_str()).collect();
                Err(Error::new(
                    Code::ActorRequired,
                    format!(
                        "The world has several actors. Choose one with --actor or `actorId`: {}.",
                        names.join(", ")
                    ),
                ))
            }
        }
    }

    /// How often the world starts with `event` scheduled.
    pub fn initial_events(&self, event: &EventRef) -> usize {
        let layers = layers(&self.build, &self.origin).unwrap_or_default();
        initial_events(&layers)
            .filter(|initial| initial.event == *event)
            .count()
    }

    pub(crate) fn actor(&self, id: &str) -> Option<(&Actor, &str)> {
        self.actors
            .iter()
            .zip(&self.actor_json)
            .find(|(actor, _)| actor.id == id)
            .map(|(actor, json)| (actor, json.as_str()))
    }

    pub(crate) fn vitals(&self) -> Vitals {
        let random = firedrill_behavior::stream_after(self.origin.seed.0, self.used.draws);
        Vitals {
            now_us: self.start_us,
            random,
            calls: self.used.calls,
            serial: self.used.events,
        }
    }

    pub(crate) fn calls_since_start(&self, vitals: Vitals) -> u64 {
        vitals.calls.saturating_sub(self.used.calls)
    }

    /// Gives `visit` each starting row, or its deletion, in order.
    pub(crate) fn each_starting_row(
        &self,
        mut visit: impl FnMut(&str, &str, Option<&str>) -> Result<()>,
    ) -> Result<()> {
        let layers = layers(&self.build, &self.origin)?;
        for change in layers.iter().flat_map(|layer| &layer.state) {
            visit(
                &spaces::of(&change.package_id, &change.namespace),
                &change.row_id,
                change.value.as_ref().map(|value| value.as_str()),
            )?;
        }
        for layer in &layers {
            for fault in &layer.inactive_faults {
                visit(spaces::FAULTS, &spaces::fault_key(fault), None)?;
            }
            for fault in &layer.faults {
                visit(spaces::FAULTS, &spaces::fault_key(fault), Some("true"))?;
            }
        }
        for (id, times) in &self.used.overrides {
            visit(spaces::OVERRIDES, id, Some(&times.to_string()))?;
        }
        for (row_id, event) in self.initial_event_rows()? {
            visit(spaces::EVENTS, &row_id, Some(&event))?;
        }
        Ok(())
    }

    /// The id and the value of each initial event's row.
    pub(crate) fn initial_event_rows(&self) -> Result<Vec<(String, String)>> {
        let row = |(order, initial): (usize, &InitialEvent)| {
            let InitialEvent {
                event,
                payload,
                at_us,
                actor_id,
            } = initial.clone();
            // Serial 0 sorts before every event that behavior schedules.
            let row_id = format!("{at_us:016}-{:012}-{order:06}/{}", 0, event.package_id);
            (
                row_id,
                json::text(&Scheduled {
                    event,
                    payload,
                    due_us: at_us,
                    actor_id,
                }),
            )
        };
        Ok(initial_events(&layers(&self.build, &self.origin)?)
            .enumerate()
            .map(row)
            .collect())
    }

    pub(crate) fn starting_rows(&self) -> Result<Writes> {
        let mut rows = Writes::new();
        self.each_starting_row(|space, id, value| {
            Ok(_ = rows.insert((space.into(), id.into()), value.map(String::from)))
        })?;
        Ok(rows)
    }

    pub(crate) fn declares(&self, fault: &FaultRef) -> bool {
        self.build.tool(&fault.package_id).is_some_and(|tool| {
            tool.manifest
                .faults
                .iter()
                .any(|known| known.id == fault.fault_id)
        })
    }
}
