//! An outcome, as the API's response.

use firedrill_behavior::RouteRequest;
use firedrill_model::{
    CallError, CallResult, Code, Issue, Outcome, Status,
    api::{ApiError, Endpoint, Place},
    json,
    source::{PageFact, Route},
};
use serde_json::{Map, Value, json};

use super::error_body::Failure;
use crate::table::ImportedTool;

const URL_FACTS: [PageFact; 4] = [
    PageFact::NextUrl,
    PageFact::PreviousUrl,
    PageFact::FirstUrl,
    PageFact::Url,
];

/// `None` if the Tool no longer has the route's operation.
pub(crate) fn encode(
    imported: ImportedTool<'_>,
    request: &RouteRequest<'_>,
    result: &CallResult,
) -> Option<Value> {
    let endpoint = imported.api.endpoints.get(&request.route.operation_id)?;
    let Some(error) = &result.outcome.error else {
        return Some(success(imported, endpoint, request, &result.outcome));
    };

    let code = error.code.rsplit('.').next().unwrap_or_default();
    let is_invalid = error.code == Code::InvalidOperationInput.as_str();
    let status = status_of(request.route, endpoint, result.outcome.status, error);
    let code = match status {
        404 if is_invalid => ApiError::NotFound.code(),
        _ if is_invalid => ApiError::Invalid.code(),
        _ => code,
    };
    let failure = Failure {
        field: error
            .issues
            .first()
            .map(|issue| json::path_text(&issue.path)),
        details: error.details.as_ref(),
        request_id: &result.call_id,
        ..Failure::new(status, code, &error.message)
    };
    let mut response = failure.response(imported, Some(endpoint));
    if matches!(status, 429 | 503) {
        response["headers"]["Retry-After"] = "1".into();
    }
    Some(response)
}

/// For a request that reached no operation.
pub(crate) fn refuse(imported: ImportedTool<'_>, refusal: &Value) -> Value {
    let status = refusal["status"].as_u64().unwrap_or(400) as u16;
    let code = refusal["code"].as_str().unwrap_or_default();
    let code = code.trim_start_matches("framework.HTTP_");
    let message = refusal["message"].as_str().unwrap_or_default();
    Failure::new(status, code, message).response(imported, None)
}

fn success(
    imported: ImportedTool<'_>,
    endpoint: &Endpoint,
    request: &RouteRequest<'_>,
    outcome: &Outcome,
) -> Value {
    // Links lead back the way that the request came.
    let own_base = format!("{}{}", imported.api.origin, imported.api.base_path);
    let rebased = |url: &str| match url
        .strip_prefix(&own_base)
        .filter(|rest| rest.starts_with('/'))
    {
        Some(rest) => format!("{}{rest}", request.base_url),
        None => url.to_owned(),
    };

    let meta = outcome.meta.as_deref();
    let mut headers = Map::new();
    for (name, value) in meta.iter().flat_map(|meta| &meta.headers) {
        let links = Vec::from_iter(value.split('<').map(rebased));
        headers.insert(name.clone(), links.join("<").into());
    }
    let mut value = outcome.value.clone().unwrap_or_default();
    let listing = endpoint
        .work
        .as_ref()
        .and_then(|work| work.listing.as_ref());
    for (path, fact) in listing.iter().flat_map(|listing| &listing.paging.answer) {
        if URL_FACTS.contains(fact)
            && let Some(Value::String(url)) = json::at_mut(&mut value, path)
        {
            *url = rebased(url);
        }
    }

    if let Some(work) = &endpoint.work
        && let Some(resource) = imported.api.resources.get(&work.resource)
        && let Some(content) = json::at_mut(&mut value, &work.answer_path)
    {
        let items = match content {
            Value::Array(items) => items.as_mut_slice(),
            item => std::slice::from_mut(item),
        };
        for link in items.iter_mut().flat_map(|item| resource.own_links(item)) {
            *link = rebased(link);
        }
    }

    let status = meta.and_then(|meta| meta.status);
    let status = status.unwrap_or(request.route.response.success_status);
    let is_json = endpoint.media_type.contains("json");
    let mut body = match &value {
        _ if matches!(status, 204 | 205 | 304) => json!({"kind": "empty"}),
        Value::String(_) if !is_json => json!({"kind": "text", "contentType": endpoint.media_type}),
        _ if is_json => json!({"kind": "json", "contentType": endpoint.media_type}),
        _ => json!({"kind": "json"}),
    };
    body["value"] = value;
    let mut response = json!({"status": status, "headers": headers});
    response["body"] = body;
    response
}

fn status_of(route: &Route, endpoint: &Endpoint, status: Status, error: &CallError) -> u16 {
    let declares = |status| endpoint.errors.contains_key(&status);
    let code = error.code.strip_prefix("tool.");
    let declared = route
        .response
        .errors
        .iter()
        .find(|known| Some(known.code.as_str()) == code);
    match (status, declared) {
        (Status::Invalid, _) if error.code == Code::IdempotencyConflict.as_str() => {
            if declares(422) && !declares(409) {
                422
            } else {
                409
            }
        }
        (Status::Invalid, _) if names_nothing(endpoint, &error.issues) => 404,
        (Status::Invalid, _) => endpoint.invalid_status,
        (Status::Denied, _) => 403,
        (_, Some(declared)) => declared.status,
        (_, None) => 500,
    }
}

/// To most servers, a path with a malformed id is one more path that they do not have.
fn names_nothing(endpoint: &Endpoint, issues: &[Issue]) -> bool {
    let is_in_path = |issue: &Issue| {
        let mut in_path = endpoint
            .parameters
            .iter()
            .filter(|parameter| parameter.place == Place::Path);
        in_path.any(|parameter| {
            issue
                .path
                .first()
                .is_some_and(|name| *name == parameter.argument)
        })
    };
    let only_refuses = endpoint.errors.contains_key(&endpoint.invalid_status)
        && !endpoint.errors.contains_key(&404);
    !issues.is_empty() && issues.iter().all(is_in_path) && !only_refuses
}
