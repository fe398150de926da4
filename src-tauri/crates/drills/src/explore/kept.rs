//! A finding's drill, as source in its exploration's report.

use std::{
    fs,
    path::{Path, PathBuf},
};

use firedrill_compiler::write_yaml;
use firedrill_model::{
    At, Logged, Result, is_id, json,
    source::{Assertion, Drill, Target},
};
use serde_json::{Value, json};

use crate::report;

pub fn drill_file(run_folder: &Path, id: &str) -> PathBuf {
    run_folder.join(id).join(format!("{id}.drill.yaml"))
}

/// Only a finding about a drill's assertions has one: the calls that the drill lets through.
pub fn target_file(run_folder: &Path, id: &str) -> PathBuf {
    run_folder.join(id).join(format!("{id}.target.yaml"))
}

/// The folder of the newest run in `reports` that has this finding.
pub fn find(reports: &Path, id: &str) -> Option<PathBuf> {
    let has_it = |folder: &PathBuf| is_id(id) && drill_file(folder, id).is_file();
    report::run_folders(reports).into_iter().find(has_it)
}

pub(super) fn write(run_folder: &Path, drill: &Drill, script: Option<&Target>) -> Result<()> {
    let mut fields = json::value(drill);
    fields["assertions"] = drill.assertions.iter().map(as_written).collect();
    if drill.trials.count == 1 && drill.trials.classification.is_none() {
        fields["trials"] = Value::Null;
    }
    write_source(&drill_file(run_folder, &drill.id), &fields)?;
    if let Some(Target { id, kind, .. }) = script {
        let mut target = json!({"id": id});
        extend(&mut target, &json::value(kind));
        write_source(&target_file(run_folder, id), &json!({"target": target}))?;
    }
    Ok(())
}

pub(super) fn remove(run_folder: &Path, id: &str) {
    fs::remove_file(drill_file(run_folder, id)).or_log("remove a finding's drill");
}

/// Without what goes without saying.
pub(super) fn as_written(assertion: &Assertion) -> Value {
    let mut written = json!({"id": assertion.id});
    extend(&mut written, &json::value(&assertion.check));
    if !assertion.gate {
        written["gate"] = false.into();
    }
    written
}

fn write_source(path: &Path, fields: &Value) -> Result<()> {
    let mut file = json!({"schemaVersion": 1});
    extend(&mut file, fields);
    fs::write(path, write_yaml(&file)).at("write", path)
}

fn extend(target: &mut Value, fields: &Value) {
    const EMPTY_BY_DEFAULT: [&str; 5] = ["toolOverrides", "having", "steps", "rows", "except"];
    for (name, value) in fields.as_object().into_iter().flatten() {
        let is_default = EMPTY_BY_DEFAULT.contains(&name.as_str()) && json::items(value).is_empty();
        if !value.is_null() && !is_default {
            target[name] = value.clone();
        }
    }
}
