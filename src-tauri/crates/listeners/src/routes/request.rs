//! A vendor request as its codec sees it: authenticated, with the credential removed and the body decoded.

use axum::{
    body::Bytes,
    http::{HeaderMap, StatusCode, header},
};
use base64::Engine;
use firedrill_model::{
    Code, json, redact, redact_bytes,
    source::{Auth, BasicPart, BodyKind, Route},
};
use firedrill_world::Exchange;
use serde_json::{Map, Value, json};
use url::form_urlencoded;

use super::multipart;
use crate::{
    coded::for_journal,
    guard::{Incoming, limit_values},
    refusal::Refusal,
    server::ListenerContext,
};

pub(super) const FORM: &str = "application/x-www-form-urlencoded";
const MAX_PARTS: usize = 1000;

pub(super) struct Prepared {
    /// A `ToolHttpRequest`, as JSON.
    pub json: String,
    pub blobs: Vec<Bytes>,
    pub exchange: Exchange,
}

pub(super) fn authenticate(
    context: &ListenerContext,
    request: &Incoming,
    route: &Route,
) -> Result<(), Refusal> {
    let field = |fields: form_urlencoded::Parse<'_>, wanted: &str| {
        fields
            .filter(|(name, _)| name == wanted)
            .last()
            .map(|(_, value)| value.into_owned())
    };
    let mut wrong = None;
    for auth in route.auth.iter() {
        let offered = match auth {
            Auth::None => return Ok(()),
            Auth::Bearer { schemes } => request.authorization(schemes).map(String::from),
            Auth::Header { name } => request.header(&name.to_lowercase()).map(String::from),
            Auth::Query { name } => field(request.query(), name),
            Auth::Form { name } => field(form_urlencoded::parse(&request.body), name)
                .filter(|_| request.media_type() == FORM),
            Auth::Basic { token, username } => basic_token(request, *token, username.as_deref()),
        };
        if offered
            .as_deref()
            .is_some_and(|token| context.credential.matches(token))
        {
            return Ok(());
        }
        wrong = wrong.or(offered);
    }
    let ways: Vec<String> = route.auth.iter().map(describe).collect();
    let challenge = if matches!(route.auth.first(), Some(Auth::Basic { .. })) {
        "Basic realm=\"firedrill\""
    } else {
        "Bearer"
    };
    Err(
        Refusal::unauthorized(context, wrong.as_deref(), &ways.join(" or "))
            .header(header::WWW_AUTHENTICATE, challenge),
    )
}

fn basic_token(request: &Incoming, part: BasicPart, expected_user: Option<&str>) -> Option<String> {
    let decoded = String::from_utf8(
        base64::prelude::BASE64_STANDARD
            .decode(request.authorization(&["Basic"])?)
            .ok()?,
    )
    .ok()?;
    let (user, password) = decoded.split_once(':').unwrap_or((&decoded, ""));
    match part {
        BasicPart::Username => Some(user.into()),
        BasicPart::Password => (Some(user) == expected_user).then(|| password.into()),
    }
}

fn describe(auth: &Auth) -> String {
    match auth {
        Auth::Bearer { schemes } => {
            format!(
                "`Authorization: {} TOKEN`",
                schemes.first().map_or("Bearer", String::as_str)
            )
        }
        Auth::Header { name } => format!("the header `{name}`"),
        Auth::Query { name } => format!("the query parameter `{name}`"),
        Auth::Form { name } => format!("the form field `{name}`"),
        Auth::Basic {
            token: BasicPart::Username,
            ..
        } => "the Basic user name".into(),
        Auth::Basic { username, .. } => {
            format!(
                "the Basic password of the user `{}`",
                username.as_deref().unwrap_or_default()
            )
        }
        Auth::None => "nothing".into(),
    }
}

/// Names mapped to lists of values.
pub(super) fn fields<K: Into<String>, V: Into<String>>(
    pairs: impl Iterator<Item = (K, V)>,
) -> Value {
    let mut fields = Map::new();
    for (name, value) in pairs {
        if let Value::Array(values) = fields.entry(name).or_insert(json!([])) {
            values.push(value.into().into());
        }
    }
    fields.into()
}

pub(super) fn header_fields(headers: &HeaderMap) -> Value {
    fields(
        headers
            .iter()
            .map(|(name, value)| (name.as_str(), String::from_utf8_lossy(value.as_bytes()))),
    )
}

/// The pairs of an encoded query or form, as they were written, except those that `is_credential` names.
fn without(encoded: &[u8], is_credential: impl Fn(&str) -> bool) -> Vec<u8> {
    let is_kept = |pair: &&[u8]| {
        form_urlencoded::parse(pair)
            .next()
            .is_some_and(|(name, _)| !is_credential(&name))
    };
    encoded
        .split(|byte| *byte == b'&')
        .filter(is_kept)
        .collect::<Vec<_>>()
        .join(&b'&')
}

