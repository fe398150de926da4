//! `Intl.NumberFormat`.

use fixed_decimal::{Decimal, SignedRoundingMode, UnsignedRoundingMode};
use icu_decimal::{
    DecimalFormatter,
    options::{DecimalFormatterOptions, GroupingStrategy},
};
use icu_experimental::dimension::{
    currency::formatter::CurrencyFormatter, percent::formatter::PercentFormatter,
};
use icu_locale_core::Locale;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Options {
    style: Option<String>,
    currency: Option<String>,
    currency_display: Option<String>,
    use_grouping: Option<bool>,
    minimum_integer_digits: Option<i16>,
    minimum_fraction_digits: Option<i16>,
    maximum_fraction_digits: Option<i16>,
}

/// `number` is as JavaScript prints it. The error is a sentence.
pub(super) fn format(locale: &Locale, options: &Options, number: &str) -> Result<String, String> {
    let one = Decimal::from(if number.starts_with('-') { -1 } else { 1 });
    let mut settings = DecimalFormatterOptions::default();
    settings.grouping_strategy = options.use_grouping.map(|groups| {
        if groups {
            GroupingStrategy::Always
        } else {
            GroupingStrategy::Never
        }
    });
    let plain =
        DecimalFormatter::try_new(locale.into(), settings).map_err(|error| error.to_string())?;
    // The library's money has a fixed number of decimals. So it lays out a 1, and the real digits take its place.
    let sample = match options.style.as_deref() {
        Some("currency") => money(locale, options, &one)?,
        Some("percent") => {
            let percent = PercentFormatter::try_new(locale.into(), Default::default());
            percent
                .map_err(|error| error.to_string())?
                .format(&one)
                .to_string()
        }
        _ => plain.format(&one).to_string(),
    };
    let before = sample.split(char::is_numeric).next().unwrap_or_default();
    let after = sample.rsplit(char::is_numeric).next().unwrap_or_default();
    let usual_decimals = sample.matches(char::is_numeric).count() as i16 - 1;
    Ok(match number.trim_start_matches('-') {
        // A currency's code is set apart only from digits.
        "NaN" => format!("{}NaN{after}", before.trim_end()),
        "Infinity" => format!("{}∞{after}", before.trim_end()),
        magnitude => format!(
            "{before}{}{after}",
            plain.format(&rounded(magnitude, options, usual_decimals)?)
        ),
    })
}

fn money(locale: &Locale, options: &Options, amount: &Decimal) -> Result<String, String> {
    let code = options.currency.as_deref().unwrap_or_default();
    let currency = code
        .to_lowercase()
        .parse::<icu_locale_core::extensions::unicode::Value>()
        .ok();
    let currency = currency
        .and_then(|value| (&value).try_into().ok())
        .filter(|_| code.len() == 3);
    let currency = currency.ok_or_else(|| format!("Invalid currency code: {code}"))?;
    let formatter = match options.currency_display.as_deref() {
        Some("code") => {
            CurrencyFormatter::try_new_code(locale.into(), currency, Default::default())
        }
        Some("narrowSymbol") => {
            CurrencyFormatter::try_new_symbol_narrow(locale.into(), currency, Default::default())
        }
        _ => CurrencyFormatter::try_new_symbol(locale.into(), currency, Default::default()),
    };
    Ok(formatter
        .map_err(|error| error.to_string())?
        .format_fixed_decimal(amount)
        .to_string())
}

fn rounded(magnitude: &str, options: &Options, usual_minimum: i16) -> Result<Decimal, String> {
    let is_plain = matches!(options.style.as_deref(), None | Some("decimal"));
    let usual_maximum = if is_plain { 3 } else { usual_minimum };
    let minimum = options
        .minimum_fraction_digits
        .unwrap_or(usual_minimum.min(options.maximum_fraction_digits.unwrap_or(i16::MAX)));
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
