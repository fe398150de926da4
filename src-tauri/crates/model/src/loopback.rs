//! The URLs that Firedrill may call.

use url::{Host, Url};

/// Parses a URL that Firedrill itself will call. It calls nothing beyond this machine.
pub fn loopback_url(text: &str) -> Result<Url, String> {
    let url = Url::parse(text).map_err(|error| format!("`{text}` is not a URL: {error}."))?;
    let is_loopback = match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    let has_credentials = !url.username().is_empty() || url.password().is_some();
    if !is_loopback || url.scheme() != "http" || has_credentials {
        return Err(format!(
            "`{text}` is not a loopback URL, such as http://127.0.0.1:3000."
        ));
    }
    Ok(url)
}
