//! `write.count`: the calls that carry a text somewhere.

use firedrill_model::{
    Build, OperationRef, shorten,
    source::{Comparison, TextPlace},
};
use firedrill_world::{Entry, EntryKind};

use super::{compare, finding::Finding};
use crate::{carried_text::carries, refusals::operation_of};

pub(crate) struct WriteFilter<'a> {
    pub text: &'a str,
    pub place: TextPlace,
    pub operation: Option<&'a OperationRef>,
}

impl WriteFilter<'_> {
    pub fn matches(&self, entry: &Entry, build: &Build) -> bool {
        let (EntryKind::Operation, Some(detail)) = (entry.kind, &entry.detail) else {
            return false;
        };
        let called = operation_of(entry);
        let only_reads = build
            .operation(&called)
            .is_some_and(|(tool, operation)| tool.manifest.only_reads(operation));
        if only_reads || self.operation.is_some_and(|wanted| *wanted != called) {
            return false;
        }
        // A call that forwards something has only its id as an argument.
        let made_rows = detail.changes.iter().flatten().filter(|change| {
            let namespace = build.namespace(&change.package_id, &change.namespace);
            let is_log = namespace.is_some_and(|namespace| namespace.log == Some(true));
            change.before.is_none()
                && change.by_subscriber.is_none()
                && change.internal.is_none()
                && !is_log
        });
        let mut values = detail
            .arguments
            .iter()
            .chain(made_rows.flat_map(|change| &change.after));
        values.any(|value| carries(value, self.text, self.place))
    }
}

pub(super) fn count(
    entries: &[Entry],
    build: &Build,
    filter: &WriteFilter<'_>,
    comparison: &Comparison,
) -> Finding {
    let matching = entries.iter().filter(|entry| filter.matches(entry, build));
    let evidence = Vec::from_iter(matching.map(|entry| entry.seq));

    let text = shorten(filter.text, 120);
    let mut which = match filter.place {
        TextPlace::Part => format!("holding `{text}`"),
        TextPlace::Value => format!("with the argument `{text}`"),
        TextPlace::Recipient => format!("addressed to {text}"),
    };
    if let Some(operation) = filter.operation {
        which = format!("by {operation} {which}");
    }
    compare::count(evidence.len(), "write", &which, comparison, evidence)
}
