//! Environment variables.

use std::collections::BTreeMap;

/// Variable names and their values.
pub type Environment = BTreeMap<String, String>;

/// This process's.
pub fn own_environment() -> Environment {
    let mut variables = Environment::new();
    for (name, value) in std::env::vars_os() {
        variables.insert(
            name.to_string_lossy().into(),
            value.to_string_lossy().into(),
        );
    }
    variables
}

pub fn is_variable_name(name: &str) -> bool {
    let is_allowed = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let starts_with_digit = name.starts_with(|first: char| first.is_ascii_digit());
    !name.is_empty() && !starts_with_digit && name.chars().all(is_allowed)
}
