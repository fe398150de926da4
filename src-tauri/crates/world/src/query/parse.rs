//! Reads a query as behavior wrote it. Every error here is a sentence for the Tool's author.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use firedrill_model::{Field, json, shorten, source::Namespace, suggest};
use itertools::Itertools;
use serde_json::{Map, Value};

use crate::rows::{
    Direction,
    keys::{self, Key},
    words::each_word,
};

const OPTIONS: [&str; 10] = [
    "where",
    "search",
    "orderBy",
    "reverse",
    "after",
    "afterRowId",
    "offset",
    "limit",
    "count",
    "distinct",
];
const OPERATORS: [&str; 8] = ["gt", "gte", "lt", "lte", "in", "notIn", "all", "contains"];
const DEFAULT_LIMIT: u64 = 1000;
const MAX_LIMIT: u64 = 10_000;
const MAX_CONDITIONS: usize = 256;
const ORDER_TAG_LENGTH: usize = 6;

pub struct Query {
    pub conditions: Vec<Condition>,
    pub terms: Vec<Term>,
    pub order: Vec<Field>,
    pub direction: Direction,
    pub start: Start,
    pub offset: usize,
    pub limit: usize,
    pub wants_count: bool,
    /// The count is of the different values here, and not of rows.
    pub distinct: Option<Field>,
}

pub struct Condition {
    pub field: Field,
    pub test: Test,
}

pub enum Test {
    /// Each list is sorted.
    OneOf(Vec<Key>),
    NoneOf(Vec<Key>),
    /// From `from` up to, but without, `to`.
    Between {
        from: Key,
        to: Key,
    },
    Contains(String),
}

/// A word that a row must have.
pub struct Term {
    pub key: Key,
    pub is_prefix: bool,
}

pub enum Start {
    First,
    After(Position),
    AfterRow(String),
}

/// Where a row sorts in a query's order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub order_key: Key,
    pub row_id: String,
}

impl Position {
    pub fn to_cursor(&self, order: &[Field]) -> String {
        let key = BASE64_URL_SAFE_NO_PAD.encode(&self.order_key);
        let row_id = BASE64_URL_SAFE_NO_PAD.encode(&self.row_id);
        format!("{}.{key}.{row_id}", order_tag(order))
    }

    fn from_cursor(cursor: &str, order: &[Field]) -> Option<Self> {
        let (tag, key, row_id) = cursor.split('.').collect_tuple()?;
        if tag != order_tag(order) {
            return None;
        }
        Some(Self {
            order_key: BASE64_URL_SAFE_NO_PAD.decode(key).ok()?,
            row_id: String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(row_id).ok()?).ok()?,
        })
    }
}

/// A position means nothing in another order, so a cursor names its own.
fn order_tag(order: &[Field]) -> String {
    let hash = json::sha256(order.iter().join(","));
    hash[hash.len() - ORDER_TAG_LENGTH..].to_owned()
}

impl Query {
    pub fn parse(query: &Value, namespace: &Namespace) -> Result<Self, String> {
        let options = query.as_object().ok_or("A query is an object.")?;
        check_names("option", options, &OPTIONS)?;
        let limit = whole_number(query, "limit")?.unwrap_or(DEFAULT_LIMIT);
        if limit > MAX_LIMIT {
            return Err("`limit` is at most 10,000.".into());
        }
        let order = order(&query["orderBy"], namespace)?;
        let parsed = Self {
            conditions: conditions(&query["where"], namespace)?,
            terms: terms(&query["search"], namespace)?,
            direction: if flag(query, "reverse")? {
                Direction::Backward
            } else {
                Direction::Forward
            },
            start: start(query, &order)?,
            order,
            offset: whole_number(query, "offset")?.unwrap_or(0) as usize,
            limit: limit as usize,
            wants_count: flag(query, "count")?,
            distinct: match &query["distinct"] {
                Value::Null => None,
                Value::String(text) => Some(field(text, namespace)?),
                _ => return Err("`distinct` is a field.".into()),
            },
        };
        if parsed.distinct.is_some() && !parsed.wants_count {
            return Err("`distinct` changes only the count, so it needs `count: true`.".into());
        }
        if parsed.conditions.len() + parsed.terms.len() > MAX_CONDITIONS {
            return Err(format!(
                "A query has at most {MAX_CONDITIONS} conditions and words."
            ));
        }
        Ok(parsed)
    }
}

