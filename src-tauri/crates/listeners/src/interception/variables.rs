//! The variables of an intercepted program. They add to the user's own, and take none away.

use std::path::PathBuf;

use firedrill_model::{Environment, Result, json, source::Protocol};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::{
    files::{Files, Roots},
    names::*,
    own_variables::OwnVariables,
    types::WorldSide,
};
use crate::binding::Endpoint;

pub(super) fn with_proxy(
    own: &OwnVariables,
    proxy: &Endpoint,
    files: &Files,
) -> Result<Environment> {
    let url = proxy_url(proxy);
    let mut variables = with_roots(&own.effective, files)?;
    let mut set_in_both_cases = |name: &str, value: &str| {
        variables.extend([name.into(), name.to_lowercase()].map(|name| (name, value.into())));
    };
    for name in PROXY_VARIABLES {
        set_in_both_cases(name, &url);
    }
    // The user's own could exempt a host that a Tool stands in for, so the proxy applies it.
    set_in_both_cases(NO_PROXY, UNPROXIED_HOSTS);

    for (list, separator) in PRELOAD_LISTS {
        if let Some(ours) = files.preloads.entry_in(list) {
            let entries = [&ours].into_iter().chain(own.given.get(list));
            variables.insert(
                list.into(),
                Vec::from_iter(entries.cloned()).join(separator),
            );
        }
    }
    let mut replaced = own.given.clone();
    replaced.retain(|name, _| is_about_network(name));
    let others = [
        (PROXY, url),
        (HOSTS, files.hosts.join(",")),
        (DIRECTORY, files.directory.to_string_lossy().into()),
        (PRELOADS, files.preloads.0.to_string_lossy().into()),
        (REPLACED, json::text(&replaced)),
    ];
    variables.extend(others.map(|(name, value)| (name.to_owned(), value)));
    Ok(variables)
}

fn with_roots(own: &Environment, files: &Files) -> Result<Environment> {
    let mut variables = Environment::new();
    let usual = ROOT_VARIABLES.map(|names| (names, Roots::System));
    for (names, otherwise) in usual.into_iter().chain([(DENO_ROOTS, Roots::None)]) {
        let own_path = names.iter().find_map(|name| own.get(*name));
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

pub(super) fn encoded(token: &str) -> String {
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
        all.extend(with_proxy(&OwnVariables::of(own), &proxy, files).unwrap());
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
        let mut changed = variables.clone();
        changed.insert("https_proxy".into(), "http://later.test:3128".into());
        *changed.get_mut("NODE_OPTIONS").unwrap() += " --later";
        let found = OwnVariables::of(&changed).given;
        assert_eq!(found["https_proxy"], "http://later.test:3128");
        assert_eq!(found["NODE_OPTIONS"], "--no-warnings --later");
    }

    #[test]
    fn with_no_hosts_nothing_more_is_trusted() {
        let files = Files::write_temporary(Vec::new()).unwrap();
        let variables = intercepted(&Environment::new(), &files);
        assert!(!variables.contains_key("SSL_CERT_FILE") && variables.contains_key("HTTPS_PROXY"));
    }
}
