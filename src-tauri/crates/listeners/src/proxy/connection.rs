//! One connection to the proxy: whose it is, and where each request on it goes.

use std::sync::{Arc, Mutex};

use axum::{
    http::{HeaderMap, Method, Request, StatusCode, Uri, header},
    response::Response,
};
use base64::{Engine, prelude::BASE64_STANDARD};
use firedrill_model::{Destination, Logged, lock};
use hyper::{body::Incoming, service::service_fn, upgrade::OnUpgrade};
use hyper_util::rt::TokioIo;
use tokio::io::BufReader;

use super::{
    egress::{self, Opening},
    failure::Failure,
    model_host::{self, ModelHost},
    permit::{Permit, Permits},
    stand_in::{Caller, StandIn},
    upstream::Path,
};
use crate::server::{self, Stream, http_server};

/// A preload sends the next four. With this one, the program itself wanted no proxy.
const DIRECT_HEADER: &str = "firedrill-direct";
/// With this one, the connection is in a pool that several worlds' callers share.
const REUSE_HEADER: &str = "firedrill-reuse";
/// With this one, the program has a connection from such a pool, and only asks if it may use it.
const PROBE_HEADER: &str = "firedrill-probe";
/// A tunnel to this host is a connection to the proxy itself, with the tunnel's credential.
const OWN_HOST: &str = "proxy.firedrill.invalid";

struct Connection {
    permits: Arc<Permits>,
    /// Set within a tunnel to [`OWN_HOST`].
    implied_caller: Option<Caller>,
    /// What the connection becomes once a CONNECT is answered.
    tunnel: Mutex<Option<Tunnel>>,
}

struct Tunnel {
    upgrade: OnUpgrade,
    caller: Caller,
    permit: Arc<Permit>,
    destination: Destination,
    far_end: FarEnd,
}

enum FarEnd {
    World,
    Model,
    Proxy,
    Outside(Box<dyn Stream>),
}

pub(super) async fn serve(stream: impl Stream, permits: Arc<Permits>) {
    let mut stream: Box<dyn Stream> = Box::new(stream);
    let mut implied_caller = None;
    loop {
        let Some(tunnel) = answer_requests(stream, &permits, implied_caller).await else {
            return;
        };
        let Some(upgraded) = tunnel.upgrade.await.or_log("open a tunnel") else {
            return;
        };
        let mut client = BufReader::new(TokioIo::new(upgraded));
        let mut destination = tunnel.destination;
        match tunnel.far_end {
            FarEnd::Proxy => {
                stream = Box::new(client);
                implied_caller = Some(tunnel.caller);
                continue;
            }
            FarEnd::World => {}
            FarEnd::Model => {
                let host = ModelHost {
                    permits,
                    caller: tunnel.caller,
                    destination,
                };
                return host.serve_tunnel(client, &tunnel.permit).await;
            }
            FarEnd::Outside(outside) => {
                match egress::carry(&mut client, outside, &tunnel.permit).await {
                    Opening::Carried => return,
                    Opening::MeantForWorld { host } => destination.host = host,
                }
            }
        }
        let stand_in = StandIn::new(permits, tunnel.caller, destination);
        return stand_in.serve_tunnel(client, &tunnel.permit).await;
    }
}

/// Until the connection ends, or becomes a tunnel.
async fn answer_requests(
    stream: Box<dyn Stream>,
    permits: &Arc<Permits>,
    implied_caller: Option<Caller>,
) -> Option<Tunnel> {
    let connection = Arc::new(Connection {
        permits: permits.clone(),
        implied_caller,
        tunnel: Mutex::default(),
    });
    let handler = service_fn(|request| {
        let connection = connection.clone();
        async move {
            let answer = connection.answer(request).await;
            crate::reply_plan::unless_dropped(answer.unwrap_or_else(Failure::into_response))
        }
    });
    let served = http_server()
        .preserve_header_case(true)
        .serve_connection(TokioIo::new(stream), handler)
        .with_upgrades()
        .await;
    if let Err(error) = served {
        tracing::debug!("A connection to the proxy ended: {error}");
    }
    lock(&connection.tunnel).take()
}

impl Connection {
    async fn answer(&self, mut request: Request<Incoming>) -> Result<Response, Failure> {
        if model_host::is_at_base_url(&request) {
            return model_host::answer_at_base_url(&self.permits, request).await;
        }
        let caller = self.caller_of(&request)?;
        let permit = self.permits.find(&caller.token);
        let permit = permit.ok_or_else(Failure::unknown_token)?;
        let destination = destination_of(request.method(), request.uri())?;
        let is_inside = permit.stands_in_for(&destination.host);

        if request.method() != Method::CONNECT {
            if is_inside {
                let stand_in = StandIn::new(self.permits.clone(), caller, destination);
                return Ok(server::respond(&stand_in, request).await);
            }
            if permit.records(&destination) {
                let scheme = request.uri().scheme_str().unwrap_or("http").to_owned();
                let host = ModelHost {
                    permits: self.permits.clone(),
                    caller,
                    destination,
                };
                return host.answer(&scheme, request).await;
            }
            return egress::forward(request, &destination, &permit).await;
        }

        let far_end = if destination.host == OWN_HOST {
            FarEnd::Proxy
        } else if is_inside {
            FarEnd::World
        } else if permit.records(&destination) {
            FarEnd::Model
        } else if request.headers().contains_key(PROBE_HEADER) {
            let nothing = async { Ok(Response::default()) };
            return egress::leave_world(&destination, &permit, nothing).await;
        } else {
            let path = if request.headers().contains_key(DIRECT_HEADER) {
                Path::Direct
            } else {
                permit.upstream.path_to(&destination, "https")
            };
            let connecting = path.tunnel_to(&destination);
            FarEnd::Outside(egress::leave_world(&destination, &permit, connecting).await?)
        };
        *lock(&self.tunnel) = Some(Tunnel {
            upgrade: hyper::upgrade::on(&mut request),
            caller,
            permit,
            destination,
            far_end,
        });
        Ok(Response::default())
    }

    fn caller_of(&self, request: &Request<Incoming>) -> Result<Caller, Failure> {
        if let Some(caller) = &self.implied_caller {
            return Ok(caller.clone());
        }
        Ok(Caller {
            token: offered_token(request.headers()).ok_or_else(Failure::unknown_token)?,
            may_reuse: !request.headers().contains_key(REUSE_HEADER),
        })
    }
}

fn destination_of(method: &Method, uri: &Uri) -> Result<Destination, Failure> {
    match (uri.scheme_str(), uri.host(), uri.port_u16()) {
        (None, Some(host), Some(port)) if method == Method::CONNECT => {
            Ok(Destination::new(host, port))
        }
        (Some("http"), Some(host), port) => Ok(Destination::new(host, port.unwrap_or(80))),
        (Some("https"), Some(host), port) => Ok(Destination::new(host, port.unwrap_or(443))),
        _ => Err(Failure::new(
            StatusCode::BAD_REQUEST,
            "This is a proxy. Send CONNECT HOST:PORT, or a request with its whole URL.",
        )),
    }
}

/// The password in `Proxy-Authorization`, whoever the user is.
fn offered_token(headers: &HeaderMap) -> Option<String> {
    let value = headers.get(header::PROXY_AUTHORIZATION)?.to_str().ok()?;
    let (_scheme, encoded) = value.trim().split_once(' ')?;
    let pair = String::from_utf8(BASE64_STANDARD.decode(encoded.trim()).ok()?).ok()?;
    Some(pair.split_once(':')?.1.to_owned())
}