fn check_names(what: &str, given: &Map<String, Value>, known: &[&str]) -> Result<(), String> {
    match given.keys().find(|name| !known.contains(&name.as_str())) {
        Some(name) => {
            let hint = suggest(name, known).unwrap_or_default();
            Err(format!(
                "There is no {what} `{}`. {hint}",
                shorten(name, 80)
            ))
        }
        None => Ok(()),
    }
}

fn flag(query: &Value, name: &str) -> Result<bool, String> {
    match &query[name] {
        Value::Null => Ok(false),
        Value::Bool(flag) => Ok(*flag),
        _ => Err(format!("`{name}` is true or false.")),
    }
}

fn whole_number(query: &Value, name: &str) -> Result<Option<u64>, String> {
    match query[name].as_u64() {
        None if !query[name].is_null() => Err(format!("`{name}` is a whole number, 0 or more.")),
        number => Ok(number),
    }
}

fn start(query: &Value, order: &[Field]) -> Result<Start, String> {
    match (&query["after"], &query["afterRowId"]) {
        (Value::Null, Value::Null) => Ok(Start::First),
        (Value::Null, Value::String(row_id)) => Ok(Start::AfterRow(row_id.clone())),
        (Value::Null, _) => Err("`afterRowId` is a row's id, as text.".into()),
        (cursor, Value::Null) => {
            let position = cursor
                .as_str()
                .and_then(|text| Position::from_cursor(text, order));
            let why = "`after` is not the `next` of an earlier result in this order.";
            Ok(Start::After(position.ok_or(why)?))
        }
        _ => Err("Give `after` or `afterRowId`, not both.".into()),
    }
}

/// A field that no row can have would quietly match nothing, so it is refused.
fn field(text: &str, namespace: &Namespace) -> Result<Field, String> {
    let field = Field::parse(text)?;
    let Some(name) = field.property() else {
        return Ok(field);
    };
    let schema = &namespace.schema.json;
    let Some(properties) = schema["properties"].as_object() else {
        return Ok(field);
    };
    let is_closed =
        schema["additionalProperties"] == false && schema["patternProperties"].is_null();
    match properties.get(name) {
        None if is_closed => {
            let hint = suggest(name, properties.keys()).unwrap_or_default();
            Err(format!(
                "A row of `{}` has no `{name}`. {hint}",
                namespace.namespace
            ))
        }
        Some(property) if property["type"] == "array" && !field.starts_in_list() => Err(format!(
            "`{name}` is a list. Write `{name}[]` for its items."
        )),
        _ => Ok(field),
    }
}

fn order(order_by: &Value, namespace: &Namespace) -> Result<Vec<Field>, String> {
    let mut fields = Vec::new();
    for item in one_or_many(order_by) {
        let text = item
            .as_str()
            .ok_or("`orderBy` is a field, or a list of them.")?;
        // In an open schema these would name a field that no row has, and order nothing.
        let lower = text.to_lowercase();
        let has_direction =
            text.starts_with('-') || lower.ends_with(" asc") || lower.ends_with(" desc");
        if has_direction && namespace.schema.json["properties"][text].is_null() {
            return Err(
                "`orderBy` takes only fields. For highest first, add `reverse: true`.".into(),
            );
        }
        let field = field(text, namespace)?;
        if field.has_many_values() {
            return Err(format!(
                "Rows cannot be ordered by `{field}`, which has several values."
            ));
        }
        fields.push(field);
    }
    Ok(fields)
}

fn one_or_many(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        single => std::slice::from_ref(single),
    }
}

