//! Reads an operation's parameters and body.

use firedrill_model::{
    api::{self, BODY_ARGUMENT, Place},
    field_names::letters,
    shorten,
    source::{Auth, BodyKind},
};
use serde_json::{Map, Value, json};

use super::{
    Body, Operation, Parameter, entries, is_true, items, resolve,
    schemas::{Direction, MAX_DESCRIPTION_LENGTH, Schemas},
};

/// HTTP itself reads these.
const TRANSPORT_HEADERS: [&str; 7] = [
    "accept",
    "acceptencoding",
    "authorization",
    "contentlength",
    "contenttype",
    "host",
    "useragent",
];

pub(super) fn read<'a>(
    operation: &mut Operation,
    item: &'a Value,
    written: &'a Value,
    schemas: &mut Schemas<'a>,
) {
    let document = schemas.document;
    let mut declared: Vec<&Value> = Vec::new();
    for parameter in [item, written]
        .iter()
        .flat_map(|owner| items(resolve(document, &owner["parameters"])))
    {
        let parameter = resolve(document, parameter);
        declared.retain(|earlier| {
            (&earlier["name"], &earlier["in"]) != (&parameter["name"], &parameter["in"])
        });
        declared.push(parameter);
    }

    for (name, argument) in &operation.path.parameters {
        let is_it = |parameter: &&&Value| parameter["in"] == "path" && parameter["name"] == *name;
        let schema = declared
            .iter()
            .find(is_it)
            .map(|parameter| schema_of(parameter, schemas));
        operation.parameters.push(Parameter {
            wire: api::Parameter {
                name: name.clone(),
                argument: argument.clone(),
                place: Place::Path,
                separator: None,
            },
            is_required: true,
            schema: schema.unwrap_or(json!({"type": ["string", "integer"]})),
        });
    }
    for parameter in &declared {
        add_parameter(operation, parameter, schemas);
    }

    let consumes = written.get("consumes").unwrap_or(&document["consumes"]);
    operation.body = match written.get("requestBody") {
        Some(body) => read_content(resolve(document, body), schemas),
        None => read_body_parameters(&declared, items(consumes), schemas),
    };
}

fn add_parameter<'a>(operation: &mut Operation, parameter: &'a Value, schemas: &mut Schemas<'a>) {
    let Some(name) = parameter["name"].as_str().filter(|name| !name.is_empty()) else {
        return;
    };
    let place = match parameter["in"].as_str() {
        Some("query") => Place::Query,
        Some("header") => Place::Header,
        _ => return,
    };
    let carries_token = operation.auth.iter().any(|auth| match auth {
        Auth::Header { name: known } => place == Place::Header && known.eq_ignore_ascii_case(name),
        Auth::Query { name: known } => place == Place::Query && known == name,
        _ => false,
    });
    let is_required = is_true(&parameter["required"]);
    let letters = letters(name);
    if carries_token || place == Place::Header && TRANSPORT_HEADERS.contains(&letters.as_str()) {
        return;
    }
    if place == Place::Header && letters.contains("idempoten") {
        operation.idempotency = Some((name.into(), is_required));
        return;
    }

    let mut argument = name.to_owned();
    while argument == BODY_ARGUMENT
        || operation
            .parameters
            .iter()
            .any(|known| known.wire.argument == argument)
    {
        argument.push('_');
    }
    let mut schema = schema_of(parameter, schemas);
    // Whatever a description says, these hold ETags.
    if place == Place::Header && (letters == "ifmatch" || letters == "ifnonematch") {
        schema = json!({"type": "string"});
    }
    operation.parameters.push(Parameter {
        wire: api::Parameter {
            name: name.into(),
            argument,
            place,
            separator: separator_of(parameter, schemas.document),
        },
        is_required,
        schema,
    });
}

fn schema_of<'a>(parameter: &'a Value, schemas: &mut Schemas<'a>) -> Value {
    let in_content = entries(&parameter["content"]).find_map(|(_, media)| media.get("schema"));
    // In Swagger 2.0 a parameter is its own schema.
    let written = parameter.get("schema").or(in_content).unwrap_or(parameter);
    let mut schema = schemas.convert(written, Direction::Upload);
    if let Some(description) = parameter["description"].as_str() {
        schema["description"] = shorten(description.trim(), MAX_DESCRIPTION_LENGTH).into();
    }
    if let Some(example) = parameter
        .get("example")
        .filter(|_| schema.get("examples").is_none())
    {
        schema["examples"] = json!([example]);
    }
    schema
}

