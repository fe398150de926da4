//! The variables that a target is given.

use firedrill_listeners::{BASE_URL_VARIABLES, Binding, ModelRecording, STAND_IN_KEY};
use firedrill_model::{
    Environment, Error, Result, hide_if_secret, is_variable_name, json, names_a_key,
    source::{Protocol, Target},
};

use super::code::TargetCode;
use crate::{options::RunOptions, results::TargetError};

/// The binding's own variables, and the other names that the target and the run give them.
pub(super) fn from_binding(
    binding: &Binding,
    target: &Target,
    options: &RunOptions,
) -> Result<Environment> {
    let mut aliases: Vec<(&String, &String)> = target.binding_environment.iter().collect();
    if let Some(setup) = &options.setup
        && let Some(bindings) = &setup.bindings
        && let Some(from_setup) = &bindings.environment
    {
        aliases.extend(from_setup);
    }

    let mut environment = binding.environment.clone();
    for (name, source) in aliases {
        let Some(value) = binding.environment.get(source) else {
            let what = "variable among the target's bindings named";
            return Err(Error::unknown(what, source, binding.environment.keys()));
        };
        if !is_variable_name(name) || name.starts_with("FIREDRILL_") {
            let message = format!("`{name}` is not a variable name, or is reserved.");
            return Err(Error::invalid(message));
        }
        environment.insert(name.clone(), value.clone());
    }
    environment.retain(|name, _| !Protocol::Direct.variables().contains(name));
    environment.insert("FIREDRILL_TOOL_APPS".into(), json::text(&binding.apps));
    Ok(environment)
}

/// Values that look like secrets are kept out of the world and the report from here on.
pub(super) fn from_host(
    names: &Environment,
    recording: Option<&ModelRecording>,
) -> Result<Environment, TargetError> {
    let needs_keys = recording.is_none_or(ModelRecording::reaches_model);
    let mut values = Environment::new();
    for (name, source) in names {
        let value = match std::env::var(source) {
            Ok(value) => value,
            // The recorder sets it.
            Err(_) if recording.is_some() && BASE_URL_VARIABLES.contains(&name.as_str()) => {
                continue;
            }
            Err(_) if !needs_keys && names_a_key(&[name, source]) => STAND_IN_KEY.into(),
            Err(_) => {
                let message = format!("The target needs the variable {source}, which is not set.");
                return Err(TargetCode::MissingEnvironment.error(message));
            }
        };
        hide_if_secret(&[name, source], &value);
        values.insert(name.clone(), value);
    }
    Ok(values)
}