fn terms(search: &Value, namespace: &Namespace) -> Result<Vec<Term>, String> {
    if !search.is_null() && namespace.search.is_none() {
        return Err(format!(
            "The namespace `{}` declares no `search` fields.",
            namespace.namespace
        ));
    }
    let mut terms: Vec<Term> = Vec::new();
    for item in one_or_many(search) {
        let text = item.as_str().or(item["prefix"].as_str());
        let text = text.ok_or("`search` is text, or a list of text and {prefix: text}.")?;
        let earlier_terms = terms.len();
        each_word(text, |word| {
            terms.push(Term {
                key: keys::word_key(word),
                is_prefix: false,
            })
        });
        if let Some(last) = terms[earlier_terms..].last_mut() {
            last.is_prefix = item.is_object();
        }
    }
    Ok(terms)
}

fn conditions(clauses: &Value, namespace: &Namespace) -> Result<Vec<Condition>, String> {
    let mut conditions = Vec::new();
    if clauses.is_null() {
        return Ok(conditions);
    }
    for (name, wanted) in clauses.as_object().ok_or("`where` is an object.")? {
        let field = field(name, namespace)?;
        for test in tests(&field, wanted)? {
            conditions.push(Condition {
                field: field.clone(),
                test,
            });
        }
    }
    Ok(conditions)
}

fn tests(field: &Field, wanted: &Value) -> Result<Vec<Test>, String> {
    let Value::Object(operators) = wanted else {
        return Ok(vec![Test::OneOf(vec![scalar_key(field, wanted)?])]);
    };
    check_names("operator", operators, &OPERATORS)?;
    let mut tests = Vec::from_iter(range(field, operators)?);
    if let Some(values) = operators.get("in") {
        tests.push(Test::OneOf(sorted_keys(field, values)?));
    }
    if let Some(values) = operators.get("notIn") {
        tests.push(Test::NoneOf(sorted_keys(field, values)?));
    }
    if let Some(values) = operators.get("all") {
        tests.extend(
            sorted_keys(field, values)?
                .into_iter()
                .map(|key| Test::OneOf(vec![key])),
        );
    }
    if let Some(part) = operators.get("contains") {
        let part = field.convert(part);
        tests.push(Test::Contains(
            part.as_str().ok_or("`contains` takes text.")?.into(),
        ));
    }
    Ok(tests)
}

fn range(field: &Field, operators: &Map<String, Value>) -> Result<Option<Test>, String> {
    let mut bounds = None;
    for operator in ["gt", "gte", "lt", "lte"] {
        let Some(value) = operators.get(operator) else {
            continue;
        };
        let key = scalar_key(field, value)?;
        // A key's first byte is its type, so this starts as every value of that type.
        let (from, to) = bounds.get_or_insert_with(|| (vec![key[0]], vec![key[0] + 1]));
        if value.is_null() || from[0] != key[0] {
            return Err(format!(
                "The bounds of `{field}` must be of one type, and not null."
            ));
        }
        let edge = match operator {
            "gt" | "lte" => keys::after_all_starting_with(&key),
            _ => key,
        };
        match operator {
            "gt" | "gte" if edge > *from => *from = edge,
            "lt" | "lte" if edge < *to => *to = edge,
            _ => {}
        }
    }
    Ok(bounds.map(|(from, to)| Test::Between { from, to }))
}

fn sorted_keys(field: &Field, values: &Value) -> Result<Vec<Key>, String> {
    let values = values
        .as_array()
        .ok_or("`in`, `notIn` and `all` each take a list.")?;
    let mut keys = Vec::new();
    for value in values {
        keys.push(scalar_key(field, value)?);
    }
    keys.sort_unstable();
    keys.dedup();
    Ok(keys)
}

fn scalar_key(field: &Field, value: &Value) -> Result<Key, String> {
    if value.is_array() || value.is_object() {
        return Err(format!(
            "`{field}` can be compared with text, a number, a boolean or null. \
             For one of several values, write {{in: […]}}."
        ));
    }
    let converted = field.convert(value);
    if converted.is_null() && !value.is_null() {
        return Err(format!(
            "{} is not {}.",
            shorten(&value.to_string(), 80),
            if field.reads_number() {
                "a number"
            } else {
                "a date and time with an offset"
            }
        ));
    }
    Ok(keys::value_key(&converted))
}
