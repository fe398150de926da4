//! Makes each field of a date's pattern as wide as the options say.

use std::sync::LazyLock;

use icu_locale_core::Locale;
use regex::{Captures, Regex};

use super::date_options::{DateOptions, Width};

/// Languages that pad the day and the month in their short layout, but not where they are asked for
/// as `numeric`.
const UNPADDED_DATES: [&str; 7] = ["cs", "da", "de", "ja", "nb", "nl", "no"];

/// A field is a run of one letter. Quoted text is matched too, so that its letters stay.
static FIELD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("'[^']*'|y+|M+|L+|d+|E+|c+|h+|H+").expect("the pattern is valid"));

pub(super) fn apply(pattern: &str, locale: &Locale, options: &DateOptions) -> String {
    FIELD
        .replace_all(pattern, |found: &Captures<'_>| {
            resize(&found[0], locale, options)
        })
        .into_owned()
}

fn resize(field: &str, locale: &Locale, options: &DateOptions) -> String {
    let letter = &field[..1];
    let unpads_dates = UNPADDED_DATES.contains(&locale.id.language.as_str());
    let length = match letter {
        "y" if options.year == Some(Width::TwoDigit) => Some(2),
        "y" => Some(1),
        "E" | "c" => options.weekday.map(Width::letters),
        "M" | "L" => new_length(field, options.month, unpads_dates),
        "d" => new_length(field, options.day, unpads_dates),
        "h" | "H" => new_length(field, options.hour, unpads_hours(options)),
        _ => None,
    };
    match length {
        Some(length) => letter.repeat(length),
        None => field.to_owned(),
    }
}

/// `None` leaves the field as it is: the locale knows best whether it pads a number, and whether a
/// month has a name at all.
fn new_length(field: &str, wanted: Option<Width>, is_unpadded: bool) -> Option<usize> {
    let is_name = field.len() >= 3;
    match wanted? {
        Width::TwoDigit => Some(2),
        Width::Numeric if is_unpadded => Some(1),
        Width::Numeric => None,
        width if is_name => Some(width.letters()),
        _ => None,
    }
}

/// As in Node, which leaves a 24-hour clock padded with any other choice of fields.
fn unpads_hours(options: &DateOptions) -> bool {
    options.hour12.is_none()
        && options.weekday.is_none()
        && options.time_zone_name.is_none()
        && options.minute == Some(Width::TwoDigit)
        && options.second.is_none()
}
