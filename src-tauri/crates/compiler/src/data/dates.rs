//! Dates as spreadsheets write them: `15/01/2024`, `1/15/2024`, `15.01.2024` or `2024/01/15`.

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
    let shown = firedrill_model::shorten(cell, 80);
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
