//! From `Intl.DateTimeFormat`'s options to a pattern.
//!
//! ICU4X offers each locale's short, medium and long layouts, where JavaScript gives every field a width of its own.
//! So the nearest layout is taken, and its fields are made as wide as the options say.

use std::sync::LazyLock;

use icu_calendar::Gregorian;
use icu_datetime::{
    DateTimeFormatterPreferences, FixedCalendarDateTimeFormatter,
    fieldsets::builder::{DateFields, FieldSetBuilder, ZoneStyle},
    options::{Length, TimePrecision, YearStyle},
    pattern::DateTimePattern,
    preferences::HourCycle,
};
use icu_locale_core::Locale;
use regex::{Captures, Regex};
use serde::Deserialize;

/// Any recent day does, to see a layout by.
const SAMPLE_TIME_MS: i64 = 1_750_000_000_000;
/// Languages that pad the day and the month in their short layout, but not where they are asked for as `numeric`.
const UNPADDED_DATES: [&str; 7] = ["cs", "da", "de", "ja", "nb", "nl", "no"];
/// Languages whose usual calendar is not the Gregorian.
const OTHER_CALENDARS: [&str; 3] = ["fa", "ps", "th"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Options {
    pub time_zone: Option<String>,
    weekday: Option<Width>,
    year: Option<Width>,
    month: Option<Width>,
    day: Option<Width>,
    hour: Option<Width>,
    minute: Option<Width>,
    second: Option<Width>,
    hour12: Option<bool>,
    time_zone_name: Option<String>,
    date_style: Option<Style>,
    time_style: Option<Style>,
    calendar: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Width {
    Numeric,
    #[serde(rename = "2-digit")]
    TwoDigit,
    Short,
    Long,
    Narrow,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Style {
    Full,
    Long,
    Medium,
    Short,
}

impl Width {
    /// How often a pattern repeats the field's letter.
    fn letters(self) -> usize {
        self as usize + 1
    }
}

pub(super) fn pattern(locale: &Locale, options: &Options) -> Result<DateTimePattern, String> {
    let names_calendar = DateTimeFormatterPreferences::from(locale)
        .calendar_algorithm
        .is_some();
    if (names_calendar || OTHER_CALENDARS.contains(&locale.id.language.as_str()))
        && options.calendar.is_none()
    {
        return Err(format!(
            "The calendar of \"{locale}\" is not supported in Tool behavior. Pass calendar: \"gregory\"."
        ));
    }
    let pattern = if options.date_style.is_some() || options.time_style.is_some() {
        layout(locale, options, of_styles(options))?
    } else {
        let mut fields = of_fields(options)?;
        let mut pattern = layout(locale, options, fields.clone())?;
        // Some medium layouts have the month as a number.
        if options.month == Some(Width::Short)
            && !pattern.contains("MMM")
            && !pattern.contains("LLL")
        {
            fields.length = Some(Length::Long);
            pattern = layout(locale, options, fields)?;
        }
        with_widths(&pattern, locale, options)
    };
    pattern
        .parse()
        .map_err(|_| "These options cannot be formatted together.".into())
}

fn layout(locale: &Locale, options: &Options, fields: FieldSetBuilder) -> Result<String, String> {
    let mut preferences = DateTimeFormatterPreferences::from(locale);
    preferences.hour_cycle = options.hour12.map(|is_12| {
        if is_12 {
            HourCycle::H12
        } else {
            HourCycle::H23
        }
    });
    let fields = fields
        .build_composite()
        .map_err(|_| "These options cannot be formatted together.")?;
    let formatter = FixedCalendarDateTimeFormatter::<Gregorian, _>::try_new(preferences, fields);
    let sample = super::dates::moment(SAMPLE_TIME_MS, "UTC")?;
    Ok(formatter
        .map_err(|error| error.to_string())?
        .format(&sample)
        .pattern()
        .to_string())
}

fn of_styles(options: &Options) -> FieldSetBuilder {
    let mut fields = FieldSetBuilder::new();
    fields.date_fields = options.date_style.map(|style| {
        if style == Style::Full {
            DateFields::YMDE
        } else {
            DateFields::YMD
        }
    });
    fields.length = options.date_style.map(|style| match style {
        Style::Full | Style::Long => Length::Long,
        Style::Medium => Length::Medium,
        Style::Short => Length::Short,
    });
    fields.time_precision = options.time_style.map(|style| {
        if style == Style::Short {
            TimePrecision::Minute
        } else {
            TimePrecision::Second
        }
    });
    fields.zone_style = match options.time_style {
        Some(Style::Full) => Some(ZoneStyle::SpecificLong),
        Some(Style::Long) => Some(ZoneStyle::SpecificShort),
        _ => None,
    };
    fields
}

fn of_fields(options: &Options) -> Result<FieldSetBuilder, String> {
    let odd = || {
        "This choice of fields is not supported in Tool behavior. Use formatToParts() on a fuller one.".to_owned()
    };
    let mut fields = FieldSetBuilder::new();
    fields.date_fields = match [options.weekday, options.year, options.month, options.day]
        .map(|field| field.is_some())
    {
        [false, false, false, false] => None,
        [true, false, false, false] => Some(DateFields::E),
        [false, true, false, false] => Some(DateFields::Y),
        [false, false, true, false] => Some(DateFields::M),
        [false, false, false, true] => Some(DateFields::D),
        [false, true, true, false] => Some(DateFields::YM),
        [false, false, true, true] => Some(DateFields::MD),
        [true, false, true, true] => Some(DateFields::MDE),
        [false, true, true, true] => Some(DateFields::YMD),
        [true, true, true, true] => Some(DateFields::YMDE),
        _ => return Err(odd()),
    };
    fields.time_precision =
        match [options.hour, options.minute, options.second].map(|field| field.is_some()) {
            [false, false, false] => None,
            [true, false, false] => Some(TimePrecision::Hour),
            [true, true, false] => Some(TimePrecision::Minute),
            [true, true, true] => Some(TimePrecision::Second),
            _ => return Err(odd()),
        };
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

fn with_widths(pattern: &str, locale: &Locale, options: &Options) -> String {
    static FIELD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("'[^']*'|y+|M+|L+|d+|E+|c+|h+|H+").expect("the pattern is valid")
    });
    let is_unpadded = |letter: &str| match letter {
        // As in Node, which leaves a 24-hour clock padded with any other choice of fields.
        "h" | "H" => {
            let is_only_clock = options.hour12.is_none()
                && options.weekday.is_none()
                && options.time_zone_name.is_none();
            is_only_clock && options.minute == Some(Width::TwoDigit) && options.second.is_none()
        }
        _ => UNPADDED_DATES.contains(&locale.id.language.as_str()),
    };
    let resized = FIELD.replace_all(pattern, |found: &Captures<'_>| {
        let (letter, length) = (&found[0][..1], found[0].len());
        let wanted = match letter {
            "y" => {
                return if options.year == Some(Width::TwoDigit) {
                    "yy"
                } else {
                    "y"
                }
                .to_owned();
            }
            "M" | "L" => options.month,
            "d" => options.day,
            "E" | "c" => return letter.repeat(options.weekday.map_or(length, Width::letters)),
            "h" | "H" => options.hour,
            _ => None,
        };
        match wanted {
            None => found[0].to_owned(),
            Some(Width::TwoDigit) => letter.repeat(2),
            Some(Width::Numeric) if is_unpadded(letter) => letter.to_owned(),
            // Otherwise the locale knows best whether it pads a number, and whether a month has a name at all.
            Some(Width::Numeric) => found[0].to_owned(),
            Some(_) if length < 3 => found[0].to_owned(),
            Some(name) => letter.repeat(name.letters()),
        }
    });
    resized.into_owned()
}
