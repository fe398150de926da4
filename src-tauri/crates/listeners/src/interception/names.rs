//! The variables that interception reads and sets.

use crate::models::BASE_URL_VARIABLES;

/// These and the next are read in lower case too.
pub const PROXY_VARIABLES: [&str; 3] = ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY"];
pub const NO_PROXY: &str = "NO_PROXY";
pub const UNPROXIED_HOSTS: &str = "localhost,127.0.0.1,::1";
/// The first of each takes the place of a client's roots. If it is not set, the client would have
/// used the next that is.
pub const ROOT_VARIABLES: [&[&str]; 5] = [
    &["SSL_CERT_FILE"],
    &["CURL_CA_BUNDLE", "SSL_CERT_FILE"],
    &["REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"],
    &["HTTPLIB2_CA_CERTS", "SSL_CERT_FILE"],
    &["GIT_SSL_CAINFO", "SSL_CERT_FILE"],
];
/// These add to the client's roots. Node's own is only read: the preload sees to its trust, and
/// with that variable Node 20 takes 20 ms longer to start.
pub const DENO_ROOTS: &[&str] = &["DENO_CERT", "NODE_EXTRA_CA_CERTS"];
pub const NODE_OPTIONS: &str = "NODE_OPTIONS";
pub const PYTHON_PATH: &str = "PYTHONPATH";
pub const LIBRARIES: &str = "LD_PRELOAD";
const PATH_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };
/// Each is a list with this separator, and begins with one of the preloads.
pub const PRELOAD_LISTS: [(&str, &str); 3] = [
    (NODE_OPTIONS, " "),
    (PYTHON_PATH, PATH_SEPARATOR),
    (LIBRARIES, ":"),
];

pub const PROXY: &str = "FIREDRILL_PROXY";
pub const HOSTS: &str = "FIREDRILL_HOSTS";
pub const PRELOADS: &str = "FIREDRILL_PRELOADS";
pub const DIRECTORY: &str = "FIREDRILL_INTERCEPTION_DIR";
/// The user's own values, as JSON, so that a second interception replaces the first.
pub const REPLACED: &str = "FIREDRILL_REPLACED";

pub fn is_about_network(name: &str) -> bool {
    let upper_case = name.to_uppercase();
    PROXY_VARIABLES.contains(&upper_case.as_str())
        || upper_case == NO_PROXY
        || names_roots(name)
        || BASE_URL_VARIABLES.contains(&name)
}

pub fn names_roots(name: &str) -> bool {
    DENO_ROOTS.contains(&name) || ROOT_VARIABLES.iter().any(|names| names[0] == name)
}

/// `None` unless it is one of [`PRELOAD_LISTS`].
pub fn separator_of(name: &str) -> Option<&'static str> {
    let list = PRELOAD_LISTS.iter().find(|(list, _)| *list == name);
    list.map(|(_, separator)| *separator)
}
