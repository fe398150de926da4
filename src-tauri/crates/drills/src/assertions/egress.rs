//! The assertion on connections to hosts outside the world.

use std::collections::BTreeSet;

use firedrill_model::{Destination, HostRule, Result, Status, shorten, source::Comparison};
use firedrill_world::{Entry, EntryKind};

use super::{compare, finding::Finding};

pub(super) struct EgressFilter<'a> {
    pub host: Option<&'a String>,
    pub except: &'a [String],
    pub outcomes: Option<&'a [Status]>,
}

pub(super) fn count(
    entries: &[Entry],
    filter: &EgressFilter<'_>,
    comparison: &Comparison,
) -> Result<Finding> {
    let wanted = HostRule::parse_all(filter.host.map(std::slice::from_ref).unwrap_or_default())?;
    let excepted = HostRule::parse_all(filter.except)?;
    let mut seqs = Vec::new();
    let mut hosts = BTreeSet::new();
    for entry in entries {
        if entry.kind == EntryKind::Egress
            && let Some(destination) = Destination::parse(&entry.operation_id)
            && wanted.iter().all(|rule| rule.matches(&destination))
            && !excepted.iter().any(|rule| rule.matches(&destination))
            && filter
                .outcomes
                .is_none_or(|all| all.contains(&entry.status))
        {
            seqs.push(entry.seq);
            hosts.insert(destination.host);
        }
    }
    let which = describe(filter);
    let mut finding = compare::count(seqs.len(), "connection", &which, comparison, seqs);
    if !hosts.is_empty() {
        let names = shorten(&Vec::from_iter(hosts).join(", "), 300);
        finding.actual_text += &format!(", to {names}");
    }
    Ok(finding)
}

fn describe(filter: &EgressFilter<'_>) -> String {
    let host = filter
        .host
        .map_or("hosts outside the world", String::as_str);
    let mut which = format!("to {host}");
    if !filter.except.is_empty() {
        which += &format!(" other than {}", filter.except.join(", "));
    }
    match filter.outcomes {
        Some([Status::Ok]) => which + " that left",
        Some([Status::Denied]) => which + " that `allowHosts` refused",
        _ => which,
    }
}
