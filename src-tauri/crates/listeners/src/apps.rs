//! A Tool's app, on an origin of its own.

use std::{sync::Arc, time::Duration};

use axum::{
    body::Bytes,
    http::{HeaderName, HeaderValue, StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
};
use firedrill_model::OperationRef;
use firedrill_world::Revision;
use serde_json::{Value, json};

use crate::{
    generic,
    guard::{Incoming, header_text},
    refusal::{Refusal, json_response},
    server::{Handler, ListenerContext},
};

const LONG_POLL: Duration = Duration::from_secs(25);
const POLICY: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; connect-src 'self'; \
         object-src 'none'; worker-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("referrer-policy", "no-referrer"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-frame-options", "DENY"),
];

pub(crate) struct App {
    pub package_id: String,
}

impl Handler for App {
    /// Another app is another port on the same site, so only this exact origin will do.
    fn admit(&self, context: &ListenerContext, head: &Parts) -> Result<(), Refusal> {
        let header = |name| header_text(head, name);
        let opens_page = head.method == "GET"
            && header("sec-fetch-mode") == Some("navigate")
            && header("sec-fetch-dest") == Some("document");
        let is_own = header("host") == context.origin.strip_prefix("http://")
            && head
                .headers
                .get(header::ORIGIN)
                .is_none_or(|origin| *origin == context.origin)
            && (opens_page
                || header("sec-fetch-site")
                    .is_none_or(|handler| matches!(handler, "same-origin" | "none")));
        is_own.then_some(()).ok_or_else(|| {
            Refusal::misdirected("An app answers only its own origin.".into())
                .suggest(format!("Open its link, on {}.", context.origin))
        })
    }

    async fn answer(
        &self,
        context: &Arc<ListenerContext>,
        request: &Incoming,
    ) -> Result<Response, Refusal> {
        let mut response = match request.path() {
            "/_firedrill/invoke" => self.invoke(context, request).await?,
            "/_firedrill/context" | "/_firedrill/changes" => self.context(context, request).await?,
            _ if !matches!(request.method(), "GET" | "HEAD") => {
                return Err(Refusal::wrong_method(request, &["GET"]));
            }
            "/_firedrill/client.js" => (
                [(header::CONTENT_TYPE, "text/javascript; charset=utf-8")],
                include_str!("../assets/client.js"),
            )
                .into_response(),
            // Browsers ask for icons and source maps by themselves, so a missing file is not activity.
            path => self
                .asset(context, path)
                .unwrap_or_else(|| Refusal::no_route(request).into_response()),
        };
        response.headers_mut().extend(POLICY.map(|(name, value)| {
            (
                HeaderName::from_static(name),
                HeaderValue::from_static(value),
            )
        }));
        Ok(response)
    }
}

impl App {
    fn asset(&self, context: &ListenerContext, path: &str) -> Option<Response> {
        let build = context.handle.build();
        let app = build.tool(&self.package_id)?.app.as_ref()?;
        let path = percent_encoding::percent_decode_str(path.strip_prefix('/')?)
            .decode_utf8()
            .ok()?;
        let asset = app.assets.iter().find(|asset| {
            asset.path
                == if path.is_empty() {
                    app.entry.as_str()
                } else {
                    &path
                }
        })?;
        let bytes = Bytes::from_owner(build.blobs.get(&asset.hash)?.clone());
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
        let operation_id = envelope
            .get("operationId")
            .and_then(Value::as_str)
            .ok_or_else(|| Refusal::bad_body("The body needs an `operationId`."))?;
        generic::invoke(
            context,
            request,
            OperationRef::new(&self.package_id, operation_id),
            envelope,
        )
        .await
    }

    /// With `?after=GENERATION.SEQUENCE`, it waits until the revision is another.
    async fn context(
        &self,
        context: &ListenerContext,
        request: &Incoming,
    ) -> Result<Response, Refusal> {
        request.require_bearer(context)?;
        request.require_method("GET")?;
        if let Some((_, known)) = request.query().find(|(name, _)| name == "after") {
            let has_moved = |revision: Revision| {
                format!("{}.{}", revision.generation, revision.state_seq) != known
            };
            _ = tokio::time::timeout(LONG_POLL, context.handle.wait_for(has_moved)).await;
        }
        let (build, revision) = (context.handle.build(), context.handle.revision());
        let context = json!({
            "schemaVersion": 1,
            "worldInstanceId": context.handle.world_instance_id(),
            "actorId": context.handle.actor_id(),
            "packageId": self.package_id,
            "title": build.tool(&self.package_id).map(|tool| tool.title()),
            "revision": {"generation": revision.generation, "evidenceSequence": revision.state_seq},
        });
        Ok(json_response(StatusCode::OK, &context))
    }
}
