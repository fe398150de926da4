//! Dates as spreadsheets write them: `15/01/2024`, `1/15/2024`, `15.01.2024` or `2024/01/15`.

use firedrill_model::shorten;

use super::cells::Style;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum DateOrder {
    DayFirst,
    MonthFirst,
}

fn parts_of(cell: &str) -> Option<[u16; 3]> {
    let parts: Option<Vec<u16>> = cell
        .split(['/', '.', '-'])
        .map(|part| part.parse().ok())
        .collect();
    parts?.try_into().ok()
}

impl DateOrder {
    /// The one that a date shows by itself. `01/02/2024` does not.
    pub fn shown_by(cell: &str) -> Option<Self> {
        let cell = cell.split([' ', 'T']).next()?;
        match parts_of(cell)? {
            [_, _, ..1000] => None,
            [13..=31, _, _] => Some(Self::DayFirst),
            [_, 13..=31, _] => Some(Self::MonthFirst),
            _ => cell.contains('.').then_some(Self::DayFirst),
        }
    }
}

/// As `2024-01-15`. The error is a clause.
pub(super) fn read(cell: &str, style: &Style<'_>) -> Result<String, String> {
    let shown = shorten(cell, 80);
    let [year, month, day] = match parts_of(cell) {
        Some([year @ 1000..=9999, month, day]) => [year, month, day],
        Some([first, second, year @ 1000..=9999]) => {
            match DateOrder::shown_by(cell).or_else(style.date_order) {
                Some(DateOrder::DayFirst) => [year, second, first],
                Some(DateOrder::MonthFirst) => [year, first, second],
                None if first == second => [year, first, second],
                None => {
                    return Err(format!(
                        "in `{shown}`, the day or the month could come first. Write it as YYYY-MM-DD"
                    ));
                }
            }
        }
        _ => return Err(format!("`{shown}` is not a date. Write it as YYYY-MM-DD")),
    };
    Ok(format!("{year}-{month:02}-{day:02}"))
}

/// One with no offset is in UTC, as the world's clock is. A date alone is its first moment.
pub(super) fn read_moment(cell: &str, style: &Style<'_>) -> Result<String, String> {
    let (date, time) = cell.split_once([' ', 'T']).unwrap_or((cell, "0:00"));
    let date = read(date, style)?;
    if time.contains(['Z', 'z', '+', '-']) {
        return Ok(format!("{date}T{time}"));
    }
    let is_digits = |part: &&str| {
        !part.is_empty()
            && part
                .bytes()
                .all(|byte| byte.is_ascii_digit() || byte == b'.')
    };
    match Vec::from_iter(time.split(':'))[..] {
        ref parts if !parts.iter().all(is_digits) => None,
        [hour, minute] => Some(format!("{date}T{hour:0>2}:{minute}:00Z")),
        [hour, minute, second] => Some(format!("{date}T{hour:0>2}:{minute}:{second}Z")),
        _ => None,
    }
    .ok_or_else(|| {
        format!(
            "`{}` is not a date and time. Write it as 2025-01-31T14:00:00Z",
            shorten(cell, 80)
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_only_if_it_has_one_meaning() {
        let read = |cell, order| {
            read(
                cell,
                &Style {
                    has_semicolons: false,
                    decimal_mark: &|| None,
                    date_order: &|| order,
                },
            )
            .ok()
        };
        for cell in [
            "2024-01-15",
            "2024/1/15",
            "15/01/2024",
            "1/15/2024",
            "15.1.2024",
        ] {
            assert_eq!(read(cell, None).as_deref(), Some("2024-01-15"), "{cell}");
        }
        assert_eq!(
            read("01/02/2024", Some(DateOrder::DayFirst)).as_deref(),
            Some("2024-02-01")
        );
        for cell in ["01/02/2024", "15/01/24", "45306"] {
            assert_eq!(read(cell, None), None, "{cell}");
        }
    }
}
