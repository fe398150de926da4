//! Whether two requests ask the model the same, and where they first part.

use std::{
    borrow::Cow,
    collections::BTreeSet,
    sync::{Arc, LazyLock},
};

use firedrill_model::{json, redact};
use firedrill_world::{ModelApi, ModelRequest};
use regex::Regex;
use serde_json::Value;

use crate::models::formats::messages_field;

/// These are for the vendor's books and caches. The model does not see them.
const IGNORED_FIELDS: [&str; 4] = ["metadata", "prompt_cache_key", "safety_identifier", "user"];

/// What Firedrill itself makes anew for each attempt: its ids, and its listeners' ports. A call's id
/// has its number, which is chance among calls made side by side.
static OWN_VALUES: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)
        (run_|session_|world_) [0-9a-f]{16,}
        | (call_|corr_) [0-9a-f]{16} _ [0-9]{8}
        | (127\.0\.0\.1:) [0-9]+";
    Regex::new(pattern).expect("the pattern is valid")
});

pub(super) fn comparable_parts(parts: &mut [Arc<Value>]) {
    for part in parts {
        make_comparable(Arc::make_mut(part));
    }
}

pub(super) fn comparable_request(request: &ModelRequest) -> ModelRequest {
    let mut request = request.clone();
    for part in request.fields.values_mut().chain(&mut request.messages) {
        make_comparable(Arc::make_mut(part));
    }
    request
}

/// A recording has lost its secrets already.
fn make_comparable(value: &mut Value) {
    match value {
        Value::String(text) => {
            let clean = redact(text);
            let plain = OWN_VALUES.replace_all(&clean, "${1}${2}${3}…");
            if matches!((&clean, &plain), (Cow::Owned(_), _) | (_, Cow::Owned(_))) {
                *text = plain.into_owned();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(make_comparable),
        Value::Object(fields) => fields.values_mut().for_each(make_comparable),
        _ => {}
    }
}

/// As it follows "differs from the recording".
pub(super) fn first_difference(
    api: ModelApi,
    recorded: &ModelRequest,
    now: &ModelRequest,
) -> Option<String> {
    let names: BTreeSet<&String> = recorded.fields.keys().chain(now.fields.keys()).collect();
    for name in names {
        let (before, after) = (recorded.fields.get(name), now.fields.get(name));
        if !IGNORED_FIELDS.contains(&name.as_str()) && before != after {
            return Some(describe(
                vec![name.as_str().into()],
                before.map(Arc::as_ref),
                after.map(Arc::as_ref),
            ));
        }
    }
    for index in 0..recorded.messages.len().max(now.messages.len()) {
        let (before, after) = (recorded.messages.get(index), now.messages.get(index));
        if before != after {
            let path = vec![messages_field(api).into(), index.into()];
            return Some(describe(
                path,
                before.map(Arc::as_ref),
                after.map(Arc::as_ref),
            ));
        }
    }
    None
}

fn describe(path: Vec<Value>, before: Option<&Value>, after: Option<&Value>) -> String {
    let json::Parting { path, left, right } = json::parting(path, before, after);
    let [before, after] = [left, right].map(|side| side.unwrap_or("absent".into()));
    format!("at `{path}`: it was {before}, and is now {after}")
}

#[cfg(test)]
mod tests {
    use firedrill_model::{Credential, random_hex};
    use serde_json::json;

    use super::*;
    use crate::models::formats::read_request;

    fn difference(recorded: Value, now: Value) -> Option<String> {
        let api = ModelApi::OpenAiResponses;
        let read =
            |body: Value| comparable_request(&read_request(api, body.to_string().as_bytes()));
        first_difference(api, &read(recorded), &read(now))
    }

    #[test]
    fn what_is_new_in_each_attempt_is_no_difference() {
        let request = |port: u16| {
            let (id, token) = (random_hex(16), Credential::generate());
            let text = format!(
                "session_{id} req_call_0000000000000001_{port:08} http://127.0.0.1:{port}/v1 {}",
                token.expose()
            );
            json!({"input": [{"output": text}], "prompt_cache_key": id})
        };
        assert_eq!(difference(request(4000), request(50000)), None);
    }

    #[test]
    fn a_long_text_is_shown_where_it_parts() {
        let prompt =
            |rule: &str| json!({"instructions": format!("{}{rule}", "Be kind. ".repeat(99))});
        assert_eq!(
            difference(prompt("Never retry."), prompt("Always retry.")).unwrap(),
            "at `instructions`: it was \"…nd. Be kind. Be kind. Be kind. Be kind. Never retry.\", \
             and is now \"…nd. Be kind. Be kind. Be kind. Be kind. Always retry.\""
        );
        assert_eq!(
            difference(json!({"input": [1]}), json!({"input": [1, {"a": 2}]})).unwrap(),
            r#"at `input[1]`: it was absent, and is now {"a":2}"#
        );
    }
}
