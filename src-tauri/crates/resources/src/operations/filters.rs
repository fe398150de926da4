//! Turns a list's filters and sorts into the parts of a query.

use firedrill_model::{
    Kind, SchemaView,
    api::{Filter, FilterTest, Listing, ordered_form},
    field_names::{ATTRIBUTES, letters},
    json, shorten,
};
use serde_json::{Value, json};

use super::call::Call;
use crate::{
    problem::{Problem, Result},
    table::Conditions,
    values::{DAY_MS, accepts, as_kind_of, instant_ms, is_time, time_value},
};

pub(super) struct Order {
    pub fields: Vec<String>,
    pub is_descending: bool,
}

pub(super) fn conditions(call: &Call<'_>, listing: &Listing) -> Result<Conditions> {
    let mut conditions = Conditions::new();
    for (field, value) in call.scope() {
        conditions.insert(field, json!({"all": [value]}));
    }
    for filter in &listing.filters {
        let given = call.argument_or_default(&filter.argument);
        let Some(given) = given.filter(|given| !given.as_array().is_some_and(Vec::is_empty)) else {
            continue;
        };
        let (field, operator, value) = match condition(call, filter, given) {
            Ok(Some(condition)) => condition,
            Err(problem) if call.argument(&filter.argument).is_some() => return Err(problem),
            // As with any parameter that is not modelled, its default is no reason to refuse.
            Ok(None) | Err(_) => continue,
        };
        let tests = conditions.entry(field).or_insert(json!({}));
        if tests.get(operator).is_some_and(|earlier| *earlier != value) {
            return Err(refusal(
                call,
                filter,
                "together with another filter on its field",
            ));
        }
        tests[operator] = value;
    }
    Ok(conditions)
}

fn refusal(call: &Call<'_>, filter: &Filter, how: &str) -> Problem {
    Problem::not_modelled(format!(
        "The filter `{}` is not modelled {how}. Apply it in a handler: {}.",
        filter.argument,
        call.handler_command()
    ))
}

/// A field, an operator and its value. `None` if the filter asks for everything.
fn condition(
    call: &Call<'_>,
    filter: &Filter,
    given: &Value,
) -> Result<Option<(String, &'static str, Value)>> {
    let model = &call.table.model;
    let view = model
        .field(&filter.field)
        .unwrap_or(model.imported.view(&Value::Null));
    let is_range = ![
        FilterTest::Equals,
        FilterTest::Differs,
        FilterTest::Contains,
    ]
    .contains(&filter.test);
    let is_number_in_text = is_range
        && given.is_number()
        && view.kind() == Some(Kind::String)
        && !is_time(&filter.field, &view);
    let is_decimal =
        filter.test != FilterTest::Contains && view.is_decimal_text() || is_number_in_text;
    let field = if is_decimal {
        format!("number({})", filter.field)
    } else {
        filter.field.clone()
    };
    if is_decimal
        && json::one_or_many(given).iter().any(|value| {
            !json::plain_text(value)
                .parse::<f64>()
                .is_ok_and(f64::is_finite)
        })
    {
        return Err(Problem::invalid(format!(
            "`{}` must be a number.",
            filter.argument
        )));
    }
    if json::one_or_many(given)
        .iter()
        .any(|value| value.is_object() || value.is_array())
    {
        return Err(refusal(call, filter, "for an object"));
    }
    let operator = match filter.test {
        FilterTest::Equals | FilterTest::Differs => {
            let Some(values) = listed(call, filter, &view, given)? else {
                return Ok(None);
            };
            let operator = if filter.test == FilterTest::Equals {
                "in"
            } else {
                "notIn"
            };
            return Ok(Some((field, operator, values.into())));
        }
        _ if given.is_array() => return Err(refusal(call, filter, "for several values")),
        FilterTest::Contains => {
            let text = json::plain_text(given).into();
            return Ok(Some((format!("lower({field})"), "contains", text)));
        }
        FilterTest::Above => "gt",
        FilterTest::AtLeast => "gte",
        FilterTest::Below => "lt",
        FilterTest::AtMost => "lte",
    };
    if !is_time(&field, &view) {
        return Ok(Some((field, operator, as_kind_of(&view, given))));
    }

    let Some(mut ms) = instant_ms(given) else {
        let message = format!("`{}` must be a date, or a date and time.", filter.argument);
        return Err(Problem::invalid(message));
    };
    let is_whole_day = given
        .as_str()
        .is_some_and(|text| text.len() == "2000-01-01".len());
    if is_whole_day && filter.test == FilterTest::AtMost {
        ms += DAY_MS - 1;
    }
    let Some(ordered) = ordered_form(&field, &view) else {
        return Err(refusal(call, filter, "for times in this format"));
    };
    let bound = if ordered == field {
        time_value(&field, &view, ms)
    } else {
        ms.into()
    };
    Ok(Some((ordered, operator, bound)))
}

