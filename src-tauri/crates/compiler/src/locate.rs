//! Where each value of a YAML or JSON text is. Built only when a file has a problem.

use std::collections::HashMap;

use firedrill_model::Position;
use serde_saphyr::granit_parser::{Event, Parser};

#[derive(Clone, Copy)]
pub(crate) struct Spot {
    /// The key, or for a list's item, its start.
    pub key: [Position; 2],
    /// A scalar itself; for a list or mapping, the same as `key`.
    pub value: [Position; 2],
    pub is_alias: bool,
}

enum Open {
    List {
        next: usize,
    },
    Mapping {
        key: Option<(String, [Position; 2])>,
    },
}

pub(crate) fn escape(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

/// By JSON pointer.
pub(crate) fn spots(text: &str) -> HashMap<String, Spot> {
    let mut spots = HashMap::new();
    let mut open: Vec<(String, Open)> = Vec::new();
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        let range = [span.start, span.end].map(|marker| Position {
            line: marker.line(),
            column: marker.col() + 1,
        });
        let is_alias = matches!(event, Event::Alias { .. });
        let (scalar, opens) = match event {
            Event::Scalar { value, .. } => (value, None),
            Event::Alias { .. } => ("".into(), None),
            Event::SequenceStart { .. } => ("".into(), Some(Open::List { next: 0 })),
            Event::MappingStart { .. } => ("".into(), Some(Open::Mapping { key: None })),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                open.pop();
                continue;
            }
            _ => continue,
        };
        let (pointer, key) = match open.last_mut() {
            None => (String::new(), range),
            Some((parent, Open::List { next })) => (
                format!("{parent}/{}", std::mem::replace(next, *next + 1)),
                range,
            ),
            Some((parent, Open::Mapping { key })) => match key.take() {
                Some((name, range)) => (format!("{parent}/{name}"), range),
                None => {
                    *key = Some((escape(&scalar), range));
                    open.extend(opens.map(|opened| ("?".into(), opened)));
                    continue;
                }
            },
        };
        spots.insert(
            pointer.clone(),
            Spot {
                key,
                value: if opens.is_some() { key } else { range },
                is_alias,
            },
        );
        open.extend(opens.map(|opened| (pointer, opened)));
    }
    spots
}
