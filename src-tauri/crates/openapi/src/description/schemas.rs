//! Rewrites a description's schemas as JSON Schema draft 7 that always compiles.

use std::collections::{BTreeSet, HashMap};

use firedrill_model::{Pattern, Schema, json, shorten};
use serde_json::{Map, Value, json};

use super::{
    entries, is_true, items,
    keywords::{
        Keywords, add_annotations, add_bounds, add_options, add_type, is_file, mend_pattern,
        or_null,
    },
    resolve,
};
use crate::unique_names::UniqueNames;

pub(super) const MAX_DESCRIPTION_LENGTH: usize = 500;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Direction {
    Request,
    /// A request that can carry files.
    Upload,
    Answer,
}

impl Direction {
    /// What marks a property that never goes this way.
    fn unused_mark(self) -> &'static str {
        match self {
            Self::Answer => "writeOnly",
            Self::Request | Self::Upload => "readOnly",
        }
    }
}

pub(super) struct Schemas<'a> {
    pub document: &'a Value,
    /// The name of each schema's definition, by where the schema is in memory.
    known: HashMap<(*const Value, Direction), String>,
    waiting: Vec<(&'a Value, Direction, String)>,
    names: UniqueNames,
    /// By name, a schema that checks only that format.
    formats: HashMap<&'a str, Schema>,
    warnings: BTreeSet<String>,
}

impl<'a> Schemas<'a> {
    pub fn new(document: &'a Value) -> Self {
        Self {
            document,
            known: HashMap::new(),
            waiting: Vec::new(),
            names: UniqueNames::default(),
            formats: HashMap::new(),
            warnings: BTreeSet::new(),
        }
    }

    /// An upload, as an argument.
    pub fn file() -> Value {
        let text = json!({"type": "string"});
        json!({
            "type": "object",
            "properties": {"filename": text, "contentType": text, "size": {"type": "integer"}, "base64": text},
            "required": ["base64"],
        })
    }

    /// The definitions that were referred to, and warnings.
    pub fn finish(mut self) -> (Keywords, Vec<String>) {
        let mut definitions = Map::new();
        while let Some((schema, direction, name)) = self.waiting.pop() {
            definitions.insert(name, self.convert(schema, direction));
        }
        definitions.sort_keys();
        (definitions, Vec::from_iter(self.warnings))
    }

    /// An error's schema, which many operations have.
    pub fn convert_shared(&mut self, schema: &'a Value) -> Value {
        if schema.get("$ref").is_some() {
            return self.convert(schema, Direction::Answer);
        }
        json!({"$ref": self.reference_to(schema, "Error", Direction::Answer)})
    }

    fn reference_to(
        &mut self,
        schema: &'a Value,
        written_name: &str,
        direction: Direction,
    ) -> Value {
        let name = self.known.entry((schema, direction)).or_insert_with(|| {
            let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_-.".contains(letter);
            let mut wanted = written_name.replace(|letter| !is_plain(letter), "_");
            wanted += if direction == Direction::Answer {
                ""
            } else {
                "Input"
            };
            let name = self.names.take(&wanted, "_");
            self.waiting.push((schema, direction, name.clone()));
            name
        });
        format!("#/definitions/{name}").into()
    }

    /// It is always an object.
    pub fn convert(&mut self, written: &'a Value, direction: Direction) -> Value {
        if direction == Direction::Upload && is_file(written) {
            return Self::file();
        }
        let mut schema = Keywords::new();
        match written["$ref"].as_str() {
            Some(reference) => {
                if let Some(target) = self.document.pointer(reference.trim_start_matches('#')) {
                    let name = reference.rsplit('/').next().unwrap_or_default();
                    schema.insert("$ref".into(), self.reference_to(target, name, direction));
                }
            }
            None => add_type(&mut schema, written),
        }
        add_options(&mut schema, written);
        add_bounds(&mut schema, written, direction);
        self.add_text_rules(&mut schema, written, direction);
        self.add_contents(&mut schema, written, direction);
        self.add_combinations(&mut schema, written, direction);

        let says_null =
            |schema: &Value| is_true(&schema["nullable"]) || is_true(&schema["x-nullable"]);
        let in_a_part =
            direction != Direction::Answer && items(&written["allOf"]).iter().any(says_null);
        let mut schema = if says_null(written) || in_a_part {
            or_null(schema)
        } else {
            schema
        };
        add_annotations(&mut schema, written, direction);
        schema.into()
    }

    fn add_text_rules(&mut self, schema: &mut Keywords, written: &'a Value, direction: Direction) {
        if let Some(format) = written["format"].as_str() {
            // Where the two disagree, callers follow the example.
            let example = written
                .get("example")
                .filter(|example| example.is_string() && direction != Direction::Answer);
            let check = self
                .formats
                .entry(format)
                .or_insert_with(|| json!({"format": format}).into());
            if example.is_none_or(|example| check.issues(example).is_empty()) {
                schema.insert("format".into(), format.into());
            }
        }
        let Some(source) = written["pattern"].as_str() else {
            return;
        };
        let mended = mend_pattern(source);
        if Pattern::new(&mended).is_ok() {
            schema.insert("pattern".into(), mended.into());
        } else {
            let source = shorten(source, 80);
            self.warnings.insert(format!(
                "The pattern `{source}` cannot be read, so it is not checked."
            ));
        }
    }

