//! The field of a row that each header of a CSV file means.

use csv::StringRecord;
use firedrill_model::{Kind, SchemaView, field_names::letters, near_miss, suggest};
use serde_json::{Value, json};

use super::Rows;
use crate::code::DiagnosticCode;

const MAX_STEPS: usize = 16;
const MAX_INDEX: usize = 1000;

pub(super) struct Column<'a> {
    pub header: String,
    pub is_id: bool,
    /// Its header has spaces around it, so its cells are padded too.
    pub is_padded: bool,
    pub format: &'a str,
    pub is_decimal_text: bool,
    pub allows_null: bool,
    pub options: Option<&'a [Value]>,
    /// `None` if the schema does not say.
    pub kind: Option<Kind>,
    /// Empty for an id that is no field of the row.
    steps: Vec<Step>,
    is_required: bool,
}

#[derive(PartialEq)]
enum Step {
    Field(String),
    Item(usize),
}

impl Column<'_> {
    pub fn place(&self, row: &mut Value, value: Value) {
        if self.steps.is_empty() {
            return;
        }
        let mut place = row;
        for step in &self.steps {
            place = match (step, place) {
                (Step::Field(name), owner) => &mut owner[name],
                (Step::Item(index), owner) => {
                    if owner.is_null() {
                        *owner = json!([]);
                    }
                    let Some(items) = owner.as_array_mut() else {
                        return;
                    };
                    items.resize(items.len().max(index + 1), Value::Null);
                    &mut items[*index]
                }
            };
        }
        *place = value;
    }

    /// An empty cell leaves its field out, unless the object that has it must have it.
    pub fn fill_if_required(&self, row: &mut Value) {
        let Some((Step::Field(name), owners)) =
            self.steps.split_last().filter(|_| self.is_required)
        else {
            return;
        };
        let owner = owners.iter().try_fold(row, |inside, step| match step {
            Step::Field(name) => inside.get_mut(name),
            Step::Item(index) => inside.get_mut(index),
        });
        let Some(fields) = owner
            .and_then(Value::as_object_mut)
            .filter(|fields| !fields.contains_key(name))
        else {
            return;
        };
        let empty = match self.kind {
            _ if self.allows_null => Value::Null,
            Some(Kind::String) if self.options.is_none() => json!(""),
            Some(Kind::Array) => json!([]),
            _ => return,
        };
        fields.insert(name.clone(), empty);
    }
}

/// The fields that `written` could mean: the one of that name, or else those with its letters.
fn fields_like<'a>(owner: &SchemaView<'a>, written: &str) -> Vec<&'a str> {
    let mut names = owner.property_names();
    if names.contains(&written) {
        names.retain(|name| *name == written);
    } else {
        names.retain(|name| letters(name) == letters(written));
    }
    names
}

pub(super) fn names_field(row: &SchemaView<'_>, header: &str) -> bool {
    let first = header.split(['.', '[']).next().unwrap_or_default();
    !first.trim().is_empty() && !fields_like(row, first.trim()).is_empty()
}

/// One for each cell; an empty header has none. `None` if a problem was reported.
pub(super) fn columns_of<'a>(
    rows: &mut Rows<'a>,
    headers: &StringRecord,
    offset: usize,
) -> Option<Vec<Option<Column<'a>>>> {
    let row_id = &rows.data.row_id;
    let exact_id = headers.iter().position(|header| header.trim() == row_id);
    let id_position = exact_id.or(headers
        .iter()
        .position(|header| letters(header) == letters(row_id)));

    let mut columns: Vec<Option<Column<'_>>> = Vec::new();
    for (position, written) in headers.iter().enumerate() {
        let header = written.trim();
        if header.is_empty() {
            columns.push(None);
            continue;
        }
        let is_id = Some(position) == id_position;
        let mut column = match read_header(rows, if is_id { row_id } else { header }, is_id, offset)
        {
            Ok(column) => column,
            Err(cause) => {
                rows.report_row(offset, header, &cause);
                continue;
            }
        };
        column.header = header.into();
        column.is_padded = header != written;
        let overlaps = |other: &&Column<'_>| {
            let mut pairs = other.steps.iter().zip(&column.steps);
            let differ_in_kind = |(left, right): (&Step, &Step)| {
                matches!(left, Step::Item(_)) != matches!(right, Step::Item(_))
            };
            !other.steps.is_empty()
                && !column.steps.is_empty()
                && pairs
                    .find(|(left, right)| left != right)
                    .is_none_or(differ_in_kind)
        };
        if let Some(other) = columns.iter().flatten().find(overlaps) {
            rows.report_row(
                offset,
                header,
                &format!("the column `{}` fills the same field", other.header),
            );
        }
        columns.push(Some(column));
    }
    (rows.problem_count == 0).then_some(columns)
}

/// The error is a clause.
fn read_header<'a>(
    rows: &Rows<'a>,
    header: &str,
    is_id: bool,
    offset: usize,
) -> Result<Column<'a>, String> {
    let mut view = rows.namespace.schema.view();
    let mut names = Vec::from_iter(
        header
            .split(['.', '[', ']'])
            .map(str::trim)
            .filter(|name| !name.is_empty()),
    );
    if view.property(header).is_some() || names.is_empty() {
        names = vec![header];
    }
    if names.len() > MAX_STEPS {
        return Err(format!("a header has at most {MAX_STEPS} parts"));
    }

    let mut steps = Vec::new();
    let mut is_required = false;
    for name in names {
        if let Some(index) = name
            .parse()
            .ok()
            .filter(|index| *index < MAX_INDEX && view.kind() == Some(Kind::Array))
        {
            steps.push(Step::Item(index));
            view = view.items();
            continue;
        }
        let field = match fields_like(&view, name)[..] {
            [only] => only,
            [] => name,
            ref several => {
                return Err(format!(
                    "it could mean `{}`. Spell it as one of them",
                    several.join("` or `")
                ));
            }
        };
        is_required = view.requires(field);
        let is_closed = view.keyword("additionalProperties") == Some(&Value::Bool(false))
            && view.keyword("patternProperties").is_none();
        view = match view.property(field) {
            Some(declared) => declared,
            None if is_id && is_closed => {
                steps.clear();
                view = view.anything();
                break;
            }
            None if is_closed || !view.allows(Kind::Object) => {
                let hint = suggest(name, view.property_names()).unwrap_or_default();
                return Err(format!(
                    "a row of `{}` has no such field. {hint}",
                    rows.namespace.namespace
                )
                .trim()
                .into());
            }
            None => {
                if let Some(near) = near_miss(name, view.property_names()).filter(|_| !is_id) {
                    let message =
                        format!("The column `{header}` is no field that the schema names.");
                    let reported = rows.problems.in_bytes(
                        DiagnosticCode::UnknownField,
                        rows.path,
                        rows.text,
                        offset..offset,
                        message,
                    );
                    reported.help(format!("Did you mean `{near}`?")).only_warn();
                }
                view.other_properties().unwrap_or(view.anything())
            }
        };
        steps.push(Step::Field(field.into()));
    }
    let may_be_text = view.kind().is_some_and(|kind| kind.is_scalar())
        && view.options().is_none()
        && view.allows(Kind::String);
    let kind = if may_be_text || is_id && view.kind().is_none() {
        Some(Kind::String)
    } else {
        view.kind()
    };
    Ok(Column {
        header: String::new(),
        is_id,
        is_padded: false,
        format: view.format(),
        is_decimal_text: view.is_decimal_text(),
        allows_null: view.allows_null(),
        options: view.options(),
        kind,
        steps,
        is_required,
    })
}
