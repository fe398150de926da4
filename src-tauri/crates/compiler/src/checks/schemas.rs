//! An author's JSON Schemas.
//!
//! A validator ignores what it does not know, so a misspelt keyword would check nothing.

use firedrill_model::{Definitions, Schema, json, near_miss, suggest};
use serde_json::Value;

use crate::{code::DiagnosticCode, document::Node};

// Each of these is a list of words, with one space between two.
const KEYWORDS_WITH_ONE_SCHEMA: &str = "\
    additionalItems additionalProperties contains contentSchema else if items not propertyNames \
    then unevaluatedItems unevaluatedProperties";
const KEYWORDS_WITH_LISTED_SCHEMAS: &str = "allOf anyOf oneOf prefixItems items";
const KEYWORDS_WITH_NAMED_SCHEMAS: &str =
    "$defs definitions dependencies dependentSchemas patternProperties properties";
const KEYWORDS_WITH_DATA: &str = "\
    $anchor $comment $dynamicAnchor $dynamicRef $id $recursiveAnchor $recursiveRef $ref $schema \
    $vocabulary const contentEncoding contentMediaType default dependentRequired deprecated \
    description enum example examples exclusiveMaximum exclusiveMinimum format \
    formatExclusiveMaximum formatExclusiveMinimum formatMaximum formatMinimum maxContains \
    maxItems maxLength maxProperties maximum minContains minItems minLength minProperties minimum \
    multipleOf nullable pattern readOnly required title type uniqueItems writeOnly";
const FORMATS: &str = "\
    binary byte date date-time double duration email float hostname idn-email idn-hostname int32 \
    int64 ipv4 ipv6 iri iri-reference iso-date-time iso-time json-pointer \
    json-pointer-uri-fragment password regex relative-json-pointer time uri uri-reference \
    uri-template url uuid";
const TYPES: &str = "array boolean integer null number object string";

fn is_in(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

fn all_keywords() -> impl Iterator<Item = &'static str> {
    let lists = [
        KEYWORDS_WITH_DATA,
        KEYWORDS_WITH_ONE_SCHEMA,
        KEYWORDS_WITH_LISTED_SCHEMAS,
        KEYWORDS_WITH_NAMED_SCHEMAS,
    ];
    lists.into_iter().flat_map(|words| words.split(' '))
}

pub(super) fn check(node: &Node<'_>, schema: &Schema) {
    let whole = schema.whole();
    let mut linter = Linter {
        root: &whole,
        has_error: false,
    };
    if schema.json["$ref"] == "#" {
        let message = "This schema is a reference to itself, which never ends.";
        linter.refuse(&node.at("$ref"), message.into(), None);
    }
    linter.visit(node, &schema.json);

    // The validator would only say the same again, less clearly.
    if linter.has_error {
        return;
    }
    if let Some(defect) = schema.defect() {
        let message = format!("The schema is not valid: {}.", defect.message);
        node.along(&defect.path)
            .error(DiagnosticCode::InvalidSchema, message);
    }
}

/// `node` points at the manifest.
pub(super) fn check_definitions(node: &Node<'_>, definitions: &Definitions) {
    let root = serde_json::json!({"definitions": definitions});
    let mut linter = Linter {
        root: &root,
        has_error: false,
    };
    linter.visit(node, &root);
}

/// An unknown format is an annotation, such as `uint32`.
/// One that is a known format's letters in another way is a typo.
fn warn_if_misspelt_format(node: &Node<'_>, name: &str) {
    let letters = sorted_letters(name);
    let Some(meant) = FORMATS
        .split(' ')
        .find(|known| sorted_letters(known) == letters)
    else {
        return;
    };
    let message = format!("`{name}` is not a JSON Schema format, so it checks nothing.");
    node.error(DiagnosticCode::InvalidSchema, message)
        .help(format!("Did you mean `{meant}`?"))
        .only_warn();
}

