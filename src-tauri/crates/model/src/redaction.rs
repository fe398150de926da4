//! Keeps secrets out of whatever is stored: listeners' tokens, and what this process was told to
//! hide.

use std::{borrow::Cow, sync::LazyLock};

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use memchr::memmem::Finder;
use serde_json::Value;

use crate::{
    credential::{REDACTED, TOKEN_LENGTH, TOKEN_PREFIX, starts_with_token},
    host_secrets,
};

/// How base64 spells a token's prefix at one of the three places in a group.
struct EncodedPrefix {
    spelling: &'static str,
    /// In the same group.
    letters_before: usize,
}

const ENCODED_PREFIXES: [EncodedPrefix; 3] = [
    EncodedPrefix {
        spelling: "ZmR0X",
        letters_before: 0,
    },
    EncodedPrefix {
        spelling: "ZkdF",
        letters_before: 2,
    },
    EncodedPrefix {
        spelling: "mZHRf",
        letters_before: 3,
    },
];

/// Replaces every token, the whole of every app link, and every hidden secret.
pub fn redact(text: &str) -> Cow<'_, str> {
    let mut clean = Cow::Borrowed(text);
    if may_hold_token(text) {
        clean = redact_tokens(text);
        blank_encoded_tokens(&mut clean);
    }
    host_secrets::replace_in(clean)
}

/// All that is stored passes through here, and nearly none of it holds a token.
fn may_hold_token(text: &str) -> bool {
    static PREFIXES: LazyLock<Vec<Finder<'_>>> = LazyLock::new(|| {
        let encoded = ENCODED_PREFIXES.iter().map(|prefix| prefix.spelling);
        encoded.chain([TOKEN_PREFIX]).map(Finder::new).collect()
    });
    let is_in_text = |prefix: &Finder<'_>| prefix.find(text.as_bytes()).is_some();
    text.len() >= TOKEN_LENGTH && PREFIXES.iter().any(is_in_text)
}

fn blank_encoded_tokens(text: &mut Cow<'_, str>) {
    for prefix in ENCODED_PREFIXES {
        let starts: Vec<usize> = text
            .match_indices(prefix.spelling)
            .filter_map(|(at, _)| at.checked_sub(prefix.letters_before))
            .collect();
        for start in starts {
            if let Some(letters) = text.get(start..).and_then(blank_encoded_token) {
                text.to_mut()
                    .replace_range(start..start + letters.len(), &letters);
            }
        }
    }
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

/// `text` starts with the group of base64 in which a token may start, as in a mail that is sent
/// whole.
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
    // The two letters in which the alphabets differ occur only beside the token, so they stay as
    // they were given.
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
    use crate::{Credential, hide_if_secret};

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
    fn a_hidden_secret_goes_from_text_and_from_json() {
        hide_if_secret(&["SECRET"], "open\"sesame-41");
        assert_eq!(redact("say open\"sesame-41"), "say [REDACTED]");
        assert_eq!(
            redact(r#"{"a":"open\"sesame-41"}"#),
            r#"{"a":"[REDACTED]"}"#
        );
    }
}
