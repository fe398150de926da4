//! `/v1/tools` and `/v1/operations`, on the HTTP, CLI and direct listeners.

use std::sync::Arc;

use axum::{
    http::{HeaderValue, StatusCode, header},
    response::Response,
};
use firedrill_model::{Build, Code, OperationRef, Outcome, Status, shorten, suggest};
use firedrill_world::Call;
use serde_json::{Map, Value, json};

use crate::{
    PerBuild,
    guard::Incoming,
    health,
    refusal::{Refusal, json_response},
    routes::{self, Table},
    server::{Handler, ListenerContext},
};

pub(crate) struct Generic {
    routes: Routes,
    table: PerBuild<Table>,
}

/// Which vendor routes a listener serves.
pub(crate) enum Routes {
    None,
    /// All that collide with no other Tool's.
    Shared,
    Of(String),
}

impl Generic {
    pub fn new(routes: Routes) -> Self {
        Self {
            routes,
            table: PerBuild::new(),
        }
    }
}

impl Handler for Generic {
    async fn answer(
        &self,
        context: &Arc<ListenerContext>,
        request: &Incoming,
    ) -> Result<Response, Refusal> {
        let segments = request.segments()?;
        match (
            request.method(),
            &segments.iter().map(String::as_str).collect::<Vec<&str>>()[..],
        ) {
            ("GET" | "HEAD", ["health"]) => Ok(health::answer(context)),
            ("GET", ["v1", "tools"]) => {
                request.require_bearer(context)?;
                context.saw_client(&request.user_agent());
                Ok(json_response(
                    StatusCode::OK,
                    &list_tools(&context.handle.build()),
                ))
            }
            (_, ["v1", "operations", package_id, operation_id]) => {
                request.require_bearer(context)?;
                request.require_method("POST")?;
                invoke(
                    context,
                    request,
                    OperationRef::new(*package_id, *operation_id),
                    read_envelope(request, &[])?,
                )
                .await
            }
            (_, segments) => {
                let table = self.table.get(&context.handle.build(), |build| {
                    Table::new(build, &self.routes)
                });
                routes::answer(context, request, &table, segments).await
            }
        }
    }
}

fn list_tools(build: &Build) -> Value {
    let tools = build.tools.iter().map(|tool| {
        let mut operations: Vec<_> = tool.manifest.operations.iter().collect();
        operations.sort_by_key(|operation| &operation.id);
        json!({"id": tool.id(), "version": tool.manifest.version, "operations": operations})
    });
    json!({"schemaVersion": 1, "tools": tools.collect::<Vec<_>>()})
}

/// A body of `arguments`, `idempotencyKey` and `also`, and nothing else: no client can name an actor.
pub(crate) fn read_envelope(
    request: &Incoming,
    also: &[&str],
) -> Result<Map<String, Value>, Refusal> {
    let shape = "Send a JSON object such as {\"arguments\": {}}.";
    let body = if request.body.is_empty() {
        json!({})
    } else {
        request.json().map_err(|refusal| refusal.suggest(shape))?
    };
    let Value::Object(envelope) = body else {
        return Err(Refusal::bad_body("The body is not a JSON object.").suggest(shape));
    };
    let known = || ["arguments", "idempotencyKey"].iter().chain(also);
    match envelope
        .keys()
        .find(|name| !known().any(|known| known == name))
    {
        None => Ok(envelope),
        Some(name) => {
            let hint = suggest(name, known())
                .filter(|hint| hint.starts_with("Did"))
                .unwrap_or("An operation's input goes inside `arguments`.".into());
            Err(Refusal::bad_body(format!(
                "The body has the unknown field `{}`.",
                shorten(&firedrill_model::redact(name), 80)
            ))
            .suggest(hint))
        }
    }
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
    let result = context
        .handle
        .call(Call {
            client: Some(client),
            ..Call::new(operation, arguments, key)
        })
        .await
        .result;
    let mut response = json_response(status_of(&result.outcome), &result);
    if result.outcome.own_code() == Some(Code::Busy) {
        response
            .headers_mut()
            .insert(header::RETRY_AFTER, HeaderValue::from_static("1"));
    }
    Ok(response)
}

pub(crate) fn status_of(outcome: &Outcome) -> StatusCode {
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
