//! `/v1/tools` and `/v1/operations`, on the HTTP, CLI and direct listeners.

use axum::{
    http::{HeaderValue, StatusCode, header},
    response::Response,
};
use firedrill_model::{Catalog, Code, OperationRef, Outcome, Status, redact, shorten, suggest};
use firedrill_world::{Call, Called, Via};
use serde_json::{Map, Value, json};

use crate::{
    context::ListenerContext,
    health,
    incoming::Incoming,
    refusal::Refusal,
    reply_plan,
    responses::json_response,
    routes::{RouteSet, Routes},
};

pub(crate) struct Generic {
    routes: RouteSet,
}

impl Generic {
    pub fn new(routes: Routes) -> Self {
        Self {
            routes: RouteSet::new(routes),
        }
    }

    pub async fn answer(
        &self,
        context: &ListenerContext,
        request: &Incoming,
    ) -> Result<Response, Refusal> {
        let segments = request.segments()?;
        let segments: Vec<&str> = segments.iter().map(String::as_str).collect();
        match (request.method(), &segments[..]) {
            ("GET" | "HEAD", ["health"]) => Ok(health::answer(context)),
            ("GET", ["v1", "tools"]) => {
                request.require_bearer(context)?;
                context.saw_client(&request.user_agent());
                Ok(json_response(
                    StatusCode::OK,
                    &list_tools(&context.handle.catalog()),
                ))
            }
            (_, ["v1", "operations", package_id, operation_id]) => {
                request.require_bearer(context)?;
                request.require_method("POST")?;
                let operation = OperationRef::new(*package_id, *operation_id);
                invoke(context, request, operation, read_envelope(request, &[])?).await
            }
            (_, segments) => Box::pin(self.routes.answer(context, request, segments)).await,
        }
    }
}

fn list_tools(catalog: &Catalog) -> Value {
    let mut tools = Vec::new();
    for tool in catalog.tools() {
        let mut operations = Vec::from_iter(&tool.manifest.operations);
        operations.sort_by_key(|operation| &operation.id);
        tools.push(
            json!({"id": tool.id(), "version": tool.manifest.version, "operations": operations}),
        );
    }
    json!({"schemaVersion": 1, "tools": tools})
}

/// A body of `arguments`, `idempotencyKey` and `also`, and nothing else: no client can name an
/// actor.
pub(crate) fn read_envelope(
    request: &Incoming,
    also: &[&str],
) -> Result<Map<String, Value>, Refusal> {
    const SHAPE: &str = "Send a JSON object such as {\"arguments\": {}}.";
    if request.body.is_empty() {
        return Ok(Map::new());
    }
    let Value::Object(envelope) = request.json().map_err(|refusal| refusal.suggest(SHAPE))? else {
        return Err(Refusal::bad_body("The body is not a JSON object.").suggest(SHAPE));
    };
    let known = || ["arguments", "idempotencyKey"].iter().chain(also);
    let Some(unknown) = envelope
        .keys()
        .find(|name| !known().any(|known| known == name))
    else {
        return Ok(envelope);
    };
    let hint = match suggest(unknown, known()) {
        Some(hint) if hint.starts_with("Did") => hint,
        _ => "An operation's input goes inside `arguments`.".into(),
    };
    let message = format!(
        "The body has the unknown field `{}`.",
        shorten(&redact(unknown), 80)
    );
    Err(Refusal::bad_body(message).suggest(hint))
}

pub(crate) async fn invoke(
    context: &ListenerContext,
    request: &Incoming,
    operation: OperationRef,
    mut envelope: Map<String, Value>,
) -> Result<Response, Refusal> {
    let arguments = match envelope.swap_remove("arguments") {
        None => json!({}),
        Some(arguments) if arguments.is_object() => arguments,
        Some(_) => return Err(Refusal::bad_body("`arguments` must be an object.")),
    };
    let key = match envelope.swap_remove("idempotencyKey") {
        None | Some(Value::Null) => None,
        Some(Value::String(key)) => Some(key),
        Some(_) => return Err(Refusal::bad_body("`idempotencyKey` must be text.")),
    };
    let client = request.user_agent();
    context.saw_client(&client);
    let call = Call {
        client: Some(client),
        traceparent: request.traceparent(),
        ..Call::new(operation, arguments, key)
    };
    let Called { result, plan, .. } = context.handle.call(call).await;
    // These two stand for a function and a command, whose callers have no connection of their own.
    if plan.is_dropped && !matches!(context.handle.way_in(), Via::Direct | Via::Cli) {
        return Ok(reply_plan::dropped());
    }
    let mut response = json_response(status_of(&result.outcome), &result);
    reply_plan::add_retry_after(plan, response.headers_mut());
    if result.outcome.own_code() == Some(Code::Busy) {
        response
            .headers_mut()
            .insert(header::RETRY_AFTER, HeaderValue::from_static("1"));
    }
    Ok(response)
}

fn status_of(outcome: &Outcome) -> StatusCode {
    match (outcome.status, outcome.own_code()) {
        (_, Some(Code::Busy | Code::Closed)) => StatusCode::SERVICE_UNAVAILABLE,
        (_, Some(Code::StorageFailed | Code::Internal)) => StatusCode::INTERNAL_SERVER_ERROR,
        (Status::Ok, _) => StatusCode::OK,
        (Status::Invalid, _) => StatusCode::BAD_REQUEST,
        (Status::Denied, _) => StatusCode::FORBIDDEN,
        (Status::Unsupported, _) => StatusCode::NOT_FOUND,
        (Status::ToolError, _) => StatusCode::UNPROCESSABLE_ENTITY,
    }
}
