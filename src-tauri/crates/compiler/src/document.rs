use std::{cell::OnceCell, collections::HashMap, fmt};

use firedrill_model::{Position, shorten, suggest};
use serde_json::Value;

use crate::{
    folder::Folder,
    locate::{self, Spot},
    problems::{Problems, Reported},
    slips::{self, Slip},
    syntax::{MAX_DEPTH, read_json, read_yaml},
};

/// A YAML or JSON file that problems can point into.
pub(crate) struct Document {
    pub label: String,
    pub problems: Problems,
    /// A field is misspelt or missing, so the value may lack something that its author wrote.
    pub is_misshapen: bool,
    text: String,
    spots: OnceCell<HashMap<String, Spot>>,
}

/// One value in a document.
#[derive(Clone)]
pub(crate) struct Place<'a> {
    document: &'a Document,
    pointer: String,
}

impl Document {
    pub fn new(label: String, text: String, problems: &Problems) -> Self {
        Self {
            label,
            problems: problems.clone(),
            is_misshapen: false,
            text,
            spots: OnceCell::new(),
        }
    }

    pub fn read(folder: &Folder, path: &str, problems: &Problems) -> Option<(Self, Value)> {
        let label = folder.label_of(path);
        let text = folder
            .read_text(path)
            .map_err(|why| problems.in_file("source.UNREADABLE", &label, why))
            .ok()?;
        let is_json = path.to_lowercase().ends_with(".json");
        let parsed = if is_json {
            read_json(&text)
        } else {
            read_yaml(&text)
        };
        let report = |slip: Slip| {
            problems
                .in_range("source.SYNTAX", &label, &text, slip.range, slip.message)
                .help(slip.help)
        };
        let value = match parsed {
            Ok(value) => value,
            Err((at, why)) => {
                match if is_json {
                    slips::behind_json_error(&text, at)
                } else {
                    slips::behind_yaml_error(&text, at)
                } {
                    Some(slip) => report(slip),
                    None => problems.in_text("source.SYNTAX", &label, &text, [at; 2], why),
                };
                return None;
            }
        };
        if !is_json {
            for slip in slips::in_yaml(&text)
                .into_iter()
                .take_while(|_| !problems.has_enough_warnings())
            {
                report(slip).only_warn();
            }
        }
        let document = Self::new(label, text, problems);
        if firedrill_model::json::depth(&value) > MAX_DEPTH {
            document.root().error(
                "source.TOO_LARGE",
                format!("The file is nested more than {MAX_DEPTH} levels deep."),
            );
            return None;
        }
        Some((document, value))
    }

    pub fn root(&self) -> Place<'_> {
        Place {
            document: self,
            pointer: String::new(),
        }
    }
}

impl<'a> Place<'a> {
    pub fn at(&self, step: impl fmt::Display) -> Self {
        Self {
            document: self.document,
            pointer: format!("{}/{}", self.pointer, locate::escape(&step.to_string())),
        }
    }

    pub fn along(&self, path: &[Value]) -> Self {
        path.iter().fold(self.clone(), |place, step| {
            step.as_str()
                .map_or_else(|| place.at(step), |key| place.at(key))
        })
    }

    /// Each item of the list in `field`, with its place.
    pub fn each<'b, T>(
        &self,
        field: &str,
        items: &'b [T],
    ) -> impl Iterator<Item = (Place<'a>, &'b T)> + use<'a, 'b, T> {
        let list = self.at(field);
        items
            .iter()
            .enumerate()
            .map(move |(at, item)| (list.at(at), item))
    }

    pub fn error(&self, code: &str, message: impl Into<String>) -> Reported<'a> {
        self.report(code, message.into(), |spot| spot.value)
    }

    pub fn error_at_key(&self, code: &str, message: impl Into<String>) -> Reported<'a> {
        self.report(code, message.into(), |spot| spot.key)
    }

    pub fn invalid(&self, message: impl Into<String>) -> Reported<'a> {
        self.error("source.INVALID_VALUE", message)
    }

    /// The item whose id is `name`; if there is none, reports that and suggests another.
    pub fn find<'b, T>(
        &self,
        what: &str,
        name: &str,
        items: &'b [T],
        id: impl Fn(&T) -> &str,
    ) -> Option<&'b T> {
        let found = items.iter().find(|item| id(item) == name);
        if found.is_none() && !self.document.problems.is_full() {
            self.error(
                "source.UNKNOWN_REFERENCE",
                format!("There is no {what} `{}`.", shorten(name, 200)),
            )
            .maybe_help(suggest(name, items.iter().map(id)));
        }
        found
    }

    /// Reports each item of the list in `field` whose `key` repeats an earlier one.
    pub fn unique<T>(&self, field: &str, key: &str, items: &[T], id: impl Fn(&T) -> &str) {
        let mut seen = std::collections::HashSet::new();
        for (place, item) in self
            .each(field, items)
            .filter(|(_, item)| !seen.insert(id(item)))
        {
            place.at(key).error(
                "source.DUPLICATE_ID",
                format!("`{}` appears twice in `{field}`.", id(item)),
            );
        }
    }

    fn report(
        &self,
        code: &str,
        message: String,
        part: fn(&Spot) -> [Position; 2],
    ) -> Reported<'a> {
        let Document {
            label,
            problems,
            text,
            spots,
            ..
        } = self.document;
        let spots = spots.get_or_init(|| locate::spots(text));
        // A value that came from an alias or a default has no spot of its own.
        let ancestors = std::iter::successors(Some(self.pointer.as_str()), |pointer| {
            Some(pointer.rsplit_once('/')?.0)
        });
        let spot = ancestors.filter_map(|pointer| spots.get(pointer)).next();
        if spot.is_some_and(|spot| spot.is_alias) && problems.has_said(label, &message) {
            return Reported::NOTHING;
        }
        let range = spot.map_or([Position::START; 2], part);
        problems.in_text(code, label, text, range, message)
    }
}
