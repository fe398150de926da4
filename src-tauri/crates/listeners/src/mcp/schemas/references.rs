//! Rewrites a schema's `$ref`s: moves them under a wrapper, or puts their targets in their place.

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

/// Their values are data, not schemas.
const DATA_KEYWORDS: [&str; 4] = ["const", "enum", "default", "examples"];
/// Their values map names to schemas.
const NAMED_KEYWORDS: [&str; 5] = [
    "properties",
    "patternProperties",
    "definitions",
    "$defs",
    "dependencies",
];
const DROPPED_WHEN_INLINED: [&str; 4] = ["definitions", "$defs", "$id", "$schema"];
/// References can multiply a schema; past this many, the rest accept anything.
const MAX_INLINED: usize = 2000;
const MAX_REFERENCE_DEPTH: usize = 12;

fn subschemas(keywords: &mut Map<String, Value>) -> Vec<&mut Value> {
    let mut found = Vec::new();
    for (keyword, value) in keywords {
        if DATA_KEYWORDS.contains(&keyword.as_str()) {
            continue;
        }
        let is_named = NAMED_KEYWORDS.contains(&keyword.as_str());
        if value.is_object() && !is_named {
            found.push(value);
            continue;
        }
        match value {
            Value::Object(named) => found.extend(named.values_mut()),
            Value::Array(schemas) => found.extend(schemas.iter_mut()),
            _ => {}
        }
    }
    found
}

/// For a schema that becomes the `result` property of another.
pub(super) fn move_under_result(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else {
        return;
    };
    keywords.retain(|keyword, _| keyword != "$id" && keyword != "$schema");
    if let Some(Value::String(target)) = keywords.get_mut("$ref")
        && target.starts_with('#')
    {
        target.insert_str(1, "/properties/result");
    }
    for subschema in subschemas(keywords) {
        move_under_result(subschema);
    }
}

/// A copy of `root` that has no references.
pub(super) fn inline(root: &Value) -> Value {
    let mut inliner = Inliner {
        root,
        open_references: Vec::new(),
        inlined: 0,
    };
    let mut schema = root.clone();
    inliner.inline_into(&mut schema);
    schema
}

struct Inliner<'a> {
    root: &'a Value,
    /// Those whose targets the walk is inside.
    open_references: Vec<String>,
    inlined: usize,
}

impl Inliner<'_> {
    fn inline_into(&mut self, schema: &mut Value) {
        let Some(keywords) = schema.as_object_mut() else {
            return;
        };
        keywords.retain(|keyword, _| !DROPPED_WHEN_INLINED.contains(&keyword.as_str()));
        let reference = keywords.shift_remove("$ref");
        for subschema in subschemas(keywords) {
            self.inline_into(subschema);
        }

        let Some(Value::String(reference)) = reference else {
            return;
        };
        let Some(Value::Object(target)) = self.expand(&reference) else {
            return;
        };
        for (keyword, value) in target {
            keywords.entry(keyword).or_insert(value);
        }
    }

    /// The target, with no references in it. In a cycle or past a limit, it is only its type.
    fn expand(&mut self, reference: &str) -> Option<Value> {
        let pointer = percent_decode_str(reference.trim_start_matches('#')).decode_utf8_lossy();
        let target = self.root.pointer(&pointer)?;
        let is_cut_short = self.open_references.iter().any(|open| open == reference)
            || self.open_references.len() >= MAX_REFERENCE_DEPTH
            || self.inlined == MAX_INLINED;
        if is_cut_short {
            let kind = target.get("type")?;
            return Some(json!({"type": kind}));
        }

        let mut expanded = target.clone();
        self.inlined += 1;
        self.open_references.push(reference.to_owned());
        self.inline_into(&mut expanded);
        self.open_references.pop();
        Some(expanded)
    }
}
