//! Finds the page that a list's arguments ask for.

use firedrill_model::{
    Code,
    api::{Listing, ORDER_FIELD},
    field_names::letters,
    json, shorten,
    source::PageFact,
};
use serde_json::{Value, json};

use super::{
    answer::{add_selected, enveloped, shown, without_hidden},
    call::Call,
    filters::{self, Order},
    page::{Cursor, Page},
};
use crate::{
    problem::{Problem, Result},
    table::{Found, MAX_ROWS},
};

const DEFAULT_SIZE: u64 = 100;
/// Further than any world has rows.
const MAX_OFFSET: u64 = 1 << 40;

pub(super) fn run(call: &mut Call<'_>) -> Result<Value> {
    let unpaged = Listing::default();
    let listing = call.work.listing.as_ref().unwrap_or(&unpaged);
    let page = find_page(call, listing)?;

    let whole = call.operation.output_schema.view();
    let list_view = whole.at(&call.work.answer_path).unwrap_or(whole);
    let is_described = !list_view.items().property_names().is_empty();
    let mut joined = Vec::with_capacity(page.rows.len());
    for row in &page.rows {
        joined.push(call.table.joined(&mut call.maker, &row.value)?);
    }
    let selected_from = if call.work.select.is_some() {
        joined.clone()
    } else {
        Vec::new()
    };
    let mut items = Vec::with_capacity(joined.len());
    for item in joined {
        items.push(if is_described {
            without_hidden(&call.table.model, item)
        } else {
            shown(&call.table.model, &mut call.maker, &item)
        });
    }
    let mut answer = json!({});
    json::set_at(&mut answer, &call.work.answer_path, items.into());
    page.tell(call, &listing.paging, &mut answer);

    let mut answer = enveloped(call, answer);
    if let Some(Value::Array(items)) = json::at_mut(&mut answer, &call.work.answer_path) {
        for (answered, item) in items.iter_mut().zip(&selected_from) {
            add_selected(call, answered, item);
        }
    }
    Ok(answer)
}

fn find_page<'a>(call: &Call<'a>, listing: &'a Listing) -> Result<Page> {
    let paging = &listing.paging;
    let order = filters::order(call, listing)?;
    let mut query = json!({
        "where": filters::conditions(call, listing)?,
        "orderBy": order.fields,
        "reverse": order.is_descending,
        "count": paging.link && paging.page.is_some()
            || listing.tells(&[PageFact::Total, PageFact::TotalPages]),
    });

    let size = page_size(call, listing)?;
    let first_page = paging.first_page.unwrap_or(1);
    let number = whole_number(call, &paging.page, first_page)?;
    let skipped_pages = number.unwrap_or(first_page) - first_page;
    let offset = whole_number(call, &paging.offset, 0)?;
    let offset = offset
        .unwrap_or(skipped_pages.saturating_mul(size.unwrap_or(0)))
        .min(MAX_OFFSET);

    let given = |parameter: &'a Option<String>| {
        let name = parameter.as_deref()?;
        Some((name, call.argument(name).filter(|value| *value != "")?))
    };
    let after = given(&paging.cursor).or(given(&paging.after));
    let before = given(&paging.before);
    let cursor = after.and_then(|(_, value)| Cursor::read(value.as_str()?));
    let offset = cursor
        .as_ref()
        .map_or(offset, |cursor| cursor.offset.min(MAX_OFFSET));
    let is_backwards = before.is_some();
    let mut found = match (after, before, &cursor) {
        (Some((after, _)), Some((before, _)), _) => {
            return Err(Problem::invalid(format!(
                "Give `{after}` or `{before}`, not both."
            )));
        }
        (
            Some(given),
            _,
            Some(Cursor {
                after: Some(position),
                ..
            }),
        ) => {
            query["after"] = position.as_str().into();
            rows(call, query, size).map_err(|problem| match problem {
                Problem::World(refusal) if refusal.code == Code::InvalidStateQuery.as_str() => {
                    no_place(given)
                }
                other => other,
            })?
        }
        (Some(given), _, None) | (_, Some(given), _) => {
            query["reverse"] = (order.is_descending != is_backwards).into();
            rows_past(call, query, &order, size, given)?
        }
        _ => {
            query["offset"] = offset.into();
            rows(call, query, size)?
        }
    };
    if is_backwards {
        found.rows.reverse();
    }
    Ok(Page {
        size: size.unwrap_or(found.rows.len() as u64),
        rows: found.rows,
        has_more: found.next.is_some(),
        next: found.next.filter(|_| !is_backwards),
        total: found.count,
        offset,
        is_counted: cursor.is_some() || after.is_none() && !is_backwards,
    })
}

