//! The names of hosts: those that a Tool stands in for, and those that an agent may reach.

use std::{fmt, net::IpAddr, str::FromStr};

use crate::error::Error;

/// A host and a port that a program wants to reach.
#[derive(Debug, Clone, PartialEq)]
pub struct Destination {
    /// As [`plain_host`] gives it.
    pub host: String,
    pub port: u16,
}

/// `NAME`, `*.NAME` for every name below it, or an address; each may end in `:PORT`.
#[derive(Debug, Clone, PartialEq)]
pub struct HostRule {
    pub name: String,
    pub port: Option<u16>,
}

/// In lower case, with no dot at its end, and no brackets around an address.
pub fn plain_host(host: &str) -> String {
    host.trim_matches(['[', ']'])
        .trim_end_matches('.')
        .to_ascii_lowercase()
}

/// `pattern` is a name, or `*.NAME`. `host` is plain.
pub fn host_matches(pattern: &str, host: &str) -> bool {
    match pattern.strip_prefix('*') {
        Some(ending) => host.len() > ending.len() && host.ends_with(&ending.to_ascii_lowercase()),
        None => pattern.eq_ignore_ascii_case(host),
    }
}

/// `host` is plain.
pub fn is_loopback_host(host: &str) -> bool {
    let address = host.parse::<IpAddr>();
    host == "localhost" || address.is_ok_and(|address| address.to_canonical().is_loopback())
}

fn is_host_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    let is_label = |label: &str| (1..=63).contains(&label.len()) && label.bytes().all(is_allowed);
    name.len() <= 253 && name.split('.').all(is_label)
}

impl Destination {
    pub fn new(host: &str, port: u16) -> Self {
        Self {
            host: plain_host(host),
            port,
        }
    }

    /// Reads what [`fmt::Display`] writes.
    pub fn parse(text: &str) -> Option<Self> {
        let (host, port) = text.rsplit_once(':')?;
        Some(Self::new(host, port.parse().ok()?))
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.host.contains(':') {
            write!(out, "[{}]:{}", self.host, self.port)
        } else {
            write!(out, "{}:{}", self.host, self.port)
        }
    }
}

impl HostRule {
    pub fn parse_all(texts: &[String]) -> Result<Vec<Self>, Error> {
        texts
            .iter()
            .map(|text| text.parse().map_err(Error::invalid))
            .collect()
    }

    /// All of loopback's names count as one.
    pub fn matches(&self, destination: &Destination) -> bool {
        let is_same_host = host_matches(&self.name, &destination.host)
            || (is_loopback_host(&self.name) && is_loopback_host(&destination.host));
        is_same_host && self.port.is_none_or(|port| port == destination.port)
    }

    pub fn is_address(&self) -> bool {
        self.name.parse::<IpAddr>().is_ok()
    }
}

impl FromStr for HostRule {
    /// A sentence.
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_address = plain_host(text).parse::<IpAddr>().is_ok();
        let rule = match Destination::parse(text) {
            Some(Destination { host, port }) if !is_address => Self {
                name: host,
                port: Some(port),
            },
            _ => Self {
                name: plain_host(text),
                port: None,
            },
        };
        if rule.is_address() || is_host_name(rule.name.strip_prefix("*.").unwrap_or(&rule.name)) {
            return Ok(rule);
        }
        Err(format!(
            "`{text}` is not a host. Write one name with no scheme or path, such as \
             api.example.com or *.example.com."
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_matches_whole_names() {
        for (rule, destination, expected) in [
            ("api.example.com", "API.Example.com.:443", true),
            ("API.example.com.", "api.example.com:80", true),
            ("example.com", "api.example.com:443", false),
            ("*.example.com", "a.b.example.com:443", true),
            ("*.example.com", "example.com:443", false),
            ("*.example.com", "notexample.com:443", false),
            ("example.com", "example.com.other.test:443", false),
            ("example.com:8443", "example.com:443", false),
            ("localhost:11434", "127.0.0.1:11434", true),
            ("localhost:11434", "127.0.0.1:22", false),
            ("fd00::1", "[fd00::1]:443", true),
            ("[fd00::1]:80", "[fd00::1]:443", false),
        ] {
            let parsed: HostRule = rule.parse().unwrap();
            let matches = parsed.matches(&Destination::parse(destination).unwrap());
            assert_eq!(matches, expected, "{rule} {destination}");
        }
    }

    #[test]
    fn what_is_no_host_is_refused() {
        for text in [
            "",
            "*",
            "a.*.com",
            "https://example.com",
            "example.com/v1",
            "a.com,b.com",
            "a..com",
            "a.com:99999",
        ] {
            assert!(text.parse::<HostRule>().is_err(), "{text}");
        }
    }
}
