//! Joins a description's files into one value, with only the chosen operations and what they reach.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    rc::Rc,
};

use firedrill_model::{json, shorten, suggest};
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

use crate::{description::mcp_tools, unique_names::UniqueNames};

pub(crate) const METHODS: [&str; 8] = [
    "get", "put", "post", "delete", "patch", "head", "options", "trace",
];
pub(crate) const MAX_HOPS: usize = 32;
const MAX_OPERATIONS: usize = 30_000;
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

/// The files in a description's folder.
pub trait Files {
    /// The path that `relative` means in the file `from`, unless it leaves the folder.
    fn join(&self, from: &str, relative: &str) -> Option<String>;
    fn read(&self, path: &str) -> Result<Value, FileError>;
}

pub enum FileError {
    Missing,
    /// A sentence that names the file.
    Unreadable(String),
}

pub struct Bundle {
    pub document: Value,
    /// How many operations have each tag, whether or not they were chosen.
    pub tags: BTreeMap<String, usize>,
    pub warnings: Vec<String>,
}

/// What an object's keys are.
#[derive(Clone, Copy, PartialEq)]
enum Keys {
    Keywords,
    Names,
}

/// A value in one of the files.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Place {
    file: String,
    pointer: String,
}

struct Bundler<'a> {
    files: &'a dyn Files,
    entry: &'a str,
    loaded: HashMap<String, Option<Rc<Value>>>,
    /// The pointer in the bundle at which each place's copy goes.
    copies: HashMap<Place, String>,
    waiting: Vec<(Place, Keys)>,
    names: UniqueNames,
    warnings: BTreeSet<String>,
}

/// `include` has tags and paths; with none, all is chosen. The error is a sentence.
pub fn bundle(files: &dyn Files, entry: &str, include: &[String]) -> Result<Bundle, String> {
    let root = match files.read(entry) {
        Ok(root) => root,
        Err(FileError::Missing) => return Err(format!("There is no file {entry}.")),
        Err(FileError::Unreadable(why)) => return Err(why),
    };
    if let Some(tools) = mcp_tools(&root) {
        return bundle_tools(tools, include);
    }
    check_version(&root, entry)?;

    let root = Rc::new(root);
    let mut bundler = Bundler {
        files,
        entry,
        loaded: HashMap::from([(entry.to_owned(), Some(root.clone()))]),
        copies: HashMap::new(),
        waiting: Vec::new(),
        names: UniqueNames::default(),
        warnings: BTreeSet::new(),
    };
    for name in root["components"]["bundled"]
        .as_object()
        .into_iter()
        .flat_map(Map::keys)
    {
        bundler.names.take(name, "");
    }
    let mut tags = BTreeMap::new();
    let mut document = bundler.copy_top(&root)?;
    document["paths"] = bundler.copy_paths(include, &mut tags)?.into();
    bundler.copy_targets(&mut document)?;
    Ok(Bundle {
        document,
        tags,
        warnings: Vec::from_iter(bundler.warnings),
    })
}

fn bundle_tools(tools: &[Value], include: &[String]) -> Result<Bundle, String> {
    let names = || tools.iter().filter_map(|tool| tool["name"].as_str());
    if let Some(unknown) = include
        .iter()
        .find(|wanted| !names().any(|name| name == *wanted))
    {
        let hint = suggest(unknown, names()).unwrap_or_default();
        return Err(format!("The server has no tool `{unknown}`. {hint}"));
    }
    let is_chosen =
        |tool: &&Value| include.is_empty() || include.iter().any(|name| tool["name"] == *name);
    Ok(Bundle {
        document: json!({"tools": Vec::from_iter(tools.iter().filter(is_chosen))}),
        tags: BTreeMap::new(),
        warnings: Vec::new(),
    })
}

