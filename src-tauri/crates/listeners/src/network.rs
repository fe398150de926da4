//! Where a listener can be reached from.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use axum::http::uri::Authority;
use firedrill_model::{
    Credential, Error, HostRule, Result, host_matches, is_loopback_host, plain_host,
};

/// By default, loopback alone.
#[derive(Clone)]
pub struct Network {
    pub(crate) address: IpAddr,
    allowed_hosts: Vec<String>,
    /// For the listeners that a client's configuration names, in place of fresh ones.
    pub token: Option<Credential>,
}

impl Default for Network {
    fn default() -> Self {
        Self {
            address: Ipv4Addr::LOCALHOST.into(),
            allowed_hosts: Vec::new(),
            token: None,
        }
    }
}

impl Network {
    /// `allowed_hosts` are the names by which clients know this machine.
    pub fn new(
        address: Option<IpAddr>,
        allowed_hosts: &[String],
        token: Option<&str>,
    ) -> Result<Self> {
        let rules = HostRule::parse_all(allowed_hosts)?;
        let token = token.map(Credential::supplied).transpose();
        let network = Self {
            address: address.unwrap_or(Ipv4Addr::LOCALHOST.into()),
            // A port that is forwarded has another number, so only the name counts.
            allowed_hosts: rules.into_iter().map(|rule| rule.name).collect(),
            token: token.map_err(Error::invalid)?,
        };
        if !network.address.is_loopback() && network.token.is_none() {
            return Err(Error::invalid(format!(
                "Listening on {} needs a token of your own. Give it with --token-env VARIABLE or \
                 --token-file PATH.",
                network.address
            )));
        }
        Ok(network)
    }

    /// Whether other machines may get here, directly or by a name that is forwarded.
    pub fn is_exposed(&self) -> bool {
        !self.address.is_loopback() || !self.allowed_hosts.is_empty()
    }

    /// Where this machine reaches one of its ports.
    pub(crate) fn local_address(&self, port: u16) -> SocketAddr {
        if self.address.is_unspecified() {
            (Ipv4Addr::LOCALHOST, port).into()
        } else {
            (self.address, port).into()
        }
    }

    /// `HOST:PORT`, by which another machine reaches one of its ports.
    pub(crate) fn remote_authority(&self, port: u16) -> String {
        match self.allowed_hosts.first() {
            Some(host) => firedrill_model::Destination::new(host, port).to_string(),
            None => self.local_address(port).to_string(),
        }
    }

    /// `host` is plain.
    pub(crate) fn is_own_host(&self, host: &str) -> bool {
        is_loopback_host(host)
            || (!self.address.is_unspecified() && host.parse() == Ok(self.address))
            || (self.allowed_hosts.iter()).any(|allowed| host_matches(allowed, host))
    }

    /// Whether a `Host` header names this machine, and not a name that was rebound to it.
    pub fn admits(&self, authority: &str) -> bool {
        // Nearly every request has this form, which needs no parsing.
        let port = authority.strip_prefix("127.0.0.1:");
        if port.is_some_and(|port| port.parse::<u16>().is_ok()) {
            return true;
        }
        let Ok(parsed) = authority.parse::<Authority>() else {
            return false;
        };
        let after_host = authority.strip_prefix(parsed.host());
        let is_host_and_port = after_host == Some("") || parsed.port().is_some();
        is_host_and_port && !authority.contains('@') && self.is_own_host(&plain_host(parsed.host()))
    }

    /// The same for an `Origin` header.
    pub(crate) fn admits_origin(&self, origin: &str) -> bool {
        let authority = origin.split_once("://");
        matches!(authority, Some(("http" | "https", authority)) if self.admits(authority))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machine_s_own_names_are_admitted() {
        let names = ["World:8080".to_owned()];
        let token = Some("made-up-0a1b2c3d4e5f");
        let exposed = Network::new(Some([10, 0, 0, 1].into()), &names, token).unwrap();
        for (authority, by_default, when_exposed) in [
            ("127.0.0.1:1", true, true),
            ("LOCALHOST", true, true),
            ("[::1]:80", true, true),
            ("world:9", false, true),
            ("10.0.0.1:9", false, true),
            ("10.0.0.2:9", false, false),
            ("world.example.com", false, false),
            ("example.com@localhost:1", false, false),
            ("localhost:1.example.com", false, false),
            ("localhost/a", false, false),
            ("", false, false),
        ] {
            let admitted = [&Network::default(), &exposed].map(|network| network.admits(authority));
            assert_eq!(admitted, [by_default, when_exposed], "{authority}");
        }
    }

    #[test]
    fn off_loopback_a_token_is_needed() {
        let everywhere = Some(Ipv4Addr::UNSPECIFIED.into());
        for token in [None, Some("short"), Some("TOKEN=0a1b2c3d4e5f6a7b")] {
            assert!(Network::new(everywhere, &[], token).is_err(), "{token:?}");
        }
    }
}
