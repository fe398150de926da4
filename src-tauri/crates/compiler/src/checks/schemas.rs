//! An author's JSON Schemas. A validator ignores what it does not know, so a misspelt keyword would check nothing.

use firedrill_model::{Schema, near_miss, suggest};
use serde_json::Value;

use crate::document::Place;

const CODE: &str = "tool.INVALID_SCHEMA";
const HOLDS_ONE: &str = "additionalItems additionalProperties contains contentSchema else if items not propertyNames then \
    unevaluatedItems unevaluatedProperties";
const HOLDS_LIST: &str = "allOf anyOf oneOf prefixItems items";
const HOLDS_NAMED: &str =
    "$defs definitions dependencies dependentSchemas patternProperties properties";
const HOLDS_DATA: &str = "$anchor $comment $dynamicAnchor $dynamicRef $id $recursiveAnchor $recursiveRef $ref $schema $vocabulary \
    const contentEncoding contentMediaType default dependentRequired deprecated description enum example examples exclusiveMaximum \
    exclusiveMinimum format formatExclusiveMaximum formatExclusiveMinimum formatMaximum formatMinimum maxContains maxItems \
    maxLength maxProperties maximum minContains minItems minLength minProperties minimum multipleOf nullable pattern readOnly \
    required title type uniqueItems writeOnly";
const FORMATS: &str = "binary byte date date-time double duration email float hostname idn-email idn-hostname int32 int64 ipv4 ipv6 \
    iri iri-reference iso-date-time iso-time json-pointer json-pointer-uri-fragment password regex relative-json-pointer time uri \
    uri-reference uri-template url uuid";
const TYPES: &str = "array boolean integer null number object string";

fn is_in(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

pub(super) fn check(place: &Place<'_>, schema: &Schema) {
    let mut lint = Lint {
        root: &schema.json,
        has_error: false,
    };
    if schema.json["$ref"] == "#" {
        lint.refuse(
            &place.at("$ref"),
            "This schema is a reference to itself, which never ends.".into(),
            None,
        );
    }
    lint.visit(place, &schema.json);
    if let Some(defect) = schema.defect().filter(|_| !lint.has_error) {
        place.along(&defect.path).error(
            CODE,
            format!("The schema is not valid: {}.", defect.message),
        );
    }
}

/// An unknown format is an annotation, such as `uint32`. One that is a known format's letters in another way is a slip.
fn warn_if_misspelt_format(place: &Place<'_>, name: &str) {
    let letters = |format: &str| {
        let mut letters: Vec<char> = format
            .to_lowercase()
            .chars()
            .filter(|c| c.is_alphanumeric())
            .collect();
        letters.sort_unstable();
        letters
    };
    if let Some(meant) = FORMATS
        .split(' ')
        .find(|known| letters(known) == letters(name))
    {
        let message = format!("`{name}` is not a JSON Schema format, so it checks nothing.");
        place
            .error(CODE, message)
            .help(format!("Did you mean `{meant}`?"))
            .only_warn();
    }
}

struct Lint<'a> {
    root: &'a Value,
    has_error: bool,
}

impl Lint<'_> {
    fn visit(&mut self, place: &Place<'_>, schema: &Value) {
        for (keyword, value) in schema.as_object().into_iter().flatten() {
            let place = || place.at(keyword);
            match (keyword.as_str(), value) {
                ("type", Value::String(name)) if !is_in(TYPES, name) => {
                    self.refuse(
                        &place(),
                        format!("`{name}` is not a type."),
                        suggest(name, TYPES.split(' ')),
                    );
                }
                ("format", Value::String(name)) if !is_in(FORMATS, name) => {
                    warn_if_misspelt_format(&place(), name)
                }
                ("$ref", Value::String(target)) => self.check_reference(&place(), target),
                (_, Value::Array(schemas)) if is_in(HOLDS_LIST, keyword) => {
                    schemas
                        .iter()
                        .enumerate()
                        .for_each(|(at, nested)| self.visit(&place().at(at), nested));
                }
                (_, Value::Object(named)) if is_in(HOLDS_NAMED, keyword) => named
                    .iter()
                    .for_each(|(name, nested)| self.visit(&place().at(name), nested)),
                _ if is_in(HOLDS_ONE, keyword) => self.visit(&place(), value),
                _ if keyword.starts_with("x-")
                    || [HOLDS_DATA, HOLDS_LIST, HOLDS_NAMED]
                        .iter()
                        .any(|words| is_in(words, keyword)) => {}
                _ => self.unknown_keyword(&place(), keyword),
            }
        }
    }

    fn refuse(&mut self, place: &Place<'_>, message: String, fix: Option<String>) {
        self.has_error = true;
        place.error(CODE, message).maybe_help(fix);
    }

    /// A near miss is a mistake. Anything else may be meant for another reader of the schema.
    fn unknown_keyword(&mut self, place: &Place<'_>, name: &str) {
        let message = format!("`{name}` is not a JSON Schema keyword, so it checks nothing.");
        let known = [HOLDS_DATA, HOLDS_ONE, HOLDS_LIST, HOLDS_NAMED]
            .into_iter()
            .flat_map(|words| words.split(' '));
        match near_miss(name, known) {
            Some(near) => self.refuse(place, message, Some(format!("Did you mean `{near}`?"))),
            None => place.error(CODE, message).only_warn(),
        }
    }

    fn check_reference(&mut self, place: &Place<'_>, target: &str) {
        // With an `$id`, a reference may mean something else, and only the validator can tell.
        let has_ids = || firedrill_model::json::text(self.root).contains("\"$id\"");
        match target.strip_prefix('#') {
            Some(pointer)
                if pointer.starts_with('/')
                    && !pointer.contains('%')
                    && self.root.pointer(pointer).is_none()
                    && !has_ids() =>
            {
                let (parent, name) = pointer.rsplit_once('/').unwrap_or_default();
                let siblings = self
                    .root
                    .pointer(parent)
                    .and_then(Value::as_object)
                    .into_iter()
                    .flat_map(|named| named.keys());
                self.refuse(
                    place,
                    format!("`{target}` refers to nothing in this schema."),
                    suggest(name, siblings),
                );
            }
            None if !target.contains("json-schema.org/") && !has_ids() => {
                self.refuse(
                    place,
                    format!("`{target}` is outside this schema."),
                    Some("Copy what it refers to into `definitions`.".into()),
                );
            }
            _ => {}
        }
    }
}
