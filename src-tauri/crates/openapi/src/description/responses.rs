//! Reads what an operation answers.

use firedrill_model::api::ErrorBody;
use serde_json::Value;

use super::{
    Operation, entries, items, resolve,
    schemas::{Direction, Schemas},
};

struct Content<'a> {
    media_type: String,
    schema: Option<&'a Value>,
    example: Option<&'a Value>,
}

pub(super) fn read<'a>(operation: &mut Operation, written: &'a Value, schemas: &mut Schemas<'a>) {
    let document = schemas.document;
    let produces = items(written.get("produces").unwrap_or(&document["produces"]));
    let mut responses = Vec::from_iter(
        entries(resolve(document, &written["responses"])).filter_map(|(status, response)| {
            Some((status_of(status)?, resolve(document, response)))
        }),
    );
    responses.sort_by_key(|(status, _)| *status);
    let has_success = responses
        .iter()
        .any(|(status, _)| (200..300).contains(status));

    for (status, response) in responses {
        let content = content_of(response, produces);
        // With no other success, `default` is the one.
        if (200..300).contains(&status) || status == 0 && !has_success {
            let success = &mut operation.success;
            success.can_stream |= response["content"].get("text/event-stream").is_some();
            success.statuses.extend((status != 0).then_some(status));
            success
                .headers
                .extend(entries(&response["headers"]).map(|(name, _)| name.clone()));
            if let Some(content) = content.filter(|_| success.schema.is_none()) {
                let is_json = content.media_type.contains("json");
                let schema = content.schema.filter(|_| is_json);
                success.schema = schema.map(|schema| schemas.convert(schema, Direction::Answer));
                success.example = content.example.cloned();
                success.media_type = Some(content.media_type);
            }
            continue;
        }
        let content = content.filter(|content| content.media_type.contains("json"));
        let schema = content.as_ref().and_then(|content| content.schema);
        let body = ErrorBody {
            schema: schema.map(|schema| schemas.convert_shared(schema)),
            media_type: content
                .map(|content| content.media_type)
                .filter(|media| media != "application/json"),
        };
        operation.errors.insert(status, body);
    }
}

/// As `Endpoint::errors` has them.
fn status_of(written: &str) -> Option<u16> {
    match written.to_uppercase().as_str() {
        "DEFAULT" => Some(0),
        "2XX" => Some(200),
        "4XX" => Some(4),
        "5XX" => Some(5),
        number => number
            .parse()
            .ok()
            .filter(|status| (200..600).contains(status)),
    }
}

fn content_of<'a>(response: &'a Value, produces: &[Value]) -> Option<Content<'a>> {
    let is_json = |media: &str| media.to_lowercase().contains("json") || media.starts_with("*/");
    let plain = |media: &str| {
        let media = media
            .split(';')
            .next()
            .unwrap_or_default()
            .trim()
            .to_lowercase();
        let is_usable = media.bytes().all(|byte| byte.is_ascii_graphic()) && !media.contains('*');
        if is_usable && media.contains('/') {
            media
        } else {
            "application/json".into()
        }
    };
    if let Some(schema) = response.get("schema") {
        let mut offered = produces.iter().filter_map(Value::as_str);
        let media_type = offered
            .clone()
            .find(|media| is_json(media))
            .or(offered.next());
        let is_file = schema["type"] == "file";
        return Some(Content {
            media_type: plain(if is_file {
                "application/octet-stream"
            } else {
                media_type.unwrap_or_default()
            }),
            schema: Some(schema),
            example: response.get("example"),
        });
    }
    let content = &response["content"];
    let (media_type, entry) = entries(content)
        .find(|(media, _)| media.starts_with("application/json"))
        .or_else(|| entries(content).find(|(media, _)| is_json(media)))
        .or_else(|| entries(content).next())?;
    Some(Content {
        media_type: plain(media_type),
        schema: entry.get("schema"),
        example: entry.get("example"),
    })
}