fn no_place((name, given): (&str, &Value)) -> Problem {
    Problem::invalid(format!(
        "`{}` is no place in this list. Give `{name}` what an earlier page gave.",
        shorten(&json::plain_text(given), 80)
    ))
}

/// `None` for all.
fn page_size(call: &Call<'_>, listing: &Listing) -> Result<Option<u64>> {
    let paging = &listing.paging;
    // A `pageSize` of 0 asks for the usual size, and a `limit` of 0 for no item.
    let is_limit = paging
        .size
        .as_ref()
        .is_some_and(|name| !letters(name).contains("page"));
    if let Some(size) = whole_number(call, &paging.size, 0)?.filter(|size| *size > 0 || is_limit) {
        return Ok(Some(size));
    }
    let parameter = paging
        .size
        .as_deref()
        .and_then(|name| call.argument_view(name));
    let keyword = |name| {
        parameter
            .as_ref()?
            .keyword(name)?
            .as_u64()
            .filter(|size| *size > 0)
    };
    let usual = DEFAULT_SIZE.min(keyword("maximum").unwrap_or(DEFAULT_SIZE));
    let usual = paging.can_go_on().then_some(usual);
    Ok(paging.default_size.or(keyword("default")).or(usual))
}

fn whole_number(call: &Call<'_>, parameter: &Option<String>, least: u64) -> Result<Option<u64>> {
    let Some((name, given)) = parameter
        .as_ref()
        .and_then(|name| Some((name, call.argument(name)?)))
    else {
        return Ok(None);
    };
    match json::plain_text(given).parse() {
        Ok(number) if number >= least => Ok(Some(number)),
        _ => Err(Problem::invalid(format!(
            "`{name}` is a whole number from {least}."
        ))),
    }
}

/// `start` is what the parameter `name` has: an item's id.
fn rows_past(
    call: &Call<'_>,
    mut query: Value,
    order: &Order,
    size: Option<u64>,
    (name, start): (&str, &Value),
) -> Result<Found> {
    let table = &call.table;
    let id_field = table.model.resource.id.as_deref().unwrap_or_default();
    if let Some(row) = table.find(Some((id_field, start)), &call.scope())? {
        query["afterRowId"] = row.row_id.into();
        return rows(call, query, size);
    }

    // The item may have been deleted since its page was read. New ids sort by age, so its place is
    // still known. A number, such as 0, marks a place by itself.
    let id = table.model.typed(id_field, start);
    let has_deleted = table
        .stored_counter()?
        .is_some_and(|counter| counter.has_deleted);
    let paging = call.work.listing.as_ref().map(|listing| &listing.paging);
    let takes_id = paging.is_some_and(|paging| paging.cursor.as_deref() != Some(name));
    let is_by_age = order.fields == table.model.resource.order
        && !order.fields.iter().any(|field| field == ORDER_FIELD);
    if takes_id && is_by_age && (has_deleted || id.is_number()) && !id.is_array() && !id.is_object()
    {
        let operator = if query["reverse"] == true { "lt" } else { "gt" };
        query["where"][id_field][operator] = id;
        return rows(call, query, size);
    }
    Err(no_place((name, start)))
}

fn rows(call: &Call<'_>, mut query: Value, size: Option<u64>) -> Result<Found> {
    let wanted = size.unwrap_or(u64::MAX);
    query["limit"] = wanted.min(MAX_ROWS as u64).into();
    let mut found = call.table.query(&query)?;
    while let Some(next) = found.next.take_if(|_| (found.rows.len() as u64) < wanted) {
        let later = call.table.query(&json!({
            "where": query["where"],
            "orderBy": query["orderBy"],
            "reverse": query["reverse"],
            "after": next,
            "limit": (wanted - found.rows.len() as u64).min(MAX_ROWS as u64),
        }))?;
        found.rows.extend(later.rows);
        found.next = later.next;
    }
    Ok(found)
}
