//! The environment variables that a target or a recipe maps to ours.

use firedrill_model::{Environment, is_variable_name};

use crate::{code::DiagnosticCode, document::Node};

/// Each of `variables` must have a usable name, and be mapped to one of `allowed`.
pub(super) fn check(node: &Node<'_>, variables: &Environment, allowed: &[String]) {
    for (name, source) in variables {
        let variable_node = node.at(name);
        if !is_variable_name(name) {
            let message = format!("`{name}` is not a variable name.");
            variable_node
                .error_at_key(DiagnosticCode::InvalidValue, message)
                .help("Use letters, digits and _.");
        } else if name.to_uppercase().starts_with("FIREDRILL_") {
            let message = "Names that start with FIREDRILL_ are reserved.";
            variable_node.error_at_key(DiagnosticCode::InvalidValue, message);
        }

        if !allowed.contains(source) {
            let message = format!("`{source}` is not a variable of the declared protocol.");
            let reported = variable_node.invalid(message);
            if !allowed.is_empty() {
                reported.help(format!("Choose from {}.", allowed.join(", ")));
            }
        }
    }
}
