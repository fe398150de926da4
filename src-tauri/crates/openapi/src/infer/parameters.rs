//! The filters and sorts among a list's query parameters.

use std::collections::BTreeMap;

use firedrill_model::{
    Kind, SchemaView,
    api::{FilterTest, Place, ordered_form},
    field_names::{Stamp, letters, stamp_of, words},
    source::{Paging, Sort},
};

use super::{fields::ItemFields, shapes::joined};
use crate::description::{Description, Operation};

/// These change how an answer is laid out, or which of its versions is meant, and not what it holds.
const IGNORED_NAMES: [&str; 9] = [
    "pretty",
    "optpretty",
    "prettyprint",
    "apiversion",
    "usemarker",
    "quotauser",
    "alt",
    "xgafv",
    "locale",
];
const SELECT_NAMES: [&str; 4] = ["fields", "optfields", "select", "returnfields"];
const SORT_NAMES: [&str; 8] = [
    "sort",
    "sortby",
    "orderby",
    "ordering",
    "sortfield",
    "sortkey",
    "order",
    "sortcolumn",
];
const DIRECTION_NAMES: [&str; 7] = [
    "direction",
    "sortorder",
    "sortdirection",
    "dir",
    "sortdir",
    "orderdirection",
    "orderdir",
];
const NEWEST_FIRST: [&str; 5] = [
    "newest first",
    "most recent first",
    "latest first",
    "reverse chronological",
    "most recently created",
];
/// By the word before or after a field's name.
const TESTS: [(&[&str], FilterTest); 6] = [
    (&["after", "gt"], FilterTest::Above),
    (
        &["since", "from", "min", "gte", "ge", "start"],
        FilterTest::AtLeast,
    ),
    (&["before", "lt"], FilterTest::Below),
    (
        &["until", "to", "max", "lte", "le", "end"],
        FilterTest::AtMost,
    ),
    (&["ne", "not", "exclude"], FilterTest::Differs),
    (&["contains", "icontains"], FilterTest::Contains),
];

/// A query parameter, or one field of a parameter that is an object.
pub(crate) struct QueryValue<'a> {
    /// Of its argument.
    pub path: String,
    pub view: SchemaView<'a>,
    pub is_required: bool,
}

impl<'a> QueryValue<'a> {
    /// One value, also where it takes a list.
    fn given(&self) -> SchemaView<'a> {
        if self.view.kind() == Some(Kind::Array) {
            self.view.items()
        } else {
            self.view.clone()
        }
    }

    /// Its letters, and those of its last part: `pageable.size` is a size.
    pub fn is_named(&self, names: &[&str]) -> bool {
        let last = self.path.rsplit('.').next().unwrap_or_default();
        let is_paging_object = letters(&self.path).starts_with("pag");
        names.contains(&letters(&self.path).as_str())
            || is_paging_object && names.contains(&letters(last).as_str())
    }

    pub fn says(&self, phrases: &[&str]) -> bool {
        let text = self
            .view
            .keyword("description")
            .and_then(|text| text.as_str());
        let text = text.unwrap_or_default().to_lowercase();
        phrases.iter().any(|phrase| text.contains(phrase))
    }

    pub fn is_time(&self) -> bool {
        self.view.format().starts_with("date")
    }

    pub fn is_select(&self) -> bool {
        SELECT_NAMES
            .contains(&letters(self.path.split(['[', '.']).next().unwrap_or_default()).as_str())
    }

    pub fn is_ignored(&self) -> bool {
        IGNORED_NAMES.contains(&letters(&self.path).as_str())
    }
}

pub(crate) fn query_values<'a>(
    description: &'a Description,
    operation: &'a Operation,
) -> Vec<QueryValue<'a>> {
    let mut values = Vec::new();
    for parameter in operation
        .parameters
        .iter()
        .filter(|parameter| parameter.wire.place == Place::Query)
    {
        let view = description.view(&parameter.schema);
        let argument = &parameter.wire.argument;
        let names = view.property_names();
        if names.is_empty() || view.has_choice() {
            values.push(QueryValue {
                path: argument.clone(),
                view: view.clone(),
                is_required: parameter.is_required,
            });
        }
        for name in names {
            values.extend(view.property(name).map(|field| QueryValue {
                path: joined(argument, name),
                view: field,
                is_required: parameter.is_required && view.requires(name),
            }));
        }
    }
    values
}

