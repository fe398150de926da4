//! The hosts and base paths at which an API is served.

use firedrill_model::{HostRule, PathPattern, field_names::words, is_loopback_host, json};
use serde_json::Value;

use super::{entries, items};

const MAX_HOSTS: usize = 32;
const MAX_BASE_PATHS: usize = 8;
const MAX_URLS_OF_A_SERVER: usize = 16;
const TENANT_WORDS: [&str; 10] = [
    "subdomain",
    "tenant",
    "shop",
    "store",
    "account",
    "company",
    "org",
    "organization",
    "customer",
    "workspace",
];

#[derive(Default)]
pub(crate) struct Servers {
    /// Those that a Tool can stand in for.
    pub hosts: Vec<String>,
    /// The first is the usual one, and may be empty.
    pub base_paths: Vec<String>,
}

impl Servers {
    pub fn read(document: &Value) -> Self {
        let mut servers = Self::default();
        if document.get("host").is_some() || document.get("basePath").is_some() {
            let text = |key: &str| document[key].as_str().unwrap_or_default();
            let host = text("host").rsplit("://").next().unwrap_or_default();
            servers.add_url(&format!("//{host}/{}", text("basePath")));
        }
        servers.add(&document["servers"]);
        if servers.base_paths.is_empty() {
            servers.base_paths.push(String::new());
        }
        servers
    }

    pub fn add(&mut self, servers: &Value) {
        for server in items(servers) {
            for url in urls_of(server) {
                self.add_url(&url);
            }
        }
    }

    fn add_url(&mut self, url: &str) {
        let url = url.trim().split(['?', '#']).next().unwrap_or_default();
        let (authority, path) = match url
            .split_once("//")
            .filter(|(scheme, _)| !scheme.contains('/'))
        {
            Some((_, rest)) => rest.split_once('/').unwrap_or((rest, "")),
            None => match url.split_once('/').unwrap_or((url, "")) {
                (host, path) if host.contains(['.', ':']) && !host.starts_with('.') => (host, path),
                _ => ("", url),
            },
        };
        let host = authority
            .rsplit('@')
            .next()
            .and_then(|host| host.split(':').next());
        if let Ok(rule) = host.unwrap_or_default().parse::<HostRule>()
            && !rule.is_address()
            && !is_loopback_host(&rule.name)
            && !self.hosts.contains(&rule.name)
            && self.hosts.len() < MAX_HOSTS
        {
            self.hosts.push(rule.name);
        }

        let segments = path
            .split('/')
            .filter(|segment| !matches!(*segment, "" | "."));
        let base_path = String::from_iter(segments.flat_map(|segment| ["/", segment]));
        let is_usable = base_path.is_empty()
            || PathPattern::parse(&base_path).is_ok() && !base_path.contains('{');
        if is_usable
            && !self.base_paths.contains(&base_path)
            && self.base_paths.len() < MAX_BASE_PATHS
        {
            self.base_paths.push(base_path);
        }
    }
}

/// With each listed value of its variables. A customer's own name that starts the host may be any. A
/// region or an app's may not, since others are hosted beside it.
fn urls_of(server: &Value) -> Vec<String> {
    let written = server["url"]
        .as_str()
        .or(server.as_str())
        .unwrap_or_default();
    let mut urls = vec![written.to_owned()];
    for (name, variable) in entries(&server["variables"]) {
        let placeholder = format!("{{{name}}}");
        let mut values = Vec::from_iter(
            variable
                .get("default")
                .into_iter()
                .chain(items(&variable["enum"]))
                .map(json::plain_text),
        );
        let domain = written
            .split_once(&format!("//{placeholder}."))
            .and_then(|(_, rest)| rest.split('/').next());
        let names_tenant = words(name)
            .iter()
            .any(|word| TENANT_WORDS.contains(&word.as_str()));
        if variable.get("enum").is_none() && names_tenant && domain.is_some_and(is_one_owners) {
            values.push("*".into());
        }
        let with_each = |url: &String| {
            Vec::from_iter(values.iter().map(|value| url.replace(&placeholder, value)))
        };
        if !values.is_empty() {
            urls = urls
                .iter()
                .flat_map(with_each)
                .take(MAX_URLS_OF_A_SERVER)
                .collect();
        }
    }
    urls
}

/// `example.com` is, and `co.uk` is not.
fn is_one_owners(domain: &str) -> bool {
    match Vec::from_iter(domain.split('.'))[..] {
        [] | [_] => false,
        [second, top] => top.len() > 2 || second.len() > 3,
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn names_become_hosts_and_this_machine_does_not() {
        let servers = Servers::read(&json!({"servers": [
            {"url": "http://localhost:3000/v1/"},
            {"url": "https://{shop}.example.com/{version}", "variables": {
                "shop": {"default": "demo"},
                "version": {"default": "v1", "enum": ["v1", "v2"]},
            }},
            {"url": "API.example.org:8443"},
            {"url": "/internal"},
        ]}));
        assert_eq!(
            servers.hosts,
            ["demo.example.com", "*.example.com", "api.example.org"]
        );
        assert_eq!(servers.base_paths, ["/v1", "/v2", "", "/internal"]);
    }
}
