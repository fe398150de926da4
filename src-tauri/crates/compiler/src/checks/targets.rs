//! How a drill starts its agent.

use firedrill_model::{
    OperationRef, loopback_url,
    source::{CommandInput, Program, Protocol, ScriptStep, Target, TargetKind},
};

use super::{hosts, scope::Scope, variables};
use crate::{document::Node, paths};

impl Scope<'_> {
    pub(super) fn check_target(&self, node: &Node<'_>, target: &Target) {
        check_bindings(node, target);
        check_confinement(node, target);
        match &target.kind {
            TargetKind::Command {
                program,
                input,
                stay_alive,
                ..
            } => {
                check_program(node, program);
                if *stay_alive && *input != CommandInput::Json {
                    node.at("input")
                        .invalid("A command that stays alive gets each turn as a line of JSON.");
                }
            }
            TargetKind::Module { module, .. } => check_inside_project(&node.at("module"), module),
            TargetKind::Http { url, .. } => {
                if let Err(message) = loopback_url(url) {
                    node.at("url").invalid(message);
                }
            }
            TargetKind::Script { steps, turns } => {
                self.check_steps(node, steps);
                for (turn_node, turn) in node.each("turns", turns) {
                    self.check_steps(&turn_node, &turn.steps);
                }
                if !steps.is_empty() && !turns.is_empty() {
                    node.at("turns")
                        .invalid("A script has `steps` or `turns`, not both.");
                }
            }
            TargetKind::External => {}
        }
    }

    fn check_steps(&self, node: &Node<'_>, steps: &[ScriptStep]) {
        for (step_node, step) in node.each("steps", steps) {
            let operation = OperationRef::new(&step.package_id, &step.operation_id);
            self.resolve_operation(&step_node, &operation);
        }
    }
}

fn check_bindings(node: &Node<'_>, target: &Target) {
    let offered: Vec<String> = target
        .bindings
        .iter()
        .flat_map(|protocol| protocol.variables())
        .collect();
    let environment_node = node.at("bindingEnvironment");
    variables::check(&environment_node, &target.binding_environment, &offered);

    let is_other_process = matches!(
        target.kind,
        TargetKind::Command { .. } | TargetKind::Http { .. }
    );
    if is_other_process && target.bindings.contains(&Protocol::Direct) {
        node.at("bindings")
            .invalid("Only `module` and `external` targets can use the `direct` binding.");
    }
}

fn check_confinement(node: &Node<'_>, target: &Target) {
    let allowed = target.allow_hosts.as_deref().unwrap_or_default();
    for (host_node, host) in node.each("allowHosts", allowed) {
        hosts::read_rule(&host_node, host);
    }
    if target.isolate == Some(true) && !target.kind.is_child_process() {
        node.at("isolate")
            .invalid("Only a `command` or `module` target can be isolated.");
    }
}

pub(super) fn check_program(node: &Node<'_>, program: &Program) {
    if let Some(path) = &program.working_directory {
        check_inside_project(&node.at("workingDirectory"), path);
    }
}

fn check_inside_project(node: &Node<'_>, path: &str) {
    if paths::normalize(path).is_none() {
        node.invalid(format!("`{path}` leaves the project."));
    }
}
