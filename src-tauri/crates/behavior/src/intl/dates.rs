//! `Intl.DateTimeFormat`.

use std::fmt;

use icu_calendar::{Date, Gregorian};
use icu_datetime::{fieldsets::enums::CompositeFieldSet, pattern::FixedCalendarDateTimeNames};
use icu_locale_core::Locale;
use icu_time::{
    DateTime, Time, TimeZoneInfo, ZonedDateTime,
    zone::{IanaParser, UtcOffset, models::AtTime},
};
use serde::Serialize;
use writeable::{PartsWrite, TryWriteable};

use super::layout::{self, Options};

pub(super) type Moment = ZonedDateTime<Gregorian, TimeZoneInfo<AtTime>>;

#[derive(Serialize)]
pub(super) struct Part {
    #[serde(rename = "type")]
    kind: &'static str,
    value: String,
}

/// The error is a sentence.
pub(super) fn format(
    locale: &Locale,
    options: &Options,
    time_ms: i64,
) -> Result<Vec<Part>, String> {
    let zone = options.time_zone.as_deref().unwrap_or("UTC");
    let moment = moment(time_ms, zone)?;
    let pattern = layout::pattern(locale, options)?;
    let mut names =
        FixedCalendarDateTimeNames::<Gregorian, CompositeFieldSet>::try_new(locale.into())
            .map_err(|error| error.to_string())?;
    let formatter = names
        .include_for_pattern(&pattern)
        .map_err(|error| error.to_string())?;
    let mut parts = Parts::default();
    match formatter.format(&moment).try_write_to_parts(&mut parts) {
        Ok(Ok(())) => Ok(parts.done),
        _ => Err("These options cannot be formatted together.".into()),
    }
}

pub(super) fn moment(time_ms: i64, zone_name: &str) -> Result<Moment, String> {
    let zone = jiff::tz::TimeZone::get(zone_name)
        .map_err(|_| format!("Invalid time zone specified: {zone_name}"))?;
    let convert = |instant: jiff::Timestamp| {
        let local = Some(zone.to_datetime(instant)).filter(|local| local.year() > 0)?;
        let date =
            Date::try_new_gregorian(local.year().into(), local.month() as u8, local.day() as u8)
                .ok()?;
        let [hour, minute, second] =
            [local.hour(), local.minute(), local.second()].map(|part| part as u8);
        let time = Time::try_new(hour, minute, second, local.subsec_nanosecond() as u32).ok()?;
        let offset = UtcOffset::try_from_seconds(zone.to_offset(instant).seconds()).ok();
        let zone = IanaParser::new()
            .parse(zone_name)
            .with_offset(offset)
            .at_date_time(DateTime { date, time });
        Some(ZonedDateTime { date, time, zone })
    };
    let moment = jiff::Timestamp::from_millisecond(time_ms)
        .ok()
        .and_then(convert);
    moment.ok_or_else(|| {
        "Only dates in the years 1 to 9999 can be formatted in Tool behavior.".into()
    })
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
