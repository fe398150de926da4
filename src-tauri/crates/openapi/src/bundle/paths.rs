//! Picks the operations that go into a bundle.

use std::collections::{BTreeMap, BTreeSet};

use firedrill_model::{json, suggest};
use serde_json::{Map, Value};

use super::{Bundler, Keys, METHODS, Place};

const MAX_OPERATIONS: usize = 30_000;

impl Bundler<'_> {
    pub(super) fn copy_paths(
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
