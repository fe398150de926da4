//! Reads the operations of an OpenAPI description.

use std::collections::HashSet;

use firedrill_model::{PathPattern, field_names::words, json, shorten};
use serde_json::Value;

use super::{
    Description, Operation, Path, Servers, arguments, cycles, entries, requests, responses,
    schemas::Schemas, security,
};
use crate::{
    bundle::{METHODS, tags_of},
    unique_names::UniqueNames,
};

const MAX_ID_LENGTH: usize = 88;
const MAX_DESCRIPTION_LENGTH: usize = 1000;

pub(super) fn read(document: &Value) -> Description {
    let mut schemas = Schemas::new(document);
    let mut servers = Servers::read(document);
    let mut operations = Vec::new();
    for (path, item) in entries(&document["paths"]) {
        for (method, written) in entries(item).filter(|(key, _)| METHODS.contains(&key.as_str())) {
            let mut operation = describe(method, path, written);
            operation.auth = security::auth_of(document, written);
            requests::read(&mut operation, item, written, &mut schemas);
            responses::read(&mut operation, written, &mut schemas);
            servers.add(&item["servers"]);
            servers.add(&written["servers"]);
            operations.push(operation);
        }
    }

    let (mut definitions, mut warnings) = schemas.finish();
    cycles::cut(&mut definitions);
    for operation in &mut operations {
        arguments::describe(operation, &definitions);
    }
    name_uniquely(&mut operations, &mut warnings);
    mark_unroutable(&mut operations);
    Description {
        title: document["info"]["title"]
            .as_str()
            .map(|title| shorten(title.trim(), 120)),
        operations,
        warnings,
        servers,
        token_urls: security::token_urls(document),
        definitions,
        ..Description::default()
    }
}

fn describe(method: &str, written_path: &str, written: &Value) -> Operation {
    let text = |key: &str| {
        written[key]
            .as_str()
            .map(str::trim)
            .filter(|text| !text.is_empty())
    };
    let description = match (text("summary"), text("description")) {
        (Some(summary), Some(more)) if !more.starts_with(summary) => {
            Some(format!("{summary}\n\n{more}"))
        }
        (summary, more) => more.or(summary).map(String::from),
    };
    let name = match &written["operationId"] {
        Value::Null => String::new(),
        given => json::plain_text(given).trim().to_owned(),
    };
    let made_name = || words(&format!("{method} {written_path}")).join("_");
    Operation {
        name: if name.is_empty() { made_name() } else { name },
        method: method.to_uppercase(),
        written_path: written_path.into(),
        path: Path::read(written_path),
        tags: tags_of(written),
        title: text("summary").map(|summary| shorten(summary, 120)),
        description: description.map(|text| shorten(&text, MAX_DESCRIPTION_LENGTH)),
        ..Operation::default()
    }
}

pub(super) fn name_uniquely(operations: &mut [Operation], warnings: &mut Vec<String>) {
    let mut names = UniqueNames::default();
    let mut ids = UniqueNames::default();
    for operation in operations {
        let name = names.take(&operation.name, "_");
        if name != operation.name {
            warnings.push(format!(
                "`{}` names two operations, so {} is called `{name}`.",
                operation.name,
                operation.label()
            ));
        }
        operation.id = ids.take(&id_for(&name), "-");
        operation.name = name;
    }
}

/// `cancelOrder` gives `cancel-order`, and `issues/list-for-repo` gives `issues.list-for-repo`.
fn id_for(name: &str) -> String {
    let parts = name.split(['/', '.']).map(|part| words(part).join("-"));
    let mut id = Vec::from_iter(parts.filter(|part| !part.is_empty())).join(".");
    if !id.starts_with(|first: char| first.is_ascii_lowercase()) {
        id.insert_str(0, "call-");
    }
    id.truncate(MAX_ID_LENGTH);
    id.trim_end_matches(['-', '.']).into()
}

fn mark_unroutable(operations: &mut [Operation]) {
    let is_variant = |operation: &Operation| operation.written_path.contains(['?', '#']);
    let mut in_turn = Vec::from_iter(operations.iter_mut());
    in_turn.sort_by_key(|operation| is_variant(operation));

    let mut taken = HashSet::new();
    for operation in in_turn {
        let shape = PathPattern::parse(&operation.path.route).map(|pattern| pattern.shape());
        operation.unroutable = match shape {
            _ if matches!(operation.method.as_str(), "HEAD" | "OPTIONS" | "TRACE") => {
                Some("No route has its method.")
            }
            Err(_) => Some("No route can have its path."),
            Ok(shape) => {
                let is_first = taken.insert((operation.method.clone(), shape));
                (!is_first).then_some("Another operation has its method and path.")
            }
        };
    }
}
