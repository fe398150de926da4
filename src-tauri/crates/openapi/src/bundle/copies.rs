//! Copies the parts of a description that matter, with references that lead into the bundle.

use serde_json::{Map, Value, json};

use super::{Bundler, Keys, Place};

const KEPT_AT_TOP: [&str; 10] = [
    "openapi",
    "swagger",
    "servers",
    "host",
    "basePath",
    "schemes",
    "consumes",
    "produces",
    "security",
    "securityDefinitions",
];
/// Their values map names to more of the description.
const NAMING_KEYS: [&str; 8] = [
    "properties",
    "patternProperties",
    "responses",
    "content",
    "headers",
    "variables",
    "securitySchemes",
    "securityDefinitions",
];
/// Their values are the API's own data, in which `$ref` means nothing.
const DATA_KEYS: [&str; 5] = ["example", "default", "enum", "const", "security"];
const DROPPED_KEYS: [&str; 8] = [
    "callbacks",
    "links",
    "externalDocs",
    "xml",
    "discriminator",
    "scopes",
    "definitions",
    "$defs",
];

impl Bundler<'_> {
    pub(super) fn copy_top(&mut self, root: &Value) -> Result<Value, String> {
        let mut top = json!({"info": {
            "title": root["info"]["title"],
            "version": root["info"]["version"],
        }});
        for key in KEPT_AT_TOP
            .into_iter()
            .filter(|key| root.get(key).is_some())
        {
            top[key] = root[key].clone();
        }
        if let Some(schemes) = root["components"].get("securitySchemes") {
            top["components"]["securitySchemes"] = schemes.clone();
        }
        self.copy(&top, self.entry, Keys::Keywords)
    }

    /// The pointer at which the copy of `target` will be.
    fn pointer_for(&mut self, target: Place, keys: Keys) -> String {
        if let Some(pointer) = self.copies.get(&target) {
            return pointer.clone();
        }
        let steps = Vec::from_iter(target.pointer.split('/').skip(1));
        let is_component = matches!(
            steps[..],
            ["components", _, _] | ["definitions" | "parameters" | "responses", _]
        );
        let is_plain = !target.pointer.contains(['~', '%', '#']);
        let pointer = if target.file == self.entry && is_component && is_plain {
            target.pointer.clone()
        } else {
            let file_name = target
                .file
                .rsplit('/')
                .next()
                .and_then(|name| name.split('.').next());
            let name = steps.last().copied().or(file_name).unwrap_or_default();
            let name = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
            format!("/components/bundled/{}", self.names.take(&name, "_"))
        };
        self.copies.insert(target.clone(), pointer.clone());
        self.waiting.push((target, keys));
        pointer
    }

    pub(super) fn copy_targets(&mut self, document: &mut Value) -> Result<(), String> {
        while let Some((target, keys)) = self.waiting.pop() {
            let copy = self.copy_place(&target, keys)?;
            let mut place = &mut *document;
            for step in self.copies[&target].split('/').skip(1) {
                if !place.is_object() {
                    *place = json!({});
                }
                place = &mut place[step];
            }
            *place = copy;
        }
        Ok(())
    }

    pub(super) fn copy_place(&mut self, place: &Place, keys: Keys) -> Result<Value, String> {
        let file = self.load(&place.file)?.unwrap_or_default();
        self.copy(
            file.pointer(&place.pointer).unwrap_or(&Value::Null),
            &place.file,
            keys,
        )
    }

    pub(super) fn copy(&mut self, value: &Value, file: &str, keys: Keys) -> Result<Value, String> {
        let fields = match value {
            Value::Object(fields) => fields,
            Value::Array(items) => {
                return items
                    .iter()
                    .map(|item| self.copy(item, file, Keys::Keywords))
                    .collect();
            }
            _ => return Ok(value.clone()),
        };
        let mut copy = Map::with_capacity(fields.len());
        for (key, field) in fields {
            let name = key.as_str();
            let copied = match field {
                Value::String(reference) if name == "$ref" => {
                    match self.target_of(reference, file)? {
                        Some(target) => format!("#{}", self.pointer_for(target, keys)).into(),
                        None => continue,
                    }
                }
                _ if keys == Keys::Names => self.copy(field, file, Keys::Keywords)?,
                _ if DATA_KEYS.contains(&name) => field.clone(),
                _ if name == "examples" => {
                    if let Some(example) = first_example(field) {
                        copy.entry("example").or_insert(example.clone());
                    }
                    continue;
                }
                _ if DROPPED_KEYS.contains(&name)
                    || name.starts_with("x-") && name != "x-nullable" =>
                {
                    continue;
                }
                _ if NAMING_KEYS.contains(&name) => self.copy(field, file, Keys::Names)?,
                _ => self.copy(field, file, Keys::Keywords)?,
            };
            copy.insert(key.clone(), copied);
        }
        Ok(copy.into())
    }
}

/// `examples` is a list in a schema, by name in OpenAPI 3, and by media type in Swagger 2.0.
fn first_example(examples: &Value) -> Option<&Value> {
    let Some(named) = examples.as_object() else {
        return examples.get(0);
    };
    named
        .get("application/json")
        .or_else(|| named.values().next()?.get("value"))
}
