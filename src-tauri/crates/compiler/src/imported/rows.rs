//! Completes the starting rows of imported Tools.

use std::collections::HashMap;

use firedrill_model::{Tool, source::StateChange};
use firedrill_resources::RowCompleter;

/// `start_us` is when their world starts.
pub(crate) fn complete(state: &mut [StateChange], tools: &[Tool], start_us: u64) {
    for tool in tools.iter().filter(|tool| tool.api.is_some()) {
        let mut completers = HashMap::new();
        let changes = state
            .iter_mut()
            .filter(|change| change.package_id == tool.id());
        for (number, change) in (1..).zip(changes) {
            let namespace = change.namespace.as_str();
            let completer = completers
                .entry(namespace)
                .or_insert_with(|| RowCompleter::new(tool, namespace, start_us));
            if let (Some(completer), Some(text)) = (completer, &mut change.value)
                && let Some(row) = completer.completed(&change.row_id, text.to_value(), number)
            {
                *text = row.into();
            }
        }
    }
}
