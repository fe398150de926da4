//! The variables that interception changes, as a program would have had them.

use std::path::{Path, PathBuf};

use firedrill_model::{Environment, Logged, own_environment};

use super::{names::*, preloads::Preloads};
use crate::models::BASE_PATH;

#[derive(Clone, PartialEq)]
pub struct OwnVariables {
    /// The program's.
    pub(super) given: Environment,
    /// With the way onto the network that the proxy takes for it.
    pub(super) effective: Environment,
}

impl OwnVariables {
    /// A relative path in `environment` starts at its `PWD`.
    pub fn of(environment: &Environment) -> Self {
        let mut given = environment.clone();
        remove_interception(&mut given);
        given.retain(|name, value| {
            let is_changed = is_about_network(name) || separator_of(name).is_some();
            is_changed && !value.is_empty()
        });
        let folder = PathBuf::from(environment.get("PWD").map_or("", String::as_str));
        for (_, path) in given.iter_mut().filter(|(name, _)| names_roots(name)) {
            *path = folder.join(&path).to_string_lossy().into();
        }
        Self {
            effective: given.clone(),
            given,
        }
    }

    /// For a child that gets only `environment`. The proxy connects for it from this process, so
    /// this process's upstream proxy and roots hold too.
    pub fn of_child(environment: &Environment) -> Self {
        let given = Self::of(environment).given;
        let mut effective = Self::of(&own_environment()).given;
        let is_given = |name: &str| given.keys().any(|own| own.eq_ignore_ascii_case(name));
        effective.retain(|name, _| is_about_network(name) && !is_given(name));
        effective.extend(given.clone());
        Self { given, effective }
    }
}

/// Takes out what an earlier interception put in, and keeps what the user has set since.
fn remove_interception(environment: &mut Environment) {
    let found = [PROXY, DIRECTORY, PRELOADS, REPLACED].map(|name| environment.get(name).cloned());
    let [Some(proxy), Some(directory), Some(preloads), replaced] = found else {
        return;
    };
    let replaced = replaced.and_then(|text| serde_json::from_str(&text).or_log("read variables"));
    let replaced: Environment = replaced.unwrap_or_default();
    let preloads = Preloads(preloads.into());

    for (name, value) in environment.iter_mut() {
        let is_ours = *value == proxy
            || value == UNPROXIED_HOSTS
            || Path::new(value).starts_with(&directory)
            || value.contains(BASE_PATH);
        if let (Some(ours), Some(separator)) = (preloads.entry_in(name), separator_of(name)) {
            for entry in [
                format!("{ours}{separator}"),
                format!("{separator}{ours}"),
                ours,
            ] {
                *value = value.replace(&entry, "");
            }
        } else if is_about_network(name) && is_ours {
            *value = replaced.get(name).cloned().unwrap_or_default();
        }
    }
}
