//! Finds the page that a list's arguments ask for.

use firedrill_model::{Code, api::Listing, json, shorten, source::PageFact};
use serde_json::{Value, json};

use super::{
    answer::{add_selected, enveloped, shown, without_hidden},
    call::Call,
    filters::{self, Order},
    page::Page,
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
    let mut items = Vec::with_capacity(page.rows.len());
    for row in &page.rows {
        items.push(if is_described {
            without_hidden(&call.table.model, row.value.clone())
        } else {
            shown(&call.table.model, &mut call.maker, &row.value)
        });
    }
    let mut answer = json!({});
    json::set_at(&mut answer, &call.work.answer_path, items.into());
    page.tell(call, &listing.paging, &mut answer);

    let mut answer = enveloped(call, answer);
    if let Some(Value::Array(items)) = json::at_mut(&mut answer, &call.work.answer_path) {
        for (item, row) in items.iter_mut().zip(&page.rows) {
            add_selected(call, item, &row.value);
        }
    }
    Ok(answer)
}

fn find_page(call: &Call<'_>, listing: &Listing) -> Result<Page> {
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

    let given = |parameter: &Option<String>| {
        let name = parameter.clone()?;
        let value = call.argument(&name).filter(|value| *value != "")?;
        Some((name, value))
    };
    let after = given(&paging.cursor).or(given(&paging.after));
    let before = given(&paging.before);
    let is_backwards = before.is_some();
    let mut found = match (&after, &before) {
        (Some((after, _)), Some((before, _))) => {
            return Err(Problem::invalid(format!(
                "Give `{after}` or `{before}`, not both."
            )));
        }
        (Some((name, value)), None) | (None, Some((name, value))) => {
            query["reverse"] = (order.is_descending != is_backwards).into();
            rows_past(call, query, &order, size, (name, value))?
        }
        (None, None) => {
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
        is_counted: (after.is_none() && !is_backwards) || number.is_some(),
    })
}

/// `None` for all.
fn page_size(call: &Call<'_>, listing: &Listing) -> Result<Option<u64>> {
    let paging = &listing.paging;
    if let Some(size) = whole_number(call, &paging.size, 1)? {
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

/// `start` is a parameter with a cursor of ours, or with an item's id.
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

    let mut by_cursor = query.clone();
    by_cursor["after"] = json::plain_text(start).into();
    match rows(call, by_cursor, size) {
        Err(Problem::World(refusal)) if refusal.code == Code::InvalidStateQuery.as_str() => {}
        found => return found,
    }

    // The item may have been deleted since its page was read. New ids sort by age, so its place is
    // still known. A number, such as 0, marks a place by itself.
    let id = table.model.typed(id_field, start);
    let has_deleted = table
        .stored_counter()?
        .is_some_and(|counter| counter.has_deleted);
    let paging = call.work.listing.as_ref().map(|listing| &listing.paging);
    let takes_id = paging.is_some_and(|paging| paging.cursor.as_deref() != Some(name));
    if takes_id && (has_deleted || id.is_number()) && order.fields == table.model.resource.order {
        let operator = if query["reverse"] == true { "lt" } else { "gt" };
        query["where"][id_field][operator] = id;
        return rows(call, query, size);
    }
    Err(Problem::invalid(format!(
        "`{}` is no place in this list. Give `{name}` what an earlier page gave.",
        shorten(&json::plain_text(start), 80)
    )))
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
