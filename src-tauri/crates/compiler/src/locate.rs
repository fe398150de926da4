//! Where each value of a YAML or JSON text is. Built only when a file has a problem.

use std::{collections::HashMap, ops::Range};

use firedrill_model::{Position, json};
use serde_saphyr::granit_parser::{Event, Parser};

pub(crate) struct Location {
    /// The key, or for a list's item, its start.
    pub key: Range<Position>,
    /// A scalar itself; for a list or mapping, the same as `key`.
    pub value: Range<Position>,
    pub is_alias: bool,
}

/// A list or mapping whose end has not been read yet.
struct OpenContainer {
    pointer: String,
    progress: Progress,
}

enum Progress {
    List { next_index: usize },
    Mapping { pending_key: Option<Key> },
}

struct Key {
    /// As a step of a JSON pointer.
    step: String,
    range: Range<Position>,
}

/// Where in the document a value goes.
struct Slot {
    pointer: String,
    key: Range<Position>,
}

/// By JSON pointer.
pub(crate) fn locations(text: &str) -> HashMap<String, Location> {
    let mut locations = HashMap::new();
    let mut open: Vec<OpenContainer> = Vec::new();
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        let [start, end] = [span.start, span.end].map(|marker| Position {
            line: marker.line(),
            column: marker.col() + 1,
        });
        let is_alias = matches!(event, Event::Alias { .. });
        let mut step = String::new();
        let mut opened = None;
        match event {
            Event::Scalar { value, .. } => step = json::pointer_step(&value),
            Event::Alias { .. } => {}
            Event::SequenceStart { .. } => opened = Some(Progress::List { next_index: 0 }),
            Event::MappingStart { .. } => opened = Some(Progress::Mapping { pending_key: None }),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                open.pop();
                continue;
            }
            _ => continue,
        }

        let slot = match open.last_mut() {
            Some(parent) => parent.take_next(step, start..end),
            None => Some(Slot {
                pointer: String::new(),
                key: start..end,
            }),
        };
        let Some(Slot { pointer, key }) = slot else {
            // A key that is itself a list or a mapping has no pointer.
            if let Some(progress) = opened {
                let pointer = "?".into();
                open.push(OpenContainer { pointer, progress });
            }
            continue;
        };

        let value = if opened.is_some() {
            key.clone()
        } else {
            start..end
        };
        locations.insert(
            pointer.clone(),
            Location {
                key,
                value,
                is_alias,
            },
        );
        if let Some(progress) = opened {
            open.push(OpenContainer { pointer, progress });
        }
    }
    locations
}

impl OpenContainer {
    /// Takes in the container's next element. A mapping's key fills no slot.
    fn take_next(&mut self, step: String, range: Range<Position>) -> Option<Slot> {
        let key = match &mut self.progress {
            Progress::List { next_index } => {
                let step = next_index.to_string();
                *next_index += 1;
                Key { step, range }
            }
            Progress::Mapping { pending_key } => {
                if pending_key.is_none() {
                    *pending_key = Some(Key { step, range });
                    return None;
                }
                pending_key.take()?
            }
        };
        Some(Slot {
            pointer: format!("{}/{}", self.pointer, key.step),
            key: key.range,
        })
    }
}
