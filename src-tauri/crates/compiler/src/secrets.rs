//! Keeps credentials out of apps and bundles.
//!
//! A name such as `design-tokens.css` or `forgot-password.html` must not be refused.

use std::collections::HashSet;

use firedrill_model::KEY_SHAPES;

const SECRET_NAMES: [&str; 14] = [
    "secret",
    "secrets",
    "credential",
    "credentials",
    "creds",
    "privatekey",
    "apikey",
    "apikeys",
    "serviceaccount",
    "clientsecret",
    "accesstoken",
    "authtoken",
    "refreshtoken",
    "idrsa",
];

/// Whether a path is named as a store of credentials would be.
pub fn is_credential_like(path: &str) -> bool {
    let path = path.to_lowercase();
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", &path));
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let words: Vec<&str> = stem.split(['-', '_', '.', ' ']).collect();
    let is_secret = |word: &str| SECRET_NAMES.contains(&word);
    let has_secret_name = match extension {
        "json" => {
            matches!(stem, "token" | "password" | "passwords")
                || words.iter().any(|word| is_secret(word))
                || words.windows(2).any(|pair| is_secret(&pair.concat()))
        }
        "js" | "mjs" => is_secret(&words.concat()),
        _ => false,
    };
    let is_in_secret_folder = folders
        .split('/')
        .any(|folder| matches!(folder, "secrets" | "credentials"));
    has_secret_name || is_in_secret_folder
}

/// The offset and kind of the first credential in `bytes`.
pub fn secret_in(bytes: &[u8]) -> Option<(usize, &'static str)> {
    let text = String::from_utf8_lossy(bytes);
    for (offset, _) in text.match_indices("PRIVATE KEY") {
        if is_in_pem_header(&text, offset) {
            return Some((offset, "a private key"));
        }
    }
    for (prefix, min_length) in KEY_SHAPES {
        for (offset, _) in text.match_indices(prefix) {
            let body = &text[offset + prefix.len()..];
            if starts_word(&text, offset) && looks_random(body, min_length) {
                return Some((offset, "what looks like a live credential"));
            }
        }
    }
    None
}

/// Whether `offset` is among the upper-case words after `-----BEGIN `.
fn is_in_pem_header(text: &str, offset: usize) -> bool {
    let is_in_label = |character: char| character.is_ascii_uppercase() || character == ' ';
    let before_label = text[..offset].trim_end_matches(is_in_label);
    before_label.ends_with("-----") && text[before_label.len()..].starts_with("BEGIN ")
}

/// A prefix in the middle of a word, or of base64, is there by chance.
fn starts_word(text: &str, offset: usize) -> bool {
    let is_base64 = |character: char| character.is_ascii_alphanumeric() || "+/".contains(character);
    !text[..offset].ends_with(is_base64)
}

/// A placeholder is short, or repeats a few characters.
fn looks_random(text: &str, min_length: usize) -> bool {
    let body: Vec<u8> = text
        .bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'-')
        .take(100)
        .collect();
    let distinct: HashSet<u8> = body.iter().copied().collect();
    body.len() >= min_length && distinct.len() >= 10
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_stores_of_credentials_are_caught() {
        for path in [
            "client-secret.json",
            "a/Credentials.JSON",
            "service_account.json",
            "secrets.js",
            "secrets/a.css",
        ] {
            assert!(is_credential_like(path), "{path}");
        }
        for path in [
            "design-tokens.css",
            "design-tokens.json",
            "forgot-password.html",
            "secret-santa.js",
            "api-key.svg",
        ] {
            assert!(!is_credential_like(path), "{path}");
        }
        assert!(secret_in(concat!("-----BEGIN RSA ", "PRIVATE KEY-----").as_bytes()).is_some());
        assert!(secret_in(b"PASTE YOUR PRIVATE KEY").is_none());
    }
}
