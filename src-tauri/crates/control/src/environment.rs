//! Variables as text that a shell or a file reads back unchanged.

use firedrill_model::{Environment, Error, Result, is_variable_name, json};

use crate::api::EnvFormat;

pub(crate) fn format(environment: &Environment, format: EnvFormat) -> Result<String> {
    if let Some(name) = environment.keys().find(|name| !is_variable_name(name)) {
        return Err(Error::invalid(format!("`{name}` is not a variable name.")));
    }
    let line = |(name, value): (&String, &String)| match format {
        EnvFormat::Sh => Ok(format!(
            "export {name}='{}'\n",
            value.replace('\'', r"'\''")
        )),
        EnvFormat::Fish => Ok(format!(
            "set -gx {name} '{}'\n",
            value.replace('\\', r"\\").replace('\'', r"\'")
        )),
        EnvFormat::Powershell => {
            // PowerShell takes typographic quotes for plain ones.
            let doubled: String = value
                .chars()
                .flat_map(|c| std::iter::repeat_n(c, if "'‘’‚‛".contains(c) { 2 } else { 1 }))
                .collect();
            Ok(format!("$env:{name} = '{doubled}'\n"))
        }
        // Readers of .env agree on plain and single-quoted values, but on no escape.
        _ if value
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_-.:/".contains(c)) =>
        {
            Ok(format!("{name}={value}\n"))
        }
        _ if !value.contains('\'') => Ok(format!("{name}='{value}'\n")),
        _ if !value.contains(['"', '\\', '$', '`']) => Ok(format!("{name}=\"{value}\"\n")),
        _ => Err(Error::invalid(format!(
            "The value of {name} cannot be quoted for a .env file. Choose another format."
        ))),
    };
    match format {
        EnvFormat::Json => Ok(json::pretty(environment)),
        _ => environment.iter().map(line).collect(),
    }
}
