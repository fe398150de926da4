//! Drills, their timelines, and suites.

use firedrill_model::{
    source::{Drill, Layer, Suite, Timeline, WorldSource},
    suggest,
};

use super::{actors::KnownActors, scope::Scope};
use crate::{code::DiagnosticCode, document::Node};

const MAX_INTERACTIONS: u64 = 10_000;

impl<'a> Scope<'a> {
    pub(super) fn check_drill(&self, node: &Node<'_>, drill: &Drill) {
        self.resolve_target(&node.at("targetId"), &drill.target_id);

        let mut layers: Option<Vec<&Layer>> = self.layers_under(node, drill);
        if let Some(inline) = &drill.inline_scenario {
            let inline_node = node.at("inlineScenario");
            self.check_use_of_inline_scenario(&inline_node, drill);
            self.check_layer(&inline_node, inline, layers.as_deref());
            if let Some(layers) = &mut layers {
                layers.push(inline);
            }
        }

        let actors = KnownActors::of(layers.as_deref());
        self.check_rules(node, &drill.tool_overrides, &drill.rules, &actors);
        self.check_state(node, &drill.state);
        if let Some(injections) = &drill.injections {
            self.check_injections(&node.at("injections"), injections);
        }
        let assertions = Vec::from_iter(drill.all_assertions());
        for (id_node, id) in node.each(
            "mayGiveUp",
            drill.may_give_up.as_deref().unwrap_or_default(),
        ) {
            id_node.resolve("assertion", id, &assertions, |assertion| &assertion.id);
        }
        self.check_task_or_timeline(node, drill, &actors);

        let too_long = |timeline: &Timeline| count_interactions(timeline) > MAX_INTERACTIONS;
        let plan = if drill.timeline.as_ref().is_some_and(too_long) {
            Vec::new()
        } else {
            drill.plan().interactions
        };
        self.check_assertions(node, "assertions", &drill.assertions, &plan, &actors);
        if let Some(timeline) = &drill.timeline {
            let node = node.at("timeline");
            self.check_assertions(&node, "invariants", &timeline.invariants, &plan, &actors);
        }
    }

    /// The world and the scenario that the drill starts from, if they are known.
    fn layers_under(&self, node: &Node<'_>, drill: &Drill) -> Option<Vec<&'a Layer>> {
        let mut scenario = None;
        if let Some(id) = &drill.scenario_id {
            let scenarios = self.scenarios;
            let id_node = node.at("scenarioId");
            scenario = Some(scenarios.resolve(&id_node, "scenario", id, |known| &known.id)?);
        }

        let mut layers = if drill.stands_alone() {
            Vec::new()
        } else {
            self.world_layers()?
        };
        if let Some(scenario) = scenario {
            layers.push(&scenario.layer);
        }
        Some(layers)
    }

    fn check_use_of_inline_scenario(&self, node: &Node<'_>, drill: &Drill) {
        if drill.scenario_id.is_some() {
            node.invalid("A drill has `scenarioId` or `inlineScenario`, not both.");
        }
        if drill.stands_alone() && self.world.is_some_and(|world| has_content(&world.value)) {
            let message = "With both `virtualTimeUs` and `actors`, an inline scenario replaces \
                           the world: the world's rows, faults and events are not in this drill.";
            let help = "To keep them, leave out one of the two, or move this to a scenario file.";
            node.error(DiagnosticCode::WorldReplaced, message)
                .help(help)
                .only_warn();
        }
    }

    fn check_task_or_timeline(&self, node: &Node<'_>, drill: &Drill, actors: &KnownActors<'_>) {
        let Some(timeline) = &drill.timeline else {
            if let Some(actor_id) = &drill.actor_id
                && drill.task.is_some()
            {
                actors.check(&node.at("actorId"), actor_id);
            } else {
                let message = "A drill needs `actorId` and `task`, or a `timeline`.";
                node.error(DiagnosticCode::MissingField, message);
            }
            if let Some(conversation) = &drill.conversation {
                self.check_conversation(&node.at("conversation"), conversation);
            }
            return;
        };

        let timeline_node = node.at("timeline");
        if drill.actor_id.is_some() || drill.task.is_some() || drill.settle.is_some() {
            timeline_node
                .invalid("A drill with a `timeline` has no `actorId`, `task` or `settle`.");
            return;
        }
        check_timeline(&timeline_node, timeline, actors);
        if drill.conversation.is_some() {
            node.at("conversation")
                .invalid("In a timeline, a `conversation` belongs to one of the interactions.");
        }
        for (node, interaction) in timeline_node.each("interactions", &timeline.interactions) {
            if let Some(conversation) = &interaction.conversation {
                self.check_conversation(&node.at("conversation"), conversation);
            }
        }
    }

    pub(super) fn check_suite(&self, node: &Node<'_>, suite: &Suite) {
        for (id_node, id) in node.each("drills", &suite.drills) {
            self.drills
                .resolve(&id_node, "drill", id, |drill| &drill.id);
        }
        if !self.drills.is_complete {
            return;
        }

        let files = &self.drills.files;
        let known_tags: Vec<&String> = files.iter().flat_map(|file| &file.value.tags).collect();
        for (tag_node, tag) in node.each("tags", &suite.tags) {
            if !known_tags.contains(&tag) {
                let message = format!("No drill has the tag `{tag}`.");
                tag_node
                    .error(DiagnosticCode::UnknownReference, message)
                    .maybe_help(suggest(tag, &known_tags))
                    .only_warn();
            }
        }
    }
}

fn has_content(world: &WorldSource) -> bool {
    !world.starters.is_empty()
        || !world.layer.state.is_empty()
        || !world.layer.data.is_empty()
        || !world.layer.faults.is_empty()
        || !world.layer.initial_events.is_empty()
}

fn check_timeline(node: &Node<'_>, timeline: &Timeline, actors: &KnownActors<'_>) {
    let interactions = &timeline.interactions;
    let workloads = &timeline.workloads;
    node.check_unique("interactions", "id", interactions, |item| &item.id);
    node.check_unique("workloads", "id", workloads, |item| &item.id);

    for (interaction_node, interaction) in node.each("interactions", interactions) {
        actors.check(&interaction_node.at("actorId"), &interaction.actor_id);
        let time_node = interaction_node.at("afterStartUs");
        check_within_horizon(&time_node, interaction.after_start_us, timeline);
    }

    for (workload_node, workload) in node.each("workloads", workloads) {
        for (id_node, id) in workload_node.each("actorIds", &workload.actor_ids) {
            actors.check(&id_node, id);
        }
        let last_us = workload.time_of(workload.occurrences);
        check_within_horizon(&workload_node.at("occurrences"), last_us, timeline);
    }

    let count = count_interactions(timeline);
    if !(1..=MAX_INTERACTIONS).contains(&count) {
        node.invalid(format!(
            "A timeline has 1 to {MAX_INTERACTIONS} interactions; this one has {count}."
        ));
    }
}

fn count_interactions(timeline: &Timeline) -> u64 {
    let mut count = timeline.interactions.len() as u64;
    for workload in &timeline.workloads {
        let actor_count = workload.actor_ids.len() as u64;
        count = count.saturating_add(workload.occurrences.saturating_mul(actor_count));
    }
    count
}

fn check_within_horizon(node: &Node<'_>, time_us: u64, timeline: &Timeline) {
    if time_us > timeline.horizon_us {
        node.invalid("This is later than the timeline's horizon.")
            .help(format!("Raise `horizonUs` to at least {time_us}."));
    }
}