/// The values that a field is compared with. `None` for any.
fn listed(
    call: &Call<'_>,
    filter: &Filter,
    view: &SchemaView<'_>,
    given: &Value,
) -> Result<Option<Vec<Value>>> {
    let parameter = call.argument_view(&filter.argument);
    let has_options =
        parameter.is_some_and(|view| view.options().or(view.items().options()).is_some());
    let mut values = Vec::new();
    for value in json::one_or_many(given) {
        let text = json::plain_text(value);
        let is_same = |option: &&Value| json::plain_text(option).eq_ignore_ascii_case(&text);
        let option = view
            .options()
            .and_then(|options| options.iter().find(is_same));
        let value = option.cloned().unwrap_or_else(|| as_kind_of(view, value));
        if has_options && option.is_none() {
            if matches!(text.to_lowercase().as_str(), "all" | "any") {
                return Ok(None);
            }
            // The API gives this word a meaning, and it is not the field's.
            if !accepts(view, &value) {
                return Err(refusal(
                    call,
                    filter,
                    &format!("for `{}`", shorten(&text, 80)),
                ));
            }
        }
        // Some APIs mean any of them, and some all.
        if filter.field.contains("[]") && text.contains(',') {
            return Err(refusal(call, filter, "for several values"));
        }
        values.push(value);
    }
    Ok(Some(values))
}

pub(super) fn order(call: &Call<'_>, listing: &Listing) -> Result<Order> {
    let resource = call.table.model.resource;
    let mut order = Order {
        fields: resource.order.clone(),
        is_descending: resource.is_descending,
    };
    if let Some(argument) = &listing.sort.direction
        && let Some(given) = call.argument_or_default(argument)
    {
        let Some(is_descending) = direction_of(&json::plain_text(given)) else {
            return Err(Problem::invalid(format!(
                "`{argument}` is `asc` or `desc`."
            )));
        };
        order.is_descending = is_descending;
    }
    let Some(argument) = &listing.sort.by else {
        return Ok(order);
    };
    let Some(given) = call.argument_or_default(argument) else {
        return Ok(order);
    };
    let is_descending = listing.sort.direction.is_some() && order.is_descending;
    match asked_order(call, listing, given, is_descending) {
        Some(asked) => Ok(asked),
        None if call.argument(argument).is_none() => Ok(order),
        None => Err(Problem::not_modelled(format!(
            "The sort `{argument}={}` is not modelled. If it names one field, add `NAME: FIELD` to \
             `fields` under {}. Otherwise apply it in a handler: {}.",
            shorten(&json::plain_text(given), 80),
            call.place_in_mapping(),
            call.handler_command()
        ))),
    }
}

/// Whether the word means descending.
fn direction_of(word: &str) -> Option<bool> {
    match word.to_lowercase().as_str() {
        "asc" | "ascending" => Some(false),
        "desc" | "descending" => Some(true),
        _ => None,
    }
}

/// Reads `-total`, `total:desc`, `total desc`, `total_desc` and `total,desc`. Several fields must
/// all go one way.
fn asked_order(
    call: &Call<'_>,
    listing: &Listing,
    given: &Value,
    is_descending: bool,
) -> Option<Order> {
    let mut terms: Vec<(String, bool)> = Vec::new();
    let lists = json::one_or_many(given).iter().map(json::plain_text);
    for list in lists {
        for term in list.split(',').map(str::trim) {
            let (name, word) = term.rsplit_once([':', ' ', '_', '.']).unwrap_or(("", term));
            match (direction_of(word), terms.last_mut()) {
                (Some(direction), Some(last)) if name.is_empty() => last.1 = direction,
                (Some(direction), _) => terms.push((name.into(), direction)),
                (None, _) => terms.push((
                    term.trim_start_matches(['-', '+']).into(),
                    term.starts_with('-') || is_descending,
                )),
            }
        }
    }

    let is_descending = terms.first()?.1;
    let mut fields = Vec::new();
    for (name, direction) in &terms {
        if *direction != is_descending {
            return None;
        }
        if !name.is_empty() {
            fields.push(sorted_field(call, listing, name)?);
        }
    }
    for field in &call.table.model.resource.order {
        if !fields.contains(field) {
            fields.push(field.clone());
        }
    }
    Some(Order {
        fields,
        is_descending,
    })
}

fn sorted_field(call: &Call<'_>, listing: &Listing, name: &str) -> Option<String> {
    let model = &call.table.model;
    let wanted = letters(name);
    let spellings = [
        wanted.clone(),
        format!("{wanted}at"),
        format!("date{wanted}"),
    ];
    let names = model.row_view.property_names();
    let alike = spellings
        .iter()
        .find_map(|spelling| names.iter().find(|name| letters(name) == *spelling));
    let in_attributes = format!("{ATTRIBUTES}.{name}");
    let name_or_attribute = if model.field(name).is_none() {
        &in_attributes
    } else {
        name
    };
    let field = listing
        .sort_fields
        .get(name)
        .map(String::as_str)
        .or(alike.copied())
        .unwrap_or(name_or_attribute);
    let view = model.field(field)?;
    let is_hidden = model.resource.hidden.iter().any(|hidden| hidden == field);
    if is_hidden
        || field.is_empty()
        || !view.kind().is_some_and(Kind::is_scalar)
        || field.contains("[]")
    {
        return None;
    }
    ordered_form(field, &view)
}
