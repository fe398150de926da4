//! `Intl.NumberFormat`.

use fixed_decimal::{Decimal, SignedRoundingMode, UnsignedRoundingMode};
use icu_decimal::{
    DecimalFormatter,
    options::{DecimalFormatterOptions, GroupingStrategy},
};
use icu_experimental::dimension::{
    currency::formatter::CurrencyFormatter, percent::formatter::PercentFormatter,
};
use icu_locale_core::{Locale, extensions::unicode};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct NumberOptions {
    style: Option<String>,
    currency: Option<String>,
    currency_display: Option<String>,
    use_grouping: Option<bool>,
    minimum_integer_digits: Option<i16>,
    minimum_fraction_digits: Option<i16>,
    maximum_fraction_digits: Option<i16>,
}

/// What a locale puts around a number of some style.
struct Layout {
    before: String,
    after: String,
    usual_decimals: i16,
}

/// `number` is as JavaScript prints it. The error is a sentence.
pub(super) fn format(
    locale: &Locale,
    options: &NumberOptions,
    number: &str,
) -> Result<String, String> {
    let digits = digits_formatter(locale, options)?;
    // The library's money has a fixed number of decimals. So it lays out a 1, and the real digits
    // take its place.
    let one = Decimal::from(if number.starts_with('-') { -1 } else { 1 });
    let sample = match options.style.as_deref() {
        Some("currency") => format_money(locale, options, &one)?,
        Some("percent") => format_percent(locale, &one)?,
        _ => digits.format(&one).to_string(),
    };
    let Layout {
        before,
        after,
        usual_decimals,
    } = Layout::of(&sample);

    match number.trim_start_matches('-') {
        // A currency's code is set apart only from digits.
        "NaN" => Ok(format!("{}NaN{after}", before.trim_end())),
        "Infinity" => Ok(format!("{}∞{after}", before.trim_end())),
        magnitude => {
            let rounded = round(magnitude, options, usual_decimals)?;
            Ok(format!("{before}{}{after}", digits.format(&rounded)))
        }
    }
}

impl Layout {
    /// `sample` is how the locale writes 1 or -1.
    fn of(sample: &str) -> Self {
        let before = sample.split(char::is_numeric).next().unwrap_or_default();
        let after = sample.rsplit(char::is_numeric).next().unwrap_or_default();
        let digit_count = sample.matches(char::is_numeric).count() as i16;
        Self {
            before: before.into(),
            after: after.into(),
            usual_decimals: digit_count - 1,
        }
    }
}

fn digits_formatter(locale: &Locale, options: &NumberOptions) -> Result<DecimalFormatter, String> {
    let mut settings = DecimalFormatterOptions::default();
    settings.grouping_strategy = match options.use_grouping {
        Some(true) => Some(GroupingStrategy::Always),
        Some(false) => Some(GroupingStrategy::Never),
        None => None,
    };
    DecimalFormatter::try_new(locale.into(), settings).map_err(|error| error.to_string())
}

fn format_percent(locale: &Locale, amount: &Decimal) -> Result<String, String> {
    let formatter = PercentFormatter::try_new(locale.into(), Default::default())
        .map_err(|error| error.to_string())?;
    Ok(formatter.format(amount).to_string())
}

fn format_money(
    locale: &Locale,
    options: &NumberOptions,
    amount: &Decimal,
) -> Result<String, String> {
    let code = options.currency.as_deref().unwrap_or_default();
    let invalid_code = || format!("Invalid currency code: {code}");
    if code.len() != 3 {
        return Err(invalid_code());
    }
    let value: unicode::Value = code.to_lowercase().parse().map_err(|_| invalid_code())?;
    let currency = (&value).try_into().map_err(|_| invalid_code())?;

    let formatter = match options.currency_display.as_deref() {
        Some("code") => {
            CurrencyFormatter::try_new_code(locale.into(), currency, Default::default())
        }
        Some("narrowSymbol") => {
            CurrencyFormatter::try_new_symbol_narrow(locale.into(), currency, Default::default())
        }
        _ => CurrencyFormatter::try_new_symbol(locale.into(), currency, Default::default()),
    };
    let formatter = formatter.map_err(|error| error.to_string())?;
    Ok(formatter.format_fixed_decimal(amount).to_string())
}

fn round(magnitude: &str, options: &NumberOptions, usual_minimum: i16) -> Result<Decimal, String> {
    let is_plain = matches!(options.style.as_deref(), None | Some("decimal"));
    let usual_maximum = if is_plain { 3 } else { usual_minimum };
    // A bound that is left out gives way to the one that is given.
    let minimum = match (
        options.minimum_fraction_digits,
        options.maximum_fraction_digits,
    ) {
        (Some(minimum), _) => minimum,
        (None, Some(maximum)) => usual_minimum.min(maximum),
        (None, None) => usual_minimum,
    };
    let maximum = options
        .maximum_fraction_digits
        .unwrap_or(usual_maximum.max(minimum));
    if minimum > maximum {
        return Err("maximumFractionDigits value is out of range.".into());
    }

    let mut number: Decimal = magnitude
        .replace("e+", "e")
        .parse()
        .map_err(|_| "The number has too many digits.")?;
    if options.style.as_deref() == Some("percent") {
        number.multiply_pow10(2);
    }
    number.round_with_mode(
        -maximum,
        SignedRoundingMode::Unsigned(UnsignedRoundingMode::HalfExpand),
    );

    number.absolute.trim_start();
    number.absolute.trim_end();
    number.absolute.pad_end(-minimum);
    number
        .absolute
        .pad_start(options.minimum_integer_digits.unwrap_or(1));
    Ok(number)
}
