//! `firedrill world env`, which prints the connection values.

use std::{collections::HashMap, process::ExitCode};

use firedrill_control::{
    Control, Error, Operator, Result,
    agent::WorldFinder,
    api::{
        Binding, EnvFormat, Environment, FormatParams, InterceptParams, Interception,
        own_environment,
    },
};
use serde_json::json;

use crate::{
    arguments::current_folder,
    output::{Output, note},
};

const FORMATS: [&str; 5] = ["sh", "fish", "powershell", "dotenv", "json"];

#[derive(clap::Args)]
pub struct Flags {
    /// Print this recipe instead of the FIREDRILL_* variables; may be repeated
    #[arg(long, value_name = "TOOL/ID")]
    recipe: Vec<String>,
    /// Print the variables that send an unchanged agent into the world instead
    #[arg(long)]
    intercept: bool,
    /// Let that agent reach this host, and no other outside the world; may be repeated
    #[arg(long, value_name = "NAME", requires = "intercept")]
    allow_host: Option<Vec<String>>,
    #[arg(long, default_value = "sh", value_parser = FORMATS, ignore_case = true)]
    format: String,
}

pub async fn print(finder: &WorldFinder, flags: Flags, output: &Output) -> Result<ExitCode> {
    let binding = finder.binding()?;
    let mut environment = Environment::new();
    if flags.intercept {
        let mut operator = Operator::connect(finder).await?;
        environment = intercept(
            &mut operator,
            InterceptParams {
                allow_hosts: flags.allow_host,
                ..InterceptParams::default()
            },
        )
        .await?
        .environment;
    } else if flags.recipe.is_empty() {
        environment.clone_from(&binding.environment);
    }
    environment.extend(variables_of_recipes(&binding, &flags.recipe)?);
    let fields = json!({"environment": environment});

    // The flag's parser has checked the name.
    let format = serde_json::from_value(flags.format.to_lowercase().into()).unwrap_or_default();
    if flags.intercept && matches!(format, EnvFormat::Dotenv) {
        note(
            "These must be set before the program starts, as `node --env-file` and IDEs \
             do. A dotenv library loads them too late, and requests then \
             reach the real hosts.",
        );
    }
    let params = FormatParams {
        environment,
        format,
    };
    let formatted = Control::new().environment_format(params).await?;
    output.succeed(fields, formatted.text.trim_end())
}

/// For a program that has this process's variables.
pub async fn intercept(
    operator: &mut Operator,
    mut params: InterceptParams,
) -> Result<Interception> {
    let mut environment = own_environment();
    environment.insert("PWD".into(), current_folder().to_string_lossy().into());
    params.environment = Some(environment);
    params.binding_id = Some(operator.binding.binding_id.clone());
    let answer = operator.request("world.intercept", params).await?;
    serde_json::from_value(answer)
        .map_err(|error| Error::io(format!("The world's answer cannot be read: {error}.")))
}

/// Two recipes may set one variable, but only to the same value.
pub fn variables_of_recipes(binding: &Binding, recipes: &[String]) -> Result<Environment> {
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
