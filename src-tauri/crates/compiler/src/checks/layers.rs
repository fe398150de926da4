use firedrill_model::source::{
    Actor, Layer, Override, OverrideOutcome, StateAction, StateChange, TargetKind, WorldSource,
    merged, start_time,
};

use super::{Scope, check_value, possible::Subject};
use crate::document::Place;

/// The actors that a file may name; `None` when a file that declares some cannot be read.
pub(crate) struct KnownActors<'a>(Option<Vec<&'a Actor>>);

impl<'a> KnownActors<'a> {
    pub fn of(layers: Option<&[&'a Layer]>) -> Self {
        Self(layers.map(|layers| merged(layers, |layer| &layer.actors, |actor| &actor.id)))
    }

    pub fn check(&self, place: &Place<'_>, id: &str) {
        self.0
            .iter()
            .for_each(|actors| _ = place.find("actor", id, actors, |actor| &actor.id));
    }
}

impl<'a> Scope<'a> {
    pub(super) fn world_layers(&self) -> Option<Vec<&'a Layer>> {
        self.world
            .filter(|world| !world.document.is_misshapen)
            .map(|world| vec![&world.value.layer])
    }

    pub(super) fn check_world(&self, place: &Place<'_>, world: &WorldSource) {
        place.unique("actors", "id", &world.layer.actors, |actor| &actor.id);
        self.check_layer(place, &world.layer, self.world_layers().and(Some(&[])));
        if let Some(sample) = &world.sample_agent {
            let place = place.at("sampleAgent");
            KnownActors::of(self.world_layers().as_deref())
                .check(&place.at("actorId"), &sample.actor_id);
            let target =
                self.targets
                    .find(&place.at("targetId"), "target", &sample.target_id, |file| {
                        &file.target.id
                    });
            if target.is_some_and(|file| !matches!(file.target.kind, TargetKind::Script { .. })) {
                place
                    .at("targetId")
                    .invalid("The sample agent must be a target of the kind `script`.");
            }
        }
    }

    pub fn check_layer(&self, place: &Place<'_>, layer: &Layer, beneath: Option<&[&Layer]>) {
        let layers = beneath.map(|beneath| [beneath, &[layer]].concat());
        let cast = KnownActors::of(layers.as_deref());
        for (place, actor) in place.each("actors", &layer.actors) {
            for (place, grant) in place.each("grants", &actor.grants) {
                match grant.operation_id.as_str() {
                    "*" => _ = self.tool(&place.at("packageId"), &grant.package_id),
                    _ => _ = self.operation(&place, grant),
                }
            }
        }
        self.check_state(place, &layer.state);
        for (place, fault) in place
            .each("faults", &layer.faults)
            .chain(place.each("inactiveFaults", &layer.inactive_faults))
        {
            if let Some(tool) = self.tool(&place.at("packageId"), &fault.package_id) {
                place.at("faultId").find(
                    "fault",
                    &fault.fault_id,
                    &tool.manifest.faults,
                    |fault| &fault.id,
                );
            }
        }
        let start = layers.as_deref().map_or(0, start_time);
        for (place, initial) in place.each("initialEvents", &layer.initial_events) {
            cast.check(&place.at("actorId"), &initial.actor_id);
            if let Some(event) = self.event(&place.at("event"), &initial.event) {
                check_value(
                    &place.at("payload"),
                    "The payload",
                    &event.payload_schema,
                    &initial.payload,
                );
            }
            if initial.at_us < start {
                place
                    .at("atUs")
                    .invalid(format!("The event is before the clock's start, {start}."));
            }
        }
        self.check_overrides(place, &layer.tool_overrides, &cast);
    }

    pub fn check_state(&self, place: &Place<'_>, state: &[StateChange]) {
        for (place, change) in place.each("state", state) {
            let namespace = self.namespace(&place, &change.package_id, &change.namespace);
            match (change.action, &change.value) {
                (StateAction::Upsert, Some(value)) => {
                    namespace.iter().for_each(|state| {
                        check_value(
                            &place.at("value"),
                            "The row",
                            &state.schema,
                            &value.to_value(),
                        )
                    });
                }
                (StateAction::Upsert, None) => {
                    _ = place.error("source.MISSING_FIELD", "An upsert needs a `value`.")
                }
                (StateAction::Delete, Some(_)) => {
                    _ = place
                        .at("value")
                        .error_at_key("source.UNKNOWN_FIELD", "A delete has no `value`.")
                }
                (StateAction::Delete, None) => {}
            }
        }
    }

    pub(super) fn check_overrides(
        &self,
        place: &Place<'_>,
        overrides: &[Override],
        cast: &KnownActors<'_>,
    ) {
        place.unique("toolOverrides", "id", overrides, |rule| &rule.id);
        for (place, rule) in place.each("toolOverrides", overrides) {
            rule.when
                .iter()
                .flat_map(|when| &when.actor_id)
                .for_each(|id| cast.check(&place.at("when").at("actorId"), id));
            let Some(operation) = self.operation(&place.at("operation"), &rule.operation) else {
                continue;
            };
            if let Some(arguments) = rule.when.as_ref().and_then(|when| when.arguments.clone()) {
                Subject::arguments_of(&rule.operation, operation)
                    .check_partial(&place.at("when").at("arguments"), &arguments.into());
            }
            let place = place.at("outcome");
            match &rule.outcome {
                OverrideOutcome::Return { value } => check_value(
                    &place.at("value"),
                    "The value",
                    &operation.output_schema,
                    value,
                ),
                OverrideOutcome::Error(error) => {
                    _ = place.at("code").find(
                        "declared error",
                        &error.code,
                        &operation.declared_errors,
                        |code| code,
                    )
                }
                OverrideOutcome::Original => {}
            }
        }
    }
}
