//! A CSV cell, as the type that its field's schema asks for.

use firedrill_model::{Kind, json, shorten};
use serde_json::Value;

use super::{
    columns::Column,
    dates::{self, DateOrder},
    numbers::{self, DecimalMark},
};

/// As spreadsheets write them, in lower case.
const TRUE_WORDS: [&str; 9] = [
    "true",
    "yes",
    "y",
    "1",
    "wahr",
    "vrai",
    "verdadero",
    "vero",
    "waar",
];
const FALSE_WORDS: [&str; 9] = [
    "false", "no", "n", "0", "falsch", "faux", "falso", "onwaar", "falskt",
];

/// How a file writes its values. The functions say what its other cells show. They read the whole
/// file, so they are asked only in doubt.
pub(super) struct Style<'a> {
    pub has_semicolons: bool,
    pub decimal_mark: &'a dyn Fn() -> Option<DecimalMark>,
    pub date_order: &'a dyn Fn() -> Option<DateOrder>,
}

/// `None` for an empty cell. The error is a clause.
pub(super) fn read(
    written: &str,
    column: &Column<'_>,
    style: &Style<'_>,
) -> Result<Option<Value>, String> {
    // This is how a spreadsheet is told to keep leading zeros.
    let formula = written
        .strip_prefix("=\"")
        .and_then(|rest| rest.strip_suffix('"'));
    let written = formula.unwrap_or(written);
    let cell = written.trim();
    if cell.is_empty() {
        return Ok(None);
    }
    if let Some(options) = column.options {
        let is = |option: &&Value| option.as_str() == Some(cell);
        let is_like =
            |option: &&Value| json::plain_text(option).to_lowercase() == cell.to_lowercase();
        if let Some(option) = options
            .iter()
            .find(is)
            .or_else(|| options.iter().find(is_like))
        {
            return Ok(Some(option.clone()));
        }
    }

    let shown = || shorten(cell, 80);
    Ok(Some(match column.kind {
        Some(Kind::String) if column.format == "date" => dates::read(cell, style)?.into(),
        Some(Kind::String) if column.format == "date-time" => {
            dates::read_moment(cell, style)?.into()
        }
        Some(Kind::String) if column.is_decimal_text && cell.contains(',') => {
            numbers::plain(cell, false, style)?.into()
        }
        Some(Kind::String) if column.is_id || column.is_padded => cell.into(),
        Some(Kind::String) => written.into(),
        Some(_) if cell.eq_ignore_ascii_case("null") && column.allows_null => Value::Null,
        Some(Kind::Boolean) => match cell.to_lowercase().as_str() {
            word if TRUE_WORDS.contains(&word) => true.into(),
            word if FALSE_WORDS.contains(&word) => false.into(),
            _ => return Err(format!("`{}` is neither true nor false", shown())),
        },
        Some(Kind::Integer | Kind::Number) => {
            numbers::read(cell, column.kind == Some(Kind::Integer), style)?
        }
        Some(kind) => json::parse(cell.as_bytes()).map_err(|_| {
            let example = if kind == Kind::Array {
                r#"a list, as in ["a", "b"]"#
            } else {
                r#"an object, as in {"a": 1}"#
            };
            format!("`{}` is not the JSON of {example}", shown())
        })?,
        None if formula.is_some() => written.into(),
        None => untyped(written, style)?,
    }))
}

/// Where the schema does not say, only what reads back as it was written is not text. `007` is.
fn untyped(written: &str, style: &Style<'_>) -> Result<Value, String> {
    if written.eq_ignore_ascii_case("true") || written.eq_ignore_ascii_case("false") {
        return Ok(written.eq_ignore_ascii_case("true").into());
    }
    let with_point = if style.has_semicolons {
        written.replace(',', ".")
    } else {
        written.into()
    };
    let is_plain = with_point.len() <= 15
        && with_point
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b"-.".contains(&byte));
    match json::parse(with_point.as_bytes()) {
        Ok(Value::Number(_)) if is_plain => numbers::read(written, false, style),
        _ => Ok(written.into()),
    }
}
