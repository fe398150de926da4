//! The secrets of this process's environment: which values are one, and the list of those to hide.

use std::{
    borrow::Cow,
    collections::HashSet,
    sync::{PoisonError, RwLock},
};

use crate::credential::REDACTED;

/// The prefixes of common keys and tokens, and how many characters follow at least.
pub const KEY_SHAPES: [(&str, usize); 6] = [
    ("fdt_", 64),
    ("sk_live_", 20),
    ("rk_live_", 20),
    ("ghp_", 36),
    ("xoxb-", 30),
    ("AKIA", 16),
];

/// In bytes. Anything shorter is too likely to be an ordinary word.
const SHORTEST_SECRET: usize = 8;
/// Words in a variable's name. A password may be short, where a key must look random.
const PASSWORD_NAMES: [&str; 6] = [
    "SECRET",
    "PASSWORD",
    "PGPASSWORD",
    "PASSWD",
    "PASS",
    "PRIVATE",
];
const KEY_NAMES: [&str; 8] = [
    "KEY",
    "APIKEY",
    "TOKEN",
    "AUTH",
    "AUTHORIZATION",
    "CREDENTIAL",
    "CREDENTIALS",
    "PAT",
];

/// The environment belongs to the process, so one list serves all of its worlds. The longest comes
/// first.
static HOST_SECRETS: RwLock<Vec<String>> = RwLock::new(Vec::new());

/// From now on, [`crate::redact`] also hides what looks like a secret in `value`. `names` are the
/// variable's.
pub fn hide_if_secret(names: &[&str], value: &str) {
    for secret in secret_parts(names, value) {
        hide(secret);
    }
}

pub(crate) fn hide(secret: &str) {
    let mut secrets = HOST_SECRETS.write().unwrap_or_else(PoisonError::into_inner);
    let quoted = crate::json::text(&secret);
    for form in [secret, &quoted[1..quoted.len() - 1]] {
        if !secrets.iter().any(|known| known == form) {
            secrets.push(form.into());
        }
    }
    secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
}

/// Whether one of a variable's names says that it holds a key or a token.
pub fn names_a_key(names: &[&str]) -> bool {
    has_word(names, &KEY_NAMES)
}

fn has_word(names: &[&str], words: &[&str]) -> bool {
    let names = names.join(" ").to_uppercase();
    names
        .split([' ', '_', '-'])
        .any(|word| words.contains(&word))
}

/// A word such as `production` must stay, since hiding it would change what the agent wrote.
fn secret_parts<'a>(names: &[&str], value: &'a str) -> Vec<&'a str> {
    let is_named = |words: &[&str]| has_word(names, words);
    let is_password = |text: &str| {
        let has_digit = text.contains(|c: char| c.is_ascii_digit());
        text.len() >= SHORTEST_SECRET
            && text.contains(char::is_alphabetic)
            && (has_digit || text.len() >= 16)
    };
    let is_key = |text: &str| {
        text.len() >= 16 && is_password(text) && HashSet::<u8>::from_iter(text.bytes()).len() >= 8
    };
    if let Some((_, rest)) = value.split_once("://") {
        let password = rest
            .rsplit_once('@')
            .and_then(|(user, _)| user.split_once(':'))
            .map(|(_, password)| password);
        return password
            .filter(|password| is_password(password))
            .into_iter()
            .collect();
    }
    // Such as the token in `Bearer TOKEN`.
    let last_word = value.split_whitespace().last().unwrap_or_default();
    let has_key_shape = last_word.starts_with("sk-")
        || KEY_SHAPES
            .iter()
            .any(|(start, _)| last_word.starts_with(start));
    if value.starts_with(['/', '~']) || value.starts_with("./") {
        Vec::new()
    } else if is_named(&PASSWORD_NAMES) && is_password(value.trim()) {
        vec![value.trim()]
    } else if (has_key_shape || is_named(&KEY_NAMES)) && is_key(last_word) {
        vec![last_word]
    } else {
        Vec::new()
    }
}

pub(crate) fn replace_in(mut text: Cow<'_, str>) -> Cow<'_, str> {
    if text.len() < SHORTEST_SECRET {
        return text;
    }
    let secrets = HOST_SECRETS.read().unwrap_or_else(PoisonError::into_inner);
    for secret in secrets.iter() {
        if text.contains(secret) {
            text = text.replace(secret, REDACTED).into();
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_looks_like_a_secret_is_one() {
        for (name, value, secret) in [
            (
                "MODEL_API_KEY",
                "made-up-0a1b2c3d4e5f",
                Some("made-up-0a1b2c3d4e5f"),
            ),
            (
                "MODEL",
                "sk-made-up-0a1b2c3d4e5f",
                Some("sk-made-up-0a1b2c3d4e5f"),
            ),
            (
                "authorization",
                "Bearer made-up-0a1b2c3d4e5f",
                Some("made-up-0a1b2c3d4e5f"),
            ),
            ("DB_PASSWORD", "hunter2!", Some("hunter2!")),
            (
                "DATABASE_URL",
                "postgres://app:hunter22@localhost/app",
                Some("hunter22"),
            ),
            ("DB_PASSWORD", "password", None),
            ("PROJECT_KEY", "larkspur", None),
            ("GIT_AUTHOR_EMAIL", "ada.lovelace@example.com", None),
            ("MAX_TOKENS", "1234567890123456", None),
            ("KEY_FILE", "/home/ada/keys/model-2024.json", None),
            ("MODEL", "large-model-2026-01-01", None),
        ] {
            assert_eq!(
                secret_parts(&[name], value),
                Vec::from_iter(secret),
                "{name}={value}"
            );
        }
    }
}
