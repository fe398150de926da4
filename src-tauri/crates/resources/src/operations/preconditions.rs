//! ETags, `If-Match` and `If-None-Match`, as RFC 9110 has them.

use firedrill_model::api::{ApiError, Place, Verb};
use serde_json::Value;

use super::{call::Call, new_item::etag_of};
use crate::problem::{Problem, Result};

const NOT_MODIFIED: u16 = 304;

/// `item` is as it is before the call, if it exists.
pub(super) fn check(call: &mut Call<'_>, item: Option<&Value>) -> Result<()> {
    if !call.work.has_etag {
        return Ok(());
    }
    let tag = item.map(etag_of);
    let names_item = |header: &str| {
        let mut given = header
            .split(',')
            .map(|given| given.trim().trim_start_matches("W/"));
        tag.as_ref()
            .is_some_and(|tag| given.any(|given| given == "*" || given.trim_matches('"') == tag))
    };
    let failed = |message: &str| Err(Problem::Api(ApiError::PreconditionFailed, message.into()));

    if header(call, "if-match").is_some_and(|given| !names_item(given)) {
        return failed("The item has changed since `If-Match` was read. Read it again.");
    }
    if header(call, "if-none-match").is_some_and(names_item) {
        if call.work.verb != Verb::Read {
            return failed("The item matches `If-None-Match`.");
        }
        call.meta.status = Some(NOT_MODIFIED);
    }
    Ok(())
}

fn header<'a>(call: &Call<'a>, name: &str) -> Option<&'a str> {
    let mut parameters = call.endpoint.parameters.iter();
    let parameter = parameters.find(|parameter| {
        parameter.place == Place::Header && parameter.name.eq_ignore_ascii_case(name)
    })?;
    call.argument(&parameter.argument)?.as_str()
}
