//! Keeps secrets out of whatever is stored: listeners' tokens, and what this process was told to hide.

use std::{
    borrow::Cow,
    collections::HashSet,
    sync::{PoisonError, RwLock},
};

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use serde_json::Value;

use crate::credential::{REDACTED, TOKEN_LENGTH, TOKEN_PREFIX, starts_with_token};

/// The prefixes of common keys and tokens, and how many characters follow at least.
pub const KEY_SHAPES: [(&str, usize); 6] = [
    ("fdt_", 64),
    ("sk_live_", 20),
    ("rk_live_", 20),
    ("ghp_", 36),
    ("xoxb-", 30),
    ("AKIA", 16),
];

/// How base64 spells a token's prefix at each of the three places in a group, and where in the group that starts.
const ENCODED_PREFIXES: [(&str, usize); 3] = [("ZmR0X", 0), ("ZkdF", 2), ("mZHRf", 3)];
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

/// The environment belongs to the process, so one list serves all of its worlds. The longest comes first.
static HOST_SECRETS: RwLock<Vec<String>> = RwLock::new(Vec::new());

/// From now on, [`redact`] also hides what looks like a secret in `value`. `names` are the variable's.
pub fn hide_if_secret(names: &[&str], value: &str) {
    let mut secrets = HOST_SECRETS.write().unwrap_or_else(PoisonError::into_inner);
    for secret in secret_parts(names, value) {
        let quoted = crate::json::text(&secret);
        for form in [secret, &quoted[1..quoted.len() - 1]] {
            if !secrets.iter().any(|known| known == form) {
                secrets.push(form.into());
            }
        }
    }
    secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
}

/// A word such as `production` must stay, since hiding it would change what the agent wrote.
fn secret_parts<'a>(names: &[&str], value: &'a str) -> Vec<&'a str> {
    let names = names.join(" ").to_uppercase();
    let is_named = |words: &[&str]| {
        names
            .split([' ', '_', '-'])
            .any(|word| words.contains(&word))
    };
    let is_password = |text: &str| {
        let has_digit = text.contains(|c: char| c.is_ascii_digit());
        text.len() >= 8 && text.contains(char::is_alphabetic) && (has_digit || text.len() >= 16)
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
    } else if is_named(&PASSWORD_NAMES) && is_password(value) {
        vec![value.trim()]
    } else if (has_key_shape || is_named(&KEY_NAMES)) && is_key(last_word) {
        vec![last_word]
    } else {
        Vec::new()
    }
}

/// Replaces every token, the whole of every app link, and every hidden secret.
pub fn redact(text: &str) -> Cow<'_, str> {
    let mut clean = redact_tokens(text);
    for (spelling, skipped_letters) in ENCODED_PREFIXES {
        let starts: Vec<usize> = clean
            .match_indices(spelling)
            .filter_map(|(at, _)| at.checked_sub(skipped_letters))
            .collect();
        for start in starts {
            if let Some(letters) = clean.get(start..).and_then(blank_encoded_token) {
                clean
                    .to_mut()
                    .replace_range(start..start + letters.len(), &letters);
            }
        }
    }
    for secret in HOST_SECRETS
        .read()
        .unwrap_or_else(PoisonError::into_inner)
        .iter()
    {
        if clean.contains(secret) {
            clean = clean.replace(secret, REDACTED).into();
        }
    }
    clean
}

fn redact_tokens(text: &str) -> Cow<'_, str> {
    let mut clean = String::new();
    let mut copied = 0;
    for (at, _) in text.match_indices(TOKEN_PREFIX) {
        if at >= copied && starts_with_token(&text[at..]) {
            clean.push_str(without_link(&text[copied..at]));
            clean.push_str(REDACTED);
            copied = at + TOKEN_LENGTH;
        }
    }
    if copied == 0 {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(clean + &text[copied..])
    }
}

