//! The variables of an intercepted program. They add to the user's own, and take none away.

use std::path::PathBuf;

use firedrill_model::{Environment, Logged, Result, json, own_environment, source::Protocol};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::{
    files::{Files, NODE_PRELOAD, PYTHON_FOLDER, Roots},
    types::{Interception, WorldSide},
};
use crate::binding::Endpoint;

/// Each is read in lower case too.
const PROXY_VARIABLES: [&str; 3] = ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY"];
const NO_PROXY: &str = "NO_PROXY";
/// Each takes the place of a client's roots. One that is not set stands for the next that is.
const ROOT_VARIABLES: [&[&str]; 5] = [
    &["SSL_CERT_FILE"],
    &["CURL_CA_BUNDLE", "SSL_CERT_FILE"],
    &["REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"],
    &["HTTPLIB2_CA_CERTS", "SSL_CERT_FILE"],
    &["GIT_SSL_CAINFO", "SSL_CERT_FILE"],
];
/// These add to the client's roots. Node's own is only read: the preload sees to its trust, and
/// with that variable Node 20 takes 20 ms longer to start.
const DENO_ROOTS: &[&str] = &["DENO_CERT", "NODE_EXTRA_CA_CERTS"];
const NODE_OPTIONS: &str = "NODE_OPTIONS";
const PYTHON_PATH: &str = "PYTHONPATH";
/// The user's own values, as JSON, so that a second interception replaces the first.
const REPLACED: &str = "FIREDRILL_REPLACED";
const PATH_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

/// Those variables that interception changes, as the program would have had them.
#[derive(Clone, PartialEq)]
pub struct OwnVariables(Environment);

fn with_lower_case(name: &str) -> [String; 2] {
    [name.to_owned(), name.to_lowercase()]
}

fn is_about_network(name: &str) -> bool {
    let upper_case = name.to_uppercase();
    PROXY_VARIABLES.contains(&upper_case.as_str())
        || upper_case == NO_PROXY
        || DENO_ROOTS.contains(&name)
        || ROOT_VARIABLES.iter().any(|names| names[0] == name)
}

impl OwnVariables {
    /// A relative path in `environment` starts at its `PWD`.
    pub fn of(environment: &Environment) -> Self {
        if let Some(replaced) = environment.get(REPLACED)
            && let Some(own) = serde_json::from_str(replaced).or_log("read the replaced variables")
        {
            return Self(own);
        }

        let mut own = environment.clone();
        own.retain(|name, value| {
            let is_changed = is_about_network(name) || name == NODE_OPTIONS || name == PYTHON_PATH;
            is_changed && !value.is_empty()
        });
        let folder = PathBuf::from(environment.get("PWD").map_or("", String::as_str));
        for name in ROOT_VARIABLES
            .map(|names| names[0])
            .iter()
            .chain(DENO_ROOTS)
        {
            if let Some(path) = own.get_mut(*name) {
                *path = folder.join(&path).to_string_lossy().into();
            }
        }
        Self(own)
    }

    /// For a child that gets only `given`. The proxy connects for it from this process, so this
    /// process's way onto the network holds too.
    pub fn of_child(given: &Environment) -> Self {
        let Self(mut own) = Self::of(&own_environment());
        own.retain(|name, _| is_about_network(name));
        own.extend(Self::of(given).0);
        Self(own)
    }

    pub(super) fn as_environment(&self) -> &Environment {
        &self.0
    }

    pub(super) fn with_proxy(&self, proxy: &Endpoint, files: &Files) -> Result<Environment> {
        let url = proxy_url(proxy);
        let mut variables = self.with_roots(files)?;
        for name in PROXY_VARIABLES
            .iter()
            .flat_map(|name| with_lower_case(name))
        {
            variables.insert(name, url.clone());
        }
        // The user's own could exempt a host that a Tool stands in for, so the proxy applies it.
        for name in with_lower_case(NO_PROXY) {
            variables.insert(name, "localhost,127.0.0.1,::1".into());
        }

        let path_of = |name| files.directory.join(name).to_string_lossy().into_owned();
        let require = format!("--require {}", json::text(&path_of(NODE_PRELOAD)));
        let python_path = self.before_own(path_of(PYTHON_FOLDER), PATH_SEPARATOR, PYTHON_PATH);
        let directory = files.directory.to_string_lossy().into_owned();
        let others = [
            (NODE_OPTIONS, self.before_own(require, " ", NODE_OPTIONS)),
            (PYTHON_PATH, python_path),
            ("FIREDRILL_PROXY", url),
            ("FIREDRILL_HOSTS", files.hosts.join(",")),
            ("FIREDRILL_INTERCEPTION_DIR", directory),
            (REPLACED, json::text(&self.0)),
        ];
        variables.extend(others.map(|(name, value)| (name.to_owned(), value)));
        Ok(variables)
    }

    fn before_own(&self, ours: String, separator: &str, name: &str) -> String {
        match self.0.get(name) {
            Some(own) => format!("{ours}{separator}{own}"),
            None => ours,
        }
    }

