//! What lies behind `Intl` and the `toLocale…` methods: ICU4X, and jiff for time zones.

mod collation;
mod date_options;
mod dates;
mod layout;
mod moment;
mod numbers;
mod widths;

use firedrill_model::json;
use icu_casemap::CaseMapper;
use icu_locale_core::Locale;
use rquickjs::{Ctx, Exception, Function, Object, Result};
use serde::de::DeserializeOwned;

use self::collation::{CollationOptions, Collators};

const INVALID_LOCALE: &str = "The locale is not valid.";

pub(crate) fn install<'js>(ctx: &Ctx<'js>, host: &Object<'js>) -> Result<()> {
    host.set("compare", compare_function(ctx)?)?;
    host.set("changeCase", Function::new(ctx.clone(), change_case)?)?;
    host.set("formatDate", Function::new(ctx.clone(), format_date)?)?;
    host.set("formatNumber", Function::new(ctx.clone(), format_number)?)
}

fn compare_function<'js>(ctx: &Ctx<'js>) -> Result<Function<'js>> {
    let collators = Collators::default();
    // A function can have seven parameters, so the context comes with the first.
    let compare = move |left: rquickjs::String<'js>,
                        right: String,
                        locale: String,
                        sensitivity: String,
                        is_numeric: bool,
                        case_first: String,
                        ignores_punctuation: bool|
          -> Result<i32> {
        let options = CollationOptions {
            locale,
            sensitivity,
            is_numeric,
            case_first,
            ignores_punctuation,
        };
        match collators.compare(options, &left.to_string()?, &right) {
            Some(ordering) => Ok(ordering as i32),
            None => Err(Exception::throw_range(left.ctx(), INVALID_LOCALE)),
        }
    };
    Function::new(ctx.clone(), compare)
}

fn change_case(ctx: Ctx<'_>, text: String, locale: String, to_upper: bool) -> Result<String> {
    let language = read_locale(&ctx, &locale)?.id;
    let mapper = CaseMapper::new();
    let changed = if to_upper {
        mapper.uppercase_to_string(&text, &language)
    } else {
        mapper.lowercase_to_string(&text, &language)
    };
    Ok(changed.into_owned())
}

/// Gives the parts, as JSON.
fn format_date(ctx: Ctx<'_>, locale: String, options: String, time_ms: f64) -> Result<String> {
    let locale = read_locale(&ctx, &locale)?;
    let options = read_options(&ctx, &options)?;
    match dates::format(&locale, &options, time_ms as i64) {
        Ok(parts) => Ok(json::text(&parts)),
        Err(why) => Err(Exception::throw_range(&ctx, &why)),
    }
}

fn format_number(ctx: Ctx<'_>, locale: String, options: String, digits: String) -> Result<String> {
    let locale = read_locale(&ctx, &locale)?;
    let options = read_options(&ctx, &options)?;
    numbers::format(&locale, &options, &digits).map_err(|why| Exception::throw_range(&ctx, &why))
}

fn read_locale(ctx: &Ctx<'_>, locale: &str) -> Result<Locale> {
    locale
        .parse()
        .map_err(|_| Exception::throw_range(ctx, INVALID_LOCALE))
}

fn read_options<T: DeserializeOwned>(ctx: &Ctx<'_>, options: &str) -> Result<T> {
    serde_json::from_str(options)
        .map_err(|error| Exception::throw_range(ctx, &format!("An option is not valid: {error}")))
}
