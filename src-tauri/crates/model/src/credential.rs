use std::fmt;

use subtle::ConstantTimeEq;

use crate::host_secrets;

pub const REDACTED: &str = "[REDACTED]";
pub(crate) const TOKEN_PREFIX: &str = "fdt_";
const DIGITS: usize = 64;
pub(crate) const TOKEN_LENGTH: usize = TOKEN_PREFIX.len() + DIGITS;

/// A listener's 256-bit token. It does not print; its prefix lets [`crate::redact`] find one
/// without knowing it.
#[derive(Clone)]
pub struct Credential(String);

impl Credential {
    pub fn generate() -> Self {
        Self(format!("{TOKEN_PREFIX}{}", random_hex(DIGITS / 2)))
    }

    /// A token that the user chose. It is redacted from here on, as a generated one is. The error
    /// is a sentence.
    pub fn supplied(token: &str) -> Result<Self, String> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~+/".contains(&byte);
        if !(16..=512).contains(&token.len())
            || !token.trim_end_matches('=').bytes().all(is_allowed)
        {
            return Err(
                "The token that you supplied must be 16 to 512 letters, digits and \
                -._~+/, with no name or quotes around it. Make one with `openssl rand -hex 32`."
                    .into(),
            );
        }
        host_secrets::hide(token);
        Ok(Self(token.into()))
    }

    pub fn matches(&self, offered: &str) -> bool {
        self.0.as_bytes().ct_eq(offered.as_bytes()).into()
    }

    /// Also when it comes after a vendor's prefix, such as `sk_test_`.
    pub fn matches_end_of(&self, offered: &str) -> bool {
        let start = offered.len().saturating_sub(self.0.len());
        offered.get(start..).is_some_and(|end| self.matches(end))
    }

    /// Whether `offered` could be some listener's token.
    pub fn is_well_formed(offered: &str) -> bool {
        offered.len() == TOKEN_LENGTH && starts_with_token(offered)
    }

    /// The first thing in `bytes` that could be some listener's token.
    pub fn find_in(bytes: &[u8]) -> Option<&str> {
        memchr::memmem::find_iter(bytes, TOKEN_PREFIX).find_map(|start| {
            let text = std::str::from_utf8(bytes.get(start..start + TOKEN_LENGTH)?).ok()?;
            starts_with_token(text).then_some(text)
        })
    }

    /// For handing to the client that is meant to have it.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Credential {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(REDACTED)
    }
}

pub fn random_hex(bytes: usize) -> String {
    let mut random = vec![0; bytes];
    getrandom::fill(&mut random).expect("the operating system supplies randomness");
    hex::encode(random)
}

pub(crate) fn starts_with_token(text: &str) -> bool {
    let digits = text
        .strip_prefix(TOKEN_PREFIX)
        .and_then(|rest| rest.as_bytes().get(..DIGITS));
    digits.is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit))
}
