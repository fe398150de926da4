//! The rules of a world, a scenario or a drill.

use firedrill_model::source::{Rule, RuleOutcome};
use serde_json::Value;

use super::{actors::KnownActors, layers::check_value, possible::Subject, scope::Scope};
use crate::document::Node;

impl Scope<'_> {
    pub(super) fn check_rules(
        &self,
        node: &Node<'_>,
        overrides: &[Rule],
        rules: &[Rule],
        actors: &KnownActors<'_>,
    ) {
        for (field, list) in [("toolOverrides", overrides), ("rules", rules)] {
            node.check_unique(field, "id", list, |rule| &rule.id);
            for (rule_node, rule) in node.each(field, list) {
                self.check_rule(&rule_node, rule, actors);
            }
        }
        for (rule_node, rule) in node.each("rules", rules) {
            if overrides.iter().any(|other| other.id == rule.id) {
                let message = format!("`toolOverrides` has the id `{}` too.", rule.id);
                rule_node.at("id").invalid(message);
            }
        }
    }

    pub fn check_rule(&self, node: &Node<'_>, rule: &Rule, actors: &KnownActors<'_>) {
        let when_node = node.at("when");
        if let Some(when) = &rule.when
            && let Some(actor_id) = &when.actor_id
        {
            actors.check(&when_node.at("actorId"), actor_id);
        }
        let operation_node = node.at("operation");
        if rule.operation.operation_id == "*" {
            self.resolve_tool(&operation_node.at("packageId"), &rule.operation.package_id);
            if rule.outcome.is_override() {
                let kind = rule.outcome.kind();
                let message = format!("A rule of the kind `{kind}` is for one operation.");
                operation_node.at("operationId").invalid(message);
            }
            return;
        }
        let Some(operation) = self.resolve_operation(&operation_node, &rule.operation) else {
            return;
        };
        if let Some(when) = &rule.when
            && let Some(arguments) = &when.arguments
        {
            let wanted = Value::Object(arguments.clone());
            let subject = Subject::arguments_of(&rule.operation, operation);
            subject.check_partial(&when_node.at("arguments"), &wanted);
        }

        let outcome_node = node.at("outcome");
        match &rule.outcome {
            RuleOutcome::Return { value } => {
                let schema = &operation.output_schema;
                check_value(&outcome_node.at("value"), "The value", schema, value);
            }
            RuleOutcome::Error(error) => {
                let code_node = outcome_node.at("code");
                let declared = &operation.declared_errors;
                code_node.resolve("declared error", &error.code, declared, String::as_str);
            }
            _ => {}
        }
    }
}
