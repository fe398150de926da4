//! Where an operation's token goes.

use firedrill_model::source::{Auth, BasicPart};
use http::HeaderName;
use serde_json::Value;

use super::{entries, items, resolve};

fn schemes(document: &Value) -> &Value {
    let schemes = document["components"].get("securitySchemes");
    resolve(
        document,
        schemes.unwrap_or(&document["securityDefinitions"]),
    )
}

fn bearer(scheme: &str) -> Auth {
    Auth::Bearer {
        schemes: vec![scheme.into()],
    }
}

/// The world has one token, so one of several schemes that are required together is enough.
pub(super) fn auth_of(document: &Value, operation: &Value) -> Vec<Auth> {
    let ways = items(operation.get("security").unwrap_or(&document["security"]));
    let mut auth = Vec::new();
    for (name, _) in ways.iter().flat_map(entries) {
        auth.extend(places_of(resolve(document, &schemes(document)[name])));
    }
    if ways.is_empty() || ways.iter().any(|way| entries(way).next().is_none()) {
        // No token is needed. One that is sent anyway must still stay out of the call.
        let known = entries(schemes(document)).map(|(_, scheme)| resolve(document, scheme));
        auth.extend(known.flat_map(places_of));
        auth.extend([bearer("Bearer"), Auth::None]);
    }
    let mut different = Vec::new();
    for place in auth {
        if !different.contains(&place) {
            different.push(place);
        }
    }
    different
}

/// A scheme that cannot be understood is taken for a bearer token.
fn places_of(scheme: &Value) -> Vec<Auth> {
    let text = |key: &str| scheme[key].as_str().unwrap_or_default();
    let name = text("name").to_owned();
    let is_token = |text: &str| HeaderName::try_from(text).is_ok();
    match (
        text("type").to_lowercase().as_str(),
        text("scheme").to_lowercase().as_str(),
        text("in"),
    ) {
        ("basic", _, _) | ("http", "basic", _) => {
            let parts = [BasicPart::Password, BasicPart::Username];
            parts
                .map(|token| Auth::Basic {
                    token,
                    username: None,
                })
                .into()
        }
        ("http", other, _) if other != "bearer" && is_token(other) => vec![bearer(text("scheme"))],
        ("apikey", _, "header") if is_token(&name) => vec![Auth::Header { name }],
        ("apikey", _, "query") => vec![Auth::Query { name }],
        ("apikey", _, "cookie") => vec![Auth::Cookie { name }],
        _ => vec![bearer("Bearer")],
    }
}

pub(super) fn token_urls(document: &Value) -> Vec<String> {
    let mut urls = Vec::new();
    for (_, scheme) in entries(schemes(document)) {
        let scheme = resolve(document, scheme);
        let flows = entries(&scheme["flows"])
            .map(|(_, flow)| flow)
            .chain([scheme]);
        urls.extend(
            flows
                .filter_map(|flow| flow["tokenUrl"].as_str())
                .map(String::from),
        );
    }
    urls
}
