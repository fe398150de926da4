//! What lies behind `Intl` and the `toLocale…` methods: ICU4X, and jiff for time zones.

mod dates;
mod layout;
mod numbers;

use std::{cell::RefCell, collections::HashMap};

use icu_casemap::CaseMapper;
use icu_collator::{
    Collator, CollatorBorrowed, CollatorPreferences,
    options::{AlternateHandling, CaseLevel, CollatorOptions, Strength},
    preferences::{CollationCaseFirst, CollationNumericOrdering},
};
use icu_locale_core::Locale;
use rquickjs::{Ctx, Exception, Function, Object, Result};
use serde::de::DeserializeOwned;

pub(crate) fn install<'js>(ctx: &Ctx<'js>, host: &Object<'js>) -> Result<()> {
    let collators = RefCell::new(HashMap::new());
    let compare = move |left: rquickjs::String<'js>,
                        right: String,
                        locale,
                        sensitivity,
                        numeric,
                        case_first,
                        loose| {
        let mut collators = collators.borrow_mut();
        let collator = collators
            .entry((locale, sensitivity, numeric, case_first, loose))
            .or_insert_with_key(collator);
        let collator = collator
            .as_ref()
            .ok_or_else(|| Exception::throw_range(left.ctx(), "The locale is not valid."))?;
        left.to_string()
            .map(|left| collator.compare(&left, &right) as i32)
    };
    host.set("compare", Function::new(ctx.clone(), compare)?)?;
    host.set("changeCase", Function::new(ctx.clone(), change_case)?)?;
    let format_date = |ctx: Ctx<'js>, locale: String, options: String, time_ms: f64| {
        let parts = dates::format(
            &read_locale(&ctx, &locale)?,
            &read_options(&ctx, &options)?,
            time_ms as i64,
        );
        parts
            .map(|parts| firedrill_model::json::text(&parts))
            .map_err(|why| Exception::throw_range(&ctx, &why))
    };
    host.set("formatDate", Function::new(ctx.clone(), format_date)?)?;
    let format_number = |ctx: Ctx<'js>, locale: String, options: String, digits: String| {
        let text = numbers::format(
            &read_locale(&ctx, &locale)?,
            &read_options(&ctx, &options)?,
            &digits,
        );
        text.map_err(|why| Exception::throw_range(&ctx, &why))
    };
    host.set("formatNumber", Function::new(ctx.clone(), format_number)?)
}

fn read_locale(ctx: &Ctx<'_>, locale: &str) -> Result<Locale> {
    locale
        .parse()
        .map_err(|_| Exception::throw_range(ctx, "The locale is not valid."))
}

fn read_options<T: DeserializeOwned>(ctx: &Ctx<'_>, options: &str) -> Result<T> {
    serde_json::from_str(options)
        .map_err(|error| Exception::throw_range(ctx, &format!("An option is not valid: {error}")))
}

fn change_case(ctx: Ctx<'_>, text: String, locale: String, to_upper: bool) -> Result<String> {
    let (mapper, language) = (CaseMapper::new(), read_locale(&ctx, &locale)?.id);
    let changed = if to_upper {
        mapper.uppercase_to_string(&text, &language)
    } else {
        mapper.lowercase_to_string(&text, &language)
    };
    Ok(changed.into_owned())
}

fn collator(
    (locale, sensitivity, numeric, case_first, loose): &(String, String, bool, String, bool),
) -> Option<CollatorBorrowed<'static>> {
    let mut preferences = CollatorPreferences::from(locale.parse::<Locale>().ok()?);
    if *numeric {
        preferences.numeric_ordering = Some(CollationNumericOrdering::True);
    }
    match case_first.as_str() {
        "upper" => preferences.case_first = Some(CollationCaseFirst::Upper),
        "lower" => preferences.case_first = Some(CollationCaseFirst::Lower),
        _ => {}
    }
    let mut options = CollatorOptions::default();
    options.strength = Some(match sensitivity.as_str() {
        "base" | "case" => Strength::Primary,
        "accent" => Strength::Secondary,
        _ => Strength::Tertiary,
    });
    options.case_level = (sensitivity == "case").then_some(CaseLevel::On);
    options.alternate_handling = loose.then_some(AlternateHandling::Shifted);
    Collator::try_new(preferences, options).ok()
}
