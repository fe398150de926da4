//! What a schema rules out, so that an assertion about what cannot exist never passes unnoticed.
//!
//! It errs on one side only: what it cannot work out counts as possible.

use serde_json::{Map, Value};

use crate::{json::type_of, schema::Schema, source::Comparison};

/// References and branches can multiply a schema; past this depth, anything is possible.
const MAX_DEPTH: usize = 12;
/// The keywords that judge a value without looking inside it.
const SHALLOW_KEYWORDS: [&str; 16] = [
    "const",
    "enum",
    "exclusiveMaximum",
    "exclusiveMinimum",
    "format",
    "maxItems",
    "maxLength",
    "maximum",
    "minItems",
    "minLength",
    "minimum",
    "multipleOf",
    "nullable",
    "pattern",
    "required",
    "type",
];

static ANYTHING: Value = Value::Bool(true);
static NOTHING: Value = Value::Bool(false);

type Keywords = Map<String, Value>;

impl Schema {
    /// Whether a valid value can have anything at `path`.
    pub fn may_have(&self, path: &[Value]) -> bool {
        self.admits(path, &|_| true)
    }

    /// Whether `path` can hold `value`, judged without looking inside a list or an object.
    pub fn may_be(&self, path: &[Value], value: &Value) -> bool {
        self.admits(path, &|keywords| {
            let mut shallow = Keywords::new();
            for (keyword, rule) in keywords {
                if SHALLOW_KEYWORDS.contains(&keyword.as_str()) {
                    shallow.insert(keyword.clone(), rule.clone());
                }
            }
            let shallow = Self::from(Value::Object(shallow));
            shallow.defect().is_some() || shallow.issues(value).is_empty()
        })
    }

    /// Whether `path` can hold a value of the JSON type `kind`.
    pub fn may_be_a(&self, path: &[Value], kind: &str) -> bool {
        self.admits(path, &|keywords| allows_type(keywords, kind))
    }

    /// Whether `path` can hold a value of the type `kind` that passes `comparison`.
    /// Only listed values are tried.
    pub fn may_pass(&self, path: &[Value], kind: &str, comparison: &Comparison) -> bool {
        self.admits(path, &|keywords| {
            let passes = |option: &Value| comparison.holds(option) != Ok(false);
            allows_type(keywords, kind)
                && listed_values(keywords).is_none_or(|options| options.iter().any(passes))
        })
    }

    /// The fields that the schema names in the object at `path`.
    pub fn fields_at(&self, path: &[Value]) -> Vec<String> {
        let named = self
            .declarations(path)
            .into_iter()
            .filter_map(|keywords| keywords.get("properties")?.as_object());
        named.flat_map(|fields| fields.keys().cloned()).collect()
    }

    /// The values that the schema lists for `path`.
    pub fn options_at(&self, path: &[Value]) -> Vec<Value> {
        self.declarations(path)
            .into_iter()
            .filter_map(listed_values)
            .flatten()
            .cloned()
            .collect()
    }

    /// Whether `accepts` holds for all that the schema says of `path`, in one of its branches.
    fn admits(&self, path: &[Value], accepts: &dyn Fn(&Keywords) -> bool) -> bool {
        self.admits_in(&self.json, path, accepts, 0)
    }

    fn admits_in(
        &self,
        schema: &Value,
        path: &[Value],
        accepts: &dyn Fn(&Keywords) -> bool,
        depth: usize,
    ) -> bool {
        let Some(keywords) = schema.as_object().filter(|_| depth < MAX_DEPTH) else {
            return *schema != Value::Bool(false);
        };
        let fits_own_keywords = match path.split_first() {
            None => accepts(keywords),
            Some((step, rest)) => self.admits_in(child(keywords, step), rest, accepts, depth),
        };
        let admits = |branch: &Value| self.admits_in(branch, path, accepts, depth + 1);
        let admits_one_of = |keyword| {
            branches(keywords, keyword).is_none_or(|branches| branches.iter().any(admits))
        };
        fits_own_keywords
            && self.referred(keywords).is_none_or(admits)
            && branches(keywords, "allOf").is_none_or(|branches| branches.iter().all(admits))
            && admits_one_of("anyOf")
            && admits_one_of("oneOf")
    }

    /// Every part of the schema that says something of `path`.
    fn declarations(&self, path: &[Value]) -> Vec<&Keywords> {
        let mut found = Vec::new();
        let mut waiting = vec![(&self.json, path, 0)];
        while let Some((schema, path, depth)) = waiting.pop() {
            let Some(keywords) = schema.as_object().filter(|_| depth < MAX_DEPTH) else {
                continue;
            };
            match path.split_first() {
                None => found.push(keywords),
                Some((step, rest)) => waiting.push((child(keywords, step), rest, depth)),
            }

            for keyword in ["allOf", "anyOf", "oneOf"] {
                for branch in branches(keywords, keyword).into_iter().flatten() {
                    waiting.push((branch, path, depth + 1));
                }
            }
            if let Some(target) = self.referred(keywords) {
                waiting.push((target, path, depth + 1));
            }
        }
        found
    }

    fn referred(&self, keywords: &Keywords) -> Option<&Value> {
        let reference = keywords.get("$ref")?.as_str()?;
        self.references().target(reference)
    }
}

fn branches<'a>(keywords: &'a Keywords, keyword: &str) -> Option<&'a Vec<Value>> {
    keywords.get(keyword)?.as_array()
}

/// The values that a schema's `const` or `enum` allows.
pub fn listed_values(keywords: &Keywords) -> Option<&[Value]> {
    if let Some(only) = keyword_in(keywords, "const") {
        return Some(std::slice::from_ref(only));
    }
    keyword_in(keywords, "enum")?.as_array().map(Vec::as_slice)
}

/// A schema has so few keywords that looking through them is quicker than hashing the name.
pub(crate) fn keyword_in<'a>(keywords: &'a Keywords, name: &str) -> Option<&'a Value> {
    let (_, value) = keywords.iter().find(|(known, _)| *known == name)?;
    Some(value)
}

fn allows_type(keywords: &Keywords, kind: &str) -> bool {
    let is_kind = |name: &Value| name == kind || (kind == "number" && name == "integer");
    let is_declared = match keywords.get("type") {
        None => true,
        Some(Value::Array(names)) => names.iter().any(is_kind),
        Some(name) => is_kind(name),
    };
    let is_listed = match listed_values(keywords) {
        None => true,
        Some(options) => options.iter().any(|option| type_of(option) == kind),
    };
    is_declared && is_listed
}

/// The schema of one field or item. The step `null` stands for any item of a list.
fn child<'a>(keywords: &'a Keywords, step: &Value) -> &'a Value {
    if let Some(name) = step.as_str() {
        field_schema(keywords, name)
    } else if step.is_null() || step.is_u64() {
        item_schema(keywords)
    } else {
        &NOTHING
    }
}

fn field_schema<'a>(keywords: &'a Keywords, name: &str) -> &'a Value {
    if !allows_type(keywords, "object") {
        return &NOTHING;
    }
    if let Some(fields) = keywords.get("properties")
        && let Some(field) = fields.get(name)
    {
        return field;
    }
    if keywords.contains_key("patternProperties") {
        return &ANYTHING;
    }
    keywords.get("additionalProperties").unwrap_or(&ANYTHING)
}

fn item_schema(keywords: &Keywords) -> &Value {
    if !allows_type(keywords, "array") {
        return &NOTHING;
    }
    match keywords.get("items") {
        Some(items) if !items.is_array() && !keywords.contains_key("prefixItems") => items,
        _ => &ANYTHING,
    }
}
