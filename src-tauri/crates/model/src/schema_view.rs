//! What a schema says of one place in a value, with its references and `allOf` followed.

use std::ptr;

use serde_json::{Map, Value, json};

use crate::{
    reach::{keyword_in, listed_values},
    schema::Schema,
};

/// References can multiply a schema. What lies past this many parts is not looked at.
const MAX_PARTS: usize = 256;
const MAX_CHOICE_DEPTH: usize = 8;

static ANYTHING: Value = Value::Bool(true);

type Keywords = Map<String, Value>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Object,
    Array,
    String,
    Integer,
    Number,
    Boolean,
}

/// Where references lead.
#[derive(Clone, Copy)]
pub(crate) struct References<'a> {
    pub root: &'a Value,
    pub shared: Option<&'a Keywords>,
}

#[derive(Clone)]
pub struct SchemaView<'a> {
    references: References<'a>,
    /// A value fits all of these.
    parts: Vec<&'a Keywords>,
    /// And one branch of each of these.
    choices: Vec<Vec<&'a Value>>,
    allows_null: bool,
}

impl Kind {
    const NAMES: [(&str, Self); 6] = [
        ("object", Self::Object),
        ("array", Self::Array),
        ("string", Self::String),
        ("integer", Self::Integer),
        ("number", Self::Number),
        ("boolean", Self::Boolean),
    ];

    fn named(name: &Value) -> Option<Self> {
        let (_, kind) = Self::NAMES.iter().find(|(known, _)| name == known)?;
        Some(*kind)
    }

    /// `None` for null.
    pub fn of(value: &Value) -> Option<Self> {
        Some(match value {
            Value::Null => return None,
            Value::Bool(_) => Self::Boolean,
            Value::Number(number) if number.as_f64()?.fract() == 0.0 => Self::Integer,
            Value::Number(_) => Self::Number,
            Value::String(_) => Self::String,
            Value::Array(_) => Self::Array,
            Value::Object(_) => Self::Object,
        })
    }

    pub fn is_scalar(self) -> bool {
        !matches!(self, Self::Object | Self::Array)
    }
}

impl<'a> References<'a> {
    /// The schema's own definitions come before its Tool's.
    pub fn target(self, reference: &str) -> Option<&'a Value> {
        let pointer = reference.strip_prefix('#')?;
        let name = pointer.strip_prefix("/definitions/");
        if name.is_none() || self.root.get("definitions").is_some() {
            let own = self.root.pointer(pointer);
            if own.is_some() {
                return own;
            }
        }
        self.shared?.get(name?)
    }
}

impl Schema {
    pub fn view(&self) -> SchemaView<'_> {
        SchemaView::of_all(self.references(), [&self.json])
    }
}

impl<'a> SchemaView<'a> {
    /// For a schema whose references all lead into `definitions`.
    pub fn new(schema: &'a Value, definitions: &'a Keywords) -> Self {
        let references = References {
            root: &ANYTHING,
            shared: Some(definitions),
        };
        Self::of_all(references, [schema])
    }

