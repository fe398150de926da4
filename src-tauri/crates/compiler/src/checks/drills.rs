use firedrill_model::{
    OperationRef,
    source::{Drill, Protocol, Suite, Target, TargetKind, Timeline, WorldSource},
};

use super::{Scope, check_variables, layers::KnownActors};
use crate::{document::Place, folder};

const MAX_INTERACTIONS: u64 = 10_000;

impl Scope<'_> {
    pub(super) fn check_target(&self, place: &Place<'_>, target: &Target) {
        let offered: Vec<String> = target
            .bindings
            .iter()
            .flat_map(|protocol| protocol.variables())
            .collect();
        check_variables(
            &place.at("bindingEnvironment"),
            &target.binding_environment,
            &offered,
        );
        let is_outside = matches!(
            target.kind,
            TargetKind::Command { .. } | TargetKind::Http { .. }
        );
        if is_outside && target.bindings.contains(&Protocol::Direct) {
            place
                .at("bindings")
                .invalid("Only `module` and `external` targets can use the `direct` binding.");
        }
        let stay_inside = |field: &str, path: &str| {
            if folder::join("", path).is_none() {
                place
                    .at(field)
                    .invalid(format!("`{path}` leaves the project."));
            }
        };
        match &target.kind {
            TargetKind::Command {
                working_directory, ..
            } => working_directory
                .iter()
                .for_each(|path| stay_inside("workingDirectory", path)),
            TargetKind::Module { module, .. } => stay_inside("module", module),
            TargetKind::Http { url, .. } => {
                _ = firedrill_model::loopback_url(url).map_err(|why| place.at("url").invalid(why))
            }
            TargetKind::Script { steps } => {
                for (place, step) in place.each("steps", steps) {
                    self.operation(
                        &place,
                        &OperationRef::new(&step.package_id, &step.operation_id),
                    );
                }
            }
            TargetKind::External => {}
        }
    }

    pub(super) fn check_drill(&self, place: &Place<'_>, drill: &Drill) {
        self.targets
            .find(&place.at("targetId"), "target", &drill.target_id, |file| {
                &file.target.id
            });
        let mut layers = if drill.stands_alone() {
            Some(Vec::new())
        } else {
            self.world_layers()
        };
        if let Some(id) = &drill.scenario_id {
            let scenario =
                self.scenarios
                    .find(&place.at("scenarioId"), "scenario", id, |scenario| {
                        &scenario.id
                    });
            layers = layers
                .zip(scenario)
                .map(|(layers, scenario)| [&layers[..], &[&scenario.layer]].concat());
        }
        if let Some(inline) = &drill.inline_scenario {
            if drill.scenario_id.is_some() {
                place
                    .at("inlineScenario")
                    .invalid("A drill has `scenarioId` or `inlineScenario`, not both.");
            }
            if drill.stands_alone() && self.world.is_some_and(|world| has_content(&world.value)) {
                let message = "With both `virtualTimeUs` and `actors`, an inline scenario replaces the world: \
                               the world's rows, faults and events are not in this drill.";
                let help =
                    "To keep them, leave out one of the two, or move this to a scenario file.";
                place
                    .at("inlineScenario")
                    .error("drill.WORLD_REPLACED", message)
                    .help(help)
                    .only_warn();
            }
            self.check_layer(&place.at("inlineScenario"), inline, layers.as_deref());
            layers.iter_mut().for_each(|layers| layers.push(inline));
        }
        let cast = KnownActors::of(layers.as_deref());
        self.check_overrides(place, &drill.tool_overrides, &cast);
        self.check_assertions(place, "assertions", &drill.assertions, &cast);
        match (&drill.timeline, &drill.actor_id, &drill.task) {
            (None, Some(actor_id), Some(_)) => cast.check(&place.at("actorId"), actor_id),
            (Some(timeline), None, None) if drill.settle.is_none() => {
                let place = place.at("timeline");
                check_timeline(&place, timeline, &cast);
                self.check_assertions(&place, "invariants", &timeline.invariants, &cast);
            }
            (Some(_), ..) => {
                _ = place
                    .at("timeline")
                    .invalid("A drill with a `timeline` has no `actorId`, `task` or `settle`.")
            }
            (None, ..) => {
                _ = place.error(
                    "source.MISSING_FIELD",
                    "A drill needs `actorId` and `task`, or a `timeline`.",
                )
            }
        }
    }

    pub(super) fn check_suite(&self, place: &Place<'_>, suite: &Suite) {
        place
            .each("drills", &suite.drills)
            .for_each(|(place, id)| _ = self.drills.find(&place, "drill", id, |drill| &drill.id));
        let tags: Vec<&String> = self
            .drills
            .files
            .iter()
            .flat_map(|file| &file.value.tags)
            .collect();
        for (place, tag) in place
            .each("tags", &suite.tags)
            .filter(|(_, tag)| self.drills.is_complete && !tags.contains(tag))
        {
            let fix = firedrill_model::suggest(tag, &tags);
            place
                .error(
                    "source.UNKNOWN_REFERENCE",
                    format!("No drill has the tag `{tag}`."),
                )
                .maybe_help(fix)
                .only_warn();
        }
    }
}

fn has_content(
    WorldSource {
        starters, layer, ..
    }: &WorldSource,
) -> bool {
    !starters.is_empty()
        || !layer.state.is_empty()
        || !layer.faults.is_empty()
        || !layer.initial_events.is_empty()
}

fn check_timeline(place: &Place<'_>, timeline: &Timeline, cast: &KnownActors<'_>) {
    place.unique(
        "interactions",
        "id",
        &timeline.interactions,
        |interaction| &interaction.id,
    );
    place.unique("workloads", "id", &timeline.workloads, |workload| {
        &workload.id
    });
    let check_time = |place: Place<'_>, time: u64| {
        if time > timeline.horizon_us {
            place
                .invalid("This is later than the timeline's horizon.")
                .help(format!("Raise `horizonUs` to at least {time}."));
        }
    };
    for (place, interaction) in place.each("interactions", &timeline.interactions) {
        cast.check(&place.at("actorId"), &interaction.actor_id);
        check_time(place.at("afterStartUs"), interaction.after_start_us);
    }
    let mut count = timeline.interactions.len() as u64;
    for (place, workload) in place.each("workloads", &timeline.workloads) {
        place
            .each("actorIds", &workload.actor_ids)
            .for_each(|(place, id)| cast.check(&place, id));
        check_time(
            place.at("occurrences"),
            workload.time_of(workload.occurrences),
        );
        count = count.saturating_add(
            workload
                .occurrences
                .saturating_mul(workload.actor_ids.len() as u64),
        );
    }
    if !(1..=MAX_INTERACTIONS).contains(&count) {
        place.invalid(format!(
            "A timeline has 1 to {MAX_INTERACTIONS} interactions; this one has {count}."
        ));
    }
}
