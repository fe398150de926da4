//! `firedrill world env` and `firedrill world exec`, which hand on the connection values.

use std::{
    collections::HashMap,
    ffi::OsString,
    process::{Command, ExitCode},
};

use firedrill_control::{
    Control, Error, Result,
    api::{Binding, Environment, FormatParams},
};
use serde_json::json;

use crate::output::Output;

pub async fn print(
    binding: Binding,
    recipes: &[String],
    format_name: &str,
    output: &Output,
) -> Result<ExitCode> {
    let environment = if recipes.is_empty() {
        binding.environment
    } else {
        variables_of_recipes(&binding, recipes)?
    };
    let fields = json!({"environment": environment});

    // The flag's parser has checked the name.
    let format = serde_json::from_value(format_name.to_lowercase().into()).unwrap_or_default();
    let params = FormatParams {
        environment,
        format,
    };
    let formatted = Control::new().environment_format(params).await?;
    output.succeed(fields, formatted.text.trim_end())
}

/// `words` is the program and its arguments, and is never empty.
pub fn exec(binding: &Binding, recipes: &[String], words: &[OsString]) -> Result<ExitCode> {
    let program = &words[0];
    let mut command = Command::new(program);
    command
        .args(&words[1..])
        .envs(variables_of_recipes(binding, recipes)?)
        .envs(&binding.environment)
        .env("FIREDRILL_TOOL_APPS", json!(binding.apps).to_string());
    replace_process(command)
        .map_err(|error| Error::io(format!("Cannot run `{}`: {error}.", program.display())))
}

/// Signals and the exit code are then the command's own.
#[cfg(unix)]
fn replace_process(mut command: Command) -> std::io::Result<ExitCode> {
    use std::os::unix::process::CommandExt;
    Err(command.exec())
}

#[cfg(not(unix))]
fn replace_process(mut command: Command) -> std::io::Result<ExitCode> {
    let status = command.status()?;
    std::process::exit(status.code().unwrap_or(1))
}

/// Two recipes may set one variable, but only to the same value.
fn variables_of_recipes(binding: &Binding, recipes: &[String]) -> Result<Environment> {
    let mut variables = Environment::new();
    let mut set_by: HashMap<&String, &String> = HashMap::new();
    for recipe in recipes {
        for (name, value) in variables_of_recipe(binding, recipe)? {
            if variables.get(name).is_some_and(|earlier| earlier != value) {
                return Err(Error::invalid(format!(
                    "The recipes {} and {recipe} set {name} to different values. Use one of them.",
                    set_by[name]
                )));
            }
            variables.insert(name.clone(), value.clone());
            set_by.insert(name, recipe);
        }
    }
    Ok(variables)
}

/// `wanted` is `TOOL/ID`.
fn variables_of_recipe<'a>(binding: &'a Binding, wanted: &str) -> Result<&'a Environment> {
    let mut known = Vec::new();
    for connection in &binding.connections {
        let name = format!("{}/{}", connection.package_id, connection.recipe.id);
        if name == wanted {
            return Ok(&connection.recipe.environment);
        }
        known.push(name);
    }
    Err(Error::unknown("recipe", wanted, known))
}
