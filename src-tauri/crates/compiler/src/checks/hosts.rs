//! The names of hosts.

use firedrill_model::{HostRule, is_loopback_host, source::Manifest};

use crate::document::Node;

/// `node` points at the manifest.
pub(super) fn check_stand_ins(node: &Node<'_>, manifest: &Manifest) {
    for (host_node, host) in node.each("hosts", manifest.hosts.as_deref().unwrap_or_default()) {
        let Some(rule) = read_rule(&host_node, host) else {
            continue;
        };
        if rule.port.is_some() {
            host_node
                .invalid("A Tool stands in for every port of a host.")
                .help(format!("Write {}.", rule.name));
        } else if rule.is_address() || is_loopback_host(&rule.name) {
            host_node
                .invalid("A Tool stands in for a name, and not for an address or this machine.")
                .help("To reach it there, give the agent a recipe's URL.");
        } else if !host.eq_ignore_ascii_case(&rule.name) {
            host_node.invalid(format!("Write this name as {}.", rule.name));
        }
    }
}

pub(super) fn read_rule(node: &Node<'_>, text: &str) -> Option<HostRule> {
    match text.parse() {
        Ok(rule) => Some(rule),
        Err(message) => {
            node.invalid(message);
            None
        }
    }
}