fn sorted_letters(name: &str) -> Vec<char> {
    let mut letters: Vec<char> = name.to_lowercase().chars().collect();
    letters.retain(|letter| letter.is_alphanumeric());
    letters.sort_unstable();
    letters
}

struct Linter<'a> {
    root: &'a Value,
    has_error: bool,
}

impl Linter<'_> {
    fn visit(&mut self, node: &Node<'_>, schema: &Value) {
        let Some(keywords) = schema.as_object() else {
            return;
        };
        for (keyword, value) in keywords {
            self.visit_keyword(node, keyword, value);
        }
    }

    /// `parent` points at the schema that has the keyword.
    fn visit_keyword(&mut self, parent: &Node<'_>, keyword: &str, value: &Value) {
        match (keyword, value) {
            ("type", Value::String(name)) if !is_in(TYPES, name) => {
                let message = format!("`{name}` is not a type.");
                let help = suggest(name, TYPES.split(' '));
                self.refuse(&parent.at(keyword), message, help);
            }
            ("format", Value::String(name)) if !is_in(FORMATS, name) => {
                warn_if_misspelt_format(&parent.at(keyword), name);
            }
            ("$ref", Value::String(target)) => self.check_reference(&parent.at(keyword), target),
            (_, Value::Array(schemas)) if is_in(KEYWORDS_WITH_LISTED_SCHEMAS, keyword) => {
                for (nested_node, nested) in parent.each(keyword, schemas) {
                    self.visit(&nested_node, nested);
                }
            }
            (_, Value::Object(schemas)) if is_in(KEYWORDS_WITH_NAMED_SCHEMAS, keyword) => {
                let node = parent.at(keyword);
                for (name, nested) in schemas {
                    self.visit(&node.at(name), nested);
                }
            }
            _ if is_in(KEYWORDS_WITH_ONE_SCHEMA, keyword) => self.visit(&parent.at(keyword), value),
            _ if keyword.starts_with("x-") || all_keywords().any(|known| known == keyword) => {}
            _ => self.report_unknown_keyword(&parent.at(keyword), keyword),
        }
    }

    fn refuse(&mut self, node: &Node<'_>, message: String, help: Option<String>) {
        self.has_error = true;
        node.error(DiagnosticCode::InvalidSchema, message)
            .maybe_help(help);
    }

    /// A near miss is a mistake. Anything else may be meant for another reader of the schema.
    fn report_unknown_keyword(&mut self, node: &Node<'_>, name: &str) {
        let message = format!("`{name}` is not a JSON Schema keyword, so it checks nothing.");
        match near_miss(name, all_keywords()) {
            Some(near) => self.refuse(node, message, Some(format!("Did you mean `{near}`?"))),
            None => node
                .error(DiagnosticCode::InvalidSchema, message)
                .only_warn(),
        }
    }

    fn check_reference(&mut self, node: &Node<'_>, target: &str) {
        let Some(pointer) = target.strip_prefix('#') else {
            if !target.contains("json-schema.org/") && !self.has_ids() {
                let message = format!("`{target}` is outside this schema.");
                let help = "Copy what it refers to into `definitions`.";
                self.refuse(node, message, Some(help.into()));
            }
            return;
        };

        let is_plain_pointer = pointer.starts_with('/') && !pointer.contains('%');
        if !is_plain_pointer || self.root.pointer(pointer).is_some() || self.has_ids() {
            return;
        }
        let (parent, name) = pointer.rsplit_once('/').unwrap_or_default();
        let siblings = self.root.pointer(parent).and_then(Value::as_object);
        let help = siblings.and_then(|siblings| suggest(name, siblings.keys()));
        let message = format!("`{target}` refers to nothing in this schema.");
        self.refuse(node, message, help);
    }

    /// With an `$id`, a reference may mean something else, and only the validator can tell.
    fn has_ids(&self) -> bool {
        json::text(self.root).contains("\"$id\"")
    }
}