pub(super) async fn prepare(
    request: &Incoming,
    route: &Route,
    pathname: &str,
    parameters: Vec<(&str, String)>,
) -> Result<Prepared, Refusal> {
    let mut headers = request.head.headers.clone();
    for auth in route.auth.iter() {
        match auth {
            Auth::Bearer { .. } | Auth::Basic { .. } => _ = headers.remove(header::AUTHORIZATION),
            Auth::Header { name } => _ = headers.remove(name),
            _ => {}
        }
    }
    let query = request.head.uri.query().unwrap_or_default().as_bytes();
    let query = without(query, |given| {
        route
            .auth
            .iter()
            .any(|auth| matches!(auth, Auth::Query { name } if name == given))
    });
    let kind = body_kind(request, &route.request_body)?;
    if kind == BodyKind::Form {
        limit_values(request.body.split(|byte| *byte == b'&').count())?;
    }
    let bytes = match kind {
        BodyKind::Form => without(&request.body, |given| {
            route
                .auth
                .iter()
                .any(|auth| matches!(auth, Auth::Form { name } if name == given))
        })
        .into(),
        _ => request.body.clone(),
    };
    let mut blobs = Vec::new();
    let body = match kind {
        BodyKind::None => json!({"kind": "none"}),
        BodyKind::Json => {
            let value = request.json()?;
            json::inexact_integer(&value).map_or(Ok(()), |path| {
                Err(Refusal::bad_body(json::inexact_message(&path)))
            })?;
            json!({"kind": "json", "value": value})
        }
        BodyKind::Form => json!({"kind": "form", "value": fields(form_urlencoded::parse(&bytes))}),
        BodyKind::Text => {
            json!({"kind": "text", "value": std::str::from_utf8(&bytes).map_err(|_| Refusal::bad_body("The body is not UTF-8 text."))?})
        }
        BodyKind::Bytes => {
            blobs.push(bytes.clone());
            json!({"kind": "bytes", "contentType": request.header("content-type").unwrap_or("application/octet-stream")})
        }
        BodyKind::Multipart => {
            let parts = multipart::read(request, MAX_PARTS).await?;
            blobs.extend(parts.iter().map(|part| part.bytes.clone()));
            json!({"kind": "multipart", "value": parts.iter().map(describe_part).collect::<Value>()})
        }
    };
    // A codec may encode these bytes, and a token could then no longer be found.
    for blob in &mut blobs {
        if let Some(clean) = redact_bytes(blob) {
            *blob = clean.into();
        }
    }
    let path: Map<String, Value> = parameters
        .into_iter()
        .map(|(name, value)| (name.into(), value.into()))
        .collect();
    let shown = json!({
        "routeId": route.id, "method": route.method, "pathname": pathname, "path": path,
        "query": fields(form_urlencoded::parse(&query)), "headers": header_fields(&headers), "body": body,
    });
    let url = if query.is_empty() {
        request.path().into()
    } else {
        format!("{}?{}", request.path(), String::from_utf8_lossy(&query))
    };
    let exchange = Exchange {
        method: request.method().into(),
        url,
        route_id: Some(route.id.clone()),
        request: for_journal(&headers, &bytes),
        ..Exchange::default()
    };
    Ok(Prepared {
        json: redact(&json::text(&shown)).into_owned(),
        blobs,
        exchange,
    })
}

fn body_kind(request: &Incoming, accepted: &[BodyKind]) -> Result<BodyKind, Refusal> {
    let media_type = request.media_type();
    let named = match media_type.as_str() {
        _ if request.body.is_empty() && accepted.contains(&BodyKind::None) => BodyKind::None,
        FORM => BodyKind::Form,
        json if json == "application/json" || json.ends_with("+json") => BodyKind::Json,
        multipart if multipart.starts_with("multipart/") => BodyKind::Multipart,
        text if text.starts_with("text/") => BodyKind::Text,
        _ => BodyKind::Bytes,
    };
    let unlabelled_form =
        (request.body.is_empty() && media_type.is_empty()).then_some(BodyKind::Form);
    let chosen = [named, BodyKind::Bytes, BodyKind::Text]
        .into_iter()
        .chain(unlabelled_form)
        .find(|kind| accepted.contains(kind));
    chosen.ok_or_else(|| {
        let name = |kind: &BodyKind| match kind {
            BodyKind::Json => "application/json",
            BodyKind::Form => FORM,
            BodyKind::Multipart => "multipart/form-data",
            _ => "no body",
        };
        match accepted {
            [BodyKind::None] => Refusal::new(
                StatusCode::BAD_REQUEST,
                Code::HttpBodyNotAllowed,
                "This route takes no body.",
            ),
            _ => Refusal::wrong_media_type(
                request,
                &accepted.iter().map(name).collect::<Vec<_>>().join(" or "),
            ),
        }
    })
}

fn describe_part(part: &multipart::Part) -> Value {
    let named = [
        ("name", part.name.as_deref()),
        ("filename", part.file_name.as_deref()),
        ("contentType", part.header("content-type")),
    ];
    named
        .into_iter()
        .filter_map(|(key, value)| Some((key, value?)))
        .collect()
}
