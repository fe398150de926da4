//! A request that never becomes a call. It is answered with the reason, and journalled without its
//! credentials.

use axum::{
    http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use firedrill_model::{Code, Credential, Logged, Status, redact, shorten};
use firedrill_world::{Exchange, HttpMessage, Refused};

use crate::{context::ListenerContext, incoming::Incoming, responses::json_response, routes::keys};

/// A client that was pointed here by mistake may carry a real secret anywhere else.
const HARMLESS_HEADERS: &[&str] = &[
    "accept",
    "accept-encoding",
    "accept-language",
    "connection",
    "content-encoding",
    "sec-fetch-mode",
    "transfer-encoding",
    "content-length",
    "content-type",
    "host",
    "mcp-method",
    "mcp-name",
    "mcp-protocol-version",
    "origin",
    "user-agent",
];

/// Boxed, since it is the rare side of most results here.
pub struct Refusal(Box<Reasons>);

pub struct Reasons {
    pub status: StatusCode,
    pub code: Code,
    pub message: String,
    pub suggestion: Option<String>,
    pub headers: HeaderMap,
    pub package_id: Option<String>,
    pub stack: Option<String>,
    /// The one that a request named in place of its own.
    pub meant_method: Option<String>,
    /// In place of the standard answer.
    pub response: Option<Response>,
}

impl std::ops::Deref for Refusal {
    type Target = Reasons;

    fn deref(&self) -> &Reasons {
        &self.0
    }
}

impl std::ops::DerefMut for Refusal {
    fn deref_mut(&mut self) -> &mut Reasons {
        &mut self.0
    }
}

impl Refusal {
    pub fn new(status: StatusCode, code: Code, message: impl Into<String>) -> Self {
        Self(Box::new(Reasons {
            status,
            code,
            message: redact(&message.into()).into_owned(),
            suggestion: None,
            headers: HeaderMap::new(),
            package_id: None,
            stack: None,
            meant_method: None,
            response: None,
        }))
    }

    pub fn suggest(mut self, suggestion: impl Into<String>) -> Self {
        self.suggestion = Some(suggestion.into()).filter(|suggestion| !suggestion.is_empty());
        self
    }

    pub fn header(mut self, name: HeaderName, value: &str) -> Self {
        if let Some(value) = HeaderValue::from_str(value).or_log("set a refusal's header") {
            self.headers.insert(name, value);
        }
        self
    }

    pub fn bad_body(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, Code::HttpBodyInvalid, message)
    }

    pub fn misdirected(message: String) -> Self {
        Self::new(
            StatusCode::MISDIRECTED_REQUEST,
            Code::HttpMisdirected,
            message,
        )
    }

    pub fn no_route(request: &Incoming) -> Self {
        Self::new(
            StatusCode::NOT_FOUND,
            Code::HttpRouteNotFound,
            format!(
                "There is no route {} {}.",
                request.method(),
                shorten(&redact(request.path()), 200)
            ),
        )
    }

    pub fn wrong_method(request: &Incoming, allowed: &[&str]) -> Self {
        let message = format!("This path does not take {}.", request.method());
        Self::new(
            StatusCode::METHOD_NOT_ALLOWED,
            Code::HttpMethodNotAllowed,
            message,
        )
        .suggest(format!("Use {}.", allowed.join(" or ")))
        .header(header::ALLOW, &allowed.join(", "))
    }

    pub fn wrong_media_type(request: &Incoming, wanted: &str) -> Self {
        let message = match request.media_type() {
            given if given.is_empty() => "The request has no Content-Type.".into(),
            given => format!(
                "The media type `{}` is not accepted here.",
                shorten(&given, 100)
            ),
        };
        Self::new(
            StatusCode::UNSUPPORTED_MEDIA_TYPE,
            Code::HttpContentTypeUnsupported,
            message,
        )
        .suggest(format!("Send {wanted}."))
    }

    pub fn unauthorized(token_source: &str, offered: Option<&str>, how: &str) -> Self {
        let message = match offered {
            None => "The request has no token where one is expected.",
            Some(token) if Credential::is_well_formed(token) => {
                "The token is for another listener, or from a world that has stopped."
            }
            Some(_) => "The token is not one that Firedrill issued.",
        };
        Self::new(StatusCode::UNAUTHORIZED, Code::HttpUnauthorized, message)
            .suggest(format!("Send {token_source} as {how}."))
    }

    pub fn to_refused(&self, request: &Incoming) -> Refused {
        let method = shorten(self.meant_method.as_deref().unwrap_or(request.method()), 20);
        let path = shorten(&redact(request.path()), 300);
        let answered_status = self.response.as_ref().map_or(self.status, Response::status);
        Refused {
            subject: format!("{method} {path}"),
            status: match self.status.as_u16() {
                401 | 403 | 421 => Status::Denied,
                404 | 405 => Status::Unsupported,
                _ => Status::Invalid,
            },
            code: self.code.into(),
            message: self.message.clone(),
            suggestion: self.suggestion.clone(),
            package_id: self.package_id.clone(),
            client: Some(request.user_agent()),
            arguments: None,
            exchange: Some(Exchange {
                method,
                url: with_query_names(path, request),
                request: without_values(request),
                status: Some(answered_status.as_u16()),
                ..Exchange::default()
            }),
            stack: self.stack.clone(),
        }
    }

    pub(crate) async fn record(self, context: &ListenerContext, request: &Incoming) -> Response {
        let mut refused = self.to_refused(request);
        if let Some(host) = &context.stands_in_for {
            keys::hide_in_path(&mut refused, request.path());
            if let Some(exchange) = &mut refused.exchange {
                exchange.host = Some(host.clone());
            }
        }
        context.handle.refuse(refused).await;
        self.into_response()
    }
}

fn with_query_names(path: String, request: &Incoming) -> String {
    let names: Vec<String> = request
        .query()
        .take(20)
        .map(|(name, _)| format!("{}=…", shorten(&redact(&name), 40)))
        .collect();
    if names.is_empty() {
        path
    } else {
        format!("{path}?{}", names.join("&"))
    }
}

fn without_values(request: &Incoming) -> HttpMessage {
    let mut message = HttpMessage::default();
    for (name, value) in request.head.headers.iter().take(40) {
        let value = match value.to_str() {
            Ok(text) if HARMLESS_HEADERS.contains(&name.as_str()) => text,
            _ => "[REDACTED]",
        };
        message.headers.push((
            shorten(&redact(name.as_str()), 60),
            shorten(&redact(value), 200),
        ));
    }
    if !request.body.is_empty() {
        message.body = format!("({} bytes, not kept)", request.body.len());
    }
    message
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let Reasons {
            status,
            code,
            message,
            suggestion,
            headers,
            response,
            ..
        } = *self.0;
        let mut response = response.unwrap_or_else(|| {
            let mut body = serde_json::json!({"schemaVersion": 1, "code": code, "error": message});
            if let Some(suggestion) = suggestion {
                body["suggestion"] = suggestion.into();
            }
            json_response(status, &body)
        });
        for (name, value) in &headers {
            response.headers_mut().entry(name).or_insert(value.clone());
        }
        response
    }
}