pub(super) fn infer_sort(
    operation: &Operation,
    values: &[QueryValue<'_>],
    fields: &ItemFields<'_>,
    id: Option<&str>,
) -> Sort {
    let mut sort = Sort::default();
    for value in values {
        let is_direction = |option: &serde_json::Value| {
            let word = option.as_str().unwrap_or("asc").to_lowercase();
            word.starts_with("asc") || word.starts_with("desc")
        };
        let lists_directions = value
            .view
            .options()
            .map(|options| options.iter().all(is_direction));
        let is_sort_name = value.is_named(&SORT_NAMES);
        let is_direction_name = value.is_named(&DIRECTION_NAMES);
        // A call has a `direction`, and a payment an `order`.
        if lists_directions != Some(true) && fields.compared_with(&value.path, None).is_some() {
            continue;
        }
        if is_sort_name && lists_directions != Some(true) && sort.by.is_none() {
            sort.by = Some(value.path.clone());
        } else if (is_sort_name || is_direction_name) && lists_directions != Some(false) {
            sort.direction.get_or_insert(value.path.clone());
        }
    }
    if operation.says(&NEWEST_FIRST) {
        sort.default = stamped(fields, Stamp::Created)
            .or(id)
            .map(|field| format!("-{field}"));
    }
    sort
}

pub(crate) fn stamped<'a>(fields: &ItemFields<'a>, stamp: Stamp) -> Option<&'a str> {
    let is_it = |name: &&str| {
        stamp_of(name) == Some(stamp)
            && fields
                .kind(name)
                .is_some_and(|kind| kind.is_scalar() && kind != Kind::Boolean)
    };
    fields.names().find(is_it)
}

pub(super) fn infer_filters(
    values: &[QueryValue<'_>],
    paging: &Paging,
    sort: &Sort,
    fields: &ItemFields<'_>,
) -> BTreeMap<String, String> {
    let mut filters = BTreeMap::new();
    for value in values
        .iter()
        .filter(|value| !value.is_select() && !value.is_ignored())
    {
        let mut taken = paging.parameters().chain(&sort.by).chain(&sort.direction);
        if taken.any(|name| *name == value.path) {
            continue;
        }
        filters.extend(filter_of(value, fields).map(|(field, test)| match test {
            FilterTest::Equals => (value.path.clone(), field),
            test => (value.path.clone(), format!("{field} {test}")),
        }));
    }
    filters
}

/// `None` wherever there is doubt, since a filter that is refused is better than a wrong one.
fn filter_of(value: &QueryValue<'_>, fields: &ItemFields<'_>) -> Option<(String, FilterTest)> {
    let mut words = words(&value.path);
    words.retain(|word| !["filter", "filters", "eq", "in", "exact"].contains(&word.as_str()));
    let sign = match value.path.chars().last() {
        Some('<') => Some(FilterTest::AtMost),
        Some('>') => Some(FilterTest::AtLeast),
        _ => None,
    };
    if let Some(field) = fields.compared_with(&words.join("_"), value.given().kind()) {
        return match sign {
            Some(test) => is_ordered(&field, fields).then_some((field, test)),
            None => equality(value, field, fields),
        };
    }

    let test_of = |word: &String| {
        Some(
            TESTS
                .iter()
                .find(|(known, _)| known.contains(&word.as_str()))?
                .1,
        )
    };
    let (test, rest) = match (words.split_last()?, words.split_first()?) {
        ((last, rest), _) if test_of(last).is_some() => (test_of(last)?, rest),
        (_, (first, rest)) => (test_of(first)?, rest),
    };
    let field = match rest.join("_").as_str() {
        "" if value.says(&["updated", "modified"]) => stamped(fields, Stamp::Updated)?.into(),
        "" if value.says(&["created"]) => stamped(fields, Stamp::Created)?.into(),
        name => fields
            .compared_with(name, None)
            .or_else(|| fields.compared_with(&format!("{name}_at"), None))
            .or_else(|| stamped(fields, stamp_of(name)?).map(String::from))?,
    };
    let is_text = fields.kind(&field) == Some(Kind::String);
    let suits = match test {
        FilterTest::Contains => is_text,
        FilterTest::Differs => value.view.kind() != Some(Kind::Boolean),
        _ => is_ordered(&field, fields),
    };
    suits.then_some((field, test))
}

fn is_ordered(field: &str, fields: &ItemFields<'_>) -> bool {
    let view = fields
        .view(field)
        .filter(|view| view.kind() != Some(Kind::Boolean));
    !field.contains("[]") && view.is_some_and(|view| ordered_form(field, &view).is_some())
}

fn equality(
    value: &QueryValue<'_>,
    field: String,
    fields: &ItemFields<'_>,
) -> Option<(String, FilterTest)> {
    let view = fields.view(&field)?;
    let given = value.given();
    let is_boolean = |view: &SchemaView<'_>| view.kind() == Some(Kind::Boolean);
    let is_moment = view.format().starts_with("date-time") || stamp_of(&field).is_some();
    let has_more_meanings = value.says(&[
        "`none`",
        "`*`",
        "wildcard",
        "prefix",
        "starts with",
        "start with",
        "regex",
        "regular exp",
    ]);
    if given.kind() == Some(Kind::Object)
        || is_boolean(&given) && !is_boolean(&view)
        || is_moment
        || has_more_meanings
    {
        return None;
    }
    let is_free_text =
        view.kind() == Some(Kind::String) && view.options().is_none() && given.options().is_none();
    let is_partial = is_free_text
        && !letters(&field).ends_with("id")
        && value.view.kind() != Some(Kind::Array)
        && value.says(&["substring", "partial", "contains this", "containing"]);
    Some((
        field,
        if is_partial {
            FilterTest::Contains
        } else {
            FilterTest::Equals
        },
    ))
}
