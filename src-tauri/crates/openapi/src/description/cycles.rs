//! Cuts the references that would keep a validator at one value without end.
//!
//! `Pet` is one of `Cat` and `Dog`, and `Cat` is all of `Pet` and more. A reference inside a
//! property or a list is harmless, since the value ends.

use std::collections::HashMap;

use serde_json::{Map, Value};

/// Of the schemas that one value is checked against.
const MAX_EXPANSION: usize = 10_000;
const MAX_CHAIN: usize = 100;

struct Cutter<'a> {
    definitions: &'a mut Map<String, Value>,
    /// By definition, how many schemas it expands to. `None` while that is being counted.
    sizes: HashMap<String, Option<usize>>,
}

pub(super) fn cut(definitions: &mut Map<String, Value>) {
    // Starting at a choice, it is the way back from its branches that is cut. They then lack only
    // what the choice itself declares.
    let mut names = Vec::from_iter(definitions.keys().cloned());
    names.sort_by_key(|name| definitions[name].get("anyOf").is_none());
    let mut cutter = Cutter {
        definitions,
        sizes: HashMap::new(),
    };
    for name in names {
        cutter.size_of(&name, 0);
    }
}

impl Cutter<'_> {
    fn size_of(&mut self, name: &str, depth: usize) -> Option<usize> {
        if let Some(size) = self.sizes.get(name) {
            return *size;
        }
        let mut schema = self
            .definitions
            .get_mut(name)
            .filter(|_| depth < MAX_CHAIN)?
            .take();
        self.sizes.insert(name.into(), None);
        let mut size = 0;
        self.visit(&mut schema, &mut size, depth);
        self.definitions[name] = schema;
        self.sizes.insert(name.into(), Some(size));
        Some(size)
    }

    fn visit(&mut self, schema: &mut Value, size: &mut usize, depth: usize) {
        let Some(keywords) = schema.as_object_mut() else {
            return;
        };
        *size += 1;
        if let Some(reference) = keywords.get("$ref").and_then(Value::as_str) {
            match self.size_of(reference.trim_start_matches("#/definitions/"), depth + 1) {
                Some(more) if *size + more <= MAX_EXPANSION => *size += more,
                _ => drop(keywords.shift_remove("$ref")),
            }
        }
        for keyword in ["allOf", "anyOf"] {
            let branches = keywords.get_mut(keyword).and_then(Value::as_array_mut);
            for branch in branches.into_iter().flatten() {
                self.visit(branch, size, depth);
            }
        }
    }
}
