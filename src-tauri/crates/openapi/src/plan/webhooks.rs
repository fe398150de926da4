//! A mapping's webhooks, as callbacks.

use firedrill_model::{
    Schema,
    api::DELIVERY_HEADER,
    source::{Callback, Mapping},
    suggest,
};
use serde_json::{Value, json};

use super::{Plan, Problems};
use crate::unique_names::UniqueNames;

const FACTS: [&str; 4] = ["id", "event", "now", "data"];

pub(super) fn add(plan: &mut Plan, mapping: &Mapping, problems: &mut Problems) {
    let mut ids = UniqueNames::default();
    for (index, webhook) in mapping.webhooks.iter().enumerate() {
        let index = index.to_string();
        let usual_body =
            json!({"id": "$id", "type": "$event", "created_at": "$now", "data": "$data"});
        let body = webhook.body.clone().unwrap_or(usual_body);
        for event_id in webhook.on.iter() {
            let events = plan.manifest.events.iter().map(|event| &event.id);
            if !events.clone().any(|known| known == event_id) {
                problems.error(
                    &["webhooks", &index, "on"],
                    format!("There is no event `{event_id}`."),
                    suggest(event_id, events),
                );
                continue;
            }
            let rows = event_id
                .split('.')
                .next()
                .and_then(|name| plan.manifest.namespace(name));
            if let Some(unknown) = rows.and_then(|rows| unknown_fact(&body, &rows.schema)) {
                let help = "Use $id, $event, $now, $data or $data.FIELD. For a plain $, write $$.";
                problems.error(
                    &["webhooks", &index, "body"],
                    format!("A delivery of `{event_id}` has no `{unknown}`."),
                    Some(help.into()),
                );
            }
            let id = ids.take(&event_id.replace('.', "-"), "-");
            plan.api.webhooks.insert(id.clone(), body.clone());
            plan.manifest.callbacks.push(Callback {
                id,
                event_id: event_id.clone(),
                receiver_id: webhook.receiver_id.clone().unwrap_or("app".into()),
                method: "POST".into(),
                path: webhook.path.clone(),
                idempotency_header: DELIVERY_HEADER.into(),
                signature: webhook.signature.clone(),
                retry: webhook.retry.clone(),
                timeout_ms: 5000,
            });
        }
    }
}

fn unknown_fact<'a>(template: &'a Value, rows: &Schema) -> Option<&'a str> {
    match template {
        Value::Array(items) => items.iter().find_map(|item| unknown_fact(item, rows)),
        Value::Object(fields) => fields.values().find_map(|field| unknown_fact(field, rows)),
        Value::String(text) => {
            let name = text.strip_prefix('$')?;
            let is_known = match name.strip_prefix("data.") {
                Some(field) => rows.may_have(&Vec::from_iter(field.split('.').map(Value::from))),
                None => name.starts_with('$') || FACTS.contains(&name),
            };
            (!is_known).then_some(text)
        }
        _ => None,
    }
}
