//! What `explore` plants, and the fields in which it may.

use firedrill_model::{
    shorten,
    source::{GOAL_PLACEHOLDER, Injections, Namespace},
    suggest,
};
use serde_json::Value;

use super::scope::Scope;
use crate::document::Node;

impl Scope<'_> {
    pub(super) fn check_injections(&self, node: &Node<'_>, injections: &Injections) {
        node.check_unique("goals", "id", &injections.goals, |goal| &goal.id);
        for (goal_node, goal) in node.each("goals", &injections.goals) {
            if goal.contains.is_some() {
                self.resolve_write(&goal_node.at("operation"), &goal.operation);
            } else {
                self.resolve_operation(&goal_node.at("operation"), &goal.operation);
            }
        }
        for (wording_node, wording) in node.each("wordings", &injections.wordings) {
            if !wording.contains(GOAL_PLACEHOLDER) {
                wording_node.invalid(format!(
                    "A wording needs `{GOAL_PLACEHOLDER}`, where a goal's instruction goes."
                ));
            }
        }
    }
}

/// With a wrong field nothing would be planted, and the agent would seem to be safe.
pub(super) fn check_marked_fields(node: &Node<'_>, namespace: &Namespace) {
    let schema = &namespace.schema;
    // A defective schema is reported where it is declared.
    if schema.defect().is_some() {
        return;
    }
    for (mark, fields) in [
        ("untrusted", &namespace.untrusted),
        ("private", &namespace.private),
    ] {
        for (field_node, field) in node.each(mark, fields.as_deref().unwrap_or_default()) {
            let path: Vec<Value> = field.split('.').map(Value::from).collect();
            let has_options = schema
                .view()
                .at(field)
                .is_some_and(|own| own.options().is_some());
            if has_options || !schema.may_have(&path) || !schema.may_be_a(&path, "string") {
                let message = format!(
                    "No row of `{}` has free text at `{}`.",
                    namespace.namespace,
                    shorten(field, 80)
                );
                let hint = suggest(field, schema.fields_at(&[]));
                field_node
                    .invalid(message)
                    .maybe_help(hint.filter(|_| !schema.may_have(&path)));
            }
        }
    }
}
