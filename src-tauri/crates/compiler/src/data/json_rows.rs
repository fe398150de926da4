//! Rows from a JSON list, or from JSON Lines.

use firedrill_model::{Position, json};
use serde_json::{Value, value::RawValue};

use super::Rows;
use crate::{code::DiagnosticCode, syntax::read_json};

pub(super) fn read_list(rows: &mut Rows<'_>) {
    let text = rows.text;
    let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(text) else {
        let not_a_list =
            "A JSON data file is a list of rows. For a row on each line, name it .jsonl.";
        let (position, message) = read_json(text)
            .err()
            .unwrap_or((Position::START, not_a_list.into()));
        rows.problems.in_text(
            DiagnosticCode::Syntax,
            rows.path,
            text,
            position..position,
            message,
        );
        return;
    };
    read_all(rows, items.iter().map(|item| item.get()));
}

pub(super) fn read_lines(rows: &mut Rows<'_>) {
    let lines = rows.text.lines();
    read_all(rows, lines.filter(|line| !line.trim().is_empty()));
}

/// Each of `items` is a slice of the file's text.
fn read_all<'a>(rows: &mut Rows<'_>, items: impl Iterator<Item = &'a str>) {
    let id_field = &rows.data.row_id;
    let may_hold_id = rows
        .namespace
        .schema
        .may_have(&Vec::from_iter(id_field.split('.').map(Value::from)));
    for item in items {
        if rows.has_enough_problems() {
            return;
        }
        let offset = item.as_ptr().addr() - rows.text.as_ptr().addr();
        let mut row = match read_json(item) {
            Ok(row @ Value::Object(_)) => row,
            Ok(other) => {
                rows.report_row(
                    offset,
                    "",
                    &format!("a row is an object, and this is {}", json::type_of(&other)),
                );
                continue;
            }
            Err((_, message)) => {
                rows.report_row(offset, "", &message);
                continue;
            }
        };
        let id = json::at(&row, id_field).filter(|id| id.is_string() || id.is_number());
        let row_id = id.map(json::plain_text).unwrap_or_default();
        if !may_hold_id {
            json::remove_at(&mut row, id_field);
        }
        rows.add(offset, row_id, row, str::to_owned);
    }
}
