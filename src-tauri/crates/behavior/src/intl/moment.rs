//! An instant in a time zone, in the form that ICU4X formats.

use icu_calendar::{Date, Gregorian};
use icu_time::{
    DateTime, Time, TimeZoneInfo, ZonedDateTime,
    zone::{IanaParser, UtcOffset, models::AtTime},
};
use jiff::{Timestamp, tz::TimeZone};

pub(super) type Moment = ZonedDateTime<Gregorian, TimeZoneInfo<AtTime>>;

/// The error is a sentence.
pub(super) fn in_zone(time_ms: i64, zone_name: &str) -> Result<Moment, String> {
    let Ok(zone) = TimeZone::get(zone_name) else {
        return Err(format!("Invalid time zone specified: {zone_name}"));
    };
    convert(time_ms, &zone, zone_name).ok_or_else(|| {
        "Only dates in the years 1 to 9999 can be formatted in Tool behavior.".into()
    })
}

fn convert(time_ms: i64, zone: &TimeZone, zone_name: &str) -> Option<Moment> {
    let instant = Timestamp::from_millisecond(time_ms).ok()?;
    let local = zone.to_datetime(instant);
    if local.year() < 1 {
        return None;
    }

    let year = i32::from(local.year());
    let date = Date::try_new_gregorian(year, local.month() as u8, local.day() as u8).ok()?;
    let time = Time::try_new(
        local.hour() as u8,
        local.minute() as u8,
        local.second() as u8,
        local.subsec_nanosecond() as u32,
    )
    .ok()?;
    let offset = UtcOffset::try_from_seconds(zone.to_offset(instant).seconds()).ok();
    let zone = IanaParser::new()
        .parse(zone_name)
        .with_offset(offset)
        .at_date_time(DateTime { date, time });
    Some(ZonedDateTime { date, time, zone })
}
