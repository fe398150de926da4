//! From `Intl.DateTimeFormat`'s options to a pattern.
//!
//! ICU4X offers each locale's short, medium and long layouts, where JavaScript gives every field a
//! width of its own. So the nearest layout is taken, and then its fields are resized.

use icu_calendar::Gregorian;
use icu_datetime::{
    DateTimeFormatterPreferences, FixedCalendarDateTimeFormatter,
    fieldsets::builder::{DateFields, FieldSetBuilder, ZoneStyle},
    options::{Length, TimePrecision, YearStyle},
    pattern::DateTimePattern,
    preferences::HourCycle,
};
use icu_locale_core::Locale;

use super::{
    date_options::{DateOptions, Style, Width},
    moment, widths,
};

/// Any recent day does, to see a layout by.
const SAMPLE_TIME_MS: i64 = 1_750_000_000_000;
/// Languages whose usual calendar is not the Gregorian.
const OTHER_CALENDARS: [&str; 3] = ["fa", "ps", "th"];

pub(super) const INCOMPATIBLE_OPTIONS: &str = "These options cannot be formatted together.";
const UNSUPPORTED_FIELDS: &str =
    "This choice of fields is not supported in Tool behavior. Use formatToParts() on a fuller one.";

/// The error is a sentence.
pub(super) fn pattern(locale: &Locale, options: &DateOptions) -> Result<DateTimePattern, String> {
    if options.calendar.is_none() && has_other_calendar(locale) {
        return Err(format!(
            "The calendar of \"{locale}\" is not supported in Tool behavior. \
             Pass calendar: \"gregory\"."
        ));
    }
    let pattern = if options.date_style.is_some() || options.time_style.is_some() {
        locale_layout(locale, options, field_set_from_styles(options))?
    } else {
        pattern_from_fields(locale, options)?
    };
    pattern.parse().map_err(|_| INCOMPATIBLE_OPTIONS.into())
}

fn has_other_calendar(locale: &Locale) -> bool {
    let preferences = DateTimeFormatterPreferences::from(locale);
    preferences.calendar_algorithm.is_some()
        || OTHER_CALENDARS.contains(&locale.id.language.as_str())
}

fn pattern_from_fields(locale: &Locale, options: &DateOptions) -> Result<String, String> {
    let mut fields = field_set_from_fields(options)?;
    let mut pattern = locale_layout(locale, options, fields.clone())?;
    // Some medium layouts have the month as a number.
    let names_month = pattern.contains("MMM") || pattern.contains("LLL");
    if options.month == Some(Width::Short) && !names_month {
        fields.length = Some(Length::Long);
        pattern = locale_layout(locale, options, fields)?;
    }
    Ok(widths::apply(&pattern, locale, options))
}

/// The locale's own pattern for these fields.
fn locale_layout(
    locale: &Locale,
    options: &DateOptions,
    fields: FieldSetBuilder,
) -> Result<String, String> {
    let mut preferences = DateTimeFormatterPreferences::from(locale);
    preferences.hour_cycle = match options.hour12 {
        Some(true) => Some(HourCycle::H12),
        Some(false) => Some(HourCycle::H23),
        None => None,
    };
    let fields = fields.build_composite().map_err(|_| INCOMPATIBLE_OPTIONS)?;
    let formatter = FixedCalendarDateTimeFormatter::<Gregorian, _>::try_new(preferences, fields)
        .map_err(|error| error.to_string())?;
    let sample = moment::in_zone(SAMPLE_TIME_MS, "UTC")?;
    Ok(formatter.format(&sample).pattern().to_string())
}

fn field_set_from_styles(options: &DateOptions) -> FieldSetBuilder {
    let mut fields = FieldSetBuilder::new();
    fields.date_fields = match options.date_style {
        Some(Style::Full) => Some(DateFields::YMDE),
        Some(_) => Some(DateFields::YMD),
        None => None,
    };
    fields.length = options.date_style.map(|style| match style {
        Style::Full | Style::Long => Length::Long,
        Style::Medium => Length::Medium,
        Style::Short => Length::Short,
    });
    fields.time_precision = match options.time_style {
        Some(Style::Short) => Some(TimePrecision::Minute),
        Some(_) => Some(TimePrecision::Second),
        None => None,
    };
    fields.zone_style = match options.time_style {
        Some(Style::Full) => Some(ZoneStyle::SpecificLong),
        Some(Style::Long) => Some(ZoneStyle::SpecificShort),
        _ => None,
    };
    fields
}

fn field_set_from_fields(options: &DateOptions) -> Result<FieldSetBuilder, String> {
    let mut fields = FieldSetBuilder::new();
    fields.date_fields = date_fields(options)?;
    fields.time_precision = time_precision(options)?;
    fields.length = Some(match options.month {
        Some(Width::Long) => Length::Long,
        Some(Width::Short | Width::Narrow) => Length::Medium,
        _ => Length::Short,
    });
    fields.year_style = options.year.map(|_| YearStyle::Full);
    fields.zone_style = options.time_zone_name.as_deref().map(|name| match name {
        "long" => ZoneStyle::SpecificLong,
        "shortOffset" => ZoneStyle::LocalizedOffsetShort,
        "longOffset" => ZoneStyle::LocalizedOffsetLong,
        _ => ZoneStyle::SpecificShort,
    });
    Ok(fields)
}

fn date_fields(options: &DateOptions) -> Result<Option<DateFields>, String> {
    let fields = match (options.weekday, options.year, options.month, options.day) {
        (None, None, None, None) => return Ok(None),
        (Some(_), None, None, None) => DateFields::E,
        (None, Some(_), None, None) => DateFields::Y,
        (None, None, Some(_), None) => DateFields::M,
        (None, None, None, Some(_)) => DateFields::D,
        (None, Some(_), Some(_), None) => DateFields::YM,
        (None, None, Some(_), Some(_)) => DateFields::MD,
        (Some(_), None, Some(_), Some(_)) => DateFields::MDE,
        (None, Some(_), Some(_), Some(_)) => DateFields::YMD,
        (Some(_), Some(_), Some(_), Some(_)) => DateFields::YMDE,
        _ => return Err(UNSUPPORTED_FIELDS.into()),
    };
    Ok(Some(fields))
}

fn time_precision(options: &DateOptions) -> Result<Option<TimePrecision>, String> {
    match (options.hour, options.minute, options.second) {
        (None, None, None) => Ok(None),
        (Some(_), None, None) => Ok(Some(TimePrecision::Hour)),
        (Some(_), Some(_), None) => Ok(Some(TimePrecision::Minute)),
        (Some(_), Some(_), Some(_)) => Ok(Some(TimePrecision::Second)),
        _ => Err(UNSUPPORTED_FIELDS.into()),
    }
}