/// `text` starts with the group of base64 in which a token may start, as in a mail that is sent whole.
/// Gives letters to replace its start with: as many, so that all around them still decodes.
fn blank_encoded_token(text: &str) -> Option<String> {
    const MOST_LETTERS: usize = (TOKEN_LENGTH + 2).div_ceil(3) * 4;
    let given: String = text
        .chars()
        .take_while(|c| c.is_ascii_alphanumeric() || "+/-_".contains(*c))
        .take(MOST_LETTERS)
        .collect();
    let standard = given.replace('-', "+").replace('_', "/");
    let mut bytes = BASE64_STANDARD_NO_PAD.decode(&standard).ok()?;
    let is_token = |at: &usize| {
        bytes
            .get(*at..at + TOKEN_LENGTH)
            .is_some_and(|token| starts_with_token(&String::from_utf8_lossy(token)))
    };
    let start = (0..3).find(is_token)?;
    for (digit, letter) in bytes[start + TOKEN_PREFIX.len()..start + TOKEN_LENGTH]
        .iter_mut()
        .zip(b"REDACTED".iter().cycle())
    {
        *digit = *letter;
    }
    // The two letters in which the alphabets differ occur only beside the token, so they stay as they were given.
    let blanked = BASE64_STANDARD_NO_PAD.encode(bytes);
    Some(
        blanked
            .chars()
            .zip(given.chars())
            .map(|(new, old)| if "+/".contains(new) { old } else { new })
            .collect(),
    )
}

fn without_link(before_token: &str) -> &str {
    let start = before_token
        .strip_suffix("#token=")
        .and_then(|link| link.rfind("http://127.0.0.1:"));
    let start = start
        .filter(|&start| !before_token[start..].contains(|c: char| c.is_whitespace() || c == '"'));
    &before_token[..start.unwrap_or(before_token.len())]
}

/// [`redact`] on each stretch of text in `bytes`. `None` if there was nothing to hide.
pub fn redact_bytes(bytes: &[u8]) -> Option<Vec<u8>> {
    if bytes
        .utf8_chunks()
        .all(|chunk| matches!(redact(chunk.valid()), Cow::Borrowed(_)))
    {
        return None;
    }
    let mut clean = Vec::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        clean.extend_from_slice(redact(chunk.valid()).as_bytes());
        clean.extend_from_slice(chunk.invalid());
    }
    Some(clean)
}

/// [`redact`] on every string and key.
pub fn redact_json(value: &mut Value) {
    match value {
        Value::String(text) => {
            if let Cow::Owned(clean) = redact(text) {
                *text = clean;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(redact_json),
        Value::Object(fields) => {
            if fields
                .keys()
                .any(|key| matches!(redact(key), Cow::Owned(_)))
            {
                *fields = std::mem::take(fields)
                    .into_iter()
                    .map(|(key, value)| (redact(&key).into(), value))
                    .collect();
            }
            fields.values_mut().for_each(redact_json);
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Credential;

    #[test]
    fn tokens_and_whole_links_are_redacted() {
        let credential = Credential::generate();
        let token = credential.expose();
        let text = format!(
            "a {token} at http://127.0.0.1:1/ and http://127.0.0.1:2/index.html#token={token}. fdt_1"
        );
        assert_eq!(
            redact(&text),
            "a [REDACTED] at http://127.0.0.1:1/ and [REDACTED]. fdt_1"
        );
        assert_eq!(format!("{credential:?}"), "[REDACTED]");
        assert_eq!(
            redact_bytes(&[b"\xff", token.as_bytes(), b"\xfe"].concat()).unwrap(),
            b"\xff[REDACTED]\xfe"
        );
        assert_eq!(redact_bytes(b"\xffplain"), None);
    }

    #[test]
    fn a_token_inside_base64_is_blanked_and_the_rest_still_decodes() {
        use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
        let credential = Credential::generate();
        let blank = format!("fdt_{}", "REDACTED".repeat(8));
        for engine in [BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD] {
            for (before, after) in ["", "?", "ÿ", "Key: ~~"]
                .into_iter()
                .flat_map(|before| ["", "?", "ÿÿ>>>"].map(|after| (before, after)))
            {
                let message = |token: &str| {
                    format!(
                        r#"{{"raw":"{}"}}"#,
                        engine.encode(format!("{before}{token}{after}"))
                    )
                };
                assert_eq!(
                    redact(&message(credential.expose())),
                    message(&blank),
                    "{before} {after}"
                );
            }
        }
    }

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

    #[test]
    fn a_hidden_secret_goes_from_text_and_from_json() {
        hide_if_secret(&["SECRET"], "open\"sesame-41");
        assert_eq!(redact("say open\"sesame-41"), "say [REDACTED]");
        assert_eq!(
            redact(r#"{"a":"open\"sesame-41"}"#),
            r#"{"a":"[REDACTED]"}"#
        );
    }
}
