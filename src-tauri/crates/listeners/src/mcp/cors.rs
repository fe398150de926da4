//! Lets a page on this machine, such as an MCP client, use the endpoint. It still needs the token.

use axum::{
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};

use crate::{incoming::Incoming, network::Network};

/// A preflight carries no token, and does nothing.
pub(crate) fn preflight(request: &Incoming) -> Option<Response> {
    let headers = &request.head.headers;
    let names_method = headers.contains_key(header::ACCESS_CONTROL_REQUEST_METHOD);
    if request.method() != "OPTIONS" || !names_method {
        return None;
    }
    let methods = [(header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, DELETE")];
    let mut response = (StatusCode::NO_CONTENT, methods).into_response();
    if let Some(wanted) = headers.get(header::ACCESS_CONTROL_REQUEST_HEADERS) {
        response
            .headers_mut()
            .insert(header::ACCESS_CONTROL_ALLOW_HEADERS, wanted.clone());
    }
    Some(response)
}

pub(crate) fn allow_own_page(request: &Incoming, network: &Network, response: &mut Response) {
    if let Some(origin) = request.head.headers.get(header::ORIGIN)
        && request.require_own_host(network).is_ok()
    {
        let headers = response.headers_mut();
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin.clone());
        headers.insert(header::VARY, HeaderValue::from_static("origin"));
    }
}
