//! Vendor-shaped routes: a Tool's codec turns the request into a call, and the outcome into an answer.

mod batch;
mod method_override;
mod multipart;
mod request;
mod table;

use axum::{
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use firedrill_model::{
    CallResult, Code, Error, OperationRef, Outcome, Result, Status, json, redact, source::Route,
};
use firedrill_world::{Call, Codec, Coded, Exchange, Session, Thrown};
use serde_json::{Value, json};
pub(crate) use table::{Table, colliding_tools};

use self::{
    request::Prepared,
    table::{Located, Matched},
};
use crate::{
    coded::{Message, for_journal},
    guard::Incoming,
    refusal::Refusal,
    server::ListenerContext,
};

pub(crate) async fn answer(
    context: &ListenerContext,
    request: &Incoming,
    table: &Table,
    segments: &[&str],
) -> Result<Response, Refusal> {
    match table.batch_owner(request.path()) {
        Some(tool) => batch::answer(context, request, table, tool).await,
        None => answer_one(context, request, table, segments).await,
    }
}

async fn answer_one(
    context: &ListenerContext,
    request: &Incoming,
    table: &Table,
    segments: &[&str],
) -> Result<Response, Refusal> {
    let overridden = method_override::apply(request, table, segments)?;
    let request = overridden.as_ref().unwrap_or(request);
    let (mut refusal, candidates) = match table.find(request, segments) {
        Ok(Matched { at, parameters }) => match serve(context, request, at, parameters).await {
            Ok(response) => return Ok(response),
            Err(refusal) => (refusal, vec![at]),
        },
        // Our own answer says where to go, and a vendor's form has no room for that.
        Err(refusal) if table.is_elsewhere(segments) => return Err(refusal),
        Err(refusal) => (refusal, table.nearest(segments)),
    };
    refusal.meant_method = overridden.as_ref().map(|meant| meant.method().into());
    refusal.package_id = candidates.first().map(|at| at.tool().id().into());
    if refusal.response.is_none() && refusal.status.is_client_error() {
        for at in candidates {
            let reasons = json!({"code": refusal.code, "message": refusal.message});
            if let Some(response) =
                shape(context, request, at.clone(), refusal.status, reasons).await
            {
                (refusal.response, refusal.package_id) =
                    (Some(response), Some(at.tool().id().into()));
                break;
            }
        }
    }
    Err(refusal)
}

/// The Tool's own form of a refusal, unless it has none or declines this request.
async fn shape(
    context: &ListenerContext,
    request: &Incoming,
    at: Located,
    status: StatusCode,
    mut refusal: Value,
) -> Option<Response> {
    let mut headers = request.head.headers.clone();
    headers.remove(header::AUTHORIZATION);
    let (prefix, pathname) = at.split(request.path());
    refusal["status"] = status.as_u16().into();
    refusal["baseUrl"] = format!("{}{prefix}", context.origin).into();
    refusal["request"] = json!({
        "method": request.method(),
        "pathname": pathname,
        "query": request::fields(request.query()),
        "headers": request::header_fields(&headers),
    });
    let coded = context.handle.session(move |session| {
        refusal["nowUs"] = session.now_us()?.into();
        session.codec(
            at.tool(),
            Codec::Refuse,
            &redact(&json::text(&[refusal])),
            &[],
        )
    });
    let Coded { value, bytes } = coded.await.ok()?.ok()?;
    Some(
        Message::from_codec(&value, bytes)
            .ok()?
            .into_response(status),
    )
}

async fn serve(
    context: &ListenerContext,
    request: &Incoming,
    at: &Located,
    parameters: Vec<(&str, String)>,
) -> Result<Response, Refusal> {
    request::authenticate(context, request, at.route())?;
    let client = request.user_agent();
    context.saw_client(&client);
    let (prefix, pathname) = at.split(request.path());
    let prepared = request::prepare(request, at.route(), pathname, parameters).await?;
    let route_call = RouteCall {
        at: at.clone(),
        prepared,
        base_url: json::text(&format!("{}{prefix}", context.origin)),
        client,
    };
    context
        .handle
        .session(move |session| route_call.take(session))
        .await
        .unwrap_or_else(|error| Ok(unavailable(error)))
}

fn unavailable(error: Error) -> Response {
    let is_passing = matches!(error.code, Code::Busy | Code::Closed);
    let refusal = Refusal::new(
        if is_passing {
            StatusCode::SERVICE_UNAVAILABLE
        } else {
            StatusCode::INTERNAL_SERVER_ERROR
        },
        error.code,
        error.message,
    );
    if is_passing {
        refusal.header(header::RETRY_AFTER, "1")
    } else {
        refusal
    }
    .into_response()
}

/// One request's time on the world's thread.
struct RouteCall {
    at: Located,
    prepared: Prepared,
    /// As JSON.
    base_url: String,
    client: String,
}

impl RouteCall {
    fn take(self, session: &Session<'_>) -> Result<Result<Response, Refusal>> {
        let (tool, route) = (self.at.tool(), self.at.route());
        let blobs: Vec<&[u8]> = self.prepared.blobs.iter().map(AsRef::as_ref).collect();
        let (request, route_id) = (&self.prepared.json, route.id.as_str());
        let environment = format!(
            r#""baseUrl":{},"nowUs":{}"#,
            self.base_url,
            session.now_us()?
        );
        let decoded = session.codec(
            tool,
            Codec::Decode { route_id },
            &format!("[{request},{{{environment}}}]"),
            &blobs,
        )?;
        let (arguments, key) = match read_decoded(decoded) {
            Ok(call) => call,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let operation = OperationRef::new(tool.id(), &route.operation_id);
        let keyed = key
            .as_ref()
            .map(|key| format!(r#","idempotencyKey":{}"#, json::text(key)))
            .unwrap_or_default();
        let invocation = format!(
            r#""schemaVersion":1,"operation":{},"arguments":{}{keyed}"#,
            json::text(&operation),
            json::text(&arguments)
        );
        let mut response = None;
        session.call(
            Call { client: Some(self.client), ..Call::new(operation, arguments, key) },
            |result, replayed| {
                let CallResult { call_id, correlation_id, outcome, .. } = result;
                let invocation = format!(
                    r#"{{{invocation},"callId":"{call_id}","correlationId":"{correlation_id}","replayed":{replayed}}}"#
                );
                let input = format!(
                    r#"[{{"invocation":{invocation},"outcome":{},"request":{request},{environment}}}]"#,
                    json::text(outcome)
                );
                let encoded = session.codec(tool, Codec::Encode { route_id }, &input, &blobs).ok()?;
                let message = encoded
                    .map_err(|thrown| thrown.to_string())
                    .and_then(|Coded { value, bytes }| Message::from_codec(&value, bytes));
                let message = message.unwrap_or_else(encoder_failure);
                let (status, kept) = (
                    message.status.unwrap_or(usual_status(route, outcome)),
                    for_journal(&message.headers, &message.body),
                );
                response = Some(message.into_response(status));
                Some(Exchange { status: Some(status.as_u16()), response: Some(kept), ..self.prepared.exchange })
            },
        )?;
        response
            .map(Ok)
            .ok_or_else(|| Error::new(Code::Closed, "The world closed during the call."))
    }
}

fn read_decoded(decoded: Result<Coded, Thrown>) -> Result<(Value, Option<String>), Refusal> {
    let invalid = |why: &str| {
        Refusal::new(
            StatusCode::BAD_REQUEST,
            Code::HttpCodecInvalid,
            format!("The route's decoder gave something unusable. {why}"),
        )
    };
    let Coded { mut value, bytes } = decoded.map_err(|thrown| {
        let mut refusal = Refusal::new(
            StatusCode::BAD_REQUEST,
            Code::HttpRequestMappingFailed,
            format!("The route cannot read this request. {thrown}"),
        );
        refusal.stack = thrown.stack().map(String::from);
        refusal
    })?;
    if let Some(response) = value.get("response") {
        let message = Message::from_codec(response, bytes).map_err(|why| invalid(&why))?;
        let said = firedrill_model::shorten(&String::from_utf8_lossy(&message.body), 300);
        let status = message.status.unwrap_or(StatusCode::BAD_REQUEST);
        let mut refusal = Refusal::new(
            status,
            if value["unmodelled"] == true {
                Code::HttpNotModelled
            } else {
                Code::HttpRefusedByTool
            },
            format!(
                "The Tool answered {} without a call: {said}",
                status.as_u16()
            ),
        );
        refusal.response = Some(message.into_response(status));
        return Err(refusal);
    }
    match (
        value.get_mut("arguments").map(Value::take),
        value.get("idempotencyKey"),
    ) {
        (Some(arguments @ Value::Object(_)), None) => Ok((arguments, None)),
        (Some(arguments @ Value::Object(_)), Some(Value::String(key))) => {
            Ok((arguments, Some(key.clone())))
        }
        _ => Err(invalid(
            "It must give {arguments, idempotencyKey?} or {response}.",
        )),
    }
}

fn encoder_failure(why: String) -> Message {
    let body = json!({"schemaVersion": 1, "code": Code::HttpResponseMappingFailed, "error": format!("The route's encoder failed. {why}")});
    let headers = [(
        header::CONTENT_TYPE,
        header::HeaderValue::from_static("application/json; charset=utf-8"),
    )];
    Message {
        status: Some(StatusCode::INTERNAL_SERVER_ERROR),
        headers: headers.into_iter().collect(),
        body: json::text(&body).into(),
    }
}

fn usual_status(route: &Route, outcome: &Outcome) -> StatusCode {
    let declared = outcome
        .error_code()
        .and_then(|code| code.strip_prefix("tool."));
    let status = match outcome.status {
        Status::Ok => route.response.success_status,
        Status::Invalid => 400,
        Status::Denied => 403,
        _ => route
            .response
            .errors
            .iter()
            .find(|error| Some(error.code.as_str()) == declared)
            .map_or(500, |error| error.status),
    };
    StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
}
