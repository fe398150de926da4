//! Joins a description's files into one value, with only the chosen operations and what they reach.

mod copies;
mod paths;
mod references;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    rc::Rc,
};

use firedrill_model::{json, shorten, suggest};
pub(crate) use paths::tags_of;
use serde_json::{Map, Value, json};

use crate::{description::mcp_tools, unique_names::UniqueNames};

pub(crate) const METHODS: [&str; 8] = [
    "get", "put", "post", "delete", "patch", "head", "options", "trace",
];
pub(crate) const MAX_HOPS: usize = 32;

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
