//! A mapping's webhooks, as callbacks.

use firedrill_model::{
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
        if let Some(unknown) = unknown_fact(&body) {
            let help = "Use $id, $event, $now, $data or $data.FIELD. For a plain $, write $$.";
            problems.error(
                &["webhooks", &index, "body"],
                format!("A delivery has no `{unknown}`."),
                Some(help.into()),
            );
        }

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

fn unknown_fact(template: &Value) -> Option<&str> {
    match template {
        Value::Array(items) => items.iter().find_map(unknown_fact),
        Value::Object(fields) => fields.values().find_map(unknown_fact),
        Value::String(text) => {
            let name = text.strip_prefix('$')?.split('.').next()?;
            (!name.starts_with('$') && !FACTS.contains(&name)).then_some(text)
        }
        _ => None,
    }
}
