//! Numbers as spreadsheets write them: `1234.5`, `1.234,5`, `1,234.5` or `1 234,5`.

use firedrill_model::{json, shorten};
use serde_json::Value;

use super::cells::Style;

const MAX_EXACT_INTEGER: f64 = 9_007_199_254_740_991.0;
const GROUP_SPACES: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// The one that a number shows by itself. `1,234` does not.
    pub fn shown_by(number: &str) -> Option<Self> {
        let last = number.rfind(['.', ','])?;
        let (whole, after) = (&number[..last], &number[last + 1..]);
        let (own, other) = match &number[last..=last] {
            "." => (Self::Point, Self::Comma),
            _ => (Self::Comma, Self::Point),
        };
        if whole.contains(&number[last..=last]) {
            return Some(other);
        }
        let whole = whole.trim_start_matches(['-', '+', '−']);
        let could_be_group =
            (1..=3).contains(&whole.len()) && !whole.starts_with('0') && after.len() == 3;
        (!could_be_group).then_some(own)
    }
}

/// The error is a clause.
pub(super) fn read(cell: &str, is_integer: bool, style: &Style<'_>) -> Result<Value, String> {
    if let Ok(integer) = cell.parse::<i64>() {
        return Ok(integer.into());
    }
    let shown = shorten(cell, 80);
    let number = plain(cell, is_integer, style)?.parse::<f64>().ok();
    let Some(number) = number.filter(|number| number.is_finite()) else {
        return Err(format!("`{shown}` is not a number"));
    };
    // A spreadsheet shows a long id as 1.23457E+11, and saves it so.
    if is_integer
        && (number.abs() > MAX_EXACT_INTEGER
            || cell.contains(['e', 'E']) && cell.contains(['.', ',']))
    {
        return Err(format!(
            "`{shown}` has lost digits, or would. Format the column as text"
        ));
    }
    json::from_f64(number).ok_or(format!("`{shown}` is not a number"))
}

/// Without groups, and with a point as its mark. The error is a clause.
pub(super) fn plain(cell: &str, is_integer: bool, style: &Style<'_>) -> Result<String, String> {
    let shown = shorten(cell, 80);
    let mark = match DecimalMark::shown_by(cell) {
        Some(mark) => mark,
        None if !cell.contains(['.', ',']) => DecimalMark::Point,
        None => match (
            (style.decimal_mark)(),
            cell.contains(','),
            style.has_semicolons,
        ) {
            (Some(mark), _, _) => mark,
            (None, false, false) => DecimalMark::Point,
            (None, true, false) if is_integer => DecimalMark::Point,
            (None, true, true) if !is_integer => DecimalMark::Comma,
            (None, false, true) if is_integer => DecimalMark::Comma,
            _ => {
                let plain = cell.replace(['.', ','], "");
                return Err(format!(
                    "`{shown}` could be {plain} or a fraction. Write it as {plain}, or as {cell}0"
                ));
            }
        },
    };

    without_groups(cell, mark).ok_or(format!("`{shown}` is not a number"))
}

/// `None` if its groups are not of thousands.
fn without_groups(cell: &str, mark: DecimalMark) -> Option<String> {
    let (decimal, group) = if mark == DecimalMark::Point {
        ('.', ',')
    } else {
        (',', '.')
    };
    let cell = cell.replace('−', "-");
    let (whole, fraction) = cell.split_once(decimal).unwrap_or((&cell, ""));
    let groups =
        Vec::from_iter(whole.split(|letter| letter == group || GROUP_SPACES.contains(&letter)));
    let is_sound = groups.iter().skip(1).all(|digits| digits.len() == 3)
        && cell.contains(|letter: char| letter.is_ascii_digit());
    let dot = if fraction.is_empty() { "" } else { "." };
    is_sound.then(|| format!("{}{dot}{fraction}", groups.concat()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_number_is_read_only_if_it_has_one_meaning() {
        let read = |cell, has_semicolons, mark| {
            read(
                cell,
                false,
                &Style {
                    has_semicolons,
                    decimal_mark: &|| mark,
                    date_order: &|| None,
                },
            )
            .ok()
        };
        for cell in [
            "1234.5",
            "1,234.50",
            "1.234,5",
            "1 234,5",
            "1234,500",
            "1.2345E+3",
        ] {
            assert_eq!(read(cell, false, None), Some(json!(1234.5)), "{cell}");
        }
        assert_eq!(read("1,234", true, None), Some(json!(1.234)));
        assert_eq!(read("1.234", false, None), Some(json!(1.234)));
        assert_eq!(
            read("1.234", true, Some(DecimalMark::Comma)),
            Some(json!(1234))
        );
        assert_eq!(read("−1.234.567", true, None), Some(json!(-1234567)));
        for (cell, has_semicolons) in [
            ("1.234", true),
            ("1,234", false),
            ("1,2,3", false),
            ("$5", false),
            ("NaN", false),
            ("5%", false),
        ] {
            assert_eq!(read(cell, has_semicolons, None), None, "{cell}");
        }
    }
}
