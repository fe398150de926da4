//! Variables as text that a shell or a file reads back unchanged.

use firedrill_model::{Environment, Error, Result, is_variable_name, json};

use crate::api::EnvFormat;

pub(crate) fn format(environment: &Environment, format: EnvFormat) -> Result<String> {
    if let Some(name) = environment.keys().find(|name| !is_variable_name(name)) {
        return Err(Error::invalid(format!("`{name}` is not a variable name.")));
    }

    let variables = environment.iter();
    match format {
        EnvFormat::Sh => Ok(variables.map(sh_line).collect()),
        EnvFormat::Fish => Ok(variables.map(fish_line).collect()),
        EnvFormat::Powershell => Ok(variables.map(powershell_line).collect()),
        EnvFormat::Dotenv => variables.map(dotenv_line).collect(),
        EnvFormat::Json => Ok(json::pretty(environment)),
    }
}

fn sh_line((name, value): (&String, &String)) -> String {
    let escaped = value.replace('\'', r"'\''");
    format!("export {name}='{escaped}'\n")
}

fn fish_line((name, value): (&String, &String)) -> String {
    let escaped = value.replace('\\', r"\\").replace('\'', r"\'");
    format!("set -gx {name} '{escaped}'\n")
}

fn powershell_line((name, value): (&String, &String)) -> String {
    // PowerShell takes typographic quotes for plain ones.
    const QUOTES: &str = "'‘’‚‛";

    let mut escaped = String::new();
    for character in value.chars() {
        if QUOTES.contains(character) {
            escaped.push(character);
        }
        escaped.push(character);
    }
    format!("$env:{name} = '{escaped}'\n")
}

/// Readers of .env agree on plain and single-quoted values, but on no escape.
fn dotenv_line((name, value): (&String, &String)) -> Result<String> {
    let is_plain = value
        .chars()
        .all(|character| character.is_ascii_alphanumeric() || "_-.:/".contains(character));
    if is_plain {
        return Ok(format!("{name}={value}\n"));
    }
    if !value.contains('\'') {
        return Ok(format!("{name}='{value}'\n"));
    }
    if !value.contains(['"', '\\', '$', '`']) {
        return Ok(format!("{name}=\"{value}\"\n"));
    }
    Err(Error::invalid(format!(
        "The value of {name} cannot be quoted for a .env file. Choose another format."
    )))
}
