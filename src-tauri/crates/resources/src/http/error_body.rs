//! An error, in the body that the API describes for its status.

use firedrill_model::{
    Kind, SchemaView,
    api::Endpoint,
    field_names::{letters, words},
    json,
};
use serde_json::{Map, Value, json};

use crate::{
    table::ImportedTool,
    values::{Maker, accepts, as_kind_of},
};

const MAX_DEPTH: usize = 4;
const MESSAGE_NAMES: [&str; 11] = [
    "message",
    "msg",
    "detail",
    "description",
    "errormessage",
    "errordescription",
    "errormsg",
    "text",
    "reason",
    "title",
    "error",
];
const CODE_NAMES: [&str; 9] = [
    "code",
    "errorcode",
    "type",
    "errortype",
    "name",
    "error",
    "reason",
    "title",
    "status",
];
const NESTED_NAMES: [&str; 6] = ["error", "errors", "detail", "meta", "fault", "data"];

pub(super) struct Failure<'a> {
    pub status: u16,
    /// Such as `NOT_FOUND`.
    pub code: &'a str,
    pub message: &'a str,
    /// The argument at fault.
    pub field: Option<String>,
    /// A handler's. Each goes into the field of its name.
    pub details: Option<&'a Value>,
    pub request_id: &'a str,
}

impl<'a> Failure<'a> {
    pub fn new(status: u16, code: &'a str, message: &'a str) -> Self {
        Self {
            status,
            code,
            message,
            field: None,
            details: None,
            request_id: "",
        }
    }

    pub fn response(&self, imported: ImportedTool<'_>, endpoint: Option<&Endpoint>) -> Value {
        let described = [self.status, self.status / 100, 0]
            .iter()
            .filter_map(|status| endpoint?.errors.get(status))
            .find(|body| body.schema.is_some())
            .unwrap_or(&imported.api.usual_error);
        let view = imported.view(described.schema.as_ref().unwrap_or(&Value::Null));
        let media_type = described
            .media_type
            .as_deref()
            .unwrap_or("application/json");
        json!({
            "status": self.status,
            "body": {"kind": "json", "value": self.body(&view), "contentType": media_type},
        })
    }

    fn body(&self, view: &SchemaView<'_>) -> Value {
        let view = view.settled();
        if view.kind() == Some(Kind::String) {
            return self.message.into();
        }
        let mut body = self.described(&view, 0).unwrap_or_default();
        if body.as_object().is_none_or(Map::is_empty)
            && view.property_names().is_empty()
            && !body.is_array()
        {
            return json!({"error": {"code": self.code.to_lowercase(), "message": self.message}});
        }
        body = Maker::new(0, 0).fit_to_answer(&body, &view);
        // Whoever reads it must learn why, even if the API's errors have no room for that.
        if !json::text(&body).contains(&json::text(&self.message))
            && let Some(fields) = body.as_object_mut()
        {
            fields.entry("message").or_insert(self.message.into());
        }
        body
    }

    fn described(&self, view: &SchemaView<'_>, depth: usize) -> Option<Value> {
        let view = view.settled();
        match view.kind()? {
            _ if depth == MAX_DEPTH => None,
            Kind::Array => Some(json!([self.described(&view.items(), depth + 1)?])),
            Kind::Object => Some(self.fields(&view, depth).into()),
            Kind::String => Some(self.message.into()),
            _ => None,
        }
    }

    fn fields(&self, view: &SchemaView<'_>, depth: usize) -> Map<String, Value> {
        let names = view.property_names();
        let takes_message = |name: &&&str| {
            let field = view.property(name);
            field.is_some_and(|field| {
                field.settled().kind() == Some(Kind::String)
                    && accepts(&field, &self.message.into())
            })
        };
        let message_field = MESSAGE_NAMES.iter().find_map(|wanted| {
            names
                .iter()
                .filter(|name| letters(name) == *wanted)
                .find(takes_message)
        });

        let mut fields = Map::new();
        for name in &names {
            let Some(field) = view.property(name) else {
                continue;
            };
            let value = if let Some(given) = self.details.and_then(|details| details.get(name)) {
                Some(given.clone())
                    .filter(|_| field.kind() != Some(Kind::Object) || given.is_object())
            } else if Some(name) == message_field {
                Some(self.message.into())
            } else {
                self.field_value(&letters(name), &field.settled(), depth)
            };
            fields.extend(value.map(|value| ((*name).to_owned(), value)));
        }
        fields
    }