    fn add_contents(&mut self, schema: &mut Keywords, written: &'a Value, direction: Direction) {
        let unused_mark = direction.unused_mark();
        let mut required = Vec::from_iter(items(&written["required"]).iter().map(json::plain_text));
        let mut properties = Keywords::new();
        for (name, property) in entries(resolve(self.document, &written["properties"])) {
            if self.is_marked(property, unused_mark) {
                required.retain(|required| required != name);
                properties.insert(name.clone(), json!({unused_mark: true}));
                continue;
            }
            // It belongs in the object's list, and is often written here.
            required.extend((property["required"] == true).then(|| name.clone()));
            let mut converted = self.convert(property, direction);
            // Despite their format, these often hold only a path.
            if direction == Direction::Answer
                && name.ends_with("_uri")
                && converted["format"] == "uri"
            {
                converted["format"] = "uri-reference".into();
            }
            properties.insert(name.clone(), converted);
        }
        required.retain(|name| !self.is_marked_in_parts(written, name, unused_mark));
        if !properties.is_empty() {
            schema.insert("properties".into(), properties.into());
        }
        if !required.is_empty() {
            let mut seen = BTreeSet::new();
            required.retain(|name| seen.insert(name.clone()));
            schema.insert("required".into(), required.into());
        }

        let by_pattern = written.get("patternProperties").is_some();
        match &written["additionalProperties"] {
            _ if by_pattern => drop(schema.insert("additionalProperties".into(), true.into())),
            others @ Value::Object(_) => {
                schema.insert(
                    "additionalProperties".into(),
                    self.convert(others, direction),
                );
            }
            // An answer has no field that its schema does not name anyway.
            Value::Bool(is_open) if *is_open || direction != Direction::Answer => {
                schema.insert("additionalProperties".into(), (*is_open).into());
            }
            _ => {}
        }
        if written["items"].is_object() && written.get("prefixItems").is_none() {
            schema.insert("items".into(), self.convert(&written["items"], direction));
        }
    }

    fn is_marked(&self, property: &Value, mark: &str) -> bool {
        let mut places = items(&property["allOf"]).iter().chain([property]);
        places.any(|place| is_true(&place[mark]) || is_true(&resolve(self.document, place)[mark]))
    }

    /// A schema often requires a property that one of its `allOf` declares.
    fn is_marked_in_parts(&self, written: &Value, name: &str, mark: &str) -> bool {
        let mut parts = items(&written["allOf"])
            .iter()
            .map(|part| resolve(self.document, part));
        parts.any(|part| self.is_marked(&part["properties"][name], mark))
    }

    fn add_combinations(
        &mut self,
        schema: &mut Keywords,
        written: &'a Value,
        direction: Direction,
    ) {
        let unused_mark = direction.unused_mark();
        let mut all = Vec::new();
        for part in items(&written["allOf"]) {
            let mut part = self.convert(part, direction);
            if let Some(Value::Array(required)) = part.get_mut("required") {
                required.retain(|name| {
                    !self.is_marked_in_parts(written, &json::plain_text(name), unused_mark)
                });
            }
            all.push(part);
        }
        // The branches of a real `oneOf` overlap too often to hold anyone to exactly one.
        for keyword in ["oneOf", "anyOf"] {
            let branches = Vec::from_iter(
                items(&written[keyword])
                    .iter()
                    .map(|branch| self.convert(branch, direction)),
            );
            if branches.is_empty() {
                continue;
            }
            if schema.contains_key("anyOf") {
                all.push(json!({"anyOf": branches}));
            } else {
                schema.insert("anyOf".into(), branches.into());
            }
        }
        if !all.is_empty() {
            schema.insert("allOf".into(), all.into());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everyday_mistakes_still_check_what_was_meant() {
        for (written, accepted, refused) in [
            (
                json!({"type": "String", "enum": [1, 2], "nullable": true}),
                json!([null, "1"]),
                json!(1),
            ),
            (
                json!({"type": "integer", "enum": ["new", "old"]}),
                json!(["new"]),
                json!(0),
            ),
            (
                json!({"type": "int", "minimum": 0, "exclusiveMinimum": true}),
                json!([1]),
                json!(0),
            ),
            (
                json!({"properties": {"a": {"required": true}}}),
                json!([{"a": 1}]),
                json!({}),
            ),
            (
                json!({"pattern": "/^a\\_\\-b$/"}),
                json!(["a_-b"]),
                json!("ab"),
            ),
            (
                json!({"type": "number", "multipleOf": 0.01, "pattern": "(["}),
                json!([19.99]),
                json!(""),
            ),
            (
                json!({"allOf": [{"properties": {"id": {"readOnly": true}}}, {"required": ["id", "a"]}]}),
                json!([{"a": 1}]),
                json!({"id": 1}),
            ),
        ] {
            let schema = Schema::from(Schemas::new(&written).convert(&written, Direction::Request));
            for value in items(&accepted) {
                assert_eq!(schema.issues(value), [], "{written}");
            }
            assert_ne!(schema.issues(&refused), [], "{written}");
        }
    }
}
