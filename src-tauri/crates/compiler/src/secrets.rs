//! Keeps credentials out of apps and bundles without refusing `design-tokens.css` or `forgot-password.html`.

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
    let named = match extension {
        "json" => {
            matches!(stem, "token" | "password" | "passwords")
                || words.iter().any(|word| is_secret(word))
                || words.windows(2).any(|pair| is_secret(&pair.concat()))
        }
        "js" | "mjs" => is_secret(&words.concat()),
        _ => false,
    };
    named
        || folders
            .split('/')
            .any(|folder| matches!(folder, "secrets" | "credentials"))
}

/// The offset and kind of the first credential in `bytes`.
pub fn secret_in(bytes: &[u8]) -> Option<(usize, &'static str)> {
    let text = String::from_utf8_lossy(bytes);
    let is_key = |(at, _): &(usize, &str)| {
        let label = text[..*at].trim_end_matches(|c: char| c.is_ascii_uppercase() || c == ' ');
        label.ends_with("-----") && text[label.len()..].starts_with("BEGIN ")
    };
    if let Some((at, _)) = text.match_indices("PRIVATE KEY").find(is_key) {
        return Some((at, "a private key"));
    }
    KEY_SHAPES.iter().find_map(|(prefix, length)| {
        let is_random = |rest: &str| {
            let body: Vec<u8> = rest
                .bytes()
                .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'-')
                .take(100)
                .collect();
            body.len() >= *length && std::collections::HashSet::<&u8>::from_iter(&body).len() >= 10
        };
        let starts_word = |at: usize| {
            !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || "+/".contains(c))
        };
        let mut found = text.match_indices(prefix).map(|(at, _)| at);
        found
            .find(|&at| starts_word(at) && is_random(&text[at + prefix.len()..]))
            .map(|at| (at, "what looks like a live credential"))
    })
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
