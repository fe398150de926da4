//! Rows from a CSV file, as a spreadsheet saves it.

use std::cell::LazyCell;

use csv::{Reader, ReaderBuilder, StringRecord};
use firedrill_model::{Kind, field_names::letters, json, shorten};
use regex::Regex;
use serde_json::{Map, Value};

use super::{
    Rows,
    cells::{self, Style},
    columns::{Column, columns_of, names_field},
    dates::DateOrder,
    numbers::DecimalMark,
};
use crate::code::DiagnosticCode;

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
const MAX_ROWS_ABOVE_HEADER: usize = 50;
const SUM_NAMES: [&str; 4] = ["total", "totals", "sum", "grandtotal"];

struct Header {
    separator: u8,
    cells: StringRecord,
    /// Where it starts, and where the rows do.
    start: usize,
    end: usize,
}

fn reader(text: &str, separator: u8) -> Reader<&[u8]> {
    ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// The reader counts the empty lines before a record as part of it.
fn start_of(text: &str, read_from: usize) -> usize {
    text.len() - text[read_from..].trim_start_matches('\n').len()
}

/// The header is the row that has the id's column and names the most fields. That finds the
/// separator too, and passes over a title.
fn find_header(rows: &Rows<'_>) -> Option<Header> {
    let view = rows.namespace.schema.view();
    let id_letters = letters(&rows.data.row_id);
    let mut best: Option<((usize, usize), Header)> = None;
    for separator in SEPARATORS {
        // Each line is read by itself, since a title may have a stray quote.
        let mut start = 0;
        for line in rows.text.split_inclusive('\n').take(MAX_ROWS_ABOVE_HEADER) {
            let line_start = start;
            start += line.len();
            let mut reader = reader(&rows.text[line_start..], separator);
            let mut cells = StringRecord::new();
            if !letters(line).contains(&id_letters)
                || !reader.read_record(&mut cells).unwrap_or(false)
            {
                continue;
            }
            let known = cells.iter().filter(|cell| names_field(&view, cell)).count();
            let score = (
                known,
                cells.iter().filter(|cell| !cell.trim().is_empty()).count(),
            );
            let has_id = cells
                .iter()
                .any(|cell| letters(cell) == id_letters && !cell.trim().is_empty());
            if has_id && best.as_ref().is_none_or(|(best, _)| score > *best) {
                let end = line_start + reader.position().byte() as usize;
                best = Some((
                    score,
                    Header {
                        separator,
                        cells,
                        start: line_start,
                        end,
                    },
                ));
            }
        }
    }
    Some(best?.1)
}

pub(super) fn read(rows: &mut Rows<'_>) {
    let Some(header) = find_header(rows) else {
        let first_line = rows
            .text
            .lines()
            .find(|line| !line.trim().is_empty())
            .unwrap_or_default();
        let message = format!(
            "No header has the column `{}`, which `rowId` names. The file starts with `{}`.",
            rows.data.row_id,
            shorten(first_line, 120)
        );
        rows.report(0, DiagnosticCode::MissingField, message);
        return;
    };
    let Some(columns) = columns_of(rows, &header.cells, header.start) else {
        return;
    };

    let body = &rows.text[header.end..];
    let is_number = |column: &Column<'_>| {
        column.is_decimal_text || matches!(column.kind, Some(Kind::Integer | Kind::Number))
    };
    let decimal_mark = LazyCell::new(|| {
        shown_throughout(
            reader(body, header.separator),
            &columns,
            is_number,
            DecimalMark::shown_by,
        )
    });
    let is_date = |column: &Column<'_>| column.format.starts_with("date");
    let date_order = LazyCell::new(|| {
        shown_throughout(
            reader(body, header.separator),
            &columns,
            is_date,
            DateOrder::shown_by,
        )
    });
    let style = Style {
        has_semicolons: header.separator == b';',
        decimal_mark: &|| *decimal_mark,
        date_order: &|| *date_order,
    };
    let quoting = LazyCell::new(|| well_quoted(header.separator));

    let mut reader = reader(body, header.separator);
    let mut cells = StringRecord::new();
    let mut read_from = 0;
    while !rows.has_enough_problems() && reader.read_record(&mut cells).unwrap_or(false) {
        let start = start_of(body, read_from);
        read_from = reader.position().byte() as usize;
        let written = body[start..read_from].trim_end_matches('\n');
        // The reader takes all that follows a stray quote for one cell.
        let may_run_on = written.contains('\n') || read_from == body.len() && written.contains('"');
        if may_run_on && !quoting.is_match(written) {
            return rows.report_row(
                header.end + start,
                "",
                "a quote is opened and not closed at the end of its cell",
            );
        }
        if cells.iter().any(|cell| !cell.trim().is_empty()) && cells != header.cells {
            read_row(rows, header.end + start, &cells, &columns, &style);
        }
    }
}

