//! A request's parameters and body, as a call's arguments.

use base64::{Engine, prelude::BASE64_STANDARD};
use firedrill_behavior::RouteRequest;
use firedrill_model::{
    Kind, SchemaView,
    api::{ApiError, BODY_ARGUMENT, BodyPlace, Endpoint, Parameter, Place, Verb},
    json, shorten, suggest,
};
use serde_json::{Map, Value, json};

use super::{
    error_body::Failure,
    form::{Pair, pairs_of, read_object},
};
use crate::table::ImportedTool;

/// `None` if the Tool no longer has the route's operation.
pub(crate) fn decode(imported: ImportedTool<'_>, request: &RouteRequest<'_>) -> Option<Value> {
    let operation_id = &request.route.operation_id;
    let endpoint = imported.api.endpoints.get(operation_id)?;
    let view = imported
        .manifest
        .operation(operation_id)?
        .input_schema
        .view();

    let refuse = |message: String| {
        let failure = Failure::new(endpoint.invalid_status, ApiError::Invalid.code(), &message);
        Some(json!({"response": failure.response(imported, Some(endpoint))}))
    };
    if let Some(message) = unknown_filter(imported, endpoint, request.value, &view) {
        return refuse(message);
    }

    let mut arguments = Map::new();
    match endpoint.body {
        BodyPlace::Nowhere => {}
        BodyPlace::Whole => {
            let body = read_body(request, &view.property(BODY_ARGUMENT)?);
            arguments.extend(body.map(|body| (BODY_ARGUMENT.to_owned(), body)));
        }
        BodyPlace::Spread => match read_body(request, &view) {
            Some(Value::Object(fields)) => arguments = fields,
            None => {}
            Some(other) => {
                return refuse(format!(
                    "The body must be an object, not {}.",
                    json::type_of(&other)
                ));
            }
        },
    }
    for parameter in &endpoint.parameters {
        arguments.shift_remove(&parameter.argument);
    }
    let pairs = parameter_pairs(endpoint, request.value, &view);
    let pairs = Vec::from_iter(
        pairs
            .iter()
            .map(|(name, value)| (name.as_str(), value.clone())),
    );
    arguments.extend(read_object(&pairs, &view));

    let mut decoded = json!({"arguments": arguments});
    if let Some(name) = &endpoint.idempotency_header
        && let Some(key) = request.value["headers"][name.to_lowercase()].get(0)
    {
        decoded["idempotencyKey"] = key.clone();
    }
    Some(decoded)
}

/// The texts of all parameters, under their arguments' names.
fn parameter_pairs(
    endpoint: &Endpoint,
    request: &Value,
    view: &SchemaView<'_>,
) -> Vec<(String, Value)> {
    let mut pairs = Vec::new();
    let mut add =
        |parameter: &Parameter, name: String, text: &Value| match (parameter.separator, text) {
            (Some(separator), Value::String(text)) => {
                pairs.extend(
                    text.split(separator)
                        .map(|item| (name.clone(), item.into())),
                );
            }
            _ => pairs.push((name, text.clone())),
        };
    for parameter in &endpoint.parameters {
        let text = match parameter.place {
            Place::Path => request["path"].get(&parameter.argument),
            Place::Header => request["headers"][parameter.name.to_lowercase()].get(0),
            Place::Query => None,
        };
        if let Some(text) = text {
            add(parameter, parameter.argument.clone(), text);
        }
    }

    for (name, text) in pairs_of(&request["query"]) {
        if let Some((parameter, argument)) = query_parameter(endpoint, name, view) {
            add(parameter, argument, &text);
        }
    }
    pairs
}

/// A list that passed over a filter would give a wrong answer. Gives the message.
fn unknown_filter(
    imported: ImportedTool<'_>,
    endpoint: &Endpoint,
    request: &Value,
    view: &SchemaView<'_>,
) -> Option<String> {
    endpoint
        .work
        .as_ref()
        .filter(|work| work.verb == Verb::List)?;
    let mut names = request["query"].as_object()?.keys();
    let name = names.find(|name| {
        !imported.api.ignored.contains(name) && query_parameter(endpoint, name, view).is_none()
    })?;
    let known = endpoint
        .parameters
        .iter()
        .filter(|parameter| parameter.place == Place::Query);
    let hint = suggest(name, known.map(|parameter| &parameter.name))
        .map(|hint| hint + " ")
        .unwrap_or_default();
    Some(format!(
        "The description gives this list no parameter `{}`. {hint}If it changes nothing, add it to `ignore` in {}.",
        shorten(name, 80),
        imported.api.mapping
    ))
}

/// The parameter that a name in a query belongs to, and that name as an argument's.
fn query_parameter<'a>(
    endpoint: &'a Endpoint,
    name: &str,
    view: &SchemaView<'_>,
) -> Option<(&'a Parameter, String)> {
    let in_query = || {
        endpoint
            .parameters
            .iter()
            .filter(|parameter| parameter.place == Place::Query)
    };
    let (first, brackets) = name.split_at(name.find('[').unwrap_or(name.len()));
    if let Some(parameter) = in_query().find(|parameter| parameter.name == name) {
        return Some((parameter, parameter.argument.clone()));
    }
    if let Some(parameter) = in_query().find(|parameter| parameter.name == first) {
        return Some((parameter, format!("{}{brackets}", parameter.argument)));
    }
    // By default, an object's fields are parameters of their own.
    let has_field = |parameter: &&Parameter| {
        let object = view.property(&parameter.argument);
        object.is_some_and(|object| object.property(name).is_some())
    };
    let parameter = in_query().find(has_field)?;
    Some((parameter, format!("{}[{name}]", parameter.argument)))
}

fn read_body(request: &RouteRequest<'_>, view: &SchemaView<'_>) -> Option<Value> {
    let body = &request.value["body"];
    Some(match body["kind"].as_str()? {
        "json" | "text" => body["value"].clone(),
        "form" => read_object(&pairs_of(&body["value"]), view).into(),
        "multipart" => read_object(&parts_of(request, view), view).into(),
        "bytes" => file(body, request.blobs.first()?),
        _ => return None,
    })
}

fn parts_of<'a>(request: &RouteRequest<'a>, view: &SchemaView<'_>) -> Vec<Pair<'a>> {
    let parts = request.value["body"]["value"]
        .as_array()
        .into_iter()
        .flatten();
    let mut pairs = Vec::new();
    for (part, bytes) in parts.zip(request.blobs) {
        let name = part["name"].as_str().unwrap_or_default();
        let field = view.property(name.trim_end_matches("[]"));
        let field = field.map(|field| match field.kind() {
            Some(Kind::Array) => field.items(),
            _ => field,
        });
        let is_file = match field {
            Some(field) => field.property("base64").is_some(),
            None => part.get("filename").is_some(),
        };
        let value = if is_file {
            file(part, bytes)
        } else {
            String::from_utf8_lossy(bytes).into()
        };
        pairs.push((name, value));
    }
    pairs
}

fn file(described: &Value, bytes: &[u8]) -> Value {
    let mut file = json!({"size": bytes.len(), "base64": BASE64_STANDARD.encode(bytes)});
    for name in ["filename", "contentType"] {
        if let Some(value) = described.get(name) {
            file[name] = value.clone();
        }
    }
    file
}
