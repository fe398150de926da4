//! Where a program's model is: at the vendor, or at a base URL that the user has set.

use firedrill_model::{Destination, Environment, Error, Result, is_loopback_host};
use url::{Host, Position, Url};

pub const BASE_URL_VARIABLES: [&str; 2] = ["OPENAI_BASE_URL", "ANTHROPIC_BASE_URL"];
/// For a replay, since the vendors' clients do not start without a key.
pub const STAND_IN_KEY: &str = "sk-firedrill-replay-0123456789";
const KEY_VARIABLES: [&str; 2] = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY"];
const ADDRESSES_VARIABLE: &str = "FIREDRILL_MODEL_ADDRESSES";
/// In the order of [`BASE_URL_VARIABLES`].
const VENDOR_URLS: [&str; 2] = ["https://api.openai.com/v1", "https://api.anthropic.com"];
/// Our own base URLs go on with the proxy's token, the variable's index, and the user's path.
pub(crate) const BASE_PATH: &str = "/firedrill-model/";

#[derive(Default)]
pub(crate) struct ModelServers {
    /// In the order of [`BASE_URL_VARIABLES`].
    base_urls: Vec<BaseUrl>,
    /// Those whose connections the proxy opens.
    destinations: Vec<Destination>,
    /// Plain base URLs on this machine or at an address. Only a preload sends these to the proxy.
    addresses: Vec<Destination>,
}

struct BaseUrl {
    url: Url,
    /// Whether the program gets one of ours in its place.
    is_replaced: bool,
}

impl ModelServers {
    /// `recorded_hosts` are those that a replay has calls to. Unless `may_forward`, no request
    /// goes on to a server.
    pub fn of(
        environment: &Environment,
        recorded_hosts: &[String],
        may_forward: bool,
    ) -> Result<Self> {
        let mut servers = Self::default();
        for (variable, vendor_url) in BASE_URL_VARIABLES.into_iter().zip(VENDOR_URLS) {
            let own_url = environment.get(variable).map_or(vendor_url, String::as_str);
            let url = parse(variable, own_url)?;
            servers.add(&parse(variable, vendor_url)?);
            servers.add(&url);
            // A program may have a default of its own, or a dotenv file. Ours would take its place,
            // and send that server's key to the vendor.
            let is_replaced = environment.contains_key(variable) || !may_forward;
            servers.base_urls.push(BaseUrl { url, is_replaced });
        }
        // A program that names its server in code must not get past a replay.
        for host in recorded_hosts {
            for url in ["http", "https"]
                .map(|scheme| Url::parse(&format!("{scheme}://{host}")))
                .iter()
                .flatten()
            {
                servers.add(url);
            }
        }
        Ok(servers)
    }

    fn add(&mut self, url: &Url) {
        let destination = destination_of(url);
        if self.has(&destination) {
            return;
        }
        // The session's authority vouches for no address, and a program reaches this machine directly.
        if matches!(url.host(), Some(Host::Domain(_))) && !is_loopback_host(&destination.host) {
            self.destinations.push(destination);
        } else if url.scheme() == "http" {
            self.addresses.push(destination);
        }
    }

    pub fn hosts(&self) -> impl Iterator<Item = &String> {
        self.destinations
            .iter()
            .map(|destination| &destination.host)
    }

    pub fn has(&self, destination: &Destination) -> bool {
        self.destinations.contains(destination) || self.addresses.contains(destination)
    }

    /// The base URLs that lead to the proxy at `origin`. A host for which `is_in_world` holds is
    /// left to its Tool.
    pub fn variables(
        &self,
        origin: &str,
        token: &str,
        is_in_world: impl Fn(&str) -> bool,
    ) -> Environment {
        let mut variables = Environment::new();
        if !self.addresses.is_empty() {
            let addresses = Vec::from_iter(self.addresses.iter().map(ToString::to_string));
            variables.insert(ADDRESSES_VARIABLE.into(), addresses.join(","));
        }
        for (index, BaseUrl { url, is_replaced }) in self.base_urls.iter().enumerate() {
            if *is_replaced && !is_in_world(url.host_str().unwrap_or_default()) {
                let rest = url[Position::BeforePath..].trim_end_matches('/');
                let own_url = format!("{origin}{BASE_PATH}{token}/{index}{rest}");
                variables.insert(BASE_URL_VARIABLES[index].into(), own_url);
            }
        }
        variables
    }

    /// Where a request is meant to go. `rest` follows the token in one of our base URLs.
    pub fn url_for(&self, rest: &str) -> Option<Url> {
        let (index, path) = rest.split_once('/')?;
        let base_url = &self.base_urls.get(index.parse::<usize>().ok()?)?.url;
        Url::parse(&format!("{}/{path}", &base_url[..Position::BeforePath])).ok()
    }
}

pub(super) fn stand_in_keys() -> Environment {
    KEY_VARIABLES
        .map(|name| (name.into(), STAND_IN_KEY.into()))
        .into()
}

/// The error leaves the value out, since it may hold a password.
fn parse(variable: &str, text: &str) -> Result<Url> {
    match Url::parse(text.trim()) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        _ => Err(Error::invalid(format!(
            "{variable} must start with http:// or https://, for the model to be recorded."
        ))),
    }
}

pub(super) fn destination_of(url: &Url) -> Destination {
    let port = url.port_or_known_default().unwrap_or_default();
    Destination::new(url.host_str().unwrap_or_default(), port)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_that_the_user_left_unset_stays_so_unless_nothing_is_forwarded() {
        let servers = ModelServers::of(&Environment::new(), &[], true).unwrap();
        assert_eq!(servers.variables("", "T", |_| false), Environment::new());
    }

    #[test]
    fn a_replay_answers_at_the_servers_of_its_recording() {
        let recorded = ["localhost:11434".into(), "llm.corp.test".into()];
        let servers = ModelServers::of(&Environment::new(), &recorded, false).unwrap();
        assert!(servers.has(&Destination::new("llm.corp.test", 443)));
        assert_eq!(
            servers.variables("", "T", |_| false)[ADDRESSES_VARIABLE],
            "localhost:11434"
        );
    }

    #[test]
    fn a_request_to_our_base_url_goes_where_the_user_s_led() {
        let own = [(
            "OPENAI_BASE_URL".into(),
            "https://llm.corp.test:8443/openai/v1/".into(),
        )];
        let servers = ModelServers::of(&own.into(), &[], false).unwrap();
        let variables = servers.variables("http://127.0.0.1:9", "T", |_| false);
        for (variable, path, meant) in [
            (
                "OPENAI_BASE_URL",
                "/responses?a=1",
                "https://llm.corp.test:8443/openai/v1/responses?a=1",
            ),
            (
                "ANTHROPIC_BASE_URL",
                "/v1/messages",
                "https://api.anthropic.com/v1/messages",
            ),
            (
                "ANTHROPIC_BASE_URL",
                "//other.test/",
                "https://api.anthropic.com//other.test/",
            ),
        ] {
            let asked = format!("{}{path}", variables[variable]);
            let rest = asked
                .strip_prefix("http://127.0.0.1:9/firedrill-model/T/")
                .unwrap();
            assert_eq!(servers.url_for(rest).unwrap().as_str(), meant);
        }
        assert!(servers.has(&Destination::new("api.openai.com", 443)));
        assert!(servers.has(&Destination::new("llm.corp.test", 8443)));
        assert!(!servers.has(&Destination::new("llm.corp.test", 5432)));
        assert_eq!(
            servers
                .variables("", "T", |host| host == "llm.corp.test")
                .len(),
            1
        );
    }
}