/// What the cells of some columns show of how they are written. `None` if they do not, or disagree.
fn shown_throughout<T: PartialEq + Copy>(
    reader: Reader<&[u8]>,
    columns: &[Option<Column<'_>>],
    is_wanted: impl Fn(&Column<'_>) -> bool,
    shown_by: fn(&str) -> Option<T>,
) -> Option<T> {
    let mut found = None;
    for record in reader.into_records().flatten() {
        let cells = columns
            .iter()
            .zip(&record)
            .filter(|(column, _)| column.as_ref().is_some_and(&is_wanted));
        for shown in cells.filter_map(|(_, cell)| shown_by(cell.trim())) {
            if *found.get_or_insert(shown) != shown {
                return None;
            }
        }
    }
    found
}

fn well_quoted(separator: u8) -> Regex {
    let separator = regex::escape(&char::from(separator).to_string());
    let cell = format!(r#"(?:"(?:[^"]|"")*" *|[^"\n{separator}][^\n{separator}]*|)"#);
    Regex::new(&format!(r"\A{cell}(?:{separator}{cell})*\z")).expect("the pattern is valid")
}

fn read_row(
    rows: &mut Rows<'_>,
    offset: usize,
    cells: &StringRecord,
    columns: &[Option<Column<'_>>],
    style: &Style<'_>,
) {
    let has_no_column = |(position, cell): &(usize, &str)| {
        !cell.trim().is_empty() && columns.get(*position).is_none_or(Option::is_none)
    };
    if let Some((position, cell)) = cells.iter().enumerate().find(has_no_column) {
        let cause = format!(
            "cell {} (`{}`) has no header. Quote a cell that has the separator in it",
            position + 1,
            shorten(cell, 40)
        );
        return rows.report_row(offset, "", &cause);
    }
    // A line of text below the table is no row, and neither is one that was cut short.
    if let Some(lacking) = columns.iter().skip(cells.len()).flatten().next() {
        return rows.report_row(offset, &lacking.header, "the row ends before this column");
    }

    let mut row = Value::Object(Map::with_capacity(columns.len()));
    let mut row_id = String::new();
    for (column, cell) in columns.iter().zip(cells) {
        let Some(column) = column else { continue };
        let value = match cells::read(cell, column, style) {
            Ok(value) => value,
            Err(cause) => return rows.report_row(offset, &column.header, &cause),
        };
        if column.is_id {
            row_id = value
                .as_ref()
                .filter(|id| !id.is_null())
                .map(json::plain_text)
                .unwrap_or_default();
        }
        if let Some(value) = value {
            column.place(&mut row, value);
        }
    }
    let is_sum = row_id.len() <= 12 && SUM_NAMES.contains(&letters(&row_id).as_str());
    if is_sum && cells.iter().any(|cell| cell.trim().is_empty()) {
        return rows.report_row(
            offset,
            "",
            &format!("`{row_id}` looks like a row of sums. Remove it"),
        );
    }
    for column in columns.iter().flatten() {
        column.fill_if_required(&mut row);
    }
    let column_of = |field: &str| {
        let column = columns
            .iter()
            .flatten()
            .find(|column| letters(&column.header) == letters(field));
        column.map_or(field.to_owned(), |column| column.header.clone())
    };
    rows.add(offset, row_id, row, column_of);
}
