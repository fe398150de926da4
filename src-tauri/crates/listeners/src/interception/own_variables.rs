//! The variables that interception changes, as a program would have had them.

use std::path::{Path, PathBuf};

use firedrill_model::{Environment, Logged, own_environment};

use super::names::*;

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
        if let Some(directory) = environment.get(DIRECTORY) {
            remove_interception(&mut given, Path::new(directory));
        }
        given.retain(|name, value| {
            let is_changed = is_about_network(name) || name == NODE_OPTIONS || name == PYTHON_PATH;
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
fn remove_interception(environment: &mut Environment, directory: &Path) {
    let replaced = environment.get(REPLACED);
    let replaced =
        replaced.and_then(|text| serde_json::from_str(text).or_log("read own variables"));
    let replaced: Environment = replaced.unwrap_or_default();
    let proxy = environment.get(PROXY).cloned();
    let python_folder = python_folder(directory);

    for (name, value) in environment.iter_mut() {
        let is_ours = Some(&*value) == proxy.as_ref()
            || value == UNPROXIED_HOSTS
            || Path::new(value).starts_with(directory);
        if name == NODE_OPTIONS {
            *value = value.replace(&node_option(directory), "").trim().into();
        } else if name == PYTHON_PATH {
            let folders = value
                .split(PATH_SEPARATOR)
                .filter(|folder| *folder != python_folder);
            *value = Vec::from_iter(folders).join(PATH_SEPARATOR);
        } else if is_about_network(name) && is_ours {
            *value = replaced.get(name).cloned().unwrap_or_default();
        }
    }
}
