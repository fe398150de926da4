//! The way to a host outside the world: straight there, or by the user's own proxy.

use std::{error::Error, time::Duration};

use axum::http::{HeaderValue, Method, Request, Uri, header};
use firedrill_model::{Destination, Environment, is_loopback_host};
use hyper::client::conn::http1;
use hyper_util::{
    client::{
        legacy::connect::{HttpConnector, proxy::SocksV5},
        proxy::matcher::{Intercept, Matcher},
    },
    rt::TokioIo,
};
use tokio_rustls::TlsConnector;
use tower_service::Service;

use super::failure::Failure;
use crate::{client::innermost_cause, server::Stream, tls::SYSTEM_CONNECTOR};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

type Connected = Result<Box<dyn Stream>, Box<dyn Error + Send + Sync>>;

/// The proxies that a program would have used, had it not been given ours.
pub(crate) struct Upstream(Matcher);

pub(crate) enum Path {
    Direct,
    Through(Box<Intercept>),
}

impl Upstream {
    pub fn of(environment: &Environment) -> Self {
        // As in curl, the name in lower case comes first.
        let read = |name: &str| {
            let names = [name.to_owned(), name.to_uppercase()];
            let mut values = names.iter().filter_map(|name| environment.get(name));
            values.find(|value| !value.is_empty()).cloned()
        };
        let matcher = Matcher::builder()
            .all(read("all_proxy").unwrap_or_default())
            .http(read("http_proxy").unwrap_or_default())
            .https(read("https_proxy").unwrap_or_default())
            .no(read("no_proxy").unwrap_or_default());
        Self(matcher.build())
    }

    pub fn path_to(&self, destination: &Destination, scheme: &str) -> Path {
        if !is_loopback_host(&destination.host)
            && let Ok(uri) = format!("{scheme}://{destination}").parse()
            && let Some(proxy) = self.0.intercept(&uri)
        {
            return Path::Through(Box::new(proxy));
        }
        Path::Direct
    }
}

impl Path {
    /// One that takes whole requests, as a SOCKS proxy does not.
    pub fn http_proxy(&self) -> Option<&Intercept> {
        match self {
            Self::Through(proxy) if matches!(proxy.uri().scheme_str(), Some("http" | "https")) => {
                Some(proxy)
            }
            _ => None,
        }
    }

    pub async fn tunnel_to(&self, destination: &Destination) -> Result<Box<dyn Stream>, Failure> {
        in_time(destination, self.open_tunnel(destination)).await
    }

    /// Over TLS, if there is a connector for it.
    pub async fn connect_with(
        &self,
        destination: &Destination,
        tls: Option<&TlsConnector>,
    ) -> Result<Box<dyn Stream>, Failure> {
        let stream = self.tunnel_to(destination).await?;
        in_time(destination, secure_with(tls, &destination.host, stream)).await
    }

    async fn open_tunnel(&self, destination: &Destination) -> Connected {
        let Self::Through(proxy) = self else {
            return connect(format!("http://{destination}").parse()?).await;
        };
        match proxy.uri().scheme_str().unwrap_or_default() {
            "http" | "https" => ask_http_proxy(proxy, destination).await,
            "socks5" | "socks5h" => ask_socks_proxy(proxy, destination).await,
            other => Err(format!("your proxy speaks {other}, which is not supported").into()),
        }
    }
}

pub(super) async fn connect_to_proxy(proxy: &Intercept) -> Result<Box<dyn Stream>, Failure> {
    let name = format!("your proxy {}", proxy.uri());
    in_time(name, open_proxy(proxy)).await
}

async fn in_time(
    name: impl std::fmt::Display,
    connecting: impl Future<Output = Connected>,
) -> Result<Box<dyn Stream>, Failure> {
    match tokio::time::timeout(CONNECT_TIMEOUT, connecting).await {
        Ok(Ok(stream)) => Ok(stream),
        Ok(Err(error)) => Err(Failure::unreachable(name, innermost_cause(&*error))),
        Err(_) => Err(Failure::unreachable(name, "no answer in 30 seconds")),
    }
}

/// It tries a name's IPv6 and IPv4 addresses side by side.
fn connector() -> HttpConnector {
    let mut connector = HttpConnector::new();
    connector.enforce_http(false);
    connector.set_nodelay(true);
    connector
}

async fn connect(uri: Uri) -> Connected {
    Ok(Box::new(connector().call(uri).await?.into_inner()))
}

/// The system's own, if `scheme` is `https`.
pub(super) fn tls_for(scheme: &str) -> Option<&'static TlsConnector> {
    (scheme == "https").then(|| &*SYSTEM_CONNECTOR)
}

async fn secure_with(tls: Option<&TlsConnector>, host: &str, stream: Box<dyn Stream>) -> Connected {
    let Some(tls) = tls else {
        return Ok(stream);
    };
    let name = host.to_owned().try_into()?;
    Ok(Box::new(tls.connect(name, stream).await?))
}

async fn open_proxy(proxy: &Intercept) -> Connected {
    let uri = proxy.uri();
    let stream = connect(uri.clone()).await?;
    let host = uri.host().unwrap_or_default();
    secure_with(tls_for(uri.scheme_str().unwrap_or_default()), host, stream).await
}

async fn ask_http_proxy(proxy: &Intercept, destination: &Destination) -> Connected {
    let opened = open_proxy(proxy).await.map_err(|error| {
        let cause = innermost_cause(&*error);
        format!("your proxy {} failed: {cause}", proxy.uri())
    });
    let (mut sender, connection) = http1::handshake(TokioIo::new(opened?)).await?;
    tokio::spawn(connection.with_upgrades());

    let mut request = Request::new(String::new());
    *request.method_mut() = Method::CONNECT;
    *request.uri_mut() = destination.to_string().parse()?;
    let headers = request.headers_mut();
    headers.insert(
        header::HOST,
        HeaderValue::try_from(destination.to_string())?,
    );
    if let Some(credential) = proxy.basic_auth() {
        headers.insert(header::PROXY_AUTHORIZATION, credential.clone());
    }
    let response = sender.send_request(request).await?;
    if !response.status().is_success() {
        return Err(format!("your proxy {} answered {}", proxy.uri(), response.status()).into());
    }
    Ok(Box::new(TokioIo::new(hyper::upgrade::on(response).await?)))
}

async fn ask_socks_proxy(proxy: &Intercept, destination: &Destination) -> Connected {
    let mut socks = SocksV5::new(proxy.uri().clone(), connector());
    if let Some((user, password)) = proxy.raw_auth() {
        socks = socks.with_auth(user.into(), password.into());
    }
    let stream = socks.call(format!("http://{destination}").parse()?).await?;
    Ok(Box::new(stream.into_inner()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_user_s_variables_choose_the_path() {
        let variables = [
            ("https_proxy", "http://first.test:3128"),
            ("HTTPS_PROXY", "http://second.test:3128"),
            ("NO_PROXY", ".internal.test"),
        ];
        let environment = variables.map(|(name, value)| (name.to_owned(), value.to_owned()));
        let upstream = Upstream::of(&environment.into());
        for (host, scheme, expected) in [
            ("model.test", "https", Some("first.test")),
            ("model.test", "http", None),
            ("db.internal.test", "https", None),
            ("localhost", "https", None),
        ] {
            let path = upstream.path_to(&Destination::new(host, 443), scheme);
            let proxy = path.http_proxy().and_then(|proxy| proxy.uri().host());
            assert_eq!(proxy, expected, "{scheme} {host}");
        }
    }
}