fn check_version(root: &Value, entry: &str) -> Result<(), String> {
    let version = root
        .get("openapi")
        .or(root.get("swagger"))
        .map(json::plain_text);
    match version {
        Some(version) if version.starts_with(['2', '3']) => Ok(()),
        Some(version) => Err(format!(
            "{entry} is of version {}. Swagger 2.0 and OpenAPI 3 can be imported.",
            shorten(&version, 20)
        )),
        None if root["paths"].is_object() => Ok(()),
        None => Err(format!(
            "{entry} is neither an OpenAPI description, with `openapi` or `swagger` at its top, nor \
             a `tools/list` answer, with `tools`."
        )),
    }
}

/// A tag in any case, or a path with all below it. In a path, `*` stands for any one segment.
fn is_picked_by(wanted: &str, path: &str, tags: &[String]) -> bool {
    if !wanted.starts_with('/') {
        return tags
            .iter()
            .any(|tag| tag.to_lowercase() == wanted.to_lowercase());
    }
    let mut segments = path.split('/').filter(|segment| !segment.is_empty());
    let mut wanted = wanted
        .trim_end_matches('*')
        .split('/')
        .filter(|segment| !segment.is_empty());
    wanted.all(|wanted| {
        segments.next().is_some_and(|segment| {
            let is_parameter = wanted.starts_with('{') && segment.starts_with('{');
            wanted == "*"
                || is_parameter
                || segment == wanted
                || segment.split('.').next() == Some(wanted)
        })
    })
}

pub(crate) fn tags_of(operation: &Value) -> Vec<String> {
    let tags = json::one_or_many(&operation["tags"]).iter();
    tags.filter(|tag| !tag.is_null())
        .map(json::plain_text)
        .collect()
}

fn step(pointer: &str, key: &str) -> String {
    format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"))
}