fn separator_of(parameter: &Value, document: &Value) -> Option<char> {
    let is_swagger = parameter.get("schema").is_none();
    let schema = resolve(document, parameter.get("schema").unwrap_or(parameter));
    schema.get("items")?;
    let style = parameter
        .get("style")
        .unwrap_or(&parameter["collectionFormat"]);
    match style.as_str() {
        Some("spaceDelimited" | "ssv") => Some(' '),
        Some("pipeDelimited" | "pipes") => Some('|'),
        Some("tsv") => Some('\t'),
        Some("multi") => None,
        _ => (is_swagger || parameter["explode"] == false || parameter["in"] == "header")
            .then_some(','),
    }
}

fn kind_of(media_type: &str) -> BodyKind {
    match media_type.to_lowercase() {
        media if media.contains("json") || media.starts_with("*/") => BodyKind::Json,
        media if media.contains("urlencoded") => BodyKind::Form,
        media if media.starts_with("multipart/") => BodyKind::Multipart,
        media if media.starts_with("text/") || media.contains("xml") => BodyKind::Text,
        _ => BodyKind::Bytes,
    }
}

fn read_content<'a>(body: &'a Value, schemas: &mut Schemas<'a>) -> Option<Body> {
    let preferred = [
        BodyKind::Json,
        BodyKind::Form,
        BodyKind::Multipart,
        BodyKind::Text,
        BodyKind::Bytes,
    ];
    let mut content =
        Vec::from_iter(entries(&body["content"]).map(|(media, entry)| (kind_of(media), entry)));
    content.sort_by_key(|(kind, _)| preferred.iter().position(|known| known == kind));
    let (first_kind, first) = *content.first()?;
    let schema = match first_kind {
        BodyKind::Json => schemas.convert(&first["schema"], Direction::Request),
        BodyKind::Form | BodyKind::Multipart => {
            schemas.convert(&first["schema"], Direction::Upload)
        }
        BodyKind::Text => json!({"type": "string"}),
        _ => Schemas::file(),
    };
    let is_structured = |kind: &BodyKind| preferred[..3].contains(kind);
    let mut kinds = Vec::from_iter(content.iter().map(|(kind, _)| *kind));
    kinds.dedup();
    kinds.retain(|kind| *kind == first_kind || is_structured(kind));
    Some(Body {
        kinds,
        schema,
        is_required: is_true(&body["required"]),
    })
}

/// Swagger 2.0 has a body as one parameter, and a form as one for each field.
fn read_body_parameters<'a>(
    declared: &[&'a Value],
    consumes: &[Value],
    schemas: &mut Schemas<'a>,
) -> Option<Body> {
    if let Some(body) = declared.iter().find(|parameter| parameter["in"] == "body") {
        let mut kinds = vec![BodyKind::Json];
        let has_form = consumes
            .iter()
            .filter_map(Value::as_str)
            .any(|media| kind_of(media) == BodyKind::Form);
        kinds.extend(has_form.then_some(BodyKind::Form));
        return Some(Body {
            kinds,
            schema: schemas.convert(&body["schema"], Direction::Request),
            is_required: is_true(&body["required"]),
        });
    }

    let mut properties = Map::new();
    let mut required = Vec::new();
    for field in declared
        .iter()
        .filter(|parameter| parameter["in"] == "formData")
    {
        let Some(name) = field["name"].as_str() else {
            continue;
        };
        properties.insert(name.into(), schema_of(field, schemas));
        required.extend(is_true(&field["required"]).then_some(name));
    }
    let mut kinds = vec![BodyKind::Form, BodyKind::Multipart];
    kinds.extend(
        consumes
            .contains(&json!("application/json"))
            .then_some(BodyKind::Json),
    );
    (!properties.is_empty()).then(|| Body {
        kinds,
        is_required: !required.is_empty(),
        schema: json!({"type": "object", "properties": properties, "required": required}),
    })
}