    fn of_all(references: References<'a>, schemas: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut view = Self {
            references,
            parts: Vec::new(),
            choices: Vec::new(),
            allows_null: true,
        };
        for schema in schemas {
            view.allows_null &= view.gather(schema);
        }
        view
    }

    /// Gives whether `schema` allows null.
    fn gather(&mut self, schema: &'a Value) -> bool {
        let Some(keywords) = schema.as_object() else {
            return true;
        };
        let is_known = self.parts.iter().any(|part| ptr::eq(*part, keywords));
        if is_known || self.parts.len() == MAX_PARTS {
            return true;
        }
        self.parts.push(keywords);

        let mut allows_null = type_names(keywords).is_none_or(names_null)
            && listed_values(keywords).is_none_or(|options| options.contains(&Value::Null));
        if let Some(Value::String(reference)) = keyword_in(keywords, "$ref")
            && let Some(target) = self.references.target(reference)
        {
            allows_null &= self.gather(target);
        }
        for part in listed(keywords, "allOf") {
            allows_null &= self.gather(part);
        }
        for keyword in ["anyOf", "oneOf"] {
            allows_null &= self.gather_choice(listed(keywords, keyword).iter().collect());
        }
        allows_null || keyword_in(keywords, "nullable") == Some(&Value::Bool(true))
    }

    fn gather_choice(&mut self, mut branches: Vec<&'a Value>) -> bool {
        let count = branches.len();
        branches.retain(|branch| branch["type"] != "null");
        let has_null = branches.len() < count;
        match branches[..] {
            [] => true,
            [only] => self.gather(only) || has_null,
            _ => {
                let mut typed = branches
                    .iter()
                    .filter_map(|branch| type_names(branch.as_object()?));
                let allows_null = has_null || typed.any(names_null);
                self.choices.push(branches);
                allows_null
            }
        }
    }

    /// A view that rules out nothing.
    pub fn anything(&self) -> Self {
        Self::of_all(self.references, [])
    }

    pub fn allows_null(&self) -> bool {
        self.allows_null
    }

    pub fn keyword(&self, name: &str) -> Option<&'a Value> {
        self.parts.iter().find_map(|part| keyword_in(part, name))
    }

    /// Those that a value fits all of.
    pub fn parts(&self) -> &[&'a Keywords] {
        &self.parts
    }

    pub fn is_marked(&self, name: &str) -> bool {
        self.keyword(name) == Some(&Value::Bool(true))
    }

    pub fn format(&self) -> &'a str {
        self.keyword("format")
            .and_then(Value::as_str)
            .unwrap_or_default()
    }

    pub fn example(&self) -> Option<&'a Value> {
        self.keyword("examples")?.get(0)
    }

    pub fn options(&self) -> Option<&'a [Value]> {
        let lists = self.parts.iter().filter_map(|part| listed_values(part));
        lists.min_by_key(|options| options.len())
    }

    /// The reference by which the schema was reached.
    pub fn name(&self) -> Option<&'a str> {
        self.keyword("$ref")?.as_str()
    }

    /// One view for each way to make the first choice. With no choice to make, there are none.
    pub fn branches(&self) -> Vec<Self> {
        let Some((first, others)) = self.choices.split_first() else {
            return Vec::new();
        };
        let take = |branch: &&'a Value| {
            let mut view = Self {
                choices: others.to_vec(),
                parts: self.parts.clone(),
                ..*self
            };
            view.gather(branch);
            view
        };
        first.iter().map(take).collect()
    }

    /// With the first possible branch of each choice taken.
    pub fn settled(&self) -> Self {
        let mut view = self.clone();
        for _ in 0..MAX_CHOICE_DEPTH {
            if view.choices.is_empty() {
                break;
            }
            let branches = view.branches();
            let possible = branches
                .iter()
                .position(Self::has_common_option)
                .unwrap_or(0);
            view = branches[possible].clone();
        }
        view
    }

    fn has_common_option(&self) -> bool {
        let lists = || self.parts.iter().filter_map(|part| listed_values(part));
        let is_common = |option: &Value| lists().all(|options| options.contains(option));
        self.options()
            .is_none_or(|options| options.iter().any(is_common))
    }

    /// Whether it is text that holds a number, as amounts often are.
    pub fn is_decimal_text(&self) -> bool {
        let pattern = self
            .keyword("pattern")
            .and_then(Value::as_str)
            .unwrap_or_default();
        let only_digits = !pattern.replace(r"\d", "").contains(char::is_alphabetic);
        let has_one_point = pattern.matches(r"\.").count() == 1
            && (pattern.contains(r"\.?") || pattern.contains(")?"));
        self.kind() == Some(Kind::String)
            && (["decimal", "number", "double", "float", "money"].contains(&self.format())
                || only_digits && has_one_point)
    }

    pub fn has_choice(&self) -> bool {
        !self.choices.is_empty()
    }

    /// The parts, and then those of every branch.
    fn all_parts(&self) -> Vec<&'a Keywords> {
        let mut view = self.clone();
        while !view.choices.is_empty() {
            for branch in view.choices.remove(0) {
                view.gather(branch);
            }
        }
        view.parts
    }

    /// The first kind of value that the schema names or implies.
    pub fn kind(&self) -> Option<Kind> {
        let own = self.parts.iter().find_map(|part| kind_of(part));
        own.or_else(|| self.all_parts().into_iter().find_map(kind_of))
    }

    pub fn allows(&self, kind: Kind) -> bool {
        let names_kind = |names: &[Value]| {
            let mut named = names.iter().filter_map(Kind::named);
            named.any(|named| named == kind || (named, kind) == (Kind::Number, Kind::Integer))
        };
        let allows = |part: &&Keywords| type_names(part).is_none_or(names_kind);
        if !self.parts.iter().all(allows) {
            return false;
        }
        if self.choices.is_empty() || self.keyword("type").is_some() {
            return true;
        }
        let all = self.all_parts();
        let mut typed = all.into_iter().filter_map(type_names).peekable();
        typed.peek().is_none() || typed.any(names_kind)
    }

    /// Of all branches, each name once.
    pub fn property_names(&self) -> Vec<&'a str> {
        let all = self.all_parts();
        let declared = all
            .into_iter()
            .filter_map(|part| keyword_in(part, "properties")?.as_object());
        let mut names: Vec<&str> = Vec::new();
        let mut earlier: Vec<&Keywords> = Vec::new();
        for properties in declared {
            let is_new = |name: &&String| !earlier.iter().any(|known| known.contains_key(*name));
            names.extend(properties.keys().filter(is_new).map(String::as_str));
            earlier.push(properties);
        }
        names
    }

    pub fn property(&self, name: &str) -> Option<Self> {
        let mut own = declarations(&self.parts, name).peekable();
        if own.peek().is_some() {
            return Some(Self::of_all(self.references, own));
        }
        if self.choices.is_empty() {
            return None;
        }
        let in_branches = Vec::from_iter(declarations(&self.all_parts(), name));
        if in_branches.is_empty() {
            return None;
        }
        let mut view = self.anything();
        view.allows_null = view.gather_choice(in_branches);
        Some(view)
    }

    /// A schema that allows whatever the property may be, in any branch.
    pub fn property_schema(&self, name: &str) -> Value {
        let own = Vec::from_iter(declarations(&self.parts, name));
        if own.is_empty() {
            return combined("anyOf", declarations(&self.all_parts(), name));
        }
        combined("allOf", own)
    }

    /// `path` has names with dots between them. A name that ends in `[]` stands for its items.
    pub fn at(&self, path: &str) -> Option<Self> {
        let mut view = self.clone();
        for step in path.split('.').filter(|step| !step.is_empty()) {
            view = match step.strip_suffix("[]") {
                Some(name) => view.property(name)?.items(),
                None => view.property(step)?,
            };
        }
        Some(view)
    }

    pub fn items(&self) -> Self {
        let items_of = |part: &&'a Keywords| part.get("items");
        if self.keyword("items").is_some() {
            return Self::of_all(self.references, self.parts.iter().filter_map(items_of));
        }
        Self::of_all(self.references, self.all_parts().iter().find_map(items_of))
    }

    pub fn required_names(&self) -> impl Iterator<Item = &'a str> {
        let lists = self.parts.iter().flat_map(|part| listed(part, "required"));
        lists.filter_map(Value::as_str)
    }

    pub fn requires(&self, name: &str) -> bool {
        self.required_names().any(|required| required == name)
    }

    /// What a field may be that is not named. `None` unless the schema asks for such fields, or
    /// names none at all.
    pub fn other_properties(&self) -> Option<Self> {
        let others = self.keyword("additionalProperties");
        let is_open = match others {
            Some(others) => *others != Value::Bool(false),
            None => self.keyword("patternProperties").is_some() || self.property_names().is_empty(),
        };
        is_open.then(|| Self::of_all(self.references, others))
    }
}