    fn with_roots(&self, files: &Files) -> Result<Environment> {
        let mut variables = Environment::new();
        let usual = ROOT_VARIABLES.map(|names| (names, Roots::System));
        for (names, otherwise) in usual.into_iter().chain([(DENO_ROOTS, Roots::None)]) {
            let own_path = names.iter().find_map(|name| self.0.get(*name));
            let roots = match own_path.map(PathBuf::from) {
                // Only `requests` takes a folder, and the preload sees to its trust.
                Some(path) if path.is_dir() => continue,
                Some(path) => Roots::in_file(path),
                None => otherwise,
            };
            if let Some(bundle) = files.bundle_with(roots)? {
                variables.insert(names[0].into(), bundle.to_string_lossy().into());
            }
        }
        Ok(variables)
    }
}

fn encoded(token: &str) -> String {
    const ESCAPED: &percent_encoding::AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-');
    utf8_percent_encode(token, ESCAPED).to_string()
}

fn proxy_url(proxy: &Endpoint) -> String {
    let credential = format!("://firedrill:{}@", encoded(&proxy.token));
    proxy.url.replacen("://", &credential, 1)
}

/// For each variable in which a recipe puts the token, that token in the vendor's shape.
pub(super) fn keys(side: &WorldSide, proxy_token: &str) -> Environment {
    let [_, token_variable] = Protocol::Http.variables();
    let mut keys = Environment::new();
    for tool in side.handle.catalog().tools() {
        if tool.manifest.hosts.as_ref().is_none_or(Vec::is_empty) {
            continue;
        }
        let token = side.route_tokens.get(tool.id());
        let token = token.map_or(proxy_token, String::as_str);
        for recipe in &tool.manifest.connections {
            let prefix = recipe.token_prefix.as_deref().unwrap_or_default();
            for (name, source) in &recipe.environment {
                if *source == token_variable {
                    keys.insert(name.clone(), format!("{prefix}{token}"));
                }
            }
        }
    }
    keys
}

/// Sets the variables on another machine, with the token that is in `FIREDRILL_TOKEN` there.
pub(super) fn shell_script(interception: &Interception) -> String {
    let token = &interception.proxy.token;
    let mut script = String::from(
        ": \"${FIREDRILL_TOKEN:?must hold the token of the world}\"\n\
         firedrill_in_url=$(printf %s \"$FIREDRILL_TOKEN\" | sed 's|/|%2F|g; s|+|%2B|g; s|=|%3D|g')\n",
    );
    let quote = |text: &str| format!("'{}'", text.replace('\'', r"'\''"));
    for (name, value) in &interception.environment {
        let word = if let Some(prefix) = value.strip_suffix(token) {
            format!("{}\"$FIREDRILL_TOKEN\"", quote(prefix))
        } else if let Some((start, end)) = value.split_once(&encoded(token)) {
            format!("{}\"$firedrill_in_url\"{}", quote(start), quote(end))
        } else if name == NODE_OPTIONS {
            format!("{}\"${{{name}:+ ${name}}}\"", quote(value))
        } else if name == PYTHON_PATH {
            format!("{}\"${{{name}:+:${name}}}\"", quote(value))
        } else if name == REPLACED {
            // These are this machine's, and may hold the password of its proxy.
            continue;
        } else {
            quote(value)
        };
        script += &format!("export {name}={word}\n");
    }
    script
}

#[cfg(test)]
mod tests {
    use super::*;

    fn environment(pairs: &[(&str, &str)]) -> Environment {
        let owned = |(name, value): &(&str, &str)| (name.to_string(), value.to_string());
        pairs.iter().map(owned).collect()
    }

    fn intercepted(own: &Environment, files: &Files) -> Environment {
        let proxy = Endpoint {
            url: "http://127.0.0.1:9".into(),
            token: "a/b".into(),
        };
        let mut all = own.clone();
        all.extend(OwnVariables::of(own).with_proxy(&proxy, files).unwrap());
        all
    }

    #[test]
    fn the_user_s_own_settings_are_kept_beside_ours() {
        let files = Files::write_temporary(vec!["api.bank.test".into()]).unwrap();
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("own.pem"), "OWN ROOT").unwrap();
        let own = environment(&[
            ("PWD", folder.path().to_str().unwrap()),
            ("CURL_CA_BUNDLE", "own.pem"),
            ("NODE_OPTIONS", "--no-warnings"),
            ("no_proxy", "*"),
        ]);

        let variables = intercepted(&own, &files);
        assert_eq!(
            variables["https_proxy"],
            "http://firedrill:a%2Fb@127.0.0.1:9"
        );
        assert_eq!(variables["no_proxy"], "localhost,127.0.0.1,::1");
        assert!(variables["NODE_OPTIONS"].ends_with("preload.cjs\" --no-warnings"));
        let authority = files.authority.as_ref().unwrap().certificate_pem();
        let roots_in = |name: &str| std::fs::read_to_string(&variables[name]).unwrap();
        assert_eq!(
            roots_in("REQUESTS_CA_BUNDLE"),
            format!("OWN ROOT\n{authority}")
        );
        assert_eq!(roots_in("DENO_CERT").trim(), authority.trim());
        assert!(roots_in("SSL_CERT_FILE").matches("BEGIN").count() > 1);

        // A shell that has the variables of an earlier world gets the same as a fresh one.
        assert_eq!(intercepted(&variables, &files), variables);
    }

    #[test]
    fn with_no_hosts_nothing_more_is_trusted() {
        let files = Files::write_temporary(Vec::new()).unwrap();
        let variables = intercepted(&Environment::new(), &files);
        assert!(!variables.contains_key("SSL_CERT_FILE") && variables.contains_key("HTTPS_PROXY"));
    }
}
