//! A Tool's app, on an origin of its own.

use std::time::Duration;

use axum::{
    body::Bytes,
    http::{HeaderName, HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use firedrill_model::OperationRef;
use firedrill_world::Revision;
use serde_json::{Value, json};

use crate::{
    context::ListenerContext, generic, incoming::Incoming, refusal::Refusal,
    responses::json_response,
};

const CLIENT_SCRIPT: &str = include_str!("../assets/client.js");
const LONG_POLL: Duration = Duration::from_secs(25);
const POLICY: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
         font-src 'self'; connect-src 'self'; object-src 'none'; worker-src 'none'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("referrer-policy", "no-referrer"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-frame-options", "DENY"),
];

pub(crate) struct App {
    pub package_id: String,
}

impl App {
    /// Another app is another port on the same site, so only this exact origin will do.
    pub fn admit(context: &ListenerContext, request: &Incoming) -> Result<(), Refusal> {
        let opens_page = request.method() == "GET"
            && request.header("sec-fetch-mode") == Some("navigate")
            && request.header("sec-fetch-dest") == Some("document");
        let is_from_itself = matches!(
            request.header("sec-fetch-site"),
            None | Some("same-origin" | "none")
        );
        let host = request.header("host").unwrap_or_default();
        let network = &context.group.network;
        let has_own_host = context.origin.strip_prefix("http://") == Some(host)
            || (network.is_exposed() && network.admits(host));
        let has_own_origin = request
            .head
            .headers
            .get(header::ORIGIN)
            .is_none_or(|origin| *origin == context.origin_for(request));
        if has_own_host && has_own_origin && (opens_page || is_from_itself) {
            return Ok(());
        }
        let refusal = Refusal::misdirected("An app answers only its own origin.".into());
        Err(refusal.suggest(format!("Open its link, on {}.", context.origin)))
    }

    pub async fn answer(
        &self,
        context: &ListenerContext,
        request: &Incoming,
    ) -> Result<Response, Refusal> {
        let mut response = match request.path() {
            "/_firedrill/invoke" => self.invoke(context, request).await?,
            "/_firedrill/context" | "/_firedrill/changes" => {
                self.describe(context, request).await?
            }
            _ if !matches!(request.method(), "GET" | "HEAD") => {
                return Err(Refusal::wrong_method(request, &["GET"]));
            }
            "/_firedrill/client.js" => (
                [(header::CONTENT_TYPE, "text/javascript; charset=utf-8")],
                CLIENT_SCRIPT,
            )
                .into_response(),
            // Browsers ask for icons and source maps by themselves, so a missing file is not
            // activity.
            path => self
                .asset(context, path)
                .unwrap_or_else(|| Refusal::no_route(request).into_response()),
        };
        for (name, value) in POLICY {
            response.headers_mut().insert(
                HeaderName::from_static(name),
                HeaderValue::from_static(value),
            );
        }
        Ok(response)
    }

    fn asset(&self, context: &ListenerContext, path: &str) -> Option<Response> {
        let catalog = context.handle.catalog();
        let app = catalog.tool(&self.package_id)?.app.as_ref()?;
        let path = percent_encoding::percent_decode_str(path.strip_prefix('/')?)
            .decode_utf8()
            .ok()?;
        let path = if path.is_empty() {
            app.entry.as_str()
        } else {
            &path
        };
        let asset = app.assets.iter().find(|asset| asset.path == path)?;
        let bytes = Bytes::from_owner(catalog.asset(&asset.hash)?.clone());
        Some(([(header::CONTENT_TYPE, asset.media_type.as_str())], bytes).into_response())
    }

    async fn invoke(
        &self,
        context: &ListenerContext,
        request: &Incoming,
    ) -> Result<Response, Refusal> {
        request.require_bearer(context)?;
        request.require_method("POST")?;
        if request.media_type() != "application/json" {
            return Err(Refusal::wrong_media_type(request, "application/json"));
        }
        let envelope = generic::read_envelope(request, &["operationId"])?;
        let Some(operation_id) = envelope.get("operationId").and_then(Value::as_str) else {
            return Err(Refusal::bad_body("The body needs an `operationId`."));
        };
        let operation = OperationRef::new(&self.package_id, operation_id);
        generic::invoke(context, request, operation, envelope).await
    }

    /// With `?after=GENERATION.SEQUENCE`, it waits until the revision is another.
    async fn describe(
        &self,
        context: &ListenerContext,
        request: &Incoming,
    ) -> Result<Response, Refusal> {
        request.require_bearer(context)?;
        request.require_method("GET")?;
        let handle = &context.handle;
        if let Some((_, known)) = request.query().find(|(name, _)| name == "after") {
            let has_moved = |revision: Revision| {
                format!("{}.{}", revision.generation, revision.state_seq) != known
            };
            tokio::select! {
                () = handle.wait_for(has_moved) => {}
                () = tokio::time::sleep(LONG_POLL) => {}
            }
        }
        let revision = handle.revision();
        let description = json!({
            "schemaVersion": 1,
            "worldInstanceId": handle.world_instance_id(),
            "actorId": handle.actor_id(),
            "packageId": self.package_id,
            "title": handle.catalog().tool(&self.package_id).map(|tool| tool.title()),
            "revision": {"generation": revision.generation, "evidenceSequence": revision.state_seq},
        });
        Ok(json_response(StatusCode::OK, &description))
    }
}