/// The only one of `schemas`, or all that differ under `keyword`.
pub fn combined<'a>(keyword: &str, schemas: impl IntoIterator<Item = &'a Value>) -> Value {
    let mut different: Vec<&Value> = Vec::new();
    for schema in schemas {
        if !different.contains(&schema) {
            different.push(schema);
        }
    }
    match different[..] {
        [] => json!({}),
        [only] => only.clone(),
        _ => json!({keyword: different}),
    }
}

fn declarations<'a>(parts: &[&'a Keywords], name: &str) -> impl Iterator<Item = &'a Value> {
    parts
        .iter()
        .filter_map(move |part| keyword_in(part, "properties")?.get(name))
}

fn listed<'a>(keywords: &'a Keywords, keyword: &str) -> &'a [Value] {
    match keyword_in(keywords, keyword) {
        Some(Value::Array(items)) => items,
        _ => &[],
    }
}

fn names_null(type_names: &[Value]) -> bool {
    type_names.iter().any(|name| name == "null")
}

fn type_names(keywords: &Keywords) -> Option<&[Value]> {
    match keyword_in(keywords, "type")? {
        Value::Array(names) => Some(names),
        name => Some(std::slice::from_ref(name)),
    }
}

fn kind_of(keywords: &Keywords) -> Option<Kind> {
    if let Some(names) = type_names(keywords) {
        return names.iter().find_map(Kind::named);
    }
    if keywords.contains_key("properties") {
        return Some(Kind::Object);
    }
    if keywords.contains_key("items") {
        return Some(Kind::Array);
    }
    listed_values(keywords)?.iter().find_map(Kind::of)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_and_branches_are_followed_even_in_a_cycle() {
        let schema = Schema::from(json!({
            "$ref": "#/definitions/pet",
            "definitions": {
                "pet": {
                    "properties": {"name": {"anyOf": [{"type": "string"}, {"type": "null"}]}},
                    "oneOf": [{"$ref": "#/definitions/cat"}, {"$ref": "#/definitions/dog"}],
                },
                "cat": {"allOf": [{"$ref": "#/definitions/pet"}], "properties": {"age": {"type": "integer"}}},
                "dog": {"properties": {"age": {"type": "string"}}, "required": ["age"]},
            },
        }));
        let view = schema.view();
        assert_eq!(view.property_names(), ["name", "age"]);
        let name = view.property("name").unwrap();
        assert_eq!(
            (name.kind(), name.allows_null()),
            (Some(Kind::String), true)
        );
        let age = view.property("age").unwrap();
        assert!(age.allows(Kind::String) && age.allows(Kind::Integer));
        assert!(!age.allows(Kind::Boolean) && !age.allows_null());
        assert!(!view.requires("age") && view.branches()[1].requires("age"));
    }
}
