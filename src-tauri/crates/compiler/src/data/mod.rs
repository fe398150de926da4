//! Starting rows from the files that a world or a scenario names in `data`.

mod cells;
mod columns;
mod csv_rows;
mod dates;
mod json_rows;
mod numbers;

use std::collections::HashMap;

use firedrill_model::{
    json::{self, JsonText},
    shorten,
    source::{DataFile, Layer, Namespace, StateAction, StateChange},
};
use serde_json::Value;

use crate::{
    checks::scope::Scope,
    code::DiagnosticCode,
    document::{Document, Node},
    folder::Folder,
    paths,
    problems::{Problems, Reported},
};

const MAX_ROW_ID_LENGTH: usize = 512;
/// In one file.
const MAX_PROBLEMS: usize = 20;

/// The path in the project of each file that `layer` names. `label` is that of its own file.
pub(crate) fn paths_of<'a>(layer: &'a Layer, label: &'a str) -> impl Iterator<Item = String> {
    layer
        .data
        .iter()
        .filter_map(move |data| paths::join(paths::parent(label), &data.file))
}

/// The rows of all of `layer`'s files, in order. `node` points at the layer in `document`.
pub(crate) fn read(
    layer: &Layer,
    node: &Node<'_>,
    document: &Document,
    project: &Folder,
    scope: &Scope<'_>,
) -> Vec<StateChange> {
    let mut changes = Vec::new();
    for (data_node, data) in node.each("data", &layer.data) {
        let Some(namespace) =
            scope.resolve_namespace(&data_node, &data.package_id, &data.namespace)
        else {
            continue;
        };
        let file_node = data_node.at("file");
        let Some(path) = paths::join(paths::parent(&document.label), &data.file) else {
            file_node.invalid(format!("`{}` is not inside the project.", data.file));
            continue;
        };
        let read_rows = match path
            .rsplit('.')
            .next()
            .unwrap_or_default()
            .to_lowercase()
            .as_str()
        {
            "csv" | "tsv" => csv_rows::read,
            "json" => json_rows::read_list,
            "jsonl" | "ndjson" => json_rows::read_lines,
            _ => {
                file_node
                    .invalid("A data file's name ends in .csv, .tsv, .json or .jsonl.")
                    .help("Save a spreadsheet as CSV UTF-8.");
                continue;
            }
        };
        let text = match project.read_text(&path) {
            Ok(text) if text.trim().is_empty() => {
                file_node.error(DiagnosticCode::Unreadable, format!("{path} is empty."));
                continue;
            }
            Ok(text) => text,
            Err(message) => {
                file_node.error(DiagnosticCode::Unreadable, format!("{path}: {message}"));
                continue;
            }
        };
        read_rows(&mut Rows {
            data,
            namespace,
            path: &path,
            text: &text,
            problems: &document.problems,
            problem_count: 0,
            offsets: HashMap::new(),
            changes: &mut changes,
        });
    }
    changes
}

/// One file's rows, as they are found. A row is known by where it starts in the text.
struct Rows<'a> {
    data: &'a DataFile,
    namespace: &'a Namespace,
    path: &'a str,
    text: &'a str,
    problems: &'a Problems,
    problem_count: usize,
    /// By row id.
    offsets: HashMap<String, usize>,
    changes: &'a mut Vec<StateChange>,
}

impl Rows<'_> {
    fn has_enough_problems(&self) -> bool {
        self.problem_count >= MAX_PROBLEMS
    }

    fn line_at(&self, offset: usize) -> usize {
        self.text.as_bytes()[..offset]
            .iter()
            .filter(|byte| **byte == b'\n')
            .count()
            + 1
    }

    fn report(&mut self, offset: usize, code: DiagnosticCode, message: String) -> Reported<'_> {
        self.problem_count += 1;
        self.problems
            .in_bytes(code, self.path, self.text, offset..offset, message)
    }

    /// `column` may be empty.
    fn report_row(&mut self, offset: usize, column: &str, cause: &str) {
        let mut place = format!("Row {}", self.line_at(offset));
        if !column.is_empty() {
            place += &format!(", column `{}`", shorten(column, 80));
        }
        let message = format!("{place}: {}.", cause.trim_end_matches('.'));
        self.report(offset, DiagnosticCode::SchemaMismatch, message);
    }

    /// `column_of` gives the file's own name for a field.
    fn add(
        &mut self,
        offset: usize,
        row_id: String,
        row: Value,
        column_of: impl Fn(&str) -> String,
    ) {
        let id_column = &self.data.row_id;
        if row_id.is_empty() || row_id.chars().count() > MAX_ROW_ID_LENGTH {
            let cause = if row_id.is_empty() {
                "the row has no id"
            } else {
                "an id has at most 512 characters"
            };
            return self.report_row(offset, &column_of(id_column), cause);
        }
        if let Some(first) = self.offsets.insert(row_id.clone(), offset) {
            let cause = format!(
                "row {} has the id `{}` too",
                self.line_at(first),
                shorten(&row_id, 80)
            );
            return self.report_row(offset, &column_of(id_column), &cause);
        }
        if let Some(path) = json::inexact_integer(&row) {
            let cause = "JavaScript would round this integer, so it must be text";
            return self.report_row(offset, &column_of(&json::path_text(&path)), cause);
        }
        let issues = self.namespace.schema.issues(&row);
        if let Some(issue) = issues.first() {
            let mut field = json::path_text(&issue.path);
            if issue.code == "json-schema.required"
                && let Some(name) = issue.message.split('"').nth(1)
            {
                field = [field.as_str(), name]
                    .join(".")
                    .trim_start_matches('.')
                    .to_owned();
            }
            return self.report_row(offset, &column_of(&field), &issue.message);
        }
        self.changes.push(StateChange {
            action: StateAction::Upsert,
            package_id: self.data.package_id.clone(),
            namespace: self.data.namespace.clone(),
            row_id,
            value: Some(JsonText::from(row)),
        });
    }
}