impl Bundler<'_> {
    fn copy_top(&mut self, root: &Value) -> Result<Value, String> {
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

    fn copy_paths(
        &mut self,
        include: &[String],
        tag_counts: &mut BTreeMap<String, usize>,
    ) -> Result<Map<String, Value>, String> {
        let top = Place {
            file: self.entry.into(),
            pointer: "/paths".into(),
        };
        let mut copies = Map::new();
        let mut unused = BTreeSet::from_iter(include);
        let mut count = 0;
        let all_paths = self.keys_at(top)?;
        for (path, item_place) in all_paths.iter().filter(|(path, _)| !path.starts_with("x-")) {
            let mut item = Map::new();
            let entries = self.keys_at(item_place.clone())?;
            for (key, place) in &entries {
                let method = key.to_lowercase();
                if !METHODS.contains(&method.as_str()) {
                    continue;
                }
                let Some((file, place)) = self.follow(place.clone())? else {
                    continue;
                };
                let Some(operation) = file
                    .pointer(&place.pointer)
                    .filter(|found| found.is_object())
                else {
                    continue;
                };
                let tags = tags_of(operation);
                let pickers = Vec::from_iter(
                    include
                        .iter()
                        .filter(|wanted| is_picked_by(wanted, path, &tags)),
                );
                for tag in tags {
                    *tag_counts.entry(tag).or_default() += 1;
                }
                if include.is_empty() || !pickers.is_empty() {
                    unused.retain(|wanted| !pickers.contains(wanted));
                    item.insert(method, self.copy(operation, &place.file, Keys::Keywords)?);
                }
            }
            if item.is_empty() {
                continue;
            }
            count += item.len();
            if count > MAX_OPERATIONS {
                return Err("A Tool may have 30,000 operations. Pick some with --include.".into());
            }
            for (key, place) in entries
                .into_iter()
                .filter(|(key, _)| key == "parameters" || key == "servers")
            {
                item.insert(key, self.copy_place(&place, Keys::Keywords)?);
            }
            copies.insert(path.clone(), item.into());
        }

        if let Some(wanted) = unused.first() {
            let paths = all_paths.iter().map(|(path, _)| path);
            let hint = suggest(wanted, tag_counts.keys().chain(paths)).unwrap_or_default();
            return Err(format!(
                "No operation has the tag or path `{wanted}`. {hint}"
            ));
        }
        if copies.is_empty() {
            let causes = Vec::from_iter(self.warnings.iter().take(3).map(String::as_str)).join(" ");
            return Err(format!(
                "{} describes no operation under `paths`. {causes}",
                self.entry
            ));
        }
        Ok(copies)
    }

    /// Of the object that `place` is, or refers to.
    fn keys_at(&mut self, place: Place) -> Result<Vec<(String, Place)>, String> {
        let Some((file, place)) = self.follow(place)? else {
            return Ok(Vec::new());
        };
        let object = file.pointer(&place.pointer).and_then(Value::as_object);
        let entry = |key: &String| {
            let pointer = step(&place.pointer, key);
            (
                key.clone(),
                Place {
                    file: place.file.clone(),
                    pointer,
                },
            )
        };
        Ok(object.into_iter().flat_map(Map::keys).map(entry).collect())
    }

    fn follow(&mut self, mut place: Place) -> Result<Option<(Rc<Value>, Place)>, String> {
        for _ in 0..MAX_HOPS {
            let Some(file) = self.load(&place.file)? else {
                break;
            };
            let reference = file
                .pointer(&place.pointer)
                .and_then(|value| value["$ref"].as_str());
            let Some(reference) = reference else {
                return Ok(Some((file, place)));
            };
            match self.target_of(reference, &place.file)? {
                Some(target) => place = target,
                None => return Ok(None),
            }
        }
        self.warnings.insert(format!(
            "The references at `#{}` go round in a circle.",
            place.pointer
        ));
        Ok(None)
    }

    fn load(&mut self, path: &str) -> Result<Option<Rc<Value>>, String> {
        if !self.loaded.contains_key(path) {
            let file = match self.files.read(path) {
                Ok(value) => Some(Rc::new(value)),
                Err(FileError::Missing) => None,
                Err(FileError::Unreadable(why)) => return Err(why),
            };
            self.loaded.insert(path.into(), file);
        }
        Ok(self.loaded[path].clone())
    }

    /// `None`, with a warning, if it refers to nothing that can be read.
    fn target_of(&mut self, reference: &str, from: &str) -> Result<Option<Place>, String> {
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (relative, pointer) = reference
            .trim()
            .split_once('#')
            .unwrap_or((reference.trim(), ""));
        let shown = shorten(reference, 200);
        if relative.starts_with("http://") || relative.starts_with("https://") {
            self.warnings.insert(format!(
                "`$ref: {shown}` is not fetched, so it allows anything."
            ));
            return Ok(None);
        }
        let file = match relative {
            "" => Some(from.to_owned()),
            _ => self.files.join(from, &decoded(relative)),
        };
        let Some(file) = file else {
            return Err(format!(
                "In {from}, `$ref: {shown}` leaves the description's folder. Move that file into it."
            ));
        };

        let loaded = self.load(&file)?;
        // The slash after `#` is often forgotten, and so is the `#` before a name.
        let mut pointers = vec![decoded(pointer), format!("/{}", decoded(pointer))];
        let (file, loaded) = match loaded {
            None if pointer.is_empty() => {
                let sections = ["/definitions/", "/components/schemas/", "/"];
                pointers = sections
                    .map(|section| format!("{section}{relative}"))
                    .into();
                (from.to_owned(), self.load(from)?)
            }
            loaded => (file, loaded),
        };
        let exists = |pointer: &String| {
            loaded
                .as_ref()
                .is_some_and(|root| root.pointer(pointer).is_some())
        };
        let pointer = pointers.into_iter().find(exists);
        if pointer.is_none() {
            self.warnings.insert(format!(
                "In {from}, `$ref: {shown}` refers to nothing, so it allows anything."
            ));
        }
        Ok(pointer.map(|pointer| Place { file, pointer }))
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

    fn copy_targets(&mut self, document: &mut Value) -> Result<(), String> {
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

    fn copy_place(&mut self, place: &Place, keys: Keys) -> Result<Value, String> {
        let file = self.load(&place.file)?.unwrap_or_default();
        self.copy(
            file.pointer(&place.pointer).unwrap_or(&Value::Null),
            &place.file,
            keys,
        )
    }

    fn copy(&mut self, value: &Value, file: &str, keys: Keys) -> Result<Value, String> {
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