    fn field_value(&self, name: &str, view: &SchemaView<'_>, depth: usize) -> Option<Value> {
        let is_status = ["status", "statuscode", "httpstatus", "code"].contains(&name);
        let value = match view.kind()? {
            Kind::Array if name == "loc" || name == "path" => json!(
                self.field
                    .iter()
                    .flat_map(|field| field.split('.'))
                    .collect::<Vec<_>>()
            ),
            Kind::Object if name == "errors" && view.property_names().is_empty() => {
                json!({self.field.as_deref().filter(|field| !field.is_empty()).unwrap_or("base"): [self.message]})
            }
            Kind::Object | Kind::Array if NESTED_NAMES.contains(&name) => {
                return self.described(view, depth + 1);
            }
            Kind::Boolean if name == "ok" || name == "success" => json!(false),
            Kind::Integer | Kind::Number if is_status => self.status.into(),
            Kind::String if name == "requestid" => self.request_id.into(),
            Kind::String if ["field", "param", "parameter"].contains(&name) => {
                self.field.clone()?.into()
            }
            Kind::String if CODE_NAMES.contains(&name) => self.code_in(name, view, depth)?,
            _ => return None,
        };
        Some(value).filter(|value| accepts(view, value))
    }

    /// The code, as the field spells its values.
    fn code_in(&self, name: &str, view: &SchemaView<'_>, depth: usize) -> Option<Value> {
        if let Some(options) = view.options() {
            let mut wanted = words(self.code);
            wanted.extend(words_for(self.status).iter().map(|word| word.to_string()));
            let likeness = |option: &&Value| {
                let option = words(&json::plain_text(option));
                let shared = option.iter().filter(|word| wanted.contains(word)).count();
                (shared * 100 / option.len().max(1), shared)
            };
            return options.iter().rev().max_by_key(likeness).cloned();
        }
        let example = view.example().or(view.keyword("default"));
        let example_text = example.and_then(Value::as_str).unwrap_or_default();
        let names_envelope = name == "type" && depth == 0 && example_text.contains("error");
        if names_envelope
            || example_text.parse::<u16>().is_err() && name == "status" && example.is_some()
        {
            return example.cloned();
        }
        if name == "status" {
            return Some(as_kind_of(view, &self.status.into()));
        }
        if view.format().starts_with("uri") {
            return Some("about:blank".into());
        }
        let is_upper = !example_text.is_empty() && !example_text.contains(char::is_lowercase);
        Some(if is_upper {
            self.code.into()
        } else {
            self.code.to_lowercase().into()
        })
    }
}

/// What APIs call each status.
fn words_for(status: u16) -> &'static [&'static str] {
    match status {
        400 | 415 | 422 => &["bad", "invalid", "request", "validation"],
        401 => &["unauthorized", "unauthenticated", "authentication"],
        403 => &["forbidden", "permission", "denied"],
        404 => &["not", "found", "missing", "request"],
        409 => &["conflict", "exists", "already"],
        429 => &["too", "many", "requests", "rate", "limit"],
        501 => &["implemented", "unsupported", "internal", "server"],
        500.. => &["internal", "server", "unavailable"],
        _ => &[],
    }
}

#[cfg(test)]
mod tests {
    use firedrill_model::Schema;

    use super::*;

    #[test]
    fn an_error_takes_the_described_shape_and_always_says_why() {
        let text = json!({"type": "string"});
        let inner = json!({"properties": {"message": text, "code": {"enum": ["bad_request", "not_found"]}}});
        for (schema, wanted) in [
            (
                json!({"properties": {"errors": {"items": inner}}}),
                json!({"errors": [{"message": "Gone.", "code": "not_found"}]}),
            ),
            (
                json!({"properties": {"title": text, "detail": text, "status": {"type": "integer"}}}),
                json!({"title": "not_found", "detail": "Gone.", "status": 404}),
            ),
            (
                json!({"properties": {"ok": {"type": "boolean"}}}),
                json!({"ok": false, "message": "Gone."}),
            ),
            (
                json!({}),
                json!({"error": {"code": "not_found", "message": "Gone."}}),
            ),
        ] {
            let body = Failure::new(404, "NOT_FOUND", "Gone.").body(&Schema::from(schema).view());
            assert_eq!(body, wanted);
        }
    }
}
