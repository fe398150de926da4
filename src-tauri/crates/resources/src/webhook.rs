//! The body of an imported Tool's webhook.

use firedrill_model::{api::Api, json};
use jiff::Timestamp;
use serde_json::{Value, json};

pub(crate) fn encode(api: &Api, callback_id: &str, delivery: &Value) -> Option<Value> {
    let ms = delivery["virtualTimeUs"].as_i64()? / 1000;
    let facts = json!({
        "id": delivery["deliveryId"],
        "event": delivery["event"]["eventId"],
        "now": Timestamp::from_millisecond(ms).ok()?.to_string(),
        "data": delivery["payload"],
    });
    let body = filled(api.webhooks.get(callback_id)?, &facts);
    Some(json!({"body": {"kind": "json", "value": body}}))
}

fn filled(template: &Value, facts: &Value) -> Value {
    match template {
        Value::Array(items) => items.iter().map(|item| filled(item, facts)).collect(),
        Value::Object(fields) => {
            let fields = fields
                .iter()
                .map(|(name, field)| (name.clone(), filled(field, facts)));
            Value::Object(fields.collect())
        }
        _ => match template.as_str().and_then(|text| text.strip_prefix('$')) {
            Some(escaped) if escaped.starts_with('$') => escaped.into(),
            Some(path) => json::at(facts, path).cloned().unwrap_or_default(),
            None => template.clone(),
        },
    }
}
