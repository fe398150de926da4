//! `Intl.DateTimeFormat`.

use std::fmt;

use icu_calendar::Gregorian;
use icu_datetime::{fieldsets::enums::CompositeFieldSet, pattern::FixedCalendarDateTimeNames};
use icu_locale_core::Locale;
use serde::Serialize;
use writeable::{PartsWrite, TryWriteable};

use super::{
    date_options::DateOptions,
    layout::{self, INCOMPATIBLE_OPTIONS},
    moment,
};

#[derive(Serialize)]
pub(super) struct Part {
    #[serde(rename = "type")]
    kind: &'static str,
    value: String,
}

/// The error is a sentence.
pub(super) fn format(
    locale: &Locale,
    options: &DateOptions,
    time_ms: i64,
) -> Result<Vec<Part>, String> {
    let zone = options.time_zone.as_deref().unwrap_or("UTC");
    let moment = moment::in_zone(time_ms, zone)?;
    let pattern = layout::pattern(locale, options)?;
    let mut names =
        FixedCalendarDateTimeNames::<Gregorian, CompositeFieldSet>::try_new(locale.into())
            .map_err(|error| error.to_string())?;
    let formatter = names
        .include_for_pattern(&pattern)
        .map_err(|error| error.to_string())?;

    let mut parts = Parts::default();
    let written = formatter.format(&moment).try_write_to_parts(&mut parts);
    match written {
        Ok(Ok(())) => Ok(parts.done),
        _ => Err(INCOMPATIBLE_OPTIONS.into()),
    }
}

/// Collects text by the field that it belongs to.
#[derive(Default)]
struct Parts {
    done: Vec<Part>,
    field: Option<&'static str>,
}

impl fmt::Write for Parts {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let kind = self.field.unwrap_or("literal");
        match self.done.last_mut() {
            Some(last) if last.kind == kind => last.value += text,
            _ => self.done.push(Part {
                kind,
                value: text.into(),
            }),
        }
        Ok(())
    }
}

impl PartsWrite for Parts {
    type SubPartsWrite = Self;

    fn with_part(
        &mut self,
        part: writeable::Part,
        mut write: impl FnMut(&mut Self) -> fmt::Result,
    ) -> fmt::Result {
        let outer = self.field;
        // A field's number is a part inside it.
        self.field = outer.or(Some(part.value));
        let written = write(self);
        self.field = outer;
        written
    }
}
