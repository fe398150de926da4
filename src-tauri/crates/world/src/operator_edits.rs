//! The operator's own changes to rows and faults.

use firedrill_model::{
    Build, Code, Error, FaultRef, Issue, Result, Schema, find, json, redact, redact_json,
};
use serde_json::Value;

use crate::{
    draft::Draft,
    engine::JobContext,
    entry::EntryKind,
    spaces::{self, RowKey, Text},
    stored_json,
};

pub struct RowEdit {
    pub package_id: String,
    pub namespace: String,
    pub row_id: String,
    /// `None` deletes the row.
    pub value: Option<Value>,
    /// The row as it was last seen, or null for none. If it is no longer so, nothing is written.
    pub expected: Option<Value>,
}

pub fn set_fault(context: &JobContext<'_>, fault: &FaultRef, is_active: bool) -> Result<()> {
    let setup = context.now()?.setup;
    let declared = &setup.build.require_tool(&fault.package_id)?.manifest.faults;
    find("fault", &fault.fault_id, declared, |known| &known.id)?;

    let mut edits = context.edits()?;
    edits.set(spaces::fault_key(fault), is_active.then(|| "true".into()));
    let message = format!("Switched {}.", if is_active { "on" } else { "off" });
    context.record(
        Draft::action(
            EntryKind::Fault,
            Some(&fault.package_id),
            &fault.fault_id,
            message,
        ),
        edits,
    )?;
    Ok(())
}

pub fn put_row(context: &JobContext<'_>, mut edit: RowEdit) -> Result<()> {
    if let Some(value) = &mut edit.value {
        redact_json(value);
    }
    edit.row_id = redact(&edit.row_id).into_owned();
    check_edit(&context.now()?.setup.build, &edit)?;

    let RowEdit {
        package_id,
        namespace,
        row_id,
        value,
        expected,
    } = edit;
    let key = RowKey::new(spaces::of(&package_id, &namespace), row_id.as_str());
    let mut edits = context.edits()?;
    let current = edits.rows.get(&key);
    if let Some(expected) = expected
        && !json::same(
            &expected,
            &stored_json::parse(current.map_or("null", |row| row))?,
        )
    {
        let message =
            format!("The row `{row_id}` has changed since it was read. Nothing was written.");
        return Err(Error::new(Code::RowChanged, message));
    }
    let value: Option<Text> = value.map(|value| json::canonical_text(value).into());
    if value.as_ref() == current {
        return Ok(());
    }
    if current.is_none() && row_id.trim().is_empty() {
        return Err(Error::invalid("A row id cannot be only spaces."));
    }

    let message = format!(
        "{} `{row_id}`.",
        if value.is_some() { "Edited" } else { "Deleted" }
    );
    edits.set(key, value);
    context.record(
        Draft::action(EntryKind::Edit, Some(&package_id), &namespace, message),
        edits,
    )?;
    Ok(())
}

fn check_edit(build: &Build, edit: &RowEdit) -> Result<()> {
    let namespaces = &build.require_tool(&edit.package_id)?.manifest.state;
    let declared = find("namespace", &edit.namespace, namespaces, |state| {
        &state.namespace
    })?;
    if !(1..=512).contains(&edit.row_id.encode_utf16().count()) {
        return Err(Error::invalid("A row id has 1 to 512 characters."));
    }
    match &edit.value {
        Some(value) => check_row(&declared.schema, value),
        None => Ok(()),
    }
}

fn check_row(schema: &Schema, value: &Value) -> Result<()> {
    if !value.is_object() {
        return Err(Error::invalid("A row must be an object."));
    }
    if json::depth(value) > 100 {
        return Err(Error::invalid("A row is nested at most 100 levels deep."));
    }
    let issues = schema.issues(value);
    if !issues.is_empty() {
        return Err(Error::invalid(format!(
            "The row does not fit its schema: {}",
            Issue::summary(&issues)
        )));
    }
    match json::inexact_integer(value) {
        Some(path) => Err(Error::invalid(json::inexact_message(&path))),
        None => Ok(()),
    }
}
