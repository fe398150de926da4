//! Finds the operations that a mapping names.

use std::collections::HashMap;

use firedrill_model::{
    api::Verb, field_names::letters, source::ResourceMapping, suggest, wire_name,
};

use super::Problems;
use crate::{
    description::{Description, Operation, Path},
    infer::Member,
};

pub(crate) struct Lookup<'a> {
    description: &'a Description,
    by_name: HashMap<String, &'a Operation>,
}

/// A label still finds its operation when the description renames a parameter.
fn without_names(label: &str) -> Option<String> {
    let (method, path) = label.split_once(' ')?;
    Some(format!(
        "{} {}",
        method.to_uppercase(),
        Path::read(path.trim()).key()
    ))
}

impl Description {
    /// By its `METHOD /path`, its name or its id.
    pub fn operation(&self, name: &str) -> Result<&Operation, String> {
        let lookup = Lookup::new(self);
        lookup.find(name).ok_or_else(|| {
            format!(
                "The description has no operation `{name}`. {}",
                lookup.hint(name).unwrap_or_default()
            )
        })
    }
}

impl<'a> Lookup<'a> {
    pub fn new(description: &'a Description) -> Self {
        let operations = &description.operations;
        let mut by_name = HashMap::new();
        // Where two have one name, the later kind of name wins.
        let routed = operations
            .iter()
            .filter(|operation| operation.unroutable.is_none());
        by_name.extend(
            routed.filter_map(|operation| Some((without_names(&operation.label())?, operation))),
        );
        by_name.extend(
            operations
                .iter()
                .map(|operation| (operation.id.clone(), operation)),
        );
        by_name.extend(
            operations
                .iter()
                .map(|operation| (operation.name.clone(), operation)),
        );
        by_name.extend(
            operations
                .iter()
                .map(|operation| (operation.label(), operation)),
        );
        Self {
            description,
            by_name,
        }
    }

    pub fn find(&self, name: &str) -> Option<&'a Operation> {
        let found = self
            .by_name
            .get(name)
            .or_else(|| self.by_name.get(&without_names(name)?));
        found.copied()
    }

    fn hint(&self, name: &str) -> Option<String> {
        let operations = &self.description.operations;
        // Generators make long names of the ones that people use.
        let wanted = letters(name);
        if let Some(longer) = operations
            .iter()
            .find(|operation| letters(&operation.name).starts_with(&wanted))
        {
            return Some(format!("Did you mean `{}`?", longer.name));
        }
        suggest(
            name,
            operations
                .iter()
                .flat_map(|operation| [operation.label(), operation.name.clone()]),
        )
    }

    /// One that is gone is only a warning, so that edits outlive a change to the description.
    pub(super) fn require(
        &self,
        name: &str,
        path: &[&str],
        problems: &mut Problems,
    ) -> Option<&'a Operation> {
        let found = self.find(name);
        if found.is_none() {
            let message =
                format!("The description has no operation `{name}`, so this does nothing.");
            problems.warning(path, message, self.hint(name));
        }
        found
    }

    /// `owners` has the resource that each operation was first given to, by its id.
    pub(super) fn members(
        &self,
        resource: &'a str,
        declared: &ResourceMapping,
        owners: &mut HashMap<&'a str, &'a str>,
        problems: &mut Problems,
    ) -> Vec<Member<'a>> {
        let actions = declared.actions.keys().map(|name| (Verb::Action, name));
        let mut members = Vec::new();
        for (verb, name) in declared.operations().chain(actions) {
            let key = wire_name(verb);
            let path: &[&str] = match verb {
                Verb::Action => &["resources", resource, "actions", name],
                _ => &["resources", resource, &key],
            };
            let Some(operation) = self.require(name, path, problems) else {
                continue;
            };
            match owners.insert(&operation.id, resource) {
                None => members.push(Member { verb, operation }),
                Some(owner) => problems.error(
                    path,
                    format!("`{name}` is mapped already, under `{owner}`."),
                    None,
                ),
            }
        }
        members
    }
}
